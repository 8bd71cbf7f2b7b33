"""zip, tar and compressed files, read in memory. A member's name is only ever text."""

import bz2
import gzip
import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import partial
from io import BytesIO
from typing import IO, Any, NamedTuple

from webken.extract.data.markup import code
from webken.extract.languages import file_name
from webken.model.errors import Error
from webken.model.text import Quote, printable, shorten

MOST_UNPACKED_BYTES = 256 * 2**20
MOST_MEMBERS = 100_000
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)
_NEAREST = 8


class Member(NamedTuple):
    name: str
    size: int | None
    open: Callable[[], IO[bytes] | None]
    link: str | None = None
    """Where a link leads. It is never followed."""


class Listing(NamedTuple):
    markdown: str
    members: int
    size: int


def is_one_file(data: bytes) -> bool:
    """Such as rows.csv.gz: compressed, and no tar."""
    with _plain_errors():
        return not data.startswith(b"PK") and _stream(data).read(262)[257:] != b"ustar"


def list_members(data: bytes, url: str | None) -> Listing:
    rows, total = [], 0
    with _plain_errors():
        for member in _members(data, url):
            size = "link" if member.link is not None else str(member.size or 0)
            if member.link:
                size += f" to {_cell(member.link)}"
            rows.append(f"| {_cell(member.name)} | {size} |\n")
            total += member.size or 0
    return Listing("| Member | Bytes |\n|---|---|\n" + "".join(rows), len(rows), total)


def read_member(data: bytes, url: str | None, wanted: str | None, limit: int) -> tuple[str, bytes]:
    """The name and bytes of the member with this path, or of the only one whose path ends so."""
    with _plain_errors():
        members = {member.name: member for member in _members(data, url)}
        member = members[_choose(list(members), wanted) if wanted else next(iter(members))]
        if member.link is not None:
            message = "That member is a link, and links in an archive are not followed."
            raise Error("unsupported", message, "Pass the member that it leads to as `section`.")
        file = member.open() if (member.size or 0) <= limit else None
        # The size that an archive states may be false.
        if file is None or len(body := file.read(limit + 1)) > limit:
            message = f"That member unpacks to more than the limit of {limit / 2**20:.0f} MB."
            raise Error("too_large", message, "Save the archive with `raw`, and unpack it yourself.")
        return member.name, body


def _choose(names: list[str], wanted: str) -> str:
    path = wanted.strip().strip("`").removeprefix("./")
    found = [name for name in names if name == path] or [
        name for name in names if name.endswith(f"/{path.lstrip('/')}")
    ]
    if len(found) == 1:
        return found[0]
    problem = f"{len(found):,} members have names that end in" if found else "The archive has no member named"
    near = (
        found
        or [name for name in names if path.lower() in name.lower()]
        or get_close_matches(path, names[:5_000], _NEAREST, 0.3)
    )
    quote = Quote("the archive", "\n".join(shorten(name, 200) for name in near[:_NEAREST])) if near else None
    remedy = "Pass a member's whole path as `section`; without it, the members are listed."
    raise Error("section_not_found", f'{problem} "{shorten(wanted, 80)}".', remedy, quote=quote)


def _members(data: bytes, url: str | None) -> Iterator[Member]:
    if is_one_file(data):
        yield Member(file_name(url).rpartition(".")[0] or "file", None, partial(_stream, data))
        return
    for count, member in enumerate(_zip_members(data) if data.startswith(b"PK") else _tar_members(data)):
        if count == MOST_MEMBERS:
            raise _too_large(f"has over {MOST_MEMBERS:,} members")
        yield member._replace(name=printable(member.name).replace("\n", " ").removeprefix("./"))


def _zip_members(data: bytes) -> Iterator[Member]:
    archive = zipfile.ZipFile(BytesIO(data))
    for entry in archive.infolist():
        if not entry.is_dir():
            link = "" if stat.S_ISLNK(entry.external_attr >> 16) else None
            yield Member(entry.filename, entry.file_size, partial(_open_zipped, archive, entry), link)


def _open_zipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & 1:
        raise Error("encrypted_document", "That member is encrypted.", "Unpack it yourself, with its password.")
    try:
        return archive.open(entry)
    except NotImplementedError:
        message = "That member is compressed by a method that webken lacks."
        raise Error("unsupported", message, "Save the archive with `raw`, and unpack it yourself.") from None


def _tar_members(data: bytes) -> Iterator[Member]:
    archive = tarfile.TarFile(fileobj=_stream(data))
    for entry in archive:
        # Reaching the next member means unpacking this one.
        if entry.offset_data + entry.size > MOST_UNPACKED_BYTES:
            raise _too_large(f"unpacks to more than {MOST_UNPACKED_BYTES // 2**20} MB")
        if entry.isfile() or entry.issym() or entry.islnk():
            link = None if entry.isfile() else entry.linkname
            yield Member(entry.name, entry.size, partial(archive.extractfile, entry), link)


def _stream(data: bytes) -> IO[bytes]:
    opener = next((opener for mark, opener in _DECOMPRESSORS.items() if data.startswith(mark)), None)
    stream: IO[bytes] = opener(BytesIO(data)) if opener else BytesIO(data)
    return stream


def _cell(name: str) -> str:
    return code(printable(name).replace("\n", " ")).replace("|", "\\|")


def _too_large(cause: str) -> Error:
    return Error("too_large", f"This archive {cause}.", "Save it with `raw`, and unpack it yourself.")


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        message = "The archive is damaged or incomplete."
        raise Error("damaged_document", message, "Download it again, or save it as it is with `raw`.") from None
