"""Reading a URL directly, in the best form that its site offers."""

from msgspec import structs

from webken.context import Context
from webken.model.document import Reading
from webken.model.errors import Error
from webken.policy.caching import Caching
from webken.policy.redirects import MAX_REDIRECTS, redirect_target, too_many_redirects
from webken.policy.urls import Url, parse_url
from webken.reading.conversion import read_bytes
from webken.reading.downloads import Download, Downloads
from webken.reading.markdown_forms import markdown_form
from webken.reading.obstacles import download_error, obstacle_error
from webken.reading.options import ReadOptions


async def read_page(context: Context, url: Url, options: ReadOptions) -> Reading:
    """Docs on a static host redirect with a refresh, so that is followed as any redirect is."""
    target, private = url, False
    for _ in range(MAX_REDIRECTS + 1):
        reading = await _read_at(context, target, options, private)
        if options.raw or not reading.document.moved_to:
            return reading
        target, private = redirect_target(parse_url(reading.url), reading.document.moved_to), reading.private
    raise too_many_redirects(url)


async def _read_at(context: Context, url: Url, options: ReadOptions, private: bool) -> Reading:
    """`private` says that the way here was, and so this is too."""
    downloads = Downloads(context, url, html=options.html)
    download = await downloads.get(fresh=options.fresh)
    if private:
        download = structs.replace(download, caching=Caching(no_store=True))
    try:
        reading = await read_download(context, download, options)
    except Error as error:
        # A PDF that needs a password or other pages is still the right file.
        if error.status:
            await downloads.forget()
        raise
    await downloads.keep(download)
    return reading


async def read_download(context: Context, download: Download, options: ReadOptions) -> Reading:
    final = parse_url(download.url)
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
    if reading.document.kind == "html" and not (options.raw or options.html):
        reading = await markdown_form(context, reading, download, fresh=options.fresh) or reading
    if obstacle := reading.document.obstacle:
        raise obstacle_error(final, obstacle, download.status)
    return reading
