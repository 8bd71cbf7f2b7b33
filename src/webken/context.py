"""What a tool gets for one call."""

import asyncio
from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from webken.model.caller import Caller
from webken.model.errors import Error
from webken.model.logins import Login
from webken.net.deadline import Deadline
from webken.net.gate import Gate
from webken.net.network import Network
from webken.net.permissions import Permissions
from webken.policy.credentials import credentials_of
from webken.policy.spellings import is_wordlike
from webken.store.cache import Cache
from webken.store.logins import Logins, NamedSecrets
from webken.store.output_files import OutputFiles
from webken.store.settings import Settings
from webken.store.settings_file import load_settings

if TYPE_CHECKING:
    from webken.net.http import Http

T = TypeVar("T")
PAGE_CACHE_FILE = "pages-2.sqlite"
_MEMORY_CACHE_BYTES = 64 * 2**20


@dataclass
class Resources:
    """What lasts as long as a session."""

    id: str
    name: str
    cwd: Path
    permissions: Permissions
    network: Network
    files: OutputFiles
    _instances: dict[object, Any] = field(default_factory=dict)
    _caches: dict[bool, Cache] = field(default_factory=dict)

    def shared(self, cls: type[T], *arguments: object) -> T:
        if cls not in self._instances:
            self._instances[cls] = cls(*arguments)
        instance: T = self._instances[cls]
        return instance

    def of_login(self, login: Login) -> "Resources":
        """Instances and caches of their own, which end with the session. A renewed login starts afresh."""
        key = (login.name, login.expires)
        if key not in self._instances:
            self._instances[key] = replace(self, _instances={}, _caches={})
        resources: Resources = self._instances[key]
        return resources

    def cache(self, settings: Settings, private: bool) -> Cache:
        if private not in self._caches:
            on_disk = (settings.cache_folder / PAGE_CACHE_FILE, settings.cache_mb * 2**20)
            self._caches[private] = Cache(None, _MEMORY_CACHE_BYTES) if private else Cache(*on_disk)
        return self._caches[private]

    async def aclose(self) -> None:
        closing = [each.aclose() for each in self._instances.values() if hasattr(each, "aclose")]
        self._instances.clear()
        try:
            outcomes = await asyncio.gather(*closing, return_exceptions=True)
        finally:
            while self._caches:
                self._caches.popitem()[1].close()
            self.files.close()
        for outcome in outcomes:
            if isinstance(outcome, BaseException):
                raise outcome


class Context:
    def __init__(
        self, resources: Resources, settings: Settings, caller: Caller, deadline: Deadline, max_chars: int | None = None
    ) -> None:
        self._resources = resources
        self.max_chars = max_chars
        self.settings = settings
        self.caller = caller
        self.deadline = deadline
        self.cwd = resources.cwd
        self.files = resources.files
        self.session_id = resources.id
        self.session_name = resources.name
        self.gate = Gate(resources.permissions, resources.network, settings, caller, deadline, resources.cwd)
        self.login: Login | None = None
        """The saved login that this call reads with."""

    def signed_in(self, name: str | None) -> "Context":
        if name is None:
            return self
        if not self.caller.may_use.logins:
            raise Error("refused", "This server uses nobody's saved logins.", "Leave `login` out.")
        context = copy(self)
        context.login = Logins(self.cwd).get(name)
        return context

    def led_by(self, *, public: bool) -> "Context":
        """For URLs that a page or a server chose. If that was a public one, no private address is reached."""
        if not public:
            return self
        context = copy(self)
        context.gate = replace(self.gate, from_public=True)
        return context

    def after_the_call(self, seconds: float) -> "Context":
        """For work that outlives this call: nobody is asked or told, and what was allowed once no longer is."""
        later = copy(self)
        later.settings, later.deadline = load_settings(self.cwd), Deadline(seconds)
        later.caller = replace(self.caller, ask=None, progress=lambda _: None)
        later.gate = replace(self.gate, settings=later.settings, caller=later.caller, deadline=later.deadline, once=[])
        return later

    @property
    def secrets(self) -> list[str]:
        """The values that must never appear in a result or an error."""
        return [*self.settings.secrets, *(credentials_of(self.login) if self.login else ()), *self._named_secrets()]

    def _named_secrets(self) -> list[str]:
        """A page that was given one in the browser may repeat it to any tool. Only the browser masks a plain word."""
        if not self.caller.may_use.logins:
            return []
        try:
            return [secret.value for secret in NamedSecrets(self.cwd).here() if not is_wordlike(secret.value)]
        except Error:
            # A damaged file is for the call that asks for a secret to report.
            return []

    def shared(self, cls: type[T]) -> T:
        """The session's one instance of a class, made on first use. Its `aclose`, if any, runs at the end."""
        return self._resources.shared(cls)

    def shared_by_reader(self, cls: type[T]) -> T:
        """Like `shared`, for what holds pages: those read with a login are kept apart from all others."""
        return self._reader.shared(cls)

    def cache(self, private: bool) -> Cache:
        """On disk and shared by all of the user's processes, or in this session's memory. With a login, the latter."""
        return self._reader.cache(self.settings, private or self.login is not None)

    @property
    def _reader(self) -> Resources:
        return self._resources.of_login(self.login) if self.login else self._resources

    @property
    def http(self) -> "Http":
        # Imported here, so that a cached page or a local file never pays for the HTTP library.
        from webken.net.connections import Connections
        from webken.net.http import Http

        return Http(self._resources.shared(Connections, self._resources.network), self.gate, self.login)
