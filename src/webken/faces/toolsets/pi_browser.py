"""pi-browser's one tool, on the `chrome` profile."""

from typing import Annotated, Any, Literal, get_args

from msgspec import Meta

from webken.browsing.steps import Action as OwnAction
from webken.browsing.steps import Step
from webken.faces.toolsets.old_tools import FULL_REPLY, Core, OldArgs, adapter
from webken.model.errors import Error
from webken.model.result import Result
from webken.model.text import Call
from webken.tools.declaration import Offset

Action = Literal[
    "tabs", "navigate", "read", "click", "type", "keys", "scroll", "screenshot", "console", "network", "eval"
]


class BrowserArgs(OldArgs, rename="camel"):
    action: Action
    url: str | None = None
    tab_id: Annotated[int, Meta(ge=0, description="From `tabs`. Default: the current tab.")] | None = None
    new_tab: bool = False
    ref: Annotated[int, Meta(description="The number of a ref: 12 for e12.")] | None = None
    text: str | None = None
    code: str | None = None
    keys: Annotated[str | list[str], Meta(description="Like Enter or Control+a.")] | None = None
    offset: Offset | None = None


_NAMES = (
    dict.fromkeys((*get_args(OwnAction), *Step.__struct_fields__))
    | {name: name for name in (*get_args(Action), "url", "text", "offset")}
    | {
        "web_browser": "browser",
        "list_tabs": "tabs",
        "get_accessibility_snapshot": "read",
        "press": "keys",
        "key": "keys",
        "get_console_logs": "console",
        "get_network_logs": "network",
        "evaluate": "eval",
        "script": "code",
        "selector": "ref",
        "index": "tabId",
        "new_tab": "newTab",
    }
)


def _respell(call: Call) -> Call | None:
    step = call.arguments["steps"][0] if call.tool == "web_browser" else None
    return Call("browser", {"action": "read", "offset": step.get("offset")}) if step else None


def _step(args: BrowserArgs) -> dict[str, Any]:
    selector = None if args.ref is None else f"e{args.ref}"
    if selector is None and args.action in ("click", "type"):
        raise Error("bad_arguments", f"`{args.action}` needs a `ref`.", "`read` lists them.")
    keys = " ".join(args.keys) if isinstance(args.keys, list) else args.keys
    steps: dict[Action, dict[str, Any]] = {
        "tabs": {"action": "list_tabs"},
        "navigate": {"action": "new_tab" if args.new_tab else "navigate", "url": args.url},
        "read": {"action": "get_accessibility_snapshot", "offset": args.offset},
        "click": {"action": "click", "selector": selector},
        "type": {"action": "type", "selector": selector, "text": args.text, "mode": "press"},
        "keys": {"action": "press", "selector": selector, "key": keys},
        "scroll": {"action": "scroll", "selector": selector},
        "screenshot": {"action": "screenshot"},
        "console": {"action": "get_console_logs"},
        "network": {"action": "get_network_logs", "all": True},
        "eval": {"action": "evaluate", "script": args.code},
    }
    return steps[args.action]


@adapter(BrowserArgs, stands_on="web_browser", respell=_respell, names=_NAMES)
async def browser(args: BrowserArgs, core: Core) -> Result[Any]:
    """Use the user's signed-in Chrome, in this session's own tab group. `read` gives a page's text and refs."""
    switch = [] if args.tab_id is None else [{"action": "switch_tab", "index": args.tab_id}]
    return await core.call(steps=[*switch, _step(args)], profile="chrome", max_chars=FULL_REPLY)


OFFERS = (browser,)
