"""Snapshots of a page and its frames."""

import asyncio
from contextlib import suppress

from webken.browsing.frames import CHILD_PATIENCE, Frame
from webken.browsing.profile import CdpError, Json
from webken.model.errors import Error

_MOST_FRAMES = 30


async def snapshot(frame: Frame, ref: str | None = None, *, with_urls: bool = False) -> list[str]:
    """The lines of a frame or of one element in it, each inner frame's indented under its <iframe>."""
    takes: list[Json] = []
    lines = await _lines(frame, ref, with_urls, takes)
    if ref is None and frame.parent is None:
        looks = [taken["look"] for taken in takes]
        canvases = [canvas for look in looks for canvas in look["canvases"]]
        frame.tree.look = {"canvases": canvases, "styles": [look["styles"] for look in looks]}
    frame.tree.hidden_chars = sum(taken["hidden"] for taken in takes)
    frame.tree.browser.recent_snapshots.append("\n".join(lines))
    return lines


async def _lines(frame: Frame, ref: str | None, with_urls: bool, takes: list[Json]) -> list[str]:
    taken = await frame.call("snapshot", ref, with_urls)
    takes.append(taken)
    if frame.parent is None:
        frame.tree.title = taken["title"]
    lines: list[str] = taken["text"].split("\n") if taken["text"] else []
    inserted = 0
    for place in taken["frames"]:
        inner = ["(This frame could not be read.)"]
        # An Error here is a frame that has just moved to a site which is not approved.
        with suppress(CdpError, TimeoutError, Error):
            async with asyncio.timeout(CHILD_PATIENCE):
                if child := await frame.child(place["ref"]):
                    inner = await _child_lines(child, with_urls, takes)
        at = place["line"] + inserted
        lines[at:at] = [f"  {line}" for line in inner]
        inserted += len(inner)
    return lines


async def _child_lines(child: Frame, with_urls: bool, takes: list[Json]) -> list[str]:
    if not child.readable:
        return ["(Left out: this frame's site is not approved.)"]
    if child.has_failed or child.tree.browser.profile.failure(child.url):
        return ["(This frame did not load.)"]
    if len(takes) > _MOST_FRAMES:
        return ["(Left out: give this frame's ref as `frame` to read it.)"]
    return await _lines(child, None, with_urls, takes)
