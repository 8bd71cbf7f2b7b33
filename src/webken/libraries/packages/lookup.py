"""Answering from a package's own files, through an index that is kept for as long as they stay the same."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from hashlib import blake2b
from typing import NamedTuple

from webken import __version__
from webken.context import Context
from webken.libraries.packages.api.contents import read_contents
from webken.libraries.packages.files import COMPILED, Copy, File, Standing, compiled_modules, is_prose, list_files
from webken.libraries.packages.gaps import Gaps, find_gaps
from webken.libraries.packages.index import (
    SCHEMA,
    Contents,
    Outline,
    Totals,
    all_foreign_bases_in,
    definitions_in,
    fill,
    foreign_bases_in,
    knows_members_in,
    outline_in,
    owner_origin_in,
    owners_in,
    totals_of,
)
from webken.libraries.packages.queries import symbol_in
from webken.model.errors import Error
from webken.net.single_flight import SharedWork
from webken.passages.hits import Match, Ranking
from webken.passages.pieces import Entry
from webken.passages.queries import looks_like_code
from webken.retrieval import find_passages
from webken.retrieval.meaning import Effort
from webken.store.database import Database
from webken.store.folders import database_path, make_room
from webken.workers.pool import run_in_worker

FOLDER = "packages-4"
# Past this, indexing takes seconds, so a symbol is looked up by itself first.
_LARGE_BYTES = 1_500_000
_LARGE_SECONDS = 120
_BACKGROUND_DELAY = 0.2
_MOST_OPEN = 32
_OUTLINED_PAGES = 60


@dataclass
class PackageAnswer:
    copy: Copy
    index: Database
    totals: Totals
    ranking: Ranking = field(default_factory=lambda: Ranking([], []))
    defining: list[Entry] = field(default_factory=list)
    undefined: str = ""
    """The symbol that was asked for, when no definition of it was found."""
    foreign_bases: list[str] = field(default_factory=list)
    """Other packages' types from which it may be inherited."""
    compiled: list[str] = field(default_factory=list)
    """Modules that have no source or stub, and so were not read."""
    imported: str = ""
    """The symbol that was asked for, or its owner, when the package only imports it."""
    origin: str = ""
    """The module that it is imported from, which was not read."""
    unknown_owner: str = ""
    """What stands before the symbol's name, when its type or members are not known."""
    gaps: Gaps | None = None
    """For an `undefined` symbol."""
    shown_owner: str = ""
    """The class that is shown first, for want of its `undefined` member."""
    other_name: str = ""
    """The member that was asked for, when its definition stands under another class's name."""
    is_unexplained: bool = False
    """All that was found of the symbol is its signature."""
    outline: Outline | None = None

    @property
    def private(self) -> bool:
        return self.copy.standing is not Standing.OPEN

    @property
    def may_exist(self) -> bool:
        """The `undefined` symbol may be in a part of the package that was not read."""
        unread = (self.totals.unread, self.compiled, self.foreign_bases, self.origin, self.unknown_owner)
        return any(unread) or any(self.gaps or ())

    @property
    def is_clear(self) -> bool:
        """No other source needs to be asked."""
        is_stand_in = self.undefined and (self.defining or self.shown_owner)
        if is_stand_in or (self.is_unexplained and self.copy.package.docs_url):
            return False
        match = self.ranking.match
        is_likely = match is Match.LIKELY and not self.ranking.missing and not self.undefined
        return bool(self.ranking.hits) and (match in (Match.DEFINITION, Match.WORDS) or is_likely)


class _Listed(NamedTuple):
    copy: Copy
    files: list[File]
    compiled: list[str]
    key: str
    """It changes with any of the files."""


