"""Underscores that are drawn. TeX's usual text fonts have none, so `max_len` is two words with a short line between."""

from bisect import bisect

from webken.extract.pdf.drawings import Rule
from webken.extract.pdf.lines import Line, Word

_NARROWEST, _WIDEST = 0.25, 0.65
_OFF_BASELINE = 0.1
_TOUCHING = 0.17  # A space is wider.


def join_at_underscores(lines: list[Line], dashes: list[Rule]) -> None:
    """`dashes` are sorted."""
    heights = [dash.at for dash in dashes]
    for place, line in enumerate(lines if dashes else ()):
        slack = _OFF_BASELINE * line.size
        level = dashes[bisect(heights, line.y - slack) : bisect(heights, line.y + slack)]
        marks = [
            Word("_", dash.start, line.y, dash.end, line.y, 0)
            for dash in level
            if _NARROWEST < (dash.end - dash.start) / line.size < _WIDEST
            and not any(word.left < (dash.start + dash.end) / 2 < word.right for word in line.words)
        ]
        if marks and line.upright:
            lines[place] = line.holding(_joined(line.words, marks, _TOUCHING * line.size))


def _joined(words: list[Word], marks: list[Word], reach: float) -> list[Word]:
    pieces = list(words)
    for mark in marks:
        pieces.insert(sum(piece.left < mark.left for piece in pieces), mark)
    names: list[list[Word]] = []
    for piece in pieces:
        last = names[-1][-1] if names else None
        if last and (last in marks or piece in marks) and abs(piece.left - last.right) < reach:
            names[-1].append(piece)
        else:
            names.append([piece])
    joined = []
    for name in names:
        text, own = "".join(piece.text for piece in name), [piece for piece in name if piece not in marks]
        # Dashes that touch no letter are a dashed line, or an axis's ticks.
        if any(map(str.isalpha, text)):
            own[0].text, own[0].left, own[0].right = text, name[0].left, name[-1].right
            del own[1:]
        joined += own
    return joined
