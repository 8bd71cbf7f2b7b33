"""web_search's reply: syntheses, the list of sources, and passages of the pages read."""

from collections.abc import Sequence
from functools import cache

from webken.facts.search import ReadSource, SearchData, Searched
from webken.model.result import DEFAULT_CHARS, QUERY_CHARS, Budget, Part, Reply
from webken.model.text import Call, Quote, counted, shorten
from webken.passages.layout import scan
from webken.passages.windows import window
from webken.present.allocator import Shown, fit, most_that_fit, share_out
from webken.present.audience import Audience
from webken.present.ranking_model import trouble_note
from webken.searching.findings import Search, Source
from webken.searching.sources import page_key

_CHARS_A_SOURCE = 1_000
_GAP = " […]"
_LEAST_EXCERPT = 80
_LEAST_PASSAGES = 400
_LONGEST_QUERY = 60


def as_markdown(search: Search) -> str:
    """All that one query found, as web_recall keeps it."""
    blocks = []
    if search.synthesis:
        blocks.append(f"## A model's synthesis ({search.synthesis.model})\n\n{search.synthesis.text}")
    for source in search.sources:
        blocks.append("\n\n".join([f"## {_heading(source)}", *source.excerpts]))
    return "\n\n".join(blocks) or (search.error["message"] if search.error else "No results.")


def present(searched: Searched, audience: Audience) -> Reply[SearchData]:
    data, read = searched.data, searched.read
    usual = DEFAULT_CHARS
    if not (read or any(each.synthesis for each in data.searches)):
        usual = min(max(_CHARS_A_SOURCE * len(data.sources), QUERY_CHARS), DEFAULT_CHARS)
    budget = audience.budget(usual)
    head, closing = _head(data, budget.share(2)), audience.id_line(data.id)
    whole = [_entry(number, source, _excerpts(source)) for number, source in enumerate(data.sources, 1)]
    total = sum(map(len, whole)) + sum(len(each.synthesis.text) for each in data.searches if each.synthesis)

    @cache
    def rest() -> str:
        data.file = str(audience.file_for_recall("\n\n".join(map(as_markdown, data.searches))) or "") or None
        item = 0 if read and len(data.searches) == 1 else None
        return data.file or audience.spell(Call("web_recall", {"id": data.id}).changed(item=item))

    def lay_out(room: Budget) -> Shown[bool]:
        syntheses, is_whole = _syntheses(data.searches, room.share(3 if read else 2) if data.sources else room)
        room = room.less(*syntheses)
        entries = _entries(data.sources, (room.share(3) if read else room).less(Quote(data.provider, "")))
        listing = Quote(data.provider, "\n\n".join(entries)) if entries else ""
        parts = [*syntheses, listing, *_passages(read, room.less(listing))]
        if entries == whole and is_whole:
            return Shown(parts, False)
        shown = sum(map(len, entries)) + sum(len(part.text) for part in syntheses if isinstance(part, Quote))
        without = f", without the last {counted(left, 'source')}" if (left := len(whole) - len(entries)) else ""
        return Shown([*parts, f"Shortened to {shown} of {total} characters{without}. All of it: {rest()}"], True)

    parts, data.shortened = fit(budget.less(*head, closing), lay_out)
    return Reply([*head, *parts, closing], data)


def _head(data: SearchData, room: Budget) -> list[Part]:
    """Who answered, then as many as fit of: what failed, what was not applied, and which query found what."""
    first = f"{counted(len(data.sources), 'source')} from {data.provider}."
    if not data.sources and not any(each.synthesis for each in data.searches):
        first = f"No results from {data.provider}. Try other words or fewer filters."
    numbers = {page_key(source.url): number for number, source in enumerate(data.sources, 1)}
    failures, found = [], []
    for search in data.searches if len(data.searches) > 1 else ():
        name = f'"{shorten(search.query, _LONGEST_QUERY)}"'
        if search.error:
            failures.append(f"{name}: {search.error['message']}")
        else:
            listed = ", ".join(str(numbers[page_key(source.url)]) for source in search.sources)
            found.append(f"{name}: {listed or 'no results'}")
    failures += [
        f"Source {n}: {each.read_error['message']}" for n, each in enumerate(data.sources, 1) if each.read_error
    ]
    lines = [*failures, *dict.fromkeys(note for search in data.searches for note in search.notes), *found]

    def listed_notes(count: int) -> list[Part]:
        lacking = f"No room for {counted(len(lines) - count, 'further note')}." if count < len(lines) else ""
        return [first, *lines[:count], lacking]

    return most_that_fit(room, len(lines), listed_notes)


