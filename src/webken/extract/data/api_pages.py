"""Where Swagger UI, Redoc, RapiDoc, Scalar and Stoplight Elements are told to find the spec that they show."""

import re
from html import unescape
from typing import NamedTuple

from webken.extract.data.values import Malformed, json_value

_TAG = re.compile(r"<(?:redoc|rapi-doc|rapi-doc-mini|elements-api|openapi-explorer|script)\b[^<>]{0,2000}>", re.I)
_ATTRIBUTE = re.compile(r"""\s(?:spec-url|apiDescriptionUrl|data-url)\s*=\s*(?:"([^"]+)"|'([^']+)'|([^\s>]+))""", re.I)
_SCRIPT = re.compile(r"""<script\b[^<>]{0,500}?\ssrc\s*=\s*["']?([^"'\s>]+)""", re.I)
_OTHER_SCRIPT = re.compile(r"<script(?!.*api-reference)", re.I | re.DOTALL)
_LIBRARY = re.compile(r"bundle|standalone|preset|jquery|/lib/|\.min\.js|/swagger-ui\.js|api-reference", re.I)
_STARTS_VIEWER = re.compile(r"Swagger(?:UIBundle|UI|Ui)\b|Redoc\.init|createApiReference|configObject|swaggerDoc")
_STRING = r"""\s*\\?(?:["'`]|&quot;)([^"'`\s\\<>${}]+?)\\?(?:["'`]|&quot;)(?!\s*\+)"""
_SETTING = re.compile(rf"""(?:(?<![\w-])(?:url|[sS]pec_?[uU]rl)\\?(?:["']|&quot;)?\s*[:=]|Redoc\.init\(){_STRING}""")
_CONFIG = re.compile(rf"""configUrl["']?\s*:{_STRING}""")
_INLINE = re.compile(r"""(?:\b(?:spec|swaggerDoc)["']?\s*[:=]|Redoc\.init\()\s*(?=\{\s*")""")
_COMMENT = re.compile(r"^\s*//.*", re.MULTILINE)
# A longer script is a bundle, with many a `url` that is no spec's.
_LONGEST_SETTINGS = 100_000
_MOST_INLINE_TRIES = 3


class Leads(NamedTuple):
    inline: str
    """A spec that the text itself holds."""
    configs: list[str]
    """Swagger UI's `configUrl`, which overrides its `url`."""
    specs: list[str]
    scripts: list[str]
    """The page's own, which may start the viewer."""


def leads_in(text: str, *, is_config: bool = False) -> Leads:
    """For a page, one of its scripts, or a viewer's settings."""
    attributes = (_ATTRIBUTE.search(tag) for tag in _TAG.findall(text) if not _OTHER_SCRIPT.match(tag))
    specs = [unescape(found[1] or found[2] or found[3]) for found in attributes if found]
    scripts = [unescape(source) for source in _SCRIPT.findall(text) if not _LIBRARY.search(source)]
    if not (is_config or _STARTS_VIEWER.search(text) or "data-configuration" in text):
        return Leads("", [], specs, scripts)
    if inline := _inline_spec(text):
        return Leads(inline, [], [], [])
    if len(text) > _LONGEST_SETTINGS:
        return Leads("", [], specs, scripts)
    text = _COMMENT.sub("", text).replace("\\/", "/")
    return Leads("", _CONFIG.findall(text), list(dict.fromkeys(specs + _SETTING.findall(text))), scripts)


def _inline_spec(text: str) -> str:
    for found in list(_INLINE.finditer(text))[:_MOST_INLINE_TRIES]:
        try:
            value, end = json_value(text, found.end())
        except Malformed:
            continue
        if "openapi" in value or "swagger" in value:
            return text[found.end() : end]
    return ""
