"""What form controls show: a tick, a chosen option, a filled-in value, a command to copy.

Each element is changed in place, so that whatever hid it still does.
"""

from itertools import islice

from turbohtml import Element, Text

from webken.extract.html.elements import holds_at_most, name_words, one_line
from webken.extract.html.finder import Finder
from webken.extract.html.popups import OPTIONS

FILLED = "data-webken-filled"
"""Marks the text that stands for a filled-in field."""

_SWITCHES = frozenset({"toggle", "toggler", "menu", "nav", "tab", "tabs", "tabbed", "accordion", "collapse"})
_TYPED_IN = ("text", "url", "number", "email", "tel", "date", "time", "datetime-local", "month", "week")
_HOLDERS = "li, td, p, div"
_MOST_NODES = 20
_MOST_OPEN_OPTIONS = 12
_LONGEST_PROMPT = 40


class _Labels:
    def __init__(self, labels: list[Element]) -> None:
        self.targets = {target for label in labels if (target := label.attr("for"))}
        self.holders = {*labels, *(form for label in labels if (form := label.closest("form")))}


def show_controls(finder: Finder) -> dict[Element, str]:
    """Returns the options of the fields that show only their choice."""
    labels = _Labels(finder.tagged("label"))
    choices: dict[Element, str] = {}
    for control in finder.tagged("input", "textarea", "select", "progress", "meter"):
        if control.tag == "textarea":
            _show_text_area(control, labels)
        elif control.tag == "select":
            _show_options(control, labels, choices)
        elif control.tag == "input":
            _show_field(control, labels)
        elif (value := control.attr("value")) and not control.text.strip():
            control.text = f" {value}/{control.attr('max') or 1} "
    for box in finder.body.select("[aria-checked], li[data-checked]"):
        if box.attr("role") in ("checkbox", "switch", None) and box.tag != "input" and not box.select_one("input"):
            state = "checked" if "true" in (box.attr("aria-checked"), box.attr("data-checked")) else "unchecked"
            (box.select_one("p") or box).insert(0, Element("input", {"type": "checkbox", state: ""}))
    return choices


def list_choices(choices: dict[Element, str]) -> None:
    """The options of a field in a sentence or a cell follow as a closed menu, once what is hidden has gone."""
    listed = set()
    for field, options in reversed(choices.items()):
        holder = field.closest("p, table")
        if holder and holder.closest("body") and (holder, options) not in listed:
            listed.add((holder, options))
            holder.insert_after(Element("div", {OPTIONS: ""}, [Text(options)]))


def _is_fixed(control: Element) -> bool:
    return control.attr("readonly") is not None or control.attr("disabled") is not None


def _is_labelled(control: Element, labels: _Labels) -> bool:
    """A field with no label often has a prompt for its value, such as "Search". One label may serve several fields."""
    return control.attr("id") in labels.targets or control.closest("label, form") in labels.holders


def _show_value(control: Element, value: str) -> None:
    control.tag = "span"
    control.attrs[FILLED] = ""
    control.text = f" {value} "


def _show_text_area(area: Element, labels: _Labels) -> None:
    """One with no label that holds a few words and can be typed in holds a prompt, such as "Your message"."""
    is_code = "code" in (area.attr("class") or "").lower() or "\n" in area.text.strip()
    if _is_fixed(area) or is_code or not holds_at_most(area, _LONGEST_PROMPT):
        area.tag = "pre"
    elif area.text.strip() and _is_labelled(area, labels):
        _show_value(area, area.text)


def _show_field(field: Element, labels: _Labels) -> None:
    kind = (field.attr("type") or "text").lower()
    if kind in ("checkbox", "radio"):
        is_tick_box = _is_tick_box(field, kind)
        field.attrs["type"] = "checkbox" if is_tick_box else "button"
        if is_tick_box:
            _put_beside_label(field)
    elif kind in _TYPED_IN and (value := (field.attr("value") or "").strip()):
        if _is_fixed(field) or _fills_cell(field):
            field.tag = "code"
            field.text = f" {value} "
        elif _is_labelled(field, labels):
            _show_value(field, value)


def _fills_cell(control: Element) -> bool:
    return isinstance(control.parent, Element) and control.parent.tag == "td"


def _is_tick_box(box: Element, kind: str) -> bool:
    """As against one that works a menu or tabs without a script."""
    if box.attr("disabled") is not None:
        return True
    if not _SWITCHES.isdisjoint(name_words(box)) or box.closest("nav, [class*=tabbed], [class*=tab-set]"):
        return False
    return kind == "checkbox" or box.closest("label, li, td, p, fieldset, form") is not None


def _put_beside_label(box: Element) -> None:
    """Where the label is a block of its own, the box would be left alone on a line."""
    own = box.closest(_HOLDERS)
    if own is None or own.select_one("input") != box:
        return
    holder = box.closest("li") if own.tag != "td" and holds_at_most(own, 0) else own
    if holder is None or holder.select_one("input") != box:
        return
    words = next(
        (node for node in islice(holder.descendants, _MOST_NODES) if isinstance(node, Text) and node.data.strip()), None
    )
    paragraph = words.parent.closest(_HOLDERS) if words and words.parent else None
    if paragraph and paragraph != own:
        paragraph.insert(0, box)


def _show_options(select: Element, labels: _Labels, choices: dict[Element, str]) -> None:
    """In a sentence or a cell it reads as the chosen option. Elsewhere it is a menu; a long field's is closed."""
    options = [(option, text) for option in select.iter_elements("option") if (text := one_line(option.text))]
    chosen = dict.fromkeys(text for option, text in options if option.attr("selected") is not None)
    menu = " / ".join(f"{text} (selected)" if text in chosen else text for _, text in options)
    if _fills_cell(select) or select.closest("p"):
        select.tag = "span"
        select.text = f" {', '.join(chosen or [text for _, text in options[:1]])} "
        if len(options) > 1:
            choices[select] = " / ".join(text for _, text in options)
        return
    select.tag = "nav"
    if len(options) <= _MOST_OPEN_OPTIONS or not (chosen or _is_labelled(select, labels)):
        select.text = menu
        return
    if not chosen and select.attr("multiple") is None:
        chosen = {options[0][1]: None}
    state = " / ".join(f"{text} (selected)" for text in chosen) or "none selected"
    select.text = f"{state}, of {len(options)} options"
    select.append(Element("div", {OPTIONS: ""}, [Text(menu)]))
