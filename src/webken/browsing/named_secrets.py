"""Named secrets in a page: typed only at their own origins, hidden in pictures, and kept from scripts."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from webken.browsing.actions.keyboard import focused_field
from webken.browsing.frames import CHILD_PATIENCE, Frame, result_of
from webken.browsing.profile import CdpError
from webken.browsing.running_step import Run
from webken.browsing.tab import Tab
from webken.browsing.targets import Target, look, patiently, unready
from webken.model.errors import Error
from webken.model.logins import Secret
from webken.model.text import shorten
from webken.policy.spellings import is_wordlike
from webken.policy.urls import try_url
from webken.store.logins import NamedSecrets

# `location` is the one name that no page can replace, and a sandboxed frame's `origin` differs from it.
_ORIGIN = "function () { return origin === location.origin ? location.origin : 'a sandbox' }"
_RUN = "function (command, ...parameters) { return webken.namedSecret[command](this, ...parameters) }"
_FAULTS = {
    "not a field": "is not an input that takes text",
    "not ready": "is hidden, disabled or read-only",
    "changed": "cut or changed the secret, so it was emptied again",
}


async def type_secret(run: Run) -> None:
    if not run.context.caller.may_use.logins:
        raise Error("refused", "This server uses nobody's secrets.", "Leave `secret` out.")
    secret = NamedSecrets(run.context.cwd).get(run.step.secret or "")
    tab = await run.tab()
    target = await patiently(run, lambda: _field(run, tab))
    frame, field = target.frame, await target.frame.handle(target.ref)
    # Both calls name the element itself, so the value cannot reach a document that has since taken this one's place.
    if (origin := await _call(frame, field, _ORIGIN)) not in secret.origins:
        raise _elsewhere(secret, f"this field is in a page of {origin}")
    for destination in await _call(frame, field, _RUN, "destinations"):
        if (url := try_url(destination)) and url.scheme != "javascript" and url.origin not in secret.origins:
            raise _elsewhere(secret, f"this field's form is sent to {url.origin}")
    run.browser.secrets.add_named(secret, tab.url)
    run.browser.profile.confine(secret)
    run.sent_input = True
    if fault := await _call(frame, field, _RUN, "fill", secret.value):
        raise await unready(target, _FAULTS[fault])
    await run.settle(tab, frame)


async def guard_secrets(run: Run) -> None:
    """Before each step."""
    if run.step.action == "evaluate":
        await _approve_script(run)
    elif run.step.action == "screenshot":
        await _conceal(run)


async def _approve_script(run: Run) -> None:
    """A script could hand the value back in a form that no masking knows."""
    for frame, secret in _frames_with_secrets(run, run.browser.tabs.values()):
        if await _ask_frame(frame, secret, "holds") is not False:
            title = f"Let webken run this script on a page that holds the secret `{secret.name}`? It could reveal it."
            if await run.context.gate.confirm(title, shorten(run.step.script or "", 4000), yes="Run it"):
                return
            message = f"A page holds the secret `{secret.name}`, so `evaluate` needs the user's approval."
            raise Error("not_permitted", message, "Use other steps, or first finish the sign-in and `reload`.")


async def _conceal(run: Run) -> None:
    """Before a picture is taken: the page may have drawn the value anew since it was typed."""
    for frame, secret in _frames_with_secrets(run, [await run.tab()]):
        if await _ask_frame(frame, secret, "conceal") is None:
            raise Error("not_permitted", "A frame that may show a secret did not answer.", "Take the picture again.")


async def _field(run: Run, tab: Tab) -> Target:
    if not run.step.selector:
        return (await focused_field(run, tab))[0]
    target = await look(run, run.step.selector, run.step.frame)
    return Target(target.frame, (await target.frame.call("textField", target.ref))["ref"])


def _elsewhere(secret: Secret, cause: str) -> Error:
    message = f"The secret `{secret.name}` was not typed: it is for {', '.join(secret.origins)}, and {cause}."
    return Error("refused", message, "If the user means that, they can save it with that `--origin` too.")


def _frames_with_secrets(run: Run, tabs: Iterable[Tab]) -> list[tuple[Frame, Secret]]:
    frames = [frame for tab in tabs for frame in tab.frames.values()]
    return [
        (frame, secret)
        for secret in run.browser.secrets.named.values()
        for frame in frames
        if (url := try_url(frame.url)) and url.origin in secret.origins
    ]


async def _ask_frame(frame: Frame, secret: Secret, command: str) -> bool | None:
    """None if it gave no answer."""
    with suppress(CdpError, TimeoutError):
        async with asyncio.timeout(CHILD_PATIENCE):
            found = await frame.send("Runtime.evaluate", expression="document", contextId=await frame.world())
            document = result_of(found)["objectId"]
            if await _call(frame, document, _ORIGIN) not in secret.origins:
                return False
            return bool(await _call(frame, document, _RUN, command, secret.value, is_wordlike(secret.value)))
    return None


async def _call(frame: Frame, node: str, function: str, *parameters: object) -> Any:
    arguments = [{"value": each} for each in parameters]
    options = {"objectId": node, "functionDeclaration": function, "arguments": arguments, "returnByValue": True}
    return result_of(await frame.send("Runtime.callFunctionOn", **options)).get("value")
