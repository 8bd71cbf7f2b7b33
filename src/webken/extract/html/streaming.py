"""Content that a page sends apart from the place where it is shown."""

from turbohtml import Comment, Document, Element


def place_deferred_content(page: Document) -> None:
    """Put streamed parts (React's `S:1` for `B:1`) and declared shadow trees where a browser would show them."""
    slots = {slot.attr("id"): slot for slot in page.iter_elements("template")}
    for part in page.select('[hidden][id^="S:"], [hidden] > [id^="S:"]') if slots else ():
        number = (part.attr("id") or "")[2:]
        slot = slots.pop(f"B:{number}", None) or slots.pop(f"P:{number}", None)
        if slot is None or slot.parent is None or part in slot.ancestors:
            part.attrs.pop("hidden", None)
            continue
        _remove_fallback(slot)
        slot.replace_with(*part.children)
    for slot in slots.values():
        if slot.attr("shadowrootmode") and slot.parent:
            slot.insert_adjacent_html("beforebegin", slot.inner_html)


def _remove_fallback(slot: Element) -> None:
    opening = slot.previous_sibling
    if isinstance(opening, Comment) and opening.data == "$?":
        while (sibling := slot.next_sibling) and not (isinstance(sibling, Comment) and sibling.data == "/$"):
            sibling.extract()
