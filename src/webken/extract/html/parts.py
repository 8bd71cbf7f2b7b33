"""What an element's tag, role and classes say that it is. Boilerplate is all that surrounds a page's content."""

import re
from functools import lru_cache

from webken.extract.html.features import Name

_BOILERPLATE_TAGS = frozenset({"nav", "footer", "aside", "header", "form", "dialog", "noscript", "button"})
_BOILERPLATE_ROLES = frozenset({"navigation", "contentinfo", "banner", "complementary", "search", "dialog"})
_BOILERPLATE_NAME = re.compile(
    r"nav|menu|foot(?!note)|sidebar|cookie|consent|shar(?:e|ing)|social|related|newsletter|subscri|breadcrumb|\bads?\b"
    r"|advert|promo|comment|feedback|pagina|prev-?next|\btoc\b|author|meta|\btags\b|\bcta\b"
)
_SECTION = re.compile(r"^(?:(?:sub|ref)*sect(?:ion|\d)|chapter|appendix)")
_AUTHOR = re.compile(r"author|user-?_?(?:name|link|details)|poster|creator|nick|hnuser")


def is_main(name: Name) -> bool:
    tag, *_, role = name
    return tag in ("main", "article") or role == "main"


def is_quotation(name: Name) -> bool:
    return name[0] == "blockquote"


def is_declared_boilerplate(name: Name) -> bool:
    tag, *_, role = name
    return tag in _BOILERPLATE_TAGS or role in _BOILERPLATE_ROLES


@lru_cache(maxsize=4096)
def is_boilerplate(name: Name) -> bool:
    tag, classes, identifier, _ = name
    if tag in ("page", "body") or "footnote" in (classes or "") or "admonition" in (classes or ""):
        return False
    # The id of a section, heading or term is made from its subject, which may well be menus or cookies.
    has_chosen_id = tag in ("div", "ul") and not _SECTION.search(classes or "")
    chosen = f"{classes or ''} {identifier or ''}" if has_chosen_id else classes or ""
    return is_declared_boilerplate(name) or any(map(_is_boilerplate_word, chosen.split()))


@lru_cache(maxsize=16384)
def _is_boilerplate_word(word: str) -> bool:
    return bool(_BOILERPLATE_NAME.search(word.lower()))


def is_author(name: Name) -> bool:
    tag, classes, _, role = name
    return role == "author" or (classes is not None and tag != "body" and bool(_AUTHOR.search(classes.lower())))
