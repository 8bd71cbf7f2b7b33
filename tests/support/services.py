"""Stand-ins for the search services, Context7 and the `bx` and `agy` commands, all on one loopback server."""

import json
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from support.site import Response, Site

PROVIDERS = ("exa", "exa-keyless", "brave", "bx", "agy", "searxng", "tavily", "tavily-keyless")
KEY = "stand-in-key-0123456789"
_KEY_VARIABLES = {"exa": "EXA_API_KEY", "brave": "BRAVE_API_KEY", "tavily": "TAVILY_API_KEY"}

# A command only reports how it was run, and prints what the server tells it to.
_COMMAND = """#!{python} -IS
import json, os, socket, sys
run = dict(argv=sys.argv[1:], env=dict(os.environ), files=os.listdir(), cwd=os.getcwd(), pid=os.getpid())
body = json.dumps(dict(run, stdin=sys.stdin.read())).encode()
server = socket.socket()
server.connect(("127.0.0.1", {port}))
server.sendall(b"POST /{name} HTTP/1.0\\r\\nContent-Length: %d\\r\\n\\r\\n%s" % (len(body), body))
answer = json.loads(server.makefile("rb").read().partition(b"\\r\\n\\r\\n")[2])
sys.stdout.buffer.write(answer["stdout"].encode())
sys.stderr.buffer.write(answer["stderr"].encode())
sys.exit(answer["code"])
"""


@dataclass
class Hit:
    url: str
    title: str | None = None
    text: str | None = None
    date: str | None = None
    """YYYY-MM-DD."""

    @property
    def time(self):
        return self.date and f"{self.date}T00:00:00.000Z"


HITS = [
    Hit("https://kit.test/retries", "Retries", "Kit retries a request three times.", "2026-03-01"),
    Hit("https://blog.test/backoff", "Backoff", "Double the pause after each try."),
]
LIBRARY = {
    "id": "/acme/kit",
    "title": "Kit",
    "description": "A kit for requests.",
    "state": "finalized",
    "totalSnippets": 40,
    "trustScore": 9,
    "benchmarkScore": 80.5,
    "versions": ["v1.4.2", "v2.0.0"],
}
DOCS = "### Retry a request\n\nSource: https://kit.test/retries\n\n```python\nkit.get(url, retries=3)\n```\n"
SNIPPETS = {
    "codeSnippets": [
        {
            "codeTitle": "Retry a request",
            "codeDescription": "Pass a count.",
            "codeId": "https://kit.test/retries#s0",
            "codeList": [{"language": "python", "code": "kit.get(url, retries=3)"}],
        }
    ],
    "infoSnippets": [
        {"pageId": "https://kit.test/retries", "breadcrumb": "Guide > Retries", "content": "Three times."}
    ],
}


def output(stdout="", stderr="", code=0):
    """What a stand-in command does."""
    return {"stdout": stdout if isinstance(stdout, str) else json.dumps(stdout), "stderr": stderr, "code": code}


def mcp_result(text, *, is_error=False, meta=None):
    result = {"content": [{"type": "text", "text": text}], "isError": is_error, "_meta": meta or {}}
    message = {"jsonrpc": "2.0", "id": 1, "result": result}
    return Response(f"event: message\ndata: {json.dumps(message, ensure_ascii=False)}\n\n", 200, "text/event-stream")


