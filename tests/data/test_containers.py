"""Notebooks, feeds and archives."""

import gzip
import io
import json
import tarfile
import zipfile
from pathlib import Path

import pytest

import webken
from support.pages import article, failure, quoted
from support.pdfs import make_pdf
from support.site import Response
from webken.extract.data import archives


def test_a_notebook_is_its_cells():
    outputs = [
        {"output_type": "stream", "text": ["10%\r100%\n", "1.10\n"]},
        {"output_type": "display_data", "data": {"image/png": "QUJD" * 99, "text/plain": "<Figure>"}},
        {"output_type": "display_data", "data": {"text/html": "<b>Calm</b>", "text/plain": "<HTML object>"}},
        {"output_type": "error", "ename": "KeyError", "traceback": ["\x1b[31mKeyError\x1b[0m: 'tide'"]},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Tides\n", "![Chart](data:image/png;base64,QUJD)\n```\nopen"]},
        {"cell_type": "code", "source": "# no heading\nplot(1)", "outputs": outputs},
    ]
    notebook = {"nbformat": 4, "metadata": {"language_info": {"name": "python"}}, "cells": cells}
    document = webken.convert(json.dumps(notebook), url="tides.ipynb")
    assert document.markdown == (
        "# Tides\n![Chart](picture)\n```\nopen\n```\n\n```python\n# no heading\nplot(1)\n```\n\n"
        "Output:\n```text\n100%\n1.10\n```\n\nOutput: a picture.\n\nOutput:\n\n**Calm**\n\n"
        "Error:\n```text\nKeyError: 'tide'\n```\n"
    )
    assert document.receipt.left_out[0].number == 2
    assert '"nbformat"' in webken.convert(json.dumps(notebook), url="tides.ipynb", raw=True).markdown


FEEDS = {
    "RSS": """<?xml version="1.0"?><rss version="2.0"><channel><title>Port news</title>
        <item><title>Fog&nbsp;& ice</title><link>https://port.test/1</link><dc:date>2 May 2024</dc:date>
        <description><![CDATA[<h1>Closed</h1><p>Until <b>noon</b>.</p>]]></description></item></channel></rss>""",
    "Atom": """<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://port.test/"><title>Port news</title>
        <entry><title>Fog&#160;&amp; ice</title><link rel="edit" href="/e"/><link href="1"/>
        <updated>2 May 2024</updated><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">
        <h1>Closed</h1><p>Until <b>noon</b>.</p></div></content></entry></feed>""",
    "RSS 1.0": """<rdf:RDF xmlns:rdf="urn:r" xmlns="http://purl.org/rss/1.0/" xmlns:dc="urn:d">
        <channel><title>Port news</title></channel><item><title>Fog&#160;&amp; ice</title>
        <link>https://port.test/1</link><dc:date>2 May 2024</dc:date>
        <description>&lt;h1>Closed&lt;/h1>Until &lt;b>noon&lt;/b>.</description></item></rdf:RDF>""",
}


@pytest.mark.parametrize("feed", FEEDS.values(), ids=list(FEEDS))
def test_a_feed_has_a_dated_and_linked_section_for_each_entry(feed):
    assert webken.convert(feed).markdown == (
        "# Port news\n\n## Fog\xa0& ice\n\n- Date: 2 May 2024\n- Link: https://port.test/1\n\n"
        "### Closed\n\nUntil **noon**.\n"
    )
    assert feed in webken.convert(feed, raw=True).markdown


def test_an_entry_has_all_its_authors_and_what_is_known_of_its_enclosure():
    feed = """<rss xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd" xmlns:dc="urn:d"><channel><item>
        <dc:creator>Ness, A.</dc:creator><dc:creator>Wick, B.</dc:creator><dc:subject>Fog</dc:subject>
        <enclosure url="https://port.test/1.mp3" length="900" type="audio/mpeg"/>
        <itunes:duration>12:30</itunes:duration><comments>https://port.test/talk</comments></item></channel></rss>"""
    assert webken.convert(feed).markdown.endswith(
        "- Author: Ness, A.; Wick, B.\n- Categories: Fog\n- Attached: https://port.test/1.mp3 (audio/mpeg, 900 bytes)\n"
        "- Duration: 12:30\n- Comments: https://port.test/talk\n"
    )


async def test_a_long_feed_is_searched_by_date(site, web):
    items = "".join(
        f"<item><title>Log | {year}</title><pubDate>Mon, 02 Jan {year} 09:00:00 GMT</pubDate>"
        f"<description>{'Calm sea. ' * 50}</description></item>"
        for year in range(1990, 2022)
    )
    url = site.serve(
        "/feed.xml", Response(f"<rss><channel>{items}</channel></rss>", content_type="application/rss+xml")
    )
    reply = (await web.fetch(url, query="January 2017")).text
    assert "1 of 32 rows holds: 2017-01." in reply
    assert "| Log \\| 2017 | Mon, 02 Jan 2017 09:00:00 GMT |" in reply
    latest = quoted((await web.fetch(url, query="latest date", max_chars=1500)).text)[0]
    assert "| --- |\n| Log \\| 2021 |" in latest


