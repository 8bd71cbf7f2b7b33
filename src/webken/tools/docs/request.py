"""What a call of web_docs asks for, read from its `library`."""

import re
from typing import Literal, NamedTuple

from webken.libraries import context7
from webken.libraries.entries import Ecosystem
from webken.libraries.links import package_at
from webken.libraries.packages.project_files import VERSION
from webken.model.errors import Error
from webken.model.text import printable, shorten
from webken.tools.docs import DocsArgs

_NAME_AND_VERSION = re.compile(r"(@?[\w./-]+?)(?:\[[\w,-]*\])?(?:(?:@[\^~]?|==)(v?\d[\w.+!-]*|latest|next))?")
_SITE = re.compile(r"https?://|localhost\b|[\w-]+(?:\.[\w-]+)+[:/]|(?:docs|www)\.[\w-]+\.|[\w.-]+\.readthedocs\.io$")
_PREFIXES: dict[str, Ecosystem] = {"python": "python", "pip": "python", "pypi": "python", "npm": "node", "node": "node"}


class Request(NamedTuple):
    kind: Literal["name", "site", "id"]
    library: str
    query: str | None
    version: str | None
    ecosystem: Ecosystem | None = None
    """Where the name itself tells."""


def read_request(args: DocsArgs) -> Request:
    library, version = printable(args.library).strip(), (args.version or "").strip().lstrip("^~=") or None
    query = printable(args.query or "").strip() or None
    if not library:
        raise Error("bad_arguments", "web_docs needs a `library`.", "Give a package name or a docs site's URL.")
    if version and not VERSION.fullmatch(version):
        raise Error("bad_arguments", f"web_docs: {shorten(version, 40)!r} is not a version.", "Give one like 2.1.0.")
    if linked := package_at(library):
        return Request("name", linked.name, query, version or linked.version, "node")
    if _SITE.match(library):
        if args.via in ("context7", "package"):
            raise Error("bad_arguments", f"`via` {args.via} takes a name, not a URL.", "Leave `via` out.")
        return Request("site", library, query, version)
    if library.startswith("/"):
        if args.via in ("site", "package") or not context7.LIBRARY_ID.fullmatch(library):
            remedy = "Give an id like /owner/repo, or a docs site's URL."
            raise Error("bad_arguments", f"{shorten(library, 80)!r} is not a site or an id that fits `via`.", remedy)
        return Request("id", library, query, version)
    prefix, _, rest = library.partition(":")
    ecosystem = _PREFIXES.get(prefix.lower()) if rest else None
    name = rest.strip() if ecosystem else library
    if (both := _NAME_AND_VERSION.fullmatch(name)) and VERSION.fullmatch(both[2] or "0"):
        name, version = both[1], version or both[2]
    return Request("name", name, query, version, ecosystem or ("node" if name.startswith("@") else None))
