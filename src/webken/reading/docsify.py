"""Docsify sites: an empty shell that draws Markdown files under `#/` routes. We read the files."""

import re
from collections import Counter
from functools import partial
from typing import NamedTuple

from msgspec import Struct, structs

from webken.context import Context
from webken.extract.text import convert_markdown
from webken.model.document import Anchor, Document, Method, Reading
from webken.model.errors import Error
from webken.passages.inline import plain
from webken.passages.layout import line_start, scan
from webken.policy.urls import Url, try_url
from webken.reading.docsify_embeds import GetFile, download_text, text_of, with_embeds
from webken.reading.docsify_links import with_targets
from webken.reading.downloads import Download, Downloads
from webken.reading.options import ReadOptions
from webken.workers.off_loop import run_off_loop

_LONGEST_SHELL = 200_000
_CONFIG = re.compile(r"\$docsify\s*=\s*\{")
_COMMENTS = re.compile(r"^[ \t]*//.*", re.MULTILINE)
_SETTING = re.compile(
    r"\b(basePath|homepage|ext|loadSidebar|loadNavbar|relativePath|routerMode|coverpage|onlyCover)"
    r"""["']?\s*:\s*(?:["'`]([^"'`\n]*)|(\w+))"""
)
_ALIASES = re.compile(r"""\balias["']?\s*:\s*\{([^{}]*)""")
_ALIAS = re.compile(r"""["']([^"'\n]{1,200})["']\s*:\s*(?:["']([^"'$\n]+)["']\s*(?:,|$))?""")
_PLAIN_PATTERN = re.compile(r"(\.\*\??)?(/[\w/.-]*)")
_STATED_ID = re.compile(r"\s:id=(\S+)")
_NOT_IN_SLUG = re.compile(r"""<[^<>]*>|[\u2000-\u206f\u2e00-\u2e7f\\'!"#$%&()*+,./:;<=>?@\[\]^`{|}~]""")
_HTML_ANCHOR = re.compile(r"""<a\s+(?:id|name)=["']?([^"'\s>]+)[^>]{0,200}>(?:</a>\s*\n)?""")


class Alias(Struct):
    """It sends routes to another file. A site's own pattern is never run."""

    pattern: str
    target: str
    """Empty when it is not plain text."""

    @property
    def is_plain(self) -> bool:
        return bool(self.target and _PLAIN_PATTERN.fullmatch(self.pattern))

    def may_match(self, route: str) -> bool:
        if plain_pattern := _PLAIN_PATTERN.fullmatch(self.pattern):
            any_folder, path = plain_pattern.groups()
            return route.endswith(path) if any_folder else route == path
        return all(word in route for word in re.findall(r"[\w-]{2,}", self.pattern))


class Docsify(Struct):
    """A site's settings, as far as they say where its files are."""

    shell: str
    base: str
    homepage: str
    extension: str
    menus: list[str]
    """The files of its sidebar and navigation bar."""
    relative_links: bool
    aliases: list[Alias]
    home: str
    """The route that shows its homepage: `README` when a cover page fills the first screen alone."""
    cover: str = ""
    """The file of its cover page."""

    @property
    def cover_page(self) -> str:
        return f"{self.shell}#/"

    def page_at(self, route: str) -> str:
        path = route.lstrip("!/").partition("?")[0].partition("#")[0].removesuffix(self.extension)
        return f"{self.shell}#/{re.sub(r'(?:^|(?<=/))README$', '', path) or self.home}"

    def source_of(self, page: str) -> Url | None:
        """None when only the browser can tell."""
        if self.home and page == self.cover_page:
            return try_url(self.cover, self.base)
        path = f"/{page.partition('#/')[2]}"
        if alias := next((each for each in self.aliases if each.may_match(path)), None):
            path = alias.target
            if not alias.is_plain or any(each.may_match(path) for each in self.aliases if each is not alias):
                return None
        name = f"{path}README" if path.endswith("/") else path
        file = name if name.endswith((".html", self.extension)) else name + self.extension
        if file == f"/README{self.extension}":
            return try_url(self.homepage, self.base)
        return try_url(file if alias and "//" in file else f"./{file.lstrip('/')}", self.base)

    def embedded_file(self, target: str, page: str) -> Url | None:
        """Docsify joins any path, even one with a leading slash, to the route's folder."""
        if ":" in target or target.startswith("//"):
            return try_url(target, self.base)
        folder = page.partition("#/")[2].rpartition("/")[0]
        return try_url(re.sub("/+", "/", f"./{folder}/{target}"), self.base)

    def menu_of(self, folder: str) -> Url | None:
        return try_url(f"./{folder}{self.menus[0]}", self.base) if self.menus else None

    def linked_page(self, target: str, page: str) -> str | None:
        """The page that a link in this page's Markdown leads to, if it is one of the site's."""
        target = re.sub("^#/", "/", target.removeprefix(f"{self.shell}#"))
        if not target or target.startswith(("#", "?", "//")) or ":" in target.partition("?")[0]:
            return None
        start = page.partition("#/")[2] if self.relative_links or target.startswith("../") else ""
        url = try_url(target, f"http://routes.invalid/{start}")
        if not url or re.search(r"\.[a-z]{1,5}$", url.path.removesuffix(self.extension)):
            return None
        return self.page_at(url.path)

    def link_target(self, target: str, page: str) -> str:
        """As the browser shows it: `care.md#how` is `#/care?id=how`."""
        path, _, place = target.replace("?id=", "#").partition("#")
        if target.startswith("#/") or not (linked := self.linked_page(path, page) if path else page):
            return target
        return linked.removeprefix(self.shell) + (f"?id={place}" if place else "")

    def image_target(self, target: str, page: str) -> str:
        url = None if ":" in target else self.embedded_file(target, page)
        return url.href if url else target


