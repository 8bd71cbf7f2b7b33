"""What lies on top of a page and outside its text layer: web links, a form's fields, and notes."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as api

from webken.extract.fonts import TICKED, UNTICKED
from webken.extract.pdf.boxes import Box
from webken.extract.pdf.checkboxes import CROSSES, tick_box_under
from webken.extract.pdf.drawings import Place, Rule
from webken.extract.pdf.lines import Line, spell, usual_size
from webken.extract.pdf.overlays import has_label_before, label_near, label_of, lines_beside, put_word, words_under
from webken.extract.pdf.strings import read_string
from webken.model.text import shorten

_MAX_ANNOTATIONS = 1_000
_LINK_OVERLAP = 0.4  # Of the narrower of a word and a link's area.
_LETTER_WIDTH = 0.45
_LONGEST_QUOTE = 80
_WEB = (b"http://", b"https://", b"mailto:")
_BOXES = (api.FPDF_FORMFIELD_CHECKBOX, api.FPDF_FORMFIELD_RADIOBUTTON)
_ON_WORDS = (api.FPDF_ANNOT_HIGHLIGHT, api.FPDF_ANNOT_UNDERLINE, api.FPDF_ANNOT_SQUIGGLY, api.FPDF_ANNOT_STRIKEOUT)
_DRAWN = (
    api.FPDF_ANNOT_INK,
    api.FPDF_ANNOT_LINE,
    api.FPDF_ANNOT_POLYLINE,
    api.FPDF_ANNOT_POLYGON,
    api.FPDF_ANNOT_CIRCLE,
    api.FPDF_ANNOT_SQUARE,
)
_WITHOUT_WORDS = (api.FPDF_ANNOT_LINK, api.FPDF_ANNOT_POPUP)
_UNSEEN = api.FPDF_ANNOT_FLAG_HIDDEN | api.FPDF_ANNOT_FLAG_NOVIEW


class Field(NamedTuple):
    box: Box
    value: str
    name: str
    """Its tooltip, or else its name inside the file."""
    is_box: bool


class Note(NamedTuple):
    kind: str
    text: str
    boxes: list[Box]
    may_tick: bool
    """It is a tick if it lies on a checkbox."""


class Annotations:
    def __init__(self, page: pdfium.PdfPage, lines: list[Line], place: Place) -> None:
        self.fields: list[Field] = []
        self.notes: list[Note] = []
        self.strikes: list[Rule] = []
        self._lines, self._place = lines, place
        for index in range(min(api.FPDFPage_GetAnnotCount(page), _MAX_ANNOTATIONS)):
            with _annotation(page, index) as annotation:
                kind = api.FPDFAnnot_GetSubtype(annotation)
                if kind in _WITHOUT_WORDS or api.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
                    continue
                if kind != api.FPDF_ANNOT_WIDGET:
                    self._add_note(annotation, kind)
                else:
                    self._add_field(page.formenv, annotation)

    def _add_field(self, form: Any, widget: Any) -> None:
        kind = api.FPDFAnnot_GetFormFieldType(form, widget) if form else None
        if kind in _BOXES:
            state = read_string(api.FPDFAnnot_GetStringValue, widget, b"AS")
            state = state or read_string(api.FPDFAnnot_GetFormFieldValue, form, widget)
            value = UNTICKED if state in ("", "Off") else TICKED
        elif kind is None:
            # The file lists no form, but its fields are still on the page.
            value = read_string(api.FPDFAnnot_GetStringValue, widget, b"V").removeprefix("Off")
        elif kind == api.FPDF_FORMFIELD_TEXTFIELD:
            is_secret = api.FPDFAnnot_GetFormFieldFlags(form, widget) & api.FPDF_FORMFLAG_TEXT_PASSWORD
            value = "" if is_secret else read_string(api.FPDFAnnot_GetFormFieldValue, form, widget)
        else:
            value = _chosen_options(form, widget) or read_string(api.FPDFAnnot_GetFormFieldValue, form, widget)
        name = read_string(api.FPDFAnnot_GetStringValue, widget, b"T")
        if form:
            tooltip = read_string(api.FPDFAnnot_GetFormFieldAlternateName, form, widget)
            name = tooltip or read_string(api.FPDFAnnot_GetFormFieldName, form, widget)
        self.fields.append(Field(self._box(widget), value, name, kind in _BOXES))

    def _add_note(self, annotation: Any, kind: int) -> None:
        boxes = self._marked_boxes(annotation) if kind in _ON_WORDS else []
        if kind == api.FPDF_ANNOT_STRIKEOUT:
            for box in boxes:
                self.strikes += [Rule(line.middle, box[0], box[2]) for line in lines_beside(self._lines, box)]
        text = read_string(api.FPDFAnnot_GetStringValue, annotation, b"Contents")
        if kind == api.FPDF_ANNOT_STAMP:
            name = text or read_string(api.FPDFAnnot_GetStringValue, annotation, b"Name")
            self.notes.append(Note("Stamp", name, [self._box(annotation)], may_tick=True))
        elif kind in _DRAWN:
            self.notes.append(Note("Drawn mark", text, [self._box(annotation)], may_tick=True))
        elif text:
            self.notes.append(Note("Note", text, boxes or [self._box(annotation)], may_tick=text.strip() in CROSSES))

    def _box(self, annotation: Any) -> Box:
        area = api.FS_RECTF()
        api.FPDFAnnot_GetRect(annotation, area)
        return _placed(area, self._place)

    def _marked_boxes(self, annotation: Any) -> list[Box]:
        boxes, corners = [], api.FS_QUADPOINTSF()
        for index in range(min(api.FPDFAnnot_CountAttachmentPoints(annotation), _MAX_ANNOTATIONS)):
            api.FPDFAnnot_GetAttachmentPoints(annotation, index, corners)
            xs, ys = (corners.x1, corners.x2, corners.x3, corners.x4), (corners.y1, corners.y2, corners.y3, corners.y4)
            boxes.append(self._place(min(xs), min(ys), max(xs), max(ys)))
        return boxes or [self._box(annotation)]


def fill_in(lines: list[Line], fields: list[Field]) -> list[str]:
    """Put each value where it shows. Returns `label: value` for those whose line does not say what they are."""
    size, listed = usual_size(lines), []
    for field in sorted((field for field in fields if field.value), key=lambda field: field.box[0]):
        left, top, right, bottom = field.box
        if field.is_box:
            if field.value == TICKED and not lines_beside(lines, field.box):
                listed.append((top, f"{label_near(lines, field.box) or field.name}: {TICKED}"))
            put_word(lines, field.value, field.box, size)
            continue
        end = left + _LETTER_WIDTH * size * len(field.value)
        is_labelled = has_label_before(lines, field.box)
        if not is_labelled:
            listed.append((top, f"{label_near(lines, field.box) or field.name}: {field.value}"))
        # A long answer in a large box would run over the text beside it.
        if is_labelled or end <= right:
            put_word(lines, field.value, (left, top, min(end, right), bottom), size)
    return [text for _, text in sorted(listed, key=lambda pair: round(pair[0]))]


def place_notes(lines: list[Line], notes: list[Note]) -> list[str]:
    """Tick the boxes that notes lie on. Returns the other notes, each with the words that it is on or near."""
    listed = []
    for note in notes:
        if note.may_tick and tick_box_under(lines, note.boxes[0]):
            continue
        marked = spell(word for box in note.boxes for word in words_under(lines, box))
        title = note.kind
        if any(map(str.isalnum, marked)):
            title += f' on "{shorten(marked, _LONGEST_QUOTE)}"'
        elif label := label_of(lines, note.boxes[0]):
            title += f' near "{shorten(label, _LONGEST_QUOTE)}"'
        listed.append(f"{title}: {note.text}" if note.text else title)
    return listed


def mark_links(page: pdfium.PdfPage, lines: list[Line], place: Place) -> None:
    position, link, area = ctypes.c_int(), api.FPDF_LINK(), api.FS_RECTF()
    target = ctypes.create_string_buffer(2048)
    while position.value < _MAX_ANNOTATIONS and api.FPDFLink_Enumerate(page, position, link):
        length = api.FPDFAction_GetURIPath(page.pdf, api.FPDFLink_GetAction(link), target, len(target))
        if not 0 < length <= len(target) or not target.value.startswith(_WEB):
            continue
        api.FPDFLink_GetAnnotRect(link, area)
        left, top, right, bottom = _placed(area, place)
        for line in lines:
            if top < line.middle < bottom:
                line.linked = True
                for word in line.words:
                    shared = min(word.right, right) - max(word.left, left)
                    if shared > _LINK_OVERLAP * min(word.right - word.left, right - left):
                        word.link = target.value.decode(errors="replace")


def _placed(area: Any, place: Place) -> Box:
    (left, right), (bottom, top) = sorted((area.left, area.right)), sorted((area.bottom, area.top))
    return place(left, bottom, right, top)


def _chosen_options(form: Any, widget: Any) -> str:
    """As they are shown: a list's value may be only a code."""
    indices = range(min(api.FPDFAnnot_GetOptionCount(form, widget), _MAX_ANNOTATIONS))
    chosen = [index for index in indices if api.FPDFAnnot_IsOptionSelected(form, widget, index)]
    return ", ".join(read_string(api.FPDFAnnot_GetOptionLabel, form, widget, index) for index in chosen)


@contextmanager
def _annotation(page: pdfium.PdfPage, index: int) -> Iterator[Any]:
    annotation = api.FPDFPage_GetAnnot(page, index)
    try:
        yield annotation
    finally:
        api.FPDFPage_CloseAnnot(annotation)
