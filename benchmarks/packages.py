"""Time first and later questions on installed packages.

python benchmarks/packages.py PROJECT      (a folder whose .venv and node_modules have the packages named below)

Each package gets a new session and new workers. CPU time counts the workers' too.
"""

import asyncio
import sys
import time
from statistics import median

import harness

from webken import Error, Session
from webken.workers.pool import stop_workers

# A symbol and some keywords, which words settle, and a question that needs the ranking model.
ORDINARY = {
    "requests": ("Session.mount", "verify certificate", "How do I stop it from waiting for ever?"),
    "jinja2": ("Environment", "autoescape extensions", "How can a missing variable be made to fail loudly?"),
    "structlog": ("bind_contextvars", "JSON renderer", "How do I check what was logged in a unit test?"),
    "tenacity": ("stop_after_attempt", "exponential backoff", "How do I get the original exception back?"),
    "yaml": ("safe_load", "parse all documents", "How do I keep keys in their order when writing?"),
    "axios": ("AxiosError", "request interceptor", "How do I give up on a call that is under way?"),
    "chalk": ("supportsColor", "hex color", "How do I switch styling off?"),
    "dayjs": ("Dayjs.diff", "end of month", "How do I tell whether one date is earlier than another?"),
    "ws": ("WebSocketServer", "broadcast clients", "How do I notice that the other side has silently gone?"),
    "yargs": ("hideBin", "help message", "How do I make a flag mandatory?"),
}
LARGE = {
    "numpy": ("np.linalg.norm", "ndarray.reshape", "zeros"),
    "pandas": ("DataFrame.merge", "pd.read_csv", "Series.rolling"),
    "typescript": ("ts.createProgram", "Promise.allSettled", "HTMLElement.appendChild"),
}


def cpu_seconds() -> float:
    return sum(sum(process.cpu_times()[:2]) for process in harness.family())


async def timed(web: Session, library: str, query: str) -> tuple[float, float]:
    start, cpu = time.perf_counter(), cpu_seconds()
    await web.docs(library, query, via="package")
    return time.perf_counter() - start, cpu_seconds() - cpu


def report(label: str, times: list[tuple[float, float]]) -> None:
    wall, cpu = zip(*times, strict=True)
    figures = (1000 * each for each in (median(wall), max(wall), median(cpu), max(cpu)))
    print("{}: median {:.0f} ms, at most {:.0f} ms (CPU {:.0f} and {:.0f} ms)".format(label, *figures))


async def main(project: str) -> None:
    times: dict[str, list[tuple[float, float]]] = {}
    for library, (symbol, keywords, question) in ORDINARY.items():
        stop_workers()
        async with Session(cwd=project) as web:
            asked = {"first": symbol, "later, a symbol": symbol, "later, keywords": keywords}
            asked |= {"later, a question": question, "later, that question again": question}
            for label, query in asked.items():
                times.setdefault(label, []).append(await timed(web, library, query))
                await asyncio.sleep(0.3)
    for label, each in times.items():
        report(label, each)
    for library, symbols in LARGE.items():
        large = []
        for symbol in symbols:
            stop_workers()
            async with Session(cwd=project) as web:
                large.append(await timed(web, library, symbol))
        report(f"first, a symbol in {library}", large)


if __name__ == "__main__":
    try:
        asyncio.run(main(sys.argv[1]))
    except Error as error:
        sys.exit(str(error))
