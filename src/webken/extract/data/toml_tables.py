"""Where the tables and the keys of a TOML text stand."""

import re
from collections import Counter
from collections.abc import Iterator

from webken.extract.data.trees import Element

_STRING = r""""{3}(?:[^"\\]|\\.|"(?!""))*+"{3,5}|'{3}.*?'{3,5}|"(?:[^"\\]|\\.)*+"|'[^']*+'"""
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|[\[\]{{}}=\n]", re.DOTALL)
_EQUALS = re.compile(rf"({_STRING}|#[^\n]*)|(?<![ \t])[ \t]*+=[ \t]*", re.DOTALL)
_STEP = re.compile(r""""((?:[^"\\]|\\.)*+)"|'([^']*)'|([\w-]+)""")
_HEADER = re.compile(rf"\s*\[(?:{_STRING}|[^\]])*+")


def read_tables(text: str) -> list[Element]:
    """For a text that is well formed. An `[[entry]]` has its own tables in it, and goes by its `name` if it has one."""
    tops: list[Element] = []
    members, counts = tops, Counter[tuple[str, ...]]()
    table: tuple[str, ...] = ()
    entry: tuple[str, ...] = ()
    for comments, start, equals, end in _statements(text):
        if equals:
            steps = _steps(text[start:equals])
            value = equals + 1 + text.startswith(" ", equals + 1)
            members.append(Element((*table, *steps), comments, end, (value, end)))
            if entry and not table and steps == ("name",):
                tops[-1].steps = (*entry, text[value:end].partition(" #")[0].strip().strip("\"'"))
        elif header := _HEADER.match(text, start):
            steps, is_entry = _steps(header[0]), header[0].lstrip().startswith("[[")
            if entry and len(steps) > len(entry) and steps[: len(entry)] == entry:
                table = steps[len(entry) :]
                tops[-1].end = end
                continue
            table, entry, members = (), steps if is_entry else (), []
            if is_entry:
                counts[entry] += 1
                steps = (*steps, str(counts[entry] - 1))
            tops.append(Element(steps, comments, end, (end, end), members, is_item=is_entry))
        tops[-1].end = end
    return tops


def with_colons(text: str) -> str:
    return _EQUALS.sub(lambda found: found[1] or ": ", text)


def _steps(key: str) -> tuple[str, ...]:
    return tuple("".join(groups) for groups in _STEP.findall(key))


def _statements(text: str) -> Iterator[tuple[int, int, int, int]]:
    """Where the comments right above each start, where it starts, its `=` (0 in a header), and its end."""
    comments = start = equals = depth = 0
    for token in _TOKEN.finditer(f"{text}\n"):
        mark = token[0]
        depth += (mark in ("[", "{")) - (mark in ("]", "}"))
        if mark == "=" and not equals:
            equals = token.start()
        if mark != "\n" or depth:
            continue
        line = text[start : token.start()].strip()
        if not line.startswith("#"):
            if line:
                yield comments, start, equals, token.start()
            comments = token.end()
        start, equals = token.end(), 0
