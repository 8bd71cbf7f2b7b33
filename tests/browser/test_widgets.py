"""Fields, editors, sliders and lists are used as a person would use them, and checked by their own state."""

import pytest

from support.pages import failure
from support.steps import step
from webken.browsing.typed_text import Outcome, judge

FRUITS = "".join(f"<option value={name.lower()}>{name}" for name in ("Apple", "Grapefruit", "Grape", "Mango"))
CODE = 'def f(a):\n    if (a):\n        return "x"\n\n    y = [1]'


async def test_libraries_that_replace_a_select(browse):
    shown = await browse.open(
        f"""<label for=a>Author</label><select id=a style="width:200px"></select>
        <label for=b>Fruits</label><select id=b multiple>{FRUITS}</select>
        <script>new Choices(b); $(a).select2({{minimumInputLength: 2, ajax: {{delay: 250, transport: (_, done) =>
          setTimeout(done, 100, {{results: [{{id: 1, text: "Ursula Vernon"}}, {{id: 2, text: "Ursula"}}]}})}}}})
        </script>""",
        libraries=[
            *("jquery/dist/jquery.js", "select2/dist/js/select2.js", "select2/dist/css/select2.css"),
            *("choices.js/public/assets/scripts/choices.js", "choices.js/public/assets/styles/choices.css"),
        ],
    )
    assert "Author" in shown.text
    assert "Mango" not in shown.text
    changes = await browse.changes(
        step("select_option", "label=Author", values="Ursula"), step("select_option", "#b", values="grape, Mango")
    )
    assert await browse.value("[a.value, $(b).val()]") == ["2", ["grape", "mango"]]
    assert "expanded" not in changes


async def test_a_virtual_list_with_no_roles_and_one_that_ignores_the_choice(browse):
    await browse.open(f"""<button id=pick onclick="pane.hidden = !pane.hidden; draw()">Choose</button>
        <div id=pane hidden onscroll="draw()" style="height:100px;width:200px;overflow:auto;position:relative">
        <div id=rows style="height:100000px"></div></div>
        <p><span id=deaf role=combobox tabindex=0 onclick="list.hidden = !list.hidden">None</span>
        <div id=list role=listbox hidden onclick="this.hidden = true"><div role=option>Grape</div></div>
        <select id=undone onchange="this.value = 'apple'">{FRUITS}</select>
        <script>function draw() {{
          const first = Math.floor(pane.scrollTop / 20)
          rows.innerHTML = [0, 1, 2, 3, 4, 5].map((at) =>
            `<div style="position:absolute;top:${{(first + at) * 20}}px">Part ${{first + at}}</div>`).join("")
        }}
        rows.onclick = (event) => {{ pick.textContent = event.target.textContent }}</script>""")
    await browse(step("select_option", "#pick", values="Part 4321"))
    assert await browse.value("[pick.textContent, pane.hidden]") == ["Part 4321", True]
    for selector in ("#deaf", "#undone"):
        assert (await failure(browse(step("select_option", selector, values="Grape")))).code == "not_accepted"
    missing = await failure(browse(step("select_option", "#deaf", values="Gra")))
    assert (missing.code, missing.quote.text) == ("no_option", "Grape")


async def test_editors_and_a_terminal(browse):
    shown = await browse.open(
        """<div id=code></div><div id=rich><p>Old draft</div><div id=shell></div>
        <iframe srcdoc="<body contenteditable>old"></iframe><script>
        editor = CodeMirror(code, {value: "a:\\n  b: 1", lineNumbers: true}); quill = new Quill(rich)
        terminal = new Terminal({rows: 3}); terminal.open(shell); sent = ""
        terminal.onData((data) => { sent += data; terminal.write(data) })</script>""",
        libraries=[
            *("codemirror/lib/codemirror.js", "codemirror/lib/codemirror.css", "quill/dist/quill.js"),
            *("quill/dist/quill.core.css", "@xterm/xterm/lib/xterm.js", "@xterm/xterm/css/xterm.css"),
        ],
    )
    assert "textbox]\na:\n  b: 1\n" in shown.text
    changes = await browse.changes(
        step("type", "#code", text=CODE),
        step("type", "#rich", text="One\nTwo"),
        step("type", "iframe", text="framed"),
        step("type", "#shell", text="ls -l"),
    )
    state = await browse.value("[editor.getValue(), quill.getText(), frames[0].document.body.innerText, sent]")
    assert state == [CODE, "One\nTwo\n", "framed", "ls -l"]
    assert "+ ls -l" in changes
    assert (await failure(browse(step("type", text="rm a\n")))).code == "bad_arguments"


