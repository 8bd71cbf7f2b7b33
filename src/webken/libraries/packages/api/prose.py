"""Readmes, manuals and doc comments as Markdown. Their words stay; only marks that would mislead are changed."""

import re
from collections.abc import Iterator
from itertools import pairwise

from webken.libraries.packages.api.symbols import Page
from webken.model.document import Anchor, Document
from webken.passages.layout import scan

_RULE = re.compile(r"([=\-~^\"'`#*+])\1{2,}\s*")
_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
_HEADING = re.compile(r" {0,3}#{1,6}\s+(.*)")
_MARKDOWN_MARK = re.compile(r"^(?:```\w*$|#{1,3} \w)", re.MULTILINE)
_LITERAL = re.compile(r"(\s*+)(?:\.\. (?:code|code-block|sourcecode|doctest)::\s*(\w*)|(?!\.\. ).*::)\s*")
_BADGE_OR_ANCHOR = re.compile(r"\[!\[[^][\n]*\]\([^()\n]*\)\]\([^()\n]*\)|<a (?:name|id)=[^<>\n]*></a>")
_DIRECTIVE = re.compile(r"^\.\. [\w|_-]", re.MULTILINE)


def prose_page(file: str, text: str, first_line: int = 1) -> Page:
    """Each section is cited by the line of its heading."""
    is_markdown = file.lower().endswith((".md", ".mdx", ".markdown"))
    if not is_markdown and (_DIRECTIVE.search(text) or not _MARKDOWN_MARK.search(text)):
        text = _from_restructured_text(text)
    text = _with_plain_headings(text)
    starts = [0, *(heading.start for heading in scan(text).headings)]
    cited, line = [], first_line
    for previous, start in pairwise(starts):
        line += text.count("\n", previous, start)
        cited.append(Anchor(f"{file}:{line}", start))
    return Page(file, Document(markdown=text, cited=cited), [])


def _with_plain_headings(text: str) -> str:
    """Every section is cited under its headings, so their badges and anchors would be repeated as words."""
    parts, done = [], 0
    for heading in scan(text).headings:
        end = text.find("\n", heading.start)
        line = text[heading.start : end if end >= 0 else len(text)]
        plain = _BADGE_OR_ANCHOR.sub("", line)
        parts += [text[done : heading.start], plain if plain.strip("# ") else line]
        done = heading.start + len(line)
    return "".join([*parts, text[done:]])


def _from_restructured_text(text: str) -> str:
    """Line for line."""
    lines = (text.removesuffix("\n") + "\n").split("\n")
    fences = dict(_fences(lines))
    levels: dict[tuple[str, bool], int] = {}
    for number, line in enumerate(lines):
        if not (number and _underlines(line, lines[number - 1])):
            continue
        has_overline = number > 1 and lines[number - 2].rstrip() == line.rstrip()
        level = levels.setdefault((line[0], has_overline), min(len(levels) + 1, 6))
        lines[number - 1], lines[number] = f"{'#' * level} {lines[number - 1].strip()}", ""
        if has_overline:
            lines[number - 2] = ""
    return "\n".join(fences.get(number, line) for number, line in enumerate(lines))


def _fences(lines: list[str]) -> Iterator[tuple[int, str]]:
    """For the blank lines around each block of code, whose comments would otherwise be headings."""
    number = 0
    while number < len(lines):
        opening = _LITERAL.fullmatch(lines[number])
        number += 1
        if not opening:
            continue
        inside = re.compile(rf"\s*$|\s{{{len(opening[1]) + 1}}}")
        start = number
        while number < len(lines) and inside.match(lines[number]):
            number += 1
        blank = [each for each in range(start, number) if not lines[each].strip()]
        code = [each for each in range(blank[0], number) if lines[each].strip()] if blank else []
        if code and code[-1] + 1 < number:
            yield code[0] - 1, f"```{opening[2] or ''}"
            yield code[-1] + 1, "```"


def _underlines(line: str, above: str) -> bool:
    return bool(_RULE.fullmatch(line) and above.strip() and not _RULE.fullmatch(above))


def comment_as_markdown(text: str) -> str:
    """Its headings become bold lines, its doctests get fences, and it leaves no fence open."""
    lines: list[str] = []
    closing, in_doctest = "", False
    for line in text.strip("\n").split("\n"):
        stripped = line.strip()
        if in_doctest:
            in_doctest = bool(stripped)
            lines += [line] if in_doctest else ["```", ""]
        elif closing:
            if stripped.startswith(closing) and not stripped.strip(closing[0]):
                closing = ""
            lines.append(line)
        elif lines and _is_title(lines[-1], line):
            lines[-1:] = [f"**{lines[-1].strip()}**"]
        elif line.startswith(">>>"):
            lines += ["```pycon", line]
            in_doctest = True
        elif opening := _FENCE.match(line):
            closing = opening[1]
            lines.append(line)
        elif heading := _HEADING.fullmatch(line):
            lines.append(f"**{heading[1]}**")
        elif lines and lines[-1].strip() and re.fullmatch(r" {0,3}(?:-+|=+)\s*", line):
            # Right under a line of text, this would make a heading of it.
            lines += ["", line]
        else:
            lines.append(line)
    if in_doctest or closing:
        lines.append(closing or "```")
    return "\n".join(lines).strip("\n")


def _is_title(title: str, line: str) -> bool:
    is_fence = line.startswith(("`", "~")) and len(line.strip()) != len(title.strip())
    return _underlines(line, title) and not is_fence
