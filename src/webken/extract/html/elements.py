"""What kinds of element there are, and small questions about one."""

import re
from functools import lru_cache

from turbohtml import Element, Node, Text

HEADINGS = {f"h{level}": level for level in range(1, 7)}
LISTS = frozenset({"ul", "ol", "menu", "dir"})
BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure
    footer form header hgroup hr legend li main nav noscript p pre search section summary table tbody td tfoot th thead
    tr""".split()  # noqa: SIM905
).union(HEADINGS, LISTS)
PERMALINK_SIGNS = "¶¤#§ "
NAME_WORD = re.compile(r"[a-z][a-z]++|[A-Z][a-z][a-z]++|[A-Z][A-Z]+(?![a-z])")

# The parser nests 512 levels at most, as browsers do. Moving streamed content can add more; that part is read as text.
DEEPEST = 520
_MOST_STEPS = 8


def one_line(text: str) -> str:
    # Most text is on one line already, which is much quicker to check than to make so.
    if text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(text.split())


def spaced_text(node: Node) -> str:
    """The text on one line, with a space wherever an element starts or ends."""
    return one_line(" ".join(node.strings))


def names(element: Element) -> str:
    """The words that the page's author chose for an element: its classes and id."""
    return f"{element.attr('class') or ''} {element.attr('id') or ''}"


def name_words(element: Element) -> frozenset[str]:
    """The words of its classes and id, in lower case: `tabPane-2` has "tab" and "pane", and `database` has no "tab"."""
    return words_in(names(element))


@lru_cache(maxsize=8192)
def words_in(name: str) -> frozenset[str]:
    return frozenset(map(str.lower, NAME_WORD.findall(name)))


def child_elements(element: Node) -> list[Element]:
    return [child for child in element if isinstance(child, Element)]


def has_few_children(node: Node, most: int) -> bool:
    """Found without counting them all, as `len` does."""
    try:
        node[most]
    except IndexError:
        return True
    return False


def parent_element(node: Node) -> Element | None:
    parent = node.parent
    return parent if isinstance(parent, Element) else None


def previous_element(node: Node) -> Element | None:
    """The element just before this node, if no text stands between them."""
    for sibling in node.previous_siblings:
        if isinstance(sibling, Element):
            return sibling
        if isinstance(sibling, Text) and not sibling.data.isspace():
            break
    return None


def holds_at_most(node: Node, characters: int) -> bool:
    """Whether the text is that short, found without reading all of a long one."""
    for text in node.stripped_strings:
        characters -= len(text)
        if characters < 0:
            return False
    return True


def character_beside(element: Element, *, is_before: bool) -> str:
    """The character that touches an element on its line, if one does."""
    node: Node = element
    for _ in range(_MOST_STEPS):
        beside = node.previous_sibling if is_before else node.next_sibling
        if beside is None:
            if not isinstance(node.parent, Element) or node.parent.tag in BLOCKS:
                break
            node = node.parent
        elif isinstance(beside, Element) and (beside.tag in BLOCKS or beside.tag == "br"):
            break
        elif isinstance(beside, Element | Text) and (text := beside.text):
            return text[-1] if is_before else text[0]
        else:
            node = beside
    return ""
