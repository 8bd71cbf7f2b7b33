"""What the hosted readers have in common."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from webken.model.error_codes import Code
from webken.model.errors import Error
from webken.model.text import Quote, shorten

if TYPE_CHECKING:
    from webken.net.response import Response

T = TypeVar("T")
_FAILURES: dict[int, tuple[Code, str, str]] = {
    401: ("bad_key", "did not accept the key", "The user can check its API key."),
    402: ("out_of_quota", "is out of credit", "Leave `via` out."),
    403: ("blocked", "will not read that site", "Use another source."),
    408: ("timeout", "timed out on that page", "Give a longer `timeout`."),
    429: ("rate_limited", "is at its rate limit", "Wait, then try again."),
    451: ("blocked", "will not read that site", "Use another source."),
}


@dataclass
class Scrape:
    markdown: str
    title: str | None = None
    url: str | None = None
    status: int | None = None
    """The target's."""
    warning: str | None = None
    notices: list[str] = field(default_factory=list)
    provenance: dict[str, str] = field(default_factory=dict)


def reply_of(name: str, response: "Response", shape: type[T]) -> T:
    try:
        if response.status == 200:
            return response.json(shape)
    except ValueError:
        pass
    raise failure_of(name, response)


def failure_of(name: str, response: "Response") -> Error:
    code, cause, remedy = _FAILURES.get(response.status, ("reader_failed", "failed", "Try later, or leave `via` out."))
    said = shorten(response.text, 400)
    return Error(code, f"{name} {cause} (HTTP {response.status}).", remedy, quote=Quote(name, said) if said else None)
