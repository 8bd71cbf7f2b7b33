"""Reading a public page through the user's own `webken serve`. Permissions and the rest of the call stay here."""

from msgspec import structs

from webken.context import Context
from webken.model.document import Reading
from webken.model.errors import Error
from webken.net.https_first import first_form
from webken.net.own_server import call_own_server
from webken.policy.urls import Url, parse_url
from webken.reading.options import ReadOptions

_TRAVEL_SECONDS = 0.5


async def read_through_server(context: Context, url: Url, options: ReadOptions) -> Reading | None:
    """None for what must be read from this machine."""
    if context.caller.password is not None or not await goes_through_server(context, url):
        return None
    arguments = {
        "url": url.href,
        **{name: getattr(options, name) for name in ("raw", "abs_links", "fresh", "pages", "section", "html")},
        # Sent only when set, since an older server would refuse the name.
        **({"as_pictures": True} if options.as_pictures else {}),
        "timeout": max(context.deadline.remaining - _TRAVEL_SECONDS, _TRAVEL_SECONDS),
    }
    reading = await call_own_server(context.http, "read", arguments, Reading)
    # The server followed the redirects, under its own rules.
    await context.gate.permit(parse_url(reading.url), "read")
    return structs.replace(reading, forwarded=True)


async def goes_through_server(context: Context, url: Url) -> bool:
    return context.caller.forwards and bool(context.settings.server_url) and not await _is_private(context, url)


async def _is_private(context: Context, url: Url) -> bool:
    """Raises unless the URL is allowed."""
    try:
        route = await context.gate.authorize(first_form(context.gate, url), "read")
    except Error as error:
        # The server may have a way out that this machine lacks.
        if error.code != "dns":
            raise
        return context.gate.decide(url, "read").private
    return route.private
