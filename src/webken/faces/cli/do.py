"""`webken do`: a command for each of the browser's actions, run in a session that lasts."""

import inspect
import json
import os
import sys
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import click
import msgspec

from webken.browsing.actions import ACTIONS
from webken.faces.cli import terminal
from webken.faces.cli.tool_calls import json_option, option_for, tool_options
from webken.faces.shell import sessions
from webken.faces.shell.client import DEFAULT_SESSION, print_reply
from webken.facts.browser import BrowserData
from webken.model.errors import Error
from webken.model.result import Result
from webken.model.text import printable
from webken.store.projects import project_of
from webken.tools.browser import TOOL

if TYPE_CHECKING:
    from webken.faces.shell.client import Message

_FIELDS: dict[str, Any] = TOOL.input_schema["properties"]["steps"]["items"]["properties"]
_SHORT_NAMES = {"snapshot": "get_accessibility_snapshot", "back": "go_back", "forward": "go_forward"}
_LISTS = ("values", "files")
# An action takes the fields that it needs by position, or else its first optional one. These take two.
_TWO_BY_POSITION = {
    "type": ("selector", "text"),
    "drag": ("selector", "target_selector"),
    "set_viewport": ("width", "height"),
}
_HELP = """Run one step in a browser that stays open: one for each project and --session. With no step, list them.

\b
Examples:
  webken do navigate localhost:3000
  webken do type e5 ada@example.com
  webken do type e6 --secret admin
  webken do click e7
  webken do close
"""


class Order(NamedTuple):
    session: str
    arguments: dict[str, Any]
    """For web_browser."""
    as_json: bool

    @property
    def action(self) -> str:
        return str(self.arguments["steps"][0]["action"])


def parse(words: list[str]) -> Order | None:
    """For the session's process. None for all that is no step, such as a slip: the full command line explains those."""
    try:
        order = _Actions().main(words, standalone_mode=False, help_option_names=[])
    except click.ClickException:
        return None
    return order if isinstance(order, Order) else None


def outcome(result: Result[BrowserData], order: Order) -> "Message":
    text = json.dumps(msgspec.to_builtins(result.data), indent=2) if order.as_json else result.text
    has_findings = order.action == "check" and not result.failed and result.data.steps[0].value["findings"]
    return "print", printable(text).removesuffix("\n") + "\n", "", int(bool(result.failed or has_findings))


def failure(error: Error, session: str) -> "Message":
    explanation = printable(error.explain(terminal.speller_for(session)))
    return "print", "", f"webken: {explanation}\n", terminal.exit_code(error)


class _Actions(click.Group):
    def __init__(self, **options: Any) -> None:
        session = click.Option(["--session"], metavar="NAME", help="Which of this project's sessions.")
        super().__init__("do", params=[session], invoke_without_command=True, help=_HELP, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        short = {action: name for name, action in _SHORT_NAMES.items()}
        return [short.get(action, action) for action in ACTIONS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        action = _SHORT_NAMES.get(cmd_name, cmd_name.replace("-", "_"))
        return _command(action) if action in ACTIONS else None


@cache
def _command(action: str) -> click.Command:
    needs, takes = ACTIONS[action].needs, ACTIONS[action].takes
    fields = (*needs, *takes)
    first_optional = tuple(name for name in takes if _FIELDS[name].get("type") != "boolean")[:1]
    positions = _TWO_BY_POSITION.get(action) or needs or first_optional

    def make_order(words: tuple[str, ...], session: str | None, as_json: bool, **options: Any) -> Order:
        step = {name: value for name in fields if (value := options.pop(name)) not in (None, ())}
        for name, value in _by_position(positions, words).items():
            if name in step:
                raise click.UsageError(f"{name.upper()} is given twice.")
            step[name] = value
        if missing := [name.upper() for name in needs if name not in step]:
            raise click.UsageError(f"Missing {' and '.join(missing)}.")
        step = {name: _value(name, value) for name, value in step.items()}
        if timeout := options.pop("timeout"):
            step["timeout"] = timeout
        group = click.get_current_context().parent
        session = session or (group and group.params["session"]) or DEFAULT_SESSION
        return Order(session, {"steps": [{"action": action, **step}], **options}, as_json)

    usage = " ".join(name.upper() if name in needs else f"[{name.upper()}]" for name in positions)
    decorators = [
        click.argument("words", nargs=-1, metavar=usage or " "),
        *(option_for(name, _option_schema(name)) for name in fields),
        click.option("--session", metavar="NAME", help="Which of this project's sessions."),
        tool_options(TOOL, without=["steps"]),
        json_option,
    ]
    for decorate in reversed(decorators):
        decorate(make_order)
    return click.command(action, help=inspect.getdoc(ACTIONS[action].run))(make_order)


def _option_schema(name: str) -> dict[str, Any]:
    if name == "cookies":
        return {"description": "A JSON list."}
    return {"items": {}} if name in _LISTS else _FIELDS[name]


def _by_position(positions: tuple[str, ...], words: tuple[str, ...]) -> dict[str, Any]:
    given: dict[str, Any] = dict(zip(positions, words, strict=False))
    if len(words) >= len(positions) > 0 and positions[-1] in _LISTS:
        given[positions[-1]] = words[len(positions) - 1 :]
    elif len(words) > len(positions):
        raise click.UsageError("There are too many arguments. Quote one that has spaces.")
    return given


def _value(name: str, value: Any) -> Any:
    # One word may be a list with commas, which only the page's own options can tell.
    if name == "values" and isinstance(value, tuple) and len(value) == 1:
        return value[0]
    if name != "cookies":
        return list(value) if isinstance(value, tuple) else value
    try:
        return json.loads(value)
    except ValueError as error:
        raise click.BadParameter(f"it is not JSON: {error}.", param_hint="COOKIES") from None


def _send(order: Order | None, **_: object) -> None:
    if order is None:
        _list_sessions()
    elif reply := sessions.request(order.session, ("order", tuple(order)), start=order.action != "close"):
        sys.exit(print_reply(reply))
    else:
        terminal.note(f"No session `{order.session}` is open in this project.")


def _list_sessions() -> None:
    here = project_of(os.curdir)
    listed = sorted(sessions.open_sessions(), key=lambda each: (each[1] != here, each))
    if listed:
        terminal.show("\n".join(f"{name}  {project}  {url}".rstrip() for name, project, url in listed))
    else:
        terminal.note("No session is open. `webken do navigate URL` opens one, and `webken do --help` lists the steps.")


do = _Actions(result_callback=_send)
