"""The socket on which `webken serve` listens."""

import socket

from webken.model.errors import Error
from webken.policy.addresses import reach_of_addresses
from webken.store.settings import Settings


def listen(settings: Settings) -> socket.socket:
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
