"""Time PDF reading beside unpdf, and measure the memory that 2,000 pages take.

python benchmarks/pdf_speed.py UNPDF_FOLDER LONG_PDF FOLDER...

UNPDF_FOLDER is where `npm install unpdf` was run. LONG_PDF has over 2,000 pages, like fullrefman.pdf in Debian's
r-doc-pdf. Both sides are warm, take turns, and report their best round.
"""

import asyncio
import json
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import psutil

import webken
from webken.extract.pdf import convert_pdf

ROUNDS = 5
UNPDF = """
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { extractText, getDocumentProxy } from "unpdf";

for await (const line of createInterface({ input: process.stdin })) {
  const { paths, page } = JSON.parse(line);
  const files = paths.map((path) => new Uint8Array(readFileSync(path)));
  const start = performance.now();
  for (const file of files) {
    const pdf = await getDocumentProxy(file, { verbosity: 0 });
    await (page ? (await pdf.getPage(page)).getTextContent() : extractText(pdf));
    await pdf.loadingTask.destroy();
  }
  console.log((performance.now() - start) / 1000);
}
"""


def time_unpdf(node: subprocess.Popen[str], paths: list[Path], page: int | None) -> float:
    assert node.stdin and node.stdout
    print(json.dumps({"paths": [str(path.resolve()) for path in paths], "page": page}), file=node.stdin, flush=True)
    return float(node.stdout.readline())


def time_webken(paths: list[Path], page: int | None, *, raw: bool) -> float:
    files = [path.read_bytes() for path in paths]
    start = time.perf_counter()
    for file in files:
        convert_pdf(file, raw=raw, pages=str(page) if page else None)
    return time.perf_counter() - start


def compare(name: str, node: subprocess.Popen[str], paths: list[Path], page: int | None = None) -> None:
    sides: list[Callable[[], float]] = [
        partial(time_unpdf, node, paths, page),
        partial(time_webken, paths, page, raw=True),
        partial(time_webken, paths, page, raw=False),
    ]
    rounds = [[side() for side in sides] for _ in range(ROUNDS)]
    peer, *ours = map(min, zip(*rounds, strict=True))
    print(f"{name:<26}{peer * 1000:>9.0f}" + "".join(f"{own * 1000:>9.0f} {peer / own:>5.1f}x" for own in ours))


async def measure_memory(pdf: Path) -> None:
    """Of this process and its workers together, during one fetch."""
    owner, peak, start = psutil.Process(), 0, time.perf_counter()
    async with webken.Session() as web:
        fetch = asyncio.ensure_future(web.fetch(pdf, pages="1-2000", timeout=120))
        while not fetch.done():
            peak = max(peak, sum(process.memory_info().rss for process in (owner, *owner.children())))
            await asyncio.wait([fetch], timeout=0.02)
        assert "Pages 1-2000 of" in fetch.result().text
    print(f"2,000 pages through web_fetch: {time.perf_counter() - start:.1f} s, at most {peak / 1e6:.0f} MB")


def main(unpdf_folder: Path, long_pdf: Path, *folders: Path) -> None:
    asyncio.run(measure_memory(long_pdf))
    print(f"{'ms':<26}{'unpdf':>9}{'plain text':>16}{'Markdown':>16}")
    argv = ["node", "--input-type=module", "--eval", UNPDF]
    with subprocess.Popen(argv, cwd=unpdf_folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as node:
        for folder in folders:
            compare(folder.name, node, sorted(folder.glob("*.pdf")))
        for page in (5, 1200):
            compare(f"page {page} of the long PDF", node, [long_pdf], page)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
