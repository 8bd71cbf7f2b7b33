"""Pages of web apps: records in forms, dialogs that wait for a click, and issues."""

import pytest

from support.pages import SENTENCE
from webken import convert
from webken.present.receipts import describe_receipt

MENU = "<nav><ul>" + "".join(f"<li><a href=/{number}>Section {number}</a>" for number in range(12)) + "</ul></nav>"
PROSE = "".join(f"<p>{SENTENCE} This is paragraph {number}.</p>" for number in range(8))
QUESTION = "Removing this berth cannot be undone, and its bookings go with it."


def read(content, url="https://harbour.example/page"):
    return convert(f"<title>Berth</title>{MENU}<main><h1>Berth</h1>{content}</main>", url=url, content_type="text/html")


def row(number, label, control):
    field = control.replace(" ", f" id=f{number} ", 1)
    return f"<div><div><label for=f{number}>{label}:</label>{field}</div><div>Help {number}</div></div>"


def test_a_form_gives_its_values_beside_their_labels():
    options = "".join(f"<option selected>Crew {number}" for number in range(25))
    controls = {
        "Name": "<input value='North quay'>",
        "Depth": "<input type=number value=7.5>",
        "Opens": "<input type=date value=2031-04-02> at <input type=time value=06:12>",
        "Note": "<textarea rows=2>Shallow</textarea>",
        "Lit": "<input type=checkbox checked>",
        "Crews": f"<select multiple>{options}</select>",
        "Code": "<input type=password value=unseen><input type=hidden value=unseen><input hidden value=unseen>",
    }
    document = read("<form>" + "".join(row(n, *pair) for n, pair in enumerate(controls.items())) + "</form>")
    assert document.obstacle is None
    for line in ("Name: North quay", "Depth: 7.5", "Opens: 2031-04-02 at 06:12", "Note: Shallow", "Lit: [x]"):
        assert line in document.markdown
    assert "Crew 24 (selected)" in document.markdown
    assert "unseen" not in document.markdown + document.left_out


def test_a_login_page_that_remembers_the_name_is_still_one():
    fields = row(0, "Name", "<input value=ada>") + row(1, "Password", "<input type=password>")
    assert convert(f"<title>Log in</title><form>{fields}</form>", content_type="text/html").obstacle == "login"


@pytest.mark.parametrize(
    "opening", ["dialog", "div class='ui small modal'", "div class='modal fade'", "div role=dialog aria-hidden=true"]
)
def test_a_closed_dialog_is_left_out_and_named(opening):
    document = read(f"{PROSE}<{opening}><p>{QUESTION}</p></{opening.split()[0]}>{PROSE}")
    assert QUESTION not in document.markdown
    assert QUESTION in document.left_out
    assert "dialogs" in describe_receipt(document.receipt)


@pytest.mark.parametrize(
    "opening",
    [
        "dialog open",
        "div class=modal aria-modal=true",
        "div class='modal show'",
        "div class='modal is-active'",
        "div class=modal style=display:block",
    ],
)
def test_an_open_dialog_is_read(opening):
    assert QUESTION in read(f"<{opening}><p>{QUESTION}</p>{PROSE}").markdown


@pytest.mark.parametrize(
    "holder, menu", [("class='ui dropdown'", "class=menu"), ("", "class=dropdown-menu"), ("", "role=menu")]
)
def test_a_closed_menu_is_not_read_as_the_page_s_state(holder, menu):
    dropdown = f"<div {holder}><b>Pilot</b><div {menu}><div>Clear pilots</div><div>Ada</div></div></div>"
    document = read(f"<p>{SENTENCE}</p>{dropdown}<p>No pilot</p>")
    assert "Pilot**\n\nNo pilot" in document.markdown
    assert "## Menu" in document.left_out
    assert "Ada" in document.left_out


