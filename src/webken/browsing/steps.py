"""A step of the browser tool, and the record of what it did. Light: listing the tools imports it."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

Action = Literal[
    "navigate", "get_accessibility_snapshot", "find", "click", "type", "press", "hover", "select_option", "scroll",
    "drag", "upload_file", "wait_for", "screenshot", "get_text", "get_markdown", "get_content", "evaluate", "check",
    "get_console_logs", "get_network_logs", "get_dialog_logs", "set_dialog_behavior", "get_cookies", "set_cookies",
    "set_viewport", "go_back", "go_forward", "reload", "list_tabs", "new_tab", "switch_tab", "close_tab", "close",
]  # fmt: skip
Pixels = Annotated[int, Meta(ge=100, le=8000)]


class Cookie(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    name: str
    value: str
    url: str | None = None
    domain: str | None = None
    path: str | None = None
    http_only: bool | None = None
    secure: bool | None = None
    same_site: Literal["Strict", "Lax", "None"] | None = None


class Step(Struct, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    action: Action
    url: str | None = None
    selector: Annotated[
        str | None, Meta(description="A ref (e12), CSS, role=button[name='Save'], text=Sign in or label=Email.")
    ] = None
    frame: Annotated[str | None, Meta(description="Selector of an iframe.")] = None
    text: Annotated[str | None, Meta(description="To type, find, wait for or filter a log by.")] = None
    secret: Annotated[str | None, Meta(description="A saved secret to type.")] = None
    button: Literal["left", "right", "middle"] | None = None
    count: Annotated[int, Meta(ge=1, le=3, description="2 double-clicks.")] | None = None
    modifiers: list[Literal["Shift", "Control", "Alt", "Meta"]] | None = None
    x: Annotated[float | None, Meta(description="With y: a point in selector, else in the viewport.")] = None
    y: float | None = None
    mode: Literal["fill", "press"] | None = None
    key: Annotated[str | None, Meta(description="Enter, Control+a")] = None
    values: str | list[str] | None = None
    target_selector: str | None = None
    files: list[str] | None = None
    script: Annotated[str | None, Meta(description="Sees selector as `element`.")] = None
    state: Literal["visible", "hidden", "attached", "detached"] | None = None
    networkidle: bool | None = None
    full_page: bool | None = None
    to_file: bool | None = None
    delta_x: float | None = None
    delta_y: float | None = None
    width: Pixels | None = None
    height: Pixels | None = None
    device: Literal["phone", "tablet", "desktop"] | None = None
    color_scheme: Literal["light", "dark"] | None = None
    index: Annotated[int, Meta(ge=0, description="A tab, or a request to see with its bodies.")] | None = None
    dialog_action: Literal["accept", "dismiss"] | None = None
    prompt_text: str | None = None
    cookies: list[Cookie] | None = None
    all: Annotated[bool | None, Meta(description="Log successful requests too.")] = None
    offset: Annotated[int, Meta(ge=0)] | None = None
    timeout: Annotated[float, Meta(gt=0, le=3600, description="Seconds.")] | None = None


class StepRecord(Struct, kw_only=True, omit_defaults=True):
    action: str
    ok: bool
    summary: str = ""
    """Our own words on what happened."""
    text: str = ""
    """What the page gave, whole: a snapshot, what changed, text, a log."""
    news: list[str] = []
    """Console errors, failed requests and dialogs that had not been mentioned before."""
    url: str | None = None
    """Where the tab stood afterwards."""
    value: Any = None
    """The same as data: what a script returned, or the tabs, cookies, log entries or findings."""
    files: list[str] = []
    """Screenshots and downloads."""
    error: dict[str, Any] | None = None


class Status(Struct, kw_only=True):
    """What a status line shows. Reading it costs nothing."""

    open: bool = False
    url: str | None = None
    title: str | None = None
    tabs: int = 0
    console: int = 0
    network: int = 0
    dialogs: int = 0
    """These three count the log entries not yet read."""
