"""Whether a field took what was typed. Pure."""

import re
from enum import Enum, auto

from webken.browsing.profile import Json

_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_AMOUNT = re.compile(r"[^\d+(]{0,4}\d[\d,]*(\.\d+)?\D{0,4}")
_DRAWN_LINES_COMPARED = 200


class Outcome(Enum):
    TAKEN = auto()
    REFORMATTED = auto()
    """It holds the same thing, written its own way."""
    REFUSED = auto()


def judge(kind: str | None, text: str, before: str, held: Json | None, *, replaces: bool) -> Outcome:
    """`held` is what script/fields.js read back, or None if the field has left the page."""
    if held is None or held["text"] == text or (not replaces and text in held["text"] and held["text"] != before):
        return Outcome.TAKEN
    if kind in ("rich", "editor"):
        return _judge_drawn(text, before, held["text"], replaces=replaces, is_bare=kind == "rich")
    if text and held["spread"] == text:
        return Outcome.TAKEN
    typed, holds, old = _letters(text), _letters(held["text"]), _letters(before)
    if not typed:
        # A mask that is emptied shows its pattern.
        return Outcome.REFUSED if held["text"] == before else Outcome.REFORMATTED
    if not replaces and held["text"] == before:
        return Outcome.REFUSED
    if replaces and (_changes_number(text, held["text"]) or (len(old) > 2 and holds in (old + typed, typed + old))):
        return Outcome.REFUSED
    if _is_within(typed, holds):
        return Outcome.REFORMATTED
    # A field of tags moves what it takes out of the box, and a code's box passes the rest on.
    has_passed_on = held["movedOn"] or bool(re.search(r"[,; ]", text))
    is_around = all(_letters(word) in _letters(held["around"]) for word in re.split(r"[,; ]", text))
    return Outcome.REFORMATTED if has_passed_on and is_around else Outcome.REFUSED


def _judge_drawn(text: str, before: str, drawn: str, *, replaces: bool, is_bare: bool) -> Outcome:
    """An editor may draw only the lines in sight, wrap them, or turn marks into formatting.

    `is_bare` says that nothing but the text is drawn there, such as a status line.
    """
    typed, holds = "".join(text.split()), "".join(drawn.split())
    if not typed:
        return Outcome.REFUSED if holds and drawn == before else Outcome.TAKEN
    if _lines(drawn) == _lines(text):
        return Outcome.TAKEN
    if holds == typed:
        return Outcome.REFORMATTED if len(_lines(drawn)) <= len(_lines(text)) else Outcome.TAKEN
    if drawn == before and not (replaces and holds and holds in typed):
        return Outcome.REFUSED
    if is_bare and loses_marks(text if replaces else before + text, drawn):
        return Outcome.REFUSED
    if not replaces:
        return Outcome.TAKEN if typed in holds or (holds and holds[-40:] in typed) else Outcome.REFORMATTED
    in_sight = [line.strip() for line in _lines(drawn)[:_DRAWN_LINES_COMPARED]]
    if in_sight and all(line in text for line in in_sight) and text.count("\n") > len(in_sight):
        return Outcome.TAKEN
    keeps_old = any(len(line) > 3 and line in drawn and line.strip() not in text for line in _lines(before))
    keeps_old |= is_bare and len(_letters(drawn)) > len(_letters(text))
    is_there = _letters(text) in _letters(drawn) or _letters(_lines(text)[-1]) in _letters(drawn)
    return Outcome.REFORMATTED if is_there and not keeps_old else Outcome.REFUSED


def loses_marks(text: str, drawn: str) -> bool:
    """As when an editor turns `*this*` into italics."""
    return len(_letters(drawn)) == len(_letters(text)) and len("".join(drawn.split())) < len("".join(text.split()))


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.expandtabs(4).splitlines() if line.strip()]


def _letters(text: str) -> str:
    return "".join(character for character in text.casefold() if character.isalnum())


def _is_within(typed: str, holds: str) -> bool:
    """All of it is there, in order: a mask may add a prefix, or pad with zeros."""
    rest = iter(holds)
    return all(character in rest for character in typed.lstrip("0") or "0")


def _changes_number(text: str, holds: str) -> bool:
    """As when a field drops the sign or the point, or adds digits. Digits in a mask's pattern are no amount."""
    if not _NUMBER.fullmatch(text) or (text.isdigit() and (_letters(holds) == text or not _AMOUNT.fullmatch(holds))):
        return False
    digits = re.sub(r"[^\d.,-]", "", holds.replace("\u2212", "-")).strip(".,")
    readings = (digits.replace(",", ""), digits.replace(".", "").replace(",", "."))
    return not any(_NUMBER.fullmatch(each) and float(each) == float(text) for each in readings)


def pieces_for(text: str, boxes: int) -> list[str] | None:
    """The text's parts, if it has one for each box."""
    for pieces in (re.findall(r"[^\W_]+", text), [each for each in text if each.isalnum()]):
        if len(pieces) == boxes:
            return pieces
    return None
