"""Lines as Markdown paragraphs and list items: unwrapped, unhyphenated and escaped."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise

from webken.extract.escaping import escape, escape_line
from webken.extract.pdf.cells import MARKER, is_number
from webken.extract.pdf.directions import RIGHT_TO_LEFT, in_reading_order
from webken.extract.pdf.lines import SAME_ROW, Line, Word, phrases, spell
from webken.extract.pdf.links import with_links

_BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·➢►▶▸❖⬧◆\ue000-\uf8ff] *")
_LEADER = re.compile(r" ?(?:\. ?){5,}")
_LAST_TOKEN = re.compile(r"[^\W\d_]+(?=-$)")
_TOKEN = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")
_BROKEN_URL = re.compile(r"(https?:|www\.)\S*[/=_:\-?&#]$|https?://[^\s/]*\.$")
_LABEL = re.compile(rf"{MARKER.pattern}|\([*†‡]+\)|[A-Z]?\d*(\.\d+)+\.(\d+\.?)?|\d{{1,2}}")
_NESTING = "  "
_PARTING_GAP = 2.5
_FIGURE_GAP = 1.0  # Parts two figures.
_NARROWEST_COLUMN = 12
_WIDE_COLUMN = 30
_RAGGED_EDGE = 1.5  # Room that a full line may leave.
_INDENT = 0.8
_NARROWEST_NESTING, _WIDEST_NESTING = 0.5, 5
_USUAL_LEADING = 1.3
_MIN_LEADING, _MAX_LEADING = 0.9, 2.6
_LEADING_SLACK = 1.13
_SAME_SIZE = 0.12
_JUSTIFIED = 0.4  # The share of long lines that end together.
# In characters:
_LONG_LINE = 40
_JUSTIFIABLE_LINE = 30
_SHORT_ENDING = 5
_LONGEST_WORD = 120


class Prose:
    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines
        self._depths = _list_depths(lines)
        steps = sorted(
            step
            for above, line in pairwise(lines)
            if _is_long(above) and _MIN_LEADING < (step := _step(above, line)) < _MAX_LEADING
        )
        self._leading = steps[len(steps) // 3] if len(steps) > 3 else _USUAL_LEADING

    def follows(self, above: Line, line: Line) -> bool:
        """Whether no more than the usual space lies between two lines of one size."""
        return (
            -SAME_ROW < _step(above, line) < max(_LEADING_SLACK * self._leading, _USUAL_LEADING)
            and abs(above.size - line.size) < _SAME_SIZE * line.size
            and (line.left < above.right or abs(_step(above, line)) < SAME_ROW)
        )

    def write(self, lines: list[Line]) -> str:
        """Lines that follow each other."""
        left, right = min(line.left for line in lines), max(line.right for line in lines)
        fulls = [_is_full(above, line, right) for above, line in pairwise(lines)]
        is_wrapped = 2 * sum(fulls) > len(fulls) and (
            right - left > _WIDE_COLUMN * lines[0].size
            if len(lines) == 2
            else any(line.text[0].islower() for line in lines)
        )
        paragraphs = [[self._indented(lines[0])]]
        for (above, line), full in zip(pairwise(lines), fulls, strict=True):
            texts, text = paragraphs[-1], _with_gaps(line)
            runs_on = is_wrapped or (line.text[0].isalpha() and not line.text[0].isupper())
            indented = (
                line.left - above.left > _INDENT * line.size and above.left - left < 1 and above.text[-1] in ".:?!”"
            )
            if _starts_item(above, line, full) or _has_dots(above.text) or text != line.text or _has_gap(above):
                texts.append(self._indented(line))
            elif full and _is_broken_code(above, line):
                texts[-1] += text
            elif indented and not MARKER.fullmatch(above.words[0].text):
                paragraphs.append([text])
            elif (full and runs_on) or is_broken(above, line) or _step(above, line) < SAME_ROW:
                texts[-1] = self.join(texts[-1], text, hyphenates=self._justified and not line.mono)
            else:
                texts.append(self._indented(line))
        text = "\n\n".join("\n".join(map(_as_line, texts)) for texts in paragraphs)
        return with_links(text, [word for line in lines if line.linked for word in line.words])

    def _indented(self, line: Line) -> str:
        return _NESTING * self._depths.get(line, 0) + _with_gaps(line)

    def cell(self, words: list[Word], column_width: float) -> str:
        if not words:
            return ""
        if len(words) == 1 and not words[0].link:
            return escape(words[0].text).replace("|", r"\|")
        lines: list[list[Word]] = []
        for word in words:
            if not lines or word.top > lines[-1][-1].y or word.y < lines[-1][-1].top:
                lines.append([])
            lines[-1].append(word)
        # A line of a cell may have been taken for part of a neighbour's, and so come too early.
        lines.sort(key=lambda line: line[0].top)
        width = max(column_width, *(line[-1].right - line[0].left for line in lines))
        text = ""
        for above, line in pairwise([[], *lines]):
            more = _parted(line, line[0].bottom - line[0].top)
            # With a space between them, two figures or two entries of a list could be read as one.
            if (is_number(above) and is_number(line)) or (above and _ends_early(above, line, width)):
                text += f"\n{more}"
                continue
            text = self.join(
                text, spell(in_reading_order(line)) if RIGHT_TO_LEFT.search(more) else more, hyphenates=False
            )
        return with_links(escape(text.strip()), words).replace("|", r"\|").replace("\n", "<br>")

    def join(self, text: str, more: str, *, hyphenates: bool) -> str:
        """A line and the one that it wraps onto. `hyphenates`: a hyphen at the end is likely the typesetter's."""
        tail = text[-_LONGEST_WORD:].rpartition(" ")[2]
        if tail.endswith("\xad"):
            return text[:-1] + more
        if _BROKEN_URL.search(tail) or _UNSPACED.match(tail[-1:] + more[0]):
            return text + more
        if not tail.strip("-–—") or tail[-1] not in "-–—" or more.startswith(("and ", "or ")):
            return f"{text} {more}"
        head, rest = _LAST_TOKEN.search(tail), _TOKEN.match(more)
        if not head or not rest or head[0].isupper() != rest[0].isupper() or (rest[0].istitle()):
            return text + more
        whole, compound = f"{head[0]}{rest[0]}".lower(), f"{head[0]}-{rest[0]}".lower()
        is_one_word = whole in self._vocabulary or (
            hyphenates and "-" not in tail[:-1] + rest[0] and not self._is_compound(compound)
        )
        return text[:-1] + more if is_one_word else text + more

    def _is_compound(self, word: str) -> bool:
        """Whether the page has it, or another with its ending, such as `-based`."""
        ending = word[word.index("-") :]
        is_telling = len(ending) > _SHORT_ENDING
        return word in self._vocabulary or (is_telling and any(other.endswith(ending) for other in self._vocabulary))

    @cached_property
    def _justified(self) -> bool:
        ends = Counter(
            round(line.right / 2) for line in self._lines if len(line.text) > _JUSTIFIABLE_LINE and not line.mono
        )
        return sum(count for count in ends.values() if count > 2) > _JUSTIFIED * ends.total()

    @cached_property
    def _vocabulary(self) -> set[str]:
        return set(_TOKEN.findall(" ".join([line.text for line in self._lines]).lower()))


