"""Calling the user's own `webken serve`, which reads and searches for pi and the command line."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from webken.model.error_codes import Code
from webken.model.errors import Error
from webken.model.text import Quote, shorten

if TYPE_CHECKING:
    from webken.net.http import Http

T = TypeVar("T")
_REMEDY = "The user can check `server_url` and `server_token`, or unset `server_url` to work locally."
# A reply holds a whole document, escaped as JSON.
_LARGEST_REPLY = 64 * 2**20


class _Answer(msgspec.Struct):
    details: msgspec.Raw = msgspec.Raw(b"null")
    error: str = ""
    code: Code | None = None
    message: str = ""
    remedy: str = ""
    status: int | None = None
    quote: Quote | None = None


async def call_own_server(http: "Http", path: str, arguments: Mapping[str, Any], details: type[T]) -> T:
    """The reply's `details`. A tool's failure there is raised here as the same Error."""
    settings = http.gate.settings
    url = f"{settings.server_url.rstrip('/')}/{path}"
    headers = {"Authorization": f"Bearer {settings.server_token}"} if settings.server_token else {}
    try:
        response = await http.service("POST", url, headers=headers, json=arguments, limit=_LARGEST_REPLY)
        answer = msgspec.json.decode(response.body, type=_Answer)
        if response.status == 200:
            return msgspec.json.decode(answer.details, type=details)
    except Error as error:
        raise Error("server_failed", f"The user's webken server failed. {error.message}", _REMEDY) from None
    except msgspec.DecodeError:
        answer = _Answer()
    if response.status == 400 and answer.code:
        raise Error(answer.code, answer.message, answer.remedy, quote=answer.quote, status=answer.status)
    said = Quote(response.url.shown, shorten(answer.error, 300)) if answer.error else None
    message = f"{response.url.shown} did not answer as `webken serve` does (HTTP {response.status})."
    raise Error("server_failed", message, _REMEDY, quote=said)
