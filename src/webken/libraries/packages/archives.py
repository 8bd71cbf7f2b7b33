"""Unpacking the readable files of a wheel or an npm tarball. Links, and paths that lead out, are passed over."""

import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO

from webken.libraries.packages.files import LARGEST_FILE
from webken.model.errors import Error

_MOST_BYTES = 200 * 2**20
_MOST_SCANNED_BYTES = 2**30
_MOST_ENTRIES = 100_000
_READABLE = re.compile(
    r"(?:\.(?:pyi?|[cm]?[jt]sx?|mdx?|markdown|rst|txt)|(?:^|/)(?:readme|changelog|changes|package\.json|METADATA|RECORD))$",
    re.IGNORECASE,
)
_Member = tuple[str, int, Callable[[], IO[bytes] | None]]


def unpack(archive: Path, folder: Path) -> None:
    members = _of_wheel(archive) if archive.suffix == ".whl" else _of_tarball(archive)
    written = scanned = 0
    try:
        for count, (name, size, open_member) in enumerate(members):
            scanned += size
            if count > _MOST_ENTRIES or written > _MOST_BYTES or scanned > _MOST_SCANNED_BYTES:
                limits = f"{_MOST_ENTRIES:,} files, {_MOST_BYTES // 2**20} MB of text or 1 GB in all"
                raise Error("too_large", f"The package has more than {limits}.", "Install it, and ask again.")
            if _is_inside(name) and _READABLE.search(name) and (member := open_member()):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                # One byte over the limit is enough for the reader to count the file as unread.
                written += (folder / name).write_bytes(member.read(LARGEST_FILE + 1))
    except (OSError, EOFError, RuntimeError, zlib.error, tarfile.TarError, zipfile.BadZipFile) as error:
        message = f"The package's archive could not be unpacked ({type(error).__name__})."
        raise Error("damaged_document", message, "Try another `version`.") from None


def _of_wheel(archive: Path) -> Iterator[_Member]:
    with zipfile.ZipFile(archive) as wheel:
        for member in wheel.infolist():
            yield member.filename, member.file_size, partial(wheel.open, member)


def _of_tarball(archive: Path) -> Iterator[_Member]:
    """Without the one folder that holds it all."""
    with tarfile.open(archive, "r|gz") as tarball:
        for member in tarball:
            name = member.name.removeprefix("./").partition("/")[2] if member.isreg() else ""
            yield name, member.size, partial(tarball.extractfile, member)


def _is_inside(name: str) -> bool:
    return name.isprintable() and not re.search(r"[\\:]", name) and not {"", ".."} & set(name.split("/"))
