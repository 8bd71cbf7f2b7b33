"""web_docs' reply: which source and version answered, and with what."""

from webken.facts.docs import DocsData, LookedUp, Miss
from webken.libraries.entries import Library
from webken.libraries.versions import covers
from webken.model.errors import Error
from webken.model.result import QUERY_CHARS, Budget, Part, Reply
from webken.model.text import Call, Quote, shorten
from webken.present.allocator import most_that_fit
from webken.present.audience import Audience
from webken.present.docs_site import show_site
from webken.present.excerpts import fits_whole, show_excerpt

_LISTED = 10
_OTHERS_NAMED = 3
_MISSES = {
    Miss.NOTHING_ON_SITE: "Nothing on its own docs site matches.",
    Miss.NO_SUCH_LIBRARY: "None of Context7's libraries is plainly that one.",
}


def present(found: LookedUp, audience: Audience) -> Reply[DocsData]:
    notes, closing = _notes(found), audience.id_line(found.data.id)
    room = audience.budget(QUERY_CHARS if found.has_query else None).less(*notes, closing)
    if found.site:
        parts = show_site(found.site, found.data, room, audience)
    elif found.data.library_id:
        parts = _from_context7(found, room, audience)
    else:
        parts = _libraries(found.data.libraries, room, audience)
    return Reply([*notes, *parts, closing], found.data)


def _notes(found: LookedUp) -> list[str]:
    data, notes = found.data, []
    if data.package:
        notes.append(f"This project uses {found.name} {data.package.version}.")
    for miss in found.misses:
        notes.append(f"Its own docs site did not answer: {miss.message}" if isinstance(miss, Error) else _MISSES[miss])
    if found.site:
        notes.append(_on_version(found, "The site's docs"))
    elif found.asked_id:
        if others := [each.id for each in data.libraries if not f"{found.asked_id}/".startswith(f"{each.id}/")]:
            notes.append(f"Other libraries of that name: {', '.join(others[:_OTHERS_NAMED])}.")
        moved = f", to which {found.asked_id} has moved" if data.library_id != found.asked_id else ""
        notes += [f"From Context7's {data.library_id}{moved}.", _on_version(found, "These docs")]
    return notes


def _on_version(found: LookedUp, subject: str) -> str:
    answering, wanted = found.data.version, found.wanted_version
    if not answering:
        lacking = f"Warning: no docs for {wanted} were found. {subject} are the current ones, and may differ."
        return lacking if wanted else ""
    if wanted and not covers(answering, wanted):
        return f"Warning: {subject.lower()} are for version {answering}, not {wanted}."
    return f"{subject} are for version {answering}."


def _from_context7(found: LookedUp, room: Budget, audience: Audience) -> list[Part]:
    if not (selection := found.selection):
        return ["Nothing there matches the query. Try other words."]
    file = None if fits_whole(selection, room) else audience.file_for_recall(found.data.markdown)
    parts, excerpt = show_excerpt(selection, room, audience.spell, file)
    found.data.next_offset, found.data.file = excerpt.next_offset, str(file) if file else None
    return parts


def _libraries(libraries: list[Library], room: Budget, audience: Audience) -> list[Part]:
    if not libraries:
        return ["Context7 has no library of that name. Give its docs site's URL as `library`."]
    hint = f"Ask one: {audience.spell(Call('web_docs', {'library': libraries[0].id, 'query': '...'}))}"

    def listing(count: int) -> list[Part]:
        label = f"The first {count} of {len(libraries)} libraries:" if count < len(libraries) else "Matching libraries:"
        return [label, Quote("Context7", list_libraries(libraries[:count])), hint]

    return most_that_fit(room, min(len(libraries), _LISTED), listing, least=1)


def list_libraries(libraries: list[Library]) -> str:
    return "\n".join(map(_row, libraries))


def _row(library: Library) -> str:
    figures = {"trust": library.trust_score, "benchmark": library.benchmark_score, "snippets": library.snippet_count}
    facts = [f"{name} {value:g}" for name, value in figures.items() if value is not None]
    if library.versions:
        facts.append(f"versions {shorten(' '.join(library.versions), 100)}")
    about = shorten(": ".join(filter(None, (library.name, library.description))), 160)
    return f"- {library.id} {about} ({', '.join(facts)})" if facts else f"- {library.id} {about}"
