"""web_docs' reply: which source and version answered, and with what."""

from webken.facts.docs import DocsData, LookedUp, Miss
from webken.libraries.entries import Library, list_libraries
from webken.libraries.versions import covers
from webken.model.result import QUERY_CHARS, Budget, Part, Reply
from webken.model.text import Call, Quote, shorten
from webken.passages.hits import Ranking
from webken.present.allocator import most_that_fit
from webken.present.audience import Audience
from webken.present.docs_package import name_package, package_status, show_overview
from webken.present.docs_site import show_site, site_status
from webken.present.excerpts import fits_whole, show_excerpt
from webken.present.ranking_model import trouble_note

_LISTED = 10
_OTHERS_NAMED = 3
_LONGEST_CAUSE = 200
_MISSES = {
    Miss.FILES_FAILED: "Its own files were not read:",
    Miss.SITE_FAILED: "Its own docs site did not answer:",
    Miss.CONTEXT7_FAILED: "Context7 did not answer:",
    Miss.NO_SUCH_LIBRARY: "None of Context7's libraries is plainly that one.",
}


def present(found: LookedUp, audience: Audience) -> Reply[DocsData]:
    data, notes, closing = found.data, _notes(found), audience.id_line(found.data.id)
    room = audience.budget(QUERY_CHARS if found.query else None).less(*notes, closing)
    parts: list[Part]
    if found.site and not found.files and not data.library_id:
        parts = show_site(found.site, data, room, audience)
    elif found.ranking and found.ranking.hits:
        parts = _passages(found, found.ranking, room)
    elif found.files and not found.query:
        parts, data.markdown = show_overview(found.files, found.name, room, audience)
    elif found.selection or (data.library_id and not found.files):
        parts = _from_context7(found, room, audience)
    elif found.files:
        parts = ["Nothing that was read matches the query. Try other words.", trouble_note(found.files.ranking)]
    else:
        parts = _libraries(data.libraries, room, audience)
    return Reply([*notes, *parts, closing], data)


def _notes(found: LookedUp) -> list[str]:
    """Each source that was asked, with its version and age."""
    data, notes = found.data, []
    if found.used:
        notes.append(f"This project uses {name_package(found.used, is_standard=found.is_standard)}.")
    if found.files:
        notes.append(package_status(found.files))
    for miss, error in found.misses.items():
        notes.append(f"{_MISSES[miss]} {shorten(error.message, _LONGEST_CAUSE)}" if error else _MISSES[miss])
    if site := found.site:
        if found.files or data.library_id:
            label = "From" if site.ranking.hits else "Nothing matches on"
            notes.append(f"{label} its docs site, {shorten(site.root, 200)}. {site_status(site)}")
        if site.ranking.hits or not (found.files or data.library_id):
            notes.append(_on_version(site.version, found.wanted_version, "The site's docs", "of an unknown version"))
    if found.asked_id:
        if others := [each.id for each in data.libraries if not f"{found.asked_id}/".startswith(f"{each.id}/")]:
            notes.append(f"Other libraries of that name: {', '.join(others[:_OTHERS_NAMED])}.")
        moved = f", to which {found.asked_id} has moved" if data.library_id != found.asked_id else ""
        has_others = bool(found.files or found.site)
        notes.append(f"From Context7's {data.library_id}{moved}{', asked just now' if has_others else ''}.")
        subject = "Context7's docs" if has_others else "These docs"
        notes.append(_on_version(found.context7_version, found.wanted_version, subject, "the current ones"))
    return notes


def _on_version(answering: str | None, wanted: str | None, subject: str, if_unnamed: str) -> str:
    if not answering:
        lacking = f"Warning: no docs for {wanted} were found. {subject} are {if_unnamed}, and may differ."
        return lacking if wanted and wanted != "latest" else ""
    if wanted and wanted != "latest" and not covers(answering, wanted):
        return f"Warning: {subject.replace('The', 'the')} are for version {answering}, not {wanted}."
    return f"{subject} are for version {answering}."


def _passages(found: LookedUp, ranking: Ranking, room: Budget) -> list[Part]:
    # Imported here, so that asking Context7 never pays for ranking.
    from webken.present.passages import as_markdown, show_passages

    data, hint = found.data, "Best first. To read a definition or a section whole, ask for its name."
    if found.files and not (found.site or data.library_id):
        source = f"package {found.files.copy.package.name}"
        if found.files.copy.package.docs_url and not found.misses:
            hint += " For its guides, use `via` site."
    else:
        source = f"docs of {found.name}"
    parts, data.passages = show_passages(ranking, source, room, hint, places="anchor")
    data.markdown = as_markdown(data.passages)
    if data.site:
        data.site.passages = [each for each in data.passages if "://" in each.url]
    return parts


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
