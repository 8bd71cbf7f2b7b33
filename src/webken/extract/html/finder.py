"""Select elements by many selectors at little cost: most name a class that the page does not have."""

import re
from functools import cache

from turbohtml import Document, Element

_NEEDS = re.compile(r"[\w-]*(?:\.([\w-]+)|\[class\*=([\w-]+))")


class Finder:
    """It knows the classes and tags that the page had when this was made."""

    def __init__(self, page: Document, body: Element) -> None:
        self.body = body
        kinds = {(element.tag, element.attr("class")) for element in page.iter_elements()}
        self.classes = set(" ".join({classes for _, classes in kinds if classes}).split())
        self.tags = {tag for tag, _ in kinds}
        self.custom_tags = sorted(tag for tag in self.tags if "-" in tag)
        self._in_lower_case = " ".join(self.classes).lower()

    def tagged(self, *tags: str) -> list[Element]:
        """As `body.iter_elements`, for tags that tidying has not added."""
        return [] if self.tags.isdisjoint(tags) else list(self.body.iter_elements(tags))

    def select(self, selectors: str) -> list[Element]:
        """As `body.select`, for a list with a comma and a space only between its selectors."""
        possible = [
            selector
            for selector, whole, part in _requirements(selectors)
            if (not whole or whole in self.classes) and part in self._in_lower_case
        ]
        return self.body.select(", ".join(possible)) if possible else []


@cache
def _requirements(selectors: str) -> list[tuple[str, str, str]]:
    """Each selector, with the class that it starts by asking for, or the part of one."""
    requirements = []
    for selector in selectors.split(", "):
        needs = _NEEDS.match(selector)
        whole, part = needs.groups("") if needs else ("", "")
        requirements.append((selector, whole, part))
    return requirements
