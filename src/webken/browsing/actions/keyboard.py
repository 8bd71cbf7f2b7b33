"""Pressing keys, and finding where they will go."""

from webken.browsing.keys import Key, key_events, key_named, presses
from webken.browsing.running_step import Run
from webken.browsing.tab import Tab
from webken.browsing.targets import Target, enter_frame, locate, unready

BURST = 20


async def press(run: Run) -> None:
    """Press keys, such as Enter or Control+a."""
    chords, tab = presses(run.step.key or ""), await run.tab()
    if run.step.selector:
        target = await locate(run, run.step.selector)
        if not await target.frame.call("focus", target.ref):
            raise await unready(target, "does not take the focus")
    focused, _ = await focused_field(run, tab)
    for chord in chords:
        await press_chords(run, tab, [chord])
    await run.settle(tab, focused.frame)


async def focused_field(run: Run, tab: Tab) -> tuple[Target, str | None]:
    """The element that has the focus, and its kind of field. Tab can move it into a frame that is not approved."""
    frame = tab.main
    while (found := await frame.call("focusedField"))["kind"] == "frame":
        frame = await enter_frame(run, Target(frame, found["ref"]))
    return Target(frame, found["ref"]), found["kind"]


async def press_chords(run: Run, tab: Tab, chords: list[list[Key]]) -> None:
    """In bursts: a page that gets no pause between many keys may take them for an endless loop."""
    for start in range(0, len(chords), BURST):
        events = [event for chord in chords[start : start + BURST] for event in key_events(chord)]
        await run.send_input(tab, *(tab.send("Input.dispatchKeyEvent", **event) for event in events))


async def press_keys(run: Run, tab: Tab, written: str, times: int = 1) -> None:
    await press_chords(run, tab, presses(written) * times)


async def type_characters(run: Run, tab: Tab, text: str) -> None:
    """With a key for each character. The text holds no line break or tab, whose keys would do more than type."""
    await press_chords(run, tab, [[key_named(character)] for character in text])