@pytest.mark.parametrize(
    "kind, chosen, shown",
    [("", 7, "Crew 7 (selected)"), ("", None, "Crew 0 (selected)"), ("multiple", None, "none selected")],
)
def test_a_long_select_gives_its_state_and_leaves_its_options_to_a_query(kind, chosen, shown):
    options = "".join(f"<option {'selected' if number == chosen else ''}>Crew {number}" for number in range(40))
    form = row(0, "Name", "<input value=Quay>") + row(1, "Crew", f"<select {kind}>{options}</select>")
    document = read(f"<form>{form}</form>")
    assert f"{shown}, of 40 options" in document.markdown
    assert "Crew 39" not in document.markdown
    assert "Crew 39" in document.left_out
    assert "Crew 39" in convert(f"<form>{form}</form>", content_type="text/html", raw=True).markdown


@pytest.mark.parametrize("words", ["See the chart.", "Aground", SENTENCE])
def test_an_issue_has_its_opening_post_once(words):
    post = (
        "<div class='timeline-item comment'><div class=comment-header><a class=author href=/ada>ada</a> commented</div>"
        "<div class=menu><div data-target=post-raw>Quote</div></div>"
        f"<div class=comment-body><div class=markup><p>{words}</p></div>"
        f"<div id=post-raw class='raw-content tw-hidden'>{words}</div></div></div>"
    )
    facts = "".join(f"<div><b>Field {number}</b><p>Nothing is set for field {number}.</p></div>" for number in range(9))
    markdown = read(
        f"<div class=state-label>Closed</div><div>{post}</div><div>{facts}</div>",
        "https://harbour.example/a/b/issues/1",
    ).markdown
    assert markdown.count(words) == 1
    assert "[ada]" in markdown
    assert "# Berth\n\nClosed" in markdown


def fold(panel):
    title = "<h3><button aria-expanded=false aria-controls=f>Options</button></h3>"
    return f"<div>{title}<div id=f hidden>{panel}</div></div>"


@pytest.mark.parametrize(
    ("part", "missing"),
    [
        ("<div><svg class=animate-spin></svg></div>", "missing: parts that scripts had yet to load"),
        (fold(""), "missing: the text of 1 collapsed section"),
        ("<div hidden><i class=spinner></i></div>", None),
        ("<div><i class=skeleton></i><img src=quay.jpg></div>", None),
        (fold("Depth and length."), None),
    ],
)
def test_what_scripts_have_yet_to_add_is_named(part, missing):
    receipt = describe_receipt(read(PROSE + part + PROSE).receipt)
    assert missing in receipt if missing else "missing" not in receipt


def test_a_fold_is_part_of_the_section_that_it_stands_in():
    assert "\n#### Options\n" in read(f"<h3>Mooring</h3>{PROSE}{fold('Depth and length.')}{PROSE}").markdown


def test_plans_are_kept_each_with_its_badge():
    card = "<div class=offer>{}<div><h3>{}</h3><div>$ {}</div><span>/ month</span></div><a href=/buy>Buy</a></div>"
    cards = card.format("", "Day", 5) + card.format("<div>Popular</div>", "Season", 15)
    markdown = read(f"{PROSE}<section><h2>Plans</h2><div>{cards}</div></section><h2>Rules</h2>{PROSE}").markdown
    assert "### Day\n\n$ 5\n\n/ month" in markdown
    assert "### Season\n\nPopular\n\n$ 15" in markdown


def test_a_post_that_mentions_a_member_keeps_its_own_author():
    post = (
        "<div itemprop=comment><div class=post-meta><span class=creator><a href=/u/{0}>{0}</a></span></div>"
        "<div class=post><p>{1}</p></div></div>"
    )
    posts = [post.format(f"crew{number}", f"{SENTENCE} Tide {number}.") for number in range(6)]
    posts.insert(3, post.format("mate", "<a href=/u/crew1>@crew1</a> which berth did you mean by that?"))
    assert "[mate]" in read("".join(posts), "https://harbour.example/t/berths/12").markdown
