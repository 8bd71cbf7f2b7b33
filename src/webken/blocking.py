"""One-line forms of the tools. Each runs in a session of its own, whose files outlive it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, TypeVar

from webken.model.result import Result
from webken.session import Session, Target

if TYPE_CHECKING:
    from webken.facts.browser import BrowserData
    from webken.facts.docs import DocsData
    from webken.facts.fetch import FetchData
    from webken.facts.recall import RecallData
    from webken.facts.search import SearchData

T = TypeVar("T")


def fetch(url: Target | Sequence[Target] | None = None, **arguments: Any) -> "Result[FetchData]":
    """`Session.fetch`, blocking. Like the others here, it also takes the session's `allow` and `ask`."""
    return _run(Session.fetch, url, **arguments)


def search(query: str | Sequence[str] | None = None, **arguments: Any) -> "Result[SearchData]":
    """`Session.search`, blocking."""
    return _run(Session.search, query, **arguments)


def docs(library: str, query: str | None = None, **arguments: Any) -> "Result[DocsData]":
    """`Session.docs`, blocking."""
    return _run(Session.docs, library, query, **arguments)


def recall(id: str | None = None, **arguments: Any) -> "Result[RecallData]":
    """`Session.recall`, blocking."""
    return _run(Session.recall, id, **arguments)


def browser(steps: Sequence[Mapping[str, Any]], **arguments: Any) -> "Result[BrowserData]":
    """`Session.browser`, blocking. The browser closes when the steps end."""
    return _run(Session.browser, steps, **arguments)


def _run(method: Callable[..., Awaitable[T]], *positional: object, **arguments: Any) -> T:
    options = {name: arguments.pop(name) for name in ("allow", "ask") if name in arguments}

    async def call() -> T:
        async with Session(keep_files=True, **options) as session:
            return await method(session, *positional, **arguments)

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        # A notebook already runs a loop in this thread.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, call()).result()
    return asyncio.run(call())
