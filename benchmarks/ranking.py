"""How long a query takes, and a session's memory once it has loaded the ranking model. Needs Debian, for the manual.

python benchmarks/ranking.py FOLDER [SECONDS BEFORE THE LATER QUESTIONS]

The manual is unpacked into FOLDER on first use. Run `webken model` first.
"""

import asyncio
import os
import sys
from functools import partial
from pathlib import Path
from statistics import median

import harness

from debian_packages import unpacked

from webken import Session

PAGE = "usr/share/doc/python3.11/html/library/argparse.html"
FIRST = "how do I only accept one of a few fixed words"
LATER = [
    "how can two switches be made to rule each other out",
    "what do I do to keep an option out of the help",
    "can people type just the beginning of a long flag",
    "how do I build something like git, with verbs after the program's name",
    "why does my program quit when the input is wrong",
]
# An agent reads a reply before it asks again.
PAUSE_SECONDS = 5


def processor_seconds() -> float:
    return sum(sum(process.cpu_times()[:2]) for process in harness.family())


async def measure(origin: str) -> None:
    async with Session() as web:
        ask = partial(web.fetch, f"{origin}/{PAGE}")
        print(f"A page of {len((await ask()).data.pages[0].markdown):,} characters; load {os.getloadavg()[0]:.1f}")
        print(f"A symbol: {await harness.milliseconds(partial(ask, query='add_subparsers')):.0f} ms")
        before = processor_seconds()
        first = await harness.milliseconds(partial(ask, query=FIRST))
        print(f"A first question: {first:.0f} ms, {processor_seconds() - before:.2f} s of CPU")
        await asyncio.sleep(float(sys.argv[2]) if len(sys.argv) > 2 else PAUSE_SECONDS)
        before = processor_seconds()
        later = [await harness.milliseconds(partial(ask, query=query)) for query in LATER]
        each = 1000 * (processor_seconds() - before) / len(LATER)
        print(f"A later one: {median(later):.0f} ms, {each:.0f} ms of CPU")
        print(f"The session with its workers: {harness.megabytes(*harness.family()):.0f} MB")


if __name__ == "__main__":
    asyncio.run(measure(harness.serve_folder(unpacked("python3.11-doc", Path(sys.argv[1])))))
