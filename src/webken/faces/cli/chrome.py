"""`webken chrome`."""

import asyncio
from pathlib import Path

import click

from webken.browsing.chrome import installing
from webken.browsing.chrome.diagnosis import check_links
from webken.faces.cli import terminal


@click.command()
@click.argument("action", type=click.Choice(["install", "check", "uninstall"]), default="install")
@click.option("--uninstall", is_flag=True, hidden=True)
@click.option(
    "--user-data-dir",
    "chosen",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    multiple=True,
    help="A browser's data folder. Default: those of Chrome, Brave and Chromium.",
)
def chrome(action: str, uninstall: bool, chosen: tuple[Path, ...]) -> None:
    """Install the native host, print the extension's folder, and test each link. Exits 1 until all of them work.

    \b
    Examples:
      webken chrome
      webken chrome uninstall
    """
    folders = list(chosen) or installing.browser_folders()
    if uninstall or action == "uninstall":
        for path in installing.uninstall(folders):
            terminal.show(f"Removed {path}")
        terminal.show("Remove webken in chrome://extensions too.")
        return
    for folder in folders if action == "install" else ():
        installing.install(folder)
    terminal.show(f"Extension folder: {installing.EXTENSION}")

    async def check() -> None:
        async for line in check_links(folders):
            terminal.show(f"ok  {line}")
            terminal.progress("Testing the next link")

    asyncio.run(check())
