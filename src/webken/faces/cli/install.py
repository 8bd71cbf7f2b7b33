"""`webken install`."""

import difflib
import stat
from pathlib import Path

import click

from webken.faces.cli import terminal
from webken.faces.setup.clients import CLIENTS, Client, find_client, read_config, with_webken
from webken.faces.setup.skill import skill_path, skill_text
from webken.model.errors import Error
from webken.store import userdata
from webken.store.settings_file import add_to_list, load_settings

_LOOPBACK = ("localhost:*", "127.0.0.1:*", "[::1]:*")
_OTHER_NAMES = {"claude": "claude-code", "vs-code": "vscode", "code": "vscode", "gemini-cli": "gemini"}


@click.command(context_settings={"token_normalize_func": lambda name: _OTHER_NAMES.get(name.lower(), name.lower())})
@click.argument("client", type=click.Choice(CLIENTS))
@click.option("--yes", "-y", is_flag=True, help="Make the change without asking. This grants nothing.")
@click.option("--allow-loopback", is_flag=True, help="Also let agents read and browse servers on this machine.")
@click.option("--skill/--no-skill", default=None, help="Also add a skill that teaches its shell webken's commands.")
def install(client: str, yes: bool, allow_loopback: bool, skill: bool | None) -> None:
    """Add webken to an MCP client's own file of servers. The change is shown first, and the rest of the file stays.

    \b
    Examples:
      webken install claude-code
      webken install gemini --yes --allow-loopback
    """
    found = find_client(client)
    _add_server(found, yes)
    if found.note:
        terminal.note(found.note)
    if allow_loopback or (not found.shows_prompts and _wants_loopback(found, can_ask=not yes and terminal.can_ask())):
        add_to_list("allow", _LOOPBACK)
        terminal.note("Agents may now use any port on this machine. `webken permissions` lists that.", "green")
        terminal.note_override("allow")
    if skill is not False:
        _offer_skill(skill_path(client, found), is_wanted=bool(skill), can_ask=not yes and terminal.can_ask())


def _offer_skill(path: Path, *, is_wanted: bool, can_ask: bool) -> None:
    text = skill_text()
    if path.is_file() and path.read_bytes() == text.encode():
        return
    verb = "Replace" if path.exists() else "Add"
    if is_wanted or (can_ask and click.confirm(f"{verb} the skill for shell commands, {path}?", err=True)):
        userdata.rewrite(path, lambda: text, mode=0o644)
        terminal.note(f"The skill is in {path}", "green")
    elif not can_ask:
        terminal.note(
            f"To {verb.lower()} a skill that teaches its shell webken's commands, run this again with --skill."
        )


def _add_server(client: Client, yes: bool) -> None:
    before = read_config(client)
    if (after := with_webken(client, before)) == before:
        terminal.note(f"{client.title} has webken already, in {client.path}")
        return
    # No lines of context: their neighbours may hold other servers' keys.
    name = str(client.path)
    terminal.show(
        "\n".join(difflib.unified_diff(before.splitlines(), after.splitlines(), name, name, n=0, lineterm=""))
    )
    if not yes:
        if not terminal.can_ask():
            raise Error("not_permitted", "Nothing was changed: there is no terminal to confirm on.", "Add --yes.")
        click.confirm("Make this change?", default=True, abort=True, err=True)
    mode = stat.S_IMODE(client.path.stat().st_mode) if client.path.exists() else 0o600
    # Read again, since a running client may have written to it meanwhile.
    userdata.rewrite(client.path, lambda: with_webken(client, read_config(client)), mode=mode)
    terminal.note(f"Added. Restart {client.title} to use it.", "green")


def _wants_loopback(client: Client, *, can_ask: bool) -> bool:
    if set(_LOOPBACK) <= set(load_settings(Path.cwd().resolve()).allow):
        return False
    terminal.note(f"{client.title} cannot show webken's prompts, so a dev server on localhost would be refused.")
    if can_ask:
        return click.confirm("Let agents read and browse every port on this machine?", err=True)
    terminal.note("To allow every port on this machine, run this again with --allow-loopback.")
    return False
