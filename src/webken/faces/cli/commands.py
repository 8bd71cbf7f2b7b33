"""The list of commands."""

import sys
from pkgutil import resolve_name

import click

from webken import __version__

# Each command's module and summary. Modules load on use, so that `webken --help` imports nothing heavy.
_COMMANDS = {
    "fetch": ("fetch:fetch", "Read a page or a document as Markdown."),
    "search": ("tools:search", "Search the web."),
    "docs": ("tools:docs", "Look something up in a library's documentation."),
    "recall": ("tools:recall", "Get an earlier result back, or search all that was read."),
    "browse": ("browse:browse", "Open a page in a browser, or run a file of steps."),
    "check": ("browse:check", "Load a page and report what is broken."),
    "do": ("do:do", "Run one step in a browser that stays open."),
    "call": ("tools:call", "Call a tool with JSON arguments, as a model would."),
    "mcp": ("mcp:mcp", "Serve the tools over MCP on stdio."),
    "serve": ("serve:serve", "Serve the tools over HTTP."),
    "allow": ("permissions:allow", "Grant an origin."),
    "login": ("login:login", "Save a sign-in, for agents to use by name."),
    "secret": ("secret:secret", "Save a password, for agents to type by name."),
    "permissions": ("permissions:permissions", "List, revoke and explain grants."),
    "config": ("config:config", "Show and change settings."),
    "cache": ("cache:cache", "Show or clear the cache."),
    "chrome": ("chrome:chrome", "Connect your signed-in Chrome."),
    "install": ("install:install", "Add webken to an MCP client."),
    "migrate": ("migrate:migrate", "Import settings and grants from pi extensions."),
    "model": ("model:model", "Download the ranking model, or say where it is."),
    "doctor": ("doctor:doctor", "Check this installation, and say how to fix it."),
    "pi": ("pi:pi", ""),
}
_EXAMPLES = """\b
Examples:
  webken fetch https://docs.python.org/3/library/re.html --query lookbehind
  webken search "sqlite wal checkpoint" --read 2
  webken check localhost:3000
  webken install claude-code

For shell completion, run: eval "$(_WEBKEN_COMPLETE=bash_source webken)" (or zsh_source, fish_source)
"""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for name, (_, summary) in _COMMANDS.items() if summary]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(f"{__package__}.{_COMMANDS[cmd_name][0]}") if cmd_name in _COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, _COMMANDS[name][1]) for name in self.list_commands(ctx)])

    def invoke(self, ctx: click.Context) -> object:
        from webken.faces.cli.terminal import fail
        from webken.model.errors import Error

        try:
            return super().invoke(ctx)
        except Error as error:
            fail(error)
        except KeyboardInterrupt:
            sys.exit(130)


@click.group(cls=_Commands, epilog=_EXAMPLES, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="webken %(version)s")
def webken() -> None:
    """The web for coding agents: pages and documents as Markdown, search, library docs and a browser."""
