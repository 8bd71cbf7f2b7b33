"""Where links and images lead."""

import re

import ada_url
from turbohtml import Element

from webken.model.text import printable

_SAFE_SCHEMES = frozenset({"http", "https", "mailto", "tel", "ftp"})
_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*):")
_IGNORED = re.compile(r"[\t\n\r]")
# What would end a Markdown destination or table cell early, or be decoded into something else by its reader.
_NEEDS_ENCODING = re.compile(r"[\s<>\\`|\"]|&(?=#?\w+;)")
_MAY_NEED_ENCODING = re.compile(r"[^A-Za-z0-9/:.?=%#_+,~-]")
_BALANCED = re.compile(r"[^()]*(?:\([^()]*\)[^()]*)*")
_LONGEST_URL = 2000
_LARGEST_ICON = 48
_ICON = re.compile(r"emoji|smil(?:ey|ie)|avatar|\bicon\b")
_LAZY_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-url")
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_CANDIDATE = re.compile(r"([^\s,]\S*)\s+(\d+(?:\.\d+)?)[wx]")


def resolve(reference: str, base: str | None) -> str | None:
    """The absolute URL, or None if there is none."""
    try:
        return ada_url.join_url(base or reference, reference)
    except ValueError:
        return None


def destination(reference: str, base: str | None) -> str | None:
    """A link's target as Markdown takes it: absolute if there is a base. None if it is unsafe or leads nowhere."""
    if not reference.isprintable():
        reference = _IGNORED.sub("", printable(reference))
    reference = reference.strip()
    if reference in ("", "#") or len(reference) > _LONGEST_URL:
        return None
    if scheme := _SCHEME.match(reference):
        if scheme[1].lower() not in _SAFE_SCHEMES:
            return None
    elif base and not reference.startswith("#"):
        reference = resolve(reference, base) or reference
    if _MAY_NEED_ENCODING.search(reference):
        reference = _NEEDS_ENCODING.sub(_encoded, reference)
    if ("(" in reference or ")" in reference) and not _BALANCED.fullmatch(reference):
        return reference.replace("(", "%28").replace(")", "%29")
    return reference


def _encoded(found: re.Match[str]) -> str:
    return "\\&" if found[0] == "&" else "".join(f"%{byte:02X}" for byte in found[0].encode())


def image_source(image: Element) -> str:
    """The picture that the reader ends up with, past any placeholder."""
    for name in (*_LAZY_SOURCES, "src"):
        if (source := image.attr(name)) and not source.startswith("data:"):
            return source
    picture = image.closest("picture")
    for element in (image, *(picture.iter_elements("source") if picture else ())):
        for name in _SOURCE_SETS:
            if (sources := (element.attr(name) or "").strip()[:_LONGEST_URL]) and not sources.startswith("data:"):
                sized = _CANDIDATE.findall(sources)
                return str(max(sized, key=lambda pair: float(pair[1]))[0]) if sized else sources.split()[0].rstrip(",")
    return ""


def is_icon(image: Element) -> bool:
    sizes = [(image.attr(side) or "").removesuffix("px") for side in ("width", "height")]
    is_small = any(size.isdecimal() and int(size[:6]) <= _LARGEST_ICON for size in sizes)
    is_placeholder = "1" in sizes and any(map(image.attr, _LAZY_SOURCES))
    return (is_small and not is_placeholder) or bool(_ICON.search(image.attr("class") or ""))
