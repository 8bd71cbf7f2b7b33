"""Text that is drawn twice, a little to the side, to look bold or to cast a shadow."""

from itertools import pairwise

from webken.extract.pdf.lines import Line, Word

_SHIFT = 0.2


def without_overprints(lines: list[Line]) -> list[Line]:
    """PDFium drops only a copy that comes straight after the first."""
    suspects = _overlapping(lines)
    if not suspects:
        return lines
    seen: dict[str, list[Word]] = {}
    result = []
    for line in lines:
        if line not in suspects:
            result.append(line)
        elif words := [word for word in line.words if _is_new(word, _SHIFT * line.size, seen)]:
            result.append(line if len(words) == len(line.words) else line.holding(words))
    return result


def _overlapping(lines: list[Line]) -> set[Line]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.y):
        if not rows or line.y - rows[-1][-1].y > _SHIFT * line.size:
            rows.append([])
        rows[-1].append(line)
    found = set()
    for row in (row for row in rows if len(row) > 1):
        if any(second.left < first.right for first, second in pairwise(sorted(row, key=lambda line: line.left))):
            found.update(row)
    return found


def _is_new(word: Word, shift: float, seen: dict[str, list[Word]]) -> bool:
    alike = seen.setdefault(word.text, [])
    # Two narrow letters side by side are as close as a copy of a wide word.
    across = min(shift, (word.right - word.left) / 2)
    if any(abs(other.left - word.left) <= across and abs(other.top - word.top) <= shift for other in alike):
        return False
    alike.append(word)
    return True
