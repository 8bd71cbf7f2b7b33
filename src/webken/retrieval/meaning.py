"""How near each piece is to a query in meaning. Pieces get their vectors when a query needs them, likeliest first."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from heapq import nlargest, nsmallest
from itertools import islice
from typing import NamedTuple

from webken.context import Context
from webken.model.errors import Error
from webken.passages.closeness import Closeness
from webken.passages.hits import ModelTrouble, Ranking
from webken.passages.pieces import Entry
from webken.passages.queries import Query
from webken.passages.runs import runs_of
from webken.retrieval.model import RankingModel
from webken.store.database import Database
from webken.store.model_files import ModelFiles
from webken.store.pieces import Found, entries_by_id
from webken.store.vectors import best_cosines, nearness, pieces_without_vectors, store_vectors, stored_vectors
from webken.workers.embedding import embed, unknown_words
from webken.workers.pool import run_in_model_worker

_SHARE_OF_DEADLINE = 0.6
_BATCH_CHARS = 8_000
_SEEDS, _NEIGHBOURS = 10, 600
_NEAREST = 150
_MOST_UNKNOWN_SHARE = 0.4


class Effort(Enum):
    """How much one query may have embedded: amounts, not times, so that a slow machine answers the same.

    They count the characters that the model is given, which are about half of the text's.
    """

    WORDS = (0, 0, 0)
    ONE_OF_SEVERAL = (15_000, 0, 0)
    PAGE = (21_000, 5_000, 100_000)
    SITE = (80_000, 30_000, 200_000)

    def __init__(self, with_words: int, nearby: int, afterwards: int) -> None:
        self.with_words = with_words
        """Of the pieces that have its words."""
        self.nearby = nearby
        """Then of those around the nearest."""
        self.afterwards = afterwards
        """After the reply, for the sake of the next query."""


class Searched(NamedTuple):
    database: Database
    within: range
    found: Found


class _Key(NamedTuple):
    collection: int
    piece: int


async def measure_closeness(
    context: Context, query: Query, by_words: Ranking, searched: list[Searched], effort: Effort
) -> Closeness | ModelTrouble:
    """Of the candidates and of the nearest other pieces. Empty when the query is not in English, or time is up."""
    comparison = _Comparison(searched)
    background = context.shared(_Background)
    background.give_way()
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(context.deadline.remaining * _SHARE_OF_DEADLINE):
                files = await context.shared(RankingModel).files(context)
                if isinstance(files, ModelTrouble):
                    return files
                if not await _is_foreign(files, query, by_words.missing):
                    await comparison.run(files, query, by_words, effort)
                    background.start(comparison, files, effort.afterwards)
    except Error:
        context.shared(RankingModel).forget()
        return ModelTrouble.FAILED
    return await asyncio.to_thread(comparison.closeness)


async def _is_foreign(files: ModelFiles, query: Query, missing: list[str]) -> bool:
    """Many of its words are neither in the text nor known to the model."""
    doubtful = [word for word in query.plain_words if word in missing]
    most = _MOST_UNKNOWN_SHARE * len(query.plain_words)
    return len(doubtful) > most and len(await run_in_model_worker(unknown_words, files, doubtful)) > most


@dataclass
class _Comparison:
    searched: list[Searched]
    query: bytes = b""
    vectors: dict[_Key, bytes] = field(default_factory=dict)
    cosines: dict[_Key, float] = field(default_factory=dict)
    """Of each piece's nearest run."""
    embedded_chars: int = 0
    is_stopped: bool = False

    async def run(self, files: ModelFiles, query: Query, by_words: Ranking, effort: Effort) -> None:
        (self.query,) = await run_in_model_worker(embed, files, [query.text])
        await asyncio.to_thread(self._compare_stored)
        await self._embed(files, self._by_words(by_words), effort.with_words)
        await self.embed_nearby(files, effort.with_words + effort.nearby - self.embedded_chars)

    async def embed_nearby(self, files: ModelFiles, chars: int) -> None:
        if chars > 0 and not self.is_stopped:
            await self._embed(files, await asyncio.to_thread(self._neighbours), self.embedded_chars + chars)

    def closeness(self) -> Closeness:
        entries = self._entries(self._nearest(_NEAREST)) | self._candidates()
        vectors = {entry: self.vectors[key] for key, entry in entries.items() if key in self.cosines}
        if not vectors:
            return Closeness()
        return Closeness(nearness(self.query, vectors), max(self.cosines.values()))

    def _compare_stored(self) -> None:
        for collection, each in enumerate(self.searched):
            self._compare(collection, stored_vectors(each.database, each.within))

    def _compare(self, collection: int, vectors: dict[int, bytes]) -> None:
        keyed = {_Key(collection, piece): runs for piece, runs in vectors.items()}
        self.vectors |= keyed
        self.cosines |= best_cosines(self.query, keyed)

    def _candidates(self) -> dict[_Key, Entry]:
        return {
            _Key(collection, piece): entry
            for collection, each in enumerate(self.searched)
            for piece, entry in each.found.entries.items()
        }

    def _by_words(self, ranking: Ranking) -> dict[_Key, Entry]:
        """The best hits, then each collection's candidates by turns."""
        places = {entry: place for each in self.searched for place, entry in enumerate(each.found.entries.values())}
        places |= {hit.entry: place - len(ranking.hits) for place, hit in enumerate(ranking.hits)}
        return dict(sorted(self._candidates().items(), key=lambda item: places[item[1]]))

    def _neighbours(self) -> dict[_Key, Entry]:
        """An answer that has none of the query's words often stands near a piece that is about its subject."""
        seeds = self._nearest(_SEEDS)

        def distance(key: _Key) -> float:
            own = ((place, seed) for place, seed in enumerate(seeds, 2) if seed.collection == key.collection)
            return min((place * abs(key.piece - seed.piece) for place, seed in own), default=key.piece)

        waiting = [
            _Key(collection, piece)
            for collection, each in enumerate(self.searched)
            for piece in pieces_without_vectors(each.database, each.within)
        ]
        return self._entries(nsmallest(_NEIGHBOURS, waiting, key=distance))

    def _nearest(self, count: int) -> list[_Key]:
        known = self.cosines.copy()
        return nlargest(count, known, key=known.__getitem__)

    def _entries(self, keys: list[_Key]) -> dict[_Key, Entry]:
        found = [
            entries_by_id(each.database, [key.piece for key in keys if key.collection == collection])
            for collection, each in enumerate(self.searched)
        ]
        return {key: found[key.collection][key.piece] for key in keys if key.piece in found[key.collection]}

    async def _embed(self, files: ModelFiles, entries: dict[_Key, Entry], most_chars: int) -> None:
        waiting = iter([(key, entry) for key, entry in entries.items() if key not in self.cosines])
        while not self.is_stopped and (batch := _next_batch(waiting, most_chars - self.embedded_chars)):
            texts = [text for each in batch for text in each.texts]
            vectors = await run_in_model_worker(embed, files, texts)
            self.embedded_chars += sum(map(len, texts))
            await asyncio.to_thread(self._keep, batch, vectors)

    def _keep(self, batch: "list[_Pending]", vectors: list[bytes]) -> None:
        remaining = iter(vectors)
        done = [(each.key, each.entry, b"".join(islice(remaining, len(each.texts)))) for each in batch]
        for collection in {key.collection for key, _, _ in done}:
            own = [(key.piece, entry, runs) for key, entry, runs in done if key.collection == collection]
            self._compare(collection, {piece: runs for piece, _, runs in own})
            store_vectors(self.searched[collection].database, own)


