"""Take the blocks that were left out from the tree."""

import numpy as np

from webken.extract.html.blocks import Blocks
from webken.extract.html.choice import Flags
from webken.extract.html.features import Regions


def prune(page: Blocks, regions: Regions, kept: Flags) -> None:
    before = np.concatenate(([0], kept.cumsum()))
    holds_blocks = regions.element_ends > 0
    holds_kept = holds_blocks & (before[regions.element_ends] > before[regions.element_starts])
    parents = np.array(page.parents)
    for index in np.flatnonzero(holds_blocks & ~holds_kept & holds_kept[parents]).tolist():
        page.elements[index].clear()
    owners = np.array([block.owner for block in page.blocks])
    for number in np.flatnonzero(~kept & holds_kept[owners]).tolist():
        for node in page.blocks[number].nodes:
            node.data = " "
    # A picture stays if it stands inside kept text, or between two kept blocks.
    around = np.concatenate(([False], kept, [False]))
    for image, place, is_in_text in page.images:
        if not (around[place + 1] and (is_in_text or around[place])):
            image.extract()
