"""Showing the rows or records that match a query, with their true counts."""

import re
from functools import partial

from webken.extract.text import fence
from webken.facts.data import Answer, Entry, Matched
from webken.facts.selection import Selection
from webken.model.result import Budget, Part, render
from webken.model.text import Quote, Speller, counted, shorten
from webken.passages.passage import Passage
from webken.present.allocator import Shown, fit, most_that_fit, share_out
from webken.present.excerpts import Excerpt

# Nobody can count along fifty commas, so a few wide rows are shown a column a line.
_WIDE_COLUMNS, _MOST_WIDE_ROWS = 12, 5
_FIRST_WORD = re.compile(r"^[\w.+-]{1,40}")
_MOST_TABLES = 5
_LEAST_CHARS_EACH = 700
_LONGEST_WORDS = 150


def show_matches(selection: Selection, answer: Answer, budget: Budget, spell: Speller) -> Shown[Excerpt]:
    tables = answer.matched[: min(_MOST_TABLES, max(budget.chars // _LEAST_CHARS_EACH, 1))]
    rest = answer.matched[len(tables) :]
    note = ""
    if count := sum(each.count for each in rest):
        note = (
            f"Not shown: {counted(count, 'matching row')} in {counted(len(rest), 'more table')}. Narrow with `section`."
        )
    sizes = [sum(len(entry.text) for entry in each.entries) for each in tables]
    shown = share_out(
        budget.less(note), sizes, lambda index, room: _Matches(selection, answer.query, tables[index], spell).show(room)
    )
    passages = [passage for each in shown for passage in each.data]
    parts = [*(part for each in shown for part in each.parts), note]
    text = "\n\n".join(part.text for part in parts if isinstance(part, Quote))
    start, end = (passages[0].start, passages[0].end) if passages else (0, 0)
    return Shown(parts, Excerpt(text, start, end, passages=passages))


class _Matches:
    def __init__(self, selection: Selection, query: str, matched: Matched, spell: Speller) -> None:
        self._selection, self._query, self._matched, self._spell = selection, query, matched, spell
        self._noun = matched.noun

    def show(self, budget: Budget) -> Shown[list[Passage]]:
        entries = self._matched.entries
        if not entries:
            return Shown(most_that_fit(budget, 1, self._nothing), [])
        is_few = len(entries) <= _MOST_WIDE_ROWS and len(self._matched.header) > _WIDE_COLUMNS
        if is_few and budget.holds(render(parts := self._parts(len(entries), by_column=True))):
            return Shown(parts, self._passages(entries))
        counts: list[int] = [0]

        def lay_out(count: int) -> list[Part]:
            counts.append(count)
            return self._parts(count)

        parts = most_that_fit(budget, len(entries), lay_out)
        if counts[-1]:
            return Shown(parts, self._passages(entries[: counts[-1]]))
        return fit(budget, partial(self._part_of, entries[0]))

    def _nothing(self, with_header: int) -> list[Part]:
        matched = self._matched
        advice = "Values are matched as they are written: try other words, `NAME>5` or `highest NAME`"
        read = self._spell(self._selection.again.changed(section=self._selection.section))
        parts: list[Part] = [f"{self._count_line()} {advice}, or look at the file: {read}"]
        if with_header and matched.opening:
            parts += ["Its columns:", Quote(self._selection.source, matched.opening.partition("\n")[0])]
        return parts

    def _count_line(self) -> str:
        line = self._counts()
        if phrase := self._matched.untested:
            line += (
                f' "{shorten(phrase, _LONGEST_WORDS)}" was taken as words, and nothing was compared with it.'
                " To compare, put the name of a column or key before it."
            )
        if self._matched.counts_parts and not self._matched.unknown:
            line += " Long values are split, and each part counts as a record."
        if count := self._matched.uncompared:
            line += f" Not compared: {counted(count, 'value')} in another form than 1234.5 or 2020-12-31."
        if count := self._matched.partial:
            line += (
                f" Left out: {counted(count, self._noun)} in which the text after = is only a part of the value."
                " To include them, ask for that text without the name."
            )
        return line

    def _counts(self) -> str:
        matched = self._matched
        words = shorten(", ".join(matched.words), _LONGEST_WORDS)
        scope = counted(matched.total, self._noun) + (" in this part" if matched.is_narrowed else "")
        missing = shorten(", ".join(matched.missing), _LONGEST_WORDS)
        if matched.unknown and not matched.entries:
            holder = "column" if matched.noun == "row" else "key"
            names = shorten(" or ".join(matched.unknown), _LONGEST_WORDS)
            return f"Could not test {missing}: no {holder} is called {names}."
        if missing and not matched.entries and matched.uncompared >= matched.total:
            return f"Could not test {missing} on any of {scope}."
        if missing and not matched.entries:
            return f"No match for {missing} in {scope}."
        if not matched.words:
            return f"The query names only columns, so here are the first of {scope}."
        if matched.dropped:
            every = shorten(", ".join(matched.words + matched.dropped), _LONGEST_WORDS)
            line = f"None of {scope} holds all of: {every}. {matched.count:,}"
        else:
            line = f"{matched.count:,} of {scope}" if matched.count else f"None of {scope}"
        line += " hold" if matched.count > 1 else " holds"
        line += f" all of: {words}." if len(matched.words) > 1 else f": {words}."
        if not missing:
            return line
        # A Markdown table is only a part of its document, whose other text may have the words.
        is_part = matched.noun == "row" and not matched.language
        return f"No row of this table has: {missing}. {line}" if is_part else f"No match for: {missing}. {line}"

    def _parts(self, count: int, *, by_column: bool = False) -> list[Part]:
        matched, selection = self._matched, self._selection
        shown, rest = matched.entries[:count], matched.entries[count:]
        notes = []
        if matched.skipped or matched.listed > count:
            notes.append(f"Shown: {matched.skipped + 1}-{matched.skipped + count}, best first.")
        if near := matched.listed - matched.count:
            notes.append(f"The list also has {counted(near, self._noun)} with only some of those words.")
        if not all(entry.is_whole for entry in shown):
            notes.append("A value shown as … is long: pass its path as `section`.")
        if rest:
            onward = selection.again.changed(query=self._query, section=selection.section, offset=rest[0].start)
            notes.append(f"Continue: {self._spell(onward)}")
        return [self._count_line(), Quote(selection.source, self._text(shown, by_column)), " ".join(notes)]

    def _text(self, entries: list[Entry], by_column: bool = False) -> str:
        matched = self._matched
        if matched.noun == "section":
            return "\n\n".join(each.text for each in entries)
        if matched.noun == "record":
            return "\n".join(f"{each.path or '/'}\n{fence(each.text, matched.language)}" for each in entries).rstrip()
        if by_column:
            text = "\n".join(fence(_by_column(matched.header, entry.cells), "text") for entry in entries)
        else:
            text = "\n".join(filter(None, [matched.opening, *(entry.text for entry in entries)]))
            text = fence(text, matched.language) if matched.language else text
        return f"## {matched.title}\n\n{text.rstrip()}" if matched.title else text.rstrip()

    def _part_of(self, entry: Entry, room: Budget) -> Shown[list[Passage]]:
        """Of one that is longer than the budget: the text around the first of the query's words."""
        size = max(min(room.chars, room.bytes, room.lines * 40) - 400, 40)
        lower = entry.text.lower()
        places = [at for word in self._matched.words if (at := lower.find(word.lower().strip('"*'))) >= 0]
        start = max(min(places, default=0) - size // 4, 0) if min(places, default=0) > size // 2 else 0
        text = f"{entry.path}\n{fence(_between_words(entry.text, start, start + size), 'text')}".strip()
        onward = self._spell(self._selection.again.changed(section=self._selection.section, offset=entry.start))
        note = f"This is only part of the best {self._noun}. Read it from its start: {onward}"
        return Shown([self._count_line(), Quote(self._selection.source, text), note], self._passages([entry]))

    def _passages(self, entries: list[Entry]) -> list[Passage]:
        source, title = self._selection.source, self._matched.title
        return [
            Passage(
                path=list(filter(None, [each.path or title])),
                url=source,
                text=each.text,
                start=each.start,
                end=each.end,
            )
            for each in entries
        ]


def _between_words(text: str, start: int, end: int) -> str:
    """Half of a number would pass for a number."""
    piece = text[start:end]
    if start:
        piece = "…" + _FIRST_WORD.sub("", piece)
    return _FIRST_WORD.sub("", piece[::-1])[::-1] + "…" if end < len(text) else piece


def _by_column(header: list[str], cells: list[str]) -> str:
    pairs = enumerate(zip(header + [""] * len(cells), cells, strict=False), 1)
    return "\n".join(f"{name or f'column {n}'}: {cell}".rstrip() for n, (name, cell) in pairs if name or cell)
