"""Parse a page and put its tree in the plain form that the later steps expect."""

import re
from typing import NamedTuple

import turbohtml
from turbohtml import Element

from webken.extract.html.code import plain_code_blocks
from webken.extract.html.elements import holds_at_most
from webken.extract.html.embedded import link_frames, name_icons, plain_editors
from webken.extract.html.footnotes import pair_footnotes
from webken.extract.html.headings import plain_headings
from webken.extract.html.maths import mark_formulas_in_prose, plain_formulas
from webken.extract.html.metadata import Metadata, read_metadata
from webken.extract.html.sheets import Sheets
from webken.extract.html.streaming import place_deferred_content
from webken.extract.html.tabs import label_tab_panels
from webken.extract.html.visibility import remove_unseen

# A browser skips what is in <noscript>, but we read it, and a frame left open there would swallow the rest of the page.
_UNSCRIPTED_FRAME = re.compile(r"<noscript>\s*<iframe[^<>]*+>(?!\s*</iframe)")
_LONGEST_TEXT_AROUND_FRAMES = 200


class ParsedPage(NamedTuple):
    body: Element
    metadata: Metadata
    hidden: int
    """How many hidden passages were removed."""


def read_page(text: str, url: str | None) -> ParsedPage:
    document = turbohtml.parse(
        _UNSCRIPTED_FRAME.sub("<noscript>", text), positions=False, allow_declarative_shadow_roots=False
    )
    body = next(document.iter_elements("body"), None) or Element("body")
    place_deferred_content(document)
    metadata = read_metadata(document, url)
    # These come first, since they read what is hidden or is no text, and would be removed.
    plain_formulas(body)
    label_tab_panels(body)
    name_icons(body)
    plain_editors(body)
    frames = link_frames(document, body)
    sheets = Sheets(document, body)
    hidden = remove_unseen(body, sheets)
    if not holds_at_most(body, _LONGEST_TEXT_AROUND_FRAMES):
        for frame in frames:
            frame.extract()
    for paragraph in body.select("span[data-as=p]"):
        paragraph.tag = "p"
    plain_headings(body)
    plain_code_blocks(body)
    mark_formulas_in_prose(body)
    pair_footnotes(body)
    return ParsedPage(body, metadata, hidden)
