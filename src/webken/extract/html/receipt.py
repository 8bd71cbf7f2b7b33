"""One line on what was kept of a page and what was not."""

from turbohtml import Element

from webken.extract.html.blocks import Block, Blocks
from webken.extract.html.writer import Writer


class Receipt:
    """Counts what a page has before any of it is left out."""

    def __init__(self, body: Element, page: Blocks) -> None:
        self._code_blocks = sum(bool(block.text.strip()) for block in body.iter_elements("pre"))
        self._tables = sum(page.tags[block.owner] == "table" and not block.nodes for block in page.blocks)
        self._length = _length(page.blocks)

    def line(self, content: list[Block], writer: Writer, hidden: int) -> str:
        counts = (("code blocks", writer.code_blocks, self._code_blocks), ("tables", writer.tables, self._tables))
        kept = [f"{name} {written} of {max(written, found)}" for name, written, found in counts if found]
        left_out = []
        if missing := self._length - _length(content):
            share = min(99, max(1, round(100 * missing / self._length)))
            left_out.append(f"{share}% of the page's text (navigation and the like)")
        if hidden:
            left_out.append(f"{hidden} hidden passage{'s' * (hidden > 1)}")
        return "; ".join(filter(None, (", ".join(kept), "left out " * bool(left_out) + " and ".join(left_out))))


def _length(blocks: list[Block]) -> int:
    return sum(len(block.text) for block in blocks)
