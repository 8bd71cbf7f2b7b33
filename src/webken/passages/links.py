"""Link targets in passages: each is given once at most, and those that a reader would not follow not at all."""

import re
from collections.abc import Callable

from webken.passages.layout import scan

_TARGET = r"\((?P<target>(?:[^()\n]|\([^()\n]*+\))*+)\)"
_LABEL = r"(?:[^\[\]\n\\]|\\.|\[[^\[\]\n]*+\](?:\([^()\n]*+\))?)*+"
# Escapes and code come first, so that what only looks like a link stays as it is.
_INLINE = re.compile(rf"\\.|(?P<ticks>`++).*?(?P=ticks)|(?P<image>!?)\[(?P<label>{_LABEL})\]{_TARGET}")
_BADGE = re.compile(r"badge|shields\.io", re.IGNORECASE)
_IMAGE = re.compile(rf"!\[([^\[\]\n]*+)\]{_TARGET}")
_CODE = re.compile(r"[*_]*`[^`]+`[*_]*")
_NAME = re.compile(r"[*_]*([A-Za-z_][\w.:\\]*)(?:\(\))?[*_]*")


def thinned(markdown: str, given: set[str]) -> tuple[str, set[str]]:
    """The text without the targets that are `given` already or of no use, and the targets that it still gives."""
    kept: set[str] = set()

    def shorter(link: re.Match[str]) -> str:
        label, target = link["label"], link["target"]
        if target is None:
            return link[0]
        if image := _IMAGE.fullmatch(label):
            if _BADGE.search(image["target"]):
                return image[1]
            label = image[1]
        is_needless = _BADGE.search(target) if link["image"] else _is_cross_reference(label, target)
        if is_needless or target in given or target in kept:
            return label
        kept.add(target)
        return link[0]

    return rewritten(markdown, _INLINE, shorter), kept


def rewritten(markdown: str, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> str:
    """With each match replaced, except in fenced code."""
    parts, start = [], 0
    for block in scan(markdown).blocks:
        if block.closing:
            parts += [pattern.sub(replace, markdown[start : block.start]), markdown[block.start : block.end]]
            start = block.end
    return "".join([*parts, pattern.sub(replace, markdown[start:])])


def _is_cross_reference(label: str, target: str) -> bool:
    """A symbol that links to its own definition, which a query for that symbol finds as well."""
    if _CODE.fullmatch(label):
        return "#" in target or _names(target, label.strip("*_`()"))
    name = _NAME.fullmatch(label)
    return name is not None and not label.islower() and _names(target, name[1])


def _names(target: str, symbol: str) -> bool:
    last = re.split(r"\.|::", symbol.replace("\\", ""))[-1]
    return re.search(rf"[#./]{re.escape(last)}(?:\.html)?(?:$|[#\s])", target) is not None
