"""While an MCP server fetches and searches a 10 MB file of each kind: its slowest ping, and how late a call ends.

On a busy machine a ping also waits for a core, so the server's CPU time during a ping is given too.

python benchmarks/responsiveness.py LONG_PDF [KIND ...]
"""

import asyncio
import json
import random
import shutil
import sys
import time
import warnings
import zipfile
from collections.abc import Callable
from pathlib import Path

import harness

import psutil

from support.server import stdio_client

SIZE = 10_000_000
DEADLINE = 2
QUERY = "which berth takes the deep tankers"
WORDS = "harbour pilot tide berth buoy tanker ferry crane quay draught channel signal anchor cargo dock rope".split()  # noqa: SIM905
# Only the older revision has ping, and the client warns of that.
warnings.filterwarnings("ignore", "ping is removed")
choose = random.Random(0)


def sentence() -> str:
    return " ".join(f"{choose.choice(WORDS)}{choose.choice(['', '', choose.randrange(9999)])}" for _ in range(14))


def repeated(item: Callable[[int], str], separator: str = "") -> str:
    items, size = [], 0
    while size < SIZE - 1000:
        items.append(item(len(items)))
        size += len(items[-1]) + len(separator)
    return separator.join(items)


def record(number: int) -> str:
    return json.dumps({"id": number, "name": f"ship{number}", "note": sentence(), "size": {"draught": number % 19}})


def write_word_file(path: Path) -> None:
    body = repeated(lambda _: f"<w:p><w:r><w:t>{sentence()}</w:t></w:r></w:p>")
    schemas = "http://schemas.openxmlformats.org"
    main = f'Type="{schemas}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"'
    links = f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="r" {main}/></Relationships>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("_rels/.rels", links)
        archive.writestr(
            "word/document.xml",
            f'<w:document xmlns:w="{schemas}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>',
        )


TEXTS = {
    "html": lambda: "<!doctype html><main>" + repeated(lambda n: f"<h2>Part {n}</h2><p>{sentence()}. {sentence()}."),
    "nested.html": lambda: "<!doctype html>" + repeated(lambda _: "<div>" * 400 + sentence() + "</div>" * 400),
    "md": lambda: repeated(lambda n: f"## Part {n}\n\n{sentence()}. {sentence()}.\n\n"),
    "log": lambda: repeated(lambda n: f"{n} INFO {sentence()}\n"),
    "json": lambda: f"[{repeated(record, ',')}]",
    "yaml": lambda: repeated(lambda n: f"- id: {n}\n  note: {sentence()}\n"),
    "csv": lambda: "id,name,note\n" + repeated(lambda n: f"{n},ship{n},{sentence()}\n"),
    "xml": lambda: f"<?xml version='1.0'?><ships>{repeated(lambda n: f'<ship n={n!r}>{sentence()}</ship>')}</ships>",
}


async def measure(url: str) -> str:
    pings, worked = [], []
    async with stdio_client(mode="legacy") as client:
        server = max(psutil.Process().children(), key=psutil.Process.create_time)

        async def ping() -> None:
            while True:
                before = sum(server.cpu_times()[:2])
                pings.append(await harness.milliseconds(client.send_ping))
                worked.append(1000 * (sum(server.cpu_times()[:2]) - before))
                await asyncio.sleep(0.01)

        async def call(**arguments: object) -> tuple[float, bool]:
            start = time.perf_counter()
            result = await client.call_tool("web_fetch", {"url": url, **arguments})
            return time.perf_counter() - start, result.is_error

        # The first call imports the readers, which does not grow with the input.
        await call(url=f"{url.rpartition('/')[0]}/small.html", query="tanker")
        pinging = asyncio.create_task(ping())
        hurried, _ = await call(query=QUERY, timeout=DEADLINE)
        queried, query_failed = await call(query=QUERY, timeout=120)
        plain, plain_failed = await call(timeout=120)
        # Recall indexes what was read in the background.
        await asyncio.sleep(3)
        pinging.cancel()
    times = f"timeout={DEADLINE} ended at {hurried:.2f} s; query {queried:.1f} s; first window {plain:.1f} s"
    slowest = f"slowest ping {max(pings):.0f} ms (most CPU during one {max(worked):.0f} ms)"
    return f"{slowest}; {times}{'; FAILED' if query_failed or plain_failed else ''}"


async def main(pdf: Path, kinds: list[str]) -> None:
    folder = harness.HOME / "files"
    folder.mkdir()
    (folder / "small.html").write_text(f"<p>{sentence()} tanker")
    origin = harness.serve_folder(folder)
    for kind in kinds or [*TEXTS, "docx", "pdf"]:
        # Each has a name of its own, or the Markdown would be taken for the twin of the HTML.
        path = folder / f"large-{kind}.{kind}"
        if kind == "pdf":
            shutil.copy(pdf, path)
        elif kind == "docx":
            write_word_file(path)
        else:
            path.write_text(TEXTS[kind]())
        print(f"{kind:12} {path.stat().st_size / 1e6:4.1f} MB: {await measure(f'{origin}/{path.name}')}", flush=True)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), sys.argv[2:]))
