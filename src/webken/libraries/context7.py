"""Context7: searching its libraries, and asking one of them."""

import asyncio
import json
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from webken.context import Context
from webken.extract.text import fence
from webken.libraries.entries import Library, Snippet
from webken.model.error_codes import Code
from webken.model.errors import Error
from webken.model.text import Call, Quote, printable, shorten

if TYPE_CHECKING:
    from webken.net.response import Response

T = TypeVar("T")
LIBRARY_ID = re.compile(r"/[\w.-]{1,100}/[\w.-]{1,100}(?:[/@][\w.@/+-]{1,100})?", re.ASCII)
_LONGEST_QUERY = 500
_MOST_MOVES = 3
_RETRY_PAUSE = 0.25
_WITH_A_KEY = "The user can set CONTEXT7_API_KEY to a key from their Context7 account."
_FAILURES: dict[int, tuple[Code, str, str]] = {
    202: ("not_ready", "is still indexing that library", "Try again later, or give the docs site's URL as `library`."),
    400: ("bad_request", "rejected the request", "An id looks like /owner/repo."),
    401: ("bad_key", "did not accept the key", _WITH_A_KEY),
    402: ("out_of_quota", "is out of quota", "Give the docs site's URL as `library`."),
    403: ("blocked", "denies access to that library", _WITH_A_KEY),
    404: ("not_found", "has no such library", "Give its name with no `query` to list the matches."),
    422: ("not_found", "could not index that library", "Give the docs site's URL as `library`."),
    429: ("rate_limited", "is at its rate limit", f"Wait. {_WITH_A_KEY}"),
}
_OUTAGE: tuple[Code, str, str] = ("outage", "is down", "Try again later, or give the docs site's URL as `library`.")


class Docs(NamedTuple):
    library_id: str
    """After any move."""
    markdown: str
    snippets: list[Snippet]


class _Fault(Struct, rename="camel"):
    error: str | None = None
    message: str | None = None
    redirect_url: str | None = None


class _Match(Struct, rename="camel"):
    id: str
    title: str | None = None
    description: str | None = None
    versions: list[str] | None = None
    trust_score: float | None = None
    benchmark_score: float | None = None
    total_snippets: int | None = None


class _Matches(Struct):
    results: list[_Match] | None


class _Code(Struct):
    language: str | None = None
    code: str | None = None


class _CodeSnippet(Struct, rename="camel"):
    code_title: str | None = None
    code_description: str | None = None
    code_id: str | None = None
    code_list: list[_Code] | None = None


class _InfoSnippet(Struct, rename="camel"):
    page_id: str | None = None
    breadcrumb: str | None = None
    content: str | None = None


class _Snippets(Struct, rename="camel"):
    code_snippets: list[_CodeSnippet] | None = None
    info_snippets: list[_InfoSnippet] | None = None


async def find_libraries(context: Context, name: str, query: str | None) -> list[Library]:
    """Best first. `query` only ranks them."""
    params = {"libraryName": name[:_LONGEST_QUERY], "query": (query or name)[:_LONGEST_QUERY]}
    response = await _get(context, "libs/search", params)
    if response.status != 200:
        if _fault(response).error == "no_libraries_found":
            return []
        raise _failure(response)
    return [
        Library(
            id=match.id,
            name=printable(match.title or match.id),
            description=printable(match.description or ""),
            versions=[tag for tag in match.versions or () if LIBRARY_ID.fullmatch(f"{match.id}/{tag}")],
            trust_score=match.trust_score,
            benchmark_score=match.benchmark_score,
            snippet_count=match.total_snippets,
        )
        for match in _parsed(response, _Matches).results or ()
        if LIBRARY_ID.fullmatch(match.id)
    ]


async def ask_library(context: Context, library_id: str, query: str, *, raw: bool) -> Docs:
    for _ in range(_MOST_MOVES):
        params = {"libraryId": library_id, "query": query[:_LONGEST_QUERY], "type": "json" if raw else "txt"}
        response = await _get(context, "context", params)
        if response.status == 200:
            if raw:
                return _docs_of(library_id, _parsed(response, _Snippets))
            if "html" in response.headers.get("content-type", ""):
                raise _not_an_answer(response)
            return Docs(library_id, response.text, [])
        fault = _fault(response)
        if fault.error == "no_snippets_found":
            return Docs(library_id, "", [])
        if fault.error == "tag_not_found":
            latest = Call("web_docs", {"library": without_tag(library_id), "query": query})
            message = f"Context7 does not have that version of {latest.arguments['library']}."
            raise Error("unknown_version", message, "Choose one that it has, or the latest:", latest, _said(response))
        if response.status != 301 or not LIBRARY_ID.fullmatch(fault.redirect_url or ""):
            break
        library_id = fault.redirect_url or ""
    raise _failure(response)


def without_tag(library_id: str) -> str:
    return "/".join(library_id.replace("@", "/").split("/")[:3])


def _docs_of(library_id: str, reply: _Snippets) -> Docs:
    snippets = []
    for each in reply.code_snippets or ():
        blocks = [fence(code.code or "", re.sub(r"[^\w+#-]", "", code.language or "")) for code in each.code_list or ()]
        content = "\n\n".join(filter(None, [each.code_description, *map(str.rstrip, blocks)]))
        snippets.append(Snippet(title=each.code_title or "", content=content, source=each.code_id or ""))
    snippets += [
        Snippet(title=each.breadcrumb or "", content=each.content or "", source=each.page_id or "")
        for each in reply.info_snippets or ()
    ]
    listing = json.dumps(msgspec.to_builtins(snippets), indent=1, ensure_ascii=False)
    return Docs(library_id, fence(listing, "json") if snippets else "", snippets)


async def _get(context: Context, path: str, params: Mapping[str, str]) -> "Response":
    key = context.settings.context7_api_key
    url, headers = f"{context.settings.context7_url.rstrip('/')}/v2/{path}", {"Authorization": f"Bearer {key}"}
    context.caller.progress("Asking Context7")
    try:
        response = await context.http.service("GET", url, headers=headers if key else {}, params=params)
        pause = _RETRY_PAUSE if response.retry_after is None else response.retry_after
        if response.status in (429, 500, 502, 503, 504) and pause < context.deadline.remaining / 4:
            await asyncio.sleep(pause)
            response = await context.http.service("GET", url, headers=headers if key else {}, params=params)
    except Error as error:
        raise Error("outage", f"Context7 could not be reached. {error.message}", _OUTAGE[2]) from None
    return response


def _parsed(response: "Response", shape: type[T]) -> T:
    try:
        return response.json(shape)
    except ValueError:
        raise _not_an_answer(response) from None


def _fault(response: "Response") -> _Fault:
    try:
        return response.json(_Fault)
    except ValueError:
        return _Fault()


def _said(response: "Response") -> Quote | None:
    text = shorten(_fault(response).message or response.text, 500)
    return Quote("Context7", text) if text else None


def _not_an_answer(response: "Response") -> Error:
    remedy = "Try again later, or check `context7_url`."
    return Error("bad_response", "Context7 sent something that is not an answer.", remedy, quote=_said(response))


def _failure(response: "Response") -> Error:
    code, cause, remedy = _FAILURES.get(response.status, _OUTAGE)
    wait = f" It asks for a wait of {response.retry_after:.0f} s." if response.retry_after else ""
    message = f"Context7 {cause} (HTTP {response.status}).{wait}"
    return Error(code, message, remedy, quote=_said(response), status=response.status)
