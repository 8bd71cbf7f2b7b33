"""Carries out the policy for one call: decides, asks the user, resolves, and decides again."""

import stat
import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from webken.model.caller import Caller, Capability, Question
from webken.model.errors import Error
from webken.net import refusals
from webken.net.deadline import Deadline
from webken.net.network import Network, Route, Streams
from webken.net.permissions import Permissions
from webken.policy.decisions import Decision, Grant, decide, seen_key
from webken.policy.local_files import may_read_unasked
from webken.policy.urls import Url, try_url
from webken.store.settings import Settings

_LASTING = {
    "once": "once",
    "session": "for this session",
    "day": "for a day",
    "week": "for a week",
    "month": "for 30 days",
}
_FILE_CHOICES = {"once": "Allow once", "session": "Allow for this session", "deny": "Deny"}
_AND_ACT = "+act"
# Few enough for Deny to stay on the screen. "Longer" leads to a second question.
_CHROME_CHOICES = {
    "once": "Allow reading once",
    "session": "Allow reading for this session",
    "longer": "Allow reading for longer…",
    "session" + _AND_ACT: "Allow reading and acting for this session",
    "longer" + _AND_ACT: "Allow reading and acting for longer…",
}
_IN_CHROME: tuple[Capability, ...] = ("chrome-read", "chrome-act")


