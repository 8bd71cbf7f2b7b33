"""Steps that use the mouse."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

from webken.browsing.keys import key_events, key_named
from webken.browsing.profile import CdpError, Json
from webken.browsing.running_step import Run
from webken.browsing.steps import Step
from webken.browsing.tab import Tab
from webken.browsing.targets import (
    TARGET_SECONDS,
    NotReady,
    Point,
    Purpose,
    Target,
    aim,
    enter_frame,
    locate,
    look,
    patiently,
    unready,
)
from webken.browsing.tasks import spawn
from webken.model.errors import Error

HELD = {"button": "left", "buttons": 1}
_BUTTONS = {"left": 1, "right": 2, "middle": 4}
_PLAIN_CLICK = Step(action="click")
_DRAG_MOVES = 8
_MOVE_SECONDS = 0.5


async def mouse(tab: Tab, kind: str, point: Point, **more: Any) -> Json:
    return await tab.send("Input.dispatchMouseEvent", type=kind, x=point.x, y=point.y, **more)


def _point_of(step: Step) -> Point | None:
    return None if step.x is None or step.y is None else Point(step.x, step.y)


async def reach(run: Run, what: str | Target, purpose: Purpose, offset: Point | None = None) -> tuple[Target, Point]:
    """Bring the mouse to rest on an element, which is still there a frame after the mouse arrived."""
    tab, presses = await run.tab(), purpose != "hover"

    async def attempt() -> tuple[Target, Point]:
        target = what if isinstance(what, Target) else await look(run, what, run.step.frame)
        point = await aim(target, purpose, offset, is_final=isinstance(what, Target))
        await run.browser.profile.point(tab.id, *point, click=presses)
        if target.frame.parent:
            # The browser routes input by the last frame drawn, which may be from before we scrolled.
            await tab.main.call("nextFrame")
        moved = spawn(mouse(tab, "mouseMoved", point))
        if presses:
            has_moved = await aim(target, purpose, offset, command="confirmAim") != point
        else:
            # It may be covered now: what appears under a hovering mouse is the point of hovering.
            has_moved = await target.frame.call("hasMovedAway", target.ref)
        # A move waits for a frame, or for the press that follows it in the same queue. Inner frames have other queues.
        # A tab that draws no frames, such as a popup moved into a group, would hold it for 5 s.
        if not presses or len(tab.frames) > 1:
            await asyncio.wait([moved], timeout=_MOVE_SECONDS if presses else None)
        if has_moved:
            await target.frame.call("endPress")
            raise NotReady(await unready(target, "keeps moving"))
        return target, point

    return await patiently(run, attempt)


async def click_on(run: Run, what: str | Target, purpose: Purpose = "click", how: Step = _PLAIN_CLICK) -> None:
    tab = await run.tab()
    # Not `patiently`, which also tries again after a failure, when the press may have landed.
    async for _ in run.attempts(TARGET_SECONDS):
        target, point = await reach(run, what, purpose, _point_of(how))
        await run.send_input(tab, *_clicks(tab, point, how))
        if not (ended := await _end_press(target))["missed"]:
            await run.settle(tab, target.frame)
            if ended["wasTicked"] is not None and how is run.step:
                await _check_tick(run, target, was_ticked=ended["wasTicked"])
            return
    raise await unready(target, "keeps moving")


def _clicks(tab: Tab, point: Point, how: Step) -> list[Awaitable[Json]]:
    keys = key_events([key_named(name) for name in how.modifiers or ()])
    downs, ups = keys[: len(keys) // 2], keys[len(keys) // 2 :]
    button = {"button": how.button or "left", "modifiers": downs[-1]["modifiers"] if downs else 0}
    commands: list[Awaitable[Json]] = [tab.send("Input.dispatchKeyEvent", **event) for event in downs]
    for count in range(1, (how.count or 1) + 1):
        commands.append(
            mouse(tab, "mousePressed", point, clickCount=count, buttons=_BUTTONS[how.button or "left"], **button)
        )
        commands.append(mouse(tab, "mouseReleased", point, clickCount=count, **button))
    return commands + [tab.send("Input.dispatchKeyEvent", **event) for event in ups]


async def _end_press(target: Target) -> Json:
    """If the element had moved, script/press.js kept the press from the page."""
    try:
        ended: Json = await target.frame.call("endPress")
    except CdpError:
        # The click took its document away.
        return {"missed": False, "wasTicked": None}
    return ended


async def _check_tick(run: Run, box: Target, *, was_ticked: bool) -> None:
    """An earlier step may have ticked the box, and then the changes of all the steps would not show this one's."""
    with suppress(CdpError, Error):
        is_ticked = await box.frame.call("tickState", box.ref)
        if is_ticked is was_ticked:
            run.said.append(f"The box is still {'ticked' if was_ticked else 'unticked'}.")
        elif is_ticked is False:
            run.said.append("The box is now unticked.")


