"""GitHub's REST API, under the user's login when there is one."""

import os
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from webken.context import Context
from webken.model.errors import Error
from webken.policy.urls import parse_url
from webken.reading.options import Declined
from webken.workers.commands import run_command

if TYPE_CHECKING:
    from webken.net.response import Response

T = TypeVar("T")
_JSON = "application/vnd.github+json"
_NEXT_PAGE = re.compile(r'<([^>]+)>; *rel="next"')
_MOST_MOVES = 3
MOST_PAGES = 50


class Missing(Error):
    """GitHub gives this answer for what is private, too."""

    @classmethod
    def at(cls, what: str, *, has_token: bool) -> "Missing":
        remedy = "Check the URL."
        if not has_token:
            remedy += " If it is private, the user can run `gh auth login`."
        return cls("not_found", f"GitHub has no {what}, or it is private (HTTP 404).", remedy, status=404)


@dataclass
class Api:
    context: Context
    token: str

    async def get(self, path: str, shape: type[T]) -> T:
        return _parsed(await self.request(path), shape)

    async def every(self, path: str, shape: type[list[T]], most_pages: int = MOST_PAGES) -> list[T]:
        """All the pages of a list."""
        items: list[T] = []
        following: str | None = f"{path}?per_page=100"
        for _ in range(most_pages):
            if following:
                response = await self.request(following)
                items += _parsed(response, shape)
                link = _NEXT_PAGE.search(response.headers.get("link", ""))
                following = link and self._path_of(link[1])
        return items

    async def request(self, path: str, accept: str = _JSON) -> "Response":
        """Returns a success, or the 406 with which GitHub refuses a large diff."""
        settings = self.context.settings
        for _ in range(_MOST_MOVES + 1):
            headers = {"Accept": accept} | ({"Authorization": f"Bearer {self.token}"} if self.token else {})
            try:
                response = await self.context.http.service(
                    "GET", f"{self._base}/{path}", headers=headers, limit=settings.max_document_bytes
                )
            except Error as error:
                if error.code == "too_large":
                    raise
                raise Declined("GitHub's API could not be reached") from None
            if response.status == 401 and self.token:
                # What is public can still be read after a token has expired.
                self.context.shared(_Login).rejected, self.token = self.token, ""
            elif response.status in (301, 302, 307) and (moved := self._path_of(response.headers.get("location", ""))):
                path = moved
            else:
                break
        if response.status in (404, 410):
            raise Missing.at(path.partition("?")[0].removeprefix("repos/"), has_token=bool(self.token))
        if response.status == 429 or (response.status == 403 and _is_limited(response)):
            advice = "" if self.token else " (a login raises it)"
            raise Declined(f"GitHub's API is at its rate limit{advice}")
        if response.status not in (200, 406):
            raise Declined(f"GitHub's API answered HTTP {response.status}")
        return response

    @property
    def _base(self) -> str:
        return self.context.settings.github_service("github_api_url")

    def _path_of(self, url: str) -> str | None:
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
    headers = response.headers
    return "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0" or "rate limit" in response.text


def _parsed(response: "Response", shape: type[T]) -> T:
    try:
        return response.json(shape)
    except ValueError:
        raise Declined("GitHub's API sent something unexpected") from None
