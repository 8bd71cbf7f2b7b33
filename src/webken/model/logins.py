"""What a user saves so that an agent can be signed in without seeing a password or a cookie."""

from typing import Literal

from msgspec import Struct


class Cookie(Struct, kw_only=True, rename="camel"):
    """With the field names of the browser, and of Playwright's storage state."""

    name: str
    value: str
    domain: str
    path: str = "/"
    expires: float = -1
    """Unix time. A cookie without one lasts as long as its login."""
    http_only: bool = False
    secure: bool = False
    same_site: Literal["Strict", "Lax", "None"] | None = None


class SiteData(Struct):
    """All that a browser holds of its sites."""

    cookies: list[Cookie]
    storage: dict[str, dict[str, str]]
    """The localStorage of each origin that it has been to."""


class Saved(Struct, kw_only=True):
    name: str
    project: str
    origins: list[str]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"


class Login(Saved, kw_only=True):
    expires: float
    cookies: list[Cookie]
    storage: dict[str, dict[str, str]]


class Secret(Saved, kw_only=True):
    value: str
