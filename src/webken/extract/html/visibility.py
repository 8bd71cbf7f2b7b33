"""Leave in the tree what a reader could come to see, and nothing else."""

import re
from functools import lru_cache
from itertools import islice

from turbohtml import Comment, Element

from webken.extract.html import styles
from webken.extract.html.elements import holds_at_most
from webken.extract.html.finder import Finder
from webken.extract.html.folds import Folds
from webken.extract.html.sheets import Sheets
from webken.extract.html.styles import Effect, Hiding

_NEVER_TEXT = frozenset(
    """script style svg template select datalist textarea canvas object embed noembed noframes iframe video audio map rp
    title""".split()  # noqa: SIM905
)
_HIDING_CLASSES = frozenset(
    "hidden d-none hide is-hidden invisible tw-hidden gt-hidden u-hidden uk-hidden ng-hide".split()  # noqa: SIM905
)
_SPOKEN_CLASSES = frozenset({"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text"})
_TOOL_CLASSES = frozenset({"material-icons", "material-symbols-outlined", "material-symbols-rounded", "mw-editsection"})
_MAY_BE_HIDDEN = "[style], [hidden], font[color], " + ", ".join(
    f".{name}" for name in _HIDING_CLASSES | _SPOKEN_CLASSES | _TOOL_CLASSES
)
_SHOWN_ON_SOME_SCREENS = re.compile(r":!?(?:tw-)?(?:block|flex|grid|inline|table|contents|list-item|vis)|\bd-\w\w+-")
_PROSE = re.compile(r"[^\W\d_][,.:]?(?: [^\W\d_]++[,.:]?){5}|[\u3040-\u9fff]{12}")
_SHORTEST_PASSAGE = 10
_LONGEST_UNCOUNTED_LABEL = 40
_LONGEST_SPOKEN_LABEL = 120
_MOST_INHERITORS = 50


def remove_unseen(finder: Finder, sheets: Sheets, *, keeps_spoken: bool) -> int:
    """Remove what is not text and what is hidden for good. Returns the number of hidden passages."""
    body = finder.body
    for element in list(body.iter_elements(_NEVER_TEXT)):
        element.extract()
    comments = body.xpath_iter("//comment()[string-length() > 30 and string-length() < 5000]")
    passages = sum(isinstance(c, Comment) and "<" not in c.data and bool(_PROSE.search(c.data)) for c in comments)
    effects = dict(sheets.hidden)
    for element in finder.select(_MAY_BE_HIDDEN):
        if effect := _own_effect(element, sheets):
            effects[element] = effect
    if keeps_spoken:
        effects = {element: effect for element, effect in effects.items() if not _is_spoken_label(element, effect)}
    folds = Folds(body)
    unseen = [element for element, effect in effects.items() if not _stays(element, effect, folds, sheets)]
    inner: set[Element] = set()
    for element in unseen:
        if element not in inner:
            inner.update(element.iter_elements())
    for element in unseen:
        if element not in inner and element.parent:
            is_label = effects[element].hiding in (Hiding.SPOKEN, Hiding.TOOL)
            is_short = holds_at_most(element, _LONGEST_UNCOUNTED_LABEL if is_label else _SHORTEST_PASSAGE)
            if not is_short or any(map(str.isdigit, element.text)):
                passages += 1
            element.extract()
    return passages


def _is_spoken_label(element: Element, effect: Effect) -> bool:
    return effect.hiding is Hiding.SPOKEN and holds_at_most(element, _LONGEST_SPOKEN_LABEL)


def _own_effect(element: Element, sheets: Sheets) -> Effect | None:
    """How the element's attributes hide it."""
    classes, text = element.attr("class"), element.attr("style") or ""
    by_class = _class_effect(classes) if classes else None
    if by_class and (by_class.hiding is not Hiding.FOLDED or "display" not in text):
        return by_class
    if text and (effect := styles.inline_effect(text)):
        return effect
    if element.attr("hidden") is not None:
        return Effect(Hiding.FOLDED, "display")
    style = styles.inline_style(text)
    ink = style["color"] if styles.has_plain_ink(style) else element.tag == "font" and element.attr("color")
    if ink and styles.blends(styles.colour_of(ink.lower()), sheets.paper(element)) and not element.closest("pre"):
        return Effect(Hiding.INHERITED, "color")
    return None


@lru_cache(maxsize=4096)
def _class_effect(classes: str) -> Effect | None:
    words = classes.split()
    if not _TOOL_CLASSES.isdisjoint(words):
        return Effect(Hiding.TOOL, "class")
    if not _SPOKEN_CLASSES.isdisjoint(words):
        return None if "not-sr-only" in classes else Effect(Hiding.SPOKEN, "clip")
    if _HIDING_CLASSES.isdisjoint(words) or _SHOWN_ON_SOME_SCREENS.search(classes):
        return None
    return Effect(Hiding.FOLDED, "display")


def _stays(element: Element, effect: Effect, folds: Folds, sheets: Sheets) -> bool:
    if holds_at_most(element, 0):
        # A label often draws the tick of a box that is itself hidden.
        is_drawn = element.tag == "img" or element.select_one("img, input") is not None
        is_drawn |= element.tag == "input" and element.closest("label, li, td") is None
        return not is_drawn or effect.hiding is Hiding.INHERITED
    if effect.hiding in (Hiding.SPOKEN, Hiding.TOOL):
        return element.tag == "h1"
    if effect.hiding is Hiding.INHERITED:
        return _may_be_set_again(element, effect.cause, sheets)
    if effect.cause == "visibility" and element.select_one("[style*=visibility][style*=visible]"):
        return True
    is_panel = element.attr("role") == "tabpanel"
    return is_panel or (effect.hiding is Hiding.FOLDED and folds.can_open(element))


def _may_be_set_again(element: Element, name: str, sheets: Sheets) -> bool:
    """Layouts zero the font size or colour of a wrapper, and set it again on what is inside."""
    if not sheets.is_plain and element.select_one("[class], [style], li, a"):
        return True
    names = ("color",) if name == "color" else ("font", "font-size")
    for inner in islice(element.iter_elements(), _MOST_INHERITORS):
        is_coloured = name == "color" and (inner.tag == "a" or inner.attr("color") or inner.attr("bgcolor"))
        if is_coloured or any(sheets.sets(inner, each) for each in names):
            return True
    return False
