"""What a tool gets for one call."""

import asyncio
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from webken.model.caller import Caller
from webken.net.deadline import Deadline
from webken.net.gate import Gate
from webken.net.network import Network
from webken.net.permissions import Permissions
from webken.store.cache import Cache
from webken.store.output_files import OutputFiles
from webken.store.settings import Settings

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

    def shared(self, cls: type[T]) -> T:
        """The session's one instance of a class, made on first use. Its `aclose`, if any, runs at the end."""
        return self._resources.shared(cls)

    def cache(self, private: bool) -> Cache:
        """On disk and shared by all of the user's processes, or in this session's memory."""
        return self._resources.cache(self.settings, private)

    @cached_property
    def http(self) -> "Http":
        # Imported here, so that a cached page or a local file never pays for the HTTP library.
        from webken.net.connections import Connections
        from webken.net.http import Http

        return Http(self._resources.shared(Connections, self._resources.network), self.gate)
