"""One line on how a thing was read, and one on what was kept of it."""

from webken.model.document import Kind, Method, Reading
from webken.model.page_ranges import name_pages, name_unread
from webken.model.receipts import (
    Count,
    DataReceipt,
    Doubt,
    HtmlReceipt,
    ImageReceipt,
    OfficeItem,
    OfficeReceipt,
    PagePicturesReceipt,
    PageState,
    PdfReceipt,
    Receipt,
    SiteReceipt,
    Undecoded,
)
from webken.model.text import counted

_KINDS: dict[Kind, str] = {
    "html": "HTML",
    "markdown": "Markdown",
    "text": "text",
    "pdf": "PDF",
    "office": "document",
    "image": "image",
    "binary": "binary file",
    "openapi": "OpenAPI",
    "notebook": "notebook",
    "feed": "feed",
    "archive": "archive",
}
_SYNTAXES = {"json": "JSON", "jsonl": "JSON Lines", "yaml": "YAML", "csv": "a table"}
_METHODS = {
    Method.WHOLE_PAGE: "whole page",
    Method.RENDERED: "rendered in a browser",
    Method.GITHUB_FILE: "GitHub file",
    Method.GITHUB_CLONE: "GitHub clone",
    Method.GITHUB_API: "GitHub API",
    Method.STACK_EXCHANGE: "Stack Exchange API",
    Method.PACKAGE: "the package's readme",
    Method.FIRECRAWL: "through Firecrawl",
    Method.JINA: "through Jina Reader",
}
_LEFT_OUT_KINDS = {
    "menu": "menus",
    "uncounted comments": "comments",
    "footer": "footer",
    "promotion": "related links and offers",
    "dialog": "dialogs",
    "form": "forms",
    "sidebar": "sidebar",
}
_PAGE_STATES: dict[PageState, str] = {
    "scanned": "scanned, with no text read",
    "picture": "only a picture",
    "drawn": "mostly drawing",
    "garbled": "with garbled text",
    "ocr": "read by OCR",
    "damaged": "damaged",
}
_DOUBTS: dict[Doubt, str] = {
    "table": "unclear tables",
    "drawing": "charts or diagrams",
    "equation": "equations",
    "formulas": "formulas",
    "scattered": "scattered text",
    "recognised": "a scan's own OCR",
    "unspelled": "missing words or formulas",
}
_MOST_DOUBTFUL_PAGES = 6

_OFFICE_CLAUSES: dict[str, tuple[OfficeItem, ...]] = {
    "marked in the text: {}": ("tracked changes", "comments", "hidden slides", "formulas saved without a value"),
    "left out: {}": ("pictures", "embedded objects", "unknown symbols", "hidden passages"),
    "{} are listed at the end": ("unplaced marks",),
    "`raw` gives {}": ("hidden sheets", "hidden rows", "hidden columns"),
    "{} are as the sheet shows them, and exact in `raw`": ("rounded numbers",),
}


def describe_method(reading: Reading) -> str:
    kind = reading.document.kind
    if reading.method is Method.DIRECT:
        words = _KINDS[kind]
    elif reading.method is Method.MARKDOWN_TWIN:
        words = f"Markdown from {reading.twin}"
    elif kind in ("html", "markdown", "text"):
        words = _METHODS[reading.method]
    else:
        words = f"{_KINDS[kind]}, {_METHODS[reading.method]}"
    if cached_at := reading.provenance.get("cached_at"):
        words += f", from its cache of {cached_at}"
    if reading.forwarded:
        words += ", through the user's server"
    if reading.declined:
        words += f"; read as a web page, since {reading.declined}"
    return words


