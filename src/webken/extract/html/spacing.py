"""Keep apart what a page's layout keeps apart, though no space stands between the tags."""

from turbohtml import Element, Text

from webken.extract.html.elements import HEADINGS, character_beside, holds_at_most, name_words, parent_element
from webken.extract.html.finder import Finder

_BADGES = frozenset({"badge", "chip", "pill", "tag", "lozenge", "stab", "deprecated"})
_APART = _BADGES.union(
    "label since version vote votes score count counter points author username date time block".split()  # noqa: SIM905
)
_ROWS = frozenset({"flex", "grid"})
_WORDS = ":is(span,a,time,small,b,strong)"
_MAY_TOUCH = (
    f"{_WORDS} + {_WORDS}, time,"
    " span[class*=badge i], span[class*=vote], span[class*=score], span[class*=count], span[class*=block]"
)
_LONGEST_BADGE = 40


def keep_apart(finder: Finder) -> None:
    body = finder.body
    for heading in body.iter_elements((*HEADINGS, "dt")):
        if len(heading) > 1:
            for part in list(heading.iter_elements(("span", "small", "sup", "mark", "em"))):
                _set_off_in_heading(part)
    for element in finder.select(_MAY_TOUCH):
        before, after = element.previous_sibling, element.next_sibling
        may_touch = type(before) is Element or (type(before) is Text and before.data[-1:].isalnum())
        if may_touch and _has_gap_before(element, before if isinstance(before, Element) else None):
            element.insert_before(Text(" "))
        if type(after) is Text and after.data[:1].isalnum() and _is_named_apart(element):
            element.insert_after(Text(" "))


def _set_off_in_heading(part: Element) -> None:
    """A badge would read as a part of the name: `timeoutDeprecated`."""
    is_badge = not _BADGES.isdisjoint(name_words(part))
    if not (is_badge or part.tag == "small" or _is_named_apart(part)) or part.closest("code, .sig"):
        return
    if holds_at_most(part, _LONGEST_BADGE) and (text := part.text.strip()):
        is_after_words = any(node.text.strip() for node in part.previous_siblings if isinstance(node, Element | Text))
        if is_badge and is_after_words and text[0].isalnum() and not part.select_one("a"):
            part.text = f" ({text}) "
        elif part.tag != "small" or (is_after_words and not text.isupper()):
            part.insert_before(Text(" "))
            part.insert_after(Text(" "))


def _is_named_apart(element: Element) -> bool:
    return element.tag == "time" or not _APART.isdisjoint(name_words(element))


def _has_gap_before(element: Element, before: Element | None) -> bool:
    first = next(element.strings, "")[:1]
    last = character_beside(element, is_before=True) if first.isalnum() else ""
    if not last.isalnum() or element.closest("code, kbd, samp, tt, .sig"):
        return False
    if _is_named_apart(element) or before is None:
        return _is_named_apart(element)
    parent = parent_element(element)
    is_in_row = parent and (not _ROWS.isdisjoint(name_words(parent)) or "flex" in (parent.attr("style") or ""))
    if is_in_row or _is_named_apart(before):
        return True
    # Editors cut words into runs anywhere, but give them no names, and seldom cut where a number or a capital starts.
    is_new_word = last.isdigit() != first.isdigit() or (last.islower() and first.isupper())
    if name_words(before) != name_words(element):
        return is_new_word or last.isdigit()
    return is_new_word and (bool(name_words(element)) or before.tag != element.tag)
