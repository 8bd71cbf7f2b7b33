"""Spell what only the look of the text says: that it is raised, lowered or struck through."""

import re

from turbohtml import Element, Node, Text

from webken.extract.html import styles
from webken.extract.html.elements import character_beside, holds_at_most, one_line
from webken.extract.html.finder import Finder

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SHIFTS = {"super": "sup", "sub": "sub"}
_SUFFIX = re.compile(r"st|nd|rd|th|e|er|re|ère|ème|eme|es|o|a|º|ª|TM|SM|tm")
_SIMPLE_POWER = re.compile(r"[-−–+]?\d+|[^\W\d_]")
_LINK = "a[href]:not([href='#'])"
_LONGEST_SCRIPT = 24
_STRUCK = (
    "del, s, strike, .line-through, .text-decoration-line-through, .strike, .strikethrough, .strike-through,"
    " .strikeout, [data-a-strike=true], [style*=line-through i]"
)


def spell_scripts(body: Element) -> None:
    """`10^6`, `log₂8`, `x_i` and `as shown.¹²`: run together, each would say something else."""
    # The innermost first, for a power of a power.
    for script in reversed(body.select("sup, sub, span[style*=vertical-align]")):
        if script.tag == "span":
            script.tag = _SHIFTS.get(styles.inline_style(script.attr("style") or "").get("vertical-align", ""), "span")
        if (
            script.tag == "span"
            or not holds_at_most(script, _LONGEST_SCRIPT)
            or script.select_one(f"{_LINK}, math, img")
        ):
            continue
        if (link := script.closest(_LINK)) and link.text.strip() == script.text.strip():
            continue
        text = one_line(script.text)
        before, after = character_beside(script, is_before=True), character_beside(script, is_before=False)
        spelled = _superscript(text, before, after) if script.tag == "sup" else _subscript(text, before, after)
        if spelled != text:
            if script.text[-1:].isspace():
                spelled += " "
            script.text = spelled


def _superscript(text: str, before: str, after: str) -> str:
    is_sign = text in ("+", "-", "−", "–")
    is_ordinal = _SUFFIX.fullmatch(text) and (len(text) > 1 or (before.isdigit() and not after.isalnum()))
    if is_ordinal or text.startswith("[") or not (is_sign or any(map(str.isalnum, text))):
        return text
    if not (before.isalnum() or before in (")", "]", "|")):
        return text.translate(_RAISED)
    is_simple = (is_sign or _SIMPLE_POWER.fullmatch(text)) and not after.isalnum()
    return f"^{text}" if is_simple or (text.startswith("(") and text.endswith(")")) else f"^({text})"


def _subscript(text: str, before: str, after: str) -> str:
    if text.isascii() and text.isdigit():
        return text.translate(_LOWERED)
    if not (before.isalnum() or before in (")", "]")) or not any(map(str.isalnum, text)):
        return text
    return f"_{text}" if text.isalnum() and not after.isalnum() else f"_({text})"


def mark_struck_text(finder: Finder, struck_by_sheets: list[Element]) -> None:
    """Put each piece of struck text in a `<del>` of its own, which then holds no block, link or emphasis."""
    body = finder.body
    pieces: dict[Node, None] = {}
    inner: set[Element] = set()
    for element in (*finder.select(_STRUCK), *struck_by_sheets):
        is_tagged = element.tag in ("del", "s", "strike")
        if is_tagged:
            element.tag = "span"
        if element in inner or (element.closest("pre") and _is_line_of_diff(element)):
            continue
        style = element.attr("style") or ""
        if is_tagged or "line-through" not in style.lower() or styles.is_struck(styles.inline_style(style)):
            inner.update(element.iter_elements())
            texts = (node for node in element.descendants if isinstance(node, Text) and not node.data.isspace())
            pieces.update(dict.fromkeys(texts))
    for piece in pieces:
        if isinstance(piece, Text) and piece.parent:
            piece.wrap(Element("del"))
    for block in body.select("pre:has(del)") if pieces else ():
        _mark_in_code(block)


def _is_line_of_diff(element: Element) -> bool:
    return element.text.startswith("-") and not element.text.startswith("--")


def _mark_in_code(block: Element) -> None:
    """A fence holds no markup, so changes are spelled as in `git diff --word-diff`."""
    for change in list(block.iter_elements(("del", "ins"))):
        opening, closing = ("[-", "-]") if change.tag == "del" else ("{+", "+}")
        change.insert(0, Text(opening))
        change.append(Text(closing))
        change.tag = "span"
