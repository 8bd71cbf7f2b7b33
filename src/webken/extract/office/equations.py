"""Office's equations (OMML) as LaTeX."""

import re
from xml.etree.ElementTree import Element

from webken.extract.office.package import NOTHING, child, is_on, value_of
from webken.extract.office.spans import Span, markup

# Each `%(name)s` is the child element of that name.
_TEMPLATES = {
    "f": r"\frac{%(num)s}{%(den)s}",
    "sSup": "%(base)s^{%(sup)s}",
    "sSub": "%(base)s_{%(sub)s}",
    "sSubSup": "%(base)s_{%(sub)s}^{%(sup)s}",
    "sPre": "{}_{%(sub)s}^{%(sup)s}%(base)s",
    "func": "%(fName)s %(e)s",
    "limLow": r"\underset{%(lim)s}{%(e)s}",
    "limUpp": r"\overset{%(lim)s}{%(e)s}",
}
_ARGUMENTS = ("num", "den", "sup", "sub", "e", "fName", "lim", "deg")
_ACCENTS = {
    "\u0300": "grave",
    "\u0301": "acute",
    "\u0302": "hat",
    "\u0303": "tilde",
    "\u0304": "bar",
    "\u0305": "bar",
    "\u0307": "dot",
    "\u0308": "ddot",
    "\u030c": "check",
    "\u20d7": "vec",
}
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "{}%#&_$"} | {"\\": r"\backslash ", "<": "< ", "`": "'", "]": "] "}
)


def equation(element: Element) -> Span:
    latex = " ".join(_latex(element).split())
    return markup(f"${latex}$" if latex else "")


def _latex(element: Element) -> str:
    tag = element.tag
    if tag == "t":
        return (element.text or "").translate(_ESCAPES)
    if tag.endswith("Pr"):
        return ""
    settings = child(element, f"{tag}Pr")
    match tag:
        case "d":
            opening, closing = value_of(settings, "begChr", "("), value_of(settings, "endChr", ")")
            inner = value_of(settings, "sepChr", "|").translate(_ESCAPES).join(map(_latex, element.findall("e")))
            return opening.translate(_ESCAPES) + inner + closing.translate(_ESCAPES)
        case "m" if element.find("mr") is not None:
            rows = (" & ".join(map(_latex, row.findall("e"))) for row in element.findall("mr"))
            return r"\begin{matrix}" + r" \\ ".join(rows) + r"\end{matrix}"
        case "eqArr":
            return r"\begin{aligned}" + r" \\ ".join(map(_latex, element.findall("e"))) + r"\end{aligned}"
        case "del":
            return rf"\cancel{{{''.join(map(_latex, element))}}}"
        case "rad" | "nary" | "acc" | "bar" | "phant":
            return _decorated(tag, settings, _arguments(element))
        case "f" if value_of(settings, "type") == "noBar":
            return r"{%(num)s \atop %(den)s}" % _arguments(element)  # noqa: UP031
    if tag in _TEMPLATES:
        return _TEMPLATES[tag] % _arguments(element)
    return "".join(map(_latex, element))


def _arguments(element: Element) -> dict[str, str]:
    found = {name: _latex(part) if (part := child(element, name)) is not NOTHING else "" for name in _ARGUMENTS}
    found["base"] = found["e"] if re.fullmatch(r"\w|\d+|\(.*\)", found["e"]) else f"{{{found['e']}}}"
    return found


def _decorated(tag: str, settings: Element, parts: dict[str, str]) -> str:
    body = parts["e"]
    match tag:
        case "rad":
            return rf"\sqrt[{parts['deg']}]{{{body}}}" if parts["deg"] else rf"\sqrt{{{body}}}"
        case "nary":
            limits = "".join(f"{mark}{{{parts[name]}}}" for mark, name in (("_", "sub"), ("^", "sup")) if parts[name])
            return f"{value_of(settings, 'chr', '∫').translate(_ESCAPES)}{limits} {body}"
        case "acc":
            accent = value_of(settings, "chr", "\u0302")
            if accent in _ACCENTS:
                return rf"\{_ACCENTS[accent]}{{{body}}}"
            return rf"\overset{{{accent.translate(_ESCAPES)}}}{{{body}}}"
        case "bar":
            return rf"\overline{{{body}}}" if value_of(settings, "pos") == "top" else rf"\underline{{{body}}}"
    return body if is_on(value_of(settings, "show", "1")) else ""
