"""What an element's tag, role and classes say that it is. Boilerplate is all that surrounds a page's content."""

from functools import lru_cache

import numpy as np

from webken.extract.html.cues import Stems
from webken.extract.html.features import Features, Indexes

# Each part is one bit, so that NumPy can ask about several at once.
MAIN, QUOTATION, BUTTON, AUTHOR, WARNING, FACTS, COMMENT, POST, SIGNATURE = (1 << bit for bit in range(9))
MENU, FOOTER, HEADER, SIDEBAR, FORM, PROMOTION, BYLINE, DECLARED, RENDERED_TEXT, NOTE = (
    1 << bit for bit in range(9, 19)
)
STATED_AUTHOR, STATE, _USER, _AFTER_USER, _CHOOSES_ITS_ID, _SECTION, _OF_THE_TEXT = (1 << bit for bit in range(19, 26))
BOILERPLATE = MENU | FOOTER | SIDEBAR | PROMOTION | BYLINE | COMMENT | DECLARED

_OF_TAG = {
    "div": _CHOOSES_ITS_ID,
    "ul": _CHOOSES_ITS_ID,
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
    "author": AUTHOR | STATED_AUTHOR,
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
_OF_STEM = {
    MENU: "nav|menu|breadcrumb|pagina|^prev(?:next)?$|^toc$",
    FOOTER: "foot(?!note)",
    SIDEBAR: "sidebar",
    PROMOTION: "cookie|consent|shar(?:e|ing)|social|related|newsletter|subscri|^ads?$|advert|promo|feedback|^cta$",
    BYLINE: "meta|^tags$",
    BYLINE | AUTHOR: "author",
    AUTHOR: "user(?:name|link|details)|poster|creator|nick|hnuser",
    COMMENT: "comment",
    _SECTION: r"^(?:sub|ref)*sect(?:ion)?$|^chapter|^appendix",
    _OF_THE_TEXT: "footnote|admonition",
}
_STEMS = Stems(_OF_STEM)
_OF_WORD = {
    **dict.fromkeys(("admonition", "admonitionblock", "callout", "warning", "caution", "danger"), WARNING),
    **dict.fromkeys(("notecard", "deprecated", "deprecation"), WARNING),
    **dict.fromkeys(("alert", "notice", "tip", "hint", "important"), NOTE),
    **dict.fromkeys(("infobox", "factbox", "facts", "specs", "specifications"), FACTS),
    **dict.fromkeys(("comment", "comtr", "post", "reply", "answer", "message"), POST),
    "note": NOTE | POST,
    "user": _USER,
    **dict.fromkeys(("name", "link", "details"), _AFTER_USER),
    "signature": SIGNATURE,
    **dict.fromkeys(("state", "status"), STATE),
    **dict.fromkeys(("markdown", "cooked", "commtext", "usertext"), RENDERED_TEXT),
}


def parts_of(features: Features) -> Indexes:
    """For each of the page's names, its parts."""
    owners, is_of_id = features.name_words.owners, features.name_words.is_of_id
    of_word = features.name_words.looked_up(_parts_of_word)
    of_word[:-1] |= np.where((of_word[:-1] & _USER > 0) & (of_word[1:] & _AFTER_USER > 0), AUTHOR, 0)
    parts, of_id = np.zeros((2, len(features.names)), np.intp)
    np.bitwise_or.at(parts, owners, np.where(is_of_id, 0, of_word))
    np.bitwise_or.at(of_id, owners, np.where(is_of_id, of_word & ~(AUTHOR | _OF_THE_TEXT), 0))
    # The id of a section, heading or term is made from its subject, which may well be menus or cookies.
    parts |= np.where(parts & (_CHOOSES_ITS_ID | _SECTION) == _CHOOSES_ITS_ID, of_id, 0)
    return np.where(parts & _OF_THE_TEXT, parts & ~BOILERPLATE, parts)


@lru_cache(maxsize=32_768)
def _parts_of_word(word: str) -> int:
    if not word.isalpha():
        return _OF_TAG.get(word[1:-1], 0) if word[0] == "<" else _OF_ROLE.get(word.removeprefix("role="), 0)
    word = word.lower()
    parts = _OF_WORD.get(word, 0)
    for part in _STEMS.meanings_in(word):
        parts |= part
    return parts
