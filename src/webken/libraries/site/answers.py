"""Which of a site's passages an answer may hold, and whether they settle the query."""

from webken.context import Context
from webken.libraries.site.catalog import Facts
from webken.libraries.site.scope import is_in_folder, is_under, path_in
from webken.libraries.site.variants import may_yield
from webken.passages.hits import Hit, Match, Ranking
from webken.passages.queries import Query, parse_query
from webken.policy.urls import parse_url

_TOO_SHORT_TO_TELL = 30
_WORTH_IN_FOLDER = 1.25


def vetted(context: Context, facts: Facts, query: str, ranking: Ranking) -> Ranking:
    """Without the site's pages that may not be read now, and with each of its passages once.

    A section of a print page, a translation or a private module gives its place to the real page's.
    """
    sources = {hit.entry.source for hit in ranking.hits if is_under(facts.root, hit.entry.source)}
    # Another session, under other rules, may have indexed the page.
    barred = {source for source in sources if not context.gate.decide(parse_url(source), "read").allowed}
    yielding = {source for source in sources if may_yield(path_in(facts.root, source), facts.language)}
    hits = _without_surroundings([hit for hit in ranking.hits if hit.entry.source not in barred], query)
    real = {_words(hit): hit for hit in reversed(hits) if hit.entry.source not in yielding}
    kept: dict[tuple[str, str], Hit] = {}
    for hit in hits:
        original = real.get(_words(hit), hit)
        kept.setdefault(_words(hit), original if hit.entry.source in yielding else hit)
    return ranking._replace(hits=list(kept.values()))


def _without_surroundings(hits: list[Hit], query: str) -> list[Hit]:
    """Footers and banners share a word with many queries. One stays if it has more of them than any content does."""
    words = parse_query(query).words.values()

    def held(hit: Hit) -> int:
        text = f"{hit.entry.title} {hit.entry.body}"
        return sum(all(f" {term} " in text for term in terms) for terms in words)

    most = max((held(hit) for hit in hits if not hit.entry.piece.is_outside), default=0)
    return [hit for hit in hits if not hit.entry.piece.is_outside or hit.defines or held(hit) > most]


def favouring(folder: str | None, ranking: Ranking) -> Ranking:
    """The part of the site that the caller pointed at wins a close contest, though never against a definition."""
    if not folder or ranking.match is Match.DEFINITION:
        return ranking

    def favoured(hit: Hit) -> Hit:
        paragraphs = [each._replace(score=each.score * _WORTH_IN_FOLDER) for each in hit.paragraphs]
        return hit._replace(paragraphs=paragraphs, score=hit.score * _WORTH_IN_FOLDER)

    hits = [favoured(hit) if is_in_folder(folder, hit.entry.source) else hit for hit in ranking.hits]
    return ranking._replace(hits=sorted(hits, key=lambda hit: (not hit.defines, -hit.score)))


def _words(hit: Hit) -> tuple[str, str]:
    """What is short may be the same by chance, as two functions' `Returns: None` are."""
    entry = hit.entry
    return (entry.title if len(entry.body) > _TOO_SHORT_TO_TELL else " ".join(entry.piece.path[-2:])), entry.body


def clearly_answers(query: Query, ranking: Ranking, *, strictly: bool = False) -> bool:
    """For a site whose other pages are unknown: a mention in passing is not enough, so the headings must agree."""
    if not ranking.hits or ranking.match is Match.WEAK:
        return False
    if ranking.match is Match.DEFINITION:
        return True
    best = ranking.hits[0].entry
    headings = f"{best.title} {best.context}"
    named = sum(all(f" {term} " in headings for term in terms) for terms in query.words.values())
    if strictly or ranking.match is Match.LIKELY:
        return named > len(query.words) / 2
    return named > 0
