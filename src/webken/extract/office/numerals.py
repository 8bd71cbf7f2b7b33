"""The numbers and bullets of list items."""

from webken.extract.fonts import from_symbol_font

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_LARGEST_SPELLED = 3999
_BULLETS_WITH_MEANING = frozenset("☐☑☒✓✔✗✘")


def numeral(number: int, form: str) -> str:
    """`form` is how one is written: 1, 01, a, A, i or I. Any other gives digits."""
    if form == "01":
        return f"{number:02}"
    if form not in ("a", "A", "i", "I") or not 0 < number <= _LARGEST_SPELLED:
        return str(number)
    if form in ("a", "A"):
        repeats, letter = divmod(number - 1, 26)
        return chr(ord(form) + letter) * (repeats + 1)
    text = ""
    for letters, value in _ROMAN.items():
        count, number = divmod(number, value)
        text += letters * count
    return text.upper() if form == "I" else text


def bullet(character: str, font: str) -> str:
    """A tick, cross or box; empty for a bullet that is only an ornament."""
    shown = from_symbol_font(character, font)
    return shown if shown in _BULLETS_WITH_MEANING else ""
