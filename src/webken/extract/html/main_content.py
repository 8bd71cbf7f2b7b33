"""Find a page's main content. NumPy is imported from here down, so a whole-page conversion never loads it."""

from webken.extract.html.blocks import Block, Blocks
from webken.extract.html.classifier import shipped_model
from webken.extract.html.features import features_of
from webken.extract.html.metadata import Metadata
from webken.extract.html.pruning import prune
from webken.extract.html.selection import choose


class MainContent:
    def __init__(self, page: Blocks, metadata: Metadata) -> None:
        self._page = page
        self._features = features_of(page, metadata)
        self._kept = choose(page, self._features, shipped_model().chances(self._features))
        self.blocks: list[Block] = [block for block, kept in zip(page.blocks, self._kept.tolist(), strict=True) if kept]

    def remove_the_rest(self) -> None:
        prune(self._page, self._features.regions, self._kept)
