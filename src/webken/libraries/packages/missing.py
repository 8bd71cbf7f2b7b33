"""What is known of a symbol that a package's own files do not define."""

import asyncio
import builtins
from functools import partial

from webken.context import Context
from webken.libraries.packages.answer import PackageAnswer
from webken.libraries.packages.definitions import definitions_in
from webken.libraries.packages.gaps import find_gaps, spelling
from webken.libraries.packages.imported import Imported, imported_in
from webken.libraries.packages.names import knows_members_in, owners_in
from webken.libraries.packages.outside import all_foreign_bases_in, foreign_bases_in
from webken.libraries.packages.variables import class_named
from webken.passages.hits import Hit, Match, Ranking
from webken.passages.queries import looks_like_code
from webken.retrieval import find_passages
from webken.retrieval.meaning import Effort
from webken.workers.pool import run_in_worker

_NEAR_MISSES = 3


def is_mentioned(answer: PackageAnswer, symbol: str) -> bool:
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


def without_strays(answer: PackageAnswer, symbol: str) -> Ranking:
    """For a name with no definition: the passages that spell it, and the nearest few, as one may be its successor."""
    ranking = answer.ranking
    spelled = [hit for hit in ranking.hits if _spells(hit, symbol)]
    hits = [hit for place, hit in enumerate(ranking.hits) if place < _NEAR_MISSES or hit in spelled]
    return ranking._replace(hits=hits, match=ranking.match if spelled or answer.defining else Match.WEAK)


def outside_names(answer: PackageAnswer, symbol: str) -> list[Imported]:
    """What it may be in other packages, the likeliest first."""
    if answer.origin:
        return [answer.origin.member(f".{symbol}.".rpartition(f".{answer.imported}.")[2].strip("."))]
    # An option is a parameter in Python, but in TypeScript a member, which may be inherited.
    if answer.copy.package.ecosystem == "python" and is_mentioned(answer, symbol):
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


async def note_gaps(answer: PackageAnswer) -> None:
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


async def show_owner(context: Context, answer: PackageAnswer) -> None:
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
