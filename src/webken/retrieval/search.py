"""One query against some indexes: words first, and meaning where words leave doubt."""

import asyncio
from collections.abc import Callable, Sequence
from itertools import islice

from webken.context import Context
from webken.passages.closeness import Closeness
from webken.passages.hits import Hit, Match, ModelTrouble, Ranking
from webken.passages.pieces import Entry
from webken.passages.queries import Query, parse_query
from webken.passages.ranking import Candidates, rank
from webken.passages.runs import is_english
from webken.retrieval.meaning import Effort, Searched, measure_closeness
from webken.retrieval.model import RankingModel
from webken.store.database import Database
from webken.store.pieces import EVERY_PIECE, Found, find_candidates, first_entries, section_of

_SAMPLE = 30
# Only the best hits can be shown, so only they need the rest of their sections.
_COMPLETED = 40


async def find_passages(
    context: Context,
    text: str,
    indexes: Sequence[Database],
    *,
    defining: Sequence[Entry] = (),
    within: range = EVERY_PIECE,
    is_allowed: Callable[[str], bool] = lambda source: True,
    effort: Effort = Effort.SITE,
) -> Ranking:
    """`defining` is what is known to define the symbol that is asked for. `is_allowed` is given a piece's source."""
    query = parse_query(text)
    searched = []
    for index in indexes:
        found = await asyncio.to_thread(find_candidates, index, query, within)
        allowed = {piece: entry for piece, entry in found.entries.items() if is_allowed(entry.source)}
        searched.append(Searched(index, within, found._replace(entries=allowed)))

    def ranked(closeness: Closeness) -> Ranking:
        return rank(query, *(_candidates(each.found) for each in searched), defining=defining, closeness=closeness)

    ranking = await asyncio.to_thread(ranked, Closeness())
    is_settled = ranking.match in (Match.DEFINITION, Match.WORDS)
    if effort is not Effort.WORDS and not is_settled and await asyncio.to_thread(_has_meaning, query, searched):
        outcome = await measure_closeness(context, query, ranking, searched, effort)
        if isinstance(outcome, ModelTrouble):
            ranking = ranking._replace(model_trouble=context.shared(RankingModel).news_of(outcome))
        elif outcome.pieces:
            pieces = {entry: near for entry, near in outcome.pieces.items() if is_allowed(entry.source)}
            ranking = await asyncio.to_thread(ranked, outcome._replace(pieces=pieces))
    return ranking._replace(hits=await asyncio.to_thread(_completed, ranking.hits[:_COMPLETED], indexes))


def _candidates(found: Found) -> Candidates:
    return Candidates(list(found.entries.values()), found.holders, found.size)


def _has_meaning(query: Query, searched: list[Searched]) -> bool:
    """To the model, which knows English prose. A symbol that is not there has no near miss."""
    if not query.plain_words or 2 * sum(map(str.isascii, query.plain_words)) <= len(query.plain_words):
        return False
    sample = []
    for each in searched:
        sample += [
            *islice(each.found.entries.values(), _SAMPLE),
            *first_entries(each.database, each.within, _SAMPLE // 3),
        ]
    return bool(sample) and is_english(entry.piece.text for entry in sample)


def _completed(hits: list[Hit], indexes: Sequence[Database]) -> list[Hit]:
    completed = []
    for hit in hits:
        piece = hit.entry.piece
        whole = hit is hits[0] or hit.defines or piece.is_only_term
        if whole or not piece.is_first:
            sections = (section_of(index, hit.entry, whole=whole) for index in indexes)
            hit = hit._replace(section=next(filter(None, sections), ()))
        completed.append(hit)
    return completed
