"""Talking to the person at the terminal: notes, progress, prompts, failures, and calls spelled as commands."""

import json
import shlex
import sys
from pathlib import Path
from typing import Any, NoReturn

import click

from webken.faces.shell.client import DEFAULT_SESSION
from webken.model.caller import Question
from webken.model.errors import Error
from webken.model.text import Call, Speller, printable

# The arguments that each tool's command takes without an option's name.
POSITIONALS = {
    "web_fetch": ("url", "urls"),
    "web_search": ("query", "queries"),
    "web_docs": ("library", "query"),
    "web_recall": ("id",),
}
_CLEAR_LINE = "\r\x1b[K"


def show(text: str) -> None:
    """Data, on stdout."""
    end_progress()
    sys.stdout.write(printable(text) if text.endswith("\n") else printable(text) + "\n")
    sys.stdout.flush()


def note(text: str, colour: str | None = None) -> None:
    end_progress()
    click.secho(printable(text), err=True, fg=colour, dim=colour is None)


def progress(message: str) -> None:
    if sys.stderr.isatty():
        click.echo(_CLEAR_LINE + printable(message)[:79], err=True, nl=False)


def end_progress() -> None:
    progress("")


def fail(error: Error) -> NoReturn:
    note(f"webken: {error.explain(spell_as_command)}", "red")
    sys.exit(exit_code(error))


def exit_code(error: Error) -> int:
    return 2 if error.code in ("bad_arguments", "unknown_tool") else 1


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


async def ask(question: Question) -> str | None:
    """Blocks the loop on purpose: one prompt shows at a time, and the call's clock is stopped meanwhile."""
    return prompt(question)


def prompt(question: Question) -> str | None:
    keys = list(question.choices)
    note(question.text, "yellow")
    for number, label in enumerate(question.choices.values(), 1):
        click.echo(f"  {number}. {label}", err=True)
    try:
        number = click.prompt("Choose", type=click.IntRange(1, len(keys)), default=len(keys), err=True)
    except click.Abort:
        return None
    return keys[int(number) - 1]


def spell_as_command(call: Call) -> str:
    if call.tool not in POSITIONALS:
        return printable(shlex.join(["webken", "call", call.tool, json.dumps(call.arguments, ensure_ascii=False)]))
    words = ["webken", call.tool.removeprefix("web_")]
    return printable(shlex.join(words + _as_words(call.arguments, POSITIONALS[call.tool])))


def speller_for(session: str) -> Speller:
    """A step, or a result that only the session holds, is asked of that session."""

    def spell(call: Call) -> str:
        if call.tool == "web_recall":
            return f"{spell_as_command(call)} --session {session}"
        if call.tool != "web_browser":
            return spell_as_command(call)
        others = {name: value for name, value in call.arguments.items() if name != "steps"}
        if session != DEFAULT_SESSION:
            others["session"] = session
        steps = (_as_words(step | others, ("action",)) for step in call.arguments["steps"])
        return printable(" && ".join(shlex.join(["webken", "do", *words]) for words in steps))

    return spell


def _as_words(arguments: dict[str, Any], positionals: tuple[str, ...]) -> list[str]:
    words = []
    for name, value in sorted(arguments.items(), key=lambda item: item[0] not in positionals):
        option = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{option}" if value else f"--no-{option}")
            continue
        for each in value if isinstance(value, list) else [value]:
            words += [str(each)] if name in positionals else [f"--{option}", str(each)]
    return words


def note_override(key: str, for_project: bool = False) -> None:
    from webken.store.settings_file import override_notice

    if notice := override_notice(key, Path.cwd().resolve(), for_project=for_project):
        note(notice, "yellow")
