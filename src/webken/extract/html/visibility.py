"""Leave in the tree what a reader could come to see, and nothing else."""

import re
from functools import cached_property, lru_cache

from turbohtml import Comment, Document, Element

from webken.extract.html.elements import holds_at_most, names, parent_element, previous_element

_NEVER_TEXT = frozenset(
    """script style svg template select datalist textarea canvas object embed noembed noframes iframe video audio map rp
    title""".split()  # noqa: SIM905
)
_HIDING_CLASSES = frozenset({"hidden", "d-none", "hide", "is-hidden", "invisible"})
_SPOKEN_CLASSES = frozenset({"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "mw-editsection"})
_ICON_CLASSES = frozenset({"material-icons", "material-symbols-outlined", "material-symbols-rounded"})
_NOISE_CLASSES = _SPOKEN_CLASSES | _ICON_CLASSES
_MAY_BE_HIDDEN = ", ".join(["[style]", "[hidden]", *(f".{name}" for name in _NOISE_CLASSES | _HIDING_CLASSES)])

_ZERO = r"0*\.?0+(?:px|pt|r?em|%)?(?:;|!|$)"
# Styles that scripts commonly switch off again, and styles that serve only to conceal.
_FOLDED = re.compile(rf"(?:^|;)(?:display:none|(?:content-)?visibility:(?:hidden|collapse)|opacity:{_ZERO})")
_FLAT = re.compile(rf"(?:^|;)(?:max-)?(?:height|width):(?:{_ZERO}|1px)")
_CONCEALED = re.compile(
    r"(?:^|;)(?:(?:left|top|right|text-indent|margin-left|margin-top):-(?:\d{4}|999)|clip:rect\([01](?:px)?,?[01]"
    r"|clip-path:(?:inset\((?:50|100)%|circle\(0(?:px|%)?\))|transform:scale\(0\)|opacity:0?\.0[0-2]\d*(?:;|!|$))"
)
_TINY_TYPE = re.compile(rf"(?:^|;)font-size:(?:{_ZERO}|(?:1|0?\.\d+)p[xt]|0?\.0\d+r?em)")
_INK = re.compile(r"(?:^|;)color:([^;!]+)")
_PAPER = re.compile(r"(?:^|;)background(?:-color)?:([^;!]+)")
_COLOURS = {"white": "#fff", "#ffffff": "#fff", "rgb(255,255,255)": "#fff", "black": "#000", "#000000": "#000"}
_CLEAR = re.compile(r"transparent|rgba\(.*,0(?:\.0+)?\)")
_ANIMATED = re.compile("(?<!text-)transform|transition|animation|will-change")
_UNFOLDS = re.compile(
    r"tab(?!le)|pane|collaps|accordion|faq|answer|toggle|expand|spoiler|slide|carousel|more|footnote|disclos|fold"
    r"|switcher|code-?group|fade|anim|reveal"
)
_UNFOLDING_ATTRIBUTES = ("aria-labelledby", "data-state", "x-show", "data-tab", "data-w-id", "data-aos", "data-lang")
_CONTROLS = ("aria-controls", "data-target", "data-bs-target", "href")

_MAY_HIDE = re.compile(r"display: ?none|visibility: ?hidden|font-size: ?0|left: ?-9999|color: ?(?:transp|#fff|white)")
_SIMPLE_SELECTOR = re.compile(r"[.#][A-Za-z_][\w-]*")
# A site's framework runs to far more than this, and its rules depend on each other in ways only a browser can follow.
_LONGEST_STYLE_SHEET = 8000
_PROSE = re.compile(r"[^\W\d_][,.:]?(?: [^\W\d_]++[,.:]?){5}|[\u3040-\u9fff]{12}")


def place_deferred_content(page: Document) -> None:
    """Put streamed parts (React's `S:1` for `B:1`) and declared shadow trees where a browser would show them."""
    slots = {slot.attr("id"): slot for slot in page.iter_elements("template")}
    for part in page.select('[hidden][id^="S:"], [hidden] > [id^="S:"]') if slots else ():
        number = (part.attr("id") or "")[2:]
        slot = slots.pop(f"B:{number}", None) or slots.pop(f"P:{number}", None)
        if slot is None or slot.parent is None or part in slot.ancestors:
            part.attrs.pop("hidden", None)
            continue
        _remove_fallback(slot)
        slot.replace_with(*part.children)
    for slot in slots.values():
        if slot.attr("shadowrootmode") and slot.parent:
            slot.insert_adjacent_html("beforebegin", slot.inner_html)


def _remove_fallback(slot: Element) -> None:
    opening = slot.previous_sibling
    if isinstance(opening, Comment) and opening.data == "$?":
        while (sibling := slot.next_sibling) and not (isinstance(sibling, Comment) and sibling.data == "/$"):
            sibling.extract()


def remove_unseen(page: Document, body: Element) -> int:
    """Remove what is not text and what is hidden for good. Returns the number of hidden passages."""
    styled_away = _hidden_by_style_sheets(page)
    for element in list(body.iter_elements(_NEVER_TEXT)):
        element.extract()
    comments = body.xpath_iter("//comment()[string-length() > 30 and string-length() < 5000]")
    passages = sum(isinstance(c, Comment) and "<" not in c.data and bool(_PROSE.search(c.data)) for c in comments)
    folds = _Folds(body)
    removed: set[Element] = set()
    for element in body.select(", ".join([_MAY_BE_HIDDEN, *styled_away])):
        if element in removed:
            continue
        classes, style = element.attr("class"), element.attr("style")
        state = _class_state(classes) if classes else None
        if style and state != "noise":
            state = _style_state(style) or (None if "display" in style else state)
        if state is None and element.attr("hidden") is not None:
            state = "folded"
        state = state or next((hiding for name, hiding in styled_away.items() if element.matches(name)), None)
        if state is None or _stays(element, state, folds):
            continue
        passages += state != "noise" and not holds_at_most(element, 10)
        removed.add(element)
        removed.update(element.iter_elements())
        folds.doomed.append(element)
    for element in folds.doomed:
        element.extract()
    return passages


def _stays(element: Element, state: str, folds: "_Folds") -> bool:
    if state == "noise":
        return element.tag == "h1"
    if state == "inherited":
        # Layouts zero the font size or colour of a wrapper, and set it again on what is inside.
        return element.select_one("[class], [style], img") is not None or not element.text.strip()
    return state == "folded" and folds.can_open(element)


@lru_cache(maxsize=4096)
def _class_state(classes: str) -> str | None:
    words = classes.split()
    if not _NOISE_CLASSES.isdisjoint(words):
        return None if "not-sr-only" in classes else "noise"
    if _HIDING_CLASSES.isdisjoint(words) or re.search(
        r":!?(?:block|flex|grid|inline|table|contents|list-item|vis)|\bd-\w\w+-", classes
    ):
        return None
    return "folded"


@lru_cache(maxsize=1024)
def _style_state(declared: str) -> str | None:
    style = "".join(declared.lower().split())
    if _CONCEALED.search(style):
        return "concealed"
    if _FOLDED.search(style):
        return None if "display:none" not in style and _ANIMATED.search(style) else "folded"
    if "overflow:hidden" in style and "padding" not in style and _FLAT.search(style):
        return "folded"
    if _TINY_TYPE.search(style):
        return "inherited"
    if (ink := _INK.search(style)) and "background-clip" not in style:
        paper = _PAPER.search(style)
        blends = paper and ink[1] != "inherit" and _COLOURS.get(ink[1], ink[1]) == _COLOURS.get(paper[1], paper[1])
        if blends or _CLEAR.fullmatch(ink[1]):
            return "inherited"
    return None


def _hidden_by_style_sheets(page: Document) -> dict[str, str]:
    """The classes and ids that a short style sheet hides, and how, if no other rule could show them again."""
    sheets = [sheet.text for sheet in page.iter_elements("style") if not sheet.closest("noscript, [media*=print]")]
    css = re.sub(r"/\*[^*]*\*/", "", "".join(sheet for sheet in sheets if len(sheet) < _LONGEST_STYLE_SHEET))
    css = css[: 4 * _LONGEST_STYLE_SHEET]
    hidden: dict[str, str] = {}
    depth = 0
    for rule in css.split("}") if _MAY_HIDE.search(css) else ():
        opened = rule.count("{")
        selectors, _, declared = rule.partition("{")
        if depth == 0 and opened == 1 and _MAY_HIDE.search(declared) and (state := _style_state(declared)):
            hidden |= dict.fromkeys(map(str.strip, selectors.split(",")), state)
        depth = max(0, depth + opened - 1)
    simple = [name for name in list(hidden)[:50] if _SIMPLE_SELECTOR.fullmatch(name) and css.count(name) == 1]
    return {name: hidden[name] for name in simple}


class _Folds:
    """Tells a tab or a collapsed section, which a click opens, from text that nothing on the page can show."""

    def __init__(self, body: Element) -> None:
        self._body = body
        self.doomed: list[Element] = []

    @cached_property
    def _controlled(self) -> set[str]:
        controls = self._body.select('[aria-controls], [data-target], [data-bs-target], [href^="#"]')
        return {target.lstrip("#") for control in controls for name in _CONTROLS if (target := control.attr(name))}

    @cached_property
    def _length(self) -> int:
        return len(self._body.text)

    @cached_property
    def _landmarks(self) -> list[Element]:
        return self._body.select("h1") or self._body.select("main")

    def can_open(self, element: Element) -> bool:
        if holds_at_most(element, 0):
            return element.tag != "img" and element.select_one("img, input") is None
        if element.attr("role") == "tabpanel" or element.attr("hidden") == "until-found":
            return True
        parent, before = parent_element(element), previous_element(element)
        return bool(
            any(element.attr(name) is not None for name in _UNFOLDING_ATTRIBUTES)
            or _UNFOLDS.search(names(element).lower())
            or (parent and parent.tag == "details")
            or (parent and parent != self._body and _UNFOLDS.search(names(parent).lower()))
            or (before and (before.tag == "button" or before.attr("aria-expanded") or before.attr("onclick")))
            or (before and element.select_one("pre") and (before.tag == "pre" or before.select_one("pre")))
            or ((name := element.attr("id")) and name in self._controlled)
            or self._is_the_page(element)
        )

    def _is_the_page(self, element: Element) -> bool:
        """Some sites hide their whole content until their scripts have loaded."""
        if element.tag != "main" and not element.select_one("h1, main, article, section"):
            return False
        landmarks = self._landmarks
        return len(element.text) > self._length / 2 or (
            0 < len(landmarks) < 10 and all(each == element or element in each.ancestors for each in landmarks)
        )
