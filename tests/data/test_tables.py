from pathlib import Path

import pytest

import webken
from support.office import xlsx
from support.pages import SENTENCE, cli, quoted
from support.site import Response
from webken import retrieval
from webken.passages.hits import Match

HEADER = ["town", "code", "year", "rate", "note"]
ROWS = [
    [f"Town{n}", f"{n:03}", str(2000 + n % 20), "1.10", "beside the river" if n % 4 else "port"] for n in range(900)
]
ROWS[7][3:] = ["1e3", "no"]
ROWS[500][0], ROWS[501][0], ROWS[502][0] = "Niger", "Nigeria", "São Tomé"
ROWS[600][4] = "founded in 2003"


def csv_text(delimiter=",", above="", between="\n"):
    return above + between.join(delimiter.join(row) for row in [HEADER, *ROWS]) + "\n"


def serve(site, text, name="towns.csv"):
    return site.serve(f"/{name}", Response(text, content_type="text/plain"))


def markdown_table(header=HEADER, rows=ROWS):
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows]) + "\n"


FORMS = {
    "clean": csv_text(),
    "semicolons": csv_text(";"),
    "tabs": csv_text("\t"),
    "BOM and CRLF": "\ufeff" + csv_text(between="\r\n"),
    "UTF-16": csv_text("\t").encode("utf-16"),
    "empty rows": csv_text(between="\n,,,,\n\n"),
    "title": csv_text(above="Towns, by code\n\n"),
    "padded title": csv_text(";", above="Towns of the coast;;;;\nMade in May;;;;\n;;;;\n"),
    "Excel's hint": csv_text(";", above="sep=;\n"),
    "spaces after commas": csv_text(", "),
}


@pytest.mark.parametrize("text", FORMS.values(), ids=list(FORMS))
async def test_a_row_comes_with_the_header_and_the_counts_however_the_file_was_saved(site, web, text):
    reply = (await web.fetch(serve(site, text), query="What is the rate of Town7?")).text
    assert quoted(reply) == ["```csv\ntown,code,year,rate,note\nTown7,007,2007,1e3,no\n```"]
    assert "900 rows, 5 columns" in reply
    assert "1 of 900 rows holds: Town7." in reply


COUNTS = {
    "port": "224 of 900 rows hold: port.",
    "Niger": "1 of 900 rows holds: Niger.",
    "sao tome": "1 of 900 rows holds all of: sao, tome.",
    "2003": "46 of 900 rows hold: 2003.",
    "year=2003": "45 of 900 rows hold: year=2003.",
    "how many towns have year 2003": "45 of 900 rows hold: year=2003.",
    '"the river" year=2003': '45 of 900 rows hold all of: "the river", year=2003.',
    "rate=1.1": "899 of 900 rows hold: rate=1.1 (as a number).",
    "code of Atlantis": "No match for Atlantis in 900 rows.",
    "Town7 port": "None of 900 rows holds all of: Town7, port. 1 holds: Town7.",
    "no": "1 of 900 rows holds: no.",
}


async def test_counts_are_true(site, web):
    url = serve(site, csv_text())
    for query, line in COUNTS.items():
        assert line in (await web.fetch(url, query=query)).text


async def test_continuing_a_query_gives_each_match_once(site, web):
    url, seen, offset = serve(site, csv_text()), [], None
    while True:
        result = await web.fetch(url, query="port", max_chars=2000, offset=offset)
        assert len(result.text) <= 2000
        seen += [passage.text for passage in result.data.pages[0].passages]
        if '"offset":' not in result.text:
            break
        offset = int(result.text.rpartition('"offset":')[2].partition("}")[0])
    assert seen == [",".join(row) for row in ROWS if row[4] == "port"]


