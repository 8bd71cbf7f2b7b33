"""pi-topping-web-tools' three tools."""

import re
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from webken.browsing.steps import Action, Step
from webken.faces.toolsets.old_tools import (
    FULL_REPLY,
    Core,
    OldArgs,
    Query,
    Section,
    adapter,
    fields_of,
    renamed,
    seconds,
)
from webken.model.errors import Error
from webken.model.result import Result
from webken.model.text import Call
from webken.tools.declaration import Offset

_WAIT_SECONDS = 30
Prompt = Annotated[str, Meta(description="What you are looking for. It filters nothing: `query` does.")]


class MarkdownArgs(OldArgs):
    url: str
    prompt: Prompt | None = None
    offset: Offset | None = None
    raw: Annotated[bool, Meta(description="The whole page, not just its main content.")] = False
    query: Query | None = None
    section: Section | None = None


class PdfArgs(OldArgs):
    url: str | None = None
    path: str | None = None
    pages: Annotated[str, Meta(description="Like 3, 1-5 or 1,4,7-9.")] | None = None
    offset: Offset | None = None
    prompt: Prompt | None = None
    query: Query | None = None
    section: Section | None = None


class Cookie(OldArgs, rename="camel"):
    name: str
    value: str
    url: str | None = None
    domain: str | None = None
    path: str | None = None
    http_only: bool | None = None
    secure: bool | None = None
    same_site: Literal["Strict", "Lax", "None"] | None = None


class BrowserArgs(OldArgs, rename="camel"):
    action: Action
    url: str | None = None
    selector: Annotated[str, Meta(description="A ref (e12), CSS, role=button[name='Save'] or text=Save.")] | None = None
    frame: str | None = None
    target_selector: str | None = None
    text: str | None = None
    key: str | None = None
    script: str | None = None
    prompt_text: str | None = None
    values: Annotated[str, Meta(description="Comma-separated.")] | None = None
    delta_x: float | None = None
    delta_y: float | None = None
    index: int | None = None
    width: int | None = None
    height: int | None = None
    timeout: Annotated[float, Meta(description="Milliseconds.")] | None = None
    networkidle: bool | None = None
    full_page: bool | None = None
    to_file: bool | None = None
    mode: Literal["fill", "press"] | None = None
    state: Literal["visible", "hidden", "attached", "detached"] | None = None
    dialog_action: Literal["accept", "dismiss"] | None = None
    files: list[str] | None = None
    cookies: list[Cookie] | None = None
    offset: Offset | None = None


_NAMES = {"web_fetch": "fetch_markdown", "web_browser": "web_browser"}
_STEP_NAMES = dict.fromkeys(Step.__struct_fields__) | dict(
    zip(BrowserArgs.__struct_fields__, BrowserArgs.__struct_encode_fields__, strict=True)
)


def _respell(call: Call) -> Call | None:
    if call.tool == "web_browser":
        step = call.arguments["steps"][0]
        return Call("web_browser", {re.sub("_(.)", lambda part: part[1].upper(), key): step[key] for key in step})
    if call.tool == "web_fetch":
        return renamed(call, "pdf_extract" if "pages" in call.arguments else "fetch_markdown")
    return None


async def _read(core: Core, **arguments: Any) -> Result[Any]:
    return await core.call(**arguments, max_chars=None if arguments.get("query") else FULL_REPLY)


@adapter(
    MarkdownArgs,
    stands_on="web_fetch",
    respell=_respell,
    names=_NAMES,
    guidelines=("Read public pages with fetch_markdown; use web_browser only to operate a page.",),
)
async def fetch_markdown(args: MarkdownArgs, core: Core) -> Result[Any]:
    """Read a web page or document as Markdown."""
    return await _read(core, **fields_of(args, without=("prompt",)))


@adapter(PdfArgs, stands_on="web_fetch", respell=_respell, names=_NAMES)
async def pdf_extract(args: PdfArgs, core: Core) -> Result[Any]:
    """Read a remote (`url`) or local (`path`) PDF, with page markers."""
    if bool(args.url) == bool(args.path):
        raise Error("bad_arguments", "pdf_extract takes exactly one of `url` and `path`.")
    # A path is a file even where it could pass for a host.
    path = args.path and (args.path if re.match(r"[/~.]|file:|\w:", args.path) else f"./{args.path}")
    return await _read(core, url=args.url or path, **fields_of(args, without=("url", "path", "prompt")))


@adapter(BrowserArgs, stands_on="web_browser", respell=_respell, names=_NAMES | _STEP_NAMES)
async def web_browser(args: BrowserArgs, core: Core) -> Result[Any]:
    """Drive a headless browser, one action a call. navigate gives a snapshot with refs; actions give what changed."""
    cookies = [fields_of(cookie) for cookie in args.cookies] if args.cookies else None
    timeout = seconds(args.timeout) or (_WAIT_SECONDS if args.selector or args.action == "wait_for" else None)
    step = msgspec.structs.asdict(args) | {"timeout": timeout, "cookies": cookies}
    return await core.call(steps=[step], max_chars=FULL_REPLY)


OFFERS = (fetch_markdown, pdf_extract, web_browser)
