"""Moving a slider to a value: by its keys, and by dragging if it has none."""

import re

from webken.browsing.actions.handles import move_handle
from webken.browsing.actions.keyboard import BURST, press_keys
from webken.browsing.actions.pointer import HELD, mouse, reach
from webken.browsing.profile import Json
from webken.browsing.running_step import Run
from webken.browsing.tab import Tab
from webken.browsing.targets import Point, Target, unready
from webken.model.errors import Error
from webken.model.text import Quote, shorten

_MOST_ROUNDS = 200
_LATE_SECONDS = 0.6


async def slide(run: Run, tab: Tab, slider: Target, text: str) -> None:
    is_focused = await slider.frame.call("focus", slider.ref)
    state = await _state(slider)
    wanted = _number_in(text)
    if state["isBare"]:
        await move_handle(run, tab, slider, wanted, is_share=text.strip().endswith("%"))
        return
    if state["now"] is None and not state["words"]:
        raise await unready(slider, "does not say what its value is", remedy="Use `press` or `drag`.")
    if wanted is None and not state["words"]:
        raise Error(
            "not_accepted", "This slider takes one number.", "For a range, type into each handle, or `drag` it."
        )
    if wanted is None or state["now"] is None or (state["words"] == text.strip() and not _is_at(state, wanted)):
        await _step_to_words(run, tab, slider, text)
    elif None not in (state["min"], state["max"]) and not state["min"] <= wanted <= state["max"]:
        raise Error(
            "not_accepted", f"The slider goes from {state['min']:g} to {state['max']:g}.", "Choose within that."
        )
    elif passed := [other for other in state["neighbours"] if (other - state["now"]) * (wanted - other) > 0]:
        # The handles would swap, and our keys would go on to move the other.
        message = f"This handle cannot pass the other, which is at {passed[0]:g}."
        raise Error("not_accepted", message, "Move the other first.")
    elif not _is_at(state, wanted):
        await _move_to(run, tab, slider, wanted, is_focused=is_focused)
    await run.settle(tab, slider.frame)
    state = await _state(slider)
    if not (_is_at(state, wanted) or state["words"].casefold() == text.strip().casefold()):
        quote = Quote(slider.frame.url, state["words"] or f"{state['now']:g}")
        raise Error("not_accepted", "The slider stopped at another value.", "Go on if that will do.", quote=quote)


async def slide_several(run: Run, tab: Tab, sliders: list[Target], text: str) -> None:
    """A range, with a value for each handle."""
    values = re.findall(r"(?<![\d.])-?\d+(?:\.\d+)?", text)
    if len(values) != len(sliders):
        remedy = "Give a value for each, as in `20, 80`, or use the ref of one."
        raise Error("ambiguous_selector", f"The slider has {len(sliders)} handles.", remedy)
    pairs = list(zip(sliders, values, strict=True))
    # One handle cannot pass the next.
    if float(values[0]) > ((await _state(sliders[0]))["now"] or 0):
        pairs.reverse()
    try:
        await slide(run, tab, *pairs[0])
    except Error as error:
        # Where handles give no value, the right order is known only by trying.
        if error.code != "not_accepted" or not (await _state(sliders[0]))["isBare"]:
            raise
        pairs.append(pairs[0])
    for slider, value in pairs[1:]:
        await slide(run, tab, slider, value)


async def _state(slider: Target) -> Json:
    state: Json = await slider.frame.call("sliderState", slider.ref)
    return state


def _number_in(text: str) -> float | None:
    found = re.fullmatch(r"[$€£]?\s*(-?\d+(?:\.\d+)?)\s*\D{0,4}", re.sub(r",(?=\d{3}(?!\d))", "", text.strip()))
    return float(found[1]) if found else None


def _is_at(state: Json, wanted: float | None) -> bool:
    if wanted is None or state["now"] is None:
        return False
    return bool(abs(state["now"] - wanted) <= 1e-9 * max(1, abs(wanted)))


async def _move_to(run: Run, tab: Tab, slider: Target, wanted: float, *, is_focused: bool) -> None:
    if (await _state(slider))["isNative"]:
        await slider.frame.call("slideNear", slider.ref, wanted)
    if is_focused and await _step_to(run, tab, slider, wanted, BURST):
        return
    await _drag_to(run, tab, slider, wanted)
    if await slider.frame.call("focus", slider.ref):
        await _step_to(run, tab, slider, wanted, BURST * _MOST_ROUNDS)


async def _step_to(run: Run, tab: Tab, slider: Target, wanted: float, most_presses: int) -> bool:
    """False if the keys do nothing, or would need too many presses."""
    state = await _state(slider)
    more, less = ("ArrowUp", "ArrowDown") if state["isUpright"] else ("ArrowRight", "ArrowLeft")
    presses, step = 1, 0.0
    for _round in range(_MOST_ROUNDS):
        if _is_at(state, wanted) or not presses:
            break
        distance, before = wanted - state["now"], state["now"]
        await press_keys(run, tab, more if distance > 0 else less, min(presses, BURST))
        # It may show its value only when a timer has run.
        async for _ in run.attempts(_LATE_SECONDS):
            if (state := await _state(slider))["now"] != before:
                break
        if not (moved := state["now"] - before):
            return False
        if moved * distance < 0:
            more, less = less, more
        step = abs(moved) if presses == 1 else step
        presses = round(abs(wanted - state["now"]) / step)
        if presses > most_presses:
            return False
    return True


async def _drag_to(run: Run, tab: Tab, slider: Target, wanted: float) -> None:
    state = await _state(slider)
    if state["min"] is None or state["max"] in (None, state["min"]):
        return
    _, start = await reach(run, slider, "hover")
    point, first = start, state["now"]
    pixels = state["length"] / (state["max"] - state["min"])
    await run.send_input(tab, mouse(tab, "mousePressed", point, clickCount=1, **HELD))
    try:
        for _ in range(8):
            state = await _state(slider)
            if _is_at(state, wanted):
                break
            # Some take their value only when the button is let go.
            if state["now"] == first:
                point = start
            shift = (wanted - state["now"]) * pixels
            point = Point(point.x, point.y - shift) if state["isUpright"] else Point(point.x + shift, point.y)
            await mouse(tab, "mouseMoved", point, **HELD)
    finally:
        await mouse(tab, "mouseReleased", point, clickCount=1, button="left")


async def _step_to_words(run: Run, tab: Tab, slider: Target, text: str) -> None:
    """For a slider whose values have names. If none is the one, it goes back to where it was."""
    first = (await _state(slider))["words"]
    for key in ("ArrowRight", "ArrowLeft"):
        names = await _step_until(run, tab, slider, key, text.strip())
        if names[-1].casefold() == text.strip().casefold():
            return
    await _step_until(run, tab, slider, "ArrowRight", first)
    quote = Quote(slider.frame.url, shorten(", ".join(dict.fromkeys(reversed(names))), 300))
    raise Error("not_accepted", "The slider has no such value.", "These are among those that it showed.", quote=quote)


async def _step_until(run: Run, tab: Tab, slider: Target, key: str, name: str) -> list[str]:
    """The names on the way to this one, or to the slider's end."""
    state = await _state(slider)
    names = [state["words"]]
    while names[-1].casefold() != name.casefold() and len(names) <= _MOST_ROUNDS:
        before = state["now"], state["words"]
        await press_keys(run, tab, key)
        state = await _state(slider)
        if (state["now"], state["words"]) == before:
            break
        names.append(state["words"])
    return names
