"""`webken config`."""

import json
from pathlib import Path

import click

from webken.faces.cli import terminal
from webken.faces.offering import check_disabled_tools
from webken.store.settings import KEYS, SECRET_KEYS, Settings
from webken.store.settings_file import known_key, load_settings, set_setting, settings_path, variable_of

_project_option = click.option("--project", is_flag=True, help="Only for the working folder and those under it.")


def _complete_key(ctx: click.Context, param: click.Parameter, start: str) -> list[str]:
    return [key for key in KEYS if key.startswith(start)]


_key_argument = click.argument("key", shell_complete=_complete_key)


@click.group(invoke_without_command=True)
@click.pass_context
def config(ctx: click.Context) -> None:
    """Show the settings in force here, or change one. A WEBKEN_* variable wins over the file.

    \b
    Examples:
      webken config set mode strict
      webken config set search searxng,exa
      webken config set --project firecrawl true
    """
    if ctx.invoked_subcommand is None:
        settings = load_settings(Path.cwd().resolve())
        lines = [f"{key} = {_shown(settings, key)}{_origin(key)}" for key in KEYS]
        terminal.show("\n".join([f"# {settings_path()}", *lines]))


@config.command()
@_key_argument
def get(key: str) -> None:
    """Print one setting."""
    terminal.show(_shown(load_settings(Path.cwd().resolve()), known_key(key)))


@config.command(name="set")
@_key_argument
@click.argument("value")
@_project_option
def set_(key: str, value: str, project: bool) -> None:
    """Change one setting. A list is comma-separated."""
    set_setting(key, value, Path.cwd() if project else None)
    terminal.note(f"Saved in {settings_path()}")
    terminal.note_override(known_key(key), project)
    check_disabled_tools(load_settings(Path.cwd().resolve()))


@config.command()
@_key_argument
@_project_option
def unset(key: str, project: bool) -> None:
    """Put one setting back to its default."""
    set_setting(key, None, Path.cwd() if project else None)
    terminal.note(f"Removed from {settings_path()}")


@config.command()
def path() -> None:
    """Print the path of the settings file."""
    terminal.show(str(settings_path()))


def _shown(settings: Settings, key: str) -> str:
    value = getattr(settings, key)
    return json.dumps("(set)" if key in SECRET_KEYS and value else "" if value is None else value, ensure_ascii=False)


def _origin(key: str) -> str:
    return f"  # from {variable}" if (variable := variable_of(key)) else ""
