"""What can be imported from the files of the pi extensions that webken replaces. Nothing here changes anything."""

import os
import re
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from webken.extract.decoding import decode, parse_json
from webken.faces.toolsets import offers_of
from webken.model.caller import Capability
from webken.model.errors import Error
from webken.model.text import shorten
from webken.policy.addresses import reach_of_host
from webken.policy.decisions import Grant
from webken.policy.urls import DEFAULT_PORTS, try_url
from webken.store.grants import DURATIONS, SavedGrants
from webken.store.settings_file import checked, saved_settings

T = TypeVar("T")
_CAPABILITIES: dict[str, Capability] = {"fetch_markdown": "read", "web_browser": "browse"}
_HOST = re.compile(r"[\w.-]+|\[[\da-f:]+\]")


class _OldGrant(Struct, rename="camel"):
    scope: str
    origin: str
    expires_at: float


class _Permissions(Struct):
    version: int
    grants: list[_OldGrant]


class _Browser(Struct, rename="camel"):
    allowed_hosts: list[str] = []


class _GitHub(Struct, rename={"megabytes": "maxRepoSizeMB", "seconds": "cloneTimeoutSeconds", "folder": "clonePath"}):
    megabytes: float | None = None
    seconds: float | None = None
    folder: str | None = None


class _WebTools(Struct, rename={"exa_key": "exaApiKey", "cache_minutes": "cacheTTLMinutes"}):
    exa_key: str | None = None
    cache_minutes: float | None = None
    github: _GitHub | None = None
    tools: dict[str, bool] = {}


@dataclass
class Plan:
    sources: list[Path] = field(default_factory=list)
    grants: list[Grant] = field(default_factory=list)
    chrome_origins: list[str] = field(default_factory=list)
    settings: dict[str, object] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    faults: list[Error] = field(default_factory=list)

    def read(self, path: Path, shape: type[T]) -> T | None:
        try:
            content = parse_json(decode(path.read_bytes()), shape)
        except FileNotFoundError:
            return None
        except (OSError, ValueError) as error:
            self.faults.append(Error("bad_file", f"{path} cannot be read: {error}.", "Repair it, and run this again."))
            return None
        self.sources.append(path)
        return content


def plan_migration() -> Plan:
    def place(variable: str, default: Path) -> Path:
        return Path(os.environ.get(variable) or default).expanduser()

    plan, agent = Plan(), place("PI_CODING_AGENT_DIR", Path.home() / ".pi" / "agent")
    if permissions := plan.read(place("PI_WEB_TOOLS_PERMISSIONS_FILE", agent / "web-permissions.json"), _Permissions):
        _plan_grants(plan, permissions)
    if browser := plan.read(agent / "pi-browser" / "config.json", _Browser):
        _plan_chrome(plan, browser)
    if tools := plan.read(place("PI_WEB_TOOLS_CONFIG", Path.home() / ".pi" / "web-tools.json"), _WebTools):
        _plan_settings(plan, tools)
    return plan


def _plan_grants(plan: Plan, permissions: _Permissions) -> None:
    now, saved = time.time(), SavedGrants().current()
    for old in sorted(permissions.grants, key=lambda grant: grant.expires_at):
        url, capability = try_url(old.origin), _CAPABILITIES.get(old.scope)
        expires = int(min(old.expires_at / 1000, now + DURATIONS["month"]))
        reach = reach_of_host(url.host) if url else "forbidden"
        if permissions.version != 1:
            cause = "its file has an unknown format version"
        elif expires <= now:
            cause = "it has expired"
        elif not url or url.scheme not in DEFAULT_PORTS or url.path != "/" or reach == "forbidden":
            cause = "it is not an origin that can be granted"
        elif not capability:
            cause = "a `read` grant would cover more than it did"
        elif capability == "read" and reach != "public":
            cause = "that tool never reached private addresses"
        else:
            current = saved.get((url.site, capability))
            if not current or (current.expires or 0) < expires:
                plan.grants.append(Grant(url.site, capability, reach != "public", expires))
            continue
        plan.skipped.append(f"{shorten(old.origin, 100)} for {shorten(old.scope, 30)}: {cause}")


def _plan_chrome(plan: Plan, browser: _Browser) -> None:
    present = saved_settings().get("allow_chrome_act", ())
    hosts = dict.fromkeys(each.strip().lower() for each in browser.allowed_hosts)
    for host in hosts:
        if not (_HOST.fullmatch(host) and try_url(f"https://{host}")):
            plan.skipped.append(f"{shorten(host, 100)} for Chrome: it is not one host's name")
        elif host.startswith("www.") and host.removeprefix("www.") not in hosts:
            plan.skipped.append(f"{host} for Chrome: a grant would also cover it without www.")
        # A host was approved on every port, which only a development server needs.
        elif (
            entry := f"https://{host}" if reach_of_host(host.strip("[]")) == "public" else f"{host}:*"
        ) not in present:
            plan.chrome_origins.append(entry)


def _plan_settings(plan: Plan, tools: _WebTools) -> None:
    github, present = tools.github or _GitHub(), saved_settings()
    ours = {offer.name: offer.stands_on for offer in offers_of("pi-web-tools")}
    values = {
        "exa_api_key": tools.exa_key or None,
        "github_max_repo_mb": github.megabytes,
        "github_clone_timeout": github.seconds,
        "github_clone_folder": github.folder,
        "cache_seconds": tools.cache_minutes and tools.cache_minutes * 60,
        "disabled_tools": [ours.get(name, name) for name, is_on in tools.tools.items() if not is_on] or None,
    }
    for key, value in values.items():
        if value is not None and key in present:
            plan.skipped.append(f"`{key}`: your settings have it already")
        elif value is not None:
            try:
                plan.settings[key] = checked(key, value, f"`{key}`")
            except Error as error:
                plan.skipped.append(error.message)
