"""`webken browse` and `webken check`: the browser tool, for a person or a CI job."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any, BinaryIO

import click

from webken.faces.cli import terminal
from webken.faces.cli.tool_calls import (
    command_line_caller,
    json_option,
    run_tool,
    session_option,
    show_result,
    tool_options,
)
from webken.facts.browser import BrowserData
from webken.model.errors import Error
from webken.model.result import Result
from webken.tools.browser import TOOL


@click.command()
@click.argument("url", required=False)
@click.option("--steps", type=click.File("rb"), help="A JSON list of steps to run, after opening URL. - reads stdin.")
@click.option("--screenshot", type=click.Path(dir_okay=False, path_type=Path), help="Save a PNG of the end state.")
@click.option("--full-page", is_flag=True, help="The screenshot shows the whole page.")
@click.option("--viewport", metavar="WIDTHxHEIGHT", help="Such as 390x844.")
@tool_options(TOOL, without=["steps"])
@session_option
@json_option
def browse(
    url: str | None,
    steps: BinaryIO | None,
    screenshot: Path | None,
    full_page: bool,
    viewport: str | None,
    session: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Print a snapshot of a page, save a screenshot of it, or run a file of steps.

    \b
    Examples:
      webken browse localhost:3000
      webken browse localhost:3000 --viewport 390x844 --screenshot phone.png
      webken browse localhost:3000 --steps signup.json
    """
    if not (url or steps):
        raise click.UsageError("Give a URL, --steps, or both.")
    if full_page and not screenshot:
        raise click.UsageError("--full-page goes with --screenshot.")
    plan: list[Any] = [_sizing(viewport)] if viewport else []
    plan += [{"action": "navigate", "url": url}] if url else []
    plan += _read_steps(steps) if steps else []
    plan += [{"action": "screenshot", "full_page": full_page, "to_file": True}] if screenshot else []
    caller = command_line_caller([url] if url else [], unbounded=True)
    result: Result[BrowserData] = run_tool(TOOL.name, {"steps": plan} | options, caller, session)
    if screenshot and not result.failed:
        _save(result.data.steps[-1].files[0], screenshot)
    if steps or as_json or result.failed or options["max_chars"]:
        show_result(result, as_json=as_json)
        return
    for step in result.data.steps:
        if step.action == "navigate":
            for line in filter(None, [step.summary, *step.news]):
                terminal.note(line)
    if not screenshot:
        terminal.show(result.data.steps[-1].text)
        _say_how_to_go_on(url or "", session, options["login"])


@click.command()
@click.argument("url")
@tool_options(TOOL, without=["steps", "max_chars", "timeout"])
@click.option("--timeout", type=click.FloatRange(0, 3600, min_open=True), help="Seconds to wait for the server.")
@session_option
@json_option
def check(url: str, timeout: float | None, session: str | None, as_json: bool, **options: Any) -> None:
    """Wait for a server, load a page at phone and desktop size, and report what is broken. Exits 1 on a finding.

    \b
    Example:
      npm run dev & webken check localhost:5173
    """
    step = {"action": "check", "url": url, "timeout": timeout}
    result: Result[BrowserData] = run_tool(TOOL.name, {"steps": [step]} | options, command_line_caller([url]), session)
    (verdict,) = result.data.steps
    if as_json:
        show_result(result, as_json=True)
    else:
        terminal.show("\n".join(filter(None, [verdict.summary, verdict.text])))
    if verdict.value["findings"]:
        _say_how_to_go_on(url, session, options["login"])
        sys.exit(1)


def _say_how_to_go_on(url: str, session: str | None, login: str | None) -> None:
    if session:
        terminal.note(f"The browser is still open: webken do snapshot --session {session}")
    else:
        words = ["webken", "do", "navigate", url, *(["--login", login] if login else [])]
        terminal.note(f"This browser has closed, and its refs with it. For one that stays open: {shlex.join(words)}")


def _sizing(viewport: str) -> dict[str, Any]:
    if not (size := re.fullmatch(r"(\d+)[x×](\d+)", viewport)):
        raise click.BadParameter("write it as WIDTHxHEIGHT, such as 390x844.", param_hint="--viewport")
    return {"action": "set_viewport", "width": int(size[1]), "height": int(size[2])}


def _read_steps(file: BinaryIO) -> list[Any]:
    try:
        written = json.loads(file.read())
    except (ValueError, RecursionError) as error:
        raise click.BadParameter(f"it is not JSON: {error}.", param_hint="--steps") from None
    steps = written.get("steps") if isinstance(written, dict) else written
    if not isinstance(steps, list):
        raise click.BadParameter('it must hold a list, like [{"action": "reload"}].', param_hint="--steps")
    return steps


def _save(source: str, target: Path) -> None:
    try:
        shutil.copyfile(source, target)
    except OSError as error:
        raise Error("cannot_write", f"Could not write {target}: {error.strerror}.", "Choose another path.") from None
    terminal.note(f"Saved {target}")
