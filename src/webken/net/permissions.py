"""What one session knows of who may go where: the user's settings and saved grants, and what was allowed since."""

import time
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from webken.model.caller import Capability
from webken.net.single_flight import SharedWork
from webken.policy.decisions import Grant, Grants, Rules
from webken.policy.patterns import Patterns
from webken.policy.preapproved import PREAPPROVED
from webken.store.grants import DURATIONS, SavedGrants
from webken.store.settings import Settings

_MOST_SEEN = 100_000


class Permissions:
    def __init__(self, allow: Iterable[str] = ()) -> None:
        self._allow = tuple(allow)
        _patterns(self._allow)  # A bad entry fails here, not in the first call.
        self.saved = SavedGrants()
        self.session: dict[tuple[str, Capability], Grant] = {}
        self.files: set[Path] = set()
        self.prompts: SharedWork[str | None] = SharedWork()
        self._seen: dict[str, None] = {}

    def rules(self, settings: Settings, once: Grants, *, uses_grants: bool) -> Rules:
        both = (*self._allow, *settings.allow)
        return Rules(
            mode=settings.mode,
            deny=_patterns(settings.deny),
            allow={
                "read": _patterns((*both, *settings.allow_read)),
                "browse": _patterns((*both, *settings.allow_browse)),
                "chrome-read": _patterns(settings.allow_chrome_read),
                "chrome-act": _patterns(settings.allow_chrome_act),
            },
            allow_private=_patterns(settings.allow_private),
            preapproved=_preapproved(settings.preapproved, settings.preapproved_extra),
            # A server has only the grants in its own settings.
            grants=(once, self.session, self.saved.current()) if uses_grants else (),
            seen=self._seen,
            vpn_addresses=settings.vpn_addresses,
        )

    def grant(self, grants: list[Grant], duration: str) -> None:
        """For the session, or for one of the saved durations."""
        if duration == "session":
            self.session.update({(grant.origin, grant.capability): grant for grant in grants})
        else:
            expires = round(time.time() + DURATIONS[duration])
            self.saved.add(Grant(grant.origin, grant.capability, grant.private, expires) for grant in grants)

    def note_seen(self, keys: Iterable[str]) -> None:
        """Each is a URL's `seen_key`."""
        self._seen.update(dict.fromkeys(keys))
        if len(self._seen) > _MOST_SEEN:
            self._seen = dict.fromkeys(list(self._seen)[-_MOST_SEEN // 2 :])


@lru_cache(maxsize=64)
def _patterns(entries: tuple[str, ...]) -> Patterns:
    return Patterns(entries)


@cache
def _preapproved(built_in: bool, extra: tuple[str, ...]) -> Patterns:
    return Patterns((*PREAPPROVED, *extra) if built_in else extra)