class _Background:
    """What a session still embeds after its last query."""

    def __init__(self) -> None:
        self._work: dict[asyncio.Task[None], _Comparison] = {}

    def start(self, comparison: _Comparison, files: ModelFiles, chars: int) -> None:
        async def work() -> None:
            with suppress(Error):
                await comparison.embed_nearby(files, chars)

        task = asyncio.create_task(work())
        self._work[task] = comparison
        task.add_done_callback(self._work.pop)

    def give_way(self) -> None:
        """At the end of a batch: cancelling would kill the worker, and the model would have to load again."""
        for comparison in self._work.values():
            comparison.is_stopped = True

    async def aclose(self) -> None:
        for task in self._work:
            task.cancel()
        await asyncio.gather(*self._work, return_exceptions=True)


class _Pending(NamedTuple):
    key: _Key
    entry: Entry
    texts: list[str]


def _next_batch(waiting: Iterator[tuple[_Key, Entry]], most_chars: int) -> list[_Pending]:
    batch: list[_Pending] = []
    room = min(most_chars, _BATCH_CHARS)
    while room > 0 and (following := next(waiting, None)):
        key, entry = following
        batch.append(_Pending(key, entry, [run.text for run in runs_of(entry.piece)]))
        room -= sum(map(len, batch[-1].texts)) + 1
    return batch
