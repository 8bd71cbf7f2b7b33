"""MCP over Streamable HTTP.

The SDK runs without sessions, so that a client that never initializes is served too. One that does gets a visitor's
handle as its session id.
"""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal

import msgspec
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
from webken.model.errors import Error
from webken.model.result import Result


class _Cancelled(msgspec.Struct, rename="camel"):
    request_id: int | str


class _Cancellation(msgspec.Struct):
    method: Literal["notifications/cancelled"]
    params: _Cancelled


class McpRoute:
    def __init__(self, visitors: Visitors, offers: list[Offer], caller: Caller) -> None:
        self._visitors = visitors
        self._running: dict[tuple[str | None, object], asyncio.Timeout] = {}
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

        if handle:
            receive = self._watching_cancellations(handle, receive)

        async def send_with_handle(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)[MCP_SESSION_ID_HEADER] = self._visitors.new_handle()
            await send(message)

        # Every request but `initialize` names its revision.
        is_opening = not handle and "mcp-protocol-version" not in headers
        return await self.manager.handle_request(scope, receive, send_with_handle if is_opening else send)

    async def _run(self, request: Request, offer: Offer, arguments: Mapping[str, Any], caller: Caller) -> Result[Any]:
        handle = request.request.headers.get(MCP_SESSION_ID_HEADER) if request.request else None
        key = (handle, request.request_id)
        try:
            async with asyncio.timeout(None) as self._running[key]:
                return await self._visitors.run(offer, arguments, caller, handle)
        except TimeoutError:
            raise Error("cancelled", "The call was cancelled.") from None
        finally:
            self._running.pop(key, None)

    def _watching_cancellations(self, handle: str, receive: Receive) -> Receive:
        """Without sessions, the SDK cannot tell which request a cancellation is for."""

        async def receive_and_cancel() -> Message:
            message = await receive()
            with suppress(msgspec.DecodeError, RuntimeError):
                notice = msgspec.json.decode(message.get("body", b""), type=_Cancellation)
                if running := self._running.get((handle, notice.params.request_id)):
                    running.reschedule(0)
            return message

        return receive_and_cancel
