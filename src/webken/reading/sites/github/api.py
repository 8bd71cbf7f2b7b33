"""GitHub's API, under the user's login when there is one."""

import os
import re
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from math import ceil
from typing import TYPE_CHECKING, Generic, TypeVar

from msgspec import Struct

from webken.context import Context
from webken.model.errors import Error
from webken.policy.urls import parse_url
from webken.reading.options import Declined
from webken.reading.sites.replies import parse_reply
from webken.workers.commands import run_command

if TYPE_CHECKING:
    from webken.net.response import Response

T = TypeVar("T")
_JSON = "application/vnd.github+json"
_NEXT_PAGE = re.compile(r'<([^>]+)>; *rel="next"')
_MOST_MOVES = 3
MOST_PAGES = 50
_LONGEST_PAUSE = 3600
_RESETS: dict[tuple[str, str, bool], float] = {}
"""When each account's limit lifts, for REST and for GraphQL. It holds for every session of the process."""


class Missing(Error):
    """GitHub gives this answer for what is private, too."""

    @classmethod
    def at(cls, what: str, *, has_token: bool) -> "Missing":
        remedy = "Check the URL."
        if not has_token:
            remedy += " If it is private, the user can run `gh auth login`."
        return cls("not_found", f"GitHub has no {what}, or it is private (HTTP 404).", remedy, status=404)


class _Reply(Struct, Generic[T]):
    data: T


@dataclass
class Api:
    context: Context
    token: str
    notices: list[str] = field(default_factory=list)
    _is_token_refused: bool = False

    async def get(self, path: str, shape: type[T]) -> T:
        return await _parsed(await self.request(path), shape)

    async def pages(self, path: str, shape: type[T], most_pages: int = MOST_PAGES) -> list[T]:
        pages: list[T] = []
        following: str | None = f"{path}?per_page=100"
        while following and len(pages) < most_pages:
            response = await self.request(following)
            pages.append(await _parsed(response, shape))
            link = _NEXT_PAGE.search(response.headers.get("link", ""))
            following = link and self.path_of(link[1])
        return pages

    async def every(self, path: str, shape: type[list[T]], most_pages: int = MOST_PAGES) -> list[T]:
        """The items of all the pages of a list."""
        return [item for page in await self.pages(path, shape, most_pages) for item in page]

    async def query(self, query: str, variables: Mapping[str, object], shape: type[T]) -> T:
        # A GitHub of the user's own has it beside its REST API, not under it.
        url = f"{self._base.removesuffix('/v3')}/graphql"
        response = await self._send(url, _JSON, {"query": query, "variables": variables})
        if response.status != 200:
            raise Declined(f"GitHub's API answered HTTP {response.status}")
        reply: _Reply[T] = await _parsed(response, _Reply[shape])  # type: ignore[valid-type]
        return reply.data

    async def download(self, path: str) -> bytes:
        """What the API hands on to another host, which gets no token and needs its own permission."""
        response = await self.request(path)
        if response.status == 302:
            response = await self.context.http.get(response.headers.get("location", ""))
        if response.status != 200:
            raise Declined(f"GitHub's file host answered HTTP {response.status}")
        return response.body

    async def request(self, path: str, accept: str = _JSON) -> "Response":
        """Returns a success, or a redirect that leaves the API."""
        for _ in range(_MOST_MOVES + 1):
            response = await self._send(f"{self._base}/{path}", accept)
            if response.status == 401 and self.token:
                # What is public can still be read after a token has expired.
                self.context.shared(_Login).rejected, self.token = self.token, ""
            elif response.status == 403 and self.token:
                # So can it where an organisation refuses tokens of this kind.
                self._is_token_refused, self.token = True, ""
            elif response.status in (301, 302, 307) and (moved := self.path_of(response.headers.get("location", ""))):
                path = moved
            else:
                break
        what = path.partition("?")[0].removeprefix("repos/")
        if response.status == 410:
            message = f"{what} was deleted from GitHub, or its repository has that feature switched off (HTTP 410)."
            raise Missing("not_found", message, "Use another source.", status=410)
        if response.status == 404 and self._is_token_refused:
            message = f"GitHub refused the user's login for {what}, and shows it to nobody else (HTTP 403)."
            raise Missing("not_found", message, "The user can authorise the token for that organisation.", status=403)
        # 422 is its answer for a commit that does not exist.
        if response.status in (404, 422):
            raise Missing.at(what, has_token=bool(self.token))
        if response.status not in (200, 302):
            raise Declined(f"GitHub's API answered HTTP {response.status}")
        return response

    async def _send(self, url: str, accept: str, body: object = None) -> "Response":
        """Nothing is sent while the account is at its limit: GitHub bans those who keep asking."""
        account = (self._base, self.token, body is None)
        if _RESETS.get(account, 0) <= time.time():
            headers = {"Accept": accept} | ({"Authorization": f"Bearer {self.token}"} if self.token else {})
            method, limit = "GET" if body is None else "POST", self.context.settings.max_document_bytes
            try:
                response = await self.context.http.service(method, url, headers=headers, json=body, limit=limit)
            except Error as error:
                if error.code == "too_large":
                    raise
                raise Declined("GitHub's API could not be reached") from None
            is_limited = _is_limited(response)
            if is_limited or response.headers.get("x-ratelimit-remaining") == "0":
                _RESETS[account] = _reset_time(response)
            if not is_limited:
                return response
        minutes, advice = ceil((_RESETS[account] - time.time()) / 60), "" if self.token else " (a login raises it)"
        raise Declined(f"GitHub's API is at its rate limit for {max(minutes, 1)} min more{advice}")

    @property
    def _base(self) -> str:
        return self.context.settings.github_service("github_api_url")

    def path_of(self, url: str) -> str | None:
        """None for a URL elsewhere, to which the token must not go."""
        return url.removeprefix(f"{self._base}/") if url.startswith(f"{self._base}/") else None


class _Login:
    """What `gh` said, asked once a session."""

    token: str | None = None
    rejected = ""


async def open_api(context: Context) -> Api:
    if not (context.caller.may_use.logins or context.settings.serve_github_login):
        return Api(context, "")
    login = context.shared(_Login)
    if login.token is None and not context.settings.github_token:
        login.token = await _token_of_gh(parse_url(context.settings.github_url).authority)
    token = context.settings.github_token or login.token or ""
    return Api(context, "" if token == login.rejected else token)


async def _token_of_gh(host: str) -> str:
    if gh := shutil.which("gh"):
        with suppress(Error):
            environment = os.environ | {"GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1"}
            done = await run_command([gh, "auth", "token", "--hostname", host], env=environment)
            return done.stdout.decode(errors="replace").strip() if done.code == 0 else ""
    return ""


def _is_limited(response: "Response") -> bool:
    """A secondary limit may come with neither header, and then only its message tells it from a refusal."""
    headers = response.headers
    is_told = "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0"
    return response.status == 429 or (response.status == 403 and (is_told or "rate limit" in response.text))


def _reset_time(response: "Response") -> float:
    now, reset = time.time(), response.headers.get("x-ratelimit-reset", "")
    if response.retry_after is not None:
        return now + min(response.retry_after, _LONGEST_PAUSE)
    if response.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return min(int(reset), now + _LONGEST_PAUSE)
    return now + 60


async def _parsed(response: "Response", shape: type[T]) -> T:
    if (reply := await parse_reply(response, shape)) is None:
        raise Declined("GitHub's API sent something unexpected")
    return reply
