"""MCP on stdin and stdout: one client, and so one session."""

import asyncio
import os
import signal
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from webken.faces.mcp.sdk import lean_import
from webken.faces.offering import Offer, offered_tools, program_name
from webken.faces.setup.variables import unset_empty_variables
from webken.faces.tuning import tune_for_serving
from webken.model.caller import Caller
from webken.model.errors import Error
from webken.model.result import Result
from webken.store.settings import Settings
from webken.store.settings_file import load_settings

if TYPE_CHECKING:
    from webken.session import Session


def serve_stdio() -> None:
    unset_empty_variables()
    with lean_import():
        from mcp.server.stdio import stdio_server

        from webken.faces.mcp.server import build_server

        tune_for_serving()
    sessions: list[Session] = []

    async def run(_: object, offer: Offer, arguments: Mapping[str, Any], caller: Caller) -> Result[Any]:
        if not sessions:
            # Made by the first call, so that the tool list waits for nothing.
            from webken.session import Session

            sessions.append(Session())
        return await offer.run(sessions[0], arguments, caller)

    async def serve() -> None:
        server = build_server(run, Caller(names=program_name()), _offered_here)
        async with stdio_server() as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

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


def _offered_here() -> list[Offer]:
    try:
        return offered_tools(load_settings(Path.cwd().resolve()))
    except Error:
        # A client hides why a server has no tools, but shows a failed call, and each call will name the fault.
        return offered_tools(Settings())
