"""Answering from a package's own files, and saying what is known of a symbol that they do not define."""

import asyncio
import builtins
from dataclasses import dataclass, field
from functools import partial

from webken.context import Context
from webken.libraries.packages.definitions import (
    Definitions,
    all_foreign_bases_in,
    class_named,
    definitions_in,
    foreign_bases_in,
    knows_members_in,
    missing_part_in,
    owner_origin_in,
    owners_in,
)
from webken.libraries.packages.dependencies import Followed, follow
from webken.libraries.packages.files import Copy, Standing, is_prose
from webken.libraries.packages.gaps import Gaps, absent_words, find_gaps, spelling
from webken.libraries.packages.imported import Imported, imported_in
from webken.libraries.packages.index import Outline, Totals, outline_in
from webken.libraries.packages.indexes import Indexes, list_copy
from webken.libraries.packages.queries import chain_in, inner_path, keywords_in, symbol_in
from webken.passages.hits import Hit, Match, Ranking
from webken.passages.pieces import Entry
from webken.passages.queries import looks_like_code
from webken.retrieval import find_passages
from webken.retrieval.meaning import Effort
from webken.store.database import Database
from webken.workers.pool import run_in_worker

_OUTLINED_PAGES = 60
_NEAR_MISSES = 3


@dataclass
class PackageAnswer:
    copy: Copy
    index: Database
    totals: Totals
    ranking: Ranking = field(default_factory=lambda: Ranking([], []))
    defining: list[Entry] = field(default_factory=list)
    undefined: str = ""
    """The symbol that was asked for, when no definition of it was found."""
    mentioned: str = ""
    """The word that was asked for, when it names no definition but stands in the text, as a parameter or topic does."""
    nickname: str = ""
    """The symbol's first part, when it was taken for the package."""
    respelled: str = ""
    """The symbol that was asked for, when its definitions differ from it in case."""
    foreign_bases: list[str] = field(default_factory=list)
    """Other packages' types from which it may be inherited."""
    passed_on: list[str] = field(default_factory=list)
    """Modules from outside that may hold it, as the package passes on all their names."""
    compiled: list[str] = field(default_factory=list)
    """Modules that have no source or stub, and so were not read."""
    imported: str = ""
    """The symbol that was asked for, or its owner, when the package only imports it."""
    origin: Imported | None = None
    """What it is imported as, from a module that was not read."""
    followed: Followed | None = None
    """Its definition in another installed package, from which this one imports or inherits it."""
    unknown_owner: str = ""
    """What stands before the symbol's name, when its type or members are not known."""
    other_owners: list[str] = field(default_factory=list)
    """Further classes that the `unknown_owner` may be."""
    is_owner_a_module: bool = False
    """The `unknown_owner` is also one of the package's modules."""
    taken_for: str = ""
    """The class in which the `undefined` symbol was sought, since its owner is named like that."""
    gaps: Gaps | None = None
    """For an `undefined` symbol."""
    shown_owner: str = ""
    """The class that is shown first, for want of its `undefined` member."""
    other_name: str = ""
    """The member that was asked for, when its definition stands under another class's name."""
    is_unexplained: bool = False
    """All that was found of the symbol is its signature."""
    unnamed_keywords: list[str] = field(default_factory=list)
    """Those of the query's call that the first definition's signature lacks, though it names all that it takes."""
    absent_keywords: list[str] = field(default_factory=list)
    """Those that a signature may leave to `**kwargs` or an object, and that stand nowhere in the code."""
    outline: Outline | None = None

    @property
    def private(self) -> bool:
        copies = [self.copy, self.followed.copy] if self.followed else [self.copy]
        return any(each.standing is not Standing.OPEN for each in copies)

    @property
    def is_absent(self) -> bool:
        """The `undefined` symbol's name is not in the code, and nothing that went unread is known to bear on it."""
        unread = (self.totals.unread, self.compiled, self.foreign_bases, self.origin, self.passed_on)
        return bool(self.gaps and self.gaps.is_absent) and not any(unread)

    @property
    def is_clear(self) -> bool:
        """No other source needs to be asked."""
        is_stand_in = self.undefined and (self.defining or self.shown_owner)
        if is_stand_in or (self.is_unexplained and self.copy.package.docs_url):
            return False
        match = self.ranking.match
        is_likely = match is Match.LIKELY and not self.ranking.missing and not self.undefined
        return bool(self.ranking.hits) and (match in (Match.DEFINITION, Match.WORDS) or is_likely)


