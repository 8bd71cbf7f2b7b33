"""Showing ranked passages within a budget."""

from webken.model.document import Document
from webken.model.result import Budget, Part
from webken.model.text import Quote
from webken.passages.outline import outline_of
from webken.passages.passage import Passage
from webken.passages.ranking import rank
from webken.passages.windows import mended

Candidate = Passage


def candidates_in(document: Document, source: str, query: str, start: int, stop: int) -> list[Candidate]:
    outline = outline_of(document)
    return [
        Passage(
            path=[each.title for each in chunk.section.lineage] if chunk.section else [],
            url=f"{source}#{chunk.section.anchor}" if chunk.section else source,
            text=mended(outline.layout, chunk.start, chunk.end).strip(),
            start=chunk.start,
            end=chunk.end,
        )
        for chunk in rank(outline, query)[:30]
        if start <= chunk.start < stop
    ]


def show_passages(
    candidates: list[Candidate], source: str, budget: Budget, more: str
) -> tuple[list[Part], list[Passage]]:
    room = budget.less(Quote(source, ""), more)
    shown: list[Passage] = []
    texts = []
    for passage in candidates:
        text = f"[{' > '.join(passage.path)}] {passage.url}\n\n{passage.text}\n"
        if room.holds(text) or not shown:
            shown.append(passage)
            texts.append(text)
            room = room.less(text)
    return [Quote(source, "\n".join(texts)), more], shown
