"""A page as the network sees it: a tree of regions with numbers and terms, whose leaves are the blocks.

Nested elements that hold just the same blocks are one region, so wrappers make no difference to the shape of the tree.
"""

from collections.abc import Iterable
from functools import cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from webken.extract.html import cues
from webken.extract.html.blocks import Blocks
from webken.extract.html.distinct import numbered
from webken.extract.html.elements import PERMALINK_SIGNS
from webken.extract.html.metadata import Metadata
from webken.extract.html.naming import Name, NameWords, words_of

Floats = NDArray[np.float32]
Indexes = NDArray[np.intp]

_OTHER, _UPPER, _DIGIT, _COMMA, _STOP, _ASKING, _MONEY, _SEPARATOR, _QUOTE, _COLON, _SPACE, _WIDE = range(12)
_CHARACTER_KINDS = 12
_LONGEST_CUED_TEXT = 240
_CHARACTERS_A_WORD = 6
_IDEOGRAPH_WIDTH = 3


class Regions(NamedTuple):
    """Region 0 is the page, and its own parent. A region holds the blocks from its start up to its end."""

    parents: Indexes
    starts: Indexes
    ends: Indexes
    leaves: Indexes
    """For each block, its region."""
    of_element: Indexes
    """For each element, its region, or -1 if it holds no whole block."""
    element_starts: Indexes
    element_ends: Indexes


class Features(NamedTuple):
    regions: Regions
    numbers: Floats
    """One row a region."""
    names: list[Name]
    """The distinct names on the page."""
    name_words: NameWords
    named_regions: Indexes
    region_names: Indexes
    """Beside `named_regions`, which is sorted: the index of one of that region's names."""
    words: Floats
    """For each block, its length in words, by a measure that suits any script."""
    linked: Floats
    """For each block, the share of its text that is in links."""
    templates: Indexes
    """For each block, a number that it shares with blocks that are marked up alike."""
    headings: Indexes
    """For each block, its heading level or 0."""
    title: int
    """The block that is the page's own heading, or -1."""


def regions_of(page: Blocks) -> Regions:
    parents = np.fromiter(page.parents, np.intp)
    owners = np.array([block.owner for block in page.blocks])
    starts, ends = (np.fromiter(edges, np.intp) for edges in _edges(page.parents, owners.tolist()))
    opens_region = (ends > 0) & ((ends != ends[parents]) | (starts != starts[parents]))
    opens_region[0] = True
    openers = np.flatnonzero(opens_region)
    # In document order, a wrapper's region is the last one opened, since all between them holds no block.
    of_element = np.where(ends > 0, opens_region.cumsum() - 1, -1)
    # A block that shares its element with others is a region of its own.
    sharing = np.flatnonzero(ends[owners] - starts[owners] > 1)
    leaves = of_element[owners]
    region_parents = np.concatenate((of_element[parents[openers]], leaves[sharing]))
    leaves[sharing] = np.arange(len(openers), len(region_parents))
    region_starts, region_ends = np.append(starts[openers], sharing), np.append(ends[openers], sharing + 1)
    return Regions(region_parents, region_starts, region_ends, leaves, of_element, starts, ends)


def _edges(parents: list[int], owners: list[int]) -> tuple[list[int], list[int]]:
    """For each element, its first block and the one after its last. The latter is 0 if it holds none."""
    count = len(owners)
    starts, ends = [count] * len(parents), [0] * len(parents)
    for number, element in enumerate(owners):
        while starts[element] == count:
            starts[element] = number
            element = parents[element]
    for number, element in zip(range(count, 0, -1), reversed(owners), strict=True):
        while not ends[element]:
            ends[element] = number
            element = parents[element]
    return starts, ends


def features_of(page: Blocks, metadata: Metadata) -> Features:
    regions = regions_of(page)
    texts = [block.text for block in page.blocks]
    kinds, last_kinds = _character_kinds(texts)
    words = ((kinds.sum(axis=1) + (_IDEOGRAPH_WIDTH - 1) * kinds[:, _WIDE]) / _CHARACTERS_A_WORD).astype(np.float32)
    headings = np.array([block.heading for block in page.blocks])
    likeness = _title_likeness(texts, headings, metadata.titles)
    title = _title_block(headings, likeness, words)

    holders = np.flatnonzero(regions.of_element >= 0)
    names, region_names = numbered([("page", metadata.hints, None, None), *_names_of(page, holders.tolist())])
    named_regions = np.concatenate(([0], regions.of_element[holders]))
    looks = _looks(names, named_regions, region_names, regions)

    by_block = _block_flags(page, texts, kinds, last_kinds, words, headings, likeness, metadata)
    by_word = _word_shares(page, texts, kinds, words, last_kinds)
    numbers = np.concatenate(
        (
            _means(by_block, np.ones_like(words), regions),
            _means(by_word, words, regions),
            _shape(page, regions, words, words * by_word[:, 0], title, looks),
        ),
        axis=1,
        dtype=np.float32,
    )
    return Features(
        regions=regions,
        numbers=numbers,
        names=names,
        name_words=words_of(names),
        named_regions=named_regions,
        region_names=region_names,
        words=words,
        linked=by_word[:, 1],
        templates=looks[regions.leaves],
        headings=headings,
        title=title,
    )


