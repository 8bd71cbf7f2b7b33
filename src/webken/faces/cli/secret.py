"""`webken secret`: values that an agent can have typed into a page without seeing them."""

import sys
from pathlib import Path

import click

from webken.extract.decoding import decode
from webken.faces.cli import terminal
from webken.faces.cli.tool_calls import web_address
from webken.model.errors import Error
from webken.model.logins import Secret
from webken.policy.spellings import is_wordlike
from webken.store.logins import NamedSecrets, checked_name

_LONGEST = 4096


@click.group(invoke_without_command=True)
@click.pass_context
def secret(ctx: click.Context) -> None:
    """Save a password under a name, for this project. The browser's `type` then takes the name in its place.

    \b
    Examples:
      webken secret set admin --origin localhost:8000
      webken do type "label=Password" --secret admin
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_)


@secret.command(name="set")
@click.argument("name")
@click.option("--origin", "origins", multiple=True, required=True, help="Where it may be typed and sent.")
def set_(name: str, origins: tuple[str, ...]) -> None:
    """Save a secret. Its value is read from a prompt, or from stdin, and never from an argument."""
    store, urls = NamedSecrets(Path.cwd()), [web_address(each) for each in origins]
    places = list(dict.fromkeys(origin for url in urls for origin in (url.origin, url.as_https().origin)))
    checked_name(name)
    value = _value()
    store.save(Secret(name=name, project=store.project, origins=places, value=value))
    terminal.note(f"Saved `{name}` for {', '.join(places)}, in {store.project}", "green")
    if is_wordlike(value):
        terminal.note(
            "It looks like an ordinary word, so it is masked only where a page may be repeating it.", "yellow"
        )


def _value() -> str:
    if sys.stdin.isatty():
        value = str(click.prompt("Value", hide_input=True, err=True))
    else:
        value = decode(sys.stdin.buffer.read(4 * _LONGEST + 8)).rstrip("\r\n")
    if not value:
        raise Error("bad_arguments", "Nothing was saved: the value is empty.", "Type it at the prompt, or pipe it in.")
    if len(value) > _LONGEST or "\n" in value or "\r" in value:
        message = f"Nothing was saved: a secret is one line of at most {_LONGEST:,} characters."
        raise Error("bad_arguments", message, "Pipe in the value alone.")
    return value


@secret.command(name="list")
def list_() -> None:
    """List the names and origins of the saved secrets."""
    store = NamedSecrets(Path.cwd())
    for each in store.everywhere():
        line = f"{each.name}  {' '.join(each.origins)}"
        terminal.show(line if each.project == store.project else f"{line}  in {each.project}")
    if not store.everywhere():
        terminal.note("No secret is saved.")


@secret.command()
@click.argument("name")
def revoke(name: str) -> None:
    """Delete this project's secret, at once in every process."""
    store = NamedSecrets(Path.cwd())
    if not store.remove(lambda each: (each.project, each.name) == (store.project, name)):
        store.get(name)
    terminal.note("Revoked.")
