"""Counting what was kept of a page and what was not."""

from msgspec import Struct
from turbohtml import Element

from webken.extract.html.blocks import Block, Blocks
from webken.extract.html.unfilled import Unfilled
from webken.extract.html.writer import Writer
from webken.model.receipts import HtmlReceipt, LeftOutKind


class LeftOut(Struct):
    markdown: str = ""
    counts: dict[LeftOutKind, int] = {}
    headings: list[str] = []
    menu_tables: int = 0
    """Tables that only lay out a menu or a footer, which nobody would miss."""


class Tally:
    """Counts what a page has before any of it is left out."""

    def __init__(self, body: Element, page: Blocks, next_page: str | None) -> None:
        self._next_page = next_page
        self._code_blocks = sum(bool(block.text.strip()) for block in body.iter_elements("pre"))
        self._tables = [page.tags[block.owner] for block in page.blocks if not block.nodes].count("table")
        self._length = _length(page.blocks)

    def receipt(
        self, content: list[Block], left_out: LeftOut, writer: Writer, hidden: int, unfilled: Unfilled
    ) -> HtmlReceipt:
        missing = self._length - _length(content)
        return HtmlReceipt(
            code_blocks=writer.code_blocks,
            code_blocks_found=self._code_blocks,
            tables=writer.tables,
            tables_found=self._tables - left_out.menu_tables,
            left_out_percent=min(99, max(1, round(100 * missing / self._length))) if missing else 0,
            left_out=left_out.counts,
            left_out_headings=left_out.headings,
            hidden=hidden,
            is_loading=unfilled.is_loading(),
            empty_folds=unfilled.empty_folds(),
            next_page=self._next_page,
        )


def _length(blocks: list[Block]) -> int:
    return sum([len(block.text) for block in blocks])