async def test_sliders_and_masks(browse):
    await browse.open(
        """<div id=range style="width:300px;margin:20px"></div><input id=phone><input id=native type=range step=5>
        <div id=code><input maxlength=1><input maxlength=1><input maxlength=1></div><script>
        noUiSlider.create(range, {start: [10, 20], step: 1, range: {min: 0, max: 1000}})
        IMask(phone, {mask: "(000) 000-0000"})</script>""",
        libraries=["nouislider/dist/nouislider.js", "nouislider/dist/nouislider.css", "imask/dist/imask.js"],
    )
    result = await browse(
        step("type", "#range", text="250, 777"),
        step("type", "#native", text="85"),
        step("type", "#code", text="482"),
        step("type", "#phone", text="5551234567"),
    )
    assert "reformatted" in result.text
    state = "[range.noUiSlider.get(true), native.value, [...code.children].map((box) => box.value), phone.value]"
    assert await browse.value(state) == [[250, 777], "85", ["4", "8", "2"], "(555) 123-4567"]
    for selector, text in (("#native", "83"), ("#native", "200"), ("#phone", "call me")):
        assert (await failure(browse(step("type", selector, text=text)))).code == "not_accepted"


async def test_typing_sends_keys_but_never_enter_or_tab(browse):
    await browse.open("""<form onsubmit="keys.push('submit'); return false"><input id=line><input id=short maxlength=4>
        <textarea id=chat>ad</textarea><button>Send</button></form>
        <script>keys = []; onkeydown = (event) => keys.push(event.key)</script>""")
    await browse(step("type", "#line", text="hi\n"), step("press", "#chat", key="End ArrowLeft"))
    await browse(step("type", text="b\n\tc"), step("type", "#chat", text="\n", mode="press"))
    assert await browse.value("[line.value, chat.value]") == ["hi", "ab\n\tc\nd"]
    assert await browse.value("keys") == ["h", "i", "End", "ArrowLeft", "c"]
    cut = await failure(browse(step("type", "#short", text="123456")))
    assert "only 4 characters" in cut.message


async def test_a_field_under_its_own_surface_is_usable_and_one_under_a_dialog_is_not(browse):
    await browse.open("""<div style="position:relative;width:40px;height:20px">
        <input id=tick type=checkbox style="opacity:0">
        <i onclick="tick.click()" style="position:absolute;inset:0;background:grey"></i></div>
        <input id=stuck type=checkbox onclick="return false"><input id=who><input id=spare hidden><input name=other>
        <div id=cover hidden style="position:fixed;inset:0;background:#0008">Expired</div>""")
    await browse(step("click", "#tick"))
    assert await browse.value("tick.checked") is True
    assert "now unticked" in (await browse(step("click", "#tick"))).text
    assert "still unticked" in (await browse(step("click", "#stuck"))).text
    await browse.value("cover.hidden = false")
    for refused in (step("click", "#tick", timeout=0.2), step("type", "#who", text="Ada", timeout=0.2)):
        assert "covered" in (await failure(browse(refused))).message
    await browse.value("cover.hidden = true")
    assert (await failure(browse(step("type", "#spare", text="Ada", timeout=0.2)))).code == "not_actionable"


