"""What a refusal tells the model and its user."""

import shlex

from webken.model.caller import Capability
from webken.model.errors import Error
from webken.policy.addresses import reach_of_host
from webken.policy.decisions import LONGEST_URL, Decision
from webken.policy.urls import Url

ACTIVITIES: dict[Capability, str] = {
    "read": "read",
    "browse": "open in the isolated browser",
    "chrome-read": "read in your signed-in Chrome",
    "chrome-act": "click and type in your signed-in Chrome",
}

_REFUSALS = {
    "scheme": ("only http and https URLs are read", "Give an http or https URL, or a file's path."),
    "credentials": ("it holds a user name or password", "Leave the credentials out of the URL."),
    "too_long": (f"it is over {LONGEST_URL:,} characters long", "Give a shorter URL."),
    "deny_list": ("the user's deny list has {rule}", "Use another source."),
    "unseen_path": (
        "the user's deny list has {rule}, and a WebSocket's path cannot be checked",
        "The user can change that entry.",
    ),
    "from_public": (
        "a public page may not reach a private address",
        "If the user wants that address, ask for it directly.",
    ),
    "reserved_address": (
        "it leads to a link-local, metadata, multicast or reserved address",
        "No grant allows these. For a server on this machine, use localhost.",
    ),
    "vpn_address": (
        "its name resolves into 198.18.0.0/15, which some VPNs and proxies use for every name",
        "On such a network the user can allow that range alone: webken config set vpn_addresses true",
    ),
}


class Refused(Error):
    """A URL that no grant can open."""

    cause: str
    """Why, for a log line that already names the URL."""


def refused(url: Url, decision: Decision) -> Refused:
    template, remedy = _REFUSALS[decision.reason]
    return because(url, template.format(rule=decision.rule), remedy)


def from_public(url: Url) -> Refused:
    return refused(url, Decision("deny", "from_public"))


def return_not_confirmed(url: Url, method: str) -> Refused:
    cause = f"a public page may send a {method} request to a private address only if the user confirms it"
    return because(url, cause, "The user can sign in by hand with: webken login URL")


def because(url: Url, cause: str, remedy: str) -> Refused:
    error = Refused("refused", f"{url.shown} is refused: {cause}.", remedy)
    error.cause = cause
    return error


def declined(target: str) -> Error:
    return Error("not_permitted", f"The user did not allow {target}.", "Do not try it again unless they ask.")


def not_granted(
    url: Url, capability: Capability, decision: Decision, damage: Error | None, *, uses_grants: bool
) -> Error:
    """For when nobody can be asked."""
    kind = "a private address, which needs" if decision.private else "an origin that needs"
    message = f"{url.shown} is not allowed: {url.origin} is {kind} a `{capability}` grant."
    looks_public = decision.private and reach_of_host(url.host) == "public"
    if not uses_grants:
        key = "allow_private" if looks_public else "allow"
        return Error("not_permitted", message, f"The server's operator can add it to the `{key}` setting.")
    options = ["--private"] if looks_public else []
    if capability not in ("read", "browse"):
        options += ["--to", capability]
    remedy = f"The user can grant it by running: {shlex.join(['webken', 'allow', url.origin, *options])}"
    return Error("not_permitted", message, f"{remedy}\n{damage}" if damage else remedy)
