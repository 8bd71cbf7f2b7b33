"""What some bytes are. Servers often name the wrong type, so the bytes have the last word."""

import re
from enum import Enum

from webken.extract.decoding import decode
from webken.extract.languages import file_name, language_of_name, language_of_type
from webken.model.receipts import DataForm

_HEAD = 2048
_IMAGES = {
    "image/png": re.compile(rb"\x89PNG\r\n"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/gif": re.compile(rb"GIF8[79]a"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
}
_OFFICE_CONTAINERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARCHIVE = re.compile(rb"\x1f\x8b\x08|BZh[1-9]1AY&SY|\xfd7zXZ\0|PK\x05\x06|.{257}ustar(\x0000|  \0)", re.DOTALL)
_FEWEST_ROWS = 30
_LONGEST_JUNK = 65_536
_PDF_START = re.compile(rb"%PDF-\d\.\d")
_PDF_END = re.compile(rb"startxref\s+\d+\s+%%EOF[\s\0]*(--\S+--\s*)?\Z")
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_PROLOGUE = r"\s*(?:<\?xml[^>]*>\s*)?(?><!--.*?-->\s*)*"
_WHOLE_PAGE = re.compile(_PROLOGUE + r"<(!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE | re.DOTALL)
_FRAGMENT = re.compile(
    _PROLOGUE
    + r"<(title|meta|link|script|style|main|article|section|header|nav|div|span|p|a|b|h[1-6]|ul|ol|dl|pre|table"
    r"|blockquote|figure|details|img|br|code|em|strong|form|font|center)[\s/>]",
    re.IGNORECASE | re.DOTALL,
)
_ANY_TAG = re.compile(r"<[a-zA-Z!]")
_XML = re.compile(r"\s*<(\?xml|rss|feed|rdf:RDF|svg|urlset)[\s>]")
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*([\[{"\]]|-?\d[\d.]*\s*[,\]]))')
_FEED = re.compile(
    r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^>]*>\s*)*+<(rss[\s>]|(\w+:)?feed\s|rdf:RDF[^>]*/rss/)", re.DOTALL
)
_SPEC = re.compile(r"""(?:\s*+(?:#.*|---|%YAML.*))*+\s*+["']?(openapi|swagger)["']?: *["']?[23]""")
_DATA_FORMS: dict[str, DataForm] = {"json": "json", "jsonl": "jsonl", "yaml": "yaml", "csv": "csv", "tsv": "csv"}
_TOML_TABLE = re.compile(r"^\[\[?[\w.-]+\]\]?\r?\n[\w-]+ = ", re.MULTILINE)
_OPENS_AS_MARKDOWN = re.compile(r"\s*(#{1,2} \S|---\r?\n\w+:|> )")
_MARKDOWN_MARKS = re.compile(r"^(#{2,6} \S|```|[-*] \[)|\]\(\S+\)", re.MULTILINE)


class Format(Enum):
    HTML = "HTML"
    MARKDOWN = "Markdown"
    TEXT = "text"
    PDF = "PDF"
    OFFICE = "document"
    ARCHIVE = "archive"
    IMAGE = "image"
    BINARY = "binary file"


def sniff(data: bytes, content_type: str | None = None, url: str | None = None) -> Format:
    head = data[:_HEAD]
    if _is_pdf(head, content_type) or _is_pdf_after_junk(data):
        return Format.PDF
    if image_type(head):
        return Format.IMAGE
    if head.startswith(_OFFICE_CONTAINERS):
        from webken.extract.office import is_office

        is_named_so = file_name(url).endswith((".docx", ".xlsx", ".pptx", ".epub"))
        if is_named_so or is_office(data):
            return Format.OFFICE
        return Format.ARCHIVE if head.startswith(b"PK") else Format.BINARY
    if head.startswith(b"{\\rtf"):
        return Format.OFFICE
    if _ARCHIVE.match(head):
        return Format.ARCHIVE
    if is_binary(head) and "utf-16" not in (content_type or "").lower():
        return Format.BINARY
    return _text_format(decode(head, content_type), language_of_type(content_type), url)


def image_type(data: bytes) -> str | None:
    """For the kinds that models can see."""
    return next((name for name, signature in _IMAGES.items() if signature.match(data)), None)


def is_binary(head: bytes) -> bool:
    """A stray control character does not make a page binary; one in fifty does."""
    if head.startswith(_UTF16_MARKS):
        return False
    return _is_pdf(head, None) or len(_CONTROL_BYTES.findall(head)) * 50 > max(len(head), 50)


def is_json(text: str) -> bool:
    return bool(_JSON.match(text))


def language_of(head: str, content_type: str | None, url: str | None) -> str:
    """The fence label for what is neither HTML nor Markdown."""
    seen = "json" if is_json(head[:200]) else "yaml" if _SPEC.match(head[:_HEAD]) else None
    if file_name(url).endswith(".lock") and _TOML_TABLE.search(head[:_HEAD]):
        seen = "toml"
    stated = (language_of_type(content_type), language_of_name(url), seen)
    return next((each for each in stated if each and each not in ("html", "text")), "text")


def data_form(head: str, language: str) -> DataForm | None:
    if language in ("xml", "text", "php") and _FEED.match(head[:_HEAD]):
        return "feed"
    if language == "text" and _is_tab_separated(head):
        return "csv"
    return _DATA_FORMS.get(language)


def _is_tab_separated(text: str) -> bool:
    """Tables are often published as .txt. Below any comments is a row of names, and the rows have as many cells."""
    lines = [line for line in text[:_LONGEST_JUNK].splitlines()[:-1] if line and not line.startswith("#")]
    names = lines[0].split("\t") if len(lines) >= _FEWEST_ROWS else []
    is_header = len(names) > 2 and all(name[:1].isalpha() for name in names)
    if not (is_header and all(line.count("\t") == len(names) - 1 for line in lines)):
        return False
    # The first line of a log is no header: its cells come again below.
    return not any(name == cell for line in lines[1:] for name, cell in zip(names, line.split("\t"), strict=True))


def _is_pdf(head: bytes, content_type: str | None) -> bool:
    # Readers allow junk before the signature, but so does a page that merely mentions it.
    return head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-") or (
        b"%PDF-" in head and "pdf" in (content_type or "")
    )


def _is_pdf_after_junk(data: bytes) -> bool:
    """Such as a script's warnings or an upload's wrapper. Unlike a page that quotes a PDF, it also ends as one."""
    return (
        not (data.startswith(_OFFICE_CONTAINERS) or _ARCHIVE.match(data[:_HEAD]) or image_type(data))
        and bool(_PDF_END.search(data[-_HEAD:]))
        and bool(_PDF_START.search(data, 0, _LONGEST_JUNK))
    )


def _text_format(head: str, declared: str | None, url: str | None) -> Format:
    named = language_of_name(url)
    # A name such as page.php or item.json says nothing once the server calls the result HTML.
    is_source = named not in (None, "html", "markdown", "text") and declared != "html"
    if is_source:
        return Format.TEXT
    if _WHOLE_PAGE.match(head):
        return Format.HTML
    if is_json(head) or _SPEC.match(head) or (_XML.match(head) and not _FRAGMENT.match(head)):
        return Format.TEXT
    if declared == "markdown" or (named == "markdown" and declared != "html") or file_name(url).startswith("llms"):
        return Format.MARKDOWN
    if _OPENS_AS_MARKDOWN.match(head) and named != "text" and (declared == "html" or _MARKDOWN_MARKS.search(head)):
        return Format.MARKDOWN if declared in (None, "html") else Format.TEXT
    if "html" in (declared, named):
        return Format.HTML if _ANY_TAG.search(head) or head.isspace() else Format.TEXT
    return Format.HTML if declared is None and named is None and _FRAGMENT.match(head) else Format.TEXT