@dataclass
class Gate:
    permissions: Permissions
    network: Network
    settings: Settings
    caller: Caller
    deadline: Deadline
    cwd: Path
    once: list[Grant] = field(default_factory=list)
    from_public: bool = False
    """A public page or server chose the URLs that this gate is asked about."""
    path_known: bool = True

    def keeping(self, once: list[Grant]) -> "Gate":
        """A gate whose "once" answers and typed addresses go in this list, for a browser that outlives the call."""
        return replace(self, once=once)

    def decide(self, url: Url, capability: Capability, addresses: tuple[str, ...] = ()) -> Decision:
        """With no look-up and no prompt."""
        once = {(grant.origin, grant.capability): grant for grant in self.once}
        rules = self.permissions.rules(self.settings, once, uses_grants=self.caller.may_use.grants)
        circumstances = {"from_public": self.from_public, "path_known": self.path_known}
        return decide(url, capability, rules, self.caller, time.time(), addresses, **circumstances)

    async def permit(
        self, url: Url, capability: Capability, addresses: tuple[str, ...] = (), *, ask: bool = True
    ) -> Decision:
        """Return only if the URL is allowed. Enough by itself for what needs no connection, such as a cache hit."""
        asked = False
        while (decision := self.decide(url, capability, addresses)).verdict == "ask":
            if not (ask and self.caller.ask):
                damage = self.permissions.saved.damage
                raise refusals.not_granted(url, capability, decision, damage, uses_grants=self.caller.may_use.grants)
            if asked or not await self._ask_for([url], capability, decision.private):
                raise refusals.declined(url.shown)
            asked = True
        if not decision.allowed:
            raise refusals.refused(url, decision)
        if decision.reason == "typed":
            self.once.append(Grant(url.site, capability, private=True))
        return decision

    async def authorize(self, url: Url, capability: Capability, *, ask: bool = True) -> Route:
        """The addresses that this URL may be reached at."""
        # Decided before the look-up too, since a name is itself a message to whoever serves it.
        await self.permit(url, capability, ask=ask)
        addresses = await self.network.addresses_of(url, proxy_resolves=self.settings.proxy_resolves_names)
        decision = await self.permit(url, capability, addresses, ask=ask)
        return Route(url, addresses, decision.private)

    async def authorize_all(self, urls: Iterable[Url], capability: Capability) -> bool:
        """One prompt for all the origins that need one. True if the user granted them."""
        wanted = {
            url.site: (url, decision) for url in urls if (decision := self.decide(url, capability)).verdict == "ask"
        }
        if not wanted or not self.caller.ask:
            return False
        private = any(decision.private for _, decision in wanted.values())
        return await self._ask_for([url for url, _ in wanted.values()], capability, private)

    async def connect(self, route: Route) -> Streams:
        return await self.network.connect(route)

    async def authorize_file(self, path: str, *, documents_only: bool = True, verb: str = "read") -> Path:
        """The real path of a regular file that may be read."""
        if not self.caller.may_use.files:
            raise Error("refused", "This server reads no local files.", "Give an http or https URL.")
        real = _regular_file(path, self.cwd)
        is_unasked = may_read_unasked(real, self.cwd, Path.home().resolve(), documents_only=documents_only)
        if is_unasked or path in self.caller.typed_files or real in self.permissions.files:
            return real
        if not self.caller.ask:
            kinds = "PDF, Office, EPUB and HTML files" if documents_only else "files that are no keys"
            raise Error(
                "not_permitted",
                f"{real} is not allowed: without asking, only {kinds} inside the working folder are opened.",
                "Use your own file tools, or ask the user to run the command line on it.",
            )
        question = Question(f"Let webken {verb} this local file?", _FILE_CHOICES, (str(real),))
        answer = await self._ask(question, (real, verb))
        if answer not in ("once", "session"):
            raise refusals.declined(str(real))
        if answer == "session":
            self.permissions.files.add(real)
        return real

    async def confirm(self, title: str, detail: str = "", *, yes: str = "Yes") -> bool:
        """A question that is asked every time. With nobody to ask, the answer is no."""
        return await self._ask(Question(title, {"yes": yes, "deny": "No"}, detail=detail), object()) == "yes"

    def note_seen(self, urls: Iterable[Url | str]) -> None:
        """These stood in a search result or a trusted page, so reading exactly them gives nothing away."""
        if self.tracks_seen_urls:
            parsed = (try_url(url) if isinstance(url, str) else url for url in urls)
            self.permissions.note_seen(seen_key(url) for url in parsed if url)

    @property
    def tracks_seen_urls(self) -> bool:
        return (self.settings.mode or self.caller.mode) == "ask"

    async def _ask_for(self, urls: list[Url], capability: Capability, private: bool) -> bool:
        title = f"Let webken {refusals.ACTIVITIES[capability]}? (`{capability}`, for the whole origin)"

        async def choose(choices: dict[str, str]) -> str | None:
            targets = tuple(url.href for url in urls)
            question = Question(title, {**choices, "deny": "Deny"}, targets, capability, private)
            return await self._ask(question, (tuple(url.site for url in urls), capability, private, *choices))

        usual = {key: f"Allow {label}" for key, label in _LASTING.items()}
        answer = await choose(_CHROME_CHOICES if capability == "chrome-read" else usual)
        if answer in ("longer", "longer" + _AND_ACT):
            ending = answer.removeprefix("longer")
            answer = await choose({key + ending: usual[key] for key in ("day", "week", "month")})
        if answer is None or answer == "deny":
            return False
        # Whoever acts on a page sees what follows, so acting comes with reading.
        capabilities = _IN_CHROME if answer.endswith(_AND_ACT) or capability == "chrome-act" else (capability,)
        # Among several origins the user can tell the private ones only by their names.
        knowing = private and len(urls) == 1
        grants = [Grant(url.site, each, knowing) for url in urls for each in capabilities]
        if (duration := answer.removesuffix(_AND_ACT)) == "once":
            self.once.extend(grants)
        else:
            self.permissions.grant(grants, duration)
        return True

    async def _ask(self, question: Question, subject: object) -> str | None:
        """The user's explicit choice. Calls that ask about one subject at the same time share a prompt."""
        if not (ask := self.caller.ask):
            return None
        with self.deadline.paused():
            answer = await self.permissions.prompts.run((subject, self.caller.batch), lambda: ask(question))
        return answer if isinstance(answer, str) and answer in question.choices else None


def _regular_file(path: str, cwd: Path) -> Path:
    try:
        real = (cwd / Path(path).expanduser()).resolve(strict=True)
        mode = real.stat().st_mode
    except (OSError, RuntimeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        remedy = f"Check the path; it is taken from {cwd}. For a web address, start it with https://."
        raise Error("file_not_found", f"{path} cannot be opened: {cause}.", remedy) from None
    if not stat.S_ISREG(mode):
        kind = "a folder" if stat.S_ISDIR(mode) else "a pipe or a device"
        raise Error("refused", f"{path} is {kind}, not a file.", "Give the path of one file.")
    return real
