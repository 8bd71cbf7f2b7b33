"""Whether a session has the ranking model, and starting its download."""

import asyncio
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from webken.context import Context
from webken.passages.hits import ModelTrouble
from webken.policy.urls import try_url
from webken.store.model_files import ModelFiles, find_model, hub_address
from webken.store.paths import make_private_folder
from webken.workers.pool import run_in_model_worker

_MARK = "model-download"
_SECONDS_BETWEEN_DOWNLOADS = 3_600


class RankingModel:
    def __init__(self) -> None:
        self._found: dict[str, ModelFiles] = {}
        self._told: set[ModelTrouble] = set()

    @property
    def is_checked(self) -> bool:
        return bool(self._found)

    async def files(self, context: Context) -> ModelFiles | ModelTrouble:
        """A model that is absent is downloaded for later queries, where that is allowed."""
        found = await self.installed(context)
        if found is ModelTrouble.ABSENT and await _may_download(context):
            mark = context.settings.cache_folder / _MARK
            return await asyncio.to_thread(_download_in_background, mark, model_folder(context))
        return found

    async def installed(self, context: Context) -> ModelFiles | ModelTrouble:
        settings = context.settings
        if not settings.rank_by_meaning:
            return ModelTrouble.SWITCHED_OFF
        if settings.model_folder in self._found:
            return self._found[settings.model_folder]
        found = await run_in_model_worker(find_model, model_folder(context))
        if isinstance(found, ModelFiles):
            self._found[settings.model_folder] = found
        return found

    def forget(self) -> None:
        """Have the files checked again."""
        self._found.clear()

    def news_of(self, trouble: ModelTrouble) -> ModelTrouble | None:
        """Each trouble is told once."""
        is_new = trouble not in self._told
        self._told.add(trouble)
        return trouble if is_new else None


def model_folder(context: Context) -> str:
    """Absolute, since a worker has another working folder. Empty for the hub's usual cache."""
    folder = context.settings.model_folder
    return str(context.cwd / Path(folder).expanduser()) if folder else ""


async def _may_download(context: Context) -> bool:
    if (context.settings.mode or context.caller.mode) == "strict":
        return False
    hub = try_url(await run_in_model_worker(hub_address))
    return hub is not None and context.gate.decide(hub, "read").verdict != "deny"


def _download_in_background(mark: Path, folder: str) -> ModelTrouble:
    """In a process that outlives a one-line call.

    The mark's time says when a download last began, and any text in it says that it failed.
    """
    with suppress(OSError):
        status = mark.stat()
        if time.time() - status.st_mtime < _SECONDS_BETWEEN_DOWNLOADS:
            return ModelTrouble.DOWNLOAD_FAILED if status.st_size else ModelTrouble.DOWNLOADING
    argv = [sys.executable, "-P", "-m", "webken.workers.model_download", folder]
    try:
        make_private_folder(mark.parent)
        with mark.open("wb") as report:
            nowhere = subprocess.DEVNULL
            child = subprocess.Popen(argv, stdin=nowhere, stdout=report, stderr=nowhere, start_new_session=True)
    except OSError:
        return ModelTrouble.DOWNLOAD_FAILED
    threading.Thread(target=child.wait, name="webken model download", daemon=True).start()
    return ModelTrouble.DOWNLOADING
