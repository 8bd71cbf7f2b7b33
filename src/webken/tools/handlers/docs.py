"""web_docs: choose between a library's own site and Context7, and say which version answered."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass, field

import msgspec

from webken.context import Context
from webken.libraries import context7
from webken.libraries.entries import Library, Package
from webken.libraries.packages import VERSION, find_package
from webken.libraries.versions import covers, nearest_tag, site_of_version
from webken.model.document import Document
from webken.model.errors import Error
from webken.model.result import Budget, Part, Reply
from webken.model.text import Call, Quote, printable, shorten
from webken.tools.docs import DocsArgs, DocsData
from webken.tools.excerpts import QUERY_CHARS, excerpt
from webken.tools.remembering import ID_LENGTH, Item, remember

_LISTED = 10
_OTHERS_NAMED = 3
_NAME_AND_VERSION = re.compile(r"(@?[\w./-]+?)(?:@|==)(v?\d[\w.+!-]*)")
_SITE = re.compile(r"https?://|localhost\b|[\w-]+(?:\.[\w-]+)+[:/]|(?:docs|www)\.[\w-]+\.|[\w.-]+\.readthedocs\.io$")
_ID_LINE = f"id: {'x' * ID_LENGTH}"


async def run(args: DocsArgs, context: Context) -> Reply[DocsData]:
    library, version = printable(args.library).strip(), args.version and args.version.strip()
    if not library:
        raise Error("bad_arguments", "web_docs needs a `library`.", "Give a package name or a docs site's URL.")
    if not library.startswith("/") and (both := _NAME_AND_VERSION.fullmatch(library)):
        library, version = both[1], version or both[2]
    if version and not VERSION.fullmatch(version):
        raise Error("bad_arguments", f"web_docs: {shorten(version, 40)!r} is not a version.", "Give one like 2.1.0.")
    lookup = _Lookup(context, args, printable(args.query or "").strip() or None, version or None)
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


async def list_ranked(args: DocsArgs, context: Context) -> Reply[DocsData]:
    """For a toolset whose library search takes a `query` that only ranks the matches."""
    return _Lookup(context, args, None, None).listing(await context7.find_libraries(context, args.library, args.query))


@dataclass
class _Lookup:
    context: Context
    args: DocsArgs
    query: str | None
    version: str | None
    """The one that is wanted."""
    package: Package | None = None
    notes: list[Part] = field(default_factory=list)

    async def by_name(self, name: str) -> Reply[DocsData]:
        if self.context.caller.may_use.files:
            self.package = await asyncio.to_thread(find_package, self.context.cwd, name)
        if self.package:
            self.notes.append(f"This project uses {name} {self.package.version}.")
            self.version = self.version or self.package.version
        docs_url = self.package and self.package.docs_url
        if self.args.via == "site":
            if not docs_url:
                message = f"No package installed in this project names a docs site for {shorten(name, 80)}."
                raise Error("not_found", message, "Give the docs site's URL as `library`, or leave `via` out.")
            return await self.at_site(docs_url)
        if docs_url and self.query and self.args.via == "auto" and not self.args.raw:
            try:
                reply = await self.at_site(docs_url)
            except Error as error:
                self.notes.append(f"Its own docs site did not answer: {error.message}")
            else:
                if reply.data.markdown:
                    return reply
                self.notes.append("Nothing on its own docs site matches.")
        libraries = await context7.find_libraries(self.context, name, self.query)
        best = _library_named(name, self.package, libraries)
        if not (self.query and best):
            self.notes += ["None of Context7's libraries is plainly that one."] * bool(self.query and libraries)
            return self.listing(libraries)
        if others := [each.id for each in libraries if each is not best][:_OTHERS_NAMED]:
            self.notes.append(f"Other libraries of that name: {', '.join(others)}.")
        return await self._from_context7(best.id, self.query, best.versions, libraries)

    async def by_id(self, library_id: str) -> Reply[DocsData]:
        bare = context7.without_tag(library_id)
        if self.query and (bare != library_id or not self.version):
            return await self._from_context7(library_id, self.query, [], [])
        libraries = await context7.find_libraries(self.context, bare.lstrip("/"), self.query)
        if not self.query:
            return self.listing(libraries)
        tags = next((each.versions for each in libraries if each.id.lower() == bare.lower()), [self.version or ""])
        return await self._from_context7(library_id, self.query, tags, [])

    async def at_site(self, address: str) -> Reply[DocsData]:
        # Imported here, so that asking Context7 never loads the crawler.
        from webken.libraries.site.lookup import ask_site
        from webken.reading.reader import locate
        from webken.tools.answers import as_markdown
        from webken.tools.site_answers import show_site

        url = locate(self.context, address)
        if isinstance(url, str):
            raise Error("bad_url", f"{shorten(address, 200)!r} is not a site's URL.", "Start it with https://.")
        root, named = await site_of_version(self.context, url.href, self.version) if self.version else (url.href, None)
        answer = await ask_site(self.context, root, self.query)
        version = named or answer.version
        notes = [*self.notes, self._on_version(version, "The site's docs")]
        parts, site = show_site(answer, self._budget.less(*notes, _ID_LINE), self.context.caller.spell)
        data = DocsData(id="", via="site", version=version, markdown=as_markdown(site.passages), site=site)
        return self._reply([*notes, *parts], data, private=answer.private)

    async def _from_context7(
        self, library_id: str, query: str, tags: list[str], libraries: list[Library]
    ) -> Reply[DocsData]:
        if self.version and (tag := nearest_tag(tags, self.version)):
            library_id += f"/{tag}"
        docs = await context7.ask_library(self.context, library_id, query, raw=self.args.raw)
        version = docs.library_id[len(context7.without_tag(docs.library_id)) + 1 :] or None
        moved = f", to which {library_id} has moved" * (docs.library_id != library_id)
        notes = [*self.notes, f"From Context7's {docs.library_id}{moved}.", self._on_version(version, "These docs")]
        data = DocsData(
            id="",
            via="context7",
            version=version,
            libraries=libraries,
            library_id=docs.library_id,
            markdown=docs.markdown,
            snippets=docs.snippets,
        )
        if not docs.markdown.strip():
            return self._reply([*notes, "Nothing there matches the query. Try other words."], data)
        self._remember(data, private=False)
        shown = excerpt(
            Document(markdown=docs.markdown),
            source=f"Context7 {docs.library_id}",
            budget=self._budget.less(*notes, _ID_LINE),
            again=Call("web_recall", {"id": data.id}),
            spell=self.context.caller.spell,
        )
        data.next_offset = shown.next_offset
        return self._reply([*notes, *shown.parts], data)

    def listing(self, libraries: list[Library]) -> Reply[DocsData]:
        rows = [_row(each) for each in libraries]
        data = DocsData(id="", via="context7", libraries=libraries, markdown="\n".join(rows))
        if not libraries:
            none = "Context7 has no library of that name. Give its docs site's URL as `library`."
            return self._reply([*self.notes, none], data)
        hint = f"Ask one: {self.context.caller.spell(Call('web_docs', {'library': libraries[0].id, 'query': '...'}))}"
        room = self._budget.less(*self.notes, "The first 10 of 1000 libraries:", hint, _ID_LINE, Quote("Context7", ""))
        shown = rows[:_LISTED]
        while len(shown) > 1 and not room.holds("\n".join(shown)):
            shown.pop()
        count = f"The first {len(shown)} of {len(rows)} libraries:" if shown != rows else "Matching libraries:"
        return self._reply([*self.notes, count, Quote("Context7", "\n".join(shown)), hint], data)

    @property
    def _budget(self) -> Budget:
        return self.context.budget_or(QUERY_CHARS) if self.query else self.context.budget

    def _on_version(self, answering: str | None, subject: str) -> str:
        if not self.version:
            return f"{subject} are for version {answering}." if answering else ""
        if answering and covers(answering, self.version):
            return f"{subject} are for version {answering}."
        if answering:
            return f"Warning: {subject.lower()} are for version {answering}, not {self.version}."
        return f"Warning: no docs for {self.version} were found. {subject} are the current ones, and may differ."

    def _remember(self, data: DocsData, *, private: bool) -> None:
        given = msgspec.to_builtins(self.args)
        again = Call("web_docs", {name: value for name, value in given.items() if name not in ("max_chars", "timeout")})
        name = self.query or self.args.library
        # Under the site's URL, so that recall obeys a later revocation.
        document = Document(markdown=data.markdown, title=name, url=data.site.root if data.site else None)
        data.id = remember(self.context, [Item(name, document, private)], again=again)

    def _reply(self, parts: list[Part], data: DocsData, *, private: bool = False) -> Reply[DocsData]:
        if data.markdown and not data.id:
            self._remember(data, private=private)
        data.package = self.package
        return Reply([*parts, data.id and f"id: {data.id}"], data)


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


def _row(library: Library) -> str:
    figures = {"trust": library.trust_score, "benchmark": library.benchmark_score, "snippets": library.snippet_count}
    facts = [f"{name} {value:g}" for name, value in figures.items() if value is not None]
    if library.versions:
        facts.append(f"versions {shorten(' '.join(library.versions), 100)}")
    about = shorten(f"{library.name}: {library.description}".removesuffix(": "), 160)
    return f"- {library.id} {about}" + f" ({', '.join(facts)})" * bool(facts)
