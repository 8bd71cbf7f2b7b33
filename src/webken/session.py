"""The Python API, and the one dispatcher behind every face: validate, set the deadline, run, present."""

import asyncio
import inspect
import os
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from webken.context import Context, Resources
from webken.model.caller import Asker, Caller, Question
from webken.model.errors import Error
from webken.model.result import Result
from webken.model.text import printable
from webken.net.deadline import Deadline
from webken.net.network import Network
from webken.net.permissions import Permissions
from webken.policy.redact import without_keys
from webken.present.audience import Audience
from webken.present.finishing import finish, without_secrets
from webken.store import paths
from webken.store.output_files import OutputFiles
from webken.store.settings_file import load_settings
from webken.tools import find_tool
from webken.tools.declaration import Tool

if TYPE_CHECKING:
    from webken.facts.browser import BrowserData
    from webken.facts.docs import DocsData
    from webken.facts.fetch import FetchData
    from webken.facts.recall import RecallData
    from webken.facts.search import SearchData

Target = str | os.PathLike[str]
AskCallback = Callable[[Question], str | Awaitable[str | None] | None]


class Session:
    """Connections, a browser, temporary files and session grants, shared by calls until it is closed.

    `allow` lists origins granted for reading and for the isolated browser. `ask` is called with a `Question` when
    only the user may decide, and returns a key of its `choices`; without it the answer is no.
    """

    def __init__(
        self,
        *,
        allow: Iterable[str] | str = (),
        ask: AskCallback | None = None,
        cwd: Target | None = None,
        name: str | None = None,
        id: str | None = None,
        keep_files: bool = False,
        network: Network | None = None,
    ) -> None:
        folder = Path(cwd or Path.cwd()).resolve()
        self._caller = Caller(ask=ask and _awaitable(ask))
        self.resources = Resources(
            id=id or os.urandom(8).hex(),
            name=name or folder.name,
            cwd=folder,
            permissions=Permissions([allow] if isinstance(allow, str) else allow),
            network=network or Network(),
            files=OutputFiles(paths.cache_folder(), keep=keep_files),
        )
        self.resources.files.sweep()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self.resources.aclose()

    async def call(
        self, name: str, arguments: Mapping[str, Any] | None = None, *, caller: Caller | None = None
    ) -> Result[Any]:
        """Run a tool by name. A face passes the `caller` that it speaks for."""
        return await self.run(find_tool(name), arguments, caller)

    async def run(self, tool: Tool, arguments: Mapping[str, Any] | None, caller: Caller | None) -> Result[Any]:
        plain, typed_files = _without_paths({} if arguments is None else arguments)
        caller = caller or self._caller
        if typed_files:
            caller = replace(caller, typed_files=caller.typed_files | typed_files)
        args = tool.validate(plain)
        context = self.context(caller, getattr(args, "timeout", None), getattr(args, "max_chars", None))
        context = context.signed_in(getattr(args, "login", None))
        run, present = tool.stages
        secrets = context.secrets
        audience = _audience(context)
        try:
            async with context.deadline.enforced():
                facts = await run(args, context)
                return await asyncio.to_thread(lambda: finish(present(facts, audience), audience, secrets))
        except TimeoutError:
            message = f"{tool.name} did not finish within {context.deadline.seconds:g} seconds."
            raise Error("timeout", message, "Try again, or give a longer `timeout`.") from None
        except Error as error:
            raise without_secrets(error, audience, secrets) from (error.__cause__ if error.code == "internal" else None)

    def context(
        self, caller: Caller | None = None, timeout: float | None = None, max_chars: int | None = None
    ) -> Context:
        """What a tool gets, under the settings as they stand now."""
        settings = load_settings(self.resources.cwd)
        deadline = Deadline(timeout or settings.timeout, fixed=timeout is not None)
        return Context(self.resources, settings, caller or self._caller, deadline, max_chars)

    async def fetch(
        self, url: Target | Sequence[Target] | None = None, *, password: str | None = None, **arguments: Any
    ) -> "Result[FetchData]":
        """Read one URL or file, or a list of them. A `Path` is always allowed. `password` opens an encrypted PDF."""
        caller = replace(self._caller, password=password)
        return await self.call("web_fetch", _one_or_many("url", "urls", url) | arguments, caller=caller)

    async def search(self, query: str | Sequence[str] | None = None, **arguments: Any) -> "Result[SearchData]":
        """Search the web for one query, or a list of them."""
        return await self.call("web_search", _one_or_many("query", "queries", query) | arguments)

    async def docs(self, library: str, query: str | None = None, **arguments: Any) -> "Result[DocsData]":
        """Look something up in a library's documentation."""
        return await self.call("web_docs", {"library": library, "query": query, **arguments})

    async def recall(self, id: str | None = None, **arguments: Any) -> "Result[RecallData]":
        """Get part of an earlier result back, or search all that was read."""
        return await self.call("web_recall", {"id": id, **arguments})

    async def browser(self, steps: Sequence[Mapping[str, Any]], **arguments: Any) -> "Result[BrowserData]":
        """Run browser steps in order until one fails."""
        return await self.call("web_browser", {"steps": steps, **arguments})


def _audience(context: Context) -> Audience:
    def save(content: str | bytes, suffix: str, *, is_asked_for: bool = False) -> Path:
        if isinstance(content, str):
            content = without_keys(printable(content), context.secrets)
        return context.files.write(content, suffix, keep=is_asked_for and context.caller.keeps_files)

    return Audience(context.caller, context.max_chars, save if context.caller.may_use.files else None)


def _one_or_many(one: str, many: str, value: object) -> dict[str, Any]:
    return {many if isinstance(value, list | tuple) else one: value}


def _without_paths(arguments: object) -> tuple[Any, frozenset[str]]:
    """Only Python can pass a `Path`, and doing so is the permission to read it."""
    paths: set[str] = set()

    def plain(value: object, depth: int) -> object:
        if isinstance(value, os.PathLike):
            paths.add(text := str(Path(value).absolute()))
            return text
        if depth and isinstance(value, Mapping):
            return {key: plain(each, depth - 1) for key, each in value.items()}
        return [plain(each, depth - 1) for each in value] if depth and isinstance(value, list | tuple) else value

    # The deepest is steps[n].files[n].
    return plain(arguments, 4), frozenset(paths)


def _awaitable(ask: AskCallback) -> Asker:
    async def asker(question: Question) -> str | None:
        answer = ask(question)
        return await answer if inspect.isawaitable(answer) else answer

    return asker
