"""MCP on stdin and stdout: one client, and so one session."""

import asyncio
import gc
import os
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING

from webken.model.caller import Caller

if TYPE_CHECKING:
    from webken.session import Session


def serve_stdio() -> None:
    # The SDK's import makes many objects and no garbage.
    gc.disable()
    from mcp.server.stdio import stdio_server

    from webken.faces.mcp.server import build_server

    gc.freeze()
    gc.enable()
    sessions: list[Session] = []

    @asynccontextmanager
    async def the_session(_: object) -> AsyncIterator["Session"]:
        # Made by the first call, so that the tool list waits for nothing.
        from webken.session import Session

        if not sessions:
            sessions.append(Session())
        yield sessions[0]

    async def serve() -> None:
        server = build_server(the_session, Caller())
        async with stdio_server() as streams:
            await server.run(*streams, server.create_initialization_options())

    async def serve_until_stopped() -> None:
        serving, stopped = asyncio.ensure_future(serve()), asyncio.Event()
        serving.add_done_callback(lambda _: stopped.set())
        with suppress(NotImplementedError):
            for number in (signal.SIGTERM, signal.SIGINT):
                asyncio.get_running_loop().add_signal_handler(number, stopped.set)
        await stopped.wait()
        was_running = serving.cancel()
        for session in sessions:
            await session.aclose()
        if was_running:
            # The SDK reads stdin in a thread that nothing can interrupt.
            os._exit(0)
        await serving

    asyncio.run(serve_until_stopped())
