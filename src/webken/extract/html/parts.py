"""What an element's tag, role and classes say that it is. Boilerplate is all that surrounds a page's content."""

import re
from functools import lru_cache

from webken.extract.html.elements import words_in
from webken.extract.html.features import Name

# Each part is one bit, so that NumPy can ask about several at once.
MAIN, QUOTATION, BUTTON, AUTHOR, WARNING, FACTS, COMMENT, POST, SIGNATURE = (1 << bit for bit in range(9))
MENU, FOOTER, HEADER, SIDEBAR, FORM, PROMOTION, BYLINE, DECLARED, RENDERED_TEXT, NOTE = (
    1 << bit for bit in range(9, 19)
)
BOILERPLATE = MENU | FOOTER | SIDEBAR | PROMOTION | BYLINE | COMMENT | DECLARED

_OF_TAG = {
    "main": MAIN,
    "article": MAIN,
    "blockquote": QUOTATION,
    "button": BUTTON | DECLARED,
    "nav": MENU | DECLARED,
    "footer": FOOTER | DECLARED,
    "header": HEADER | DECLARED,
    "aside": SIDEBAR | DECLARED,
    "form": FORM | DECLARED,
    "dialog": FORM | DECLARED,
    "noscript": FORM | DECLARED,
}
_OF_ROLE = {
    "main": MAIN,
    "author": AUTHOR,
    "comment": POST,
    "note": WARNING,
    "alert": NOTE,
    "doc-notice": WARNING,
    "doc-tip": WARNING,
    "navigation": MENU | DECLARED,
    "contentinfo": FOOTER | DECLARED,
    "banner": HEADER | DECLARED,
    "complementary": SIDEBAR | DECLARED,
    "search": FORM | DECLARED,
    "dialog": FORM | DECLARED,
}
_OF_SUBSTRING = {
    MENU: re.compile(r"nav|menu|breadcrumb|pagina|prev-?next|\btoc\b"),
    FOOTER: re.compile(r"foot(?!note)"),
    SIDEBAR: re.compile(r"sidebar"),
    PROMOTION: re.compile(
        r"cookie|consent|shar(?:e|ing)|social|related|newsletter|subscri|\bads?\b|advert|promo|feedback|\bcta\b"
    ),
    BYLINE: re.compile(r"author|meta|\btags\b"),
    COMMENT: re.compile(r"comment"),
}
_OF_WORD = {
    **dict.fromkeys(("admonition", "admonitionblock", "callout", "warning", "caution", "danger"), WARNING),
    **dict.fromkeys(("notecard", "deprecated", "deprecation"), WARNING),
    **dict.fromkeys(("alert", "notice", "tip", "hint", "important"), NOTE),
    **dict.fromkeys(("infobox", "factbox", "facts", "specs", "specifications"), FACTS),
    **dict.fromkeys(("comment", "comtr", "post", "reply", "answer", "message"), POST),
    "note": NOTE | POST,
    "signature": SIGNATURE,
    **dict.fromkeys(("markdown", "cooked", "commtext", "usertext"), RENDERED_TEXT),
}
_SECTION = re.compile(r"^(?:(?:sub|ref)*sect(?:ion|\d)|chapter|appendix)")
_AUTHOR = re.compile(r"author|user-?_?(?:name|link|details)|poster|creator|nick|hnuser")


@lru_cache(maxsize=8192)
def parts_of(name: Name) -> int:
    tag, classes, identifier, role = name
    if tag in ("page", "body"):
        return 0
    parts = _OF_TAG.get(tag, 0) | _OF_ROLE.get(role or "", 0)
    for word in classes.split() if classes else ():
        parts |= _parts_of_class(word)
    # The id of a section, heading or term is made from its subject, which may well be menus or cookies.
    if identifier and tag in ("div", "ul") and not _SECTION.search(classes or ""):
        parts |= _parts_of_class(identifier) & ~AUTHOR
    if classes and ("footnote" in classes or "admonition" in classes):
        parts &= ~BOILERPLATE
    return parts


@lru_cache(maxsize=32_768)
def _parts_of_class(name: str) -> int:
    lower = name.lower()
    parts = AUTHOR if _AUTHOR.search(lower) else 0
    for part, pattern in _OF_SUBSTRING.items():
        if pattern.search(lower):
            parts |= part
    for word in words_in(name):
        parts |= _OF_WORD.get(word, 0)
    return parts
