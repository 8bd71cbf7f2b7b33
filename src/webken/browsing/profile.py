"""What the action layer needs from a browser: a transport for CDP, and the points at which profiles differ."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Protocol

from webken.browsing.steps import Step
from webken.model.errors import Error
from webken.model.logins import Login, Secret

if TYPE_CHECKING:
    from webken.context import Context

Json = dict[str, Any]
Effect = Literal["navigate", "read", "act", "manage"]
"""A step loads another page, reads this one, acts on it, or touches no page (tabs, settings, cookies)."""


class CdpError(Exception):
    """The browser refused one command, or its tab or frame went away first. The text is the browser's."""


class TabInfo(NamedTuple):
    id: str
    url: str
    title: str
    number: int | None = None
    """If the profile numbers its tabs, because they outlast us."""


class Listener(Protocol):
    """The action layer, as its profile sees it. None of these waits or raises."""

    def event(self, tab: str, session: str | None, method: str, params: Json) -> None:
        """A CDP event. `session` is None for the tab itself, or the id of an attached frame or worker."""

    def tab_opened(self, tab: str) -> None:
        """A page opened a tab. It becomes the active one once it has loaded a document."""

    def tab_closed(self, tab: str) -> None: ...

    def lost(self, reason: str) -> None:
        """Every tab's CDP state is gone. The running step fails with `reason`, or else the next reply says it."""

    def interrupt(self, error: Error) -> None:
        """Fail the running step at once, if there is one."""

    def note(self, text: str) -> None:
        """Add a sentence of our own to the running step's report."""

    def blocked(self, url: str, reason: str) -> None:
        """Log a request that the profile stopped."""

    def downloaded(self, path: Path) -> None: ...


class Profile(ABC):
    """One for each session, from `context.shared`."""

    name: ClassVar[str]
    refused: ClassVar[Mapping[str, str]] = {}
    """The actions that this profile does not run, each with a sentence that says why."""
    answers_dialogs: ClassVar[bool] = True
    """If not, an open dialog fails the step at once and stays open for the user."""
    watches_console: ClassVar[bool] = True
    """If not, a tab reports its console only once `get_console_logs` or `check` asks: sites can detect it."""
    viewport: ClassVar[tuple[int, int] | None] = None
    """The size that tabs start with. None leaves them the size of their window."""
    when_closed: ClassVar[str] = "The browser is closed."
    listener: Listener
    """Set before the first call."""

    # The transport.

    @abstractmethod
    async def begin(self, context: "Context") -> None:
        """A call starts: connect, or raise an Error."""

    def end(self) -> None:  # noqa: B027
        """The call is over."""

    @abstractmethod
    async def send(self, tab: str, session: str | None, method: str, params: Json) -> Json:
        """Run a command or raise CdpError. Several may be under way: they must reach the tab in the order sent."""

    @abstractmethod
    async def open_tab(self) -> str:
        """Open a blank tab and return its id."""

    @abstractmethod
    async def list_tabs(self) -> list[TabInfo]:
        """Asked at the start of each call and by `list_tabs`. A tab gets no command until a step uses it."""

    @abstractmethod
    async def close_tab(self, tab: str) -> None: ...

    @abstractmethod
    async def aclose(self) -> None:
        """The `close` action, and the end of the session. `begin` may follow."""

    # Approval. Each of these refuses by raising an Error.

    @abstractmethod
    async def admit(self, context: "Context", target: str) -> str:
        """Approve a navigation, history included, to what the step wrote. Returns the URL to load."""

    async def before(self, context: "Context", step: Step, effect: Effect, page: str | None) -> None:  # noqa: B027
        """Approve a step, and its script or files, on the active tab's URL (None with no tab)."""

    async def after(self, context: "Context", step: Step, effect: Effect, page: str | None) -> bool:
        """Approve where the step ended, before any of it is shown. True if a navigation is worth making again."""
        return False

    def may_read(self, page: str, frame: str) -> bool:
        """Whether a frame of a page may be shown; for the page itself both URLs are the same.

        What may not is left out of text, logs and tab lists, masked in screenshots, and cannot be acted on.
        """
        return True

    # The rest.

    def failure(self, url: str) -> Error | None:
        """Why a request failed, where the profile knows more than the browser does."""
        return None

    async def cookies(self) -> list[Json]:
        """CDP's cookies, for `get_cookies` and so that their values can be kept out of every reply."""
        return []

    async def set_cookies(self, context: "Context", cookies: list[Json]) -> None:
        raise NotImplementedError

    def login(self) -> Login | None:
        """The saved login that the browser holds."""
        return None

    def confine(self, secret: Secret) -> None:  # noqa: B027
        """This is about to be typed. A profile that can keeps requests from taking it to another origin."""

    def using(self, tab: str) -> None:  # noqa: B027
        """A step is about to work in this tab."""

    async def point(self, tab: str, x: float, y: float, *, click: bool) -> None:  # noqa: B027
        """Input is about to land here, in the top frame's CSS pixels."""

    @asynccontextmanager
    async def photographing(self, tab: str) -> AsyncIterator[None]:
        """Surrounds a screenshot: bring the tab forward and hide what is ours."""
        yield

    async def end_turn(self) -> None:  # noqa: B027
        """The agent's turn is over, where the face can tell."""
