"""Pair footnote marks with their notes, for the writer to spell as `[^1]` and `[^1]: ...`."""

import re

from turbohtml import Element, Text

from webken.extract.html.elements import BLOCKS, HEADINGS, holds_at_most, names, parent_element

MARK = "data-note-mark"
NOTE = "data-note"

_LABEL = re.compile(r"[\[(]?(\d{1,4})[\])]?")
_LEADING_LABEL = re.compile(r"\s*[\[(]?(\d{1,4})[\])]?[.:]?(?:\s+|$)")
_NOTE_WORDS = re.compile(r"note|fn|ftn|cite", re.IGNORECASE)
_BACK = re.compile(r"[\s↩↑^⤴↵\ufe0e\ufe0f]*")
_LONGEST_NOTE = 4000


def pair_footnotes(body: Element) -> None:
    marks = [(link, label) for link in body.select("a[href^='#']") if (label := _label(link))]
    if not marks:
        return
    targets: dict[str | None, Element] = {}
    for element in reversed(body.select("[id], a[name]")):
        targets[element.attr("id")] = targets[element.attr("name")] = element
    order = {element: number for number, element in enumerate(body.iter_elements())}
    labels: dict[Element, str] = {}
    notes: dict[Element, Element | None] = {}
    used: set[str] = set()
    for link, label in marks:
        target = targets.get((link.attr("href") or "")[1:])
        if not target or order[target] < order[link]:
            continue
        if target not in notes:
            notes[target] = _note_after(target, label) or _note_at(target)
        note = notes[target]
        if not note or note in link.ancestors:
            continue
        if note not in labels:
            labels[note] = label if label not in used else f"{label}-{len(used)}"
            used.add(labels[note])
            note.attrs[NOTE] = labels[note]
            _remove_way_back(note, label)
        link.attrs[MARK] = labels[note]


def _label(link: Element) -> str | None:
    if not holds_at_most(link, 6) or not (found := _LABEL.fullmatch(link.text.strip())):
        return None
    parent = parent_element(link)
    is_raised = (parent is not None and parent.tag == "sup") or link.select_one("sup") is not None
    return found[1] if is_raised or _NOTE_WORDS.search(f"{names(link)} {link.attr('href')}") else None


def _note_after(target: Element, label: str) -> Element | None:
    """Texinfo and docutils give a note's number a heading or a term of its own."""
    holder = target.closest("dt, h3, h4, h5, h6")
    if holder is None or not holds_at_most(holder, 6) or holder.text.strip("[]() \n") != label:
        return None
    note = next((node for node in holder.next_siblings if isinstance(node, Element)), None)
    if note:
        note.attrs["id"] = target.attr("id") or target.attr("name") or ""
        holder.text = ""
    return note


def _note_at(target: Element) -> Element | None:
    note: Element | None = target
    while note and note.tag not in BLOCKS:
        if note.previous_sibling and any(node.text.strip() for node in note.previous_siblings):
            return None
        note = parent_element(note)
    if note is None or note.tag in HEADINGS or note.tag in ("td", "th", "tr", "table", "dt", "pre", "figure", "body"):
        return None
    return note if holds_at_most(note, _LONGEST_NOTE) else None


def _remove_way_back(note: Element, label: str) -> None:
    """Remove the note's own number and its links back to the marks."""
    for link in note.select("a[href^='#']"):
        if _BACK.fullmatch(link.text) or link.text.strip("[](). ") == label:
            link.clear()
    for part in note.select(".mw-cite-backlink, .label, .backrefs"):
        part.clear()
    first = next((node for node in note.descendants if isinstance(node, Text) and node.data.strip()), None)
    if first and (found := _LEADING_LABEL.match(first.data)) and found[1] == label:
        first.data = first.data[found.end() :]
