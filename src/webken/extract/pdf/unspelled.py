"""Text that the page shows and its text layer lacks, as when Word says that each sign of a formula is a space."""

from webken.extract.fonts import UNKNOWN_SYMBOL
from webken.extract.pdf.boxes import Box, around, union_of
from webken.extract.pdf.characters import Characters
from webken.extract.pdf.drawings import Place
from webken.extract.pdf.hidden import is_invisible
from webken.extract.pdf.lines import Line, usual_size
from webken.extract.pdf.native import bounds_of
from webken.extract.pdf.objects import PageObjects
from webken.extract.pdf.overlays import put_word, words_under

_MOST_PASSAGES = 100


def mark_unspelled(
    lines: list[Line], characters: Characters, objects: PageObjects, hidden: set[int], place: Place
) -> bool:
    """Puts one mark in the place of each passage, and says whether there was any."""
    items = {item for item in characters.unspelled() - hidden if not is_invisible(item)}
    if not items:
        return False
    boxes = [
        place(*outer.on_rect(*box))
        for group, outer in objects.text_groups
        for box in bounds_of([item for item in group if item in items])
    ]
    size = usual_size(lines)
    # PDFium also leaves out the second copy of what is drawn twice.
    passages = _passages([box for box in boxes if not _is_on_words(box, lines)], size)
    for passage in passages[:_MOST_PASSAGES]:
        put_word(lines, UNKNOWN_SYMBOL, passage, size)
    return bool(passages)


def _is_on_words(box: Box, lines: list[Line]) -> bool:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    if words_under(lines, box):
        return True
    return any(word.left < x < word.right and word.top < y < word.bottom for line in lines for word in line.words)


def _passages(boxes: list[Box], size: float) -> list[Box]:
    passages: list[Box] = []
    for box in boxes:
        left, top, right, bottom = around(box, size)
        last = passages[-1] if passages else None
        if last and left < last[2] and last[0] < right and top < last[3] and last[1] < bottom:
            passages[-1] = union_of([last, box])
        else:
            passages.append(box)
    return passages
