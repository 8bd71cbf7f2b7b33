"""A snapshot shows what a person sees, and a selector means what a person would."""

import re
from collections import Counter

from support.pages import failure
from support.steps import ref, step
from webken.browsing.frames import SCRIPTS

HIDING = (
    "position:absolute;left:-9999px",
    "position:absolute;top:-9999px",
    "position:fixed;left:100vw",
    "margin-left:-9999px;width:100px",
    "text-indent:-9999px",
    "font-size:0",
    "opacity:0",
    "color:transparent",
    "color:white",
    "height:0;overflow:hidden",
    "transform:scale(0)",
    "clip-path:inset(50%)",
    "position:absolute;clip:rect(0,0,0,0)",
    "content-visibility:hidden",
)


async def test_text_that_nobody_sees_is_left_out_and_the_rest_is_kept(browse):
    hidden = "".join(f'<p style="{style}">UNSEEN {number}</p>' for number, style in enumerate(HIDING))
    result = await browse.open(
        f"""{hidden}<p aria-hidden=true>Kept 1<p style="color:white;background:navy">Kept 2
        <div style="height:0;overflow:hidden"><p style="position:fixed;top:0;right:0">Kept 3</div>
        <div id=pane style="height:40px;overflow:auto">
        <p style="position:relative">Kept 4<p style="height:5000px"></div>
        <p style="margin-top:2000px;opacity:0;transition:opacity 1s">Kept 5<script>pane.scrollTop = 4000</script>""",
        *(step(action) for action in ("get_accessibility_snapshot", "get_text", "get_markdown")),
    )
    for reading in result.data.steps[1:]:
        assert "UNSEEN" not in reading.text
        assert [number for number in range(1, 6) if f"Kept {number}" not in reading.text] == []


async def test_order_indentation_values_and_items(browse):
    result = await browse.open("""<pre>a:\n  b: 1\n\n  c: 2</pre>
        <div style="position:relative;height:40px"><div style="position:absolute;top:20px">Second</div>
        <div style="position:absolute;top:0">First</div></div>
        <div id=who>Owner</div><div role=combobox aria-labelledby=who><b>ada</b><p role=option hidden>bob</div>
        <div style="cursor:pointer"><div class=item>Bug</div><div class=item>Idea</div></div>
        <button class=x9f><img alt=Save> Save</button><button class=x9f></button>
        <canvas id=c><table><tr><td>bob<td>32</table></canvas>""")
    assert result.data.steps[0].text.splitlines() == [
        *("a:", "  b: 1", "", "  c: 2", "First", "Second"),
        '[e1 combobox "Owner" = "ada"]',
        '[e2 clickable] [e3 clickable "Bug"]',
        '[e4 clickable "Idea"]',
        '[e5 button "Save"][e6 button] [e7 canvas #c]',
        "bob | 32",
    ]
    assert '[e5 button "Save" focused]' in await browse.changes(step("press", key="Tab"))
    assert await browse.changes(step("find", text="Bug 3")) == ""
    assert "No text or control changed" in (await browse(step("click", "e6"))).text
    await browse.value(
        "c.onclick = ({offsetX, offsetY}) => c.getContext('2d').fillRect(...at = [offsetX, offsetY], 3, 3)"
    )
    assert "Only a canvas changed" in (await browse(step("click", "#c", x=40, y=30))).text
    assert await browse.value("at") == [40, 30]


async def test_a_ref_does_not_follow_its_element_to_another_item(browse):
    shown = await browse.open("""<button onclick="this.textContent += '!'">Count</button>
        <ul><li><span id=file>a.txt</span> <button onclick="log.append(file.textContent)">Delete</button></ul>
        <p id=log>""")
    count, delete = ref(shown, 'button "Count"'), ref(shown, 'button "Delete"')
    await browse(step("click", count))
    assert "Count!!!" in await browse.changes(step("click", count), step("click", count))
    await browse.value("file.textContent = 'b.txt'")
    assert (await failure(browse(step("click", delete)))).code == "stale_ref"
    renewed = ref(await browse(step("get_accessibility_snapshot")), 'button "Delete"')
    assert "a.txt" in (await failure(browse(step("click", delete)))).quote.text
    assert await browse.changes(step("click", renewed)) == "+ b.txt"


