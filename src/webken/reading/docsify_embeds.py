"""Docsify's `[name](file ':include')`, which stands for that file's text."""

import asyncio
import re
import textwrap
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from webken.extract.decoding import Decoded, read_text
from webken.extract.sniffing import Format, sniff
from webken.extract.text import fence
from webken.model.errors import Error
from webken.passages.layout import scan
from webken.policy.urls import Url
from webken.reading.downloads import Download
from webken.workers.off_loop import run_off_loop

GetFile = Callable[[Url], Awaitable[Download]]

_EMBED = re.compile(
    r"""^( {0,3})(\[[^\[\]\n]{0,200}\]\(([^()\s]{1,2000}) +["']([^"'\n]{0,300})["']\))[ \t]*(?=\r?$)""", re.MULTILINE
)
_OPTION = re.compile(r":([\w-]+)=?([\w%-]*)")
_HTML = re.compile(rb"\s*<(?:!doctype|html)", re.IGNORECASE)
_TYPES = {"md": "markdown", "markdown": "markdown", "html": "iframe", "htm": "iframe"}
_TYPES |= {"mp4": "video", "ogg": "video", "mp3": "audio"}
_NOT_TEXT = ("iframe", "video", "audio")
_MOST_FILES = 30
_LARGEST_FILE = 500_000
_SECONDS = 10


class Expanded(NamedTuple):
    markdown: str
    has_embeds: bool
    private: bool
    """An embedded file is not to be kept past the session."""


class TextFile(NamedTuple):
    text: str
    private: bool


class _Embed(NamedTuple):
    start: int
    end: int
    indent: str
    link: str
    target: str
    extension: str
    is_markdown: bool
    fragment: str
    omits_marker_lines: bool


async def text_of(file: Download, *, may_be_html: bool = False) -> Decoded | None:
    """None for what is no text, and for the app's shell, with which many hosts answer every path."""
    content_type = file.headers.get("content-type")
    is_shell = _HTML.match(file.body[:200]) and not may_be_html
    if file.status != 200 or is_shell:
        return None
    if sniff(file.body[:2048], content_type, file.url) not in (Format.MARKDOWN, Format.TEXT, Format.HTML):
        return None
    return await run_off_loop(len(file.body), read_text, file.body, content_type)


async def with_embeds(markdown: str, locate: Callable[[str], Url | None], get: GetFile) -> Expanded:
    """As in Docsify, an embedded file embeds no others. One that is not to be had stays a link, which says so."""
    embeds = await run_off_loop(len(markdown), _embeds_in, markdown) if ":include" in markdown else []
    if not embeds:
        return Expanded(markdown, has_embeds=False, private=False)
    targets = list(dict.fromkeys(embed.target for embed in embeds[:_MOST_FILES]))
    downloads = await asyncio.gather(*(download_text(locate(target), get) for target in targets))
    files = {target: file for target, file in zip(targets, downloads, strict=True) if file}
    size = len(markdown) + sum(len(file.text) for file in files.values())
    expanded = await run_off_loop(size, _expanded, markdown, embeds, files)
    return Expanded(expanded, has_embeds=True, private=any(file.private for file in files.values()))


def _embeds_in(markdown: str) -> list[_Embed]:
    layout, embeds = scan(markdown), []
    for found in _EMBED.finditer(markdown):
        indent, link, target, title = found.groups()
        options, extension = dict(_OPTION.findall(title)), re.split("[?#]", target)[0].rpartition(".")[2].lower()
        kind = options.get("type") or _TYPES.get(extension, "code")
        if "include" in options and kind not in _NOT_TEXT and not layout.block_around(found.start()):
            fragment, omits = options.get("fragment", ""), "omitFragmentLine" in options
            embeds.append(_Embed(*found.span(), indent, link, target, extension, kind == "markdown", fragment, omits))
    return embeds


async def download_text(url: Url | None, get: GetFile) -> TextFile | None:
    if not url:
        return None
    try:
        file = await asyncio.wait_for(get(url), _SECONDS)
    except (Error, TimeoutError):
        return None
    may_be_html = url.path.endswith((".html", ".htm"))
    decoded = await text_of(file, may_be_html=may_be_html) if len(file.body) <= _LARGEST_FILE else None
    return TextFile(decoded.text, file.private) if decoded else None


def _expanded(markdown: str, embeds: list[_Embed], files: dict[str, TextFile]) -> str:
    parts, done = [], 0
    for number, embed in enumerate(embeds):
        file = files.get(embed.target) if number < _MOST_FILES else None
        text = _part_of(file.text, embed) if file else None
        if text is None:
            text = f"{embed.link} (embedded here, and not read)"
        elif not embed.is_markdown:
            text = fence(text, embed.extension if embed.extension.isalnum() else "")
        parts += [markdown[done : embed.start], textwrap.indent(text.rstrip("\r\n"), embed.indent)]
        done = embed.end
    return "".join([*parts, markdown[done:]])


def _part_of(text: str, embed: _Embed) -> str | None:
    """A fragment lies between two markers, `/// [name]` or `### [name]`. None when the file has no such pair."""
    if not embed.fragment:
        return text
    parts = re.split(rf"(?:###|///)[ \t]*\[{re.escape(embed.fragment)}\]", text, maxsplit=2)
    if len(parts) < 3:
        return None
    inside = parts[1].partition("\n")[2].rpartition("\n")[0] if embed.omits_marker_lines else parts[1]
    return textwrap.dedent(inside).strip()
