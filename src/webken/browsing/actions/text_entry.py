"""`type`: put text in a field or an editor, and check that it took."""

import re

from webken.browsing.actions.keyboard import focused_field, press_keys, type_characters
from webken.browsing.actions.pointer import click_on
from webken.browsing.actions.sliders import slide, slide_several
from webken.browsing.profile import CdpError, Json
from webken.browsing.running_step import Run
from webken.browsing.steps import Step
from webken.browsing.tab import Tab
from webken.browsing.targets import NotReady, Target, aim, enter_frame, look, patiently, unready
from webken.browsing.typed_text import Outcome, judge, loses_marks, pieces_for
from webken.model.errors import Error
from webken.model.text import Quote, shorten

_MOST_KEYS = 100
"""A longer text is inserted, but for its end."""
_KEYS_FOR = {"line": _MOST_KEYS, "lines": 20}
"""Masks and suggestions need every key, and text areas seldom have them."""
_NO_KEY = re.compile(r"[\x00-\x1f\x7f]")


async def type_text(run: Run) -> None:
    """Type into a field, an editor or a slider; with no selector, into what has the focus."""
    tab = await run.tab()
    field, found = await patiently(run, lambda: _find_field(run, tab))
    if found["kind"] == "closed":
        await click_on(run, field, "open")
        field, found = await _focused(run, tab)
    elif found["kind"] == "cell":
        field, found = await _open_cell(run, tab, field)
    text = (run.step.text or "").replace("\r\n", "\n")
    parts = [Target(field.frame, ref) for ref in found.get("parts", ())]
    if found["kind"] == "slider":
        await slide(run, tab, field, text)
    elif found["kind"] == "sliders":
        await slide_several(run, tab, parts, text)
    elif found["kind"] == "segments":
        await _fill_segments(run, tab, parts, text)
    elif found["kind"] == "picker":
        await _set_picker(run, tab, field, text)
    else:
        replaces = run.step.mode == "fill" or (run.step.mode is None and bool(run.step.selector))
        await enter_text(run, tab, field, found["kind"], text, replaces=replaces)


async def _find_field(run: Run, tab: Tab) -> tuple[Target, Json]:
    if not run.step.selector:
        return await _focused(run, tab, is_patient=True)
    target = await look(run, run.step.selector, run.step.frame)
    frame, found = target.frame, await target.frame.call("textField", target.ref)
    while found["kind"] == "frame":
        frame = await enter_frame(run, Target(frame, found["ref"]))
        found = await frame.call("textField", None)
    field = Target(frame, found["ref"])
    if found["kind"] == "several":
        listed = [await frame.call("describe", ref) for ref in found["parts"][:8]]
        quote = Quote(frame.url, "\n".join(listed))
        raise Error("ambiguous_selector", "The element holds several fields.", "Use the ref of one.", quote=quote)
    if found["kind"] is None and run.step.mode != "press":
        remedy = "Try `select_option`, `press` or `drag`; or click or double-click it, then `type` with no selector."
        raise await unready(target, "is not a text field", remedy=remedy)
    await run.browser.profile.point(tab.id, *await aim(field, "type"), click=False)
    return field, found


async def _open_cell(run: Run, tab: Tab, cell: Target) -> tuple[Target, Json]:
    """A grid gives a cell an editor after a double click or F2. It may replace the cell to do so."""
    shown = await cell.frame.call("describe", cell.ref)
    await patiently(run, lambda: aim(cell, "edit", is_final=True))
    await cell.frame.call("markCell", cell.ref)
    await click_on(run, cell, "edit", Step(action="click", count=2))
    if not (found := await cell.frame.call("cellEditor")):
        await press_keys(run, tab, "F2")
        await run.settle(tab, cell.frame)
        found = await cell.frame.call("cellEditor")
    if not found:
        message = "The cell was double-clicked and F2 was pressed, but it opened no editor, so nothing was typed."
        raise Error("not_actionable", message, "Take a snapshot.", quote=Quote(cell.frame.url, shown))
    run.said.append("The cell's editor was opened and is still open: `press` Enter to keep the text.")
    return Target(cell.frame, found["ref"]), found


