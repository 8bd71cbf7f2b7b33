"""Showing what a search found within a budget: syntheses, the list of sources, and passages of the pages read."""

from collections.abc import Mapping, Sequence

from webken.model.document import Document
from webken.model.result import Budget, Part, render
from webken.model.text import Call, Quote, Speller, shorten
from webken.passages.outline import outline_of
from webken.passages.windows import window
from webken.searching.findings import Search, Source
from webken.searching.sources import page_key
from webken.tools.search import SearchData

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


def show_results(data: SearchData, pages: Mapping[str, Document], budget: Budget, spell: Speller) -> list[Part]:
    """`pages` are the sources that were read, by URL. Each gets the passages that are shown."""
    recall = spell(Call("web_recall", {"id": data.id} | ({"item": 0} if pages and len(data.searches) == 1 else {})))
    head, closing = _head(data, budget.share(2)), f"id: {data.id}"
    room = budget.less(*head, closing, _cut_notice(budget.chars, budget.chars, 999, recall))

    syntheses, is_whole = _syntheses(data.searches, room.share(3 if pages else 2) if data.sources else room)
    room = room.less(*syntheses)
    entries = _entries(data.sources, (room.share(3) if pages else room).less(Quote(data.provider, "")))
    listing: list[Part] = [Quote(data.provider, "\n\n".join(entries))] if entries else []
    passages = _passages(data, pages, room.less(*listing))

    whole = [_entry(number, source, _excerpts(source)) for number, source in enumerate(data.sources, 1)]
    notice = ""
    if entries != whole or not is_whole:
        total = sum(map(len, whole)) + sum(len(each.synthesis.text) for each in data.searches if each.synthesis)
        shown = sum(map(len, entries)) + sum(len(part.text) for part in syntheses if isinstance(part, Quote))
        notice = _cut_notice(shown, total, len(whole) - len(entries), recall)
    return [*head, *syntheses, *listing, *passages, notice, closing]


def _cut_notice(shown: int, total: int, left_out: int, recall: str) -> str:
    sources = f", without the last {_count(left_out, 'source')}" if left_out else ""
    return f"Shortened to {shown} of {total} characters{sources}. All of it: {recall}"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _head(data: SearchData, room: Budget) -> list[str]:
    """Who answered, then as many as fit of: what failed, what was not applied, and which query found what."""
    first = f"{_count(len(data.sources), 'source')} from {data.provider}."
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
    kept = len(lines)
    while kept and not room.holds(render([first, *lines[:kept]])):
        kept -= 1
    return [first, *lines[:kept], f"No room for {_count(len(lines) - kept, 'further note')}." * (kept < len(lines))]


def _syntheses(searches: Sequence[Search], room: Budget) -> tuple[list[Part], bool]:
    """Also whether all of them are whole."""
    written = [(search, search.synthesis) for search in searches if search.synthesis]
    parts: list[Part] = []
    is_whole = True
    for index, (search, synthesis) in enumerate(written):
        subject = f' for "{shorten(search.query, _LONGEST_QUERY)}"' if len(searches) > 1 else ""
        label = f"A model's synthesis{subject} ({synthesis.model}), not the sources' own words:"
        text = _start_of(synthesis.text, room.share(len(written) - index).less(label, Quote(search.provider, "")))
        is_whole &= text == synthesis.text
        if text:
            parts += [label, Quote(search.provider, text)]
            room = room.less(*parts[-2:])
    return parts, is_whole


def _heading(source: Source) -> str:
    return f"{source.title}{f' ({source.date})' if source.date else ''}\n{source.url}"


def _entry(number: int, source: Source, excerpts: str) -> str:
    return f"[{number}] {_heading(source)}\n{excerpts}".rstrip()


def _excerpts(source: Source) -> str:
    return "\n".join(source.excerpts)


def _entries(sources: Sequence[Source], room: Budget) -> list[str]:
    """Titles and URLs come first. Excerpts share the rest, shortest first, so that long ones get what is spare."""
    listed: list[Source] = []
    for number, source in enumerate(sources, 1):
        if not (left := room.less(_as_marked(_entry(number, source, "")), " ")).holds(""):
            break
        listed.append(source)
        room = left
    texts = [_excerpts(source) for source in listed]
    # With too little for all, the best sources get something worth reading.
    sharing = sorted(range(min(len(texts), room.chars // (2 * _LEAST_EXCERPT))), key=lambda index: len(texts[index]))
    shown = [""] * len(texts)
    for done, index in enumerate(sharing):
        shown[index] = _start_of(texts[index], room.share(len(sharing) - done))
        room = room.less(_as_marked(shown[index]))
    return [_entry(index + 1, source, shown[index]) for index, source in enumerate(listed)]


def _as_marked(text: str) -> str:
    """Marking lengthens text that holds our own tag."""
    return Quote("", text).marked().partition("\n")[2].rpartition("\n")[0]


def _start_of(text: str, room: Budget) -> str:
    if room.holds(_as_marked(text)):
        return text
    text = text[: max(room.chars, 0) * 2]
    layout, inner = outline_of(Document(markdown=text)).layout, room.less(_GAP, " ")
    while inner.chars >= _LEAST_EXCERPT:
        start = window(layout, 0, len(text), inner).text.rstrip()
        # A closing fence must stand alone on its line.
        start += f"\n{_GAP.strip()}" if start.endswith(("```", "~~~", "|")) else _GAP
        if room.holds(_as_marked(start)):
            return start
        inner = inner._replace(chars=inner.chars * 4 // 5)
    return ""


def _passages(data: SearchData, pages: Mapping[str, Document], room: Budget) -> list[Part]:
    if not pages:
        return []
    # Imported here, so that a plain search never pays for ranking.
    from webken.passages.document_search import search
    from webken.tools.answers import show_passages

    read = [(number, source) for number, source in enumerate(data.sources, 1) if source.url in pages]
    closing = "To read more of a page, give its URL to web_fetch."
    no_room = "No room here for {} of the pages read; web_recall has them."
    room = room.less(closing, no_room)
    fitting = read[: max(room.chars, 0) // _LEAST_PASSAGES]
    parts: list[Part] = []
    for index, (number, source) in enumerate(fitting):
        key, document = page_key(source.url), pages[source.url]
        queries = [each.query for each in data.searches if any(page_key(one.url) == key for one in each.sources)]
        url = (document.url or source.url).partition("#")[0]
        ranking = search(" ".join(queries), [(document, url)])
        shown: list[Part] = [f"Source {number} was read, and no passage of it matches the query."]
        if ranking.hits:
            label = f"Passages of source {number}, best first:"
            share = room.share(len(fitting) - index).less(label)
            quoted, source.passages = show_passages(ranking._replace(missing=[]), url, share, "", places="anchor")
            shown = [label, *quoted]
        parts += shown
        room = room.less(*shown)
    return [*parts, no_room.format(len(read) - len(fitting)) if len(fitting) < len(read) else closing]
