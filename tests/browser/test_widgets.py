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
    "old text kept": ("rich", "new", "old", "newold", Outcome.REFUSED),
}


@pytest.mark.parametrize("kind, text, before, after, expected", JUDGED.values(), ids=list(JUDGED))
def test_whether_a_field_took_the_text(kind, text, before, after, expected):
    assert judge(kind, text, before, {"text": after, "around": "", "movedOn": False}, replaces=True) is expected
