"""`webken allow` and `webken permissions`."""

import os
import re
import time
from pathlib import Path

import click
from msgspec.structs import replace

from webken.faces.cli import terminal
from webken.model.caller import Caller, Capability, Mode
from webken.model.errors import Error
from webken.net import refusals
from webken.net.permissions import Permissions
from webken.policy.addresses import reach_of_host
from webken.policy.decisions import Decision, Grant, decide
from webken.policy.local_files import may_read_unasked
from webken.policy.patterns import parse_pattern
from webken.policy.preapproved import PREAPPROVED
from webken.policy.targets import interpret
from webken.policy.urls import Url, parse_url
from webken.store.grants import DURATIONS, SavedGrants, describe_grant
from webken.store.logins import Logins, NamedSecrets
from webken.store.settings import ORIGIN_KEYS
from webken.store.settings_file import add_to_list, load_settings, remove_from_list, settings_path

_CAPABILITY = click.Choice(list(refusals.ACTIVITIES))
_DEFAULT_CAPABILITIES: tuple[Capability, ...] = ("read", "browse")
_PERIODS = {"day": "for a day", "week": "for a week", "month": "for 30 days", "always": "until you revoke it"}
_REASONS = {
    "allow_list": "the settings allow {rule}",
    "granted": "there is a saved grant for {rule}",
    "preapproved": "{rule} is preapproved",
    "public": "mode `public` allows any public address",
    "no_grant": "it is neither preapproved nor granted",
    "private": "it is a private address with no grant",
    "chrome": "your signed-in Chrome needs a grant of its own",
}


@click.command()
@click.argument("origin")
@click.option("--to", "capabilities", type=_CAPABILITY, multiple=True, help="What to allow. Default: read and browse.")
@click.option("--for", "period", type=click.Choice(list(_PERIODS)), default="month", show_default=True)
@click.option("--private", is_flag=True, help="This name leads to a private address, and you mean to allow that.")
def allow(origin: str, capabilities: tuple[Capability, ...], period: str, private: bool) -> None:
    """Grant ORIGIN, after you confirm at the terminal. *.example.com or example.com/docs needs --for always.

    \b
    Examples:
      webken allow localhost:3000
      webken allow https://wiki.corp.example --private --for always
      webken allow github.com --to chrome-read --for day
    """
    capabilities = capabilities or _DEFAULT_CAPABILITIES
    if "chrome-act" in capabilities:
        capabilities = tuple(dict.fromkeys(("chrome-read", *capabilities)))
    if "*" in origin or _url(origin).path != "/":
        if period != "always":
            raise click.UsageError("A pattern or a path is a line in the settings file: add --for always.")
        entry = parse_pattern(origin).text
    else:
        url = _url(origin)
        if (decision := _decision(url, capabilities[0], "strict")).verdict == "deny":
            raise refusals.refused(url, decision)
        entry = url.site
    is_plainly_private = reach_of_host(parse_pattern(entry).host) != "public"

    if not terminal.can_ask():
        remedy = f"The user can run it in one, or add the origin to `allow` in {settings_path()}."
        raise Error("not_permitted", "`webken allow` confirms on a terminal, and this is not one.", remedy)
    warning = ", a private address," if private or is_plainly_private else ""
    activities = " and ".join(refusals.ACTIVITIES[each] for each in capabilities)
    click.confirm(f"For {entry}{warning} let agents {activities}, {_PERIODS[period]}?", abort=True, err=True)

    if period != "always":
        expires = round(time.time() + DURATIONS[period])
        SavedGrants().add(Grant(entry, each, private or is_plainly_private, expires) for each in capabilities)
    else:
        for key in _list_settings(capabilities, private):
            add_to_list(key, (entry,))
            terminal.note_override(key)
    terminal.note("Granted.", "green")


def _list_settings(capabilities: tuple[Capability, ...], private: bool) -> list[str]:
    is_default = set(_DEFAULT_CAPABILITIES) <= set(capabilities)
    if private and not is_default:
        raise click.UsageError("--private with --for always covers read and browse together: leave --to out.")
    others = [each for each in capabilities if not (is_default and each in _DEFAULT_CAPABILITIES)]
    keys = [f"allow_{each}".replace("-", "_") for each in others]
    if is_default:
        keys.insert(0, "allow_private" if private else "allow")
    return keys


