"""Where the elements of an XML text stand."""

import re
from collections import Counter
from html import unescape

from webken.extract.data.trees import Element

_ATTRIBUTES = r"""(?:[^<>"']|"[^"]*+"|'[^']*+')*+"""
_NAME = r"[^\s<>/!?]++"
_NO_MARKUP = r"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>"
_TAG = re.compile(rf"{_NO_MARKUP}|<!{_ATTRIBUTES}|<(/?)({_NAME})({_ATTRIBUTES})>", re.DOTALL)
_SEARCHED = re.compile(rf"{_NO_MARKUP}|<(/?)({_NAME})({_ATTRIBUTES})>(?:(?<!/>)([^<]*+)</\2>)?", re.DOTALL)
_ATTRIBUTE = re.compile(r"""(?<!\S)([^\s=]++)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_WIDEST_MARGIN = 200


def read_elements(text: str) -> list[Element]:
    """For a text that is well formed."""
    around = [Element((), 0, 0, (0, 0))]
    at = 0
    for tag in _TAG.finditer(text):
        if text[at : tag.start()].strip():
            around[-1].texts += 1
        at = tag.end()
        if not tag[2]:
            continue
        if not tag[1]:
            before = text[max(tag.start() - _WIDEST_MARGIN, 0) : tag.start()]
            start = tag.start() - (len(before) - len(before.rstrip(" \t")))
            element = Element((tag[2],), start, tag.end(), (tag.end(), tag.end()))
            around[-1].members.append(element)
            if not tag[3].endswith("/"):
                around.append(element)
        elif len(around) > 1:
            element = around.pop()
            element.inside, element.end = (element.inside[0], tag.start()), tag.end()
            _tell_apart(element.members, text)
    return around[0].members


def as_keys_and_values(text: str) -> str:
    """`<a b="c">d</a>` as `a: "d", b: "c"`."""

    def written(tag: re.Match[str]) -> str:
        if not tag[2]:
            return tag[0]
        if tag[1]:
            return "}"
        attributes = "".join(f"{name}: {_quoted(one + other)}, " for name, one, other in _ATTRIBUTE.findall(tag[3]))
        if tag[4] is not None or tag[3].endswith("/"):
            return f"\n{tag[2]}: {_quoted(tag[4] or '')}, {attributes}"
        return f"\n{tag[2]}: {{{attributes}"

    return unescape(_SEARCHED.sub(written, text))


def _quoted(value: str) -> str:
    return '"' + value.strip().replace('"', " ").replace("&quot;", " ") + '"'


def _tell_apart(members: list[Element], text: str) -> None:
    """One that is repeated goes by its `name` or `id`, or else by its number."""
    totals, seen = Counter(member.steps for member in members), Counter[tuple[str, ...]]()
    for member in members:
        tag = member.steps
        if totals[tag] > 1:
            found = _ATTRIBUTE.findall(text, member.start, member.inside[0])
            names = {name: one + other for name, one, other in found}
            member.steps, member.is_item = (*tag, names.get("name") or names.get("id") or str(seen[tag])), True
            seen[tag] += 1
