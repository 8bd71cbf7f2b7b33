"""Plain text and source code have no headings, but underlines and indentation say what a line belongs to."""

import re

from webken.passages.layout import Layout

_UNDERLINED = re.compile(r"^[^\s].*\n([-=~^*#])\1{2,}[ \t\r]*$", re.MULTILINE)
_MARGIN = re.compile(r"([ \t]*)((?:\*+|[-+•]) )?")
# A brace alone, or the end of a long signature, names nothing.
_SAYS_SOMETHING = re.compile(r"\s*+(?![)\]}]).*?[^\W_]")
_LONGEST_LINE = 200

_Depth = tuple[int, int]
_DEEPEST = (1_000, 0)


def is_listing(layout: Layout) -> bool:
    """It is one fence and nothing else."""
    blocks = layout.blocks
    return bool(blocks and blocks[0].closing) and blocks[0].start == 0 and blocks[0].end == len(layout.markdown)


def is_plain_text(layout: Layout) -> bool:
    return is_listing(layout) and layout.blocks[0].opening.strip("`\n") == "text"


def still_open(text: str) -> str:
    """The few lines of a text that can stand for all of it in `lines_above`."""
    titles, rest = _titles(text)
    underlined = [f"{title}\n{mark * 3}" for mark, title in titles.items()]
    return "".join(f"{line}\n" for line in (*underlined, *_outer_lines(rest, _DEEPEST)))


def lines_above(before: str, text: str) -> list[str]:
    """The lines of `before` that `text` stands under, outermost first, such as a release's or a function's first."""
    titles, rest = _titles(before)
    text = text.lstrip("\r\n")
    if own := _UNDERLINED.match(text):
        return list(_closed(titles, own[1]).values())
    first = next(filter(_SAYS_SOMETHING.match, text.splitlines()), "")
    return [*titles.values(), *_outer_lines(rest, depth_of(first))]


def _titles(text: str) -> tuple[dict[str, str], str]:
    """The underlined lines that no later one replaces, by their underline's mark, and the text after the last."""
    titles: dict[str, str] = {}
    end = 0
    for found in _UNDERLINED.finditer(text):
        titles = _closed(titles, found[1]) | {found[1]: found[0].partition("\n")[0][:_LONGEST_LINE]}
        end = found.end()
    return titles, text[end:]


def _closed(titles: dict[str, str], mark: str) -> dict[str, str]:
    """What is left when a title with this underline comes."""
    return dict(list(titles.items())[: [*titles, mark].index(mark)])


def _outer_lines(text: str, depth: _Depth) -> list[str]:
    lines = []
    for line in reversed(text.splitlines()):
        if depth == (0, 0):
            break
        if depth_of(line) < depth and _SAYS_SOMETHING.match(line):
            lines.append(line[:_LONGEST_LINE])
            depth = depth_of(line)
    return lines[::-1]


def depth_of(line: str) -> _Depth:
    """A list's item is under a line that is indented alike."""
    margin = _MARGIN.match(line)
    return (len(margin[1].expandtabs()), len(margin[2] or "")) if margin else (0, 0)
