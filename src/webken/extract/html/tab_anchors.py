"""Marking the anchors that a browser cannot scroll to, because a tab hides them."""

from msgspec import structs
from turbohtml import Element

from webken.model.document import Anchor


def with_tabs_marked(root: Element, anchors: list[Anchor]) -> list[Anchor]:
    """Those of tabs and panels themselves, and those inside any panel but the first of its set."""
    parts = root.select("[role=tab], [role=tabpanel]")
    if not parts:
        return anchors
    names = {part.attr("id") for part in parts}
    sets = set()
    for panel in (part for part in parts if part.attr("role") == "tabpanel"):
        if panel.parent in sets:
            names.update(each.attr("id") or each.attr("name") for each in panel.select("[id], a[name]"))
        sets.add(panel.parent)
    return [structs.replace(each, is_in_tab=True) if each.name in names else each for each in anchors]
