"""Parse a page and put its tree in the plain form that the later steps expect."""

import re
from typing import NamedTuple

import turbohtml
from turbohtml import Document, Element

from webken.extract.html.code import plain_code_blocks
from webken.extract.html.controls import list_choices, show_controls
from webken.extract.html.custom_elements import break_lines_at_custom_blocks
from webken.extract.html.elements import holds_at_most
from webken.extract.html.embedded import label_drawings, link_embedded, open_frames
from webken.extract.html.finder import Finder
from webken.extract.html.footnotes import pair_footnotes
from webken.extract.html.haddock import mark_haddock_definitions
from webken.extract.html.headings import plain_headings
from webken.extract.html.icons import join_signs, name_icons
from webken.extract.html.insertions import mark_insertions
from webken.extract.html.lists import nest_lists
from webken.extract.html.marks import mark_struck_text, spell_scripts
from webken.extract.html.maths import mark_formulas_in_prose, plain_formulas
from webken.extract.html.metadata import Metadata, read_metadata
from webken.extract.html.popups import Popups, closed_popups
from webken.extract.html.sheets import Sheets
from webken.extract.html.spacing import keep_apart
from webken.extract.html.streaming import place_deferred_content
from webken.extract.html.tables import tables_from_roles
from webken.extract.html.tabs import label_tab_panels
from webken.extract.html.unfilled import Unfilled
from webken.extract.html.visibility import remove_unseen

# A browser skips what is in <noscript>, but we read it, and a frame left open there would swallow the rest of the page.
_UNSCRIPTED_FRAME = re.compile(r"<noscript>\s*<iframe[^<>]*+>(?!\s*</iframe)")


class ParsedPage(NamedTuple):
    body: Element
    metadata: Metadata
    hidden: int
    """How many hidden passages were removed."""
    popups: Popups
    unfilled: Unfilled


def read_page(text: str, url: str | None, *, raw: bool = False) -> ParsedPage:
    document = _parse(text)
    if not all(holds_at_most(frame, 0) for frame in document.iter_elements("iframe")):
        mended, count = _UNSCRIPTED_FRAME.subn("<noscript>", text)
        if count:
            document = _parse(mended)
    body = next(document.iter_elements("body"), None) or Element("body")
    place_deferred_content(document)
    metadata = read_metadata(document, url)
    open_frames(document, body)
    tables_from_roles(body)
    finder = Finder(document, body)
    plain_formulas(finder)
    sheets = Sheets(document, finder)

    # These read what is hidden or is no text, and would be removed.
    unfilled = Unfilled(finder)
    label_tab_panels(finder)
    signs = name_icons(finder)
    choices = show_controls(finder)
    link_embedded(finder)
    label_drawings(finder)
    hidden = remove_unseen(finder, sheets, keeps_spoken=raw)
    join_signs(signs)
    if not raw:
        list_choices(choices)

    for paragraph in body.select("span[data-as=p]"):
        paragraph.tag = "p"
    break_lines_at_custom_blocks(finder, sheets)
    nest_lists(body)
    plain_headings(finder)
    mark_haddock_definitions(finder)
    spell_scripts(body)
    mark_insertions(finder)
    mark_struck_text(finder, sheets.struck)
    plain_code_blocks(finder)
    mark_formulas_in_prose(body)
    pair_footnotes(body)
    keep_apart(finder)
    return ParsedPage(body, metadata, hidden, closed_popups(finder), unfilled)


def _parse(text: str) -> Document:
    return turbohtml.parse(text, positions=False, allow_declarative_shadow_roots=False)
