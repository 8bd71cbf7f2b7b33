"""From a step's selector to an element that is ready for input."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Literal, NamedTuple, TypeVar

from webken.browsing.frames import CHILD_PATIENCE, Frame
from webken.browsing.profile import CdpError, Json
from webken.browsing.running_step import Run
from webken.browsing.snapshots import snapshot
from webken.browsing.tab import Tab
from webken.model.errors import Error
from webken.model.text import Quote, shorten

TARGET_SECONDS = 5.0
Found = TypeVar("Found")
Purpose = Literal["click", "open", "edit", "type", "hover", "drop"]
_CONTROL = re.compile(r'\[e\d+ (\w+(?: "(?:[^"\\]|\\.)*")?)[^\]\n]*\]')
_CANDIDATES_SHOWN = 8


class Target(NamedTuple):
    frame: Frame
    ref: str


class Point(NamedTuple):
    """In the top frame's CSS pixels."""

    x: float
    y: float


class NotReady(Exception):
    """Worth another look until the step's patience ends; then `error` is raised."""

    def __init__(self, error: Error) -> None:
        self.error = error


async def patiently(run: Run, attempt: Callable[[], Awaitable[Found]], usual: float = TARGET_SECONDS) -> Found:
    failure: Exception = RuntimeError()
    async for _ in run.attempts(usual):
        try:
            return await attempt()
        except NotReady as waiting:
            failure = waiting.error
        except CdpError as error:
            # The document was replaced while we looked.
            failure = error
    raise failure


async def search(run: Run, selector: str, within: str | None) -> tuple[Frame, Json]:
    """What script/selectors.js finds: in the page, or failing that in the first of its frames that has a match."""
    tab = await run.tab()
    root = await frame_of(run, within)
    found = await root.call("locate", selector)
    if "invalid" in found:
        remedy = "Use a ref (e12), CSS, role=button[name='Save'], text=Sign in or label=Email; join them with >>."
        raise Error("bad_selector", f"{_shown(selector)} is not a valid selector.", remedy)
    if not found["count"] and "reused" not in found:
        for frame in _frames_under(tab, root):
            with suppress(CdpError, TimeoutError):
                async with asyncio.timeout(CHILD_PATIENCE):
                    inner = await frame.call("locate", selector)
                    if inner["count"] or "reused" in inner:
                        return frame, inner
    return root, found


def _frames_under(tab: Tab, parent: Frame) -> list[Frame]:
    children = [frame for frame in tab.frames.values() if frame.parent is parent and frame.readable]
    return children + [inner for child in children for inner in _frames_under(tab, child)]


async def frame_of(run: Run, selector: str | None) -> Frame:
    if not selector:
        return (await run.tab()).main
    owner = await look(run, selector, None)
    frame = await owner.frame.child(owner.ref)
    if frame is None:
        raise NotReady(Error("no_frame", f"{_shown(selector)} is not an iframe.", "Give the selector of an <iframe>."))
    await run.approve(frame)
    return frame


async def enter_frame(run: Run, owner: Target) -> Frame:
    """The frame in an <iframe> element, approved for input."""
    frame = await owner.frame.child(owner.ref)
    if frame is None or not frame.readable:
        raise Error("not_permitted", "The input would go to a frame that is not approved.", "Give a `selector`.")
    await run.approve(frame)
    return frame


async def look(run: Run, selector: str, within: str | None) -> Target:
    """One look for exactly one element."""
    frame, found = await search(run, selector, within)
    if found["count"] == 1:
        await run.approve(frame)
        return Target(frame, found["ref"])
    if found["count"]:
        message = f"{_shown(selector)} matches {found['count']} elements."
        raise Error("ambiguous_selector", message, "Use the ref of one.", quote=_quote(frame, found["candidates"]))
    if "reused" in found:
        message = "The ref is stale: its element has changed, and now stands for something else."
        raise Error("stale_ref", message, "Take a new snapshot.", quote=_quote(frame, found["reused"]))
    if ref := found["missingRef"]:
        tab = await run.tab()
        if not any([(await each.call("locate", ref))["count"] for each in _frames_under(tab, tab.main)]):
            raise await _stale(tab, ref)
    remedy = "Take a snapshot, or `find` the text, and use a ref."
    raise NotReady(Error("no_element", f"Nothing matches {_shown(selector)}.", remedy))


async def locate(run: Run, selector: str) -> Target:
    return await patiently(run, lambda: look(run, selector, run.step.frame))


async def scope(run: Run) -> tuple[Frame, str | None]:
    """What a reading step is about: its element, else its frame, else the page."""
    if run.step.selector:
        return await locate(run, run.step.selector)
    return await patiently(run, lambda: frame_of(run, run.step.frame)), None


async def aim(
    target: Target, purpose: Purpose, offset: Point | None = None, *, command: str = "aim", is_final: bool = False
) -> Point:
    """One look at whether the element is visible, still, enabled and uncovered, in every frame around it.

    `is_final` says that no selector could find the element's replacement, so none is waited for.
    """
    frame = target.frame
    found = await frame.call(command, target.ref, purpose, offset and offset._asdict())
    if found.get("isGone"):
        error = Error("stale_ref", "The element keeps being replaced.", "Take a new snapshot.")
        raise error if is_final else NotReady(error)
    while frame.parent and "problem" not in found:
        found = await frame.parent.call("aimThrough", await frame.owner(), found)
        frame = frame.parent
    if "problem" in found:
        if command != "aim":
            await target.frame.call("endPress")
        raise NotReady(await unready(target, found["problem"], found.get("culprit")))
    return Point(found["x"], found["y"])


async def unready(target: Target, problem: str, culprit: str | None = None, remedy: str = "") -> Error:
    lines = [await target.frame.call("describe", target.ref)]
    if culprit:
        lines.append(f"covered by {culprit}")
        remedy = "Close or use what covers it first."
    remedy = remedy or "Take a snapshot to see the page as it is."
    return Error("not_actionable", f"The element {problem}.", remedy, quote=_quote(target.frame, lines))


async def _stale(tab: Tab, ref: str) -> Error:
    earlier = (_CONTROL.match(text, at) for text in tab.browser.recent_snapshots if (at := text.find(f"[{ref} ")) >= 0)
    was = next(filter(None, earlier), None)
    controls = list(_CONTROL.finditer("\n".join(await snapshot(tab.main))))
    alike = [control for control in controls if was and control[1] == was[1]]
    same_role = [control for control in controls if was and control[1].split()[0] == was[1].split()[0]]
    lines = [control[0] for control in (alike or same_role or controls)[:_CANDIDATES_SHOWN]]
    return Error(
        "stale_ref",
        f"The ref {ref} is stale: its element is not on this page any more.",
        "Use one of these, or take a new snapshot." if lines else "Take a new snapshot.",
        quote=_quote(tab.main, lines) if lines else None,
    )


def _quote(frame: Frame, lines: list[str]) -> Quote:
    return Quote(frame.url, "\n".join(shorten(line, 300) for line in lines))


def _shown(selector: str) -> str:
    return f"`{shorten(selector, 200)}`"
