"""`webken doctor`."""

import asyncio
import sys
from textwrap import indent

import click

from webken.faces.cli import terminal
from webken.model.errors import Error
from webken.model.text import printable

_CHECK_SECONDS = 200
_COLOURS = {"ok": "green", "-": None, "FAIL": "red"}


@click.command()
@click.option("--online", is_flag=True, help="Also read a public page and call each service, which uses their quota.")
def doctor(online: bool) -> None:
    """Try each part of this installation, and give the fix for each fault. Exits 1 if there is one.

    \b
    Examples:
      webken doctor --online
    """
    from webken.faces.setup.checks import Absent, checks
    from webken.session import Session

    async def examine() -> list[str]:
        verdicts = []
        async with Session() as session:
            for name, check in checks(session, online=online).items():
                terminal.progress(f"Checking: {name}")
                try:
                    verdict, finding = "ok", await asyncio.wait_for(check(session), _CHECK_SECONDS)
                except Error as error:
                    verdict, finding = "-" if isinstance(error, Absent) else "FAIL", error.explain()
                except TimeoutError:
                    verdict, finding = "FAIL", "It did not answer in time."
                terminal.end_progress()
                lines = indent(printable(f"{name}: {finding}"), " " * 6).lstrip()
                click.echo(click.style(verdict.ljust(6), fg=_COLOURS[verdict]) + lines)
                verdicts.append(verdict)
        return verdicts

    sys.exit(1 if "FAIL" in asyncio.run(examine()) else 0)
