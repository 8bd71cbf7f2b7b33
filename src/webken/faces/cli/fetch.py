"""`webken fetch`: bare Markdown on stdout, and all else on stderr."""

import sys
from typing import Any

import click

from webken.faces.cli import terminal
from webken.faces.cli.tool_calls import command_line_caller, json_option, run_tool, show_result, tool_options
from webken.facts.fetch import FetchData
from webken.model.result import Result
from webken.model.text import Quote
from webken.tools.fetch import TOOL


@click.command()
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
@tool_options(TOOL)
@click.option("--password", prompt=True, prompt_required=False, hide_input=True, help="For an encrypted PDF.")
@json_option
def fetch(urls: tuple[str, ...], password: str | None, as_json: bool, **options: Any) -> None:
    """Print a page, a document or a local file as Markdown: all of it, unless --max-chars is given.

    \b
    Examples:
      webken fetch example.com/guide > guide.md
      webken fetch https://docs.python.org/3/library/re.html --query lookbehind
      webken fetch report.pdf --pages 1-5
    """
    targets = {"url": urls[0]} if len(urls) == 1 else {"urls": list(urls)}
    caller = command_line_caller(urls, unbounded=True, password=password)
    result: Result[FetchData] = run_tool(TOOL.name, targets | options, caller)
    if as_json:
        show_result(result, as_json=True)
    else:
        _show_bare(result, is_query=bool(options["query"]))
    if any(page.error for page in result.data.pages):
        sys.exit(1)


def _show_bare(result: Result[FetchData], *, is_query: bool) -> None:
    for part in result.parts:
        if isinstance(part, str) and part:
            terminal.note(part)
    pages = [page for page in result.data.pages if not page.error]
    if is_query and any(page.passages for page in pages):
        # With each passage's heading path and link, as the tool lays them out.
        texts = [part.text for part in result.parts if isinstance(part, Quote)]
    else:
        texts = [page.excerpt or page.file or "\n".join(page.pictures) for page in pages]
    for index, text in enumerate(filter(None, texts)):
        terminal.show("\n" + text if index else text)
