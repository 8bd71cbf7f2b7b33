"""Put each tab's label on its panel, since all the panels are shown one after another."""

from itertools import islice

from turbohtml import Element, Text

from webken.extract.html.elements import (
    HEADINGS,
    child_elements,
    has_few_children,
    holds_at_most,
    parent_element,
    spaced_text,
)
from webken.extract.html.finder import Finder
from webken.extract.html.styles import inline_effect

_TAB_BARS = "[role=tablist], .tabbed-labels, .nav-tabs, div.tabs"
_LONGEST_LABEL = 60
_MOST_TABS = 40
_MOST_OUTER_TABS = 3


def label_tab_panels(finder: Finder) -> None:
    body = finder.body
    bars = [bar for bar in finder.select(_TAB_BARS) if holds_at_most(bar, _MOST_TABS * _LONGEST_LABEL)]
    by_id = {element.attr("id"): element for element in body.select("[id]")} if bars else {}
    labels: dict[Element, Element] = {}
    for bar in bars:
        tabs = bar.select("[role=tab]") or bar.select("label, a[href^='#']")
        if not 0 < len(tabs) <= _MOST_TABS:
            continue
        named = [by_id.get(tab.attr("aria-controls") or (tab.attr("href") or "#")[1:] or "#") for tab in tabs]
        panels = named if any(named) else _panels_in_order(bar, len(tabs))
        labels |= _label_panels(tabs, panels)
    # With no bar, each label stands before its panel, and a radio button shows that.
    for label in finder.select("[class*=tab-set] > input + label, .tabbed-set > input + label"):
        panel = next((node for node in label.next_siblings if isinstance(node, Element)), None)
        if panel and panel.tag == "div":
            labels |= _label_panels([label], [panel])
    for buttons in _rows_of_buttons(body):
        if panels := _panels_by_key(buttons):
            labels |= _label_panels(buttons, panels)
    _name_outer_tabs(labels)


def _rows_of_buttons(body: Element) -> list[list[Element]]:
    parents = map(parent_element, body.select("button:first-child + button"))
    rows = (child_elements(parent) for parent in parents if parent and has_few_children(parent, 2 * _MOST_TABS))
    return [row for row in rows if all(each.tag == "button" for each in row)]


def _panels_by_key(buttons: list[Element]) -> list[Element | None]:
    """Tabs with no roles: each button has a value in a data attribute, which its panel after the row has too."""
    keys = [_keys(button) for button in buttons]
    common = set.intersection(*keys)
    if not all(own - common for own in keys) or not (bar := parent_element(buttons[0])):
        return []
    after = [node for node in islice(bar.next_siblings, 2 * _MOST_TABS) if isinstance(node, Element)]
    for group in (after, child_elements(after[0])[:_MOST_TABS] if after else []):
        keyed = [(each, {*_keys(each), each.attr("id")}) for each in group if each.attr("role") != "tabpanel"]
        panels = [next((each for each, has in keyed if has & (own - common)), None) for own in keys]
        if None not in panels and len(set(panels)) == len(buttons):
            return panels
    return []


def _keys(element: Element) -> set[str]:
    values = (element.attr(name) for name in element.attrs if name.startswith("data-"))
    return {value.removeprefix("#") for value in values if value}


def _name_outer_tabs(labels: dict[Element, Element]) -> None:
    """`Linux > npm`, or tabs inside a panel would read as more of the tabs around it."""
    own = {panel: label.text for panel, label in labels.items()}
    for panel, label in labels.items():
        outer = [own[each] for each in panel.ancestors if isinstance(each, Element) and each in own]
        if outer:
            label.text = " > ".join([*reversed(outer[:_MOST_OUTER_TABS]), own[panel]])


def _label_panels(tabs: list[Element], panels: list[Element | None]) -> dict[Element, Element]:
    """Returns each panel's new label.

    A script fills a shared or missing panel at a click, so the page holds only what the selected tab shows.
    """
    labels: dict[Element, list[str]] = {}
    without_panel = []
    # The selected tab comes first, so that it is the one to name a shared panel.
    for tab, panel in sorted(zip(tabs, panels, strict=False), key=lambda pair: not _is_selected(pair[0])):
        leads_elsewhere = panel is None and not (tab.attr("href") or "#").startswith("#")
        is_inside_panel = panel is not None and panel in tab.ancestors
        if leads_elsewhere or is_inside_panel or not holds_at_most(tab, _LONGEST_LABEL):
            continue
        for part in tab.select("[hidden], .hidden, .sr-only, [style]"):
            if part.matches("[hidden], .hidden, .sr-only") or inline_effect(part.attr("style") or ""):
                part.extract()
        if panel is None or (holds_at_most(panel, 0) and not panel.select_one("img, iframe, video")):
            without_panel.append(tab)
        else:
            labels.setdefault(panel, []).append(spaced_text(tab))
            tab.clear()
    if labels:
        for tab in without_panel:
            next(iter(labels.values())).append(spaced_text(tab))
            tab.clear()
    added = {}
    for panel, (label, *rest) in labels.items():
        if others := [other for other in dict.fromkeys(rest) if other and other != label]:
            label = f"{label} (other tabs: {', '.join(others)})".strip()
        if label and not _opens_with(panel, label):
            added[panel] = Element("summary", {}, [Text(label)])
            _label(panel, added[panel])
        panel.attrs["role"] = "tabpanel"
    return added


def _opens_with(panel: Element, label: str) -> bool:
    """In its own words: the command `pip install` does not say that its tab is "pip"."""
    first = next((node for node in panel.descendants if isinstance(node, Text) and node.data.strip()), None)
    return bool(first and first.data.strip() == label and first.parent and not first.parent.closest("pre, code"))


def _is_selected(tab: Element) -> bool:
    return tab.attr("aria-selected") == "true" or "active" in (tab.attr("class") or "").split()


def _label(panel: Element, label: Element) -> None:
    """Under the heading that opens the panel, if one does: above it, the label would end the section before."""
    heading = next(panel.iter_elements(HEADINGS), None)
    if heading and next(heading.stripped_strings, None) == next(panel.stripped_strings, None):
        heading.insert_after(label)
    else:
        panel.insert(0, label)


def _panels_in_order(bar: Element, count: int) -> list[Element | None]:
    """The panels that follow the bar or one of its wrappers, if there is one for each tab."""
    inner: Element | None = bar
    for _ in range(3):
        if inner is None:
            break
        after = list(islice((node for node in inner.next_siblings if isinstance(node, Element)), _MOST_TABS))
        inside = child_elements(after[0]) if after else []
        for group in (after, inside):
            marked = [panel for panel in group if panel.attr("role") == "tabpanel"]
            if len(marked) == count:
                return list(marked)
        if len(inside) == count and bar.select_one("label"):
            return list(inside)
        inner = parent_element(inner)
    return []
