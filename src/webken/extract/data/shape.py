"""The shape of a long value: its keys, their types, how many there are of each, and a sample."""

from collections import Counter, defaultdict
from itertools import chain, islice
from typing import Any

from webken.extract.data.trees import pointer_step
from webken.extract.data.values import as_json, spell, type_of
from webken.model.text import shorten

_DEEPEST = 6
_MOST_KEYS = 80
_SAMPLE_KEYS = 4
_LONGEST_SAMPLE = 60
_FEWEST_ALIKE = 8


def shape_of(value: Any, path: str, room: int) -> str:
    """A line for each path, in which `*` is any index or key, to as many levels as fit in `room` characters."""
    lines: list[tuple[int, str]] = []
    _describe([value], path, 1, 0, lines)
    depth = max(level for level, _ in lines)
    while depth > 1 and sum(len(line) + 1 for level, line in lines if level <= depth) > room:
        depth -= 1
    kept: list[str] = []
    for level, line in lines:
        if level <= depth and (room := room - len(line) - 1) >= 0:
            kept.append(line)
    if len(kept) < len(lines):
        kept.append(f"… and {len(lines) - len(kept):,} more paths")
    return "\n".join(kept)


def _describe(values: list[Any], path: str, among: int, depth: int, lines: list[tuple[int, str]]) -> None:
    """`values` is all that stands at a path, which `among` objects might have had."""
    objects = [each for each in values if isinstance(each, dict)]
    arrays = [each for each in values if isinstance(each, list)]
    by_key: defaultdict[str, list[Any]] = defaultdict(list)
    for each in objects:
        for key, member in each.items():
            by_key[key].append(member)
    is_map = _is_map(by_key, objects)
    types = Counter(map(type_of, values))
    facts = [" or ".join(name for name, _ in types.most_common())]
    if len(values) < among:
        facts.append(f"in {len(values):,} of {among:,}")
    if arrays:
        facts.append(_sizes(arrays, "item"))
    if objects and (is_map or len(values) == 1 or depth == _DEEPEST):
        facts.append(_sizes(objects, "key"))
    if is_map:
        keys = [*islice(by_key, _SAMPLE_KEYS - 1), "…", next(reversed(by_key))]
        facts.append("such as " + ", ".join(shorten(spell(key), _LONGEST_SAMPLE) for key in keys))
    samples = (each for each in values if not isinstance(each, dict | list) and type_of(each) != "null")
    if (sample := next(samples, None)) is not None:
        facts.append(("e.g. " if len(values) > 1 else "") + _sample(sample))
    lines.append((depth, f"{path or '/'}: {', '.join(facts)}"))
    if depth == _DEEPEST:
        return
    items = list(chain(*arrays, *(by_key.values() if is_map else ())))
    if items:
        _describe(items, f"{path}/*", 0, depth + 1, lines)
    if not is_map:
        for key, members in by_key.items():
            _describe(members, path + pointer_step(shorten(key, 200)), len(objects), depth + 1, lines)


def _is_map(by_key: dict[str, list[Any]], objects: list[dict[str, Any]]) -> bool:
    """Whether the keys are data, such as versions or names, and not the fields of a record."""
    if len(by_key) < _FEWEST_ALIKE:
        return False
    firsts = [members[0] for members in islice(by_key.values(), _MOST_KEYS * 10)]
    is_alike = len({type(each) for each in firsts}) == 1
    if len(objects) > 1:
        is_scattered = sum(map(len, objects)) * 3 < len(objects) * len(by_key)
        if is_scattered and (is_alike or len(by_key) > _MOST_KEYS * 3):
            return True
    if is_alike and isinstance(firsts[0], dict):
        fields = set(chain(*firsts))
        return len(by_key) > _MOST_KEYS or sum(map(len, firsts)) * 3 >= len(firsts) * len(fields)
    return len(by_key) > (_MOST_KEYS if is_alike else _MOST_KEYS * 3)


def _sizes(values: list[Any], noun: str) -> str:
    least, most = min(map(len, values)), max(map(len, values))
    count = f"{most:,}" if least == most else f"{least:,} to {most:,}"
    return f"{count} {noun}" if count == "1" else f"{count} {noun}s"


def _sample(value: Any) -> str:
    text = as_json(value)
    return text if len(text) <= _LONGEST_SAMPLE else f"{text[:_LONGEST_SAMPLE]}… ({len(value):,} characters)"
