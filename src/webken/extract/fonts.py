"""What a font's name says about its text: that it is code, or that its letters stand for symbols."""

import re
import string
from functools import lru_cache

UNKNOWN_SYMBOL = "\ufffd"
TICKED, UNTICKED = "☒", "☐"

_MONOSPACED = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|typewriter|code ?(pro|-|$)|letter ?gothic|nimbusmon|luximon|zi4"
    r"|(cm|sf|ec|tx|t1x|lm)(sl|i|s)?t[ti]\b|(cm|sf|ec)(sl|i|s)?tt\d",
    re.IGNORECASE,
)
_SYMBOLIC = re.compile(r"(symbol|wingdings[23]?|webdings|(?:itc)?zapfdingbats)(?:mt|regular|std|ps|identityh)*")
# Fonts for which there is no table here, and whose "4" is no number.
_ORNAMENTAL = re.compile(r"dingbat|ornament|math(ematical)?pi", re.IGNORECASE)
_UNKNOWN_ORNAMENTS = dict.fromkeys(map(ord, string.digits + string.ascii_letters), UNKNOWN_SYMBOL)
_PRIVATE_AREA = 0xF000


def _table(runs: dict[int, str]) -> dict[int, str]:
    """From runs of characters, each keyed by its first code. Office also stores each code in the private area."""
    codes = dict.fromkeys(range(0x21, 0x100), UNKNOWN_SYMBOL) | {0x20: " ", 0xA0: " "}
    for first, characters in runs.items():
        codes.update(enumerate(characters, first))
    return codes | {_PRIVATE_AREA + code: character for code, character in codes.items()}


# Where Unicode's exact equal is rare, a familiar character of the same meaning stands for it.
_TABLES = {
    "symbol": _table(
        {
            0x21: "!∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}~",
            0xA1: "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪",
            0xF1: "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
        }
    ),
    "wingdings": _table(
        {
            0x21: "✏✂✁👓🔔📖🕯☎✆✉✉📪📫📬📭📁📂📄📄📄🗄⌛⌨🖱🖲💻🖴💾💾✇✍✍✌👌👍👎☜☞☝☟🖐☺😐☹💣☠⚐⚐✈☼💧❄✝✞✝✠✡☪☯ॐ☸",
            0x5E: "♈♉♊♋♌♍♎♏♐♑♒♓&&●❍■☐☐☐☐⬧⧫◆❖⬥☒⌃⌘❀✿❝❞",
            0x80: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
            0x9E: "·•▪○○○◉◎○▪☐✦✦★✶✴✹✵⌖⌖✧⌑⯑✪✰🕐🕑🕒🕓🕔🕕🕖🕗🕘🕙🕚🕛↲↳↰↱⬑⬏⬐⬎",
            0xD5: "⌫⌦⮘➢⮙⮛⮈➲⮉⮋←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳⬁⬀⬃⬂▫▫✗✓☒☑",
        }
    ),
    "wingdings2": _table(
        {
            0x2A: "☐",
            0x4F: "✗✓☒☑☒☒⊗⊗🚫🚫",
            0x69: "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿",
            0x95: "·•●●○○○◉◉▪▪■☐☐☐☐▣▣▣▣⬩⬩◆◇",
        }
    ),
    "wingdings3": _table({0x21: "←→↑↓↖↗↙↘", 0x66: "←→↑↓↖↗↙↘↔↕▲▼△▽◀▶◁▷◣◢◤◥◀▶▲", 0x80: "▼▲▼◀▶"}),
    "webdings": _table({0x33: "◀▶▲▼", 0x3C: "■●", 0x61: "✓", 0x63: "☐", 0x67: "■", 0x6E: "●", 0x72: "✗"}),
    "zapfdingbats": _table(
        {0x33: "✓✔✕✖✗✘", 0x48: "★", 0x6C: "●❍■☐☐☐☐▲▼◆❖", 0xAC: "①②③④⑤⑥⑦⑧⑨⑩❶❷❸❹❺❻❼❽❾❿", 0xD4: "➔→↔↕"}
    ),
}


@lru_cache(256)
def is_monospaced(font: str) -> bool:
    return bool(_MONOSPACED.search(font))


@lru_cache(256)
def _symbols_of(font: str) -> dict[int, str] | None:
    name = _SYMBOLIC.fullmatch(re.sub(r"[\W_]", "", font.lower()))
    if name:
        return _TABLES[name[1].removeprefix("itc")]
    return _UNKNOWN_ORNAMENTS if _ORNAMENTAL.search(font) else None


def is_symbolic(font: str) -> bool:
    return _symbols_of(font) is not None


@lru_cache(1024)
def repaired_symbols(character: str, font: str) -> str:
    """For a PDF, whose symbol font may give the right character, or only its code."""
    symbols = _symbols_of(font) or {}
    if character in "µ•·" or (character != UNKNOWN_SYMBOL and character in symbols.values()):
        return character
    return character.translate(symbols)


def from_symbol_font(text: str, font: str) -> str:
    """The characters that a reader sees: in the Symbol font, `m` is μ. Text in other fonts comes back as it is."""
    symbols = _symbols_of(font)
    return text.translate(symbols) if symbols else text


def from_private_area(text: str, font: str) -> str:
    """The same, where the font sets only the characters that have no meaning of their own."""
    if text.isascii():
        return text
    return re.sub("[\uf020-\uf0ff]+", lambda match: from_symbol_font(match[0], font), text)
