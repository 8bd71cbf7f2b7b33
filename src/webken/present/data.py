"""Showing a Selection that may be data: matching rows or records, a value at a path, a shape, or first rows."""

from dataclasses import replace
from pathlib import Path

from webken.extract.text import fence
from webken.facts.data import Answer, Operation, Overview, TableStart
from webken.facts.selection import Selection
from webken.model.result import Budget, Part, render
from webken.model.text import Quote, Speller, counted
from webken.passages.hits import Match, Ranking
from webken.present.allocator import Shown, most_that_fit
from webken.present.excerpts import Excerpt, fits_whole, show_excerpt
from webken.present.matches import show_matches

_LEAST_ROOM_FOR_BOTH = 2_000
# Leaving out the best passage must not promote those that were too poor to show beside it.
_LEAST_SHARE_OF_BEST = 0.45


def show_selection(selection: Selection, budget: Budget, spell: Speller, file: Path | None = None) -> Shown[Excerpt]:
    """`file` holds the whole Document."""
    view, shown = selection.data, None
    if isinstance(view, Answer):
        return _answer(selection, view, budget, spell)
    if isinstance(view, Operation):
        return _operation(selection, view, budget, spell)
    if view is None or fits_whole(selection, budget):
        return show_excerpt(selection, budget, spell, file)
    if isinstance(view, TableStart) and selection.is_continued:
        header: list[Part] = ["Its columns:", Quote(selection.source, view.header)]
        header = header if view.header and budget.share(4).holds(render(header)) else []
        parts, excerpt = show_excerpt(selection, budget.less(*header), spell, file)
        return Shown([*header, *parts], excerpt)
    saved = f"Whole document: {file}" if file else ""
    if isinstance(view, Overview):
        shown = _overview(selection, view, budget.less(saved), spell)
    else:
        shown = _first_rows(selection, view, budget.less(saved), spell)
    return Shown([*shown.parts, saved], shown.data) if shown else show_excerpt(selection, budget, spell, file)


def _answer(selection: Selection, answer: Answer, budget: Budget, spell: Speller) -> Shown[Excerpt]:
    """In a Document with more than tables, the rows share the budget with the best passages."""
    if not (selection.ranking and selection.ranking.hits):
        return show_matches(selection, answer, budget, spell)
    rows = show_matches(selection, answer, budget.share(2), spell)
    others = _beside_rows(selection.ranking, answer, {passage.start for passage in rows.data.passages})
    is_answered = any(matched.is_exact for matched in answer.matched)
    if not others.hits or (is_answered and others.match is Match.WEAK):
        return show_matches(selection, answer, budget, spell)
    if budget.chars < _LEAST_ROOM_FOR_BOTH:
        if is_answered and others.match is Match.LIKELY:
            return show_matches(selection, answer, budget, spell)
        return show_excerpt(selection, budget, spell)
    parts, excerpt = show_excerpt(replace(selection, ranking=others), budget.less(*rows.parts), spell)
    excerpt.text, excerpt.passages = f"{rows.data.text}\n\n{excerpt.text}", rows.data.passages + excerpt.passages
    return Shown([*rows.parts, *parts], excerpt)


def _beside_rows(ranking: Ranking, answer: Answer, shown: set[int]) -> Ranking:
    """Without the passages that would repeat what starts at `shown`, or list other rows of a table that answered."""
    tables, spans = [], []
    for matched in answer.matched:
        entries = [entry for entry in matched.entries if entry.start in shown and entry.is_whole]
        if entries and matched.is_exact and matched.span:
            tables.append(matched.span)
        else:
            spans += [(entry.start, entry.end) for entry in entries]

    def is_new(start: int, end: int) -> bool:
        if any(start < last and first < end for first, last in tables):
            return False
        return 2 * sum(max(min(end, last) - max(start, first), 0) for first, last in spans) <= end - start

    hits = []
    for hit in ranking.hits:
        at = hit.entry.piece.start
        paragraphs = [each for each in hit.paragraphs if is_new(at + each.start, at + each.end)]
        score = max((each.score for each in paragraphs), default=0)
        names_it = hit.defines or any(each.has_symbol for each in paragraphs)
        if paragraphs and (names_it or score >= _LEAST_SHARE_OF_BEST * ranking.hits[0].score):
            hits.append(hit._replace(paragraphs=paragraphs, score=score))
    return ranking._replace(hits=sorted(hits, key=lambda hit: -hit.score))


def _operation(selection: Selection, operation: Operation, budget: Budget, spell: Speller) -> Shown[Excerpt]:
    """The other passages get what room it leaves, in case it is the wrong one."""
    ranking = selection.ranking
    if not ranking or budget.chars < _LEAST_ROOM_FOR_BOTH:
        return show_excerpt(selection, budget, spell)
    own = replace(selection, section=operation.section, start=operation.start, stop=operation.stop, ranking=None)
    parts, excerpt = show_excerpt(own, Budget(*(have * 3 // 4 for have in budget)), spell)
    others = [hit for hit in ranking.hits if not excerpt.start < hit.entry.piece.end <= excerpt.end]
    if others:
        rest = show_excerpt(replace(selection, ranking=ranking._replace(hits=others)), budget.less(*parts), spell)
        parts += rest.parts
        excerpt.text, excerpt.passages = f"{excerpt.text}\n{rest.data.text}", rest.data.passages
    return Shown(parts, excerpt)


def _overview(selection: Selection, overview: Overview, budget: Budget, spell: Speller) -> Shown[Excerpt] | None:
    text = fence(overview.text, overview.language)
    parts: list[Part] = [
        Quote(selection.source, f"{overview.path or '/'}\n{text.rstrip()}"),
        "That is the whole value.",
    ]
    if overview.text and budget.holds(render(parts)):
        return Shown(parts, Excerpt(text, selection.start, selection.stop))
    if not overview.shape:
        return None
    lines = overview.shape.split("\n")
    how = "Pass a path as `section`, or ask" if selection.again.tool == "web_fetch" else "Ask"
    onward = spell(selection.again.changed(section=selection.section, offset=overview.start))
    size = selection.stop - selection.start

    def lay_out(count: int) -> list[Part]:
        shape = "\n".join(lines[:count] if count == len(lines) else [*lines[:count], "…"])
        return [
            f"Its shape, in which * is any index or key (the text has {size:,} characters):",
            Quote(selection.source, shape),
            f"{how} with `query` for whole records. Continue with the text itself: {onward}",
        ]

    if not budget.holds(render(lay_out(1))):
        return None
    parts = most_that_fit(budget, len(lines), lay_out)
    return Shown(parts, Excerpt(overview.shape, selection.start, overview.start, overview.start))


def _first_rows(selection: Selection, table: TableStart, budget: Budget, spell: Speller) -> Shown[Excerpt] | None:
    def text_of(count: int) -> str:
        return fence("\n".join(filter(None, [table.header, *(row for row, _ in table.rows[:count])])), "csv")

    def lay_out(count: int) -> list[Part]:
        onward = spell(selection.again.changed(section=selection.section, offset=table.rows[count][1]))
        return [
            Quote(selection.source, f"{table.above}\n\n{text_of(count)}".strip()),
            f"The first {counted(count, 'row')}. Ask with `query`, by words or column=value. Continue: {onward}",
        ]

    fitting = [count for count in range(1, len(table.rows)) if budget.holds(render(lay_out(count)))]
    if not fitting:
        return None
    end = table.rows[fitting[-1]][1]
    return Shown(lay_out(fitting[-1]), Excerpt(text_of(fitting[-1]), 0, end, end))