async def ask_package(context: Context, copy: Copy, query: str | None, library: str) -> PackageAnswer:
    """Without a query, the answer has an outline. `library` may name a module, whose own symbols then come first."""
    listed = await asyncio.to_thread(list_copy, copy)
    symbol = symbol_in(query or "")
    is_in_module = symbol and "." not in symbol and library.startswith(tuple(f"{top}." for top in copy.modules))
    meant = f"{library}.{symbol}" if is_in_module else symbol
    within = inner_path(copy, library)
    answer = PackageAnswer(copy, *await context.shared(Indexes).answering(context, listed, meant))
    answer.compiled = listed.compiled
    if not query:
        answer.outline = await asyncio.to_thread(outline_in, answer.index, copy, _OUTLINED_PAGES)
        return answer
    found = await asyncio.to_thread(definitions_in, answer.index, copy, meant, "" if is_in_module else within)
    if is_in_module and (found.is_elsewhere or not found.entries):
        found = await asyncio.to_thread(definitions_in, answer.index, copy, symbol, within)
    if not symbol and (chain := chain_in(query)):
        found = await asyncio.to_thread(definitions_in, answer.index, copy, chain, within)
        owner = found.reached_in or found.lacking_in
        meant = f"{owner}.{chain.removesuffix('()').rpartition('.')[2]}" if owner else ""
        if found.lacking_in:
            symbol, found = meant, await asyncio.to_thread(definitions_in, answer.index, copy, meant)
    elif found.lacking_in and (found.is_elsewhere or not found.entries):
        symbol = meant = f"{found.lacking_in}.{symbol.rpartition('.')[2]}"
    answer.defining, answer.other_owners = found.entries, found.other_owners
    answer.nickname, answer.respelled = found.nickname, symbol if found.is_respelled else ""
    _note_other_owner(answer, meant, is_elsewhere=found.is_elsewhere)
    await asyncio.to_thread(_note_owner, answer, symbol, found)
    search = partial(find_passages, context, query, [answer.index])
    answer.ranking = await search(defining=answer.defining, effort=Effort.WORDS)
    is_bare, parameters = found.is_bare, found.parameters
    if symbol and (answer.origin or answer.undefined or not answer.defining):
        names = await asyncio.to_thread(_outside_names, answer, symbol)
        if followed := await follow(context.cwd, copy, names):
            answer = PackageAnswer(copy, answer.index, answer.totals, defining=followed.entries, followed=followed)
            answer.ranking = await search(defining=answer.defining, effort=Effort.WORDS)
            is_bare, parameters = followed.is_bare, followed.parameters
    # Meaning takes a hundred times as long, and in an API's short sections it seldom beats words that fit.
    if not answer.is_clear:
        answer.ranking = await search(defining=answer.defining, effort=Effort.PAGE)
    if symbol and not answer.defining:
        if _is_mentioned(answer, symbol):
            answer.mentioned = symbol
        else:
            answer.undefined = symbol
    if answer.undefined and not (answer.defining or answer.origin or answer.compiled):
        answer.undefined = await asyncio.to_thread(missing_part_in, answer.index, copy, answer.undefined)
    if answer.undefined:
        await _note_gaps(answer)
        answer.ranking = _without_strays(answer, symbol or meant)
        await _show_owner(context, answer)
    elif answer.defining and not answer.origin:
        await _note_keywords(answer, keywords_in(query, copy.package.ecosystem), parameters)
    answer.is_unexplained = is_bare and not any(is_prose(hit.entry.source) for hit in answer.ranking.hits)
    return answer


async def _note_keywords(answer: PackageAnswer, keywords: list[str], parameters: list[str]) -> None:
    """A definition that answers a call would otherwise seem to confirm its keywords."""
    if parameters:
        answer.unnamed_keywords = [each for each in keywords if each not in parameters]
        return
    copy = answer.followed.copy if answer.followed else answer.copy
    unseen = [each for each in keywords if not spelling(each).search(answer.defining[0].piece.text)]
    # Compiled code cannot be searched, and much of the standard library is compiled.
    if unseen and not (answer.compiled or (copy.is_standard and copy.package.ecosystem == "python")):
        answer.absent_keywords = await run_in_worker(absent_words, copy, unseen)


def _is_mentioned(answer: PackageAnswer, symbol: str) -> bool:
    """A bare name that stands in the text, such as a parameter's, needs no definition of its own."""
    ranking = answer.ranking
    if not looks_like_code(symbol):
        return bool(ranking.hits) and not ranking.missing
    is_close = ranking.match in (Match.DEFINITION, Match.WORDS)
    return "." not in symbol and is_close and any(_spells(hit, symbol) for hit in ranking.hits)


def _spells(hit: Hit, symbol: str) -> bool:
    """Ranking goes by a name's words, to which `SortImports` and `sort_imports` are the same."""
    piece = hit.entry.piece
    return bool(spelling(symbol.rpartition(".")[2]).search("\n".join([*piece.path, piece.text])))


def _without_strays(answer: PackageAnswer, symbol: str) -> Ranking:
    """For a name with no definition: the passages that spell it, and the nearest few, as one may be its successor."""
    ranking = answer.ranking
    spelled = [hit for hit in ranking.hits if _spells(hit, symbol)]
    hits = [hit for place, hit in enumerate(ranking.hits) if place < _NEAR_MISSES or hit in spelled]
    return ranking._replace(hits=hits, match=ranking.match if spelled or answer.defining else Match.WEAK)


