"""Saved logins and named secrets: each in one file of the user's own, by project and name."""

import re
import shlex
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from webken.model.errors import Error
from webken.model.logins import Login, Saved, Secret
from webken.model.text import shorten
from webken.store import paths, userdata
from webken.store.projects import project_of

FORMAT_VERSION = 1
LOGIN_SECONDS = 30 * 86_400
_NAME = re.compile(r"\w[\w.@:-]{0,99}")
T = TypeVar("T", bound=Saved)


class _Version(msgspec.Struct):
    version: int


class _File(_Version, Generic[T]):
    entries: list[T]


class _Store(Generic[T]):
    kind: type[T]
    noun: str

    def __init__(self, cwd: Path) -> None:
        self.project = project_of(str(cwd))
        self.path = paths.config_folder() / f"{self.noun}s.json"

    def everywhere(self) -> list[T]:
        """As the file stands now, so that a change in another process holds at once."""
        return _read(self.path, userdata.stamp(self.path), self.kind)

    def here(self) -> list[T]:
        return [each for each in self.everywhere() if each.project == self.project]

    def find(self, name: str) -> T | None:
        return next((each for each in self.here() if each.name == name), None)

    def save(self, entry: T) -> None:
        key = (entry.project, checked_name(entry.name))
        self._change(lambda saved: [*(each for each in saved if (each.project, each.name) != key), entry])

    def remove(self, is_removed: Callable[[T], bool]) -> int:
        removed: list[T] = []

        def keep(saved: list[T]) -> list[T]:
            removed.extend(filter(is_removed, saved))
            return [each for each in saved if not is_removed(each)]

        self._change(keep)
        return len(removed)

    def _change(self, change: Callable[[list[T]], list[T]]) -> None:
        def changed_text() -> str:
            file = _File(FORMAT_VERSION, [self._to_keep(each) for each in change(self.everywhere())])
            return msgspec.json.format(msgspec.json.encode(file)).decode() + "\n"

        userdata.rewrite(self.path, changed_text)

    def _to_keep(self, entry: T) -> T:
        return entry

    def _lacking(self, name: str) -> str:
        others = ", ".join(f"`{each.name}`" for each in self.here())
        return f"This project has no {self.noun} `{shorten(name, 100)}`." + (f" It has {others}." if others else "")


class Logins(_Store[Login]):
    kind, noun = Login, "login"

    def get(self, name: str) -> Login:
        if (login := self.find(name)) is None:
            raise Error("unknown_login", self._lacking(name), "The user can save one by running: webken login URL")
        if login.expires <= time.time():
            raise Error("login_expired", f"The login `{name}` is over 30 days old.", how_to_renew(login))
        return login

    def _to_keep(self, entry: Login) -> Login:
        """An expired login keeps only what is needed to say how to renew it."""
        return entry if entry.expires > time.time() else msgspec.structs.replace(entry, cookies=[], storage={})


class NamedSecrets(_Store[Secret]):
    kind, noun = Secret, "secret"

    def get(self, name: str) -> Secret:
        if (secret := self.find(name)) is None:
            remedy = "The user can save one by running: webken secret set NAME --origin URL"
            raise Error("unknown_secret", self._lacking(name), remedy)
        return secret


def how_to_renew(login: Login) -> str:
    first, *others = login.origins
    words = ["webken", "login", first, "--name", login.name, *(word for each in others for word in ("--origin", each))]
    return f"The user can renew it by running: {shlex.join(words)}"


def checked_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise Error("bad_arguments", f"{shorten(name, 100)!r} cannot be a name.", "Use letters, digits and . _ - @ :")
    return name


@lru_cache(maxsize=4)
def _read(path: Path, stamp: userdata.Stamp, kind: Any) -> list[Any]:
    from webken.extract.decoding import decode

    try:
        text = decode(path.read_bytes())
        if (version := msgspec.json.decode(text, type=_Version).version) != FORMAT_VERSION:
            raise Error("bad_store", f"{path} has format version {version}.", "Upgrade webken to read it.")
        return msgspec.json.decode(text, type=_File[kind]).entries
    except FileNotFoundError:
        return []
    except (OSError, msgspec.DecodeError) as error:
        raise Error("bad_store", f"{path} cannot be read: {error}.", "Repair it, or delete it to start anew.") from None
