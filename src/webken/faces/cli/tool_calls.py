"""Running a tool for a command: its options, its caller, and its result on stdout."""

import asyncio
import gc
import json
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

import click
import msgspec

from webken.faces.cli import terminal
from webken.faces.tuning import tune_for_one_call
from webken.model.caller import Caller
from webken.model.errors import Error
from webken.model.result import Result
from webken.tools.declaration import Tool

if TYPE_CHECKING:
    from webken.policy.urls import Url

Command = TypeVar("Command", bound=Callable[..., Any])
_TYPES: dict[str, Any] = {"string": str, "integer": int, "number": float}

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result's data as JSON.")
session_option = click.option("--session", metavar="NAME", help="Use this `webken do` session, such as default.")


def tool_options(tool: Tool, *, without: Iterable[str] = ()) -> Callable[[Command], Command]:
    """An option for each of the tool's arguments that the command does not take by position. Unset ones are None."""
    skipped = {*terminal.POSITIONALS.get(tool.name, ()), *without}

    def decorate(command: Command) -> Command:
        for name, schema in reversed(tool.input_schema["properties"].items()):
            if name not in skipped:
                command = option_for(name, schema)(command)
        return command

    return decorate


def option_for(name: str, schema: dict[str, Any]) -> Callable[[Command], Command]:
    option, about = name.replace("_", "-"), schema.get("description")
    if schema.get("type") == "boolean":
        return click.option(f"--{option}/--no-{option}", default=None, help=about)
    one = schema.get("items", schema)
    kind = click.Choice(one["enum"], case_sensitive=False) if "enum" in one else _TYPES[one.get("type", "string")]
    short = ["-q"] if name == "query" else []
    return click.option(*short, f"--{option}", type=kind, multiple="items" in schema, help=about)


def command_line_caller(targets: Iterable[str] = (), *, unbounded: bool = False, password: str | None = None) -> Caller:
    """`targets` are the URLs and paths that the user typed, which is their permission to read them."""
    from webken.policy.targets import interpret

    places = {text: interpret(text, lambda _: False) for text in targets}
    paths = {*map(str.strip, places), *(each for each in places.values() if isinstance(each, str))}
    return Caller(
        typed=frozenset(place.href for place in places.values() if not isinstance(place, str)),
        typed_files=frozenset(paths | {path.rpartition("#")[0] for path in paths if "#" in path}),
        command_line=True,
        forwards=True,
        unbounded=unbounded,
        ask=terminal.ask if terminal.can_ask() else None,
        password=password,
        progress=terminal.progress,
        spell=terminal.spell_as_command,
    )


def run_tool(name: str, arguments: Mapping[str, Any], caller: Caller, lasting: str | None = None) -> Result[Any]:
    """In a session of its own, whose files outlive it, or else in the `lasting` one of this name."""
    given = {key: value for key, value in arguments.items() if value != ()}
    if lasting:
        from webken.faces.shell.sessions import value_from

        request = ("call", name, given, [*caller.typed, *caller.typed_files], caller.unbounded)
        result: Result[Any] = value_from(lasting, request, start=name == "web_browser")
        return result
    tune_for_one_call()
    from webken.session import Session
    from webken.store.settings_file import mistyped_variables

    for variable, nearest in mistyped_variables().items():
        terminal.note(f"{variable} is not a setting." + (f" Did you mean {nearest}?" if nearest else ""), "yellow")

    async def call() -> Result[Any]:
        with suppress(NotImplementedError):
            # Ended like Ctrl-C, so that browsers and temporary files go too.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, signal.raise_signal, signal.SIGINT)
        async with Session(keep_files=True) as session:
            return await session.call(name, given, caller=caller)

    try:
        return asyncio.run(call())
    finally:
        # Spares the interpreter a search for garbage on its way out.
        gc.freeze()


def show_result(result: Result[Any], *, as_json: bool) -> None:
    """Print the text or the data, and exit 1 if the work stopped part of the way."""
    terminal.show(json.dumps(msgspec.to_builtins(result.data), indent=2) if as_json else result.text)
    if result.failed:
        sys.exit(1)


def typed_targets(arguments: dict[str, Any]) -> Iterator[str]:
    """The URLs and paths among a tool's arguments."""
    for name in ("url", "urls", "library", "files", "steps"):
        value = arguments.get(name)
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, dict):
                yield from typed_targets(each)
            elif isinstance(each, str) and each.strip():
                yield each


def web_address(text: str) -> "Url":
    """What the user typed as a site, with or without its scheme."""
    from webken.policy.targets import interpret
    from webken.policy.urls import DEFAULT_PORTS, parse_url

    place = interpret(text, lambda _: False)
    url = parse_url(f"https://{text}") if isinstance(place, str) and "://" not in text else place
    if isinstance(url, str) or url.scheme not in DEFAULT_PORTS or url.has_credentials or "*" in url.host:
        raise Error("bad_url", "That is not the address of one site.", "Give one like https://example.com.")
    return url
