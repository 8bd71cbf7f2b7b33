"""Put headings where an outline can find them: whole, first in their section, and outside lists."""

from turbohtml import Element, Text

from webken.extract.html.elements import HEADINGS, holds_at_most, parent_element

_LONGEST_HEADING = 500
_LONGEST_BADGES = 120


def plain_headings(body: Element) -> None:
    for heading in list(body.iter_elements(HEADINGS)):
        if len(heading) > 1 and holds_at_most(heading, _LONGEST_HEADING):
            for part in heading.iter_elements("div"):
                part.insert(0, Text(" "))
                part.tag = "span"
        # A version or a source link that is set beside a signature would otherwise end the section before.
        section = parent_element(heading)
        if section and section.tag == "section" and section.attr("id") and not heading.next_sibling:
            badges = list(heading.previous_siblings)
            if len(badges) < 4 and sum(len(badge.text) for badge in badges) <= _LONGEST_BADGES:
                section.insert(0, heading)


def unlist_sections(body: Element) -> None:
    """A bulleted item that has a heading is a section, such as a method in Javadoc."""
    for heading in list(body.iter_elements(HEADINGS)):
        while item := heading.closest("ul > li"):
            item.tag = "div"
