"""Every action, once, whatever the profile."""

from collections.abc import Awaitable, Callable
from typing import Literal, NamedTuple

from webken.browsing.actions import (
    check,
    cookies,
    forms,
    logs,
    navigation,
    pointer,
    reading,
    screenshots,
    scripts,
    settings,
    tabs,
)
from webken.browsing.profile import Effect
from webken.browsing.running_step import Run


class Action(NamedTuple):
    run: Callable[[Run], Awaitable[None]]
    effect: Effect
    needs: tuple[str, ...] = ()
    view: Literal["changes", "gives", "none"] = "none"
    """Whether it changes the page, which is then shown, or gives the page's content itself."""


ACTIONS = {
    "navigate": Action(navigation.navigate, "navigate", ("url",), "changes"),
    "go_back": Action(navigation.go_back, "navigate", view="changes"),
    "go_forward": Action(navigation.go_forward, "navigate", view="changes"),
    "reload": Action(navigation.reload, "navigate", view="changes"),
    "new_tab": Action(tabs.new_tab, "navigate", view="changes"),
    "check": Action(check.check, "navigate"),
    "click": Action(pointer.click, "act", ("selector",), "changes"),
    "hover": Action(pointer.hover, "act", ("selector",), "changes"),
    "drag": Action(pointer.drag, "act", ("selector", "target_selector"), "changes"),
    "scroll": Action(pointer.scroll, "read", view="changes"),
    "type": Action(forms.type_text, "act", ("selector", "text"), "changes"),
    "press": Action(forms.press, "act", ("key",), "changes"),
    "select_option": Action(forms.select_option, "act", ("selector", "values"), "changes"),
    "upload_file": Action(forms.upload_file, "act", ("selector", "files"), "changes"),
    "evaluate": Action(scripts.evaluate, "act", ("script",)),
    "wait_for": Action(reading.wait_for, "read", view="changes"),
    "get_accessibility_snapshot": Action(reading.get_accessibility_snapshot, "read", view="gives"),
    "find": Action(reading.find, "read", ("text",), "gives"),
    "get_text": Action(reading.get_text, "read", view="gives"),
    "get_markdown": Action(reading.get_markdown, "read", view="gives"),
    "get_content": Action(reading.get_content, "read", view="gives"),
    "screenshot": Action(screenshots.screenshot, "read"),
    "get_console_logs": Action(logs.get_console_logs, "read"),
    "get_network_logs": Action(logs.get_network_logs, "read"),
    "get_dialog_logs": Action(logs.get_dialog_logs, "manage"),
    "set_dialog_behavior": Action(settings.set_dialog_behavior, "manage"),
    "get_cookies": Action(cookies.get_cookies, "manage"),
    "set_cookies": Action(cookies.set_cookies, "manage", ("cookies",)),
    "set_viewport": Action(settings.set_viewport, "manage", ("width", "height"), "changes"),
    "list_tabs": Action(tabs.list_tabs, "manage"),
    "switch_tab": Action(tabs.switch_tab, "manage", ("index",), "changes"),
    "close_tab": Action(tabs.close_tab, "manage"),
    "close": Action(tabs.close, "manage"),
}
