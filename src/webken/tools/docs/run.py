"""web_docs: choose between a library's own site and Context7 for the version that is wanted."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from webken.context import Context
from webken.facts.docs import DocsData, LookedUp, Miss
from webken.libraries import context7
from webken.libraries.entries import Library, Package
from webken.libraries.packages import VERSION, find_package
from webken.libraries.versions import nearest_tag
from webken.model.document import Document
from webken.model.errors import Error
from webken.model.result import QUERY_CHARS
from webken.model.text import Call, printable, shorten
from webken.present.docs import list_libraries
from webken.present.docs_site import show_site_passages
from webken.present.passages import citations
from webken.tools.declaration import as_call
from webken.tools.docs import DocsArgs
from webken.tools.memory import Item, remember
from webken.tools.selection import select

_NAME_AND_VERSION = re.compile(r"(@?[\w./-]+?)(?:@|==)(v?\d[\w.+!-]*)")
_SITE = re.compile(r"https?://|localhost\b|[\w-]+(?:\.[\w-]+)+[:/]|(?:docs|www)\.[\w-]+\.|[\w.-]+\.readthedocs\.io$")


async def run(args: DocsArgs, context: Context) -> LookedUp:
    library, version = printable(args.library).strip(), args.version and args.version.strip()
    if not library:
        raise Error("bad_arguments", "web_docs needs a `library`.", "Give a package name or a docs site's URL.")
    if not library.startswith("/") and (both := _NAME_AND_VERSION.fullmatch(library)):
        library, version = both[1], version or both[2]
    if version and not VERSION.fullmatch(version):
        raise Error("bad_arguments", f"web_docs: {shorten(version, 40)!r} is not a version.", "Give one like 2.1.0.")
    lookup = _Lookup(context, args, library, printable(args.query or "").strip() or None, version or None)
    if _SITE.match(library):
        if args.via == "context7":
            raise Error("bad_arguments", "Context7 takes a name or an id, not a URL.", "Leave `via` out.")
        return await lookup.at_site(library)
    if library.startswith("/"):
        if args.via == "site" or not context7.LIBRARY_ID.fullmatch(library):
            remedy = "Give an id like /owner/repo, or a docs site's URL."
            raise Error("bad_arguments", f"{shorten(library, 80)!r} is not a site or an id that fits `via`.", remedy)
        return await lookup.by_id(library)
    return await lookup.by_name(library)


async def list_ranked(args: DocsArgs, context: Context) -> LookedUp:
    """For a toolset whose library search takes a `query` that only ranks the matches."""
    libraries = await context7.find_libraries(context, args.library, args.query)
    return await _Lookup(context, args, args.library, None, None).listing(libraries)


@dataclass
class _Lookup:
    context: Context
    args: DocsArgs
    name: str
    query: str | None
    version: str | None
    """The one that is wanted."""
    package: Package | None = None
    misses: list[Miss | Error] = field(default_factory=list)

    async def by_name(self, name: str) -> LookedUp:
        if self.context.caller.may_use.files:
            self.package = await asyncio.to_thread(find_package, self.context.cwd, name)
        if self.package:
            self.version = self.version or self.package.version
        docs_url = self.package and self.package.docs_url
        if self.args.via == "site":
            if not docs_url:
                message = f"No package installed in this project names a docs site for {shorten(name, 80)}."
                raise Error("not_found", message, "Give the docs site's URL as `library`, or leave `via` out.")
            return await self.at_site(docs_url)
        if docs_url and self.query and self.args.via == "auto" and not self.args.raw:
            try:
                found = await self.at_site(docs_url)
            except Error as error:
                self.misses.append(error)
            else:
                if found.data.markdown:
                    return found
                self.misses.append(Miss.NOTHING_ON_SITE)
        libraries = await context7.find_libraries(self.context, name, self.query)
        best = _library_named(name, self.package, libraries)
        if not (self.query and best):
            if self.query and libraries:
                self.misses.append(Miss.NO_SUCH_LIBRARY)
            return await self.listing(libraries)
        return await self._from_context7(best.id, self.query, best.versions, libraries)

    async def by_id(self, library_id: str) -> LookedUp:
        bare = context7.without_tag(library_id)
        if self.query and (bare != library_id or not self.version):
            return await self._from_context7(library_id, self.query, [], [])
        libraries = await context7.find_libraries(self.context, bare.lstrip("/"), self.query)
        if not self.query:
            return await self.listing(libraries)
        tags = next((each.versions for each in libraries if each.id.lower() == bare.lower()), [self.version or ""])
        return await self._from_context7(library_id, self.query, tags, [])

    async def at_site(self, address: str) -> LookedUp:
        # Imported here, so that asking Context7 never loads the crawler.
        from webken.libraries.site.lookup import ask_site
        from webken.reading.reader import locate

        url = locate(self.context, address)
        if isinstance(url, str):
            raise Error("bad_url", f"{shorten(address, 200)!r} is not a site's URL.", "Start it with https://.")
        answer = await ask_site(self.context, url.href, self.query, self.version)
        data = DocsData(id="", via="site", version=answer.version, site=answer.as_data())
        if answer.ranking.hits:
            # Recall keeps the passages that a reply has room for.
            show_site_passages(answer, data, self.context.caller.budget(self.args.max_chars, QUERY_CHARS))
        return replace(await self._found(data, private=answer.private), site=answer)

    async def _from_context7(self, library_id: str, query: str, tags: list[str], libraries: list[Library]) -> LookedUp:
        if self.version and (tag := nearest_tag(tags, self.version)):
            library_id += f"/{tag}"
        docs = await context7.ask_library(self.context, library_id, query, raw=self.args.raw)
        version = docs.library_id[len(context7.without_tag(docs.library_id)) + 1 :] or None
        data = DocsData(
            id="",
            via="context7",
            version=version,
            libraries=libraries,
            library_id=docs.library_id,
            markdown=docs.markdown,
            snippets=docs.snippets,
        )
        found = replace(await self._found(data), asked_id=library_id)
        if docs.markdown.strip():
            source, again = f"Context7 {docs.library_id}", Call("web_recall", {"id": data.id})
            found.selection = await select(self.context, Document(markdown=docs.markdown), source, again)
        return found

    async def listing(self, libraries: list[Library]) -> LookedUp:
        return await self._found(
            DocsData(id="", via="context7", libraries=libraries, markdown=list_libraries(libraries))
        )

    async def _found(self, data: DocsData, *, private: bool = False) -> LookedUp:
        data.package = self.package
        if data.markdown:
            name = self.query or self.args.library
            # Under the site's URL, so that recall obeys a later revocation.
            document = Document(markdown=data.markdown, title=name)
            if data.site:
                document.url, document.cited = data.site.root, citations(data.site.passages)
            data.id = await remember(
                self.context, [Item(name, document, private)], again=as_call("web_docs", self.args)
            )
        return LookedUp(data, self.name, bool(self.query), self.version, self.misses)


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
