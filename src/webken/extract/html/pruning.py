"""Take the blocks that were left out from the tree."""

import numpy as np

from webken.extract.html.blocks import Blocks
from webken.extract.html.choice import Flags
from webken.extract.html.elements import BLOCKS
from webken.extract.html.features import Regions


def prune(page: Blocks, regions: Regions, kept: Flags) -> None:
    before = np.concatenate(([0], kept.cumsum()))
    holds_blocks = regions.element_ends > 0
    holds_kept = holds_blocks & (before[regions.element_ends] > before[regions.element_starts])
    # A link may hold one block whole and the start or the end of the next.
    around = np.concatenate(([False], kept, [False]))
    is_beside_kept = around[regions.element_starts] | around[regions.element_ends + 1]
    for index in np.flatnonzero(holds_blocks & ~holds_kept & is_beside_kept).tolist():
        if page.tags[index] not in BLOCKS:
            start, end = regions.element_starts[index], regions.element_ends[index]
            edges = page.blocks[start - 1].nodes[-1:] if around[start] else []
            edges += page.blocks[end].nodes[:1] if around[end + 1] else []
            holds_kept[index] = any(page.elements[index] in node.ancestors for node in edges)
    parents = np.array(page.parents)
    for index in np.flatnonzero(holds_blocks & ~holds_kept & holds_kept[parents]).tolist():
        page.elements[index].clear()
    owners = np.array([block.owner for block in page.blocks])
    for number in np.flatnonzero(~kept & holds_kept[owners]).tolist():
        for node in page.blocks[number].nodes:
            node.data = " "
    # A picture stays if it stands inside kept text, or between two kept blocks.
    for image, place, is_in_text in page.images:
        if not (around[place + 1] and (is_in_text or around[place])):
            image.extract()
