"""PDFs and Office files, parsed in workers: only the pages that a call needs, and each of them once."""

import asyncio
import shutil
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from math import ceil

from webken import __version__
from webken.context import Context
from webken.extract.escaping import escape_line
from webken.extract.office import convert_office
from webken.extract.pdf import pages_of_section, read_some_pages
from webken.extract.pdf.pages import Facts, PdfPage, assemble, with_ocr
from webken.model.document import Document
from webken.model.errors import Error
from webken.model.page_ranges import page_of_fragment, select_pages, spell_pages
from webken.reading.downloads import digest_of
from webken.reading.options import ReadOptions
from webken.workers.ocr import recognise
from webken.workers.pool import CORES, run_in_worker

_PAGES_IN_CACHE_ENTRY = 50
# A job opens the PDF anew, which bounds its memory and gives progress to report.
_FIRST_JOB_SECONDS = 0.25
_JOB_SECONDS = 2.0
_JOB_PAGES = range(20, 501)
_PARSERS = min(CORES, 2)
_FEW_PAGES = 5
_SHARE_OF_DEADLINE = 0.75


async def read_document(
    context: Context, data: bytes, *, is_pdf: bool, url: str | None, private: bool, options: ReadOptions
) -> Document:
    digest = await digest_of(data)
    if is_pdf:
        return await _PdfReading(context, data, digest, private, options).document(url)
    cache, key = context.cache(private), f"office {__version__} {digest} {options.raw} {url}"
    if not (document := await cache.load(key, Document)):
        document = await run_in_worker(convert_office, data, url=url, raw=options.raw)
        await cache.save(key, document)
    return document


class _PdfReading:
    def __init__(self, context: Context, data: bytes, digest: str, private: bool, options: ReadOptions) -> None:
        self._context, self._data, self._options = context, data, options
        self._password = context.caller.password
        # What a password opened stays in memory, under a key that takes the same password to make.
        self._cache = context.cache(private or bool(self._password))
        reading = (__version__, options.raw, context.settings.ocr, context.settings.ocr_language, self._password)
        self._key = f"pdf {digest} {reading}"
        self._pages: dict[int, PdfPage] = {}
        self._changed: set[int] = set()
        self._stop = asyncio.get_running_loop().time() + _SHARE_OF_DEADLINE * context.deadline.remaining

    async def document(self, url: str | None) -> Document:
        pages = self._options.pages or await self._pages_of_section()
        facts = await self._cache.load(self._key, Facts) or await self._read_first(pages)
        wanted = select_pages(pages, facts.page_count)
        for entry in {number // _PAGES_IN_CACHE_ENTRY for number in wanted}:
            for page in await self._cache.load(f"{self._key} {entry}", list[PdfPage]) or ():
                self._pages.setdefault(page.number, page)
        try:
            if wanted[0] not in self._pages:
                await self._read_first(spell_pages(self._missing(wanted)))
            await self._read_rest(wanted)
            advice = await self._recognise_scans(wanted)
        finally:
            await self._save()
        # Only an unbroken run from the start is shown, so that its offsets hold when a later call reads more.
        count = wanted.index(missing[0]) if (missing := self._missing(wanted)) else len(wanted)
        unread = wanted[count:] if pages else list(range(count + 1, facts.page_count + 1))
        shown = [self._pages[number] for number in wanted[:count]]
        return await asyncio.to_thread(assemble, facts, shown, url=url, unread=unread, advice=advice)

    async def _pages_of_section(self) -> str | None:
        section = self._options.section
        if page := page_of_fragment(section):
            return page
        if section and not self._options.raw:
            return await run_in_worker(pages_of_section, self._data, self._password, section)
        return None

    async def _read_first(self, pages: str | None) -> Facts:
        """This job has the whole deadline: without it there is nothing to show."""
        facts = await self._read(pages, _FIRST_JOB_SECONDS)
        await self._cache.save(self._key, facts)
        return facts

    async def _read(self, pages: str | None, seconds: float) -> Facts:
        facts, read = await run_in_worker(
            read_some_pages, self._data, self._password, pages, raw=self._options.raw, seconds=seconds
        )
        for page in read:
            self._keep(page)
        return facts

    async def _read_rest(self, wanted: list[int]) -> None:
        missing = self._missing(wanted)
        size = min(max(ceil(len(missing) / _PARSERS), _JOB_PAGES[0]), _JOB_PAGES[-1])
        jobs = deque(missing[start : start + size] for start in range(0, len(missing), size))

        async def read(numbers: list[int]) -> None:
            self._context.caller.progress(
                f"Reading the PDF: {len(wanted) - len(self._missing(wanted))} of {len(wanted)} pages"
            )
            left = self._stop - asyncio.get_running_loop().time()
            await self._read(spell_pages(numbers), min(_JOB_SECONDS, left / 2))
            if rest := self._missing(numbers):
                jobs.appendleft(rest)

        await self._work_through(jobs, read, _PARSERS)

    async def _recognise_scans(self, wanted: list[int]) -> str:
        """Returns what to say of any scanned or garbled pages that are left unread."""

        garbled = sum(page.state == "garbled" for page in filter(None, map(self._pages.get, wanted)))
        # The garbled diagrams of a long, sound manual are not worth seconds each until they are asked for.
        states = ("scanned", "garbled") if len(wanted) <= _FEW_PAGES or 2 * garbled > len(wanted) else ("scanned",)

        def scans() -> list[int]:
            pages = filter(None, map(self._pages.get, wanted))
            return [page.number for page in pages if page.state in states and not page.is_recognised]

        if not scans():
            return ""
        if not self._context.settings.ocr:
            return "OCR is switched off by the ocr setting."
        if not (tesseract := shutil.which("tesseract")):
            return "With tesseract installed, scanned and garbled pages are read by OCR."

        async def read(numbers: list[int]) -> None:
            self._context.caller.progress(f"Reading page {numbers[0]} by OCR")
            language = self._context.settings.ocr_language
            text = await run_in_worker(
                recognise, self._data, self._password, numbers[0], tesseract=tesseract, language=language
            )
            if not self._options.raw:
                text = "\n".join(map(escape_line, text.split("\n")))
            self._keep(with_ocr(self._pages[numbers[0]], text))

        try:
            await self._work_through(deque([number] for number in scans()), read, CORES)
        except Error as error:
            return f"{error.message} {error.remedy}"
        return "OCR ran out of time: ask for those pages, or give a longer timeout." if scans() else ""

    async def _work_through(
        self, jobs: deque[list[int]], work: Callable[[list[int]], Awaitable[None]], at_once: int
    ) -> None:
        """Until the jobs are done, or it is time to answer with what there is."""

        async def lane() -> None:
            while jobs:
                await work(jobs.popleft())

        try:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(self._stop), asyncio.TaskGroup() as lanes:
                    for _ in range(min(at_once, len(jobs))):
                        lanes.create_task(lane())
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    def _missing(self, numbers: list[int]) -> list[int]:
        return [number for number in numbers if number not in self._pages]

    def _keep(self, page: PdfPage) -> None:
        self._pages[page.number] = page
        self._changed.add(page.number // _PAGES_IN_CACHE_ENTRY)

    async def _save(self) -> None:
        for entry in self._changed:
            numbers = range(entry * _PAGES_IN_CACHE_ENTRY, (entry + 1) * _PAGES_IN_CACHE_ENTRY)
            await self._cache.save(
                f"{self._key} {entry}", [self._pages[number] for number in numbers if number in self._pages]
            )
