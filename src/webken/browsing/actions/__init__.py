"""Every action, once, whatever the profile."""

from collections.abc import Awaitable, Callable
from typing import Literal, NamedTuple

from webken.browsing.actions import (
    check,
    cookies,
    dropdowns,
    keyboard,
    logs,
    navigation,
    pointer,
    reading,
    screenshots,
    scripts,
    scrolling,
    settings,
    tabs,
    text_entry,
    uploads,
)
from webken.browsing.profile import Effect
from webken.browsing.running_step import Run


class Action(NamedTuple):
    run: Callable[[Run], Awaitable[None]]
    effect: Effect
    needs: tuple[str, ...] = ()
    view: Literal["changes", "gives", "none"] = "none"
    """Whether it changes the page, which is then shown, or gives the page's content itself."""
    takes: tuple[str, ...] = ()
    """Its optional fields, besides `timeout`."""


_TARGET = ("selector", "frame")
_POINT = (*_TARGET, "x", "y")
_READ = (*_TARGET, "offset")
ACTIONS = {
    "navigate": Action(navigation.navigate, "navigate", ("url",), "changes"),
    "go_back": Action(navigation.go_back, "navigate", view="changes"),
    "go_forward": Action(navigation.go_forward, "navigate", view="changes"),
    "reload": Action(navigation.reload, "navigate", view="changes"),
    "new_tab": Action(tabs.new_tab, "navigate", (), "changes", ("url",)),
    "check": Action(check.check, "navigate", takes=("url",)),
    "click": Action(pointer.click, "act", (), "changes", (*_POINT, "button", "count", "modifiers")),
    "hover": Action(pointer.hover, "act", (), "changes", _POINT),
    "drag": Action(pointer.drag, "act", (), "changes", (*_POINT, "target_selector", "delta_x", "delta_y")),
    "scroll": Action(scrolling.scroll, "read", (), "changes", (*_TARGET, "delta_x", "delta_y")),
    "type": Action(text_entry.type_text, "act", (), "changes", (*_TARGET, "text", "secret", "mode")),
    "press": Action(keyboard.press, "act", ("key",), "changes", _TARGET),
    "select_option": Action(dropdowns.select_option, "act", ("selector", "values"), "changes", ("frame",)),
    "upload_file": Action(uploads.upload_file, "act", ("selector", "files"), "changes", ("frame",)),
    "evaluate": Action(scripts.evaluate, "act", ("script",), takes=_TARGET),
    "wait_for": Action(reading.wait_for, "read", (), "changes", (*_TARGET, "text", "state", "networkidle")),
    "get_accessibility_snapshot": Action(reading.get_accessibility_snapshot, "read", (), "gives", _READ),
    "find": Action(reading.find, "read", ("text",), "gives", _READ),
    "get_text": Action(reading.get_text, "read", (), "gives", _READ),
    "get_markdown": Action(reading.get_markdown, "read", (), "gives", _READ),
    "get_content": Action(reading.get_content, "read", (), "gives", _READ),
    "screenshot": Action(screenshots.screenshot, "read", takes=(*_TARGET, "full_page", "to_file")),
    "get_console_logs": Action(logs.get_console_logs, "read", takes=("text",)),
    "get_network_logs": Action(logs.get_network_logs, "read", takes=("all", "text", "index")),
    "get_dialog_logs": Action(logs.get_dialog_logs, "manage"),
    "set_dialog_behavior": Action(settings.set_dialog_behavior, "manage", takes=("dialog_action", "prompt_text")),
    "get_cookies": Action(cookies.get_cookies, "manage"),
    "set_cookies": Action(cookies.set_cookies, "manage", ("cookies",)),
    "set_viewport": Action(
        settings.set_viewport, "manage", (), "changes", ("width", "height", "device", "color_scheme")
    ),
    "list_tabs": Action(tabs.list_tabs, "manage"),
    "switch_tab": Action(tabs.switch_tab, "manage", ("index",), "changes"),
    "close_tab": Action(tabs.close_tab, "manage", takes=("index",)),
    "close": Action(tabs.close, "manage"),
}
