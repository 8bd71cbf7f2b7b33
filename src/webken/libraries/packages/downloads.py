"""A package that is not installed in the wanted version: downloaded and unpacked for the length of the session."""

import asyncio
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from webken.context import Context
from webken.libraries.entries import Ecosystem
from webken.libraries.packages import node, python
from webken.libraries.packages.archives import unpack
from webken.libraries.packages.clients import get_tarball, get_wheel
from webken.libraries.packages.files import Copy, Standing
from webken.libraries.packages.project_files import VERSION
from webken.libraries.versions import numbers_of
from webken.model.errors import Error
from webken.model.text import shorten
from webken.net.single_flight import SharedWork
from webken.workers.pool import run_in_worker

CLIENTS: dict[Ecosystem, str] = {"python": "pip", "node": "npm"}
_NAMES: dict[Ecosystem, re.Pattern[str]] = {
    "python": re.compile(r"[A-Za-z0-9][\w.-]{0,200}", re.ASCII),
    "node": re.compile(r"(?:@\w[\w.-]*/)?\w[\w.-]{0,200}", re.ASCII),
}
# Either client takes such a name or version for a file, which it would build.
_ARCHIVE = re.compile(r"\.(?:whl|zip|tgz|tbz|txz|tlz|tar(?:\.\w+)?)$", re.IGNORECASE)
_DOWNLOAD_SECONDS = 120
_MOST_COMPANIONS = 4


class _Downloads:
    def __init__(self) -> None:
        self.copies: dict[tuple[Ecosystem, str, str | None], Copy] = {}
        self.running: SharedWork[Copy] = SharedWork()


async def download(context: Context, name: str, version: str | None, ecosystems: Sequence[Ecosystem]) -> Copy:
    """With no version, the latest. Where the name may be of either ecosystem, only one of them may have it."""
    version = None if version == "latest" else version and re.sub(r"^v(?=\d)", "", version)
    possible = [each for each in ecosystems if _NAMES[each].fullmatch(name)]
    if name in sys.stdlib_module_names and possible == ["python"]:
        # The package of that name is at best an old copy.
        message = f"{name} is in Python's standard library, and the project has no environment to read it from."
        raise Error("not_found", message, "Give https://docs.python.org/3/ as `library`.")
    if not possible or _ARCHIVE.search(name) or _ARCHIVE.search(version or ""):
        raise Error("not_found", f"{shorten(name, 80)!r} is not a package's name.", "Give the name that installs it.")
    downloads = context.shared(_Downloads)
    if not any((each, name, version) in downloads.copies for each in possible):
        await _get_leave(context, f"{name} {version}" if version else name, possible)
    context.deadline.extend_to(_DOWNLOAD_SECONDS)

    async def attempt(ecosystem: Ecosystem) -> Copy | Error:
        key = (ecosystem, name, version)
        try:
            if key not in downloads.copies:
                downloads.copies[key] = await downloads.running.run(key, lambda: _fetch(context, *key))
        except Error as error:
            return error
        return downloads.copies[key]

    outcomes = await asyncio.gather(*map(attempt, possible))
    copies = [each for each in outcomes if isinstance(each, Copy)]
    if len(copies) > 1:
        message = f"Both Python and Node have a package {name}."
        raise Error("bad_arguments", message, f"Give `library` as python:{name} or npm:{name}.")
    if copies:
        return copies[0]
    errors = [each for each in outcomes if isinstance(each, Error)]
    raise Error(errors[0].code, " ".join(each.message for each in errors), errors[0].remedy, quote=errors[0].quote)


async def _get_leave(context: Context, wanted: str, ecosystems: list[Ecosystem]) -> None:
    if not context.caller.may_use.files:
        raise Error("refused", "This server downloads no packages.", "Give the docs site's URL as `library`.")
    if not context.settings.download_packages:
        message = f"{wanted} is not installed, and the setting `download_packages` is off."
        raise Error("disabled", message, "Give the docs site's URL as `library`.")
    if (context.settings.mode or context.caller.mode) == "strict":
        clients = " or ".join(CLIENTS[each] for each in ecosystems)
        if not await context.gate.confirm(f"Let webken download {wanted} with your {clients}?", "It is only read."):
            message = f"{wanted} is not installed, and in strict mode it is downloaded only if the user agrees."
            raise Error("not_permitted", message, "The user can install it, or ask on the command line.")


async def _fetch(context: Context, ecosystem: Ecosystem, name: str, version: str | None) -> Copy:
    context.caller.progress(f"Downloading {name} with {CLIENTS[ecosystem]}")
    folder = _new_folder(context)
    if ecosystem == "python":
        await _unpack(await get_wheel(context, name, version, _new_folder(context)), folder)
        copy = await asyncio.to_thread(lambda: next(map(python.distribution, folder.glob("*.dist-info")), None))
    else:
        await _fetch_with_companions(context, name, version, folder)
        copy = await asyncio.to_thread(node.installed, folder, name)
    if not copy or not VERSION.fullmatch(copy.package.version):
        raise Error("damaged_document", f"The archive of {name} has no usable manifest.", "Try another `version`.")
    return copy._replace(standing=Standing.DOWNLOADED)


async def _fetch_with_companions(context: Context, name: str, version: str | None, folder: Path) -> None:
    modules = folder / "node_modules"
    await _unpack(await get_tarball(context, name, version, _new_folder(context)), modules / name)
    fetched = [name]
    for owner in fetched:
        for other, stated in (await asyncio.to_thread(node.companions_wanted, owner, modules / owner)).items():
            # A range is narrowed to its first numbers, so that npm is never handed an address or a path.
            numbers = numbers_of(stated)
            exact = stated if re.fullmatch(r"\d+\.\d+\.\d+", stated) and not other.startswith("@types/") else None
            if numbers and other not in fetched and len(fetched) <= _MOST_COMPANIONS:
                with suppress(Error):
                    tarball = await get_tarball(context, other, exact or str(numbers[0]), _new_folder(context))
                    await _unpack(tarball, modules / other)
                    fetched.append(other)


async def _unpack(archive: Path, folder: Path) -> None:
    await run_in_worker(unpack, archive, folder)
    archive.unlink()


def _new_folder(context: Context) -> Path:
    return context.files.scratch(f"package-{os.urandom(6).hex()}")
