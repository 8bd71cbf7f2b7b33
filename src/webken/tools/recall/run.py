"""Runs web_recall."""

import asyncio
from functools import cache

from webken.context import Context
from webken.facts.recall import RecallData, Recalled, Scope
from webken.model.document import Document
from webken.model.errors import Error
from webken.model.text import Call, printable, shorten
from webken.policy.urls import Url, try_url
from webken.present.recall import listing
from webken.retrieval import find_passages, search_documents
from webken.store.history import FAILED, History, Record
from webken.tools.memory import Memory
from webken.tools.recall import RecallArgs
from webken.tools.selection import select


async def run(args: RecallArgs, context: Context) -> Recalled:
    await context.shared(Memory).forget_ended_logins(context)
    if args.id:
        return await _from_result(args.id.strip().lower(), args, context)
    if isinstance(args.item, str) and not args.item.isdecimal():
        return await _show(await _latest(args.item, context), args.item, args, context, RecallData(items=[args.item]))
    if args.query and args.item is None:
        return await _search_everything(args.query, context)
    raise Error(
        "bad_arguments", "web_recall needs an `id` or a `query`.", "Each search and fetch result states its id."
    )


async def _from_result(result_id: str, args: RecallArgs, context: Context) -> Recalled:
    records = (history.record(result_id) for history in _histories(context))
    record = await asyncio.to_thread(next, filter(None, records), None)
    if record is None:
        message = f"No result of this project has the id {shorten(result_id, 40)!r}: it is mistyped or has expired."
        remedy = "Make the search or fetch again, or recall with only a `query`."
        raise await _unless_unreadable(Error("unknown_id", message, remedy), context)
    data = RecallData(id=result_id, items=[name for name, _ in record.items])
    if args.item is not None or len(record.items) == 1:
        name, digest = record.items[0 if args.item is None else await _index_of(args.item, record, context)]
        return await _show(await _stored(digest, record, context), name, args, context, data)
    if not args.query:
        return Recalled(data)
    documents = [(await _stored(digest, record, context), name) for name, digest in record.items if digest != FAILED]
    allowed = [(document, document.url or name) for document, name in documents if _is_allowed(document.url, context)]
    return Recalled(data, ranking=await search_documents(context, args.query, allowed))


async def _show(document: Document, name: str, args: RecallArgs, context: Context, data: RecallData) -> Recalled:
    if (url := _web_url(document.url)) and not _is_allowed(document.url, context):
        await context.gate.permit(url, "read")
    again = Call("web_recall", {"id": data.id, "item": args.item, "max_chars": args.max_chars})
    source = document.url or name
    data.markdown = document.markdown
    return Recalled(data, await select(context, document, source, again, query=args.query, offset=args.offset))


async def _search_everything(text: str, context: Context) -> Recalled:
    memory = context.shared(Memory)
    histories = memory.searchable(context)
    if await _count_waiting(histories):
        await asyncio.wait([memory.index_soon(*histories, delay=0)], timeout=context.deadline.remaining * 0.8)
    waiting = await _count_waiting(histories)
    is_allowed = cache(lambda source: _is_allowed(source, context))
    ranking = await find_passages(context, text, [history.database for history in histories], is_allowed=is_allowed)
    scope: Scope = "project" if context.caller.may_use.history else "session"
    if scope == "project" and not await _is_disk_readable(context):
        if not ranking.hits:
            raise _cache_unreadable()
        scope = "memory"
    return Recalled(RecallData(), ranking=ranking, scope=scope, unindexed=waiting)


async def _count_waiting(histories: list[History]) -> int:
    """In a thread, since it waits its turn while a long Document is indexed."""
    return await asyncio.to_thread(lambda: sum(history.count_waiting() for history in histories))


async def _is_disk_readable(context: Context) -> bool:
    return await asyncio.to_thread(context.shared(Memory).on_disk(context).database.is_readable)


async def _unless_unreadable(missing: Error, context: Context) -> Error:
    """Nothing is known to be missing from a cache that could not be looked into."""
    return missing if await _is_disk_readable(context) else _cache_unreadable()


def _cache_unreadable() -> Error:
    message = "What was read earlier cannot be looked up: the cache is locked by another process, or cannot be opened."
    return Error("cache_unreadable", message, "Try again later, or make the search or fetch again.")


def _histories(context: Context) -> list[History]:
    memory = context.shared(Memory)
    return [*memory.in_session(), memory.on_disk(context)]


async def _find(digest: bytes, context: Context) -> Document | None:
    documents = (history.document(digest) for history in _histories(context))
    return await asyncio.to_thread(next, filter(None, documents), None)


async def _stored(digest: bytes, record: Record, context: Context) -> Document:
    if document := await _find(digest, context):
        return document
    if digest == FAILED:
        raise Error("unknown_item", "That item failed, so nothing of it is stored.", "Choose another.")
    message = "That result has expired: its session or its login has ended, or it made room for newer ones."
    if record.arguments is None:
        raise Error("expired", message, "Read it again.")
    again = Call(record.tool, record.arguments)
    raise await _unless_unreadable(Error("expired", message, "Read it again:", again), context)


async def _latest(item: str, context: Context) -> Document:
    url = _web_url(item)
    source = url.page if url else printable(item)
    for history in context.shared(Memory).searchable(context):
        if document := await asyncio.to_thread(history.latest_from, source):
            return document
    call = Call("web_fetch", {"url": item}) if url else None
    remedy = "Read it:" if url else "Give the result's `id`, or a `query` alone."
    raise await _unless_unreadable(Error("unknown_item", "Nothing is stored under that `item`.", remedy, call), context)


async def _index_of(item: str | int, record: Record, context: Context) -> int:
    names = [name for name, _ in record.items]
    if item in names:
        return names.index(str(item))
    if str(item).isdecimal() and int(item) < len(names):
        return int(item)
    wanted = url.page if (url := _web_url(str(item))) else str(item).casefold()
    for index, (name, digest) in enumerate(record.items):
        if wanted == name.casefold() or (url and (document := await _find(digest, context)) and document.url == wanted):
            return index
    raise Error("unknown_item", "That result has no such item.", "Pass one of these as `item`.", quote=listing(names))


def _web_url(source: str | None) -> Url | None:
    return try_url(source) if source and source.startswith(("http://", "https://")) else None


def _is_allowed(source: str | None, context: Context) -> bool:
    """What the browser showed needed only leave to browse."""
    url = _web_url(source)
    return url is None or context.gate.decide(url, "read").allowed or context.gate.decide(url, "browse").allowed