async def test_a_list_of_several_says_which_earlier_choices_it_keeps(browse):
    await browse.open(
        f"""<select id=a multiple>{FRUITS}<option selected>Plum</select><select id=b>{FRUITS}</select>
        <p><div id=tags role=combobox tabindex=0 onclick="list.hidden = false"><span class=tag>Fig</span></div>
        <div id=list role=listbox hidden style="position:absolute"><div role=option>Lime</div></div>
        <script>new Choices(a); new Choices(b)
        list.onclick = () => {{ tags.innerHTML += "<span class=tag>Lime</span>"; list.hidden = true }}</script>""",
        libraries=["choices.js/public/assets/scripts/choices.js", "choices.js/public/assets/styles/choices.css"],
    )
    assert "Also chosen: Plum\n" in (await browse(step("select_option", "#a", values="Mango"))).text
    assert "Also chosen: Fig\n" in (await browse(step("select_option", "#tags", values="Lime"))).text
    assert "Also chosen" not in (await browse(step("select_option", "#b", values="Mango"))).text


async def test_a_choice_that_was_made_already_stays(browse):
    await browse.open("""<div id=field role=combobox tabindex=0 onclick="list.hidden = false">Grapefruit, Grape</div>
        <ul id=list hidden><li>Grape<li>Grapefruit<li>Lime</ul>
        <p><button id=menu onclick="commands.hidden = false">Export</button>
        <ul id=commands hidden onclick="menu.textContent = `Run ${++runs}`; this.hidden = true"><li>Export</ul>
        <select id=stored multiple hidden><option selected>Fig<option>Plum</select><ul><li>Fig</ul>
        <div tabindex=0 onclick="fruits.hidden = false">Some</div><ul id=fruits hidden><li>Fig<li>Plum</ul>
        <script>const held = new Set(["Grapefruit", "Grape"]); runs = 0
        list.onclick = ({target: {textContent: fruit}}) => {
          held.delete(fruit) || held.add(fruit)
          field.textContent = [...held].join(", "); list.hidden = true
        }
        fruits.onclick = ({target}) => {
          stored.options[[...fruits.children].indexOf(target)].selected ^= true; fruits.hidden = true
        }</script>""")
    await browse(
        step("select_option", "#field", values=["Grape", "Lime"]),
        step("select_option", "#menu", values="Export"),
        step("select_option", "#stored", values=["Fig", "Plum"]),
    )
    assert await browse.value("[[...held].sort(), runs, stored.selectedOptions.length]") == [
        ["Grape", "Grapefruit", "Lime"],
        1,
        2,
    ]


async def test_a_list_that_wants_confirming_is_left_open(browse):
    await browse.open("""<div id=field role=combobox tabindex=0 onclick="panel.hidden = false">Any</div>
        <div id=panel hidden><label><input id=tick type=checkbox>Lime</label><label><input type=checkbox>Fig</label>
        <p><button onclick="field.textContent = tick.checked; panel.hidden = true">Apply</button></div>
        <script>onkeydown = () => { panel.hidden = true; tick.checked = false }</script>""")
    assert "left open" in (await browse(step("select_option", "#field", values="Lime"))).text
    await browse(step("click", "text=Apply"))
    assert await browse.value("field.textContent") == "true"


async def test_the_parts_of_widgets_with_no_roles_are_shown(browse):
    shown = await browse.open("""<div id=tabs><div id=tab style="cursor:pointer">Privacy</div></div>
        <div role=button aria-expanded=true>Kiwi<div style="position:absolute;cursor:pointer"><ul><li>Fig<li>Lime</ul>
        </div></div><div style="margin-top:90px"><input type=range disabled style="width:0;height:0">
        <div role=slider aria-valuenow=50 style="height:20px"></div></div><script>
        for (const host of [tabs, tab]) host.attachShadow({mode: "open"}).innerHTML = "<slot></slot>"
        tabs.shadowRoot.firstChild.addEventListener("click", () => {})</script>""")
    assert "clickable] Privacy" in shown.text
    assert 'button "Kiwi" expanded]' in shown.text
    assert 'clickable "Lime"]' in shown.text
    assert shown.text.count("slider") == 1