def _is_long(line: Line) -> bool:
    """A Chinese or Japanese character is as wide as two letters."""
    length = len(line.text)
    return length > _LONG_LINE or (2 * length > _LONG_LINE and bool(_UNSPACED.search(line.text)))


def _ends_early(above: list[Word], line: list[Word], width: float) -> bool:
    """Whether a line of a cell had room for the next one's first word, so that its author ended it."""
    word = line[0]
    room = width - (above[-1].right - above[0].left) - (word.right - word.left)
    return room > word.bottom - word.top and not word.text[0].islower() and above[-1].text[-1] not in "-/,"


def _list_depths(lines: list[Line]) -> dict[Line, int]:
    """How many items each item of a list lies within, by how far its bullet is indented."""
    depths = {}
    parents: list[Line] = []
    for line in lines:
        is_item = _BULLET.match(line.text) or (parents and line.text.startswith(("– ", "- ", "o ")))
        while parents and not _lies_within(line, parents[-1]):
            parents.pop()
        if is_item and len(line.text) > 1:
            if parents and line.left - parents[-1].left > _WIDEST_NESTING * line.size:
                parents = []
            depths[line] = len(parents)
            parents.append(line)
    return depths


def _lies_within(line: Line, item: Line) -> bool:
    return line.y > item.y and line.left - item.left > _NARROWEST_NESTING * item.size


def is_broken(above: Line, line: Line) -> bool:
    """Whether a word or a link runs from one line into the next."""
    link = above.words[-1].link
    return (above.text[-1] == "-" and line.text[0].islower()) or (
        link is not None and link == line.words[0].link and "/" in above.words[-1].text + line.words[0].text
    )


def _is_broken_code(above: Line, line: Line) -> bool:
    """A sentence's own full stop would be in the text's font."""
    is_name = any(map(str.isalnum, above.words[-1].text)) and (line.text[0].islower() or line.text[0].isdigit())
    return above.ends_in_code and line.starts_in_code and is_name


def _has_gap(line: Line) -> bool:
    return line.gap > _FIGURE_GAP * line.size and _with_gaps(line) != line.text


def _with_gaps(line: Line) -> str:
    return _parted(line.words, line.size) if line.gap > _FIGURE_GAP * line.size else line.text


def _parted(words: list[Word], size: float) -> str:
    """With a bar where the page leaves a gap, so that neighbours are not read as one value or phrase."""
    runs = phrases(words, _FIGURE_GAP * size)
    text = spell(runs[0])
    for before, run in pairwise(runs):
        is_label = before is runs[0] and len(before) == 1 and _LABEL.fullmatch(before[0].text)
        is_answer = text[-1] in ":?☐☒" or run[0].text[0] in "☐☒"
        is_wide = run[0].left - before[-1].right > _PARTING_GAP * size and not is_label and not is_answer
        are_figures = is_number(before[-1:]) and is_number(run[:1]) and not is_label
        text += f" | {spell(run)}" if is_wide or are_figures else f" {spell(run)}"
    return text


def _is_full(above: Line, line: Line, right: float) -> bool:
    """Whether the next line's first word would not have fitted."""
    word = line.words[0]
    room = right - above.right - (word.right - word.left)
    return room < _RAGGED_EDGE * line.size and above.width > _NARROWEST_COLUMN * line.size


def _step(above: Line, line: Line) -> float:
    return (line.y - above.y) / line.size


def _starts_item(above: Line, line: Line, full: bool) -> bool:
    if _BULLET.match(line.text):
        return True
    return bool(MARKER.fullmatch(line.words[0].text)) and (
        not full or line.left < above.left - 2 or above.text[-1] in ".:;" or bool(MARKER.fullmatch(above.words[0].text))
    )


def _has_dots(text: str) -> bool:
    return ". . . . ." in text or "....." in text


def _as_line(text: str) -> str:
    indent = text[: len(text) - len(text.lstrip(" "))]
    text = (_LEADER.sub(" … ", text) if _has_dots(text) else text).replace("\xad", "").strip()
    bullet = _BULLET.match(text)
    if bullet and bullet.end() < len(text):
        return f"{indent}- {escape_line(text[bullet.end() :])}"
    return indent + escape_line(text)
