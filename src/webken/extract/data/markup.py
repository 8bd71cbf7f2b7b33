"""Putting a file's own text into the Markdown that we write around it."""

import re

from webken.passages.layout import line_end, scan

_LINE_BREAKS = re.compile(r"\s*\n\s*")
_COULD_BE_STRUCTURE = re.compile(r"#|```|~~~|\n *(?:==|--)")


def code(text: str) -> str:
    if "`" not in text:
        return f"`{text}`"
    marks = "`" * (max(map(len, re.findall("`+", text))) + 1)
    return f"{marks} {text} {marks}"


def one_line(text: str) -> str:
    return _LINE_BREAKS.sub(" ", text.strip()) if "\n" in text else text.strip()


def nested(markdown: str, level: int) -> str:
    """With its headings below this level and its last fence closed, so that it stays inside its section."""
    markdown = markdown.strip("\n").rstrip()
    if not _COULD_BE_STRUCTURE.search(markdown):
        return markdown
    layout = scan(markdown)
    if layout.blocks and (last := layout.blocks[-1]).closing and last.body_end == len(markdown):
        markdown += f"\n{last.closing}"
    shift = max(level + 1 - min((heading.level for heading in layout.headings), default=1), 0)
    pieces, position = [], 0
    for heading in layout.headings if shift else ():
        start = heading.start
        end = line_end(markdown, start)
        if not markdown[start:end].lstrip().startswith("#"):
            end = line_end(markdown, end)
        pieces += [markdown[position:start], f"{'#' * min(heading.level + shift, 6)} {heading.text}\n"]
        position = end
    return "".join([*pieces, markdown[position:]]).rstrip()


def item(label: str, text: str = "", below: str = "") -> str:
    """A list item, with a description and a list of its own."""
    text = text.strip()
    if "```" in text or "~~~" in text or "\n|" in text or "\n#" in text or "\n--" in text or "\n==" in text:
        label += ":\n\n" + _indented(_without_headings(text))
    elif text:
        label += ": " + text.replace("\n\n", "\n").replace("\n", "\n  ")
    return f"- {label}\n{_indented(below)}" if below else f"- {label}"


def _indented(text: str) -> str:
    return "  " + text.replace("\n", "\n  ")


def _without_headings(markdown: str) -> str:
    for heading in reversed(scan(markdown := nested(markdown, 5)).headings):
        markdown = f"{markdown[: heading.start]}**{heading.text}**\n{markdown[line_end(markdown, heading.start) :]}"
    return markdown.rstrip()
