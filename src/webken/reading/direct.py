"""Reading a URL directly, in the best form that its site offers."""

from msgspec import structs

from webken.context import Context
from webken.model.document import Document, Reading
from webken.model.errors import Error
from webken.policy.caching import Caching
from webken.policy.redirects import MAX_REDIRECTS, redirect_target, too_many_redirects
from webken.policy.urls import Url, parse_url
from webken.reading.api_pages import spec_behind
from webken.reading.conversion import read_bytes
from webken.reading.downloads import Download, Downloads
from webken.reading.markdown_forms import markdown_form
from webken.reading.obstacles import download_error, obstacle_error
from webken.reading.options import ReadOptions

_LONGEST_PLACEHOLDER = 500


async def read_page(context: Context, url: Url, options: ReadOptions) -> Reading:
    """Docs on a static host redirect with a refresh, so that is followed as any redirect is."""
    target, private = url, False
    for _ in range(MAX_REDIRECTS + 1):
        reading, from_public = await _read_at(context, target, options, private)
        if options.raw or not reading.document.moved_to:
            return reading
        target, private = redirect_target(parse_url(reading.url), reading.document.moved_to), reading.private
        context = context.led_by(public=from_public)
    raise too_many_redirects(url)


async def _read_at(context: Context, url: Url, options: ReadOptions, private: bool) -> tuple[Reading, bool]:
    """Also whether a public server gave it. `private` says that the way here was, and so this is too."""
    downloads = Downloads(context, url, html=options.html)
    download = await downloads.get(fresh=options.fresh)
    if private:
        download = structs.replace(download, caching=Caching(no_store=True))
    try:
        reading = await read_download(context, download, options, url.route)
    except Error as error:
        # A PDF that needs a password or other pages is still the right file.
        if error.status:
            await downloads.forget()
        raise
    await downloads.keep(download)
    return reading, download.from_public


async def read_download(context: Context, download: Download, options: ReadOptions, route: str = "") -> Reading:
    """`route` is the `#/route` that was asked for, which the server never sees."""
    final, context = parse_url(download.url), context.led_by(public=download.from_public)
    if not 200 <= download.status < 300:
        raise await download_error(final, download)
    reading = await read_bytes(
        context,
        download.body,
        url=download.url,
        content_type=download.headers.get("content-type"),
        private=download.private,
        options=options,
        digest=download.digest,
    )
    reading = structs.replace(reading, status=download.status, age=download.age)
    if reading.document.moved_to:
        return reading
    is_page = reading.document.kind == "html" and not (options.raw or reading.document.members)
    if is_page and (spec := await spec_behind(context, reading, download, options)):
        return spec
    if is_page and _may_be_app(reading.document):
        from webken.reading.docsify import read_docsify

        if source := await read_docsify(context, download, route, options):
            return source
    if _is_drawn_by_scripts(route, reading.document, download):
        raise obstacle_error(parse_url(f"#{route}", download.url), "empty_shell", download.status)
    if is_page and not options.html:
        reading = await markdown_form(context, reading, download, fresh=options.fresh) or reading
    if obstacle := reading.document.obstacle:
        raise obstacle_error(final, obstacle, download.status)
    return reading


def _may_be_app(page: Document) -> bool:
    return page.obstacle in (None, "empty_shell") and len(page.markdown) < _LONGEST_PLACEHOLDER


def _is_drawn_by_scripts(route: str, page: Document, download: Download) -> bool:
    """What the server sends for every route is at best the app's first page."""
    if not route.strip("!/") or page.kind != "html" or page.obstacle not in (None, "empty_shell"):
        return False
    return b"<script" in download.body and all(anchor.name != route for anchor in page.anchors)
