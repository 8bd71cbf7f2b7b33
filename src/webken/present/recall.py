"""web_recall's reply."""

from webken.facts.recall import RecallData, Recalled
from webken.model.result import QUERY_CHARS, Reply
from webken.model.text import Call, Quote, shorten
from webken.present.audience import Audience
from webken.present.data import show_selection
from webken.present.passages import show_passages
from webken.present.ranking_model import trouble_note

_SOURCE = "earlier results"
_HINT = "Best first. To read more, pass a URL as `item`, with `offset` (after @)."
_ONLY_MEMORY = "The cache is locked or cannot be opened, so only what this session holds in memory was searched."
_SCOPES = {
    "result": "this result",
    "session": "this session's fetch, search and docs results",
    "project": "this project's fetch, search and docs results",
}


def present(recalled: Recalled, audience: Audience) -> Reply[RecallData]:
    data = recalled.data
    if selection := recalled.selection:
        notice = "Recalled as it was when it was read."
        budget = audience.budget(QUERY_CHARS if selection.has_query else None)
        parts, excerpt = show_selection(selection, budget.less(notice), audience.spell)
        data.passages, data.next_offset = excerpt.passages, excerpt.next_offset
        return Reply([notice, *parts], data)
    if not recalled.ranking:
        call = audience.spell(Call("web_recall", {"id": data.id, "item": 0}))
        return Reply([f"This result has {len(data.items)} items. Choose one: {call}", listing(data.items)], data)
    note = f"{recalled.unindexed} pages are not searchable yet; a later call carries on." if recalled.unindexed else ""
    if recalled.scope == "memory":
        note = f"{_ONLY_MEMORY} {note}".strip()
    if not recalled.ranking.hits:
        nothing = f"No passage of {_SCOPES[recalled.scope]} matches the query. Try other words, or web_search."
        return Reply([nothing, note, trouble_note(recalled.ranking)], data)
    room = audience.budget(QUERY_CHARS).less(note)
    parts, data.passages = show_passages(recalled.ranking, _SOURCE, room, _HINT, places="offset")
    return Reply([*parts, note], data)


def listing(items: list[str]) -> Quote:
    return Quote(
        _SOURCE, "\n".join(f"{index}: {shorten(name, 200) or '(not kept)'}" for index, name in enumerate(items))
    )
