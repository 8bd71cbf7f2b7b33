"""What stays in an article whatever the network thinks of it: warnings, code, facts, sections and its own end."""

import re

import numpy as np

from webken.extract.html import parts
from webken.extract.html.blocks import Block
from webken.extract.html.choice import SENTENCE_ENDS, Choice, Flags
from webken.extract.html.controls import FILLED
from webken.extract.html.embedded import EMBEDDED

_NEVER_ARTICLE = parts.MENU | parts.FOOTER | parts.FORM | parts.PROMOTION | parts.COMMENT
_WARNS = re.compile(
    r"\W{0,3}(?:warning|caution|danger|important|deprecated|security|breaking changes?|note|attention|achtung|warnung"
    r"|advertencia|avertissement|внимание|警告|注意)\s?(?:[:：!]|$)|⚠|do not |don't |never ",
    re.IGNORECASE,
)
_PRICE = re.compile(r"[$€£¥₹] ?\d|\d ?[$€£¥₹]")
_PERIOD = re.compile(r"(?:/ ?|\bper )(?:mo|month|monat|mois|mes|yr|year|jahr|user|seat)\b", re.IGNORECASE)
_SHORTEST_WARNING = 3
_LONGEST_WARNING = 250
_MOST_FIELDS = 100
_FLOW_WORDS = 40
_ANNOTATED_WORDS = 100
_FEWEST_NOTES = 3
_KEPT_SHARE_OF_TEMPLATE = 0.25
_SENTENCE_WORDS = 5
_LINKED_SHARE_OF_FACTS = 0.6


def keep_essentials(choice: Choice) -> None:
    inside = np.zeros(len(choice.kept), bool)
    inside[choice.content_span] = True
    article = inside & ~choice.named(_NEVER_ARTICLE)
    if (inside & ~choice.kept).any():
        _keep_warnings(choice, article)
        _keep_code_and_facts(choice, article)
        _keep_running_text(choice, inside)
        _keep_plans(choice, article)
        _keep_frames(choice, article)
        _keep_what_is_announced(choice, article)
    _keep_filled_forms(choice, inside)


def _keep_filled_forms(choice: Choice, inside: Flags) -> None:
    """On a page that edits a record, the form is the content: its labels, values, ticks and choices."""
    page = choice.page
    is_apart = choice.named(parts.FOOTER | parts.SIDEBAR | parts.PROMOTION | parts.COMMENT)
    for index in page.indexes_of(("form",)):
        span = choice.span(index)
        filled = len(page.elements[index].select(f"[{FILLED}]"))
        if not filled or is_apart[span].all():
            continue
        is_the_page = choice.words[span].sum() > choice.words[choice.kept].sum() / 2
        if is_the_page or (filled > 1 and inside[span].any()):
            choice.kept[span] = True


def _keep_warnings(choice: Choice, article: Flags) -> None:
    regions, blocks = choice.regions, choice.page.blocks
    sizes = choice.by_region(choice.words * ~choice.is_link)
    # Shops keep notes and alerts ready for every mishap, so those count only where they touch the text.
    notes = choice.regions_named(parts.NOTE)
    beside = np.concatenate(([False], choice.kept, [False]))
    notes = notes[beside[regions.starts[notes]] | beside[regions.ends[notes] + 1]]
    boxes = [*choice.regions_named(parts.WARNING).tolist(), *notes.tolist()]
    # A box that is named for nothing still opens with its word.
    for block in np.flatnonzero(article & ~choice.kept & ~choice.is_link).tolist():
        if _WARNS.match(blocks[block].text):
            is_label = choice.words[block] < _SHORTEST_WARNING and regions.starts[choice.parents[block]] == block
            boxes.append(choice.parents[block] if is_label else regions.leaves[block])
    warnings = np.array([box for box in boxes if _SHORTEST_WARNING <= sizes[box] <= _LONGEST_WARNING], np.intp)
    choice.kept |= article & choice.blocks_in(warnings)


def _keep_code_and_facts(choice: Choice, article: Flags) -> None:
    choice.kept |= article & choice.within(parts.FACTS)
    page = choice.page
    for block in np.flatnonzero(article & ~choice.kept).tolist():
        tag = choice.tags[block]
        if tag == "pre":
            choice.kept[block] = True
        elif tag == "table" and not page.blocks[block].nodes:
            table = page.elements[page.blocks[block].owner]
            is_data = choice.features.linked[block] < _LINKED_SHARE_OF_FACTS or table.select_one("th + td")
            choice.kept[block] = is_data and table.select_one("tr + tr") and "calendar" not in (table.attr("id") or "")
    # An infobox is often named a sidebar or a menu too.
    inside = choice.content_span
    choice.kept[inside] |= (choice.within(parts.FACTS) & choice.is_tagged("table"))[inside]


