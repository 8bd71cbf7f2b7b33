"""Time the first question to a public docs site, with nothing cached, and count the answers that hold.

python benchmarks/docs_first_answer.py LOOKUPS.jsonl FOLDER [SITE ...]

A look-up has a `material` (a built site in FOLDER/material), web_docs `arguments` ("{origin}" stands for the site) and
`answers`, of which one must be in the reply. FOLDER/origins.json may give each site's real origin, for its sitemap.
The sites are served on loopback, and an injected resolver makes them public, so they get the polite pace.
"""

import asyncio
import json
import mimetypes
import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from urllib.parse import unquote

import harness

import metrics

from support.network import Internet
from support.site import Response, redirect
from webken import Error, Session
from webken.workers.pool import stop_workers

BUDGET = 8_000
LATENCY_SECONDS = 0.03


def static_host(folder: Path, real_origin: str, origin: str):
    def answer(request):
        time.sleep(LATENCY_SECONDS)
        base = folder / unquote(request.path).lstrip("/")
        names = [base / "index.html"] if request.path.endswith("/") else [base, Path(f"{base}.html")]
        if file := next((name for name in names if name.is_file()), None):
            body = file.read_bytes()
            if real_origin and file.suffix in (".html", ".xml", ".txt", ".md", ".json"):
                body = body.replace(real_origin.encode(), origin.encode())
            return Response(body, content_type=mimetypes.guess_type(file)[0] or "text/plain")
        if base.is_dir() and not request.path.endswith("/"):
            return redirect(f"{request.path}/", 301)
        return Response("<h1>404</h1><p>File not found", 404)

    return answer


async def ask(lookup: dict, folder: Path, real_origin: str) -> tuple[bool, float, int]:
    os.environ["WEBKEN_HOME"] = tempfile.mkdtemp(dir=harness.HOME)
    internet = Internet(harness.HOME)
    site = internet.host("docs.test", scheme="http")
    site.fallback = static_host(folder / lookup["material"], real_origin, site.origin)
    arguments = json.loads(json.dumps(lookup["arguments"]).replace("{origin}", site.origin))
    stop_workers()
    async with Session(network=internet.network()) as web:
        start = time.perf_counter()
        try:
            text = (await web.call("web_docs", {**arguments, "max_chars": BUDGET})).text
        except Error as error:
            text = str(error)
        seconds, requests = time.perf_counter() - start, len(site.requests)
    internet.close()
    is_hit = any(metrics.holds_answer(text, answer) for answer in lookup["answers"])
    verdict = "hit " if is_hit else "MISS"
    print(f"{verdict} {seconds:4.1f} s {requests:3} requests  {lookup['material']}: {arguments['query']}")
    if os.getenv("VERBOSE"):
        print(*(request.path for request in site.requests), f"\n{text[:300]}\n")
    return is_hit, seconds, requests


def main(lookups_file: str, folder_name: str, *sites: str) -> None:
    folder = Path(folder_name)
    origins = json.loads(file.read_text()) if (file := folder / "origins.json").exists() else {}
    lookups = [
        lookup
        for lookup in map(json.loads, Path(lookups_file).read_text().splitlines())
        if lookup.get("kind", "static docs") == "static docs" and lookup["material"] in (sites or [lookup["material"]])
    ]
    outcomes = [asyncio.run(ask(each, folder, origins.get(each["material"], ""))) for each in lookups]
    hits, seconds, requests = zip(*outcomes, strict=True)
    print(f"{sum(hits)} of {len(hits)} hit; median {median(seconds):.1f} s and {median(requests):.0f} requests")


if __name__ == "__main__":
    main(*sys.argv[1:])
