"""Reading a page after its scripts have run."""

from msgspec import Struct, structs

from webken.browsing.render import render_page
from webken.context import Context
from webken.model.document import Method, Reading
from webken.model.errors import Error
from webken.net.https_first import first_form
from webken.policy.urls import Url, parse_url
from webken.reading.cached import CacheSlot, Stored
from webken.reading.conversion import read_bytes
from webken.reading.obstacles import obstacle_error, status_error
from webken.reading.options import ReadOptions


class _Rendering(Struct):
    html: bytes
    url: str
    status: int | None


async def read_rendered(context: Context, url: Url, options: ReadOptions) -> Reading:
    await context.gate.permit(first_form(context.gate, url), "read")
    slot = CacheSlot(context, f"rendered {url.href}", Stored[_Rendering])
    stored = None if options.fresh else await slot.load()
    if stored and slot.is_fresh(stored):
        await context.gate.permit(parse_url(stored.value.url), "read")
        return structs.replace(await _read(context, stored.value, options, private=False), age=stored.age)

    context.caller.progress(f"Rendering {url.shown}")
    page = await render_page(context, url)
    rendering = _Rendering(page.html.encode(errors="replace"), parse_url(page.url).href, page.status)
    is_signed = url.is_signed or parse_url(page.url).is_signed
    private = page.private or is_signed or page.caching.no_store or page.caching.personal
    reading = await _read(context, rendering, options, private=private)
    if private:
        await slot.forget()
    elif not options.crawling:
        await slot.keep(rendering, private=False, lifetime=page.caching.lifetime)
    return reading


async def _read(context: Context, rendering: _Rendering, options: ReadOptions, *, private: bool) -> Reading:
    final, content_type = parse_url(rendering.url), "text/html; charset=utf-8"
    reading = await read_bytes(
        context, rendering.html, url=final.resource, content_type=content_type, private=private, options=options
    )
    obstacle = reading.document.obstacle
    if (rendering.status or 0) >= 400 and obstacle != "challenge":
        raise status_error(final, rendering.status or 0)
    if obstacle == "empty_shell":
        message = f"{final.shown} was not read: it shows no text even after its scripts have run."
        raise Error("empty", message, "Look at it, and at its console and network logs, with web_browser.")
    if obstacle:
        raise obstacle_error(final, obstacle, rendering.status)
    return structs.replace(reading, method=Method.RENDERED, status=rendering.status)
