"""Only the network layer and the browser transports, a lasting session's Unix socket among them, may connect."""

import ast
from pathlib import Path

import pytest

import webken

SOURCE = Path(webken.__file__).parent
MAY_CONNECT = ("net/", "browsing/chrome/", "faces/shell/")
MODULES = {"socket", "httpx2", "httpcore2", "httpx", "requests", "aiohttp", "urllib3", "urllib.request", "http.client"}
CALLS = {"open_connection", "create_connection", "open_unix_connection", "sock_connect", "getaddrinfo", "connect_tcp"}


def ways_out(code):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from MODULES.intersection(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from MODULES.intersection([node.module, *(f"{node.module}.{alias.name}" for alias in node.names)])
            yield from CALLS.intersection(alias.name for alias in node.names)
        elif isinstance(node, ast.Attribute) and node.attr in CALLS:
            yield node.attr


def test_no_other_code_opens_a_connection():
    files = {path.relative_to(SOURCE).as_posix(): path for path in SOURCE.rglob("*.py")}
    found = {name: set(ways_out(path.read_bytes())) for name, path in files.items() if not name.startswith(MAY_CONNECT)}
    assert {name: ways for name, ways in found.items() if ways} == {}


@pytest.mark.parametrize("code", ["import socket", "from urllib import request", "asyncio.open_connection(host, 80)"])
def test_the_check_can_fail(code):
    assert list(ways_out(code))
