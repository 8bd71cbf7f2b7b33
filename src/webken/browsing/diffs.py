"""What changed between two snapshots, in time that grows with their length and no faster."""

import re
from collections import Counter

from webken.model.text import shorten

_LEADING_REF = re.compile(r"[-#\d. ]*\[(e\d+) [^\n]*\]$")
_ANY_REF = re.compile(r"\[e\d+ ")
_TEXT_FIELD = re.compile(r"\[e\d+ (textbox|searchbox) ")
_FIGURE = re.compile(r"\W{0,5}\d[\W\d]*")
_LONGEST_LABEL = 60
_FOCUSED = " focused]"
_REMOVALS_SHOWN = 6


def changes(before: list[str], after: list[str], *, with_focus: bool = False) -> list[str]:
    """Lines that went, marked `-`, then lines that came or moved, marked `+`.

    That the focus moved is a change only `with_focus`, or when it entered a text field: any click moves it.
    """
    changed = _line_changes([_unfocused(line) for line in before], [_unfocused(line) for line in after])
    for line in (line for line in after if _FOCUSED in line):
        if (unmarked := f"+ {_unfocused(line)}") in changed:
            changed[changed.index(unmarked)] = f"+ {line}"
        elif line not in before and (with_focus or (not changed and _TEXT_FIELD.match(line))):
            changed.append(f"+ {line}")
    return changed


def _unfocused(line: str) -> str:
    return line.replace(_FOCUSED, "]")


def _line_changes(before: list[str], after: list[str]) -> list[str]:
    start, shorter = 0, min(len(before), len(after))
    while start < shorter and before[start] == after[start]:
        start += 1
    end = 0
    while end < shorter - start and before[-1 - end] == after[-1 - end]:
        end += 1
    old, new = before[start : len(before) - end], after[start : len(after) - end]
    removed, old_kept = _split(old, new)
    added, new_kept = _split(new, old)
    # Lines that occur twice cannot say whether they moved.
    times = Counter(old) | Counter(new)
    if [line for line in old_kept if times[line] == 1] != [line for line in new_kept if times[line] == 1]:
        added = new
    # A control's new state says all that its old one would.
    updated = {_sole_ref(line) for line in added} - {None}
    gone = [f"- {shorten(line, 120)}" for line in removed if _sole_ref(line) not in updated]
    if len(gone) > _REMOVALS_SHOWN:
        gone = [*gone[:3], f"- … {len(gone) - 4} more lines …", gone[-1]]
    return gone + _with_labels(added, after, start)


def _with_labels(added: list[str], after: list[str], start: int) -> list[str]:
    """Several bare figures cannot be told apart, so each gets its neighbours. Its label may be either of them."""
    figures = {line for line in added if _FIGURE.fullmatch(line)}
    times = Counter(after)
    # A figure that also stands where nothing changed has no sure place.
    placed = {line for line, count in Counter(added).items() if line in figures and times[line] == count}
    if sum(line in figures for line in added) < 2:
        placed = set()
    is_new, shown, lines = set(added), set(), []

    def neighbour(at: int) -> list[str]:
        if not 0 <= at < len(after) or at in shown or after[at] in is_new or len(after[at]) > _LONGEST_LABEL:
            return []
        shown.add(at)
        return [f"  {after[at]}"]

    at = start - 1
    for line in added:
        if line in placed:
            at = after.index(line, at + 1)
            lines += [*neighbour(at - 1), f"+ {line}", *neighbour(at + 1)]
        else:
            lines.append(f"+ {line}")
    return lines


def _split(lines: list[str], others: list[str]) -> tuple[list[str], list[str]]:
    """The lines that `others` lacks, and those that it has."""
    available = Counter(others)
    lacking: list[str] = []
    shared: list[str] = []
    for line in lines:
        available[line] -= 1
        (shared if available[line] >= 0 else lacking).append(line)
    return lacking, shared


def _sole_ref(line: str) -> str | None:
    match = _LEADING_REF.match(line)
    return match[1] if match and len(_ANY_REF.findall(line)) == 1 else None
