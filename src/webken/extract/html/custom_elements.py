"""Elements that a page has defined for itself, such as `<spec-rule>`, about which HTML says nothing."""

from turbohtml import Element

from webken.extract.html.elements import BLOCKS, holds_at_most, previous_element
from webken.extract.html.finder import Finder
from webken.extract.html.sheets import Sheets

_MOST_KINDS = 100


def break_lines_at_custom_blocks(finder: Finder, sheets: Sheets) -> None:
    """Each that the page's styles make a block gets a line of its own, or a grammar's choices would read as one."""
    for tag in finder.custom_tags[:_MOST_KINDS]:
        for element in sheets.shown_as_blocks(tag):
            if holds_at_most(element, 0) or next(element.iter_elements(BLOCKS), None) or element.closest("pre"):
                continue
            before = previous_element(element)
            if before is None or before.tag != "br":
                element.insert_before(Element("br"))
            element.insert_after(Element("br"))