SELECTED = {
    "li:has-text('pear') button": "b2",
    'li:has(b:text-is("Fig")) > button': "b1",
    "li:not(:has-text('Fig')) >> text=Buy": "b2",
    "button:visible >> nth=-1": "b2",
    ":nth-match(li button, 1)": "b1",
    "xpath=//li[2]/button": "b2",
    "//h2": "sub",
    "text=Fig >> .. >> role=button": "b1",
    "role=heading[level=1]": "top",
    "role=heading[name=/^fruit/i][level=2]": "sub",
    "role=checkbox[checked]": "on",
    "text=/don't m.ss/i": "note",
    "text=Don't miss": "note",
    "label=Name": "short",
    "label=City": "untied",
    "placeholder=Search": "short",
    "#host i": "inner",
}


async def test_selectors(browse):
    await browse.open("""<h1 id=top>Fruit</h1><h2 id=sub>Fruit of the day</h2><p id=note>Don't miss a >> b</p>
        <ul><li><b>Fig</b><button id=b1>Buy</button><li><b>Pear</b><button id=b2>Buy</button></ul>
        <button hidden>Buy</button><input type=checkbox><input id=on type=checkbox checked>
        <label>Name of pet <input></label><label>Name: * <input id=short placeholder=Search></label>
        <div><label>City</label><input id=untied></div>
        <div id=host><template shadowrootmode=open><i id=inner>x</i></template></div>""")
    result = await browse(*(step("evaluate", selector, script="element.id") for selector in SELECTED))
    assert dict(zip(SELECTED, (each.value for each in result.data.steps), strict=False)) == SELECTED
    assert not (await browse(step("wait_for", text="miss a >> b", timeout=1))).failed
    for script in ("(it) => it.id", "const {id} = element; id", "await null; return element.id"):
        assert (await browse(step("evaluate", "h1", script=script))).data.steps[0].value == "top"
    for invalid in ("role=button[colour=red]", "text=/(/", "xpath=//[", "li >"):
        assert (await failure(browse(step("click", invalid)))).code == "bad_selector"


async def test_code_in_a_table_and_a_grid_that_draws_few_rows(browse):
    result = await browse.open("""<table><tr><td>2<td><code style="white-space:pre">    return 0</code></table>
        <div role=grid aria-rowcount=100><div role=row><div role=gridcell>Bolt</div></div></div>""")
    assert result.data.steps[0].text == "2 |     return 0\nBolt\n(1 of 100 rows are drawn: scroll for more.)"


async def test_lists_and_twice_labelled_fields_are_plain_to_read(browse):
    result = await browse.open("""<select multiple style=width:9em></select>
        <select><option>Shop | add<option>None</select>
        <p id=a hidden>Limit</p><p id=b hidden>Limit</p><input aria-labelledby="a b">""")
    for line in ("listbox empty]", 'of "Shop | add"|None]', 'textbox "Limit"]'):
        assert line in result.text


async def test_hidden_text_is_counted(browse):
    shown = await browse.open("""<p>Seen<p hidden>12345<script>let unread</script><p style="opacity:0">123
        <p style="color:white">12<p style="visibility:hidden">1<b style="visibility:visible">Shown</b></p>
        <iframe srcdoc="<p hidden>1234"></iframe>""")
    assert "Left out: 15 hidden characters." in shown.text
    assert "Left out: 15 hidden" in (await browse(step("find", text="12345"))).text
    for action in ("get_text", "get_markdown"):
        assert "Left out: 11 hidden characters." in (await browse(step(action))).text
    assert "Left out" not in (await browse.open("<p>Seen")).text


async def test_frozen_headers_a_calendars_days_and_tags_are_told_apart(browse):
    shown = await browse.open("""<style>th, td { width: 60px } .copy { position: absolute; top: 0 }</style>
        <div style="position:relative"><table><tr style="visibility:hidden"><th>Item<th>Price<tr><td>Tea<td>3</table>
        <table class=copy><tr><th>Item<th>Price</table></div>
        <div onclick=""><div><b style="cursor:pointer">1</b> <b style="cursor:pointer">2</b></div></div>
        <div role=combobox><label>Lands</label><div>South</div><div>Sudan</div></div>""")
    assert "Item | Price\nTea | 3\n[e" in shown.text
    assert 'clickable "2"]' in shown.text
    assert '= "South, Sudan"' in shown.text


