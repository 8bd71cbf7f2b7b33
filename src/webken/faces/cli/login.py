"""`webken login`: save a sign-in, from a visible browser, a `do` session or a storage-state file."""

import asyncio
import sys
import time
from pathlib import Path

import click

from webken.faces.cli import terminal
from webken.faces.cli.tool_calls import command_line_caller, web_address
from webken.faces.setup.logins import describe_login, login_for, origins_with_data, read_storage_state
from webken.model.errors import Error
from webken.model.logins import SiteData
from webken.policy.urls import Url, parse_url
from webken.store.logins import Logins, checked_name


@click.command()
@click.argument("url", required=False)
@click.option("--name", help="What `login` calls it. Default: the site's host.")
@click.option("--origin", "origins", multiple=True, help="Another origin that the sign-in is for, such as its API.")
@click.option("--session", metavar="NAME", help="Save the sign-in of this `webken do` session, such as default.")
@click.option("--import", "state", type=click.Path(path_type=Path), help="Save a Playwright storage-state file.")
@click.option("--list", "lists", is_flag=True, help="List the saved logins.")
@click.option("--revoke", metavar="NAME", help="Delete this project's login, at once in every process.")
def login(
    url: str | None,
    name: str | None,
    origins: tuple[str, ...],
    session: str | None,
    state: Path | None,
    lists: bool,
    revoke: str | None,
) -> None:
    """Sign in to URL by hand in a visible browser, and save its cookies and storage for this project, for 30 days.

    \b
    Examples:
      webken login https://wiki.corp.example --name wiki
      webken fetch https://wiki.corp.example/runbook --login wiki
      webken login localhost:8000 --name admin --session default
      webken login --revoke wiki
    """
    store = Logins(Path.cwd())
    if [url is not None, lists, revoke is not None].count(True) != 1:
        raise click.UsageError("Give a URL, --list or --revoke NAME.")
    if session and state:
        raise click.UsageError("Give --session or --import, not both.")
    if lists:
        _list(store)
    elif revoke is not None:
        if not store.remove(lambda each: (each.project, each.name) == (store.project, revoke)):
            store.get(revoke)
        terminal.note("Revoked. This does not sign you out at the site itself.")
    elif url is not None:
        typed = [web_address(each) for each in (url, *origins)]
        name = checked_name(name or typed[0].authority.replace("[", "").replace("]", "").lstrip(":"))
        # A file that cannot be written to should not cost the user a sign-in.
        store.everywhere()
        _save(store, name, typed, _site_data(typed, session, state))


def _list(store: Logins) -> None:
    if logins := store.everywhere():
        terminal.show("\n".join(describe_login(each, store.project) for each in logins))
    else:
        terminal.note("No login is saved.")


def _site_data(typed: list[Url], session: str | None, state: Path | None) -> SiteData:
    if state:
        return read_storage_state(state)
    if session:
        from webken.faces.shell.sessions import value_from

        data: SiteData = value_from(session, ("site data",), start=False)
        return data
    return asyncio.run(_sign_in_by_hand(typed))


async def _sign_in_by_hand(typed: list[Url]) -> SiteData:
    from webken.browsing.isolated.visible import sign_in_by_hand
    from webken.session import Session

    async def is_done() -> None:
        if not terminal.can_ask():
            terminal.note("Sign in in the browser, then close its window.", "yellow")
            await asyncio.Event().wait()
        terminal.note("Sign in in the browser. Then close its window, or press Enter here.", "yellow")
        loop, pressed = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(sys.stdin, pressed.set)
        try:
            await pressed.wait()
        finally:
            loop.remove_reader(sys.stdin)
        sys.stdin.readline()

    async with Session() as web:
        caller = command_line_caller(url.href for url in typed)
        return await sign_in_by_hand(web.context(caller), typed[0], is_done)


def _save(store: Logins, name: str, typed: list[Url], data: SiteData) -> None:
    """The origins that the user typed are confirmed. About the others they are asked, if they can be."""
    found = origins_with_data(data, typed, time.time())
    named = [origin for url in typed for origin in dict.fromkeys((url.origin, url.as_https().origin))]
    confirmed = [origin for origin in dict.fromkeys(named) if origin in found]
    others = [origin for origin in found if origin not in confirmed]
    if terminal.can_ask():
        confirmed += [each for each in others if click.confirm(f"Also save the sign-in at {each}?", err=True)]
    elif others and confirmed:
        terminal.note(f"Left out: {', '.join(others[:20])}. Name any that the site needs with --origin.")
    if not confirmed:
        elsewhere = f" There is some for {', '.join(others[:20])}." if others else ""
        message = f"Nothing was saved: there is no cookie or storage for {typed[0].origin}.{elsewhere}"
        raise Error("login_required", message, "Sign in first, and give the URL at which the site ends up.")
    saved = login_for(name, store.project, [parse_url(each) for each in confirmed], data, time.time())
    store.save(saved)
    terminal.note(f"Saved {describe_login(saved, store.project)}", "green")
    terminal.note(f"Use it with --login {name}, or as `login` in a tool call.")
