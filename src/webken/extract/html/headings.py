"""Put headings where an outline can find them: whole, first in their section, and outside lists."""

from itertools import islice

from turbohtml import Element, Node, Text

from webken.extract.html.elements import HEADINGS, child_elements, holds_at_most, parent_element
from webken.extract.html.finder import Finder
from webken.extract.html.lists import numbering_of

_MASTHEAD = "[class*=logo], [id*=logo], .site-title, .site-name, .brand, .navbar-brand"
_LONGEST_HEADING = 500
_LONGEST_TOOL = 20
_MOST_BADGES = 3
_LONGEST_BADGES = 120
_LONGEST_BADGE = 30
_MOST_WRAPPERS = 3
_MOST_NODES_BEFORE = 4


def plain_headings(finder: Finder) -> None:
    # Doxygen gives its sections the first level, and the page's title none.
    for title in finder.select(".headertitle > div.title"):
        title.tag = "h1"
        for groups in title.select(".ingroups"):
            title.insert_after(groups)
    # The headings of a sample in a box would claim the text after the box.
    for sample in finder.select(".admonition [role=tabpanel] :is(h1,h2,h3):not([id])"):
        sample.wrap(Element("p"))
        sample.tag = "strong"
    headings = list(finder.body.iter_elements(HEADINGS))
    _demote_masthead([heading for heading in headings if heading.tag == "h1"])
    for heading in (each for each in headings if each.tag in HEADINGS):
        if len(heading) > 1 and holds_at_most(heading, _LONGEST_HEADING):
            for part in heading.iter_elements("div"):
                part.insert(0, Text(" "))
                part.tag = "span"
            # After the words it is a tool, such as "Copy". Before them it is the heading of a fold.
            for button in list(islice(heading.iter_elements("button"), _MOST_BADGES)):
                if holds_at_most(button, _LONGEST_TOOL) and not heading.text.strip().startswith(button.text.strip()):
                    button.extract()
            # A link that screen readers are spared, such as "Top", is no part of the title either.
            for tool in heading.select("a[aria-hidden=true][href^='#']"):
                if any(map(str.isalpha, tool.text)) and not heading.text.strip().startswith(tool.text.strip()):
                    tool.extract()
        _put_before_badges(heading)


def _demote_masthead(titles: list[Element]) -> None:
    """The site's name is no title of a page that has one of its own."""
    if len(titles) < 2 or not titles[0].select_one("a[href]") or holds_at_most(titles[1], 0):
        return
    if titles[0].matches(_MASTHEAD) or titles[0].select_one(f"{_MASTHEAD}, a[rel=home]"):
        titles[0].tag = "div"


def _put_before_badges(heading: Element) -> None:
    """A version, a date or a source link that is set beside a heading would otherwise end the section before."""
    parent = parent_element(heading)
    if parent and (parent.tag == "li" or (parent.tag == "section" and parent.attr("id") and not heading.next_sibling)):
        badges = list(islice(heading.previous_siblings, _MOST_BADGES + 1))
        is_first = not any(isinstance(badge, Element) and badge.tag in HEADINGS for badge in badges)
        if is_first and len(badges) <= _MOST_BADGES and sum(len(badge.text) for badge in badges) <= _LONGEST_BADGES:
            parent.insert(0, heading)


def unlist_sections(body: Element) -> None:
    """An item that has a heading is a section, such as a method in Javadoc or a step in a tutorial."""
    for steps in list(body.iter_elements("ol")):
        items = child_elements(steps)
        if all(next(item.iter_elements(HEADINGS), None) for item in items) and (numbering := numbering_of(steps)):
            for item in items:
                item.tag = "div"
                if not any(map(str.isdigit, (first := next(item.iter_elements(HEADINGS))).text.strip()[:8])):
                    first.insert(0, Text(f"{numbering.at(item).label()}. "))
                numbering = numbering.at(item).advanced()
    for heading in list(body.iter_elements(HEADINGS)):
        while bulleted := heading.closest("ul > li"):
            bulleted.tag = "div"


def nest_folds(body: Element) -> None:
    """An accordion gives its titles one level wherever it stands, so they would end the section that they are in."""
    above: Element | None = None
    for heading in list(body.iter_elements(HEADINGS)):
        button = next(heading.iter_elements("button"), None)
        if button is None or button.attr("aria-expanded") is None or not holds_at_most(heading, len(button.text)):
            above = heading
        elif above and HEADINGS[above.tag] >= HEADINGS[heading.tag] and above.parent in list(heading.ancestors)[1:]:
            heading.tag = f"h{min(6, HEADINGS[above.tag] + 1)}"


def lead_with_headings(body: Element) -> None:
    """A card's badge or a release's date stands over its heading, and would read as the end of the section before."""
    for heading in list(body.iter_elements(("h2", "h3", "h4"))):
        first: Element = heading
        for _ in range(_MOST_WRAPPERS):
            card = parent_element(first)
            if card is None or card.tag not in ("div", "section", "article", "header"):
                break
            if before := [node for node in islice(first.previous_siblings, _MOST_NODES_BEFORE + 1) if _has_text(node)]:
                if _is_only_badge(before, card, heading):
                    heading.insert_after(before[0])
                break
            first = card


def _has_text(node: Node) -> bool:
    return not node.data.isspace() if isinstance(node, Text) else isinstance(node, Element) and bool(node.text.strip())


def _is_only_badge(before: list[Node], card: Element, heading: Element) -> bool:
    badge = before[0]
    if len(before) > 1 or not isinstance(badge, Element) or not holds_at_most(badge, _LONGEST_BADGE):
        return False
    if badge.tag not in ("div", "span", "time", "p") or badge.text.strip().endswith((".", ":")):
        return False
    opens_card = next(card.stripped_strings, None) == next(badge.stripped_strings, None)
    if not opens_card or badge.select_one("pre, summary, a, img"):
        return False
    peers = card.iter_elements([tag for tag, level in HEADINGS.items() if level <= HEADINGS[heading.tag]])
    return list(islice(peers, 2)) == [heading] and next(badge.iter_elements(HEADINGS), None) is None
