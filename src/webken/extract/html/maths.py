"""Turn each way of publishing a formula into a bare `<math>` that holds its TeX."""

import re
from urllib.parse import unquote

from turbohtml import Element, Text

from webken.extract.html.elements import has_few_children, one_line, parent_element
from webken.extract.html.finder import Finder
from webken.extract.html.mathml import tex_of

_FORMULAS = (
    "math, mjx-container, script[type^='math/tex'], .katex-display, .katex, .mwe-math-element, [data-math],"
    " [data-latex], .math, .arithmatex, img.latex, img:is([alt*='\\\\'],[src*=latex],[src*='%5C'])"
)
# MathJax 2 leaves the source in a script beside what it drew.
_DRAWN = ".MathJax_Preview, span.MathJax, .MathJax_Display, .MathJax_SVG, .MathJax_SVG_Display, .MathJax_CHTML"
_DELIMITED = re.compile(r"\\\((.+)\\\)|\\\[(.+)\\\]|\$\$(.+)\$\$|\$(.+)\$|(\\begin\{.+\})")
_IN_PROSE = re.compile(
    r"\\\((?P<inline>.{1,400}?)\\\)|\\\[(?P<display>.{1,2000}?)\\\]|\$\$(?P<dollars>[^$]{1,2000})\$\$"
    r"|(?<![\w$])\$(?P<dollar>[^\s$][^$]{0,400}(?<=\S))\$(?![\w$])",
    re.DOTALL,
)
_TEX_AFTER_DOLLAR = re.compile(r"\$[^$_^=\\]{0,2000}+[_^=\\][^$]{0,2000}+\$")
_TEX_NAMES = frozenset({"math", "tex", "latex", "katex"})
_NOT_PROSE = "head, pre, code, math, kbd, samp, tt"
_COMMAND = re.compile(r"\\[A-Za-z]{2,}[{_^ (]|\\[a-z]{2,}$")


def plain_formulas(finder: Finder) -> None:
    body = finder.body
    done: set[Element] = set()
    has_scripts = False
    for element in finder.select(_FORMULAS):
        if element in done or element.closest("pre, code"):
            continue
        tex, is_display = _read(element)
        if tex:
            has_scripts |= element.tag == "script"
            done.update(element.iter_elements())
            formula = _formula(tex, is_display)
            formula.attrs["id"] = element.attr("id") or ""
            element.replace_with(formula)
    if has_scripts:
        body.remove(_DRAWN)
    for element in finder.tagged(*(tag for tag in finder.custom_tags if _TEX_NAMES.intersection(tag.split("-")))):
        _plain_custom_formula(element)


def _plain_custom_formula(element: Element) -> None:
    """An element such as `<x-math>` that holds nothing but the TeX which its script would typeset."""
    if next(element.iter_elements(), None) is None and element.text.strip() and not element.closest("pre, code"):
        tex, is_display = _read(element)
        is_block = element.attr("block") is not None or element.attr("display") in ("block", "true", "")
        element.replace_with(_formula(tex or element.text, is_display or is_block))


def _formula(tex: str, is_display: bool) -> Element:
    return Element("math", {"display": "block" if is_display else "inline"}, [Text(one_line(tex))])


def _read(element: Element) -> tuple[str, bool]:
    if element.tag == "script":
        return element.text, "display" in (element.attr("type") or "")
    if element.tag == "img":
        parent = parent_element(element)
        return _pictured(element), parent is not None and has_few_children(parent, 3) and not parent.text.strip()
    if element.tag != "math" and len(element.select("math")) > 1:
        return "", False
    mathml = element if element.tag == "math" else element.select_one("math") or element.select_one("mjx-math")
    is_display = (
        "display" in (element.attr("class") or "")
        or element.has_class("math-block")
        or any(part and part.attr("display") in ("block", "true") for part in (element, mathml))
    )
    if stated := element.attr("data-math") or element.attr("data-latex") or (mathml and mathml.attr("alttext")):
        return re.sub(r"^\{\\(?:display|text)style (.*)\}$", r"\1", stated), is_display
    if mathml and (element.tag != "div" or is_display or not element.has_class("math")):
        source = mathml.select_one("annotation[encoding*=tex i]")
        return source.text if source else tex_of(mathml), is_display
    if len(element) <= 3 and (found := _DELIMITED.fullmatch(one_line(element.text))):
        return found[found.lastindex or 0], found.lastindex in (2, 3, 5)
    return "", False


def _pictured(image: Element) -> str:
    """The TeX of a formula that is shown as a picture, from its description or the address that draws it."""
    description = image.attr("alt") or ""
    if description and (image.has_class("latex") or image.has_class("math") or _COMMAND.search(description)):
        return description
    asked = re.split(r"[?/]|(?:chl|latex|math|tex)=", image.attr("src") or "")[-1].partition("&")[0]
    return unquote(asked) if _COMMAND.search(unquote(asked)) else ""


def mark_formulas_in_prose(body: Element) -> None:
    """TeX that a script would have typeset is kept as TeX, where otherwise its backslashes would be escaped."""
    whole = body.text
    has_brackets = "\\" in whole and ("\\(" in whole or "\\[" in whole)
    if not has_brackets and not ("$" in whole and _TEX_AFTER_DOLLAR.search(whole)):
        return
    holders = body.xpath_iter(r"//*[text()[contains(., '\') or contains(., '$')]]")
    prose = [each for each in holders if isinstance(each, Element) and not each.closest(_NOT_PROSE)]
    for node in [child for holder in prose for child in holder if isinstance(child, Text)]:
        text, end = node.data, 0
        parts: list[Element | Text] = []
        for found in _IN_PROSE.finditer(text):
            tex = found[found.lastgroup or 0]
            if re.search(r"\\[A-Za-z]|[_^=]", tex):
                parts += [Text(text[end : found.start()]), _formula(tex, found.lastgroup in ("display", "dollars"))]
                end = found.end()
        if parts:
            node.replace_with(*parts, Text(text[end:]))
