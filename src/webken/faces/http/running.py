"""Binding the address, and serving until a signal says to stop."""

import asyncio
import logging
import signal
from collections.abc import Callable

import uvicorn

from webken.faces.tuning import tune_for_serving
from webken.model.errors import Error
from webken.net.listening import listen
from webken.store.settings import Settings

_GRACE_SECONDS = 30
_DAY = 86_400
_UPDATE_SECONDS = 600
_log = logging.getLogger("uvicorn.error")


def serve_http(settings: Settings, announce: Callable[[str], None]) -> None:
    listener = listen(settings)
    from webken.faces.http.app import build_app

    config = uvicorn.Config(
        build_app(settings),
        ws="none",
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    tune_for_serving()
    # uvicorn raises the signal again once it has shut down, which should be a clean exit.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: setattr(server, "should_exit", True))
    server = uvicorn.Server(config)
    host, port = listener.getsockname()[:2]
    announce(f"http://{f'[{host}]' if ':' in host else host}:{port}{settings.serve_prefix}")

    async def serve() -> None:
        updating = asyncio.create_task(_update_agy_daily(settings))
        await server.serve([listener])
        updating.cancel()

    asyncio.run(serve())


async def _update_agy_daily(settings: Settings) -> None:
    while settings.serve_agy_update:
        from webken.searching.providers.agy import update

        await asyncio.sleep(_DAY)
        try:
            await asyncio.wait_for(update(), _UPDATE_SECONDS)
        except (Error, TimeoutError) as error:
            _log.warning("agy update failed: %s", str(error) or "it timed out")