class Services(Site):
    def __init__(self, folder):
        super().__init__()
        self.folder = Path(folder)
        self.hits = HITS
        """A list, or a function from the query to one."""
        self.libraries = [LIBRARY]
        self.docs = DOCS
        self.snippets = SNIPPETS
        self.calls = []
        """(service, Request) pairs. A command's `request.json` has argv, env, cwd, files, stdin and pid."""
        self._scripts = {}
        for path, name, answer in [
            ("/exa/search", "exa", self._exa),
            ("/exa/mcp", "exa-keyless", self._exa_keyless),
            ("/brave/web/search", "brave", self._brave),
            ("/tavily/search", "tavily", self._tavily),
            ("/searxng/search", "searxng", self._searxng),
            ("/bx", "bx", self._bx),
            ("/agy", "agy", self._agy),
            ("/context7/v2/libs/search", "context7", self._libraries),
            ("/context7/v2/context", "context7", self._docs),
        ]:
            self[path] = lambda request, name=name, answer=answer: self._answer(name, answer, request)

    def environment(self, *providers, listed=True):
        """Variables that send every service here and set these providers up. With none, the keyless ones serve."""
        variables = {f"WEBKEN_{name.upper()}_URL": f"{self.origin}/{name}" for name in (*_KEY_VARIABLES, "context7")}
        variables |= {_KEY_VARIABLES[name]: KEY for name in providers if name in _KEY_VARIABLES}
        if "searxng" in providers:
            variables["WEBKEN_SEARXNG_URL"] = f"{self.origin}/searxng"
        if providers and listed:
            variables["WEBKEN_SEARCH"] = ",".join(name.removesuffix("-keyless") for name in providers)
        # A real command on the developer's PATH must never run.
        real = os.environ["PATH"].split(os.pathsep)
        others = [each for each in real if not any(shutil.which(name, path=each) for name in ("bx", "agy"))]
        commands = [str(self._install(name)) for name in providers if name in ("bx", "agy")]
        return variables | {"PATH": os.pathsep.join([*commands, *others])}

    def fail(self, service, fault, times=1000):
        """`fault` is bad_key, blocked, out_of_quota, rate_limit, outage, malformed or hang."""
        self.reply(service, self._hang if fault == "hang" else _fault(service, fault), times)

    def reply(self, service, answer, times=1000):
        """Give this Response, body, `output(...)` or function of the Request, and then answer as usual again."""
        self._scripts.setdefault(service, []).extend([answer] * times)

    @property
    def called(self):
        return [name for name, _ in self.calls]

    def _install(self, name):
        command = self.folder / f"stand-in-{name}" / name
        command.parent.mkdir(parents=True, exist_ok=True)
        command.write_text(_COMMAND.format(python=sys.executable, port=self.port, name=name))
        command.chmod(0o755)
        return command.parent

    def _answer(self, name, usual, request):
        if name == "tavily" and request.headers.get("X-Tavily-Access-Mode") == "keyless":
            name = "tavily-keyless"
        self.calls.append((name, request))
        answer = self._scripts[name].pop(0) if self._scripts.get(name) else usual
        return answer(request) if callable(answer) else answer

    def _hang(self, request):
        self.closing.wait()
        return output()

    def _hits(self, query):
        return self.hits(query) if callable(self.hits) else self.hits

    def _exa(self, request):
        if request.headers.get("x-api-key") != KEY:
            return _fault("exa", "bad_key")
        results = [
            {"url": hit.url, "title": hit.title, "publishedDate": hit.time, "highlights": hit.text and [hit.text]}
            for hit in self._hits(request.json["query"])
        ]
        return {"requestId": "r1", "results": results}

    def _exa_keyless(self, request):
        if "text/event-stream" not in request.headers.get("Accept", ""):
            return Response("Not Acceptable", 406)
        tool, arguments = request.json["params"]["name"], request.json["params"]["arguments"]
        if tool not in request.query.get("tools", "web_search_exa").split(","):
            return mcp_result(f"MCP error -32602: Tool {tool} not found", is_error=True)
        hits = self._hits(arguments["query"])
        if tool == "web_search_advanced_exa":
            results = [{"url": h.url, "title": h.title, "publishedDate": h.time, "highlights": [h.text]} for h in hits]
            return mcp_result(json.dumps({"requestId": "r1", "results": results} if results else {"requestId": "r1"}))
        if not arguments.get("objective"):
            return mcp_result("MCP error -32602: Invalid arguments: objective is required", is_error=True)
        texts = [
            f"Title: {hit.title or 'N/A'}\nURL: {hit.url}\nPublished: {hit.time or 'N/A'}\nAuthor: N/A"
            + (f"\nHighlights:\n{hit.text}" if hit.text else "")
            for hit in hits
        ]
        return mcp_result("\n\n---\n\n".join(texts) or "No search results found. Please try a different query.")

    def _brave(self, request):
        if request.headers.get("X-Subscription-Token") != KEY:
            return _fault("brave", "bad_key")
        results = [
            {"url": hit.url, "title": hit.title, "description": hit.text, "page_age": hit.time, "extra_snippets": None}
            for hit in self._hits(request.query["q"])
        ]
        body = {"query": {"original": request.query["q"]}} | ({"web": {"results": results}} if results else {})
        return Response(body, headers={"X-RateLimit-Limit": "20, 15000"})

    def _tavily(self, request):
        if "X-Tavily-Access-Mode" not in request.headers and request.headers.get("Authorization") != f"Bearer {KEY}":
            return _fault("tavily", "bad_key")
        asked = request.json
        if "start_date" in asked and asked["start_date"] == asked.get("end_date"):
            return Response({"detail": {"error": "The two dates must differ."}}, 400)
        hits = [hit for hit in self._hits(asked["query"]) if hit.date or not asked.get("filter_by_published_date")]
        dated = asked.get("include_published_date")
        results = [
            {"url": h.url, "title": h.title, "content": h.text, "published_date": dated and h.date} for h in hits
        ]
        return {"results": results}

    def _searxng(self, request):
        if "text/html" not in request.headers.get("Accept", "") or "Accept-Language" not in request.headers:
            return Response("Too Many Requests", 429)
        hits = self._hits(request.query["q"])
        results = [{"url": h.url, "title": h.title, "content": h.text, "publishedDate": h.time} for h in hits]
        return {"results": results, "unresponsive_engines": []}

    def _bx(self, request):
        argv = request.json["argv"]
        if argv[0] != "context" or argv[-2] != "--" or "--freshness" in argv[:-1]:
            return output(stderr="error: unexpected argument", code=2)
        hits = self._hits(argv[-1])
        generic = [{"url": hit.url, "title": hit.title, "snippets": hit.text and [hit.text]} for hit in hits]
        sources = {hit.url: {"age": hit.date and ["Sunday, March 1, 2026", hit.date, "9 days ago"]} for hit in hits}
        return output({"grounding": {"generic": generic, "map": []}, "sources": sources})

    def _agy(self, request):
        argv = request.json["argv"]
        asked = json.loads(argv[argv.index("--print") + 1].rpartition("\n")[2])
        hits = self._hits(asked["query"])
        lines = [
            (f"- [{hit.title}]({hit.url})" if hit.title else f"- {hit.url}")
            + (f" ({hit.date})" if hit.date else "")
            + (f": {hit.text}" if hit.text else "")
            for hit in hits
        ]
        answer = "\n".join(["The sources agree.", "", "Sources:", *lines]) if hits else "NO_RESULTS"
        return output({"conversation_id": "c", "status": "SUCCESS", "response": answer, "duration_seconds": 4.2})

    def _libraries(self, request):
        if not (request.query.get("libraryName") and request.query.get("query")):
            return Response({"error": "validation_error", "message": "Both are required."}, 400)
        missing = Response({"error": "no_libraries_found", "message": "No libraries found."}, 404)
        return {"results": self.libraries} if self.libraries else missing

    def _docs(self, request):
        _, owner, name, *tag = request.query["libraryId"].replace("@", "/").split("/", 3)
        library = next((each for each in self.libraries if each["id"] == f"/{owner}/{name}"), None)
        if not library:
            return Response({"error": "library_not_found", "message": "Library not found."}, 404)
        if tag and tag[0] not in library["versions"]:
            message = f'Tag "{tag[0]}" not found. Available tags: {", ".join(library["versions"])}'
            return Response({"error": "tag_not_found", "message": message}, 404)
        return self.snippets if request.query.get("type") == "json" else Response(self.docs, 200, "text/plain")


