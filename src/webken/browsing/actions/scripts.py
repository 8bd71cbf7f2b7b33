"""`evaluate`: the user's script, run as the console would run it."""

import asyncio
import json
from functools import partial

from webken.browsing.profile import CdpError, Json
from webken.browsing.running_step import Run
from webken.browsing.tab import Tab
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


async def evaluate(run: Run) -> None:
    tab, seconds = await run.tab(), run.patience(SCRIPT_SECONDS)
    try:
        async with asyncio.timeout(seconds):
            encoded = await _result_of(tab, run.step.script or "", seconds + _STOPPING_SECONDS)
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


async def _result_of(tab: Tab, script: str, seconds: float) -> str | None:
    """The browser itself stops synchronous code after these seconds."""
    options: Json = {"replMode": True, "awaitPromise": True, "userGesture": True, "objectGroup": _GROUP}
    evaluate = partial(tab.send, "Runtime.evaluate", timeout=seconds * 1000, **options)
    reply = await evaluate(expression=script)
    if "exceptionDetails" in reply and "Illegal return" in _thrown(reply):
        reply = await evaluate(expression=f"(async () => {{{script}\n}})()")
    elif reply["result"]["type"] == "function" and _bare(reply["result"]["description"]) == _bare(script):
        # The script is a function, as other tools want it. One that it only returns is not run.
        reply = await evaluate(expression=f"({reply['result']['description']})()")
    result = reply["result"]
    if "exceptionDetails" not in reply and "objectId" not in result:
        if "unserializableValue" in result:
            return json.dumps(result["unserializableValue"])
        return json.dumps(result["value"]) if "value" in result else None
    if "exceptionDetails" not in reply:
        options = {"awaitPromise": True, "returnByValue": True, "userGesture": True}
        reply = await tab.send(
            "Runtime.callFunctionOn", objectId=result["objectId"], functionDeclaration=_AS_JSON, **options
        )
    await tab.send("Runtime.releaseObjectGroup", objectGroup=_GROUP)
    if "exceptionDetails" in reply:
        raise Error("script_failed", "The script threw an error.", quote=Quote(tab.url, _thrown(reply)[:8000]))
    encoded: str | None = reply["result"].get("value")
    return encoded


def _bare(code: str) -> str:
    return code.strip("(); \t\r\n")


def _thrown(reply: Json) -> str:
    details = reply["exceptionDetails"]
    exception = details.get("exception", {})
    return str(exception.get("description") or exception.get("value") or details["text"])
