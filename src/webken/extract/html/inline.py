"""Gather a line of text with its emphasis, links and code, and spell it so that only our own markup is markup.

Markup stands as control characters, which page text never holds, until the whole line has been escaped.
"""

import re
import unicodedata
from typing import Literal

from webken.model.text import printable

Place = Literal["paragraph", "heading", "cell"]

_READY = "\x00"  # the next of the pieces that are Markdown already
STRONG, EMPHASIS, _CLOSE = "\x01", "\x02", "\x04"
_STRIKE, _STRIKE_END = "\x0f", "\x10"
_LINK, _LEFT, _RIGHT, _BREAK, _NOTE_END = "\x05", "\x06", "\x07", "\x08", "\x0e"
_DELIMITERS = {STRONG: "**", EMPHASIS: "*"}
_BLANK = " \x08"

_OTHER_SPACE = re.compile(r"[^\S ]")
_STYLED = re.compile("([\x01\x02])([^\x04]*)\x04")
_SAME_STYLE_AGAIN = re.compile("([\x01\x02])([^\x04]*(?:\x04 ?\\1[^\x04]*)+)")
_STRUCK_AGAIN = re.compile("\x10( ?)\x0f")
# Each choice starts with one plain character, which lets a search skip quickly over all others.
_MARKUP = re.compile(
    r"""\\(?=[^\w ]|_|$) | ` | \*(?:(?<!\ \*)|(?!\ )) | ~(?:(?<=[^ ]~)|(?=~)) | <(?=[A-Za-z/!?]|[^\s<>]*@)
    | &(?=\#?\w+;) | \](?=\() | \[(?=\^) | !(?=\x05|\x00\x0e) | \((?<=\x0e.) | :(?<=\x0e.)""",
    re.VERBOSE,
)
_CLOSING_UNDERSCORE = re.compile(r"_(?!\w)")
_UNDERSCORES = re.compile(r"(?<![^\W_])(?<!_)_+|(?<!_)_++(?![^\W_])")
_OPENS_BLOCK = re.compile(
    r"\d{1,9}(?=[.)](?: |$))|(?=\#{1,6}(?: |$)|[>|]|\+(?: |$)|-(?:[ |:]|$)|[-=][-=|: ]*$|:-|\[[ xX]\] )"
)
_TAG_CHARACTERS = re.compile("[\U000e0000-\U000e007f]{8,}")  # a flag emoji has fewer
_BACKTICKS = re.compile("`+")
_MARKUP_IN_DESCRIPTION = re.compile(r"[\\`*\[\]<]|&(?=#?\w+;)")
_MARKUP_IN_TEX = re.compile(r"<(?=\S)|\](?=[(:])")


class _Code(str):
    """The text of a code span. Spans that touch are spelled as one, since their backticks would run together."""


def longest_backticks(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text))) if "`" in text else 0


