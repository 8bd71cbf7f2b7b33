"""Asking each of a library's sources: its own files, its docs site and Context7."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from webken.context import Context
from webken.facts.docs import LookedUp, Miss
from webken.libraries import context7
from webken.libraries.entries import Library, Package
from webken.libraries.packages.files import Copy
from webken.libraries.versions import nearest_tag
from webken.model.errors import Error
from webken.model.text import shorten
from webken.passages.hits import Match


@dataclass
class Sources:
    """Each source is imported when it is asked, so that none pays for the others."""

    context: Context
    found: LookedUp
    raw: bool

    @property
    def site_answers(self) -> bool:
        site = self.found.site
        return bool(site and site.ranking.hits and site.ranking.match is not Match.WEAK)

    @contextmanager
    def passing_over(self, miss: Miss) -> Iterator[None]:
        """A source that fails is noted, and the next one has its turn."""
        try:
            yield
        except Error as error:
            self.found.misses[miss] = error

    def fail_if_nothing(self) -> None:
        """Context7's failure is the call's when no other source was read. For a known package, its own comes first."""
        found = self.found
        if not (found.files or found.site) and (error := found.misses.get(Miss.CONTEXT7_FAILED)):
            if found.used:
                error = found.misses.get(Miss.FILES_FAILED) or error
            others = [each.message for each in found.misses.values() if each and each is not error]
            message = " ".join([error.message, *others])
            raise Error(error.code, message, error.remedy, error.call, error.quote, error.status)

    async def ask_files(self, copy: Copy) -> None:
        from webken.libraries.packages.lookup import ask_package

        self.found.data.package = copy.package
        self.found.files = await ask_package(self.context, copy, self.found.query, self.found.name)
        self.found.wanted_version = copy.package.version

    async def ask_site(self, address: str) -> None:
        from webken.libraries.site.lookup import ask_site
        from webken.reading.reader import locate

        url = locate(self.context, address)
        if isinstance(url, str):
            raise Error("bad_url", f"{shorten(address, 200)!r} is not a site's URL.", "Start it with https://.")
        self.found.site = await ask_site(self.context, url.href, self.found.query, self.found.wanted_version)
        self.found.data.site = self.found.site.as_data()

    async def ask_context7(self) -> None:
        found, package = self.found, self.found.data.package
        name = package.name if package else found.name
        if package and found.is_standard:
            name = package.ecosystem
        found.data.libraries = await context7.find_libraries(self.context, name, found.query)
        if found.query and (best := _library_named(name, package, found.data.libraries)):
            await self._ask_library(best.id, found.query, best.versions)
        elif found.query and (found.data.libraries or found.files or found.site):
            found.misses[Miss.NO_SUCH_LIBRARY] = None

    async def ask_context7_by_id(self) -> None:
        found, bare = self.found, context7.without_tag(self.found.name)
        if found.query and (bare != found.name or not found.wanted_version):
            await self._ask_library(found.name, found.query, [])
            return
        libraries = await context7.find_libraries(self.context, bare.lstrip("/"), found.query)
        if not found.query:
            found.data.libraries = libraries
            return
        tags = next((each.versions for each in libraries if each.id.lower() == bare.lower()), None)
        await self._ask_library(found.name, found.query, [found.wanted_version or ""] if tags is None else tags)

    async def _ask_library(self, library_id: str, query: str, tags: list[str]) -> None:
        found = self.found
        if found.wanted_version and (tag := nearest_tag(tags, found.wanted_version)):
            library_id += f"/{tag}"
        docs = await context7.ask_library(self.context, library_id, query, raw=self.raw)
        found.asked_id = library_id
        found.context7_version = docs.library_id[len(context7.without_tag(docs.library_id)) + 1 :] or None
        found.data.library_id, found.data.markdown, found.data.snippets = docs


def _library_named(name: str, package: Package | None, libraries: list[Library]) -> Library | None:
    """Context7's ids follow repositories, so the package's own settles it. Its first hit may be only a relative."""

    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text.lower())

    repository = re.sub(r"\.git\b|[:#]", "/", f"/{package and package.repository}/".lower())
    tests: list[Callable[[Library], bool]] = [
        lambda each: f"{each.id.lower()}/" in repository,
        lambda each: letters(name) in (letters(each.name), letters(each.id.rpartition("/")[2]), letters(each.id)),
        # People shorten names, but a package's name is exact.
        lambda each: not package and letters(name) in letters(each.id + each.name),
    ]
    return next((each for test in tests for each in libraries if test(each)), None)