@click.group(invoke_without_command=True)
@click.pass_context
def permissions(ctx: click.Context) -> None:
    """List what is granted, revoke it, or explain which rule decides a URL.

    \b
    Examples:
      webken permissions
      webken permissions revoke localhost:3000
      webken permissions explain https://example.com/page --mode ask
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_)


@permissions.command(name="list")
@click.option("--preapproved", is_flag=True, help="List the preapproved documentation sites instead.")
def list_(preapproved: bool) -> None:
    """List saved grants, the allow and deny settings, and this project's logins and secrets."""
    settings = load_settings(Path.cwd().resolve())
    if preapproved:
        lines = [*(PREAPPROVED if settings.preapproved else ()), *settings.preapproved_extra]
    else:
        lines = [describe_grant(grant) for grant in SavedGrants().read()]
        lines += [f"{entry}  setting `{key}`" for key in ORIGIN_KEYS for entry in getattr(settings, key)]
        for store in (Logins(Path.cwd()), NamedSecrets(Path.cwd())):
            lines += [f"{' '.join(each.origins)}  {store.noun} `{each.name}`" for each in store.here()]
    if lines:
        terminal.show("\n".join(lines))
    else:
        terminal.note("Nothing is listed.")


@permissions.command()
@click.argument("origin", required=False)
@click.option("--to", "capability", type=_CAPABILITY, help="Only this capability's saved grant.")
@click.option("--all", "everything", is_flag=True, help="Every saved grant.")
def revoke(origin: str | None, capability: Capability | None, everything: bool) -> None:
    """End the grants for ORIGIN at once, in every running process."""
    if everything == (origin is not None):
        raise click.UsageError("Give an origin, or --all.")
    site = origin if origin is None or "*" in origin else _url(origin).site
    revoked = SavedGrants().revoke(
        lambda grant: site in (None, grant.origin) and capability in (None, grant.capability)
    )
    count = len(revoked)
    if origin and site and not capability:
        for key in (key for key in ORIGIN_KEYS if key.startswith("allow")):
            count += remove_from_list(key, (origin, site), Path.cwd().resolve())
    terminal.note(f"Revoked {count}." if count else "No such grant.")
    if origin and "*" not in origin and (left := _decision(_url(origin), capability or "read", "strict")).allowed:
        terminal.note(f"Still allowed: {_REASONS[left.reason].format(rule=left.rule)}.", "yellow")


@permissions.command()
@click.argument("url")
@click.option("--to", "capability", type=_CAPABILITY, default="read", show_default=True)
@click.option("--mode", type=click.Choice(["public", "ask", "strict"]), help="Default: the setting, or public.")
def explain(url: str, capability: Capability, mode: Mode | None) -> None:
    """Say which rule decides a tool call for URL. The name is not looked up."""
    if isinstance(place := interpret(url, os.path.isfile), str) and not re.fullmatch(r"[\w-]+(/.*)?", url):
        is_open = may_read_unasked(Path(place).expanduser().resolve(), Path.cwd().resolve(), Path.home().resolve())
        terminal.show(f"{'allow: it is' if is_open else 'ask: it is not'} a document inside the working folder.")
        return
    parsed = _url(url)
    decision = _decision(parsed, capability, mode)
    if decision.verdict == "deny":
        terminal.show(f"deny: {refusals.refused(parsed, decision).message}")
    else:
        terminal.show(f"{decision.verdict}: {_REASONS[decision.reason].format(rule=decision.rule)}.")


def _url(text: str) -> Url:
    place = interpret(text, lambda _: False)
    return parse_url(f"https://{text}") if isinstance(place, str) else place


def _decision(url: Url, capability: Capability, mode: Mode | None) -> Decision:
    settings = load_settings(Path.cwd().resolve())
    rules = Permissions().rules(replace(settings, mode=mode or settings.mode), {}, uses_grants=True)
    return decide(url, capability, rules, Caller(), time.time())
