"""Steps that use the mouse."""

import asyncio
from contextlib import suppress
from typing import Any

from webken.browsing.profile import CdpError, Json
from webken.browsing.running_step import Run
from webken.browsing.tab import Tab
from webken.browsing.targets import (
    TARGET_SECONDS,
    NotReady,
    Point,
    Purpose,
    Target,
    aim,
    locate,
    look,
    patiently,
    scope,
    unready,
)
from webken.browsing.tasks import spawn

_DRAG_MOVES = 5
_LOOKS_FOR_A_START = 5
_MOVE_SECONDS = 0.5
_HELD = {"button": "left", "buttons": 1}


async def _mouse(tab: Tab, kind: str, point: Point, **more: Any) -> Json:
    return await tab.send("Input.dispatchMouseEvent", type=kind, x=point.x, y=point.y, **more)


async def reach(run: Run, selector: str, purpose: Purpose) -> tuple[Target, Point]:
    """Bring the mouse to rest on an element, which is still there a frame after the mouse arrived."""

    async def attempt() -> tuple[Target, Point]:
        target = await look(run, selector, run.step.frame)
        tab, point = await run.tab(), await aim(target, purpose)
        await run.browser.profile.point(tab.id, *point, click=purpose == "click")
        if target.frame.parent:
            # The browser routes input by the last frame drawn, which may be from before we scrolled.
            await tab.main.call("nextFrame")
        moved = spawn(_mouse(tab, "mouseMoved", point))
        await target.frame.call("nextFrame")
        # A tab that draws no frames, such as a popup moved into a group, holds a move for 5 s unless a press follows.
        await asyncio.wait([moved], timeout=_MOVE_SECONDS if purpose == "click" else None)
        if await _has_moved(target, purpose, point):
            raise NotReady(await unready(target, "keeps moving"))
        if purpose == "click":
            await target.frame.call("guardPress", target.ref)
        return target, point

    return await patiently(run, attempt)


async def _has_moved(target: Target, purpose: Purpose, point: Point) -> bool:
    if purpose == "hover":
        # It may be covered now: what appears under a hovering mouse is the point of hovering.
        return bool(await target.frame.call("hasMovedAway", target.ref))
    return await aim(target, purpose) != point


async def click_on(run: Run, selector: str) -> None:
    tab = await run.tab()
    # Not `patiently`, which also tries again after a failure, when the press may have landed.
    async for _ in run.attempts(TARGET_SECONDS):
        target, point = await reach(run, selector, "click")
        if await _press(run, tab, target, point):
            await run.settle(tab, target.frame)
            return
    raise await unready(target, "keeps moving")


async def _press(run: Run, tab: Tab, target: Target, point: Point) -> bool:
    """False if the element had moved, in which case script/press.js kept the press from the page."""
    await run.send_input(
        tab,
        _mouse(tab, "mousePressed", point, clickCount=1, **_HELD),
        _mouse(tab, "mouseReleased", point, clickCount=1, button="left"),
    )
    try:
        return not await target.frame.call("endPress")
    except CdpError:
        # The click took its document away.
        return True


async def click(run: Run) -> None:
    await click_on(run, run.step.selector or "")


async def hover(run: Run) -> None:
    tab = await run.tab()
    target, _ = await reach(run, run.step.selector or "", "hover")
    await run.settle(tab, target.frame)


async def scroll(run: Run) -> None:
    step, tab = run.step, await run.tab()
    frame, ref = await scope(run)
    if ref and not (step.delta_x or step.delta_y):
        box = await frame.call("boxOf", ref, True)
        if frame is tab.main:
            await run.browser.profile.point(
                tab.id, box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, click=False
            )
    else:
        view = await tab.main.call("viewport")
        point = Point(view["width"] / 2, view["height"] / 2)
        if ref:
            point = await patiently(run, lambda: aim(Target(frame, ref), "hover"))
        elif frame.parent:
            owner = Target(frame.parent, await frame.owner())
            point = await patiently(run, lambda: aim(owner, "hover"))
        down = step.delta_y or (0 if step.delta_x else view["height"])
        await run.send_input(tab, _mouse(tab, "mouseWheel", point, deltaX=step.delta_x or 0, deltaY=down))
        await _come_to_rest(tab, view)
    await run.settle(tab, frame)
    view = await frame.call("viewport")
    run.value = view
    pane = await frame.call("pane", ref)
    for name, shown in {"pane": pane, "page": view}.items():
        if shown and (shown["pageHeight"] > shown["height"] or not pane):
            bottom = shown["y"] + shown["height"]
            run.said.append(f"The {name} shows {shown['y']}-{bottom} of {shown['pageHeight']} pixels.")


async def _come_to_rest(tab: Tab, start: Json) -> None:
    """A wheel is answered before the scrolling that it starts, which may be smooth."""
    earlier = None
    for look_number in range(30):
        await tab.main.call("nextFrame")
        await tab.main.call("nextFrame")
        view = await tab.main.call("viewport")
        if view == earlier and (view != start or look_number > _LOOKS_FOR_A_START):
            return
        earlier = view


async def drag(run: Run) -> None:
    destination = await locate(run, run.step.target_selector or "")
    source, start = await reach(run, run.step.selector or "", "hover")
    tab, end = await run.tab(), start
    # The browser would hand an HTML drag to the operating system, so it hands it to us instead.
    await tab.send("Input.setInterceptDrags", enabled=True)
    intercepted = tab.expect("Input.dragIntercepted")
    try:
        await run.send_input(tab, _mouse(tab, "mousePressed", start, clickCount=1, **_HELD))
        # Far enough to count as a drag, before the destination is scrolled to.
        await _mouse(tab, "mouseMoved", Point(start.x + 6, start.y + 6), **_HELD)
        end = await patiently(run, lambda: aim(destination, "drop"))
        for move in range(1, _DRAG_MOVES + 1):
            if not intercepted.done():
                between = Point(*(a + (b - a) * move / _DRAG_MOVES for a, b in zip(start, end, strict=True)))
                await asyncio.gather(_mouse(tab, "mouseMoved", between, **_HELD), tab.main.call("nextFrame"))
        if intercepted.done():
            for kind in ("dragEnter", "dragOver", "drop"):
                await tab.send(
                    "Input.dispatchDragEvent", type=kind, x=end.x, y=end.y, data=intercepted.result()["data"]
                )
    finally:
        with suppress(CdpError):
            await _mouse(tab, "mouseReleased", end, clickCount=1, button="left")
            await tab.send("Input.setInterceptDrags", enabled=False)
    await run.settle(tab, source.frame)
