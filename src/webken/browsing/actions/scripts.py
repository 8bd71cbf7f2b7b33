"""`evaluate`: the user's script, run as the console would run it."""

import asyncio
import json
from functools import partial

from webken.browsing.frames import Frame
from webken.browsing.profile import CdpError, Json
from webken.browsing.running_step import Run
from webken.browsing.tab import Tab
from webken.browsing.targets import Target, locate
from webken.extract.decoding import load_json
from webken.model.errors import Error
from webken.model.text import Quote

SCRIPT_SECONDS = 10
_STOPPING_SECONDS = 0.05
_LONGEST_RESULT = 5_000_000
_GROUP = "webken-evaluate"
# A promise is awaited, and what JSON would drop is written out.
_AS_JSON = f"""async function () {{
  const value = await this;
  const plain = (_, each) =>
    each instanceof Element ? each.outerHTML
    : each instanceof Error || ["bigint", "function"].includes(typeof each) ? String(each)
    : [Map, Set, NodeList, HTMLCollection].some((kind) => each instanceof kind) ? [...each]
    : each;
  const json = JSON.stringify(value, plain);
  if (json?.length > {_LONGEST_RESULT}) throw new RangeError("The result is over {_LONGEST_RESULT:,} characters.");
  return json;
}}"""
# The script may be an expression, a function of the element, or statements with or without `return`.
_ON_ELEMENT = r"""async function (element, script) {
  const compile = (body) => { try { return new (async () => {}).constructor("element", body) } catch {} };
  const expression = compile(`return (${script.replace(/[;\s]+$/, "")}\n)`);
  const statements = /\b(await|return)\b/.test(script) && compile(script);
  const value = await (expression ? expression(element) : statements ? statements(element) : eval(script));
  return typeof value === "function" && script.includes(String(value)) ? value(element) : value;
}"""


async def evaluate(run: Run) -> None:
    """Run JavaScript in the page."""
    tab, seconds = await run.tab(), run.patience(SCRIPT_SECONDS)
    script, target = run.step.script or "", await locate(run, run.step.selector) if run.step.selector else None
    try:
        async with asyncio.timeout(seconds):
            if target:
                encoded = await _encoded(target.frame, await _run_on(target, script))
            else:
                encoded = await _encoded(tab.main, await _run(tab, script, seconds + _STOPPING_SECONDS))
    except TimeoutError:
        await tab.unstick()
        message = f"The script did not finish within {round(seconds, 1):g} seconds."
        raise Error("timeout", message, "Do less in it, or give the step a longer `timeout`.") from None
    except CdpError:
        await run.settle(tab)
        raise Error("script_failed", "The page was replaced before the script finished.", "Take a snapshot.") from None
    run.value = None if encoded is None else load_json(encoded)
    run.text = run.value if isinstance(run.value, str) and run.value else encoded or "undefined"
    await run.settle(tab)
    await run.browser.collect_secrets()


async def _run(tab: Tab, script: str, seconds: float) -> Json:
    """The browser itself stops synchronous code after these seconds."""
    options: Json = {"replMode": True, "awaitPromise": True, "userGesture": True, "objectGroup": _GROUP}
    evaluate = partial(tab.send, "Runtime.evaluate", timeout=seconds * 1000, **options)
    reply = await evaluate(expression=script)
    if "exceptionDetails" in reply and "Illegal return" in _thrown(reply):
        reply = await evaluate(expression=f"(async () => {{{script}\n}})()")
    elif reply["result"]["type"] == "function" and _bare(reply["result"]["description"]) == _bare(script):
        # The script is a function, as other tools want it. One that it only returns is not run.
        reply = await evaluate(expression=f"({reply['result']['description']})()")
    return reply


async def _run_on(target: Target, script: str) -> Json:
    """In the page's own world, where the element has the properties that the page gave it."""
    frame = target.frame
    node = (await frame.send("DOM.describeNode", objectId=await frame.handle(target.ref)))["node"]
    element = (await frame.send("DOM.resolveNode", backendNodeId=node["backendNodeId"], objectGroup=_GROUP))["object"]
    return await frame.send(
        "Runtime.callFunctionOn",
        objectId=element["objectId"],
        functionDeclaration=_ON_ELEMENT,
        arguments=[{"objectId": element["objectId"]}, {"value": script}],
        awaitPromise=True,
        userGesture=True,
    )


async def _encoded(frame: Frame, reply: Json) -> str | None:
    """What the script gave, as JSON."""
    result = reply["result"]
    if "exceptionDetails" not in reply and "objectId" not in result:
        if "unserializableValue" in result:
            return json.dumps(result["unserializableValue"])
        return json.dumps(result["value"]) if "value" in result else None
    if "exceptionDetails" not in reply:
        options = {"awaitPromise": True, "returnByValue": True, "userGesture": True}
        reply = await frame.send(
            "Runtime.callFunctionOn", objectId=result["objectId"], functionDeclaration=_AS_JSON, **options
        )
    await frame.send("Runtime.releaseObjectGroup", objectGroup=_GROUP)
    if "exceptionDetails" in reply:
        raise Error("script_failed", "The script threw an error.", quote=Quote(frame.url, _thrown(reply)[:8000]))
    encoded: str | None = reply["result"].get("value")
    return encoded


def _bare(code: str) -> str:
    return code.strip("(); \t\r\n")


def _thrown(reply: Json) -> str:
    details = reply["exceptionDetails"]
    exception = details.get("exception", {})
    return str(exception.get("description") or exception.get("value") or details["text"])
