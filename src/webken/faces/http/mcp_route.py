"""MCP over Streamable HTTP.

The SDK runs without sessions, so that a client that never initializes is served too. One that does gets a visitor's
handle as its session id.
"""

from collections.abc import Mapping
from typing import Any

from mcp.server.streamable_http import MCP_SESSION_ID_HEADER
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from webken.faces.http.guard import refusal
from webken.faces.http.visitors import Visitors
from webken.faces.mcp.server import Request, build_server
from webken.faces.offering import Offer
from webken.model.caller import Caller
from webken.model.result import Result


class McpRoute:
    def __init__(self, visitors: Visitors, offers: list[Offer], caller: Caller) -> None:
        self._visitors = visitors
        server = build_server(self._run, caller, lambda: offers)
        self.manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        handle = headers.get(MCP_SESSION_ID_HEADER)
        if handle is not None and not self._visitors.issued(handle):
            return await refusal(404, "That session is unknown. Initialize again.")(scope, receive, send)
        if handle and scope["method"] == "DELETE":
            await self._visitors.end(handle)
            return await Response()(scope, receive, send)

        async def send_with_handle(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)[MCP_SESSION_ID_HEADER] = self._visitors.new_handle()
            await send(message)

        # Every request but `initialize` names its revision.
        is_opening = not handle and "mcp-protocol-version" not in headers
        return await self.manager.handle_request(scope, receive, send_with_handle if is_opening else send)

    async def _run(self, request: Request, offer: Offer, arguments: Mapping[str, Any], caller: Caller) -> Result[Any]:
        handle = request.request.headers.get(MCP_SESSION_ID_HEADER) if request.request else None
        return await self._visitors.run(offer, arguments, caller, handle)
