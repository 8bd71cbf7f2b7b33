"""Find a page's main content. NumPy is imported from here down, so a whole-page conversion never loads it."""

from webken.extract.html.blocks import Block, Blocks
from webken.extract.html.choice import Choice
from webken.extract.html.classifier import shipped_model
from webken.extract.html.features import features_of
from webken.extract.html.left_out import write_left_out
from webken.extract.html.metadata import Metadata
from webken.extract.html.popups import Popups
from webken.extract.html.pruning import prune
from webken.extract.html.receipt import LeftOut
from webken.extract.html.selection import apply_rules
from webken.extract.html.writer import Writer


class MainContent:
    def __init__(self, page: Blocks, metadata: Metadata, popups: Popups) -> None:
        features = features_of(page, metadata)
        self._choice = Choice(page, features, shipped_model().chances(features), popups)
        apply_rules(self._choice, is_declared_thread=metadata.is_thread)
        kept = self._choice.kept.tolist()
        self.blocks: list[Block] = [block for block, is_kept in zip(page.blocks, kept, strict=True) if is_kept]

    def take_the_rest(self, writer: Writer) -> LeftOut:
        """Write what is not the main content, and take it from the tree."""
        left_out = write_left_out(self._choice, writer)
        prune(self._choice.page, self._choice.regions, self._choice.kept)
        return left_out