async def test_tags_with_no_roles_are_not_options_and_escape_goes_to_their_field(browse):
    await browse.open("""<div id=field tabindex=0 style="display:flex;gap:9px" onclick="list.hidden = false"
        onkeydown="list.hidden = event.key === 'Escape'"></div>
        <div id=list hidden style="position:absolute;top:200px"><p>Kiwi<p>Pear<p>Plum</div><script>
        const chosen = new Set()
        function toggle(name) {
          if (!chosen.delete(name)) chosen.add(name)
          field.innerHTML = [...chosen].map((each) => `<div class=tag>${each}</div>`).join("")
        }
        toggle("Kiwi"); toggle("Plum"); list.onclick = ({target}) => toggle(target.textContent)</script>""")
    reply = await browse(step("select_option", "#field", values=["Pear", "Kiwi"]))
    assert await browse.value("[[...chosen].sort(), list.hidden]") == [["Kiwi", "Pear", "Plum"], True]
    assert "Also chosen: Plum" in reply.text


async def test_tags_that_unfold_when_their_field_is_used(browse):
    await browse.open("""<div><span id=tags><b role=button aria-haspopup=dialog>2 items</b></span>
        <input id=field role=combobox onclick="rows.hidden = false; draw()" onkeydown="rows.hidden = true"></div>
        <form><div id=rows hidden><p role=option>Kiwi<p role=option>Pear</div></form><script>
        const chosen = new Set(["Kiwi", "Pear"])
        const draw = () => { tags.innerHTML = [...chosen].map((each) => `<b>${each}</b> `).join("") }
        rows.onclick = ({target: {innerText}}) => { chosen.delete(innerText) || chosen.add(innerText); draw() }
        </script>""")
    await browse(step("select_option", "#field", values="Kiwi"))
    assert await browse.value("[...chosen].sort()") == ["Kiwi", "Pear"]


async def test_choices_that_the_field_does_not_show_are_not_lost(browse):
    await browse.open("""<p style="height:140px"><input id=field role=combobox aria-controls=rows
        onclick="rows.hidden = false" onkeydown="rows.hidden = true"></p>
        <div id=rows role=listbox aria-multiselectable=true hidden
          onclick="event.target.ariaSelected = event.target.ariaSelected !== 'true'">
        <p role=option>Fig<p role=option aria-selected=true>Kiwi<p role=option>Pear</div>
        <button id=ask onclick="sheet.showModal()">Basket</button><dialog id=sheet>
        <button role=checkbox aria-checked=false onclick="this.ariaChecked = true">Plum</button><button>OK</button>""")
    await browse(step("select_option", "#field", values=["Kiwi", "Pear"]))
    assert await browse.value("[...rows.children].map((each) => each.ariaSelected)") == [None, "true", "true"]
    assert "confirm it there" in (await browse(step("select_option", "#ask", values="Plum"))).text
    assert await browse.value("sheet.open")


async def test_a_handle_that_hangs_from_its_fill_and_one_within_a_slider_with_no_value(browse):
    await browse.open("""<style>div { position: relative; height: 6px } body > div { width: 400px; margin: 30px }
        i { position: absolute; width: 16px; height: 16px; margin: -5px -8px } b { position: absolute; top: 20px }
        </style><div id=rail><div id=fill style="width:20%">
        <i id=late role=slider aria-valuemin=0 aria-valuemax=100 aria-valuenow=20 style="right:0"></i></div></div>
        <div id=mute role=slider><i id=knob style="left:20%"><u tabindex=0></u><b id=tip>20</b></i></div><script>
        const share = ({x}) => Math.round((x - rail.offsetLeft) / 4)
        rail.onmouseup = (event) => { fill.style.width = `${late.ariaValueNow = share(event)}%` }
        mute.onmousedown = () => { onmouseup = (event) => { knob.style.left = `${tip.innerText = share(event)}%` } }
        </script>""")
    await browse(step("type", "#late", text="65"), step("type", "#mute", text="70"))
    assert await browse.value("[fill.style.width, knob.style.left]") == ["65%", "70%"]


