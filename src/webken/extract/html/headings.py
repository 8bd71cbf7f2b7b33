"""Put headings where an outline can find them: whole, first in their section, and outside lists."""

from turbohtml import Element, Text

from webken.extract.html.elements import HEADINGS, child_elements, first_number, holds_at_most, parent_element

_LONGEST_HEADING = 500
_LONGEST_BADGES = 120


def plain_headings(body: Element) -> None:
    for heading in list(body.iter_elements(HEADINGS)):
        if len(heading) > 1 and holds_at_most(heading, _LONGEST_HEADING):
            for part in heading.iter_elements("div"):
                part.insert(0, Text(" "))
                part.tag = "span"
            # Beside the words it is a tool, such as "Copy". By itself it is the heading of a fold.
            for button in list(heading.iter_elements("button")):
                if heading.text.strip() != button.text.strip() and not button.attr("aria-expanded"):
                    button.extract()
        # A version or a source link that is set beside a signature would otherwise end the section before.
        section = parent_element(heading)
        if section and section.tag == "section" and section.attr("id") and not heading.next_sibling:
            badges = list(heading.previous_siblings)
            if len(badges) < 4 and sum(len(badge.text) for badge in badges) <= _LONGEST_BADGES:
                section.insert(0, heading)


def unlist_sections(body: Element) -> None:
    """An item that has a heading is a section, such as a method in Javadoc or a step in a tutorial."""
    for steps in list(body.iter_elements("ol")):
        items = child_elements(steps)
        if all(next(item.iter_elements(HEADINGS), None) for item in items):
            for number, item in enumerate(items, first_number(steps)):
                item.tag = "div"
                next(item.iter_elements(HEADINGS)).insert(0, Text(f"{number}. "))
    for heading in list(body.iter_elements(HEADINGS)):
        while bulleted := heading.closest("ul > li"):
            bulleted.tag = "div"