async def ask_package(context: Context, copy: Copy, query: str | None, library: str) -> PackageAnswer:
    """Without a query, the answer has an outline. `library` may name a module, whose own symbols then come first."""
    listed = await asyncio.to_thread(_list, copy)
    symbol = symbol_in(query or "")
    is_in_module = symbol and "." not in symbol and library.startswith(tuple(f"{top}." for top in copy.modules))
    meant = f"{library}.{symbol}" if is_in_module else symbol
    within = _inner_path(copy, library)
    answer = await context.shared(_Indexes).answering(context, listed, meant)
    answer.compiled = listed.compiled
    if not query:
        answer.outline = await asyncio.to_thread(outline_in, answer.index, copy, _OUTLINED_PAGES)
        return answer
    found = await asyncio.to_thread(definitions_in, answer.index, copy, meant, "" if is_in_module else within)
    if is_in_module and (found.is_elsewhere or not found.entries):
        found = await asyncio.to_thread(definitions_in, answer.index, copy, symbol, within)
    answer.defining = found.entries
    _note_other_owner(answer, meant, is_elsewhere=found.is_elsewhere)
    if found.origin and not answer.undefined:
        answer.imported, answer.origin = symbol, found.origin
    elif "." in symbol and (found.is_guess or not found.entries):
        answer.imported, answer.origin = await asyncio.to_thread(owner_origin_in, answer.index, symbol)
        if answer.origin:
            answer.undefined = symbol
    if not answer.undefined:
        answer.unknown_owner = _unless_the_package(copy, found.unknown_owner)
    search = partial(find_passages, context, query, [answer.index], defining=answer.defining)
    answer.ranking = await search(effort=Effort.WORDS)
    # Meaning takes a hundred times as long, and in an API's short sections it seldom beats words that fit.
    if not answer.is_clear:
        answer.ranking = await search(effort=Effort.PAGE)
    # A bare name that stands in the text, such as a parameter's, needs no definition of its own.
    is_mentioned = "." not in symbol and answer.ranking.match in (Match.DEFINITION, Match.WORDS)
    if looks_like_code(symbol) and not (answer.defining or is_mentioned):
        answer.undefined = answer.undefined or symbol
    if answer.undefined:
        await _note_gaps(answer, listed.files)
        await _show_owner(context, answer)
    answer.is_unexplained = found.is_bare and not any(is_prose(hit.entry.source) for hit in answer.ranking.hits)
    return answer


async def _note_gaps(answer: PackageAnswer, files: list[File]) -> None:
    index, symbol = answer.index, answer.undefined
    owners = await asyncio.to_thread(owners_in, index, symbol)
    answer.gaps = await run_in_worker(find_gaps, answer.copy, files, symbol.rpartition(".")[2], owners)
    if owners:
        answer.foreign_bases = await asyncio.to_thread(foreign_bases_in, index, symbol)
    elif answer.copy.package.ecosystem == "python":
        answer.foreign_bases = await asyncio.to_thread(all_foreign_bases_in, index)
    is_explained = answer.origin or answer.foreign_bases
    if "." in symbol and not is_explained and not await asyncio.to_thread(knows_members_in, index, symbol):
        answer.unknown_owner = _unless_the_package(answer.copy, symbol.rpartition(".")[0])


async def _show_owner(context: Context, answer: PackageAnswer) -> None:
    """For a member that nothing mentions, the members that its class does have help more than stray matches."""
    owner = answer.undefined.rpartition(".")[0]
    is_class = owner.rpartition(".")[2][:1].isupper()
    if not is_class or answer.defining or answer.origin or answer.is_clear or (answer.gaps and answer.gaps.mention):
        return
    found = await asyncio.to_thread(definitions_in, answer.index, answer.copy, owner)
    if found.entries and not (found.is_guess or found.is_elsewhere):
        answer.shown_owner = owner
        search = partial(find_passages, context, answer.undefined, [answer.index], effort=Effort.WORDS)
        answer.ranking = await search(defining=found.entries[:1])


def _unless_the_package(copy: Copy, owner: str) -> str:
    return "" if owner in (copy.package.name, *copy.modules) else owner


def _inner_path(copy: Copy, library: str) -> str:
    """What a library's name has after the package's: `promises` of `fs/promises`, `resolver` of `dns.resolver`."""
    if copy.package.ecosystem == "node":
        return "/".join(library.split("/")[2 if library.startswith("@") else 1 :]).replace(".", "/")
    inner = (library.removeprefix(f"{top}.") for top in copy.modules if library.startswith(f"{top}."))
    return next(inner, "").replace(".", "/")