def _keep_running_text(choice: Choice, inside: Flags) -> None:
    """Sentences and sections that are marked up like the kept ones, and stand among them, are the same article."""
    kept, regions, templates, levels = choice.kept, choice.regions, choice.features.templates, choice.features.headings
    is_prose = ~choice.is_link & (levels == 0) & (choice.words >= _SENTENCE_WORDS)
    is_plain = inside & ~choice.is_boilerplate
    weights = choice.words * (kept & is_prose)
    is_flow = np.bincount(choice.parents, weights, len(regions.parents)) >= _FLOW_WORDS
    enough = np.maximum(_FLOW_WORDS, _KEPT_SHARE_OF_TEMPLATE * np.bincount(templates, choice.words * is_prose))
    is_like_kept = (np.bincount(templates, weights) >= enough)[templates]
    is_sentence = is_prose & np.array([block.text.endswith(SENTENCE_ENDS) for block in choice.page.blocks])
    after_title = np.arange(len(kept)) > choice.features.title
    kept |= is_plain & after_title & is_sentence & is_like_kept & is_flow[choice.parents]
    kept |= is_plain & after_title & _is_annotated(choice)

    headings = np.flatnonzero(levels)
    has_kept_peer = np.bincount(templates, kept & (levels > 1)) > 0
    ends = np.minimum(np.append(headings[1:], len(kept)), regions.ends[choice.parents[headings]])
    is_named_apart = choice.named(_NEVER_ARTICLE | parts.SIDEBAR | parts.BYLINE)
    left_before = np.concatenate(([0], (~kept).cumsum()))
    is_open = (inside & after_title & ~choice.is_link)[headings] & (left_before[ends] > left_before[headings + 1])
    for heading, end in zip(headings[is_open].tolist(), ends[is_open].tolist(), strict=True):
        section, parent = slice(heading + 1, end), choice.parents[heading]
        if any(heading < place <= end for place in choice.page.fields[:_MOST_FIELDS]):
            continue  # a form to sign up or log in
        is_peer = has_kept_peer[templates[heading]] and is_like_kept[section].any()
        is_among_text = is_flow[parent] or (is_flow[regions.parents[parent]] and _is_bare_section(choice, heading))
        is_welcome = (is_peer or is_among_text) and (not is_named_apart[heading] or _is_bare_section(choice, heading))
        if is_welcome and (is_sentence[section] & (choice.parents[section] == parent)).any():
            kept[heading] = True
            kept[section] |= (
                (choice.parents[section] == parent)
                & ~choice.is_link[section]
                & (is_plain[section] | ~is_plain[heading])
            )


def _keep_plans(choice: Choice, article: Flags) -> None:
    """Cards of prices look like a shop's other offers. Those paid by the month or year are the page's own plans."""
    blocks, regions = choice.page.blocks, choice.regions
    short = np.flatnonzero(article & ~choice.kept & ~choice.is_link & (choice.words <= _SENTENCE_WORDS)).tolist()
    rates = [block for block in short if _PERIOD.search(blocks[block].text) and _is_priced(blocks, block)]
    if len(rates) < 2:
        return
    region = regions.leaves[rates[0]]
    while regions.ends[region] <= rates[-1]:
        region = regions.parents[region]
    cards = slice(regions.starts[region], regions.ends[region])
    if not choice.kept[cards].any() and np.count_nonzero(choice.features.headings[cards]) >= len(rates):
        start = cards.start - 1 if cards.start and choice.features.headings[cards.start - 1] else cards.start
        choice.kept[start : cards.stop] = (article & ~choice.is_link)[start : cards.stop]


def _is_priced(blocks: list[Block], rate: int) -> bool:
    return any(_PRICE.search(block.text) for block in blocks[max(0, rate - 1) : rate + 1])


def _is_annotated(choice: Choice) -> Flags:
    """Long paragraphs whose every phrase links to a note on it. A menu's links are short, and a card has one."""
    is_annotated = choice.is_link & (choice.words > _ANNOTATED_WORDS)
    for number in np.flatnonzero(is_annotated).tolist():
        block = choice.page.blocks[number]
        has_long_links = _FEWEST_NOTES <= block.links < choice.words[number] / _SENTENCE_WORDS
        is_annotated[number] = choice.tags[number] == "p" and has_long_links
    return is_annotated


def _keep_what_is_announced(choice: Choice, article: Flags) -> None:
    """A kept line that ends in a colon is no use without the link or value that follows it."""
    kept, blocks = choice.kept, choice.page.blocks
    follows_kept = kept[:-1] & (article & ~kept & (choice.features.headings == 0))[1:]
    for block in np.flatnonzero(follows_kept).tolist():
        if blocks[block].text.endswith((":", "：")) and blocks[block + 1].nodes:
            kept[block + 1] = True


def _is_bare_section(choice: Choice, heading: int) -> bool:
    """Whether the heading opens an element that has nothing but an id to say what it is."""
    page = choice.page
    owner = page.blocks[heading].owner
    while owner and not page.tags[owner].startswith("h"):
        owner = page.parents[owner]
    holder = page.elements[page.parents[owner]]
    is_unnamed = (holder.attr("class") or "section").startswith("sect")
    return holder.tag in ("section", "div") and is_unnamed and holder.select_one("form, input, time") is None


def _keep_frames(choice: Choice, article: Flags) -> None:
    """A frame stays beside kept text, or under a heading that does."""
    kept, page, levels = choice.kept, choice.page, choice.features.headings
    for block in np.flatnonzero(article & ~kept & choice.is_link).tolist():
        holder = page.elements[page.parents[page.blocks[block].owner]]
        if holder.attr(EMBEDDED) is not None:
            start = block - 1 if block and levels[block - 1] else block
            if kept[max(0, start - 1) : block + 2].any():
                kept[start : block + 1] = True
