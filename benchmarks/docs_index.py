"""Index Python's manual beside trafilatura converting it, and time queries and recall.

python benchmarks/docs_index.py /usr/share/doc/python3.11/html      (Debian's python3.11-doc; needs trafilatura)
"""

import asyncio
import random
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

import harness

from webken import Document, Session
from webken.model.text import Call
from webken.tools.memory import Item, Memory, remember

QUERIES = (
    "asyncio.TaskGroup",
    "re.compile",
    "read a csv file into dictionaries",
    "thread local data",
    "sort stability",
)


async def index(root: str) -> None:
    async with Session() as web:
        print(f"a symbol from cold: {await harness.milliseconds(partial(web.docs, root, 'pathlib.Path.glob')):.0f} ms")
    async with Session() as web:
        start, peak = time.perf_counter(), 0.0
        call = asyncio.ensure_future(web.docs(root, "thread local data", timeout=600))
        while not call.done():
            peak = max(peak, harness.megabytes(*harness.family()))
            await asyncio.wait([call], timeout=0.5)
        seconds, site = time.perf_counter() - start, call.result().data.site
        assert site.complete
        print(f"all {site.indexed} pages: {seconds:.1f} s, at most {peak:.0f} MB with the workers")
        times = [await harness.milliseconds(partial(web.docs, root, query)) for query in QUERIES * 5]
        print(f"a warm query: median {median(times):.0f} ms, at most {max(times):.0f} ms")


async def recall(manual: Path) -> None:
    """Each page is 40 paragraphs of the manual's sources."""
    lines = [line for file in manual.glob("_sources/**/*.txt") for line in file.read_text().split("\n\n")]
    choose = random.Random(0)
    async with Session() as web:
        context = web.context()
        for number in range(10_000):
            start, url = choose.randrange(len(lines) - 40), f"https://docs.test/{number}"
            document = Document(markdown=f"# Page {number}\n\n" + "\n\n".join(lines[start : start + 40]), url=url)
            await remember(context, [Item(url, document, False)], again=Call("web_fetch", {"url": url}))
        memory = context.shared(Memory)
        await memory.index_soon(*memory.searchable(context))
        times = [await harness.milliseconds(partial(web.recall, query=query)) for query in QUERIES * 5]
        assert (await web.recall(query="re.compile")).data.passages
        print(f"recall over 10,000 pages: median {median(times):.0f} ms, at most {max(times):.0f} ms")


def convert_with_trafilatura(manual: Path) -> None:
    from trafilatura import extract

    pages = [
        page.read_bytes() for page in manual.rglob("*.html") if not page.name.startswith(("genindex", "py-modindex"))
    ]
    start = time.perf_counter()
    for page in pages:
        extract(page, output_format="markdown", include_links=True)
    print(f"trafilatura converts {len(pages)} pages in {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    asyncio.run(index(harness.serve_folder(folder) + "/"))
    asyncio.run(recall(folder))
    convert_with_trafilatura(folder)
