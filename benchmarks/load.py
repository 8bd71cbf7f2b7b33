"""50 clients make 10,000 fetches through `webken serve`, while one more reads 2,000 pages of a PDF.

python benchmarks/load.py /usr/share/doc/python3.11/html LONG_PDF
"""

import asyncio
import random
import sys
import time
from pathlib import Path
from statistics import median, quantiles

import harness

import httpx2
import psutil

from support.server import Server

CLIENTS, FETCHES = 50, 10_000


async def main(manual: Path, pdf: Path) -> None:
    origin, pdf_url = harness.serve_folder(manual), f"{harness.serve_folder(pdf.parent)}/{pdf.name}"
    pages, choose = sorted(page.name for page in manual.glob("library/*.html")), random.Random(0)
    times: dict[bool, list[float]] = {True: [], False: []}
    failures, numbers = [], iter(range(1, FETCHES + 1))

    async def fetch(client: httpx2.AsyncClient, **arguments: object) -> None:
        if (reply := await client.post("/tools/web_fetch", json=arguments)).status_code != 200:
            failures.append(reply.text)

    async def read_pdf() -> None:
        async with httpx2.AsyncClient(base_url=server.url, timeout=300) as client:
            await halfway.wait()
            reading.append(start := time.perf_counter())
            await fetch(client, url=pdf_url, pages="1-2000", timeout=300)
            reading.clear()
            print(f"the PDF took {time.perf_counter() - start:.0f} s")

    async def one_client() -> None:
        async with httpx2.AsyncClient(base_url=server.url, timeout=60) as client:
            for number in numbers:
                start = time.perf_counter()
                # One call in two hundred needs the ranking model.
                query = None if number % 200 else "what happens when the thing is given something it cannot handle"
                await fetch(client, url=f"{origin}/library/{choose.choice(pages)}", query=query)
                times[bool(reading)].append(1000 * (time.perf_counter() - start))
                if number == FETCHES // 2:
                    halfway.set()
                if number % 2000 == 0:
                    print(f"after {number}: {harness.megabytes(psutil.Process(server.process.pid)):.0f} MB", flush=True)

    reading: list[float] = []
    halfway = asyncio.Event()
    with Server() as server:
        start = time.perf_counter()
        await asyncio.gather(read_pdf(), *(one_client() for _ in range(CLIENTS)))
        print(
            f"{FETCHES / (time.perf_counter() - start):.0f} fetches a second, {len(failures)} failures {failures[:2]}"
        )
    for name, values in (("beside", times[True]), ("without", times[False])):
        print(f"{name} the PDF: median {median(values):.0f} ms, 99% within {quantiles(values, n=100)[-1]:.0f} ms")


if __name__ == "__main__":
    asyncio.run(main(*map(Path, sys.argv[1:])))
