"""A request that the browser holds until it has been judged."""

import base64
from typing import NamedTuple, TypeVar

from webken.browsing.profile import Json

Key = TypeVar("Key")
Value = TypeVar("Value")
Place = tuple[str, int]
"""A host and a port: all that the proxy sees."""
_MOST_REMEMBERED = 2000


class Request(NamedTuple):
    id: str
    session: str
    """The CDP session of the tab, frame or worker in which it was made."""
    url: str
    kind: str
    method: str = "GET"
    headers: tuple[tuple[str, str], ...] = ()
    body: bytes = b""
    redirect_of: str = ""
    """The id of the request whose answer led here."""
    is_root: bool = False
    """It is for the session's own next document."""
    is_page: bool = False
    """It is for a tab's next document."""

    def header(self, name: str) -> str:
        return next((value for key, value in self.headers if key.lower() == name), "")


def paused_request(session: str, target: str, is_tab: bool, paused: Json) -> Request:
    """From `Fetch.requestPaused` in the session of this target."""
    sent = paused["request"]
    is_root = paused["resourceType"] == "Document" and paused.get("frameId") == target
    return Request(
        id=paused["requestId"],
        session=session,
        url=sent["url"],
        kind=paused["resourceType"],
        method=sent["method"],
        headers=tuple(sent["headers"].items()),
        body=b"".join(base64.b64decode(part.get("bytes", "")) for part in sent.get("postDataEntries", ())),
        redirect_of=paused.get("redirectedRequestId", ""),
        is_root=is_root,
        is_page=is_root and is_tab,
    )


def as_http(url: str) -> str:
    return "http" + url.removeprefix("ws") if url.startswith(("ws:", "wss:")) else url


def remember(kept: dict[Key, Value], key: Key, value: Value) -> None:
    """In a table that a page must not be able to grow without end."""
    kept.pop(key, None)
    kept[key] = value
    if len(kept) > _MOST_REMEMBERED:
        del kept[next(iter(kept))]