def _fault(service, fault):
    """Each service's own way of saying it."""
    status = {"bad_key": 401, "blocked": 403, "out_of_quota": 402, "rate_limit": 429, "outage": 503}.get(fault)
    words = f"The service says: {fault}"
    if service == "agy":
        return {
            "bad_key": output({"status": "ERROR", "error": "Authentication timed out. Please sign in."}),
            "blocked": output({"status": "SUCCESS", "response": "", "denied_actions": [{"action": "search_web"}]}),
            "out_of_quota": output(stderr='AGY_ERROR: {"status":"RESOURCE_EXHAUSTED","message":"quota"}', code=3),
            "rate_limit": output(stderr='AGY_ERROR: {"code":429,"message":"Rate limit reached"}', code=3),
            "outage": output(stderr='AGY_ERROR: {"status":"UNAVAILABLE"}', code=3),
            "malformed": output('{"status":"SUCCESS","resp'),
        }[fault]
    if fault == "rate_limit" and service == "exa-keyless":
        return mcp_result("Please come back later.", meta={"ai.exa/rateLimited": True})
    if fault == "malformed":
        return output("<html>Welcome</html>") if service == "bx" else Response("<html>Welcome</html>")
    if service in ("brave", "bx"):
        status = {"bad_key": 422, "out_of_quota": 429}.get(fault, status)
        code = {"bad_key": "SUBSCRIPTION_TOKEN_INVALID", "out_of_quota": "QUOTA_LIMITED"}.get(fault, "RATE_LIMITED")
        body = {"type": "ErrorResponse", "error": {"status": status, "code": code if status in (422, 429) else "OTHER"}}
        if service == "bx":
            exit_code = {422: 1, 403: 3, 429: 4, 503: 5}[status]
            return output(stderr=f"error: request failed ({status})\n{json.dumps(body)}", code=exit_code)
        left = "1, 0" if fault == "out_of_quota" else "0, 900"
        limits = {"X-RateLimit-Limit": "1, 2000", "X-RateLimit-Remaining": left, "X-RateLimit-Reset": "0, 864000"}
        return Response(body, status, headers=limits)
    if fault == "out_of_quota" and service in ("exa-keyless", "searxng"):
        return Response({"error": {"code": -32000, "message": words}}, 429, headers={"Retry-After": 3600})
    if fault == "out_of_quota" and service == "tavily-keyless":
        return Response({"error": {"code": "limit", "message": words, "retry_after_seconds": 3600}}, 429)
    if service.startswith("tavily"):
        body, status = {"detail": {"error": words}}, 432 if fault == "out_of_quota" else status
    else:
        body = {"error": fault, "message": words}
    return Response(body, status, headers={"Retry-After": 0} if fault == "rate_limit" else {})
