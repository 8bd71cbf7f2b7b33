import asyncio
import io
import os
import time

import psutil
import pypdf
import pypdfium2
import pytest

from support import office
from support.pages import SENTENCE, cli, failure, quoted
from support.pdfs import Picture, Text, make_pdf
from support.site import Response
from support.waiting import until
from webken import convert
from webken.model.caller import Caller
from webken.workers.pool import run_in_worker


@pytest.fixture
def saved(tmp_path):
    def save(data, name="file.pdf"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


def numbered(count):
    return make_pdf(*(f"Berth{number} is free." for number in range(1, count + 1)))


def scan_of(text):
    picture = pypdfium2.PdfDocument(make_pdf([Text(text, size=24)]))[0].render(scale=2, grayscale=True).to_numpy()
    return [Picture(picture.tobytes(), picture.shape[1], picture.shape[0])]


def test_headings_code_tables_and_columns():
    rows = [("Ship", "Tons", "Berth"), ("Alba", "120", "4"), ("Brisa", "85", "7"), ("Cora", "310", "2")]
    table = [
        Text(cell, 72 + 150 * column, 300 + 16 * row)
        for row, cells in enumerate(rows)
        for column, cell in enumerate(cells)
    ]
    code = [Text("for ship in port:", y=200, font="Courier"), Text("ship.moor()", x=98.4, y=213, font="Courier")]
    first = [
        Text("Mooring", size=20, font="Helvetica-Bold"),
        Text(SENTENCE, y=120),
        Text(SENTENCE, y=134),
        *code,
        *table,
    ]
    line = "{} column has a long line of prose, number {}"
    second = [
        Text(line.format(side, n), x, 100 + 14 * n) for side, x in (("left", 60), ("right", 320)) for n in range(12)
    ]
    data = make_pdf(first, second, title="Port rules")
    document = convert(data)
    assert document.title == "Port rules"
    assert "# Mooring" in document.markdown
    assert "```\nfor ship in port:\n    ship.moor()\n```" in document.markdown
    assert "| Brisa | 85 | 7 |" in document.markdown
    assert document.markdown.index(line.format("left", 11)) < document.markdown.index(line.format("right", 0))
    assert "|" not in convert(data, raw=True).markdown


async def test_pages_query_and_bookmarks(web, site):
    data = make_pdf(
        *(f"Part {n}\nBerth{n} is free." for n in range(1, 11)), bookmarks=[(f"Part {n}", n) for n in (1, 6, 7)]
    )
    url = site.serve("/download", Response(data, content_type="application/octet-stream"))
    markdown = (await web.fetch(url, pages="1,4,7-9")).data.markdown
    assert [line for line in markdown.splitlines() if "---" in line] == [f"--- Page {n} ---" for n in (1, 4, 7, 8, 9)]
    assert "Berth9" in (await web.fetch(url, query="Berth9")).data.pages[0].passages[0].text
    (section,) = quoted((await web.fetch(url, section="Part 6")).text)
    assert "Berth6" in section
    assert "Berth7" not in section
    for pages in ("0", "11", "5-2", "five"):
        assert (await failure(web.fetch(url, pages=pages))).code == "bad_pages"


async def test_a_changed_file_is_read_again(web, saved):
    assert "High" in (await web.fetch(saved(make_pdf("High water")))).text
    assert "Low" in (await web.fetch(saved(make_pdf("Low water")))).text


async def test_over_2000_pages_are_read_by_range_with_progress(web, saved):
    path, said = saved(numbered(2100)), []
    assert "Berth2100" in (await web.fetch(path, pages="2100")).text
    result = await web.call("web_fetch", {"url": path}, caller=Caller(progress=said.append))
    assert "2001-2100" in result.text
    assert any(line.startswith("Reading the PDF") for line in said)


async def test_a_scan_is_read_by_ocr_or_named(web, saved, monkeypatch):
    path = saved(make_pdf("Typed page", scan_of("Harbour closed today")))
    result = await web.fetch(path)
    assert "Harbour closed today" in result.text
    assert "OCR" in result.text
    monkeypatch.setenv("WEBKEN_OCR", "off")
    assert "canned" in (await web.fetch(path)).text


async def test_a_password(web, saved):
    writer, locked = pypdf.PdfWriter(clone_from=io.BytesIO(make_pdf("Sealed orders"))), io.BytesIO()
    writer.encrypt("opensesame")
    writer.write(locked)
    path = saved(locked.getvalue())
    assert "Sealed orders" in (await web.fetch(path, password="opensesame")).text
    assert "a password is needed" in (await failure(web.fetch(path))).message
    assert "password" in (await failure(web.fetch(path, password="wrong"))).message
    assert "Sealed orders" in cli("fetch", path, "--password", "opensesame").stdout


@pytest.mark.parametrize(
    ("data", "cause"), [(b"%PDF-1.4\nrubbish", "damaged"), (b"", "empty"), (office.make_docx("x")[:-40], "damaged")]
)
async def test_a_bad_file_says_which_fault_it_has(web, saved, data, cause):
    assert cause in (await failure(web.fetch(saved(data, "file.pdf" if b"PK" not in data else "file.docx")))).message


@pytest.mark.parametrize("make", [office.make_docx, office.make_xlsx, office.make_pptx, office.make_epub])
async def test_office_files_are_known_by_their_bytes(web, site, make):
    result = await web.fetch(site.serve("/download", Response(make(SENTENCE), content_type="application/octet-stream")))
    assert SENTENCE in result.text


def test_a_book_is_read_as_web_pages_are():
    assert convert(office.make_epub('<script/>up to 10<sup>6</sup><a id="x"/> rows')).markdown == "up to 10^6 rows\n"


def test_a_chapter_that_is_listed_by_its_sections_is_read_once():
    assert convert(office.make_epub("Tides", ["a.xhtml", "a.xhtml#one", "a.xhtml#two"])).markdown == "Tides\n"


async def test_what_a_workbook_hides_is_counted(web, site):
    rows = '<row r="2" hidden="1"><c r="A2"><v>7</v></c></row><row r="3"><c r="A3"><f>SUM(A2)</f></c></row>'
    result = await web.fetch(site.serve("/a.xlsx", Response(office.xlsx([[SENTENCE], rows]))))
    assert "formulas saved without a value (1); `raw` gives hidden rows (1)" in result.text


async def test_a_worker_is_reused_and_a_crash_or_hang_ends_only_its_job():
    first = await run_in_worker(os.getpid)
    assert await run_in_worker(os.getpid) == first != os.getpid()
    assert (await failure(run_in_worker(os.abort))).code == "parser_crashed"
    second = await run_in_worker(os.getpid)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(run_in_worker(time.sleep, 60), 0.2)
    assert await run_in_worker(os.getpid) not in (first, second)
    assert until(lambda: not psutil.pid_exists(second))
