"""MathML, and MathJax's HTML copy of it, as TeX."""

import unicodedata

from turbohtml import Element

from webken.extract.html.elements import child_elements, one_line

_DEEPEST = 60
_FORMS = {
    "mfrac": (2, r"\frac{{{0}}}{{{1}}}"),
    "mroot": (2, r"\sqrt[{1}]{{{0}}}"),
    "msup": (2, "{0}^{{{1}}}"),
    "msub": (2, "{0}_{{{1}}}"),
    "msubsup": (3, "{0}_{{{1}}}^{{{2}}}"),
    "munder": (2, "{0}_{{{1}}}"),
    "mover": (2, r"\overset{{{1}}}{{{0}}}"),
    "munderover": (3, "{0}_{{{1}}}^{{{2}}}"),
}
_COMMANDS = {
    "∑": r"\sum",
    "∏": r"\prod",
    "∫": r"\int",
    "∞": r"\infty",
    "∂": r"\partial",
    "±": r"\pm",
    "×": r"\times",
    "⋅": r"\cdot",
    "≤": r"\le",
    "≥": r"\ge",
    "≠": r"\ne",
    "≈": r"\approx",
    "∈": r"\in",
    "→": r"\to",
    "−": "-",
    "{": r"\{",
    "}": r"\}",
    "%": r"\%",
    # Invisible function application, times and separator.
    "\u2061": "",
    "\u2062": "",
    "\u2063": "",
}
_ACCENTS = {"^": "hat", "ˆ": "hat", "¯": "bar", "‾": "bar", "~": "tilde", "˜": "tilde", "˙": "dot", r"\to": "vec"}


def tex_of(element: Element, depth: int = 0) -> str:
    tag = element.tag.removeprefix("mjx-")
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    if tag in ("mi", "mn", "mo", "mtext") or depth > _DEEPEST or not child_elements(element):
        return _token(tag, one_line(element.text))
    parts = [tex_of(child, depth + 1) for child in _operands(element)]
    if tag == "mover" and len(parts) == 2 and parts[1] in _ACCENTS:
        return rf"\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    if tag in _FORMS and len(parts) == _FORMS[tag][0]:
        return _FORMS[tag][1].format(*parts)
    if tag == "mtable":
        return parts[0] if len(parts) == 1 else r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
    if tag == "mlabeledtr" and parts:
        return " & ".join(parts[1:]) + rf" \quad {parts[0]}"
    joined = (" & " if tag == "mtr" else " ").join(filter(None, parts))
    return {"msqrt": rf"\sqrt{{{joined}}}", "mfenced": f"({', '.join(parts)})"}.get(tag, joined)


def _operands(element: Element) -> list[Element]:
    """The children in MathML's order. MathJax's HTML has them in the order drawn, among boxes of its own."""
    drawn = {
        "mjx-mfrac": ("mjx-num", "mjx-den"),
        "mjx-munderover": ("mjx-base", "mjx-under", "mjx-over"),
        "mjx-mover": ("mjx-base", "mjx-over"),
        "mjx-msqrt": ("mjx-box",),
    }.get(element.tag, ())
    found = [part for tag in drawn for part in element.iter_elements(tag) if part.closest(element.tag) == element]
    children = child_elements(element)
    if element.tag == "mjx-msubsup" and len(children) == 2:
        return [children[0], *child_elements(children[1])[::-2]]
    return found if drawn and len(found) == len(drawn) else children


def _token(tag: str, text: str) -> str:
    text = "".join(unicodedata.normalize("NFKC", letter) if letter > "\uffff" else letter for letter in text)
    if tag == "mtext":
        return rf"\text{{{text}}}" if any(map(str.isalpha, text)) else text
    if len(text) == 1 and (name := unicodedata.name(text, "")).startswith("GREEK SMALL LETTER "):
        return "\\" + name.split()[-1].lower().replace("lamda", "lambda")
    return _COMMANDS.get(text, text)
