"""Reading a page after its scripts have run."""

import re

from msgspec import Struct, structs

from webken.context import Context
from webken.model.document import Method, Reading
from webken.model.errors import Error
from webken.net.https_first import first_form
from webken.policy.urls import Url, parse_url
from webken.reading.cached import CacheSlot, Stored
from webken.reading.conversion import read_bytes
from webken.reading.obstacles import obstacle_error, status_error
from webken.reading.options import ReadOptions

_STORYBOOK_PAGE = re.compile(r"(?:^|&)path=(?:/|%2F)(docs|story)(?:/|%2F)([^&/]+--[^&/]+)", re.IGNORECASE)
_STORYBOOK_DRAWN = ".sbdocs, :is(#storybook-root, #root) > *, .sb-show-errordisplay, .sb-show-nopreview"


class Rendering(Struct):
    html: bytes
    url: str
    status: int | None
    private: bool
    lifetime: float | None


async def read_rendered(context: Context, url: Url, options: ReadOptions) -> Reading:
    _require_renderer(context)
    await context.gate.permit(first_form(context.gate, url), "read")
    slot = CacheSlot(context, f"rendered {url.href}", Stored[Rendering])
    stored = None if options.fresh else await slot.load()
    if stored and slot.is_fresh(stored):
        await context.gate.permit(parse_url(stored.value.url), "read")
        return structs.replace(await read_rendering(context, stored.value, options), age=stored.age)

    rendering = await render(context, url)
    reading = await read_rendering(context, rendering, options)
    if rendering.private:
        await slot.forget()
    else:
        await slot.keep(rendering, private=False, lifetime=rendering.lifetime)
    return reading


async def render(context: Context, url: Url) -> Rendering:
    """Past the cache."""
    from webken.browsing.render import render_page

    _require_renderer(context)
    context.caller.progress(f"Rendering {url.shown}")
    frame = _storybook_frame(url)
    page = await render_page(context, frame or url, _STORYBOOK_DRAWN if frame else None)
    shown = url if frame else parse_url(page.url)
    # Storybook's own address leads on to its first page.
    if not frame and _storybook_frame(shown):
        first = await render(context, shown)
        return structs.replace(first, private=first.private or page.private or url.is_signed)
    private = page.private or url.is_signed or shown.is_signed or not page.caching.is_shared
    return Rendering(page.html.encode(errors="replace"), shown.href, page.status, private, page.caching.lifetime)


async def read_rendering(context: Context, rendering: Rendering, options: ReadOptions) -> Reading:
    final, content_type = parse_url(rendering.url), "text/html; charset=utf-8"
    reading = await read_bytes(
        context, rendering.html, url=final.page, content_type=content_type, private=rendering.private, options=options
    )
    obstacle = reading.document.obstacle
    is_wall = obstacle == "challenge" or (obstacle == "login" and rendering.status in (401, 403))
    if (rendering.status or 0) >= 400 and not is_wall:
        raise status_error(final, rendering.status or 0)
    if obstacle == "empty_shell":
        message = f"{final.shown} was not read: it shows no text even after its scripts have run."
        raise Error("empty", message, "Look at it, and at its console and network logs, with web_browser.")
    if obstacle:
        raise obstacle_error(final, obstacle, rendering.status)
    return structs.replace(reading, method=Method.RENDERED, status=rendering.status)


def _storybook_frame(url: Url) -> Url | None:
    """A Storybook page is only its menus. What it documents is in a frame, which has an address of its own."""
    found = _STORYBOOK_PAGE.search(url.query)
    return parse_url(f"iframe.html?id={found[2]}&viewMode={found[1]}", url.href) if found else None


def _require_renderer(context: Context) -> None:
    if not (context.caller.may_use.renderer or context.settings.serve_browser):
        raise Error("no_browser", "This server renders no pages.", "Its operator can turn `serve_browser` on.")
