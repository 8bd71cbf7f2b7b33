"""Steps that use the keyboard or fill in a form."""

import asyncio
import json

from webken.browsing.actions.pointer import click_on
from webken.browsing.keys import Key, key_events, key_named, presses
from webken.browsing.profile import Json
from webken.browsing.running_step import Run
from webken.browsing.tab import Tab
from webken.browsing.targets import NotReady, Target, aim, locate, look, patiently, unready
from webken.model.errors import Error
from webken.model.text import Quote, shorten

_OPTIONS_SHOWN = 50
_HAS_FOCUS = "function () { return this.getRootNode().activeElement === this }"


async def _field(run: Run, kind: str) -> tuple[Target, Target | None]:
    """The step's element, and the field of this kind that it is or stands for."""
    target = await look(run, run.step.selector or "", run.step.frame)
    ref = await target.frame.call("fieldOf", target.ref, kind)
    return target, Target(target.frame, ref) if ref else None


async def _press(run: Run, tab: Tab, chords: list[list[Key]]) -> None:
    for chord in chords:
        await run.send_input(tab, *(tab.send("Input.dispatchKeyEvent", **event) for event in key_events(chord)))


async def type_text(run: Run) -> None:
    tab = await run.tab()
    text, replaces = run.step.text or "", run.step.mode != "press"

    async def attempt() -> tuple[Target, Json]:
        target, field = await _field(run, "text")
        if field is None and replaces:
            raise await unready(target, "is not a text field")
        target = field or target
        await run.browser.profile.point(tab.id, *await aim(target, "type"), click=False)
        state = await target.frame.call("prepareToType", target.ref, text, replaces)
        if "problem" in state:
            error = await unready(target, state["problem"])
            raise error if state.get("lasting") else NotReady(error)
        return target, state

    target, state = await patiently(run, attempt)
    if state.get("password"):
        run.browser.secrets.add_passwords([text])
    if not state.get("done"):
        if not replaces:
            await _press(run, tab, [[key_named(character)] for character in text])
        elif text:
            await run.send_input(tab, tab.send("Input.insertText", text=text))
        else:
            await _press(run, tab, presses("Delete"))
    await run.settle(tab, target.frame)


async def press(run: Run) -> None:
    chords, tab = presses(run.step.key or ""), await run.tab()
    if run.step.selector:
        target = await locate(run, run.step.selector)
        if not await target.frame.call("focus", target.ref):
            raise await unready(target, "does not take the focus")
    await _check_focus(run, tab)
    await _press(run, tab, chords)
    await run.settle(tab)


async def _check_focus(run: Run, tab: Tab) -> None:
    """Keys go to the frame that has the focus, which Tab can move into one that is not approved."""
    for frame in list(tab.frames.values()):
        if not (frame.parent and frame.parent.readable and await frame.call_on_owner(_HAS_FOCUS)):
            continue
        if not frame.readable:
            raise Error("not_permitted", "The focus is in a frame that is not approved.", "Give a `selector` to focus.")
        await run.approve(frame)


async def select_option(run: Run) -> None:
    tab, values = await run.tab(), run.step.values or ""
    # A comma may be part of one label, so the whole is tried before its pieces.
    readings = [[values], [piece.strip() for piece in values.split(",")]] if isinstance(values, str) else [values]

    async def attempt() -> Target | None:
        _, select = await _field(run, "select")
        if select is None:
            return None
        await run.browser.profile.point(tab.id, *await aim(select, "type"), click=True)
        if (options := await select.frame.call("choose", select.ref, readings)) is not None:
            listed = Quote(select.frame.url, "\n".join(shorten(label, 100) for label in options[:_OPTIONS_SHOWN]))
            raise NotReady(Error("no_option", "The list has no such option.", "Choose from these.", quote=listed))
        return select

    if select := await patiently(run, attempt):
        await run.settle(tab, select.frame)
        return
    # A dropdown that the page built itself is used as a person would use it.
    for value in readings[0]:
        option = f"role=option[name={json.dumps(value, ensure_ascii=False)}]"
        if not await _is_offered(run, option):
            await click_on(run, run.step.selector or "")
        await click_on(run, option)


async def _is_offered(run: Run, option: str) -> bool:
    target = await locate(run, run.step.selector or "")
    return bool((await target.frame.call("locate", option))["visible"])


async def upload_file(run: Run) -> None:
    gate, tab = run.context.gate, await run.tab()
    verb = f"upload to {shorten(tab.url, 100)}"
    paths = [str(await gate.authorize_file(path, documents_only=False, verb=verb)) for path in run.step.files or ()]
    target, field = await patiently(run, lambda: _field(run, "file"))
    frame = target.frame
    node = {"objectId": await frame.handle(field.ref)} if field else await _chooser_of(run, target)
    await run.send_input(tab, frame.send("DOM.setFileInputFiles", files=paths, **node))
    await run.settle(tab, frame)


async def _chooser_of(run: Run, button: Target) -> Json:
    """The hidden input behind a button that opens a file chooser."""
    tab, frame = await run.tab(), button.frame
    await frame.send("Page.setInterceptFileChooserDialog", enabled=True)
    opened = tab.expect("Page.fileChooserOpened")
    try:
        await click_on(run, button.ref)
        await asyncio.wait([opened], timeout=run.patience(1))
    finally:
        await frame.send("Page.setInterceptFileChooserDialog", enabled=False)
    if not opened.done() or "backendNodeId" not in opened.result():
        raise await unready(button, "is not a file input, and clicking it opened no file chooser")
    return {"backendNodeId": opened.result()["backendNodeId"]}