async def test_a_cell_opens_its_list_to_a_double_click_and_another_row_is_not_its_value(browse):
    await browse.open("""<table role=grid><tr><td id=cell ondblclick="list.hidden = false">Monthly<tr><td id=fixed>Daily
        <tr><td>Yearly</table>
        <ul id=list hidden onclick="cell.textContent = 'Yearly'; this.hidden = true"><li>Yearly""")
    assert (await failure(browse(step("select_option", "#fixed", values="Yearly", timeout=0.3)))).code == "no_option"
    await browse(step("select_option", "#cell", values="Yearly"))
    assert await browse.value("cell.textContent") == "Yearly"


async def test_sliders_with_no_role_and_no_value(browse):
    shown = await browse.open("""<style>div { position: relative; width: 300px; height: 6px; margin: 30px }
        i { position: absolute; width: 16px; height: 16px; margin: -5px -8px; cursor: grab }</style>
        <p id=clock></p><div><i id=price style="left:10%"></i></div><p id=cost></p>
        <div><i id=mute style="left:50%"></i></div><script>
        setInterval(() => { clock.textContent = Math.round(performance.now()) }, 50)
        let held; onmousedown = (event) => { held = event.target }; onmouseup = () => { held = null }
        onmousemove = ({x}) => {
          if (!held) return
          const share = Math.max(0, Math.min(100, Math.round((x - held.parentNode.offsetLeft) / 3)))
          held.style.left = `${share}%`
          if (held === price) cost.textContent = `Up to $${(share * share).toLocaleString("en")}`
        }</script>""")
    assert "slider, 10% along]" in shown.text
    await browse(step("type", "#price", text="4900"))
    assert await browse.value("cost.textContent") == "Up to $4,900"
    assert "stopped at" in (await failure(browse(step("type", "#price", text="20000")))).message
    assert (await failure(browse(step("type", "#mute", text="20")))).code == "not_actionable"
    assert await browse.value("mute.style.left") == "50%"
    await browse(step("type", "#mute", text="20%"))
    assert await browse.value("mute.style.left") == "20%"


async def test_a_handle_does_not_pass_the_other(browse):
    await browse.open("""<div style="position:relative;width:300px;height:20px"><style>b {position:absolute;padding:9px}
        </style><b id=low role=slider tabindex=0 aria-valuenow=20></b><b role=slider aria-valuenow=80></b></div>""")
    assert "other, which is at 80" in (await failure(browse(step("type", "#low", text="90")))).message


async def test_a_slider_of_names_and_text_that_is_no_value(browse):
    await browse.open("""<div id=size role=slider tabindex=0 aria-valuetext=medium>Size</div>
        <input id=price type=range max=5000 value=7><script>const sizes = ["small", "medium", "large"]
        size.onkeydown = ({key}) => {
          const at = sizes.indexOf(size.ariaValueText)
          size.ariaValueText = sizes[at + (key === "ArrowRight" ? 1 : -1)] ?? sizes[at]
        }</script>""")
    assert (await failure(browse(step("type", "#size", text="tiny")))).quote.text == "small, medium, large"
    assert (await failure(browse(step("type", "#price", text="20,70")))).code == "not_accepted"
    assert await browse.value("[size.ariaValueText, price.value]") == ["medium", "7"]
    await browse(step("type", "#size", text="Small"), step("type", "#price", text="2,070"))
    assert await browse.value("[size.ariaValueText, price.value]") == ["small", "2070"]


async def test_marks_stay_text_and_a_code_spreads_over_its_boxes(browse):
    await browse.open(f"""<div id=rich contenteditable>old</div>{"<p style='height:130px'><input>" * 3}<script>
        rich.onpaste = (event) => {{
          event.preventDefault(); rich.innerText = event.clipboardData.getData("text").replaceAll("*", "")
        }}
        boxes = [...document.querySelectorAll("input")]
        boxes.forEach((box, at) => {{ box.oninput = () => boxes[at + 1]?.focus() }})</script>""")
    await browse.changes(step("type", "#rich", text="2 *big* cups\nStir"), step("type", "input >> nth=0", text="482"))
    assert await browse.value("[rich.innerText, ...boxes.map((box) => box.value)]") == ["2 *big* cups\nStir", *"482"]


