"""Styled pieces of text, and the inline Markdown that they make."""

import re
from itertools import groupby
from typing import Literal, NamedTuple
from urllib.parse import quote

from webken.extract.escaping import escape

Script = Literal["", "^", "_"]
Change = Literal["", "ins", "del"]

_ORDINAL = re.compile(r"st|nd|rd|th|er|re|e|ème")
_SIMPLE_SCRIPT = re.compile(r"[-−+]?\w+(\.\d+)?")
_ADDRESS = re.compile(r"(https?|ftp|mailto):|[^:#]+(#|$)", re.IGNORECASE)


class Style(NamedTuple):
    """The fields that become marks are in the order in which the marks nest, from the outside."""

    change: Change = ""
    link: str = ""
    struck: bool = False
    bold: bool = False
    italic: bool = False
    script: Script = ""
    mono: bool = False
    is_markdown: bool = False
    """Our own words or marks, which are written as they are."""


PLAIN = Style()
_CHANGE, _LINK, _STRUCK, _BOLD, _ITALIC, _SCRIPT, _MONO, _IS_MARKDOWN = range(len(PLAIN))
_MARKS = {_STRUCK: "~~", _BOLD: "**", _ITALIC: "*"}


class Span(NamedTuple):
    text: str
    style: Style = PLAIN


def markup(markdown: str, around: Style = PLAIN) -> Span:
    return Span(markdown, Style(change=around.change, link=around.link, is_markdown=True))


def aside(label: str, markdown: str = "", around: Style = PLAIN) -> Span:
    """What stands beside the text or cannot be given as text: `[Comment by Ann: too low]`, `[Picture]`."""
    words = " ".join(markdown.split())
    return markup(f" [{label}: {words}] " if words else f" [{label}] ", around)


def comment(author: str | None, markdown: str) -> Span:
    name = " ".join((author or "").split())
    return aside(f"Comment by {escape(name)}" if name else "Comment", markdown)


def write_spans(spans: list[Span]) -> str:
    spans = _merged(_without_emphasis_inside_words(_merged(spans)))
    if len(spans) == 1 and spans[0].style == PLAIN:
        return escape(spans[0].text)
    return _write(_with_marked_scripts(spans), 0)


def _merged(spans: list[Span]) -> list[Span]:
    groups = groupby((span for span in spans if span.text), lambda span: span.style)
    return [Span("".join([span.text for span in group]), style) for style, group in groups]


def _without_emphasis_inside_words(spans: list[Span]) -> list[Span]:
    """Stars in the middle of a word or number would keep a search from finding it."""
    result = spans[:]
    for index in range(1, len(spans)):
        first, second = result[index - 1], result[index]
        differ = (first.style.bold, first.style.italic) != (second.style.bold, second.style.italic)
        if differ and first.text[-1].isalnum() and second.text[0].isalnum() and not second.style.script:
            for position in (index - 1, index):
                text, style = result[position]
                result[position] = Span(text, style._replace(bold=False, italic=False))
    return result


def _with_marked_scripts(spans: list[Span]) -> list[Span]:
    """`10^6`, `x_(i+1)` and `1010_2`, but `1st` and `H2O`, which read the same without a mark."""
    result: list[Span] = []
    groups = [list(group) for _, group in groupby(spans, lambda span: span.style.script)]
    for index, group in enumerate(groups):
        style, text = group[0].style, "".join([span.text for span in group])
        before = groups[index - 1][-1].text[-1] if index else ""
        after = groups[index + 1][0].text[0] if index + 1 < len(groups) else ""
        if not style.script or len(groups) == 1 or not _needs_mark(style.script, before, text.strip()):
            result += group
            continue
        is_simple = _SIMPLE_SCRIPT.fullmatch(text.strip()) and (text[-1].isspace() or not after.isalnum())
        opening, closing = (style.script, "") if is_simple else (f"{style.script}(", ")")
        inner = _write([Span(text.strip(), Style(struck=style.struck))], 0)
        trailing = text[len(text.rstrip()) :]
        result.append(markup(f"{opening}{inner}{closing}{trailing}", style))
    return result


def _needs_mark(script: Script, before: str, text: str) -> bool:
    if script == "_":
        return any(map(str.isalnum, text)) and not (before.isalpha() and text.isdigit())
    if before.isdigit() and _ORDINAL.fullmatch(text):
        return False
    return any(map(str.isalnum, text)) or text in ("+", "-", "−")


def _write(spans: list[Span], field: int) -> str:
    if field == _MONO:
        return "".join(map(_write_text, spans))
    parts = []
    for value, group in groupby(spans, lambda span: span.style[field]):
        text = _write(list(group), field + 1)
        if value and field != _SCRIPT:
            text = "\n".join(_marked(line, field, str(value)) for line in text.split("\n"))
        parts.append(text)
    return "".join(parts)


def _write_text(span: Span) -> str:
    if span.style.is_markdown:
        return span.text
    if span.style.mono:
        return "\n".join(_marked(line, _MONO, "") for line in span.text.split("\n"))
    # A star that is harmless in a whole paragraph could pair with one in another span.
    return escape(span.text, every_star=True)


def _marked(line: str, field: int, value: str) -> str:
    """Marks go inside the white space at either end."""
    text = line.strip()
    if not text:
        return line
    if field == _CHANGE:
        marked = f"<{value}>{text}</{value}>"
    elif field == _LINK:
        marked = _link(text, value)
    elif field == _MONO:
        marked = code_span(text)
    else:
        marked = f"{_MARKS[field]}{text}{_MARKS[field]}"
    start = len(line) - len(line.lstrip())
    return line[:start] + marked + line[start + len(text) :]


def code_span(text: str) -> str:
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{ticks} {text} {ticks}" if "`" in text else f"{ticks}{text}{ticks}"


def _link(text: str, address: str) -> str:
    if not _ADDRESS.match(address) or address.removeprefix("mailto:").rstrip("/") == text.rstrip("/"):
        return text
    label = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", text)
    return f"[{label}]({quote(address, safe=':/?#@!$&*+,;=%~')})"
