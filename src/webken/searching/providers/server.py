"""The user's own `webken serve`, which searches with its own providers."""

from msgspec import Struct

from webken.context import Context
from webken.net.own_server import call_own_server
from webken.searching.findings import Search
from webken.searching.provider import Answer, Provider
from webken.searching.request import Request

_TRAVEL_SECONDS = 1


class _Details(Struct):
    searches: list[Search]


async def _search(context: Context, request: Request) -> Answer:
    freshness = request.freshness
    arguments = {
        "query": request.query,
        "goal": request.goal,
        "max_results": request.size,
        "freshness": freshness and (freshness.period or f"{freshness.first}to{freshness.last}"),
        "domains": [str(domain) for domain in request.domains],
        "timeout": request.timeout and max(request.timeout - _TRAVEL_SECONDS, request.timeout / 2),
    }
    found = (await call_own_server(context.http, "tools/web_search", arguments, _Details)).searches[0]
    return Answer(found.sources, found.synthesis, [f"The server asked {found.provider}.", *found.notes])


PROVIDER = Provider(
    name="the user's server",
    search=_search,
    account=lambda settings: settings.server_url,
    setup="The user can check `server_url` and `server_token`.",
    applies=frozenset({"goal", "period", "dates"}),
    # It may search through agy.
    seconds=lambda settings: settings.agy_timeout,
)
