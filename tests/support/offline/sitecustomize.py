"""Keeps a Python process on loopback. Tests and benchmarks put this folder on PYTHONPATH, so children get it too."""

import os
import socket
import sys


def is_loopback(host):
    host = host.decode() if isinstance(host, bytes) else host
    return host in (None, "", "localhost", "::1") or (host.startswith("127.") and host.replace(".", "").isdigit())


def keep_on_loopback(event, arguments):
    if event == "socket.getaddrinfo" and not is_loopback(arguments[0]) and arguments[0] != "0.0.0.0":
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    is_internet = event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple)
    if is_internet and not is_loopback(arguments[1][0]):
        raise RuntimeError(f"A test tried to reach {arguments[1]}")


sys.addaudithook(keep_on_loopback)
# web_docs may start pip and npm. A test that wants them to find something names its own registry.
os.environ.setdefault("PIP_NO_INDEX", "1")
os.environ.setdefault("npm_config_offline", "true")
