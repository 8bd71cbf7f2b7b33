"""`select_option`: a native list is set, and any other is used as a person would use it."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic

from webken.browsing.actions.keyboard import press_keys, type_characters
from webken.browsing.actions.pointer import click_on
from webken.browsing.actions.text_entry import enter_text
from webken.browsing.profile import CdpError, Json
from webken.browsing.running_step import Run
from webken.browsing.steps import Step
from webken.browsing.tab import Tab
from webken.browsing.targets import TARGET_SECONDS, NotReady, Target, aim, look, patiently, unready
from webken.model.errors import Error
from webken.model.text import Quote, shorten

_OPTIONS_SHOWN = 50
_LATE_OPTIONS_SECONDS = 1.5
_SCROLL_MILLISECONDS = 1000


async def select_option(run: Run) -> None:
    """Choose from a list, by label or value."""
    tab, values = await run.tab(), run.step.values or ""
    # A comma may be part of one label, so the whole is tried before its pieces.
    readings = [[values], [piece.strip() for piece in values.split(",")]] if isinstance(values, str) else [values]

    async def attempt() -> tuple[Target, Json]:
        target = await look(run, run.step.selector or "", run.step.frame)
        found = await target.frame.call("findDropdown", target.ref)
        field = Target(target.frame, found["ref"])
        if found["kind"] is None:
            raise await unready(target, "is not a list", remedy="Use `click`.")
        if found["kind"] == "native":
            await run.browser.profile.point(tab.id, *await aim(field, "type"), click=True)
            found |= await field.frame.call("choose", field.ref, readings)
            if "options" in found:
                raise NotReady(_no_option(field, found["options"]))
        return field, found

    field, found = await patiently(run, attempt)
    if found["kind"] == "suggestions":
        await enter_text(run, tab, field, "line", ", ".join(readings[0]), replaces=True)
    elif found["kind"] == "custom":
        await _Dropdown(run, tab, field, found).choose(readings)
    else:
        await run.settle(tab, field.frame)
        with suppress(CdpError):
            if await field.frame.call("chosenIn", field.ref) not in (None, found["chosen"]):
                raise Error("not_accepted", "The page undid the choice.", "Take a snapshot to see why.")
            if not await field.frame.call("showsChoice", field.ref):
                message = "A hidden list was set, but the widget that is drawn for it does not show the choice."
                raise Error("not_accepted", message, "Click the widget, then its option.")


def _no_option(field: Target, labels: list[str]) -> Error:
    if not labels:
        remedy = "Click it, or double-click a cell that can be edited, to see how it works."
        return Error("no_option", "The list showed no options.", remedy)
    labels = list(dict.fromkeys(labels))
    listed = Quote(field.frame.url, "\n".join(shorten(label, 100) for label in labels[:_OPTIONS_SHOWN]))
    return Error("no_option", "The list has no such option.", "These are among those that it showed.", quote=listed)


@dataclass
class _Dropdown:
    run: Run
    tab: Tab
    opener: Target
    found: Json
    """What script/dropdowns.js said of it while it was closed."""
    last_option: str = ""
    offered: tuple[str, ...] = ()
    clicked: tuple[str, ...] = ()

    async def choose(self, readings: list[list[str]]) -> None:
        values = readings[0]
        if readings[-1] != values and not await self._has_label(values[0], readings[-1][0]):
            values = readings[-1]
        labels = []
        try:
            for value in values:
                labels.append(await self._pick(value))
        except Error as error:
            if error.code == "no_option":
                if labels:
                    error.message = f"{len(labels)} of the values were chosen, but not the next. {error.message}"
                await self._close([])
            raise
        # The choice may have taken the page away.
        with suppress(CdpError):
            state = await self._close(labels)
            # Many lists give no sign that an option is chosen already, and take a click on it as its removal.
            undone = [label for label in state["undone"] if label in self.clicked]
            if undone and not state["isGone"]:
                if not state["isOpen"]:
                    await self.opener.frame.call("noteClosed")
                for label in undone:
                    await self._pick(label)
                state = await self._close(labels)
            self._check(labels, state)
            if state["isField"] and (others := await self.opener.frame.call("otherChoices", labels)):
                self.run.said.append("The list keeps its other choices: click those that should go.")
                self.run.news.append(f"Also chosen: {', '.join(others)}")

    async def _has_label(self, whole: str, first_piece: str) -> bool:
        """Whether text with a comma in it is one option."""
        await self._open(first_piece)
        if (await self._look(whole))["option"]:
            return True
        if (await self._find(first_piece)).get("option", {}).get("isExact"):
            return bool((await self._look(whole))["option"])
        return bool((await self._find(whole)).get("option"))

    async def _look(self, value: str) -> Json:
        sight: Json = {"option": {}} | await self.opener.frame.call("lookForOption", value)
        self.offered = tuple(sight["labels"]) or self.offered
        return sight

    async def _open(self, value: str) -> None:
        """A list opens to a click or a key, a cell's to a double click. A click closes one that was open already."""
        for turn in ("click", "double click" if self.found["isCell"] else "key", "click"):
            sight = await self._look(value)
            if sight["labels"] or (sight["search"] and sight["isSearchNew"]):
                return
            if turn == "click":
                await click_on(self.run, self.opener, "open")
            elif turn == "double click":
                await click_on(self.run, self.opener, "open", Step(action="click", count=2))
            elif sight["search"]:
                return
            elif self.found["isField"] and await self.opener.frame.call("focus", self.opener.ref):
                await press_keys(self.run, self.tab, "Alt+ArrowDown")
                await self._settle()

    async def _pick(self, value: str) -> str:
        if (sight := await self._look(value))["isKept"]:
            return str(sight["wanted"])
        for _ in range(3):
            await self._open(value)
            sight = await self._find(value)
            if not (option := sight["option"]):
                if sight["isChosen"]:
                    return value
                raise _no_option(self.opener, list(self.offered))
            if option["isDisabled"]:
                raise await unready(Target(self.opener.frame, option["ref"]), "is disabled")
            self.last_option = option["ref"]
            try:
                if not option["isKept"]:
                    await click_on(self.run, Target(self.opener.frame, option["ref"]))
                    self.clicked += (option["label"],)
            except Error as error:
                # The list was drawn again meanwhile.
                if error.code != "stale_ref":
                    raise
            else:
                return str(option["label"])
        raise await unready(self.opener, "keeps redrawing its options")

    async def _find(self, value: str) -> Json:
        """The look at the list in which the option was found, or else the last."""
        sight = await self._look(value)
        if sight["option"].get("isExact"):
            return sight
        if search := sight["search"]:
            await self._search(search, sight["wanted"])
            if (sight := await self._await_option(value))["option"]:
                return sight
            if (sight := await self._scroll(value))["option"]:
                return sight
            # It may search by something other than the label.
            await self._search(search, "")
        elif not sight["labels"]:
            await self._await_option(value)
        return await self._scroll(value)

    async def _search(self, ref: str, text: str) -> None:
        with suppress(CdpError):
            state = await self.opener.frame.call("prepareToType", ref, True)
            if state.get("before"):
                await press_keys(self.run, self.tab, "ControlOrMeta+a" if text else "ControlOrMeta+a Backspace")
            # A field of tags takes a comma as the end of a new one.
            await type_characters(self.run, self.tab, " ".join(text.partition(",")[0].split()))
        await self._settle()

    async def _await_option(self, value: str) -> Json:
        end = monotonic() + self.run.patience(_LATE_OPTIONS_SECONDS)
        while not (sight := await self._look(value))["option"] and monotonic() < end:
            await asyncio.sleep(0.1)
            await self._settle()
        return sight

    async def _scroll(self, value: str) -> Json:
        """Through a list that draws only what is in sight, or loads more at its end."""
        from_top, height = True, None
        while self.run.remaining > TARGET_SECONDS / 2:
            scrolled = await self.opener.frame.call("scrollToOption", value, from_top, _SCROLL_MILLISECONDS)
            from_top = False
            if scrolled["outcome"] != "more":
                await self._settle()
                sight = await self._look(value)
                if sight["option"] or not scrolled["height"] or scrolled["height"] == height:
                    return sight
                height = scrolled["height"]
        raise Error("timeout", "The list was not searched to its end in time.", "Give a longer `timeout`.")

    async def _settle(self) -> None:
        await self.run.settle(self.tab, self.opener.frame)

    async def _close(self, labels: list[str]) -> Json:
        frame = self.opener.frame
        # In a dialog, Escape may close the dialog as well.
        escapes, others = ("Escape", "Escape in the field"), ("blur", "click")
        for way in others + escapes if self.found["inDialog"] else escapes + others:
            state = await self._state(labels)
            if not state["isOpen"] or state["isGone"]:
                return state
            if labels and self.clicked and state["awaitsConfirming"]:
                # Closing it would throw the choice away.
                self.run.said.append("The list is left open: the choice may not count until you confirm it there.")
                return state
            if way == "Escape":
                await press_keys(self.run, self.tab, "Escape")
            elif way == "Escape in the field":
                # The click on an option may have taken the focus from what listens for keys.
                if await frame.call("focus", self.opener.ref):
                    await press_keys(self.run, self.tab, "Escape")
            elif way == "blur":
                await frame.call("blur")
            elif "problem" not in await frame.call("aim", self.opener.ref, "open"):
                await click_on(self.run, self.opener, "open")
            await self._settle()
        state = await self._state(labels)
        if state["isOpen"]:
            self.run.said.append("The list is still open.")
        return state

    async def _state(self, labels: list[str]) -> Json:
        state: Json = await self.opener.frame.call("dropdownState", labels, self.last_option)
        return state

    def _check(self, labels: list[str], state: Json) -> None:
        if state["isGone"] or len(state["taken"]) == len(labels):
            return
        if state["isField"] and (state["isStored"] or state["shows"] == self.found["shows"]):
            message = "The option was clicked, but the field does not hold it."
            if state["taken"]:
                message = f"The options were clicked, but the field holds only {len(state['taken'])} of them."
            quote = Quote(self.opener.frame.url, shorten(state["shows"], 300)) if state["shows"] else None
            remedy = (
                "The list is still open: it may want confirming." if state["isOpen"] else "Take a snapshot to see why."
            )
            raise Error("not_accepted", message, remedy, quote=quote)
        if state["isField"]:
            self.run.said.append(
                "The option was clicked, but the widget itself does not show it: see whether the page does."
            )
