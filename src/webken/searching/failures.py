"""The ways in which a provider fails, told apart."""

from typing import TYPE_CHECKING, Literal, TypeVar

from webken.extract.decoding import parse_json
from webken.model.errors import Error
from webken.model.text import Quote, shorten
from webken.policy.redact import without_keys

if TYPE_CHECKING:
    from webken.net.response import Response
    from webken.searching.provider import Provider

T = TypeVar("T")
Kind = Literal[
    "not_set_up",
    "bad_key",
    "blocked",
    "out_of_quota",
    "rate_limited",
    "outage",
    "bad_request",
    "bad_response",
    "timeout",
]

_ANOTHER = "The user can set up another provider; `webken doctor` lists those in use."
_WORDS: dict[Kind, tuple[str, str]] = {
    "not_set_up": ("is not set up", "{setup}"),
    "bad_key": ("did not accept the key or login", "{setup}"),
    "blocked": ("blocked the search", _ANOTHER),
    "out_of_quota": ("is out of quota", "Searching again now will not help. " + _ANOTHER),
    "rate_limited": ("is at its rate limit", "Wait, or send fewer queries at once."),
    "outage": ("is down or cannot be reached", "Try again later."),
    "bad_request": ("rejected the request", "Shorten the query, or leave out a filter."),
    "bad_response": ("sent something that is not a search result", "Try again later, or check its URL setting."),
    "timeout": ("did not answer in time", "Try again, or give a longer `timeout`."),
}
_STATUSES: dict[int, Kind] = {
    400: "bad_request",
    401: "bad_key",
    402: "out_of_quota",
    403: "blocked",
    408: "outage",
    413: "bad_request",
    414: "bad_request",
    422: "bad_request",
    429: "rate_limited",
    451: "blocked",
}
# A limit that takes this long to lift is a daily or monthly one.
_QUOTA_SECONDS = 600
_LONGEST_QUOTE = 500


class Failure(Exception):
    """`said` is the provider's own text; `remedy`, in our words, replaces the usual one."""

    def __init__(
        self, kind: Kind, said: str = "", *, status: int | None = None, wait: float | None = None, remedy: str = ""
    ) -> None:
        self.kind: Kind = "out_of_quota" if kind == "rate_limited" and (wait or 0) >= _QUOTA_SECONDS else kind
        self.said, self.status, self.wait, self.remedy = said, status, wait, remedy

    def as_error(self, provider: "Provider", secrets: list[str]) -> Error:
        cause, remedy = _WORDS[self.kind]
        status = f" (HTTP {self.status})" if self.status else ""
        wait = f" It asks for a wait of {_duration(self.wait)}." if self.wait and self.wait >= 1 else ""
        # Before the cut, which could leave half of a key that nothing recognises.
        said = without_keys(self.said, secrets)
        return Error(
            self.kind,
            f"{provider.name} {cause}{status}.{wait}",
            self.remedy or remedy.format(setup=provider.setup),
            quote=Quote(provider.name, shorten(said, _LONGEST_QUOTE)) if said.strip() else None,
            status=self.status,
        )


def http_failure(
    response: "Response", kind: Kind | None = None, wait: float | None = None, remedy: str = ""
) -> Failure:
    """What the status usually means, unless the provider knows better."""
    kind = kind or _STATUSES.get(response.status, "outage" if response.status >= 500 else "bad_response")
    wait = response.retry_after if wait is None else wait
    return Failure(kind, response.text, status=response.status, wait=wait, remedy=remedy)


def body_of(response: "Response", shape: type[T]) -> T:
    if response.status != 200:
        raise http_failure(response)
    return parsed(response.text, shape)


def parsed(text: str, shape: type[T]) -> T:
    try:
        return parse_json(text, shape)
    except ValueError:
        raise Failure("bad_response", text) from None


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:,.0f} min"
