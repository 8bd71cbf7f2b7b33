"""The commands that print a tool's result as it is: search, docs, recall and call."""

import json
import sys
from dataclasses import replace
from typing import Any

import click

from webken.extract.decoding import decode
from webken.faces.cli.tool_calls import (
    command_line_caller,
    json_option,
    run_tool,
    session_option,
    show_result,
    tool_options,
    typed_targets,
)
from webken.model.text import spell_as_tool_call
from webken.tools import TOOL_NAMES, find_tool


@click.command()
@click.argument("queries", metavar="QUERY...", nargs=-1, required=True)
@tool_options(find_tool("web_search"))
@json_option
def search(queries: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Search the web. Quote each query: several run in parallel.

    \b
    Examples:
      webken search "sqlite wal checkpoint" --freshness year
      webken search "asyncio timeout" --domains docs.python.org --read 2
    """
    asked = {"query": queries[0]} if len(queries) == 1 else {"queries": list(queries)}
    show_result(run_tool("web_search", asked | options, command_line_caller()), as_json=as_json)


@click.command()
@click.argument("library")
@click.argument("words", metavar="[QUERY]", nargs=-1)
@click.option("-q", "--query", hidden=True)
@tool_options(find_tool("web_docs"))
@json_option
def docs(library: str, words: tuple[str, ...], query: str | None, as_json: bool, **options: Any) -> None:
    """Look something up in the docs of LIBRARY: a package name, a Context7 id or a docs site's URL.

    \b
    Examples:
      webken docs httpx "streaming responses"
      webken docs https://docs.python.org/3/ asyncio.TaskGroup
    """
    arguments = {"library": library, "query": query or " ".join(words) or None, **options}
    show_result(run_tool("web_docs", arguments, command_line_caller([library])), as_json=as_json)


@click.command()
@click.argument("id", required=False)
@tool_options(find_tool("web_recall"))
@session_option
@json_option
def recall(session: str | None, as_json: bool, **options: Any) -> None:
    """Get part of an earlier result back by its ID, or search all that was read in this folder.

    \b
    Examples:
      webken recall --query "retry policy"
    """
    show_result(run_tool("web_recall", options, command_line_caller(), session), as_json=as_json)


@click.command()
@click.argument("tool", type=click.Choice(TOOL_NAMES))
@click.argument("arguments", metavar="JSON", default="{}")
@json_option
def call(tool: str, arguments: str, as_json: bool) -> None:
    """Call TOOL and print what a model would read. With - for JSON, the arguments are read from stdin.

    \b
    Examples:
      webken call web_fetch '{"url": "https://example.com", "max_chars": 2000}'
    """
    try:
        given = json.loads(decode(sys.stdin.buffer.read()) if arguments == "-" else arguments)
    except (ValueError, RecursionError) as error:
        raise click.BadParameter(f"not valid JSON: {error}", param_hint="JSON") from None
    if not isinstance(given, dict):
        raise click.BadParameter('give an object, like {"url": "..."}', param_hint="JSON")
    caller = replace(command_line_caller(typed_targets(given)), spell=spell_as_tool_call)
    show_result(run_tool(tool, given, caller), as_json=as_json)