def _names_of(page: Blocks, indexes: list[int]) -> list[Name]:
    body = page.elements[0]
    roles = {each: each.attr("role") or each.attr("itemprop") for each in (body, *body.select("[role], [itemprop]"))}
    elements = [page.elements[index] for index in indexes]
    return [(element.tag, element.attr("class"), element.attr("id"), roles.get(element)) for element in elements]


@cache
def _kind_table() -> NDArray[np.uint8]:
    table = np.zeros(0x10000, np.uint8)
    table[0x3040:0xA000] = table[0xAC00:0xD7B0] = _WIDE
    table[[code for code in range(0x530) if chr(code).isupper()]] = _UPPER
    members = {
        _DIGIT: "0123456789",
        _COMMA: ",;，、；،",
        _STOP: ".。।۔",
        _ASKING: "?!？！؟",
        _MONEY: "$€£¥₹₽₩%",
        _SEPARATOR: "|/·•»›→>…@#©",
        _QUOTE: '"“”„«「」()',
        _COLON: ":：",
        _SPACE: " ",
    }
    for kind, characters in members.items():
        table[[ord(character) for character in characters]] = kind
    return table


def _character_kinds(texts: list[str]) -> tuple[Indexes, NDArray[np.uint8]]:
    """For each text, how many characters it has of each kind, and the kind of its last one."""
    lengths = np.fromiter(map(len, texts), np.intp, len(texts))
    kinds = _kind_table().take(np.frombuffer("".join(texts).encode("utf-32-le", "replace"), np.uint32), mode="clip")
    size = len(texts) * _CHARACTER_KINDS
    cells = np.repeat(np.arange(0, size, _CHARACTER_KINDS), lengths)
    cells += kinds
    return np.bincount(cells, minlength=size).reshape(-1, _CHARACTER_KINDS), kinds[lengths.cumsum() - 1]


def _title_likeness(texts: list[str], headings: Indexes, titles: list[str]) -> Floats:
    """How much of a stated title each block is, from 0 to 1."""
    likeness = np.zeros(len(texts), np.float32)
    stated = [title.lower() for title in titles]
    together = "\n".join(stated)
    title_words = set(together.split())
    longest = len(together)
    for number, text in enumerate(texts):
        if 3 < len(text) <= longest and (lower := text.lower()) in together:
            likeness[number] = max((len(lower) / len(title) for title in stated if lower in title), default=0)
    for number in np.flatnonzero((headings > 0) & (headings < 4)).tolist():
        own = set(texts[number].lower().rstrip(PERMALINK_SIGNS).split())
        likeness[number] = max(likeness[number], len(own & title_words) / (len(own | title_words) or 1))
    return likeness


def _title_block(headings: Indexes, likeness: Floats, words: Floats) -> int:
    scores = likeness + 0.6 * (headings == 1) + 0.15 * (headings > 1) + 0.02 * np.minimum(words, 6)
    scores -= 0.2 * np.arange(len(scores)) / len(scores) + (words > 50)
    best = int(scores.argmax())
    return best if headings[best] == 1 or scores[best] > 0.55 else -1


def _looks(names: list[Name], named_regions: Indexes, region_names: Indexes, regions: Regions) -> Indexes:
    """A number for each region that is the same where the tags and first classes of it and its parent are."""
    _, kinds = numbered([(tag, classes.partition(" ")[0][:12] if classes else "") for tag, classes, _, _ in names])
    own = np.zeros(len(regions.parents), np.int64)
    own[named_regions[::-1]] = kinds[region_names[::-1]]  # of a region's elements, the outermost
    looks = own + (own[regions.parents] << 20) + (own[regions.parents[regions.parents]] << 40)
    return numbered(looks.tolist())[1]


def _block_flags(
    page: Blocks,
    texts: list[str],
    kinds: Indexes,
    last_kinds: NDArray[np.uint8],
    words: Floats,
    headings: Indexes,
    likeness: Floats,
    metadata: Metadata,
) -> Floats:
    count = len(texts)
    meanings = _cues_in(texts, kinds)
    meanings *= np.minimum(1, 2 / np.sqrt(words))[:, None]  # a cue says more in a label than in a sentence

    lead = metadata.description[:50]
    hrefs = [block.href for block in page.blocks]
    flags = [
        last_kinds == _STOP,
        last_kinds == _ASKING,
        last_kinds == _COLON,
        last_kinds == _SEPARATOR,
        last_kinds == _DIGIT,
        _flags(map(str.endswith, texts, repeat(("...", "…", "…]", "...]")))),
        _flags([href != "" and href[0] == "#" for href in hrefs]),
        _flags([href != "" and href.startswith(("http", "//")) and metadata.host not in href for href in hrefs]),
        _flags([lead in text for text in texts]) if len(lead) > 20 else np.zeros(count),
        likeness,
        headings == 1,
        headings == 2,
        headings > 2,
        words < 3,
        words > 12,
        words > 40,
        np.log1p(words) / 2,
        np.log1p([block.links for block in page.blocks]),
    ]
    return np.concatenate((np.array(flags, np.float32).T, meanings), axis=1)