def _syntheses(searches: Sequence[Search], room: Budget) -> tuple[list[Part], bool]:
    """Also whether all of them are whole."""
    written = [(search, search.synthesis) for search in searches if search.synthesis]

    def show(index: int, share: Budget) -> Shown[bool]:
        search, synthesis = written[index]
        subject = f' for "{shorten(search.query, _LONGEST_QUERY)}"' if len(searches) > 1 else ""
        label = f"A model's synthesis{subject} ({synthesis.model}), not the sources' own words:"
        text = _start_of(synthesis.text, share.less(label, Quote(search.provider, "")))
        return Shown([label, Quote(search.provider, text)] if text else [], text == synthesis.text)

    shown = share_out(room, [len(synthesis.text) for _, synthesis in written], show)
    return [part for each in shown for part in each.parts], all(each.data for each in shown)


def _heading(source: Source) -> str:
    return f"{source.title}{f' ({source.date})' if source.date else ''}\n{source.url}"


def _entry(number: int, source: Source, excerpts: str) -> str:
    return f"[{number}] {_heading(source)}\n{excerpts}".rstrip()


def _excerpts(source: Source) -> str:
    return "\n".join(source.excerpts)


def _entries(sources: Sequence[Source], room: Budget) -> list[str]:
    """Titles and URLs come first, and excerpts share the rest."""
    headings = [_entry(number, source, "") + "\n" for number, source in enumerate(sources, 1)]
    listed = most_that_fit(room, len(headings), lambda count: headings[:count])
    room = room.less(*listed)
    # With too little for all, the best sources get something worth reading.
    texts = [_excerpts(source) for source in sources[: min(len(listed), max(room.chars, 0) // (2 * _LEAST_EXCERPT))]]

    def show(index: int, share: Budget) -> Shown[str]:
        start = _start_of(texts[index], share)
        return Shown([start], start)

    shown = dict(enumerate(each.data for each in share_out(room, [len(text) for text in texts], show)))
    return [_entry(index + 1, sources[index], shown.get(index, "")) for index in range(len(listed))]


def _start_of(text: str, room: Budget) -> str:
    if room.holds(text):
        return text
    if (inner := room.less(_GAP, " ")).chars < _LEAST_EXCERPT:
        return ""
    text = text[: room.chars * 2]
    start = window(scan(text), 0, len(text), inner).text.rstrip()
    # A closing fence must stand alone on its line.
    return f"{start}\n{_GAP.strip()}" if start.endswith(("```", "~~~", "|")) else start + _GAP


def _passages(read: list[ReadSource], room: Budget) -> list[Part]:
    if not read:
        return []
    # Imported here, so that a plain search never pays for ranking.
    from webken.present.passages import show_passages

    fitting = read[: max(room.chars, 0) // _LEAST_PASSAGES]
    closing = "To read more of a page, give its URL to web_fetch."
    if len(fitting) < len(read):
        closing = f"No room here for {len(read) - len(fitting)} of the pages read; web_recall has them."

    def show(index: int, share: Budget) -> Shown[None]:
        page = fitting[index]
        if not page.ranking.hits:
            return Shown(
                [f"Source {page.number} was read, and no passage of it matches the query.", trouble_note(page.ranking)],
                None,
            )
        label, ranking = f"Passages of source {page.number}, best first:", page.ranking._replace(missing=[])
        quoted, page.source.passages = show_passages(ranking, page.url, share.less(label), "", places="anchor")
        return Shown([label, *quoted], None)

    shown = share_out(room.less(closing), [bool(page.ranking.hits) for page in fitting], show)
    return [*(part for each in shown for part in each.parts), closing]
