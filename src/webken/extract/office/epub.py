"""EPUB books, whose chapters are web pages."""

import re
from urllib.parse import unquote

from webken.extract.decoding import decode
from webken.extract.html import convert_html
from webken.extract.office.epub_contents import Entry, locate, read_contents, with_true_headings
from webken.extract.office.package import Package, child, encrypted
from webken.model.receipts import HtmlReceipt

_ENCRYPTION = "META-INF/encryption.xml"
_SELF_CLOSED = re.compile(r"<(?!br\b)(\w+)\b([^<>]*)/>")


def read_epub(package: Package, container: str) -> tuple[str, str | None]:
    """Its Markdown and its title."""
    name = child(package.read(container), ".//rootfile").get("full-path", "")
    book = package.read(name)
    # Some books list each section of a chapter, by an address with a fragment.
    files = {item.get("id"): locate(name, item.get("href", "")) for item in book.iterfind("manifest/item")}
    listed = package.read(_ENCRYPTION).iter("CipherReference") if _ENCRYPTION in package else ()
    locked = {unquote(reference.get("URI", "")) for reference in listed}
    chapters = []
    entries: dict[str, list[Entry]] = {}
    for listing in read_contents(package, name, book):
        entries.setdefault(listing.path, []).append(listing)
    for path in dict.fromkeys(files.get(entry.get("idref"), "") for entry in book.iterfind("spine/itemref")):
        if path in locked:
            raise encrypted()
        with package.open(path) as file:
            source = decode(file.read(), "text/html")
        chapter = convert_html(_as_html(source), raw=True, abs_links=False)
        chapters.append(with_true_headings(chapter.markdown, entries.get(path, [])).strip("\n"))
        package.counts["pictures"] += len(re.findall(r"<(?:img|svg)\b", source))
        if isinstance(chapter.receipt, HtmlReceipt):
            package.counts["hidden passages"] += chapter.receipt.hidden
    return "\n\n".join(filter(None, chapters)) + "\n", book.findtext("metadata/title")


def _as_html(xhtml: str) -> str:
    """To an HTML parser, `<title/>` or `<a id="x"/>` never ends."""
    return _SELF_CLOSED.sub(r"<\1\2></\1>", xhtml)
