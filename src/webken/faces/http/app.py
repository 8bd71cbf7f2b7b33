"""The server's routes. Replies have the shape that web-access-kit's clients expect."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager
from typing import Any

import msgspec
from mcp.server.streamable_http import MCP_SESSION_ID_HEADER
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from webken import __version__
from webken.faces.http.guard import Door, Guard, refusal
from webken.faces.http.mcp_route import McpRoute
from webken.faces.http.offers import served_tools
from webken.faces.http.openapi import describe
from webken.faces.http.relay import READ
from webken.faces.http.visitors import Visitors
from webken.faces.offering import find_offer
from webken.model.caller import VISITOR, Caller
from webken.model.errors import Error
from webken.model.result import Result
from webken.store.settings import Settings

_CALLER = Caller(may_use=VISITOR)
_STATUSES = {"unknown_tool": 404, "busy": 429}


def build_app(settings: Settings) -> ASGIApp:
    prefix, offers, visitors = settings.serve_prefix, served_tools(settings), Visitors()
    mcp = McpRoute(visitors, offers, _CALLER)

    async def health(_: Request) -> Response:
        endpoints = {offer.name: f"{prefix}/tools/{offer.name}" for offer in offers}
        about = {"name": "webken", "version": __version__, "mcpEndpoint": f"{prefix}/mcp"}
        return JSONResponse({"status": "ok", **about, "directToolEndpoints": endpoints})

    async def openapi(_: Request) -> Response:
        return JSONResponse(describe(offers, prefix, needs_token=bool(settings.server_token)))

    async def call_tool(request: Request) -> Response:
        def run(arguments: dict[str, Any]) -> Awaitable[Result[Any]]:
            offer = find_offer(offers, request.path_params["name"])
            return visitors.run(offer, arguments, _CALLER, request.headers.get(MCP_SESSION_ID_HEADER))

        return await _reply(request, run)

    async def read(request: Request) -> Response:
        find_offer(offers, "web_fetch")
        return await _reply(request, lambda arguments: visitors.shared.run(READ, arguments, _CALLER))

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        async with aclosing(visitors), mcp.manager.run():
            yield

    routes = [
        Route(f"{prefix}/tools/{{name}}", call_tool, methods=["POST"]),
        Route(f"{prefix}/mcp", mcp),
        Route(f"{prefix}/read", read, methods=["POST"]),
        Route(f"{prefix}/health", health),
        Route(f"{prefix}/openapi.json", openapi),
    ]
    app = Starlette(routes=routes, lifespan=lifespan, exception_handlers={HTTPException: _no_route, Error: _failure})
    door = Door(
        settings.serve_host, settings.serve_names, settings.server_token, settings.serve_max_calls, f"{prefix}/health"
    )
    return Guard(app, door)


async def _reply(request: Request, run: Callable[[dict[str, Any]], Awaitable[Result[Any]]]) -> Response:
    try:
        arguments = msgspec.json.decode(await request.body() or b"{}", type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Error("bad_arguments", f"The body must be a JSON object of arguments: {error}.") from None
    result = await run(arguments)
    images = [{"type": "image", "data": image.data, "mimeType": image.media_type} for image in result.images]
    reply = {"content": [{"type": "text", "text": result.text}, *images], "details": result.data}
    return Response(
        msgspec.json.encode(reply | {"isError": True} if result.failed else reply), 200, None, "application/json"
    )


async def _failure(_: Request, error: Exception) -> Response:
    assert isinstance(error, Error)
    return JSONResponse(
        {"error": error.explain(), **error.as_data(), "quote": error.quote}, _STATUSES.get(error.code, 400)
    )


async def _no_route(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return refusal(error.status_code, error.detail, error.headers)