class Line:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.hidden = 0
        """How many messages in invisible characters have been dropped."""
        self._ready: list[str] = []

    def clean(self, text: str) -> str:
        if text.isprintable():
            return text
        cleaned = printable(text.replace("\r", "\n").replace("\f", " "))
        if len(cleaned) != len(text):
            self.hidden += len(_TAG_CHARACTERS.findall(text))
        return cleaned

    def add_text(self, text: str) -> None:
        """Every kind of white space becomes a plain space."""
        if text.isprintable():
            self.pieces.append(text)
        elif text.isspace():
            self.pieces.append(" ")
        elif (spaced := text.replace("\n", " ").replace("\t", " ").replace("\xa0", " ")).isprintable():
            self.pieces.append(spaced)
        else:
            cleaned = self.clean(spaced).replace("\xad", "").replace("\u200b", "").replace("\ufeff", "")
            self.pieces.append(cleaned if cleaned.isprintable() else _OTHER_SPACE.sub(" ", cleaned))

    def add_markdown(self, markdown: str) -> None:
        self.pieces.append(_READY)
        self._ready.append(markdown)

    def add_code(self, text: str) -> None:
        text = self.clean(text).replace("\xa0", " ").replace("\u200b", "")
        code = " ".join(text.split()) if "\n" in text else text.strip()
        if text[:1].isspace():
            self.pieces.append(" ")
        if code:
            self.add_markdown(_Code(code))
        if text[-1:].isspace():
            self.pieces.append(" ")

    def add_tex(self, tex: str, delimiter: str) -> None:
        tex = _MARKUP_IN_TEX.sub(r"\g<0> ", " ".join(self.clean(tex).replace("`", "'").split()))
        if tex.endswith(("\\", "<")):
            tex += " "
        if tex:
            self.add_markdown(delimiter + tex + delimiter)

    def add_image(self, description: str, target: str) -> None:
        plain = _MARKUP_IN_DESCRIPTION.sub(_backslashed, " ".join(self.clean(description).split()))
        self.add_markdown(f"![{plain}]({target})")

    def add_tick_box(self, is_ticked: bool) -> None:
        self.pieces.append(" ")
        self.add_markdown("[x]" if is_ticked else "[ ]")
        self.pieces.append(" ")

    def add_note_mark(self, label: str) -> None:
        self.add_markdown(f"[^{label}]")
        self.pieces.append(_NOTE_END)

    def add_break(self) -> bool:
        """Returns whether this is the second in a row, which is how old pages end a paragraph."""
        is_second = next((piece for piece in reversed(self.pieces) if piece != " "), "") == _BREAK
        self.pieces.append(_BREAK)
        return is_second

    def style(self, start: int, style: str) -> None:
        """Style all that was added since there were `start` pieces. Styles do not nest."""
        before, text, after = self._trimmed(start)
        self.pieces[start:] = [f"{before}{style}{text}{_CLOSE}{after}" if text else before]

    def strike(self, start: int) -> None:
        """Unlike a style, this is always spelled: without it the text says the opposite."""
        before, text, after = self._trimmed(start)
        self.pieces[start:] = [f"{before}{_STRIKE}{text}{_STRIKE_END}{after}" if text else before]

    def link(self, start: int, target: str) -> None:
        before, text, after = self._trimmed(start)
        # Code that holds "]:" would turn a link at the start of a line into a link definition.
        inside = self._ready[len(self._ready) - text.count(_READY) :]
        if text and text != target and _NOTE_END not in text and "]:" not in " ".join(inside):
            text = _LINK + text.replace("[", _LEFT).replace("]", _RIGHT).replace(_BREAK, " ") + _READY
            self._ready.append(f"]({target})")
        self.pieces[start:] = [before + text + after]

    def _trimmed(self, start: int) -> tuple[str, str, str]:
        whole = "".join(self.pieces[start:])
        rest = whole.lstrip(_BLANK)
        text = rest.rstrip(_BLANK)
        return whole[: len(whole) - len(rest)], text, rest[len(text) :]

    def take(self, place: Place) -> str:
        """The Markdown of all that was added, which is then forgotten."""
        text = "".join(self.pieces).strip()
        self.pieces.clear()
        if "  " in text:
            text = " ".join(text.split())
        if _BREAK in text:
            lines = filter(None, map(str.strip, text.split(_BREAK)))
            text = (" " if place == "heading" else _BREAK).join(lines)
        if _CLOSE in text:
            if text.count(_CLOSE) > 1:
                text = _SAME_STYLE_AGAIN.sub(_as_one_run, text)
            text = _STYLED.sub(_if_it_will_show, text)
        text = _escaped(text, place)
        if self._ready or _CLOSE in text or _STRIKE in text or _BREAK in text:
            text = self._spelled(text, place)
        return text.replace("|", "\\|") if place == "cell" else text

    def _spelled(self, text: str, place: Place) -> str:
        if _CLOSE in text:
            text = _STYLED.sub(lambda run: _DELIMITERS[run[1]] + run[2] + _DELIMITERS[run[1]], text)
        if _STRIKE in text:
            text = _STRUCK_AGAIN.sub(r"\1", text).replace(_STRIKE, "~~").replace(_STRIKE_END, "~~")
        text = text.replace(_LINK, "[").replace(_LEFT, "\\[").replace(_RIGHT, "\\]").replace(_NOTE_END, "")
        text = text.replace(_BREAK, "<br>" if place == "cell" else "  \n")
        return self._with_ready_pieces(text) if self._ready else text

    def _with_ready_pieces(self, text: str) -> str:
        first, *rest = text.split(_READY)
        parts = [first]
        code: list[str] = []
        for number, (ready, after) in enumerate(zip(self._ready, rest, strict=True), 1):
            if isinstance(ready, _Code):
                code.append(ready)
                if not after and number < len(rest) and isinstance(self._ready[number], _Code):
                    continue
                ready = _code_span("".join(code))
                code.clear()
            parts += (ready, after)
        self._ready.clear()
        return "".join(parts)


def _code_span(code: str) -> str:
    fence = "`" * (longest_backticks(code) + 1)
    return f"{fence} {code} {fence}" if len(fence) > 1 else f"`{code}`"


def _as_one_run(runs: re.Match[str]) -> str:
    return runs[1] + runs[2].replace(_CLOSE, "").replace(runs[1], "")


def _if_it_will_show(run: re.Match[str]) -> str:
    """Markdown ignores delimiters between a letter and punctuation, and would show them as they are."""
    text, inside = run.string, run[2]
    before, after = text[run.start() - 1 : run.start()], text[run.end() : run.end() + 1]
    is_open = before != _CLOSE and (inside[0].isalnum() or _is_gap(before))
    is_closed = inside[-1].isalnum() or _is_gap(after)
    is_trimmed = not inside[0].isspace() and not inside[-1].isspace()
    return run[0] if is_open and is_closed and is_trimmed else inside


def _is_gap(character: str) -> bool:
    return character in " \x00\x05\x06\x07\x08\x0f\x10" or unicodedata.category(character).startswith("P")


def _backslashed(found: re.Match[str]) -> str:
    return "\\" + found[0]


def _opening_no_block(line: str) -> str:
    found = _OPENS_BLOCK.match(line)
    return f"{found[0]}\\{line[found.end() :]}" if found else line


def _escaped(text: str, place: Place) -> str:
    text = _MARKUP.sub(_backslashed, text)
    if "_" in text and _CLOSING_UNDERSCORE.search(text):
        text = _UNDERSCORES.sub(lambda run: "\\_" * len(run[0]), text)
    if place == "heading":
        return re.sub(r"(?<![^ ])#+$", r"\\\g<0>", text) if text.endswith("#") else text
    if place == "paragraph":
        if _BREAK in text or not text[:1].isalpha():
            text = _BREAK.join(map(_opening_no_block, text.split(_BREAK)))
        if text.startswith("[") and ("]:" in text or (_READY in text and "]" not in text)):
            text = "\\" + text
    return text