async def _focused(run: Run, tab: Tab, *, is_patient: bool = False) -> tuple[Target, Json]:
    field, kind = await focused_field(run, tab)
    # A grid's cell or a canvas may start editing at the first key, but a space would press a button.
    if kind is None and run.step.mode != "press" and await field.frame.call("isPressable", field.ref):
        error = Error("not_actionable", "No text field has the focus.", "Give a `selector`, or click the field first.")
        raise NotReady(error) if is_patient else error
    return field, {"kind": kind}


async def enter_text(run: Run, tab: Tab, field: Target, kind: str | None, text: str, *, replaces: bool) -> None:
    """`kind` is as script/fields.js gives it, or None for an element that takes keys and is no field."""
    if kind not in ("lines", "rich", "editor") and _NO_KEY.search(text):
        text = _on_one_line(run, text, kind)
    replaces = replaces and kind not in ("terminal", None)
    state = await _prepare(run, field, replaces=replaces)
    if state["password"]:
        run.browser.secrets.add_passwords([text])
    if kind == "terminal":
        # It has the focus now, so a wait for its prompt can begin.
        await run.settle(tab, field.frame)
    if text and kind in ("line", "lines") and not state["isHeard"]:
        await _insert(run, tab, text)
    else:
        await _write(run, tab, field, kind, text, replaces=replaces)
        await run.settle(tab, field.frame)
    if kind is None:
        run.said.append("No text field had the focus, so the text went as keys, which the page may have ignored.")
        return
    held = await _read_back(field)
    if kind == "terminal":
        if held and "".join(text.split()) not in "".join(held["text"].split()):
            run.said.append("The terminal does not show the text: it may have lost it, or be hiding a password.")
        return
    outcome = judge(kind, text, state["before"], held, replaces=replaces)
    if outcome is Outcome.REFUSED and kind == "line" and replaces and held and not 0 <= held["limit"] < len(text):
        # A mask may move the caret a moment after the focus or a key comes.
        await _type_slowly(run, tab, field, text)
        held = await _read_back(field)
        outcome = judge(kind, text, state["before"], held, replaces=replaces)
    if kind == "rich" and replaces and held and loses_marks(text, held["text"]):
        # An editor that reads marks in pasted text looks at inserted text only where it ends.
        await _write(run, tab, field, kind, "", replaces=True)
        await _insert(run, tab, text)
        await run.settle(tab, field.frame)
        held = await _read_back(field)
        outcome = judge(kind, text, state["before"], held, replaces=replaces)
    if held and outcome is not Outcome.TAKEN:
        _report(run, field, outcome, held, is_password=state["password"])


def _on_one_line(run: Run, text: str, kind: str | None) -> str:
    if kind != "line":
        message = "Here a line break or a tab can only be sent as its key, which `type` never presses."
        raise Error("bad_arguments", message, "Type one line, then `press` Enter or Tab.")
    run.said.append("The field holds one line, so no line break or tab was typed; `press` sends Enter or Tab.")
    return _NO_KEY.sub(" ", text.strip("\n\t"))


async def _prepare(run: Run, field: Target, *, replaces: bool) -> Json:
    async def attempt() -> Json:
        state: Json = await field.frame.call("prepareToType", field.ref, replaces)
        if "problem" in state:
            remedy = "Click it to open its picker, or use `select_option`." if state.get("isReadOnly") else ""
            raise NotReady(await unready(field, state["problem"], remedy=remedy))
        return state

    return await patiently(run, attempt)


