"""What a task asks for, in terms that belong to no tool."""

from dataclasses import dataclass
from pathlib import Path


@dataclass
class Control:
    """Found in the tool's own snapshot, by a role and a pattern for its name. `css` serves if it has no ref there."""

    role: str
    name: str
    css: str = ""


@dataclass
class Text:
    words: str


@dataclass
class Action:
    target: Control | Text | None


class Click(Action):
    pass


class DoubleClick(Action):
    pass


class RightClick(Action):
    pass


class Download(Action):
    pass


@dataclass
class Fill(Action):
    text: str


class Edit(Fill):
    """Replaces the text of a code editor."""


class EditInMonaco(Edit):
    pass


class Keys(Fill):
    """Types into a terminal."""


@dataclass
class Press(Action):
    key: str


@dataclass
class Choose(Action):
    """From a custom dropdown."""

    option: str
    searchable: bool = False
    css: str = ""
    """Of the option, for a tool that has no ref for it."""


@dataclass
class Slide(Action):
    start: int
    end: int


@dataclass
class Scroll(Action):
    pane: str
    pixels: int


@dataclass
class Upload(Action):
    file: Path


def button(name: str, css: str = "") -> Control:
    return Control("button", name, css)


def textbox(name: str, css: str = "") -> Control:
    return Control("textbox", name, css)


def press(key: str) -> Press:
    return Press(None, key)
