"""Find a page's main content. NumPy is imported from here down, so a whole-page conversion never loads it."""

from webken.extract.html.blocks import Block, Blocks
from webken.extract.html.choice import Choice
from webken.extract.html.classifier import shipped_model
from webken.extract.html.features import features_of
from webken.extract.html.metadata import Metadata
from webken.extract.html.pruning import prune
from webken.extract.html.selection import apply_rules


class MainContent:
    def __init__(self, page: Blocks, metadata: Metadata) -> None:
        features = features_of(page, metadata)
        self.choice = Choice(page, features, shipped_model().chances(features))
        apply_rules(self.choice, is_declared_thread=metadata.is_thread)
        kept = self.choice.kept.tolist()
        self.blocks: list[Block] = [block for block, is_kept in zip(page.blocks, kept, strict=True) if is_kept]

    def remove_the_rest(self) -> None:
        prune(self.choice.page, self.choice.regions, self.choice.kept)