async def _write(run: Run, tab: Tab, field: Target, kind: str | None, text: str, *, replaces: bool) -> None:
    if kind in ("rich", "editor"):
        # An editor learns of the focus, and of a new selection, a moment later.
        await run.settle(tab, field.frame)
        if replaces:
            await press_keys(run, tab, "ControlOrMeta+a")
            await run.settle(tab, field.frame)
        if replaces and await field.frame.call("selectWhole", field.ref):
            await run.settle(tab, field.frame)
    if not text:
        if replaces:
            await press_keys(run, tab, "Backspace")
    elif kind == "editor" or (kind == "rich" and _NO_KEY.search(text)):
        await _paste(run, tab, field, text)
    elif kind in ("terminal", None) or (len(text) <= _KEYS_FOR.get(kind or "", 0) and text.isprintable()):
        await type_characters(run, tab, text)
    elif text[-1].isalnum() or (kind == "lines" and text[-1].isprintable()):
        # The last key runs the handlers that count characters or offer completions.
        await _insert(run, tab, text[:-1])
        await type_characters(run, tab, text[-1])
    else:
        await _insert(run, tab, text)


async def _paste(run: Run, tab: Tab, field: Target, text: str) -> None:
    before, run.sent_input = await _read_back(field), True
    for event in ("paste", "beforeinput"):
        if await field.frame.call("paste", text, event):
            return
        # An editor may take the text without saying so.
        await run.settle(tab, field.frame)
        if await _read_back(field) != before:
            return
    await _insert(run, tab, text)


async def _insert(run: Run, tab: Tab, text: str) -> None:
    if text:
        await run.send_input(tab, tab.send("Input.insertText", text=text))


async def _type_slowly(run: Run, tab: Tab, field: Target, text: str) -> None:
    await _prepare(run, field, replaces=True)
    await press_keys(run, tab, "Backspace")
    await _insert(run, tab, text[:-_MOST_KEYS])
    for character in text[-_MOST_KEYS:]:
        await field.frame.call("nextFrame")
        await type_characters(run, tab, character)
    await run.settle(tab, field.frame)


async def _read_back(field: Target) -> Json | None:
    try:
        held: Json | None = await field.frame.call("readBack", field.ref)
    except CdpError:
        # The text sent the page elsewhere.
        return None
    return held


def _report(run: Run, field: Target, outcome: Outcome, held: Json, *, is_password: bool) -> None:
    shown = "" if is_password or not held["text"] else shorten(held["text"], 500)
    if outcome is Outcome.REFORMATTED:
        run.said.append("The field reformatted the text.")
        return
    message = "The field did not take the text as typed: it " + ("holds other text." if held["text"] else "is empty.")
    if 0 <= held["limit"] == len(held["text"]):
        message = f"The field cut the text: it holds only {held['limit']} characters."
    remedy = "Type what it accepts, or go on if that will do."
    raise Error("not_accepted", message, remedy, quote=Quote(field.frame.url, shown) if shown else None)


async def _fill_segments(run: Run, tab: Tab, boxes: list[Target], text: str) -> None:
    """A date or a code, with a box for each part."""
    if not (pieces := pieces_for(text, len(boxes))):
        message = f"The element holds {len(boxes)} fields, and the text does not have as many parts."
        raise Error("ambiguous_selector", message, "Give a part for each, or use the ref of one.")
    for box, piece in zip(boxes, pieces, strict=True):
        if (await _prepare(run, box, replaces=True))["password"]:
            run.browser.secrets.add_passwords([text])
        await box.frame.call("nextFrame")
        await type_characters(run, tab, piece)
        await box.frame.call("nextFrame")
    await run.settle(tab, boxes[0].frame)
    for box, piece in zip(boxes, pieces, strict=True):
        held = await _read_back(box)
        if held and held["text"].strip("\u200e\u2066\u2068\u2069 ").lstrip("0").lower() != piece.lstrip("0").lower():
            _report(run, box, Outcome.REFUSED, held | {"text": held["around"]}, is_password=held["password"])


async def _set_picker(run: Run, tab: Tab, field: Target, text: str) -> None:
    await _prepare(run, field, replaces=True)
    if example := await field.frame.call("setPicker", field.ref, text):
        raise await unready(field, "does not accept that value", remedy=f"Write it like {example}.")
    await run.settle(tab, field.frame)
    held = await _read_back(field)
    if held and not text.lower().replace(" ", "t").startswith(held["text"].lower() or ("\0" if text else "")):
        _report(run, field, Outcome.REFUSED, held, is_password=False)
