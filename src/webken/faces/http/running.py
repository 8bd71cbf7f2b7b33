"""Binding the address, and serving until a signal says to stop."""

import asyncio
import gc
import logging
import signal
import socket
from collections.abc import Callable

import uvicorn

from webken.model.errors import Error
from webken.policy.addresses import reach_of_addresses
from webken.store.settings import Settings

_GRACE_SECONDS = 30
_DAY = 86_400
_log = logging.getLogger("uvicorn.error")


def serve_http(settings: Settings, announce: Callable[[str], None]) -> None:
    listener = _listen(settings)
    from webken.faces.http.app import build_app

    config = uvicorn.Config(
        build_app(settings),
        ws="none",
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    gc.freeze()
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


def _listen(settings: Settings) -> socket.socket:
    host, port = settings.serve_host, settings.serve_port
    try:
        # IPv4 first, as clients try `localhost`.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        if reach_of_addresses([str(address[0])]) != "loopback" and not settings.server_token:
            message = f"Serving on {host} needs a bearer token, since other machines can reach it."
            raise Error("bad_settings", message, "Set WEBKEN_SERVER_TOKEN to a long random text, or use 127.0.0.1.")
        listener = socket.create_server(address, family=family, backlog=1024)
    except OSError as error:
        message = f"Cannot listen on {host}, port {port}: {error.strerror}."
        raise Error("cannot_listen", message, "Choose another --host or --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def _update_agy_daily(settings: Settings) -> None:
    while settings.serve_agy_update:
        from webken.searching.providers.agy import update_agy

        await asyncio.sleep(_DAY)
        try:
            await update_agy()
        except Error as error:
            _log.warning("%s", error)