async def click(run: Run) -> None:
    """Click an element, or a point of it or of the viewport."""
    if run.step.selector:
        await click_on(run, run.step.selector, how=run.step)
        return
    tab = await run.tab()
    target, point = await _move_to_point(run, tab)
    await run.send_input(tab, *_clicks(tab, point, run.step))
    await run.settle(tab, target.frame)


async def hover(run: Run) -> None:
    """Rest the mouse on an element or a point."""
    tab = await run.tab()
    if run.step.selector:
        target, _ = await reach(run, run.step.selector, "hover", _point_of(run.step))
    else:
        target, _ = await _move_to_point(run, tab)
    await run.settle(tab, target.frame)


async def _move_to_point(run: Run, tab: Tab) -> tuple[Target, Point]:
    """Each frame that the point lies in needs its approval."""
    frame, point = tab.main, Point(run.step.x or 0, run.step.y or 0)
    found = await frame.call("pointedAt", point._asdict())
    if "outside" in found:
        raise Error(
            "not_actionable", f"The point is outside the viewport, which is {found['outside']}.", "Scroll first."
        )
    target = Target(frame, found["ref"])
    while found.get("inner"):
        frame = await enter_frame(run, target)
        found = await frame.call("pointedAt", found["inner"])
        target = Target(frame, found["ref"]) if "ref" in found else target
    await run.browser.profile.point(tab.id, *point, click=run.step.action == "click")
    await asyncio.wait([spawn(mouse(tab, "mouseMoved", point))], timeout=_MOVE_SECONDS)
    return target, point


async def drag(run: Run) -> None:
    """Drag an element or a point onto another element, or by a distance."""
    step, tab = run.step, await run.tab()
    goal = await locate(run, step.target_selector) if step.target_selector else None
    if step.selector:
        source, start = await reach(run, step.selector, "hover", _point_of(step))
    else:
        source, start = await _move_to_point(run, tab)
    shift, end = Point(step.delta_x or 0, step.delta_y or 0), start

    # The browser would hand an HTML drag to the operating system, so it hands it to us instead.
    await tab.send("Input.setInterceptDrags", enabled=True)
    intercepted = tab.expect("Input.dragIntercepted")
    try:
        await run.send_input(tab, mouse(tab, "mousePressed", start, clickCount=1, **HELD))
        end = Point(start.x + shift.x, start.y + shift.y)
        if goal:
            # Far enough to count as a drag, before the destination is scrolled to.
            await mouse(tab, "mouseMoved", Point(start.x + 6, start.y + 6), **HELD)
            await source.frame.call("nextFrame")
            middle = await patiently(run, lambda: aim(goal, "drop"))
            end = Point(middle.x + shift.x, middle.y + shift.y)
        await _carry(tab, start, end, intercepted)
    finally:
        with suppress(CdpError):
            await mouse(tab, "mouseReleased", end, clickCount=1, button="left")
            await tab.send("Input.setInterceptDrags", enabled=False)
    await run.settle(tab, source.frame)


async def _carry(tab: Tab, start: Point, end: Point, intercepted: asyncio.Future[Json]) -> None:
    async def drag_event(kind: str, point: Point) -> None:
        await tab.send("Input.dispatchDragEvent", type=kind, x=point.x, y=point.y, data=intercepted.result()["data"])

    for move in range(1, _DRAG_MOVES + 1):
        if not intercepted.done():
            between = Point(*(a + (b - a) * move / _DRAG_MOVES for a, b in zip(start, end, strict=True)))
            await asyncio.gather(mouse(tab, "mouseMoved", between, **HELD), tab.main.call("nextFrame"))
    # A list makes room a moment after the mouse arrives.
    if intercepted.done():
        await drag_event("dragEnter", end)
        await tab.main.call("nextFrame")
        await drag_event("dragOver", end)
    await tab.main.call("activity")
    await asyncio.sleep(0.06)
    if intercepted.done():
        await drag_event("drop", end)