class DrawnPage(NamedTuple):
    document: Document
    has_embeds: bool
    """So it can change while its own file stays the same."""
    private: bool


def docsify_of(shell: Download) -> Docsify | None:
    """None for any other page, and for settings that a script works out as it runs."""
    text = shell.body[:_LONGEST_SHELL].decode(errors="replace")
    if not (start := _CONFIG.search(text)):
        return None
    config = _COMMENTS.sub("", text[start.end() :].partition("</script>")[0])
    settings: dict[str, str] = {}
    for name, quoted, bare in _SETTING.findall(config):
        if bare not in ("", "true", "false") and name in ("basePath", "homepage", "ext"):
            return None
        settings.setdefault(name, quoted or bare)
    base = try_url(f"{(settings.get('basePath') or '.').rstrip('/')}/", shell.url)
    if not base or settings.get("routerMode", "hash") != "hash":
        return None
    extension = settings.get("ext", ".md")
    menus = []
    for name, usual in (("loadSidebar", "_sidebar"), ("loadNavbar", "_navbar")):
        if (menu := settings.get(name, "false")) != "false":
            menus.append(usual + extension if menu == "true" else menu.lstrip("/"))
    aliases = _ALIAS.findall(listed[1]) if (listed := _ALIASES.search(config)) else []
    cover = settings.get("coverpage", "false")
    cover = {"false": "", "true": f"_coverpage{extension}"}.get(cover, cover.lstrip("/"))
    is_covered = settings.get("onlyCover") == "true" and cover
    return Docsify(
        shell=shell.url,
        base=base.href,
        homepage=settings.get("homepage", f"README{extension}").lstrip("/"),
        extension=extension,
        menus=menus,
        relative_links=settings.get("relativePath") == "true",
        aliases=[Alias(*each) for each in aliases],
        home="README" if is_covered else "",
        cover=cover,
    )


async def read_docsify(context: Context, shell: Download, route: str, options: ReadOptions) -> Reading | None:
    """None when the file is not to be had, which leaves the page to the browser."""
    site = docsify_of(shell)
    if not site:
        return None
    page = site.cover_page if route.partition("?")[0] == "/" else site.page_at(route)
    if not (source := site.source_of(page)):
        return None
    # The shell chose this address, so it gets no prompt.
    downloads = Downloads(context, source, ask=False)
    try:
        download = await downloads.get(fresh=options.fresh)
    except Error:
        return None
    if download.private_address and not shell.private_address:
        return None
    context = context.led_by(public=download.from_public)

    async def get_embedded(url: Url) -> Download:
        embedded = Downloads(context, url, ask=False)
        file = await embedded.get(fresh=options.fresh)
        if file.status == 200:
            await embedded.keep(file)
        return file

    if not (drawn := await draw_page(site, download, page, get_embedded)):
        return None
    await downloads.keep(download)
    return Reading(
        document=drawn.document,
        url=page,
        method=Method.MARKDOWN_TWIN,
        twin=source.shown,
        private=shell.private or drawn.private,
        age=download.age,
        status=download.status,
        content_type=download.headers.get("content-type"),
        size=len(download.body),
    )


async def draw_page(site: Docsify, source: Download, page: str, get: GetFile) -> DrawnPage | None:
    """With the files that it embeds. None when the answer is no Markdown."""
    if not (decoded := await text_of(source)):
        return None
    expanded = await with_embeds(decoded.text, lambda target: site.embedded_file(target, page), get)
    document = await run_off_loop(len(expanded.markdown), _convert, site, expanded.markdown, page)
    if document.obstacle or not document.markdown.strip():
        return None
    has_cover = bool(site.cover) and page == site.cover_page and not site.home
    if cover := await download_text(try_url(site.cover, site.base), get) if has_cover else None:
        document = _below(await run_off_loop(len(cover.text), _convert, site, cover.text, page), document)
    private = source.private or expanded.private or bool(cover and cover.private)
    return DrawnPage(structs.replace(document, undecoded=decoded.undecoded), expanded.has_embeds or has_cover, private)


def _below(cover: Document, home: Document) -> Document:
    """The cover's headings get no anchors: it is the top of the page, and the homepage may have the same ones."""
    opening = f"{cover.markdown.strip()}\n\n"
    anchors = [Anchor(each.name, each.start + len(opening)) for each in home.anchors]
    return structs.replace(home, markdown=opening + home.markdown, anchors=anchors, has_all_anchors=True)


def _convert(site: Docsify, text: str, page: str) -> Document:
    """With the links and anchors that Docsify gives, so that a citation opens at its place."""
    text = with_targets(text, partial(site.link_target, page=page), partial(site.image_target, page=page))
    document = convert_markdown(text, url=page)
    markdown, uses = document.markdown, Counter[str]()
    anchors = [Anchor(found[1], line_start(markdown, found.end())) for found in _HTML_ANCHOR.finditer(markdown)]
    for heading in scan(markdown).headings:
        name = _slug(stated[1] if (stated := _STATED_ID.search(heading.text)) else plain(heading.text))
        anchors.append(Anchor(f"{name}-{uses[name]}" if uses[name] else name, heading.start))
        uses[name] += 1
    return structs.replace(document, anchors=sorted(anchors, key=lambda anchor: anchor.start))


def _slug(title: str) -> str:
    words = _NOT_IN_SLUG.sub("", title.replace("{docsify-ignore}", "").replace("{docsify-ignore-all}", "")).strip()
    return re.sub(r"^(?=\d)", "_", re.sub(r"[\s-]+", "-", words.lower()))