def describe_age(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f", cached {seconds:.0f} s ago" if seconds < 90 else f", cached {seconds / 60:.0f} min ago"


def describe_reading(reading: Reading) -> str:
    document = reading.document
    return _joined(_of_undecoded(document.undecoded), describe_receipt(document.receipt), *reading.notices)


def _of_undecoded(undecoded: Undecoded | None) -> str:
    if undecoded is None:
        return ""
    return (
        f"{counted(undecoded.characters, 'unreadable character')} shown as \ufffd "
        f"(not valid {undecoded.encoding.upper()}: the text is in another encoding, or damaged)"
    )


def describe_receipt(receipt: Receipt | None) -> str:
    match receipt:
        case HtmlReceipt():
            return _of_html(receipt)
        case PdfReceipt():
            return _of_pdf(receipt)
        case PagePicturesReceipt():
            return f"pictures of {name_pages(receipt.shown)} of {receipt.page_count}"
        case ImageReceipt():
            return _of_image(receipt)
        case OfficeReceipt():
            return _of_office(receipt)
        case SiteReceipt():
            return _of_site(receipt)
        case DataReceipt():
            return _of_data(receipt)
        case None:
            return ""


def _of_html(receipt: HtmlReceipt) -> str:
    kept, left_out = [], []
    if receipt.code_blocks_found:
        kept.append(f"code blocks {receipt.code_blocks} of {max(receipt.code_blocks, receipt.code_blocks_found)}")
    if receipt.tables_found:
        kept.append(f"tables {receipt.tables} of {max(receipt.tables, receipt.tables_found)}")
    if receipt.left_out_percent:
        left_out.append(f"{receipt.left_out_percent}% of the page's text ({_left_out_kinds(receipt)})")
    if receipt.hidden:
        left_out.append(counted(receipt.hidden, "hidden passage"))
    goes_on = "it has a next page, which was not read" if receipt.next_page else ""
    rest = f"left out {' and '.join(left_out)}" if left_out else ""
    return _joined(", ".join(kept), goes_on, _unfilled(receipt), rest)


def _unfilled(receipt: HtmlReceipt) -> str:
    missing = []
    if receipt.is_loading:
        missing.append("parts that scripts had yet to load (they run with `via: render`)")
    if receipt.empty_folds:
        missing.append(
            f"the text of {counted(receipt.empty_folds, 'collapsed section')}, which needs a browser's click"
        )
    return f"missing: {' and '.join(missing)}" if missing else ""


def _left_out_kinds(receipt: HtmlReceipt) -> str:
    kinds = [_LEFT_OUT_KINDS.get(kind) or counted(count, kind) for kind, count in receipt.left_out.items()]
    if receipt.left_out.keys() <= {"menu", "footer", "form", "short line"}:
        return ", ".join(kinds) or "short lines"
    return f"{', '.join(kinds)}; a query searches them too"


def _of_pdf(receipt: PdfReceipt) -> str:
    if len(receipt.read) == receipt.page_count:
        notes = [counted(receipt.page_count, "page")]
    else:
        notes = [f"{name_pages(list(receipt.read))} of {receipt.page_count}"]
    for state, note in _PAGE_STATES.items():
        if numbers := [number for number, each in receipt.read.items() if each == state]:
            notes.append(f"{name_pages(numbers)} {note}")
    if receipt.doubts:
        notes.append(f"marked as uncertain: {_doubts_in(receipt)}")
    if receipt.hidden_words:
        notes.append(f"{counted(receipt.hidden_words, 'hidden word')} left out (raw keeps them)")
    if receipt.unknown_symbols:
        notes.append(f"{counted(receipt.unknown_symbols, 'unreadable character')} shown as \ufffd")
    if receipt.trimmed:
        notes.append(f"{counted(receipt.trimmed, 'line')} of running headers or footers left out (raw keeps them)")
    line = _joined(*notes)
    return " ".join(filter(None, (f"{line[0].upper()}{line[1:]}.", receipt.advice, name_unread(receipt.unread))))


def _doubts_in(receipt: PdfReceipt) -> str:
    named = []
    for doubt, name in _DOUBTS.items():
        if numbers := [number for number, doubts in receipt.doubts.items() if doubt in doubts]:
            is_many = len(numbers) > _MOST_DOUBTFUL_PAGES
            named.append(f"{name} ({counted(len(numbers), 'page') if is_many else name_pages(numbers)})")
    return ", ".join(named)


def _of_image(receipt: ImageReceipt) -> str:
    size, shown_size = ("{}×{}".format(*each) for each in (receipt.size, receipt.shown_size))
    return {
        "whole": "",
        "scaled": f"{size} pixels, shown at {shown_size}",
        "first_frame": "an animation, of which the first frame is shown",
        "damaged": "it is damaged or incomplete, so it is not shown",
        "too_large": f"{size} pixels are too many to scale, so it is not shown",
    }[receipt.state]


def _of_office(receipt: OfficeReceipt) -> str:
    clauses = []
    for wording, items in _OFFICE_CLAUSES.items():
        if found := [f"{item} ({receipt.counts[item]:,})" for item in items if item in receipt.counts]:
            clauses.append(wording.format(", ".join(found)))
    if parts := [part for part in receipt.not_read if part != "marks"]:
        clauses.append(f"not read in this format: {', '.join(parts)}")
    if "marks" in receipt.not_read:
        clauses.append(
            "superscripts, hidden text and tracked changes are not told from other text, so 10^6 reads as 106"
        )
    return _joined(*clauses)


def _of_site(receipt: SiteReceipt) -> str:
    kept = [*map(_count, receipt.counts), *(f"{part} not read" for part in receipt.unread)]
    left_out = f"{' and '.join(receipt.left_out)} left out" if receipt.left_out else ""
    return _joined(", ".join(kept), left_out)


def _of_data(receipt: DataReceipt) -> str:
    syntax = _SYNTAXES.get(receipt.form)
    if stop := receipt.stop:
        place = f"line {stop.line}, column {stop.column}"
        return f"parsing it as {syntax or 'a feed'} stopped at {place} ({stop.reason}), so it is shown as text"
    counts = ", ".join(map(_count, receipt.counts))
    left_out = " and ".join(_count(count) for count in receipt.left_out if count.number)
    return _joined(
        f"{syntax} with {counts}" if syntax else counts,
        f"left out {left_out} (`raw` gives the source)" if left_out else "",
        "pass one as `section` to read it" if receipt.form == "archive" else "",
    )


def _count(count: Count) -> str:
    words = counted(count.number, count.noun)
    return f"{words} of {count.of}" if count.of and count.of > count.number else words


def _joined(*clauses: str) -> str:
    return "; ".join(filter(None, clauses))
