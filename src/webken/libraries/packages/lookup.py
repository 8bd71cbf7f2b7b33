"""Answering from a package's own files."""

import asyncio
from functools import partial

from webken.context import Context
from webken.libraries.packages.answer import PackageAnswer
from webken.libraries.packages.definitions import Definitions, definitions_in
from webken.libraries.packages.dependencies import follow
from webken.libraries.packages.files import Copy, is_prose
from webken.libraries.packages.gaps import absent_words, spelling
from webken.libraries.packages.index import outline_in
from webken.libraries.packages.indexes import Indexes, list_copy
from webken.libraries.packages.missing import is_mentioned, note_gaps, outside_names, show_owner, without_strays
from webken.libraries.packages.outside import missing_part_in, owner_origin_in
from webken.libraries.packages.queries import FLAG, chain_in, inner_path, keywords_in, symbol_in
from webken.retrieval import find_passages
from webken.retrieval.meaning import Effort
from webken.workers.pool import run_in_worker

_OUTLINED_PAGES = 60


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
    # Not all of a program's options are found, so one that is missing is sought as text, with no remark.
    if FLAG.fullmatch(query):
        meant = query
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
    answer.defining, answer.owners = found.entries, found.owners
    answer.nickname, answer.respelled = found.nickname, symbol if found.is_respelled else ""
    _note_other_owner(answer, meant, is_elsewhere=found.is_elsewhere)
    await asyncio.to_thread(_note_owner, answer, symbol, found)
    search = partial(find_passages, context, query, [answer.index])
    answer.ranking = await search(defining=answer.defining, effort=Effort.WORDS)
    is_bare, parameters = found.is_bare, found.parameters
    if symbol and (answer.origin or answer.undefined or not answer.defining):
        names = await asyncio.to_thread(outside_names, answer, symbol)
        if followed := await follow(context.cwd, copy, names):
            answer = PackageAnswer(copy, answer.index, answer.totals, defining=followed.entries, followed=followed)
            answer.ranking = await search(defining=answer.defining, effort=Effort.WORDS)
            is_bare, parameters = followed.is_bare, followed.parameters
    # Meaning takes a hundred times as long, and in an API's short sections it seldom beats words that fit.
    if not answer.is_clear:
        answer.ranking = await search(defining=answer.defining, effort=Effort.PAGE)
    if symbol and not answer.defining:
        if is_mentioned(answer, symbol):
            answer.mentioned = symbol
        else:
            answer.undefined = symbol
    if answer.undefined and not (answer.defining or answer.origin or answer.compiled):
        answer.undefined = await asyncio.to_thread(missing_part_in, answer.index, copy, answer.undefined)
    if answer.undefined:
        await note_gaps(answer)
        answer.ranking = without_strays(answer, symbol or meant)
        await show_owner(context, answer)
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
