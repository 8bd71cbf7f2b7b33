"""`scroll`: the page, a pane, or to an element."""

from webken.browsing.actions.pointer import mouse
from webken.browsing.frames import Frame
from webken.browsing.profile import Json
from webken.browsing.running_step import Run
from webken.browsing.tab import Tab
from webken.browsing.targets import Point, Target, aim, patiently, scope

_LOOKS_FOR_A_START = 5


async def scroll(run: Run) -> None:
    """Scroll to an element, or turn the wheel over it or over the page."""
    step, tab = run.step, await run.tab()
    frame, ref = await scope(run)
    # Asked first: a virtual list removes the element as it scrolls away.
    pane = await frame.call("paneOf", ref)
    if ref and not (step.delta_x or step.delta_y):
        box = await frame.call("boxOf", ref, True)
        if frame is tab.main:
            middle = Point(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            await run.browser.profile.point(tab.id, *middle, click=False)
    else:
        await _turn_wheel(run, tab, frame, ref, pane)
    await run.settle(tab, frame)
    pane_view, run.value = await _views(frame, pane)
    for name, shown in {"pane": pane_view, "page": run.value}.items():
        if shown and (shown["pageHeight"] > shown["height"] or not pane_view):
            bottom = shown["y"] + shown["height"]
            run.said.append(f"The {name} shows {shown['y']}-{bottom} of {shown['pageHeight']} pixels.")


async def _turn_wheel(run: Run, tab: Tab, frame: Frame, ref: str | None, pane: str | None) -> None:
    step, view = run.step, await tab.main.call("viewport")
    point = Point(view["width"] / 2, view["height"] / 2)
    if ref:
        point = await patiently(run, lambda: aim(Target(frame, ref), "hover"))
    elif frame.parent:
        owner = Target(frame.parent, await frame.owner())
        point = await patiently(run, lambda: aim(owner, "hover"))
    start, earlier = await _views(frame, pane), None
    down = step.delta_y or (0 if step.delta_x else view["height"])
    await run.send_input(tab, mouse(tab, "mouseWheel", point, deltaX=step.delta_x or 0, deltaY=down))
    # A wheel is answered before the scrolling that it starts, which may be smooth.
    for look_number in range(30):
        await frame.call("nextFrame")
        await frame.call("nextFrame")
        views = await _views(frame, pane)
        if views == earlier and (views != start or look_number > _LOOKS_FOR_A_START):
            return
        earlier = views


async def _views(frame: Frame, pane: str | None) -> tuple[Json | None, Json]:
    return await frame.call("paneView", pane) if pane else None, await frame.call("viewport")
