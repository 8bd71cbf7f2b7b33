"""How a slide is laid out, whichever program made it."""

from collections import Counter

from webken.extract.office.blocks import Block, Paragraph, aside_block, write_line
from webken.extract.office.spans import Span
from webken.model.receipts import OfficeItem


class Slides:
    def __init__(self, counts: Counter[OfficeItem]) -> None:
        self.blocks: list[Block] = []
        self._counts = counts
        self._number = 0
        self._said = {""}

    def add(
        self, title: list[Span], body: list[Block], notes: list[Block], repeated: list[str], *, is_hidden: bool
    ) -> None:
        """`repeated` is the Markdown of footers and the like, which is given on the first slide that has it."""
        self._number += 1
        name = f"Slide {self._number}"
        if is_hidden:
            self._counts["hidden slides"] += 1
            name += " (hidden)"
        if any(span.text.strip() for span in title):
            name += ": "
        self.blocks += [Paragraph([Span(name), *title], heading=2, anchor=f"slide-{self._number}"), *body]
        for text in repeated:
            if text not in self._said:
                self._said.add(text)
                self.blocks.append(aside_block("Slide footer or background", text))
        if write_line(notes):
            self.blocks += [aside_block("Speaker notes"), *notes]
