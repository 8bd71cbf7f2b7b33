"""Hosted readers, which receive the URL and so are off until the user switches them on."""

from html import escape

from webken.context import Context
from webken.model.document import Document, Method, Reading
from webken.model.errors import Error
from webken.model.text import Quote, shorten
from webken.policy.urls import Url, try_url
from webken.reading.hosted import firecrawl, jina
from webken.reading.hosted.scrape import Scrape
from webken.reading.obstacles import obstacle_error, status_error
from webken.reading.options import ReadOptions

_NAMES = {"firecrawl": "Firecrawl", "jina": "Jina Reader"}
_LONGEST_OBSTACLE = 3000


def require_reader(context: Context, reader: str) -> None:
    if not getattr(context.settings, reader):
        remedy = f"Leave `via` out, or the user can run: webken config set {reader} true"
        raise Error("reader_off", f"{_NAMES[reader]} is switched off, since it would receive the URL.", remedy)


async def read_hosted(context: Context, url: Url, options: ReadOptions, reader: str) -> Reading:
    require_reader(context, reader)
    name = _NAMES[reader]
    await _require_public(context, url, name)
    context.caller.progress(f"Reading through {name}")
    scrape = jina.scrape if reader == "jina" else firecrawl.scrape
    page = await scrape(context, url, options)
    final = try_url(page.url or "") or url
    await context.gate.permit(final, "read")
    _require_content(page, url, name)
    return Reading(
        document=Document(markdown=page.markdown, url=final.resource, title=page.title),
        url=final.resource,
        method=Method(reader),
        status=page.status,
        notices=page.notices,
        provenance={"provider": reader, **page.provenance},
    )


async def fall_back(context: Context, url: Url, options: ReadOptions, failure: Error) -> Reading:
    """A hosted reader's reading, if the call or the user wants one after this failure. Otherwise it is raised."""
    if options.via == "firecrawl_fallback" and failure.status == 403:
        return await read_hosted(context, url, options, "firecrawl")
    reader = context.settings.reader_fallback
    is_blocked = failure.status == 403 or failure.code in ("blocked", "needs_javascript")
    if options.via != "auto" or not (is_blocked and reader and getattr(context.settings, reader)):
        raise failure
    try:
        return await read_hosted(context, url, options, reader)
    except Error as error:
        failure.message += f" {error.message}"
        raise failure from None


async def _require_public(context: Context, url: Url, name: str) -> None:
    is_private = context.gate.decide(url, "read").private
    if url.is_signed or is_private or (await context.gate.authorize(url, "read")).private:
        cause = "it holds a token or a signature" if url.is_signed else "it is a private address"
        raise Error("refused", f"{url.shown} was not sent to {name}: {cause}.", "Leave `via` out.")


def _require_content(page: Scrape, url: Url, name: str) -> None:
    """A reader reports success for whatever the site served."""
    from webken.extract.html import convert_html

    said = Quote(name, shorten(page.warning, 400)) if page.warning else None
    if page.status and page.status >= 400:
        raise status_error(url, page.status, said)
    if said or not page.markdown.strip():
        cause = "warned that the page may not be whole" if said else "found no text"
        raise Error("reader_failed", f"{url.shown} was not read: {name} {cause}.", "Use another source.", quote=said)
    if len(page.markdown) < _LONGEST_OBSTACLE:
        first, _, rest = page.markdown.strip().partition("\n")
        html = f"<title>{escape(page.title or '')}</title><h1>{escape(first.strip('# '))}</h1><p>{escape(rest)}"
        if obstacle := convert_html(html, raw=True).obstacle:
            raise obstacle_error(url, obstacle)
