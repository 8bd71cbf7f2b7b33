"""Key names, as the events that a US keyboard sends."""

import re
import string
import sys
from typing import NamedTuple

from webken.browsing.profile import Json
from webken.model.errors import Error
from webken.model.text import shorten


class Key(NamedTuple):
    key: str
    code: str
    number: int
    text: str = ""


_MODIFIERS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}
_NUMBERS = {
    "Backspace": 8, "Tab": 9, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36, "ArrowLeft": 37,
    "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46, "ContextMenu": 93,
    **{f"F{number}": 111 + number for number in range(1, 13)},
}  # fmt: skip
_NAMED = {
    **{name.lower(): Key(name, name, number) for name, number in _NUMBERS.items()},
    **{
        name.lower(): Key(name, f"{name}Left", number)
        for name, number in zip(_MODIFIERS, (18, 17, 91, 16), strict=True)
    },
    "enter": Key("Enter", "Enter", 13, "\r"),
    "space": Key(" ", "Space", 32, " "),
}
_ALIASES = {
    "ctrl": "control", "cmd": "meta", "command": "meta", "option": "alt", "esc": "escape", "return": "enter",
    "del": "delete", "up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright",
    "\n": "enter", "\t": "tab", " ": "space", "controlormeta": "meta" if sys.platform == "darwin" else "control",
}  # fmt: skip
# Each key's two characters, its code and its number.
_CHARACTER_KEYS = [
    *((letter.lower() + letter, f"Key{letter}", ord(letter)) for letter in string.ascii_uppercase),
    *((digit + sign, f"Digit{digit}", ord(digit)) for digit, sign in zip(string.digits, ")!@#$%^&*(", strict=True)),
    (";:", "Semicolon", 186), ("=+", "Equal", 187), (",<", "Comma", 188), ("-_", "Minus", 189), (".>", "Period", 190),
    ("/?", "Slash", 191), ("`~", "Backquote", 192), ("[{", "BracketLeft", 219), ("\\|", "Backslash", 220),
    ("]}", "BracketRight", 221), ("'\"", "Quote", 222),
]  # fmt: skip
_CHARACTERS = {each: Key(each, code, number, each) for pair, code, number in _CHARACTER_KEYS for each in pair}
_SHIFTED = {pair[0]: pair[1] for pair, _, _ in _CHARACTER_KEYS}
_BY_CODE = {code.lower(): _CHARACTERS[pair[0]] for pair, code, _ in _CHARACTER_KEYS}
# On macOS the menus carry these out, and a key event alone does nothing.
_MAC_COMMANDS = {"a": "selectAll", "z": "undo", "Z": "redo"}


def presses(written: str) -> list[list[Key]]:
    """`Control+a Delete` is two presses, the first of two keys."""
    chords = written.split() or [written]
    return [[key_named(name) for name in re.split(r"(?<=[^+])\+(?=.)", chord)] for chord in chords]


def key_named(name: str) -> Key:
    lower = _ALIASES.get(name.lower(), name.lower())
    if key := _NAMED.get(lower) or _BY_CODE.get(lower) or _CHARACTERS.get(name):
        return key
    if len(name) == 1:
        return Key(name, "", 0, name)
    remedy = "Use a character, or a name such as Enter, Tab, Escape, ArrowDown, PageDown or Control+a."
    raise Error("bad_arguments", f"`{shorten(name, 40)}` is not a key.", remedy)


def key_events(chord: list[Key]) -> list[Json]:
    """Parameters for Input.dispatchKeyEvent: each key down in order, then up in reverse."""
    held, downs, ups = 0, [], []
    for key in chord:
        if held & _MODIFIERS["Shift"] and key.key in _SHIFTED:
            key = _CHARACTERS[_SHIFTED[key.key]]
        event = {"key": key.key, "code": key.code, "windowsVirtualKeyCode": key.number}
        ups.append(event | {"type": "keyUp", "modifiers": held})
        held |= _MODIFIERS.get(key.key, 0)
        text = "" if held & ~_MODIFIERS["Shift"] else key.text
        down: Json = event | {"type": "keyDown" if text else "rawKeyDown", "modifiers": held, "text": text}
        if sys.platform == "darwin" and held & _MODIFIERS["Meta"] and key.key in _MAC_COMMANDS:
            down["commands"] = [_MAC_COMMANDS[key.key]]
        downs.append(down)
    return [*downs, *reversed(ups)]
