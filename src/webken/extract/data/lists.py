"""Lists and objects of JSON or YAML in a word index's text: their plain items, and where they end."""

import re
from collections.abc import Iterator

_PLAIN = r"""(?:"([^"\x1f]*+)"|'([^'\x1f]*+)'|([^\s"'#{}\[\],\x1f]%s))"""
_IN_BRACKETS = _PLAIN % r"(?:[^\s{}\[\],\x1f]| +(?=[^\s#{}\[\],\x1f]))*+"
_ON_A_LINE = _PLAIN % r"(?:[^\s\x1f]| +(?=[^\s#\x1f]))*+"
_GAP = r"(?:[ \t\r\n]|#[^\n\x1f]*+)*+"
_COLON = re.compile(r"""["']?[ \t]*:(?:[ \t]+&[^\s\x1f]+)?""")
_SPACE = re.compile(_GAP)
_TOKEN = re.compile(rf"(?:{_GAP},)?{_GAP}(?:{_IN_BRACKETS}|[{{}}\[\]])")
_LINE = re.compile(rf"( *)(- +{_ON_A_LINE}?)?([^\n\x1f]*+)\n?")
_BRACKET = re.compile(r""""[^"\x1f]*+"|([\[{])|([\]}])|\x1f""")
_OPENS_LINE = re.compile(r"""[\n\x1f]([ -]*)["']?\Z""")
_LOOK_BACK = 200


def end_of_value(text: str, key_start: int, key_end: int) -> int:
    """Of the list or object that a key has. For any other value, the end of the key."""
    if not (colon := _COLON.match(text, key_end)) or not (space := _SPACE.match(text, colon.end())):
        return key_end
    if text.startswith(("[", "{"), space.end()):
        depth = 0
        for mark in _BRACKET.finditer(text, space.end()):
            depth += bool(mark[1]) - bool(mark[2])
            if not depth or mark[0] == "\x1f":
                return mark.start()
    opening = _OPENS_LINE.search(text, key_start - _LOOK_BACK, key_start)
    if not opening or "\n" not in space[0]:
        return key_end
    at = text.rfind("\n", 0, space.end()) + 1
    own = len(opening[1])
    while (line := _LINE.match(text, at)) and line.end() > at:
        # A list may stand as far left as its key.
        if not _is_blank(line) and len(line[1]) + bool(line[2]) <= own:
            break
        at = line.end()
    return at


def items_after_key(text: str, key_end: int) -> Iterator[tuple[int, int]]:
    """Nothing unless the key's value is a list."""
    if not (colon := _COLON.match(text, key_end)) or not (space := _SPACE.match(text, colon.end())):
        return
    if text.startswith("[", space.end()):
        yield from items_in_brackets(text, space.end())
    elif text.startswith("- ", space.end()) and "\n" in space[0]:
        yield from _items_on_lines(text, text.rfind("\n", 0, space.end()) + 1)


def items_in_brackets(text: str, at: int) -> Iterator[tuple[int, int]]:
    """Not those of the lists and objects within it."""
    depth = 0
    while token := _TOKEN.match(text, at):
        at = token.end()
        if not token.lastindex:
            depth += 1 if text[at - 1] in "[{" else -1
        elif depth == 1:
            yield token.span(token.lastindex)
        if not depth:
            return


def _is_blank(line: re.Match[str]) -> bool:
    return not line[2] and line[6].strip()[:1] in ("", "#")


def _items_on_lines(text: str, at: int) -> Iterator[tuple[int, int]]:
    indentation = None
    while (line := _LINE.match(text, at)) and line.end() > at:
        at = line.end()
        if indentation is None:
            indentation = len(line[1])
        if _is_blank(line) or len(line[1]) > indentation:
            continue
        if len(line[1]) < indentation or not line[2]:
            return
        yield from (line.span(group) for group in (3, 4, 5) if line[group])