def make_zip(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def make_tar(files, mode="w:gz", link=None):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
        if link:
            entry = tarfile.TarInfo("link")
            entry.type, entry.linkname = tarfile.SYMTYPE, link
            archive.addfile(entry)
    return packed.getvalue()


FILES = {
    "kit/README.md": b"# Kit\n\n## Use\n\nPour.\n\n## Care\n\nDry.\n",
    "kit/a/data.json": b'{"price": 1.10}',
    "kit/b/data.json": b"[]",
    "kit/page.html": article().encode(),
    "kit/__init__.py": b"",
    "../outside.txt": b"text",
}
PACKED = {
    "kit.whl": make_zip(FILES),
    **{f"kit.tar.{how}": make_tar(FILES, f"w:{how}") for how in ("", "gz", "bz2", "xz")},
}


@pytest.mark.parametrize("name", PACKED)
async def test_an_archive_is_a_listing_and_a_member_is_read_as_what_it_is(site, web, home, name):
    url = site.serve(f"/{name}", PACKED[name])

    async def member(section):
        return quoted((await web.fetch(url, section=section)).text)[0]

    listing = (await web.fetch(url)).text
    assert "6 members" in listing
    assert "| `kit/a/data.json` | 15 |" in listing
    assert "2 of 6 rows hold: data.json." in (await web.fetch(url, query="data.json")).text
    assert await member("README.md > Use") == "## Use\n\nPour."
    assert await member("kit/a/data.json > price") == "/price\n```json\n1.10\n```"
    assert (await member("page.html")).startswith("# Harbour guide")
    assert await member("../outside.txt") == "```text\ntext\n```"
    assert "it is empty" in (await web.fetch(url, section="__init__.py")).text
    assert "kit/b/data.json" in str(await failure(web.fetch(url, section="data.json")))
    assert not list(home.parent.rglob("outside.txt"))
    for how in ({"raw": True}, {"output": "file"}):
        assert Path((await web.fetch(url, **how)).data.pages[0].file).read_bytes() == PACKED[name]


async def test_a_member_asked_for_by_its_end_is_named(site, web):
    url = site.serve("/kit.zip", make_zip({"kit/old notes/tides.md": "# Use\n\nPour.", "kit/other.txt": "text"}))
    for section in ("tides.md", "tides.md > Use"):
        assert "member kit/old%20notes/tides.md" in (await web.fetch(url, section=section)).text
    assert "member kit/" not in (await web.fetch(url, section="kit/old notes/tides.md > Use")).text


async def test_how_to_name_a_part_is_told_only_to_who_named_none(site, web):
    url = site.serve("/kit.zip", make_zip({"long.md": "# Use\n\nPour.\n\n# Log\n\n" + "tide " * 4000, "b.txt": "b"}))
    assert "for a part of it" in (await web.fetch(url, section="long.md")).text
    assert "for a part of it" not in (await web.fetch(url, section="long.md > Use")).text


async def test_members_that_are_documents_archives_or_long(site, web):
    files = {"a.pdf": make_pdf("Tides", "Winds"), "in.zip": make_zip(FILES), "long.txt": "tide\n" * 5000}
    url = site.serve("/all.zip", make_zip(files))
    assert "Winds" in (await web.fetch(url, section="a.pdf", pages="2")).text
    assert "Dry." in (await web.fetch(url, section="in.zip > README.md > Care")).text
    assert '"section":"long.txt","offset":' in (await web.fetch(url, section="long.txt")).text
    assert "Pour." in (await web.fetch(site.serve("/kit.zip", make_zip(FILES)) + "#README.md")).text


async def test_a_compressed_file_is_read_as_that_file(site, web):
    url = site.serve("/rows.csv.gz", gzip.compress(b"a,b\n1,007\n2,008\n"))
    assert quoted((await web.fetch(url, query="008")).text) == ["```csv\na,b\n2,008\n```"]


async def test_limits_links_and_damage(site, web, monkeypatch):
    monkeypatch.setenv("WEBKEN_MAX_DOCUMENT_BYTES", "100000")
    monkeypatch.setenv("WEBKEN_MAX_PAGE_BYTES", "100000")
    large = site.serve("/large.zip", make_zip({"zeros": bytes(200_000)}))
    assert (await failure(web.fetch(large, section="zeros"))).code == "too_large"
    nested = b"text"
    for _ in range(5):
        nested = gzip.compress(nested)
    assert (await failure(web.fetch(site.serve("/a.gz", nested)))).code == "too_large"
    linked = site.serve("/link.tgz", make_tar(FILES, link="kit/README.md"))
    assert (await failure(web.fetch(linked, section="link"))).code == "unsupported"
    assert (await failure(web.fetch(site.serve("/cut.zip", make_zip(FILES)[:200])))).code == "damaged_document"


def test_a_tar_is_unpacked_only_so_far(monkeypatch):
    monkeypatch.setattr(archives, "MOST_UNPACKED_BYTES", 10_000)
    with pytest.raises(webken.Error, match="unpacks to more than"):
        webken.convert(make_tar({"zeros": bytes(20_000)}))


@pytest.mark.parametrize(("declared", "used"), [("windows-1251", "cp1251"), ("utf-16", "utf-16"), ("utf-16", "utf-8")])
def test_a_feed_is_read_in_the_encoding_that_it_declares(declared, used):
    feed = f'<?xml version="1.0" encoding="{declared}"?><rss><channel><title>Чайник</title></channel></rss>'
    assert webken.convert(feed.encode(used), content_type="application/xml").title == "Чайник"


async def test_a_feeds_unknown_fields_are_counted(site, web):
    feed = "<rss><channel><item><title>Fog</title><sea:wind>4</sea:wind><sea:none/></item></channel></rss>"
    url = site.serve("/feed.xml", Response(feed, content_type="application/rss+xml"))
    assert "1 post; left out 1 other field (`raw` gives the source)" in (await web.fetch(url)).text