async def test_a_long_file_comes_as_its_first_rows_and_later_windows_name_the_columns(site, web):
    url = serve(site, csv_text(";", above="Towns of the coast\n"))
    first = await web.fetch(url)
    assert quoted(first.text)[0].startswith("Towns of the coast\n\n```csv\ntown,code,year,rate,note\nTown0,000,")
    later = quoted((await web.fetch(url, offset=first.data.pages[0].next_offset)).text)
    assert later[0] == "town,code,year,rate,note"
    assert later[1].startswith("```csv\nTown10;010;")
    assert quoted((await web.fetch(url, raw=True)).text)[0].startswith("```csv\nTowns of the coast\ntown;code")


async def test_recall_finds_rows(site, web):
    result = await web.fetch(serve(site, csv_text()))
    assert "Town7,007,2007,1e3,no" in (await web.recall(id=result.data.id, query="Town7")).text


async def test_quoted_cells_stay_whole_and_quotes_in_tsv_are_text(site, web):
    url = serve(site, 'name,says\nAda,"one, two\nthree ""four"""\nBo,five\n')
    assert quoted((await web.fetch(url, query="three")).text) == [
        '```csv\nname,says\nAda,"one, two\nthree ""four"""\n```'
    ]
    url = serve(site, 'name\tsize\n"Big nail\t5\nScrew\t6\n', "parts.tsv")
    assert "1 of 2 rows holds: Screw." in (await web.fetch(url, query="Screw")).text


async def test_a_whole_number_is_found_as_spreadsheets_write_it(site, web):
    url = serve(site, "id;size;\n1005.0;a;\n1,005;b;\n1005.5;c;\n01005;d;\n")
    reply = (await web.fetch(url, query="1005")).text
    assert "4 rows, 2 columns" in reply
    assert quoted(reply) == ['```csv\nid,size,\n1005.0,a,\n"1,005",b,\n```']


async def test_a_first_row_of_measurements_is_no_header(site, web):
    assert "1 of 2 rows holds" in (await web.fetch(serve(site, "5.1,3.5,iris\n4.9,3.0,rose\n"), query="iris")).text


async def test_a_wide_row_is_shown_a_column_a_line(site, web):
    text = "\n".join(",".join(f"{row}{column}" for column in range(30)) for row in "abc")
    assert "\na17: c17\n" in (await web.fetch(serve(site, text), query="c3")).text


async def test_an_unclosed_quote_is_named(site, web):
    reply = (await web.fetch(serve(site, 'a,b\n1,2\n3,"four\n5,6\n'))).text
    assert "stopped at line 3" in reply
    assert '3,"four\n5,6' in reply


def test_the_file_is_printed_as_it_is(tmp_path):
    (tmp_path / "towns.csv").write_text(text := csv_text(";"), encoding="utf-8")
    assert cli("fetch", tmp_path / "towns.csv").stdout == f"```csv\n{text}```\n"
    assert webken.convert("a;b\n007;1,10\n", url="x.csv").markdown == "```csv\na;b\n007;1,10\n```\n"


async def test_a_long_table_in_a_page_gives_its_rows_beside_the_passages(site, web):
    page = f"# Coast\n\nTown7 has the oldest lighthouse. {SENTENCE * 9}\n\n## Towns\n\n{markdown_table()}"
    url = serve(site, page, "coast.md")
    reply = (await web.fetch(url, query="Town7")).text
    assert quoted(reply)[0] == "## Towns\n\n" + markdown_table(rows=[ROWS[7]]).rstrip()
    assert "1 of 900 rows holds: Town7." in reply
    assert "oldest lighthouse" in reply
    assert reply.count("| Town7 |") == 1
    assert "No match for year=1066 in 900 rows." in (await web.fetch(url, query="year=1066")).text
    assert "| Town8 |" not in (await web.fetch(url, query="Town9")).text
    assert (await web.fetch(url, query="Town407")).text.count("| Town40") == 1
    assert "of 900 rows" not in (await web.fetch(url, query="lighthouse")).text


async def test_a_sheet_with_a_title_above_its_header(site, web):
    book = xlsx([["Towns of the coast"], [], HEADER, *ROWS])
    reply = (await web.fetch(site.serve("/towns.xlsx", book), query="year=2007 note=no")).text
    assert "1 of 900 rows holds" in reply
    assert quoted(reply)[0].split("\n")[-3::2] == markdown_table(rows=[ROWS[7]]).split("\n")[:3:2]