def _note_other_owner(answer: PackageAnswer, symbol: str, *, is_elsewhere: bool) -> None:
    """What was found under another owner than the one asked for is either inherited, or only a namesake."""
    *owners, member = symbol.split(".")
    if not owners:
        return
    title = answer.defining[0].piece.path[-1] if answer.defining else ""
    is_other = not f".{title}".lower().endswith(f".{owners[-1]}.{member}".lower())
    is_compiled = any(module.rpartition(".")[2] in owners for module in answer.compiled)
    if is_elsewhere or (is_other and is_compiled):
        answer.undefined = symbol
    elif is_other and title and owners[-1][0].isupper():
        answer.other_name = symbol


class _Indexes:
    """A session's, the longest unused first. Only that of an open-source package is on disk."""

    def __init__(self) -> None:
        self._open: dict[str, Database] = {}
        self._building: SharedWork[tuple[Database, Totals]] = SharedWork()
        self._background: dict[str, asyncio.Task[None]] = {}

    async def answering(self, context: Context, listed: _Listed, symbol: str) -> PackageAnswer:
        index = self._index_of(context, listed)
        if totals := await asyncio.to_thread(totals_of, index):
            return PackageAnswer(listed.copy, index, totals)
        context.caller.progress(f"Reading the files of {listed.copy.package.name}")
        if sum(file.size for file in listed.files) > _LARGE_BYTES:
            context.deadline.extend_to(_LARGE_SECONDS)
            if symbol and (answer := await _by_itself(listed, symbol)):
                if listed.key not in self._background:
                    self._background[listed.key] = asyncio.create_task(self._build_later(context, listed))
                return answer
        return PackageAnswer(listed.copy, *await self._build(context, listed))

    async def aclose(self) -> None:
        for task in self._background.values():
            task.cancel()
        await asyncio.gather(*self._background.values(), return_exceptions=True)
        while self._open:
            await asyncio.to_thread(self._open.popitem()[1].close)

    def _index_of(self, context: Context, listed: _Listed) -> Database:
        is_kept = listed.copy.standing is Standing.OPEN
        path = database_path(context.settings.cache_folder / FOLDER, listed.key) if is_kept else None
        index = self._open.pop(listed.key, None) or Database(path, SCHEMA)
        # One that is dropped may be in use, so it closes when its last user lets go of it.
        while len(self._open) >= _MOST_OPEN:
            del self._open[next(iter(self._open))]
        self._open[listed.key] = index
        return index

    async def _build(self, context: Context, listed: _Listed) -> tuple[Database, Totals]:
        async def build() -> tuple[Database, Totals]:
            index = self._index_of(context, listed)
            if totals := await asyncio.to_thread(totals_of, index):
                return index, totals
            index, totals = await _filled(index, await run_in_worker(read_contents, listed.copy, listed.files, ""))
            self._open[listed.key] = index
            if index.path:
                await asyncio.to_thread(make_room, index.path, context.settings.cache_mb * 2**20)
            return index, totals

        return await self._building.run(listed.key, build)

    async def _build_later(self, context: Context, listed: _Listed) -> None:
        """After a pause in which a one-line call ends. The next call that needs the index reports any failure."""
        await asyncio.sleep(_BACKGROUND_DELAY)
        with suppress(Error):
            await self._build(context, listed)


async def _by_itself(listed: _Listed, symbol: str) -> PackageAnswer | None:
    contents = await run_in_worker(read_contents, listed.copy, listed.files, symbol)
    index, totals = await _filled(Database(None, SCHEMA), contents)
    found = await asyncio.to_thread(definitions_in, index, listed.copy, symbol)
    return PackageAnswer(listed.copy, index, totals) if found.entries and not found.is_elsewhere else None


async def _filled(index: Database, contents: Contents) -> tuple[Database, Totals]:
    for each in (index, Database(None, SCHEMA)):
        if await asyncio.to_thread(fill, each, contents, time.time()) and (totals := totals_of(each)):
            return each, totals
    raise Error("cannot_write", "The package's index could not be written.", "Free some disk space.")


def _list(copy: Copy) -> _Listed:
    files = list_files(copy)
    described = repr((__version__, copy, files))
    readable = [file for file in files if not file.name.endswith(COMPILED)]
    return _Listed(copy, readable, compiled_modules(files), blake2b(described.encode(errors="replace")).hexdigest())