def _note_owner(answer: PackageAnswer, symbol: str, found: Definitions) -> None:
    if symbol and found.origin and not answer.undefined:
        answer.imported, answer.origin = symbol, found.origin
    elif "." in symbol and (found.is_guess or not found.entries):
        answer.imported, answer.origin = owner_origin_in(answer.index, symbol)
        if answer.origin:
            answer.undefined = symbol
    if not answer.undefined:
        answer.is_owner_a_module = found.is_owner_a_module
        is_doubted = found.is_owner_a_module or not answer.copy.is_named(found.unknown_owner)
        answer.unknown_owner = found.unknown_owner if is_doubted else ""


def _outside_names(answer: PackageAnswer, symbol: str) -> list[Imported]:
    """What it may be in other packages, the likeliest first."""
    if answer.origin:
        return [answer.origin.member(f".{symbol}.".rpartition(f".{answer.imported}.")[2].strip("."))]
    # An option is a parameter in Python, but in TypeScript a member, which may be inherited.
    if answer.copy.package.ecosystem == "python" and _is_mentioned(answer, symbol):
        return [Imported(module, symbol) for module in answer.totals.passed_on]
    typed, _ = _with_class(answer, symbol)
    owner, _, name = symbol.rpartition(".")
    bases = (imported_in(each) for each in _foreign_bases(answer, typed))
    names = [base.member(name) for base in bases if base]
    if owner and not (typed == symbol or answer.copy.is_named(owner)):
        return names
    # A first part that the package does not know may be a nickname for it, as in `fse.readFile`.
    first, _, rest = symbol.partition(".")
    is_nickname = rest and first[0].islower() and (answer.copy.is_named(first) or not answer.defining)
    passed_on = [Imported(module, rest if is_nickname else symbol) for module in answer.totals.passed_on]
    return names + passed_on if owner else passed_on + names


def _with_class(answer: PackageAnswer, symbol: str) -> tuple[str, str]:
    """The symbol with a class in place of the variable that is named after it, and that class."""
    owner, _, name = symbol.rpartition(".")
    named = class_named(answer.index, owner.rpartition(".")[2])
    return f"{named}.{name}" if named else symbol, named


def _foreign_bases(answer: PackageAnswer, symbol: str) -> list[str]:
    """Those that may have it as a member."""
    if "." not in symbol:
        return [] if symbol[0].isupper() else all_foreign_bases_in(answer.index)
    bases, name = foreign_bases_in(answer.index, symbol), symbol.rpartition(".")[2]
    if answer.copy.package.ecosystem == "node":
        return bases
    return [base for base in bases if imported_in(base) or name in dir(getattr(builtins, base, object))]


async def _note_gaps(answer: PackageAnswer) -> None:
    index, copy = answer.index, answer.copy
    owner, _, name = answer.undefined.rpartition(".")
    symbol, named = await asyncio.to_thread(_with_class, answer, answer.undefined)
    owners = await asyncio.to_thread(owners_in, index, symbol)
    is_known = await asyncio.to_thread(knows_members_in, index, symbol)
    is_compiled = any(module.rpartition(".")[2] in owner.split(".") for module in answer.compiled)
    is_module = is_compiled or copy.is_named(owner)
    is_member = is_known and not is_module and any(each[0].isupper() for each in owners)
    if is_member:
        answer.compiled = []
        answer.taken_for = "" if owner.partition(".")[0] in copy.modules else named
    else:
        answer.passed_on = answer.totals.passed_on
    # A Python module has members too, but its names are declared at the margin.
    is_module = is_module or (is_known and not is_member and bool(copy.modules))
    answer.gaps = await run_in_worker(find_gaps, copy, name, [] if is_module else owners)
    if owner:
        answer.foreign_bases = await asyncio.to_thread(_foreign_bases, answer, symbol)
    if owner and not (answer.origin or answer.foreign_bases or is_known or copy.is_named(owner)):
        answer.unknown_owner = owner


async def _show_owner(context: Context, answer: PackageAnswer) -> None:
    """For a missing member, the members that its class does have help more than stray matches."""
    owner = answer.taken_for or answer.undefined.rpartition(".")[0]
    is_class = owner.rpartition(".")[2][:1].isupper()
    if not is_class or answer.defining or answer.origin or answer.is_clear:
        return
    found = await asyncio.to_thread(definitions_in, answer.index, answer.copy, owner)
    if found.entries and not (found.is_guess or found.is_elsewhere):
        answer.shown_owner = owner
        search = partial(find_passages, context, answer.undefined, [answer.index], effort=Effort.WORDS)
        answer.ranking = await search(defining=found.entries[:1])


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
    elif is_other and title and owners[-1][0].isupper() and not answer.nickname:
        answer.other_name = symbol
