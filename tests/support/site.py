"""A real web server on loopback whose pages a test sets."""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Response:
    body: object = b""
    """Bytes, text, a dict or list (sent as JSON), or an iterator of bytes (streamed until it ends)."""
    status: int = 200
    content_type: str | None = None
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def redirect(location, status=302):
    return Response(status=status, headers={"Location": location})


class Site(ThreadingHTTPServer):
    """`site["/path"] = page` serves a Response, a body alone, or a function from a Request to either."""

    request_queue_size = 256

    def __init__(self, tls=None, port=0, fallback=None):
        super().__init__(("127.0.0.1", port), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.port = self.server_port
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        self.pages = {}
        self.fallback = fallback or Response("Nothing here", 404, "text/plain")
        self.requests = []
        self.connections = self.hang_ups = 0
        self.closing = threading.Event()
        """Wait on this to hang until the test ends."""
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __setitem__(self, path, page):
        self.pages[path] = page

    def serve(self, path, page):
        """Serve the page and return its URL."""
        self[path] = page
        return self.origin + path

    def drip(self, request):
        """A page that never ends. `hang_ups` counts the clients that gave up on it."""

        def drops():
            try:
                while not self.closing.wait(0.05):
                    yield b"."
            finally:
                self.hang_ups += 1

        return Response(drops())

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def verify_request(self, request, client_address):
        self.connections += 1
        return True

    def handle_error(self, request, client_address):
        """Clients hang up on purpose in many tests."""

    def server_close(self):
        self.closing.set()
        self.shutdown()
        super().server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        target = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        request = Request(self.command, target.path, dict(parse_qsl(target.query)), self.headers, sent)
        self.server.requests.append(request)
        page = self.server.pages.get(target.path, self.server.fallback)
        page = page(request) if callable(page) else page
        self.send(page if isinstance(page, Response) else Response(page))

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = do_OPTIONS = answer

    def send(self, response):
        body, content_type = response.body, "text/html; charset=utf-8"
        if isinstance(body, dict | list):
            body, content_type = json.dumps(body), "application/json"
        body = body.encode() if isinstance(body, str) else body
        framing = {"Content-Length": len(body)} if isinstance(body, bytes) else {"Connection": "close"}
        self.send_response(response.status)
        for name, value in {
            "Content-Type": response.content_type or content_type,
            **framing,
            **response.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            with contextlib.suppress(OSError):
                for chunk in [body] if isinstance(body, bytes) else body:
                    self.wfile.write(chunk)

    def log_message(self, *_):
        pass
