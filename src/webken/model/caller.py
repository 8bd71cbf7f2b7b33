"""Who is calling, and how to ask their user."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from sys import maxsize
from typing import Literal, NamedTuple

from webken.model.result import DEFAULT_CHARS, MAX_BYTES, MAX_LINES, Budget
from webken.model.text import Speller, printable, spell_as_tool_call

Mode = Literal["public", "ask", "strict"]
Capability = Literal["read", "browse", "chrome-read", "chrome-act"]


@dataclass(frozen=True)
class Question:
    """Something that only the user may decide. The answer is a key of `choices`; anything else is a no."""

    title: str
    choices: dict[str, str]
    """Each answer, with its label."""
    targets: tuple[str, ...] = ()
    """Whole URLs, with hosts in punycode, or real paths."""
    capability: Capability | None = None
    private: bool = False
    detail: str = ""

    @property
    def text(self) -> str:
        """All that a prompt must show above the choices."""
        warning = "This is a private address: this machine or its network." if self.private else ""
        return printable("\n".join(line for line in (self.title, *self.targets, warning, self.detail) if line))


Asker = Callable[[Question], Awaitable[str | None]]


class Belongings(NamedTuple):
    """What of the user's a caller may use."""

    files: bool = False
    """Local files, the project's packages, clones, and output files whose paths a result names."""
    grants: bool = False
    """Grants beyond those in the settings, and prompts for more."""
    history: bool = False
    """What the project read in other sessions."""
    logins: bool = False
    """The signed-in Chrome, and the user's logins. The `serve_github_login` setting lends that one."""
    renderer: bool = False
    """The browser that renders pages. The `serve_browser` setting lends it."""


USER = Belongings(files=True, grants=True, history=True, logins=True, renderer=True)
VISITOR = Belongings()
"""A client of `webken serve`."""


def _ignore(*_: object) -> None:
    """For what nobody watches."""


@dataclass(frozen=True)
class Caller:
    """What a face knows of one call. Nothing here comes from the tool's arguments."""

    mode: Mode = "public"
    """The face's default; the user's `mode` setting overrides it."""
    typed: frozenset[str] = frozenset()
    """The URLs that the user wrote themselves."""
    typed_files: frozenset[str] = frozenset()
    """The paths that the user typed on the command line or passed as a `Path`."""
    command_line: bool = False
    """`typed` came from a command line, where a private IP literal is a grant too."""
    may_use: Belongings = USER
    forwards: bool = False
    """Public pages and searches go to the user's `server_url`, when that is set."""
    unbounded: bool = False
    """The text goes to a terminal or a pipe, not to a model, so only `max_chars` bounds it."""
    keeps_files: bool = False
    """A file that a call asks for outlives the session by a day."""
    most_bytes: int = MAX_BYTES
    reserve: int = 0
    """How many lines of its own, of up to 300 bytes each, the face adds to the text."""
    ask: Asker | None = None
    batch: float = 0
    """Only calls of one batch share a prompt. For a face that cannot tell when its user has abandoned one."""
    password: str | None = field(default=None, repr=False)
    """For an encrypted PDF. Never a tool argument, so that it stays out of transcripts."""
    progress: Callable[[str], None] = _ignore
    stop_turn: Callable[[], None] = _ignore
    """The user pressed Stop in their Chrome."""
    spell: Speller = spell_as_tool_call
    names: Mapping[str, str | None] = field(default_factory=dict)
    """What its toolset calls our tools, arguments and actions. None for one that it lacks."""
    id_label: str = "id"
    """What the caller's toolset calls a result's id. Empty if it has no use for one."""
    recalls: bool = True
    """Its toolset can get the rest of a long result by that id."""

    def budget(self, max_chars: int | None, usual_chars: int | None = None) -> Budget:
        chars = max_chars or usual_chars
        if self.unbounded:
            return Budget(chars or maxsize, maxsize, maxsize)
        return Budget(chars or DEFAULT_CHARS, self.most_bytes - 300 * self.reserve, MAX_LINES - self.reserve)
