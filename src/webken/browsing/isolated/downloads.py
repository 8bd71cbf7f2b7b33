"""Downloads: from the browser's own folder into the session's, under a safe name and a limit."""

import asyncio
import re
import shutil
from collections.abc import Callable
from itertools import count
from pathlib import Path

from webken.browsing.profile import Json, Listener
from webken.store.output_files import MAX_BYTES, MAX_FILES, OutputFiles


class Downloads:
    def __init__(self, source: Path, files: OutputFiles, listener: Listener, cancel: Callable[[str], object]) -> None:
        self._source, self._files, self._listener, self._cancel = source, files, listener, cancel
        self._names: dict[str, str] = {}
        self._sizes: dict[str, int] = {}
        self._finished = asyncio.Event()

    def event(self, method: str, params: Json) -> None:
        guid = params["guid"]
        if method == "Browser.downloadWillBegin":
            self._names[guid] = re.sub(r"[^\w.-]+", "_", params["suggestedFilename"])[-80:].lstrip(".-") or "download"
            self._finished.clear()
        elif guid in self._names:
            self._sizes[guid] = max(params["receivedBytes"], params["totalBytes"])
            if sum(self._sizes.values()) > MAX_BYTES or len(self._sizes) > MAX_FILES:
                self._cancel(guid)
                self._drop(guid, f"A download was stopped: a session keeps {MAX_FILES} files or {MAX_BYTES >> 20} MB.")
            elif params["state"] == "canceled":
                self._drop(guid, "A download failed.")
            elif params["state"] == "completed":
                self._keep(guid)
            if not self._names:
                self._finished.set()

    async def finish(self, seconds: float) -> None:
        try:
            async with asyncio.timeout(seconds):
                while self._names:
                    await self._finished.wait()
        except TimeoutError:
            self._listener.note("A download is still under way; a later step will name its file.")

    def _drop(self, guid: str, note: str) -> None:
        del self._names[guid], self._sizes[guid]
        (self._source / guid).unlink(missing_ok=True)
        self._listener.note(note)

    def _keep(self, guid: str) -> None:
        try:
            wanted = self._files.folder("downloads") / self._names[guid]
            others = (wanted.with_stem(f"{wanted.stem}-{number}") for number in count(2))
            path = next(each for each in others if not each.exists()) if wanted.exists() else wanted
            shutil.move(self._source / guid, path)
        except OSError as error:
            self._drop(guid, f"A download could not be saved: {error.strerror}.")
        else:
            del self._names[guid]
            self._listener.downloaded(path)