async def test_a_box_is_unticked_only_if_it_says_so(browse):
    shown = await browse.open("""<div role=checkbox class=on>Painted</div>
        <div role=checkbox aria-checked=false>Plain</div>
        <div role=switch><input type=checkbox checked hidden>Stored</div>
        <input id=some type=checkbox title=Some><script>some.indeterminate = true</script>
        <div role=radiogroup><p role=radio aria-checked=true>A<p role=radio>B</div>
        <div style="cursor:pointer"><input type=checkbox checked hidden>Roleless</div>""")
    assert shown.data.steps[0].text.splitlines() == [
        '[e1 checkbox "Painted" (tick unknown)]',
        '[e2 checkbox "Plain"]',
        '[e3 switch "Stored" checked]',
        '[e4 checkbox "Some" mixed]',
        '[e5 radio "A" checked]',
        '[e6 radio "B"]',
        "[e7 clickable checked] Roleless",
    ]


async def test_a_tick_that_only_a_class_or_an_icon_tells_is_shown(browse):
    shown = await browse.open("""<style>i::before { content: "\\e001" }</style>
        <div class=row--partial-checked><input type=checkbox aria-label=All><input type=checkbox aria-label=One></div>
        <div style="cursor:pointer"><i class="checkbox square-ticked"></i>Jib</div>""")
    assert shown.data.steps[0].text.splitlines() == [
        '[e1 checkbox "All" mixed]',
        '[e2 checkbox "One"]',
        '[e3 clickable (icon checkbox square-ticked)][e4 clickable "Jib"]',
    ]


async def test_depth_is_shown_whether_it_is_stated_nested_or_only_drawn(browse):
    shown = await browse.open("""<div role=tree><p role=treeitem aria-level=1>A<p role=treeitem aria-level=2>B</div>
        <ul role=tree><li role=treeitem>C<ul role=group><li role=treeitem>D<input type=radio></ul>
        <li role=treeitem>E</ul>
        <div role=tree><p role=treeitem aria-expanded=true>F<p role=treeitem style="padding-left:20px">G
        <p role=treeitem>H<p role=treeitem style="padding-left:20px">I</div>
        <ul><li>J<ul><li>K<li></ul><li>L</ul><table role=treegrid><tr aria-level=3><td>M<td>1</table>N""")
    lines = [re.sub(r'\[e\d+ treeitem "(.)".*', r"\1", line) for line in shown.data.steps[0].text.splitlines()]
    assert "/".join(lines) == "A/  B/C/  D/  [e5 radio]/E/F/  G/H/I/- J/  - K/- L/    M | 1/N"


ROWS = "".join(f"<div style='height:20px'>Row {number}</div>" for number in range(12))
PANE = "<div id=pane style='height:200px;overflow:auto'>{}</div>"
LISTS = {
    "down": PANE.format(f"<div style='height:9000px'>{ROWS}</div>"),
    "up": PANE.format(f"<div style='height:9000px'></div>{ROWS}") + "<script>pane.scrollTop = 9999</script>",
    "up or down": PANE.format(f"<div style='padding:900px 0'>{ROWS}</div>") + "<script>pane.scrollTop = 910</script>",
}
WHOLE_LISTS = (
    PANE.format(f"<div style='height:720px'>{ROWS * 3}</div>"),
    PANE.format(f"<div style='min-height:900px'>{ROWS}<canvas height=660></canvas></div>"),
    f"<div style='min-height:5000px'>{ROWS}</div>",
)


async def test_a_list_says_when_it_draws_only_some_rows(browse):
    for ways, html in LISTS.items():
        assert f"Row 11\n(Only some of these rows are drawn: scroll {ways} for more.)" in (await browse.open(html)).text
    assert "draws only some of its rows" in (await browse(step("get_text"))).text
    for html in WHOLE_LISTS:
        assert "drawn" not in (await browse.open(html)).text


def test_no_two_modules_of_the_page_script_declare_one_name():
    sources = "".join(file.read_text(encoding="utf-8") for file in SCRIPTS.glob("*.js"))
    names = re.findall(r"^(?:export )?(?:async )?(?:function|const|let|class) (\w+)", sources, re.MULTILINE)
    assert [name for name, times in Counter(names).items() if times > 1] == []


