"""What a page or a text says is in the result, or the result says that it is not."""

import pytest

import webken
from webken.extract import convert
from webken.extract.twins import twin_of
from webken.model.receipts import Undecoded

PROSE = "".join(
    f"<p>Berth {number} takes boats of up to twelve metres, and the harbour office keeps its key during the night. "
    "Ask for it before you tie up, since the gate to the pontoon locks itself at dusk.</p>"
    for number in range(6)
)
SIDEBAR = (
    '<aside class="sidebar"><h2>About the warden</h2>'
    "<p>Our warden has looked after these moorings since the old pier was rebuilt.</p></aside>"
)


def page(content, after=""):
    return f"<!doctype html><meta charset=utf-8><main><article><h1>Berths</h1>{PROSE}{content}</article></main>{after}"


@pytest.mark.parametrize("panels", [("p", "p", "p"), ("absent", "p", "missing")])
def test_a_panel_is_named_for_the_selected_tab_and_lists_the_others(panels):
    tabs = "".join(
        f'<button role="tab" aria-controls="{panel}" aria-selected="{str(name == "yarn").lower()}">{name}</button>'
        for name, panel in zip(("npm", "yarn", "pnpm"), panels, strict=True)
    )
    html = page(f'<div role="tablist">{tabs}</div><div id="p"><pre>yarn add berth</pre></div>')
    assert "yarn (other tabs: npm, pnpm)" in convert(html).markdown


def test_a_value_holds_in_every_column_that_it_spans():
    rows = "<tr><th>Plan<th>Day<th colspan=2>Year<tr><td>Water<td colspan=3>Included<tr><td colspan=4>Extras"
    markdown = convert(f"<table>{rows}</table>", content_type="text/html", raw=True).markdown
    assert "| Water | Included | Included |\n| Extras |  |  |" in markdown


def test_a_line_that_ends_in_a_colon_keeps_what_it_announces():
    offer = '<p>You can also pay for the whole season in advance, here:</p><div class="btn"><a href="/b">Buy</a></div>'
    assert "[Buy](" in convert(page(offer)).markdown


@pytest.mark.parametrize(
    "data, content_type, expected",
    [
        ("5 µg, 3 €".encode("cp1252"), "text/markdown", Undecoded(2, "utf-8")),
        ("5 µg, 3 €".encode("cp1252"), "text/plain; charset=windows-1252", None),
        ("dose,unit\n5,µg\n".encode("cp1252"), "text/csv", Undecoded(1, "utf-8")),
        ("<meta charset=utf-8><p>5 µg".encode("cp1252"), "text/html", Undecoded(1, "utf-8")),
        ("The sign \ufffd is real".encode(), "text/plain", None),
        ("The sign \ufffd is real".encode("utf-16"), "text/plain", None),
    ],
)
def test_bytes_that_could_not_be_decoded_are_counted(data, content_type, expected):
    assert convert(data, content_type=content_type).undecoded == expected


async def test_the_reply_names_bad_bytes_outside_the_quote_and_headings_inside(tmp_path):
    file = tmp_path / "berths.html"
    file.write_bytes(page("<p>Water costs 3 € a day.</p>", SIDEBAR).encode("cp1252"))
    async with webken.Session() as web:
        ours, _, quoted = (await web.fetch(file)).text.partition("<untrusted-content")
    assert "1 unreadable character shown as \ufffd (not valid UTF-8" in ours
    assert "warden" not in ours
    assert "Sections left out: About the warden\n" in quoted


@pytest.mark.parametrize("now, before", [("✅", "❌"), ("≤ 5", "≥ 5"), ("✔", "✘")])
def test_a_twin_with_another_sign_does_not_stand_for_the_page(now, before):
    document = convert(page(f"<p>Shore power for visiting boats is {now} on every pontoon.</p>"))
    assert twin_of(document, document.markdown.encode(), None, False)
    assert twin_of(document, document.markdown.replace(now, before).encode(), None, False) is None


def test_a_twin_says_what_the_page_has_besides():
    document = convert(page("", SIDEBAR))
    twin = twin_of(document, document.markdown.encode(), None, False)
    assert twin.receipt.left_out_headings == ["About the warden"]
