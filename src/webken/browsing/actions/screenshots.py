"""Screenshots: the original in a file, and pictures small enough for any model."""

import base64
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from webken.browsing.frames import Frame
from webken.browsing.profile import CdpError, Json
from webken.browsing.running_step import Run
from webken.browsing.tab import Tab
from webken.browsing.targets import Target, scope, unready
from webken.model.errors import Error
from webken.model.result import LONGEST_SIDE, MOST_IMAGE_BYTES, Image

LONGEST_ORIGINAL = 16_000
_SMALLEST_SCALE = 0.5
"""Text is not legible below this, so a taller page is cut into tiles instead."""
_MOST_TILES = 3


class Area(NamedTuple):
    """In CSS pixels from the page's top left corner."""

    x: float
    y: float
    width: float
    height: float


def tiles_of(area: Area) -> tuple[list[Area], float]:
    """The pieces to show, from the top, and their scale."""
    scale = min(1, LONGEST_SIDE / area.width, max(LONGEST_SIDE / area.height, _SMALLEST_SCALE))
    count = math.ceil(round(area.height * scale / LONGEST_SIDE, 6))
    height = area.height / count if count <= _MOST_TILES else LONGEST_SIDE / scale
    return [area._replace(y=area.y + index * height, height=height) for index in range(min(count, _MOST_TILES))], scale


async def screenshot(run: Run) -> None:
    """Take a picture of the viewport, an element or the whole page."""
    tab, saves = await run.tab(), run.context.caller.may_use.files
    async with run.browser.profile.photographing(tab.id), _unrolling(run, tab):
        whole, view = await _area(run, tab)
        area = whole._replace(width=min(whole.width, LONGEST_ORIGINAL), height=min(whole.height, LONGEST_ORIGINAL))
        async with _masking(tab):
            original = await _capture(tab, view, area, 1, "png")
            tiles, scale = tiles_of(area)
            if not (saves and run.step.to_file):
                fits = tiles == [area] and scale == 1 and len(original.data) <= MOST_IMAGE_BYTES
                run.images = [original] if fits else [await _capture(tab, view, tile, scale, "jpeg") for tile in tiles]
    run.value = {"width": round(area.width), "height": round(area.height)}
    said = f"Screenshot, {area.width:.0f}×{area.height:.0f}"
    if area != whole:
        said += f" of {whole.width:.0f}×{whole.height:.0f}"
    if run.images and (len(tiles) > 1 or scale < 1):
        said += f"; the top {sum(tile.height for tile in tiles):.0f} pixels are shown at {scale:.0%}"
    if saves:
        keep = bool(run.step.to_file) and run.context.caller.keeps_files
        run.files.append(run.context.files.write(original.data, ".png", keep=keep))
        said += f": {run.files[-1]}"
    run.said.append(said)


@asynccontextmanager
async def _unrolling(run: Run, tab: Tab) -> AsyncIterator[None]:
    """An app may scroll a pane and not its page. A taller window then shows the pane whole."""
    pane = await tab.main.call("mainPane") if run.step.full_page and not run.step.selector else None
    if not pane:
        yield
        return
    screen, view, start = run.browser.screen, await tab.main.call("viewport"), await tab.main.call("paneView", pane)
    height = min(LONGEST_ORIGINAL, view["height"] + start["pageHeight"] - start["height"])
    try:
        await tab.emulate(screen._replace(size=(view["width"], height)))
        await run.settle(tab)
        shown = await tab.main.call("paneView", pane) or start
        if shown["height"] <= start["height"]:
            await tab.emulate(screen)
        if shown["pageHeight"] > shown["height"] + 1:
            run.said.append(
                f"A pane scrolls by itself: only {shown['height']} of its {shown['pageHeight']} pixels show."
            )
        yield
    finally:
        with suppress(CdpError):
            await tab.emulate(screen)
            await tab.main.call("paneView", pane, start["y"])


async def _area(run: Run, tab: Tab) -> tuple[Area, Json]:
    frame, ref = await scope(run)
    if ref is None and frame.parent:
        frame, ref = frame.parent, await frame.owner()
    if ref is None:
        view = await tab.main.call("viewport")
        if run.step.full_page:
            return Area(0, 0, max(view["pageWidth"], view["width"]), max(view["pageHeight"], view["height"])), view
        return Area(view["x"], view["y"], view["width"], view["height"]), view
    await frame.call("boxOf", ref, True)
    await tab.main.call("nextFrame")
    box = await frame.call("boxOf", ref, False)
    if box["width"] < 1 or box["height"] < 1:
        raise await unready(Target(frame, ref), "is not visible")
    x, y = box["x"], box["y"]
    while frame.parent:
        owner = await frame.parent.call("boxOf", await frame.owner(), False)
        x, y, frame = x + owner["x"] + owner["border"], y + owner["y"] + owner["border"], frame.parent
    view = await tab.main.call("viewport")
    return Area(x + view["x"], y + view["y"], box["width"], box["height"]), view


async def _capture(tab: Tab, view: Json, area: Area, scale: float, kind: str) -> Image:
    is_inside = (
        view["x"] <= area.x <= view["x"] + view["width"] - area.width
        and view["y"] <= area.y <= view["y"] + view["height"] - area.height
    )
    options: Json = {"format": kind, "captureBeyondViewport": not is_inside, "optimizeForSpeed": is_inside}
    # In CSS pixels, so that a dense screen does not make a larger picture.
    clip = area._asdict() | {"scale": scale / view["ratio"]}
    shot = await tab.send("Page.captureScreenshot", clip=clip, **options, **({"quality": 80} if kind == "jpeg" else {}))
    return Image(base64.b64decode(shot["data"]), f"image/{kind}")


def _off_limits(tab: Tab) -> set[Frame]:
    return {frame for frame in tab.frames.values() if frame.parent and frame.parent.readable and not frame.readable}


@asynccontextmanager
async def _masking(tab: Tab) -> AsyncIterator[None]:
    masked: set[Frame] = set()
    try:
        for frame in _off_limits(tab):
            await frame.call_on_owner("function () { webken.mask(this, true) }")
            masked.add(frame)
        yield
    finally:
        for frame in masked:
            with suppress(CdpError):
                await frame.call_on_owner("function () { webken.mask(this, false) }")
    if _off_limits(tab) - masked or not tab.main.readable:
        raise Error("not_permitted", "Something that is not approved loaded during the screenshot.", "Take it again.")
