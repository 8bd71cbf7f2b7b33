"""Grants that last a day, a week or 30 days, shared by all of the user's processes."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec

from webken.model.errors import Error
from webken.policy.decisions import Grant, Grants
from webken.store import paths, userdata

FORMAT_VERSION = 1
DURATIONS = {"day": 86_400, "week": 7 * 86_400, "month": 30 * 86_400}


class _Version(msgspec.Struct):
    version: int


class _File(_Version):
    grants: list[Grant]


class SavedGrants:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or paths.config_folder() / "grants.json"
        self.damage: Error | None = None
        """Why the file grants nothing, when it cannot be read."""
        self._stamp: userdata.Stamp = None
        self._grants: Grants = {}

    def current(self) -> Grants:
        """As the file stands now, so that a change in another process holds at once."""
        if (stamp := userdata.stamp(self.path)) != self._stamp:
            self._stamp = stamp
            try:
                self._grants, self.damage = _by_key(self.read()), None
            except Error as error:
                self._grants, self.damage = {}, error
        return self._grants

    def read(self) -> list[Grant]:
        """The grants that have not expired."""
        from webken.extract.decoding import decode

        try:
            text = decode(self.path.read_bytes())
            if (version := msgspec.json.decode(text, type=_Version).version) != FORMAT_VERSION:
                raise self._unreadable(f"it has format version {version}", "Upgrade webken to read it.")
            grants = msgspec.json.decode(text, type=_File).grants
        except FileNotFoundError:
            return []
        except (OSError, msgspec.DecodeError) as error:
            raise self._unreadable(str(error), "Repair it, or delete it to start with no saved grants.") from None
        now = time.time()
        return [grant for grant in grants if grant.expires and grant.expires > now]

    def add(self, grants: Iterable[Grant]) -> None:
        self._change(lambda saved: [*saved, *grants])

    def revoke(self, is_revoked: Callable[[Grant], bool]) -> list[Grant]:
        revoked: list[Grant] = []

        def keep(saved: list[Grant]) -> list[Grant]:
            revoked.extend(filter(is_revoked, saved))
            return [grant for grant in saved if not is_revoked(grant)]

        self._change(keep)
        return revoked

    def _change(self, change: Callable[[list[Grant]], list[Grant]]) -> None:
        def changed_text() -> str:
            file = _File(FORMAT_VERSION, list(_by_key(change(self.read())).values()))
            return msgspec.json.format(msgspec.json.encode(file)).decode() + "\n"

        userdata.rewrite(self.path, changed_text)

    def _unreadable(self, cause: str, remedy: str) -> Error:
        return Error("bad_grants", f"{self.path} cannot be read, so it grants nothing: {cause}.", remedy)


def describe_grant(grant: Grant) -> str:
    end = time.strftime("until %Y-%m-%d %H:%M", time.localtime(grant.expires)) if grant.expires else "for this session"
    return f"{grant.origin}  {grant.capability}  {end}" + "  (private)" * grant.private


def _by_key(grants: Iterable[Grant]) -> Grants:
    return {(grant.origin, grant.capability): grant for grant in grants}
