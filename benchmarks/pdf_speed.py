"""Time PDF reading beside unpdf, and measure the memory that 2,000 pages take.

python benchmarks/pdf_speed.py UNPDF_FOLDER LONG_PDF FOLDER...

UNPDF_FOLDER is where `npm install unpdf` was run. LONG_PDF has over 2,000 pages, like fullrefman.pdf in Debian's
r-doc-pdf. The sides take turns. Each row is timed as the first work of a new process, with its library loaded,
and then warm, as the best of five more rounds.
"""

import asyncio
import json
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

import psutil

import webken
from webken.extract.pdf import convert_pdf

ROUNDS = 5
UNPDF = """
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { extractText, getDocumentProxy, getResolvedPDFJS } from "unpdf";

await getResolvedPDFJS();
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


def compare(name: str, unpdf_folder: Path, paths: list[Path], page: int | None = None) -> None:
    argv = ["node", "--input-type=module", "--eval", UNPDF]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(argv, cwd=unpdf_folder, text=True, **pipes) as node, new_python() as one, new_python() as two:
        sides: list[Callable[[], float]] = [
            partial(time_unpdf, node, paths, page),
            lambda: one.submit(time_webken, paths, page, raw=True).result(),
            lambda: two.submit(time_webken, paths, page, raw=False).result(),
        ]
        first, *rounds = [[side() for side in sides] for _ in range(ROUNDS + 1)]
    for label, (peer, *ours) in {"first": first, "warm": map(min, zip(*rounds, strict=True))}.items():
        ratios = "".join(f"{own * 1000:>9.0f} {peer / own:>5.1f}x" for own in ours)
        print(f"{name:<26}{label:<6}{peer * 1000:>9.0f}{ratios}")


def new_python() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, get_context("spawn"), import_module, ("webken.extract.pdf.reader",))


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
    print(f"{'ms':<32}{'unpdf':>9}{'plain text':>16}{'Markdown':>16}")
    for folder in folders:
        compare(folder.name, unpdf_folder, sorted(folder.glob("*.pdf")))
    for page in (5, 1200):
        compare(f"page {page} of the long PDF", unpdf_folder, [long_pdf], page)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