JUDGED = {
    "as typed": ("line", "Ada", "", "Ada", Outcome.TAKEN),
    "masked": ("line", "5551234", "", "+1 555-1234", Outcome.REFORMATTED),
    "money": ("line", "1234.5", "", "$1,234.50", Outcome.REFORMATTED),
    "point dropped": ("line", "1.5", "", "15", Outcome.REFUSED),
    "sign dropped": ("line", "-5", "", "5", Outcome.REFUSED),
    "digits added": ("line", "12", "0.00", "1,200.00", Outcome.REFUSED),
    "padded": ("line", "12", "", "12.00", Outcome.REFORMATTED),
    "cut": ("line", "123456", "", "1234", Outcome.REFUSED),
    "appended": ("line", "new", "older", "oldernew", Outcome.REFUSED),
    "only the end is drawn": ("editor", "a = 1\nb = 2\nc = 3\nd = 4", "old", "c = 3\nd = 4", Outcome.TAKEN),
    "indented otherwise": ("editor", "a:\n  b", "", "a:\n    b", Outcome.REFORMATTED),
    "read-only": ("editor", "new", "old", "old", Outcome.REFUSED),
    "marks lost": ("rich", "a *b* c", "old", "a b c", Outcome.REFUSED),
    "old text kept": ("rich", "new", "old", "newold", Outcome.REFUSED),
}


@pytest.mark.parametrize("kind, text, before, after, expected", JUDGED.values(), ids=list(JUDGED))
def test_whether_a_field_took_the_text(kind, text, before, after, expected):
    held = {"text": after, "around": "", "spread": "", "movedOn": False}
    assert judge(kind, text, before, held, replaces=True) is expected


async def test_a_cell_is_opened_for_typing(browse):
    await browse.open("""<table role=grid><tr><td id=name ondblclick="edit(this)">Bolt<td id=total>91
        <td id=count tabindex=0 onkeydown="event.key == 'F2' && edit(this)">13</table><script>
        function edit(cell) {
          const editor = Object.assign(document.createElement("input"), {value: cell.textContent.trim()})
          editor.onkeydown = (event) => { if (event.key == "Enter") cell.replaceChildren(editor.value) }
          cell.replaceChildren(editor); editor.focus()
        }</script>""")
    assert "`press` Enter to keep" in (await browse(step("type", "text=Bolt", text="Nut"))).text
    await browse(step("press", key="Enter"), step("type", "#count", text="14"), step("press", key="Enter"))
    assert await browse.changes(step("get_text")) == "Nut\t91\t14"
    assert "nothing was typed" in (await failure(browse(step("type", "#total", text="0")))).message


async def test_typing_on_a_cell_sets_off_nothing_else_unsaid(browse):
    await browse.open("""<style>td { width: 200px } a { display: block }</style><p id=log></p>
        <table ondblclick="log.append('plain')"><tr><td id=plain>Bolt</table>
        <table role=grid aria-readonly=true ondblclick="log.append('fixed')"><tr><td id=fixed>Nut</table>
        <table role=grid><tr><td id=link><a href=# onclick="log.append('link')">Delete</a>
        <td id=tick align=center><input type=checkbox onclick="log.append('tick')">
        <tr ondblclick="log.append('Shipped'); note.showModal()"><td id=row>Pin</table>
        <dialog id=note style="margin:0"><input id=reason style="width:400px;height:400px"></dialog>""")
    for cell in ("#plain", "#fixed", "#link", "#tick"):
        assert (await failure(browse(step("type", cell, text="x", timeout=0.1)))).code == "not_actionable"
    error = await failure(browse(step("type", "#row", text="x")))
    assert "\n+ Shipped\n" in error.quote.text
    assert await browse.value("[log.textContent, reason.value]") == ["Shipped", ""]