async def test_looks_that_change_a_meaning_are_written_out(browse):
    shown = await browse.open("""<style>.old { text-decoration: line-through } .tag { margin-right: 8px }</style>
        <p>Now <span class=old><b>$</b>40 each <i style="display:inline-block">net</i></span> 25
        <p>10<sup>6</sup> m<sup>-1</sup>s, x<sub>i</sub>, 2<sup>nd</sup>
        <p><span class=tag>12</span><span>34</span> <b>un</b>broken
        <ol start=3><li>Three<li hidden>None<li>Four<li value=9>Nine</ol><ol style="list-style:none"><li>Bare</ol>
        <label class=old><input type=checkbox>Milk</label><a href=#><s>9</s> 7 m<sup>2</sup></a>
        <p contenteditable id=note>a <s>b</s>""")
    text = ["Now ~~$40 each~~ net 25", "10^6 m^(-1)s, x_i, 2nd", "12 34 unbroken"]
    assert shown.data.steps[0].text.splitlines() == [
        *text,
        *("3. Three", "4. Four", "9. Nine", "- Bare"),
        '[e1 checkbox "Milk" struck]',
        '[e2 link "9 7 m^2" (struck: "9")]',
        '[e3 textbox #note = "a b"]',
    ]
    assert (await browse.changes(step("get_text"))).splitlines()[:3] == text


async def test_cells_that_take_clicks_keep_their_columns(browse):
    shown = await browse.open("""<style>th { cursor: pointer }</style>
        <table><tr><th>Id<th aria-sort=descending>Name<th>Age<tr><td>1<td contenteditable>Ada<td>36</table>""")
    assert shown.data.steps[0].text.splitlines() == [
        '[e1 clickable "Id"] | [e2 clickable "Name"] (descending) | [e3 clickable "Age"]',
        '1 | [e4 textbox = "Ada"] | 36',
    ]


async def test_the_nodes_of_a_diagram_are_told_apart_clicked_and_dragged(browse):
    node = '<g transform="translate({})"><rect width=90 height=30 fill=tan id={} /><text y=20>{}</text></g>'
    shown = await browse.open(f"""<style>body {{ margin: 0 }} rect {{ cursor: move }} text {{ pointer-events: none }}
        </style><svg onclick="log.append(event.target.id)">{node.format(0, "a", "Read")}{node.format(150, "b", "Write")}
        </svg><p id=log></p><div style="position:relative"><button>Under</button>
        <div style="position:absolute;inset:0"></div></div><p style="height:3000px">""")
    assert "Read Write" not in shown.text
    assert await browse.changes(step("click", "text=Write")) == "+ b"
    assert "covered" in (await failure(browse(step("click", "button", timeout=0.1)))).message
    await browse.value("onmousedown = onmouseup = ({x, y}) => log.append(` ${x},${y}`); 0")
    assert "+ b 20,10 170,10" in await browse.changes(step("drag", x=20, y=10, delta_x=150))
    assert await browse.value("scrollY") == 0


async def test_icons_in_a_row_and_a_layer_inside_a_script(browse):
    shown = await browse.open("""<style>i::before { content: "\\f058" }</style>
        <table><tr><td><form><input type=hidden><button title=Delete><i></i></button></form><td>Bolt
        <td><i class="ico ico-tick"></i><td><i class=gone hidden></i><td><button><i class=ico-pen></i></button></table>
        <script id=holder style="display:block"></script><script>
        const layer = holder.appendChild(document.createElement("div")).attachShadow({mode: "open"})
        layer.innerHTML = `<button onclick="this.textContent = 'Opened'">1 Issue</button>`</script>""")
    assert shown.data.steps[0].text.splitlines() == [
        '[e1 button "Delete"] | Bolt | (icon ico ico-tick) | | [e2 button (icon ico-pen)]',
        '[e3 button "1 Issue"]',
    ]
    assert "Opened" in await browse.changes(step("click", "text=1 Issue"))


async def test_figures_that_change_together_have_their_neighbours(browse):
    await browse.open("""<button onclick="a.textContent = 3; b.textContent = '$6'">Add</button>
        <p>Orders<p id=a>0<p>Sales<p id=b>$0<p>End<p>Footer""")
    assert await browse.changes(step("click", "button")) == "- 0\n- $0\n  Orders\n+ 3\n  Sales\n+ $6\n  End"