def _cues_in(texts: list[str], kinds: Indexes) -> Floats:
    """For each text, the meanings that its words hint at."""
    meanings = np.zeros((len(texts), cues.TEXT_CUES), np.float32)
    spaced = cues.spaced_cues()
    known = cues.cue_words()
    found = []
    for number, text in enumerate(texts):
        if len(text) <= _LONGEST_CUED_TEXT:
            for word in known.intersection(text.lower().split()):
                found.append(number * cues.TEXT_CUES + spaced[word])
    for number in np.flatnonzero(kinds[:, _WIDE]).tolist():
        if len(texts[number]) <= _LONGEST_CUED_TEXT:
            found += [number * cues.TEXT_CUES + spaced[word] for word in cues.unspaced_cues().findall(texts[number])]
    meanings.ravel()[found] = 1
    return meanings


def _flags(answers: Iterable[bool]) -> NDArray[np.bool_]:
    return np.frombuffer(bytes(answers), np.bool_)


def _word_shares(page: Blocks, texts: list[str], kinds: Indexes, words: Floats, last: NDArray[np.uint8]) -> Floats:
    """Shares of each block's text. The first is the share that reads as prose."""
    lengths = kinds.sum(axis=1)
    linked = np.minimum(1, np.array([block.linked for block in page.blocks]) / lengths)
    seen: dict[str, int] = {}
    firsts = np.fromiter(map(seen.setdefault, texts, range(len(texts))), np.intp, len(texts))
    copies = np.bincount(firsts)[firsts]
    shares = [
        (1 - linked) * np.clip(words / 20 - 0.25, 0, 1),
        linked,
        linked > 0.9,
        (last == _STOP) | (last == _ASKING),
        copies > 1,
        copies > 3,
        firsts < np.arange(len(texts)),
    ]
    # Capitals count for little: German nouns have them, and many scripts have none.
    densities = np.sqrt(kinds[:, _DIGIT:_SPACE] / (words[:, None] * _CHARACTERS_A_WORD)) * 3
    shouting = kinds[:, _UPPER] > 0.5 * lengths
    return np.concatenate((np.array([*shares, shouting], np.float32).T, densities), axis=1, dtype=np.float32)


def _running(values: NDArray[np.floating]) -> NDArray[np.float64]:
    totals = np.zeros((len(values) + 1, *values.shape[1:]))
    values.cumsum(axis=0, dtype=np.float64, out=totals[1:])
    return totals


def _means(values: Floats, weights: Floats, regions: Regions) -> NDArray[np.float64]:
    totals, mass = _running(values * weights[:, None]), _running(weights)
    sums = totals.take(regions.ends, axis=0) - totals.take(regions.starts, axis=0)
    return sums / (mass[regions.ends] - mass[regions.starts])[:, None]


def _shape(page: Blocks, regions: Regions, words: Floats, prose: Floats, title: int, looks: Indexes) -> Floats:
    """Each region's size and place: in the page, in its parent, among its like, and against the title."""
    parents, starts, ends = regions.parents, regions.starts, regions.ends
    count = len(words)
    columns: list[NDArray[np.generic]] = []
    for amounts in (words, prose):
        running = _running(amounts)
        total = running[-1] + 1
        own = running[ends] - running[starts]
        past_title = (running[starts] - running[title]) * (title >= 0)
        largest_child = np.zeros(len(own))
        np.maximum.at(largest_child, parents[1:], own[1:])
        columns += [
            np.log1p(own) / 4,
            np.sqrt(own / total),
            own / (own[parents] + 1),
            largest_child / (own + 1),
            running[starts] / total,
            running[ends] / total,
            np.sign(past_title) * np.log1p(np.abs(past_title)) / 5,
            np.full(len(own), np.log(total) / 4 - 1.5),
        ]
    for places in ([place for _, place, _ in page.images], page.fields):
        running = _running(np.bincount(places, minlength=count + 1).astype(np.float32))
        columns.append(np.minimum(2, (running[ends] - running[starts]) / (ends - starts)))
    _, family = numbered((looks * len(parents) + parents).tolist())
    siblings = np.bincount(family)[family]
    children = np.bincount(parents, minlength=len(parents))
    columns += [
        np.log(ends - starts) / 3,
        ends - starts == 1,
        np.log1p(children) / 2,
        np.log(np.bincount(looks)[looks]) / 3,
        np.log(siblings) / 2,
        siblings / children[parents],
        starts == starts[parents],
        ends == ends[parents],
        starts / count,
        (starts <= title) & (title < ends),
        ends <= title,
        np.log1p(np.abs(starts - title)) / 4 * (title >= 0),
        np.full(len(parents), title < 0),
    ]
    return np.array(columns, np.float32).T