def test_the_manual_shows_the_real_output():
    root = Path(__file__).parents[2]
    done = cli("fetch", root / "examples/tides.csv", "--query", "height at Quillby")
    manual = (root / "docs/data.md").read_text(encoding="utf-8")
    assert f"\n{done.stdout}````" in manual
    assert done.stderr.splitlines()[1] in manual


async def test_the_caption_of_a_table_does_not_bring_its_rows_again(site, web):
    rows = "".join(f"<tr><td>{town}</td><td>{note}</td></tr>" for town, *_, note in ROWS)
    table = f"<table><tr><th>town</th><th>note</th></tr>{rows}</table>"
    page = f"<h1>Coast</h1><p>{SENTENCE * 9}</p><div id='towns'><p><b>Table 1. Towns</b></p>{table}</div>"
    reply = (await web.fetch(site.serve("/coast", page), query="note=port")).text
    assert "224 of 900 rows hold" in reply
    assert reply.count("| Town0 |") == 1
    assert "beside the river" not in reply


@pytest.mark.parametrize(("grade", "has_passages"), [(Match.LIKELY, True), (Match.WEAK, False)])
async def test_only_weak_passages_are_left_out_after_exact_rows(site, web, monkeypatch, grade, has_passages):
    search = retrieval.search_documents

    async def graded(*arguments, **options):
        return (await search(*arguments, **options))._replace(match=grade)

    monkeypatch.setattr(retrieval, "search_documents", graded)
    page = f"# Coast\n\nTown7 has the oldest lighthouse. {SENTENCE * 9}\n\n## Towns\n\n{markdown_table()}"
    reply = (await web.fetch(serve(site, page, "coast.md"), query="Town7")).text
    assert "1 of 900 rows holds" in reply
    assert ("oldest lighthouse" in reply) == has_passages


async def test_a_word_that_a_table_lacks_is_not_denied_of_the_document(site, web):
    data = xlsx([HEADER, *ROWS[:40], [], *([f"The lighthouse is open. {SENTENCE}"] for _ in range(3))])
    reply = (await web.fetch(site.serve("/towns.xlsx", Response(data)), query="Town7 ferry")).text
    assert "No row of this table has: ferry." in reply


async def test_a_column_without_a_name_is_given_by_its_number(site, web):
    rows = [[f"Town{n}", *"abcdefghijk", "", "late"] for n in range(40)]
    page = markdown_table(["town", *"ABCDEFGHIJK", "", ""], rows)
    assert "K: k\ncolumn 14: late\n" in (await web.fetch(serve(site, page, "wide.md"), query="Town7")).text


async def test_a_tab_separated_text_file_is_a_table_and_a_unit_is_no_part_of_a_name(site, web):
    rows = "".join(f"Quay{n}\t{n}\t{90 - n}\n" for n in range(40))
    text = f"# Gauges\n#\nsite\tDepth (m)\tDepth error (%)\n{rows}"
    reply = await web.fetch(site.serve("/gauges.txt", Response(text, content_type="text/plain")), query="highest depth")
    assert "site,Depth (m),Depth error (%)\nQuay39,39,51\n" in reply.text
    assert webken.convert(rows, content_type="text/plain").data is None


async def test_cells_beyond_the_header_are_noted(site, web):
    url = site.serve("/wide.csv", Response("day,tide\n1,2,3\n4,5,6,\n7,8,9\n", content_type="text/csv"))
    assert "3 rows, 2 columns, 1 further unnamed column." in (await web.fetch(url)).text


def test_the_first_line_of_a_log_is_no_header():
    log = "".join(f"build\tSet up\tstep {number} is done\n" for number in range(40))
    assert webken.convert(log, content_type="text/plain").data is None
    assert webken.convert(f"job\tstep\tline\n{log}", content_type="text/plain").data
