"""What the look of a page says is said by its Markdown too."""

import pytest

import webken
from webken import convert

STRUCK = "style='text-decoration:line-through'"
CASES = {
    "a power with a point": ("10<sup>1.5</sup> and 10<sup>–3</sup>", "10^(1.5) and 10^–3"),
    "a power before a digit": ("x<sup>2</sup>3", "x^(2)3"),
    "a power of a power": ("2<sup>2<sup>n</sup></sup>", "2^(2^n)"),
    "a power after emphasis": ("<b>10</b><sup>6</sup>", "**10**^6"),
    "a note after a number": ("In 2020.<sup>3</sup> On the 4<sup>th</sup>.", "In 2020.³ On the 4th."),
    "a power by style": ("10<span style='vertical-align:super'>6</span>", "10^6"),
    "subscripts": ("log<sub>2</sub>8, x<sub>i</sub>, V<sub>max</sub>2", r"log₂8, x_i, V\_(max)2"),
    "a power in code": ("<pre>2<sup>n</sup></pre>", "```\n2^n\n```"),
    "a strike by style": (f"<span {STRUCK}>$40</span> $25", "~~$40~~ $25"),
    "a strike by rule": ("<style>.old{text-decoration:line-through red}</style><i class=old>40</i> 25", "*~~40~~* 25"),
    "a strike by class": ("<span class=line-through>40</span>25", "~~40~~25"),
    "a strike in a heading": ("<h2><s>Free</s> Paid</h2>", "## ~~Free~~ Paid"),
    "a strike around blocks": (f"<ul {STRUCK}><li>One<li>Two</ul>", "- ~~One~~\n- ~~Two~~"),
    "a strike in a row": (
        f"<table><tr><th>A<th>B<tr {STRUCK}><td>1<td>2</table>",
        "| A | B |\n| --- | --- |\n| ~~1~~ | ~~2~~ |",
    ),
    "a strike around code": ("<del><code>old()</code></del> <code>a <s>b</s></code>", "~~`old()`~~ `a` ~~`b`~~"),
    "a strike in a block of code": ("<pre>t = <del>30</del><ins>60</ins></pre>", "```\nt = [-30-]{+60+}\n```"),
    "insertions": (
        "<p>Wait <del>30</del><ins>60</ins> s<ins> at <code>most</code></ins>.<pre>a\n<ins>b</ins></pre>",
        "Wait ~~30~~{+60+} s {+at `most`+}.\n\n```\na\n{+b+}\n```",
    ),
    "an inserted section": (
        "<ins datetime=2024><h2>Fees</h2><p>Pay.<ol><li><b>Now</b> or<ol><li>later</ol></ol></ins>",
        "## Fees\n\n{+Pay.+}\n\n1. {+**Now** or+}\n   1. {+later+}",
    ),
    "a new price": ("<del>$40</del> <ins>$25</ins>", "~~$40~~ $25"),
    "an underline": ("<ins>Note</ins> this", "Note this"),
    "custom elements that are blocks": (
        "<style>x-or{display:block} .short x-or{display:inline}</style>"
        "<p>Kind: <x-or>let</x-or> <x-or>const</x-or><p class=short>Use: <x-or>using</x-or>",
        "Kind:  \nlet  \nconst\n\nUse: using",
    ),
    "TeX in a custom element": (
        r"<p>If <x-math>a_1 * \{b\}</x-math>, <x-math block>c</x-math>",
        "If $a_1 * \\{b\\}$,\n\n$$c$$",
    ),
    "ticks": ("<ul><li><input type=checkbox checked>a<li><input type=checkbox>b</ul>", "- [x] a\n- [ ] b"),
    "a tick after its label": ("<label>Retry <input type=checkbox checked></label>", "Retry [x]"),
    "a tick before a block": ("<ul><li><label><input type=checkbox checked></label><div><p>a</div></ul>", "- [x] a"),
    "a tick by role": ("<div role=checkbox aria-checked=true>Retry</div>", "[x] Retry"),
    "radio buttons": ("<p><input type=radio>Slow <input type=radio checked>Fast", "[ ] Slow [x] Fast"),
    "a box that opens a menu": ("<input type=checkbox class=md-toggle checked><label>Menu</label>", "Menu"),
    "icons in a list": (
        "<ul><li><i class='fa fa-check'></i>SSO<li><svg class=lucide-x></svg>Logs</ul>",
        "- ✓ SSO\n- ✗ Logs",
    ),
    "letters": ("<ol type=a start=2><li>x<li>y</ol>", "- b. x\n- c. y"),
    "roman numerals": ("<ol style='list-style:upper-roman' start=48><li>x<li>y</ol>", "- XLVIII. x\n- XLIX. y"),
    "a countdown": ("<ol reversed><li>x<li>y<li value=7>z</ol>", "3. x\n2. y\n7. z"),
    "a list in a list": ("<ol><li>a</li><ul><li>b</ul><li>c</ol>", "1. a\n   - b\n2. c"),
    "a command to copy": (
        "<textarea readonly>kit add</textarea><p><input readonly value='kit run'>",
        "```\nkit add\n```\n\n`kit run`",
    ),
    "a chosen option": ("<p>Region: <select><option>EU<option selected>US</select>", "Region: US"),
    "a badge": ("<h2>timeout<span class=badge>Deprecated</span></h2>", "## timeout (Deprecated)"),
    "a vote": (
        "<p><span class=score>12</span><a href=/u>alice</a><time>3 May</time>",
        "12 [alice](https://a.test/u) 3 May",
    ),
    "a row of boxes": ("<div class=flex><span>Seats</span><span>five</span></div>", "Seats five"),
    "a word cut by an editor": (
        "<span class=c1>Hel</span><span class=c2>lo 1</span><span class=c1>0</span>",
        "Hello 10",
    ),
    "a code beside a block": ("<div><span>404</span><pre>{}</pre></div>", "404\n\n```\n{}\n```"),
    "a code in a row": (
        "<table><tr><th>Status<th>Body<tr><td>404<td><pre>{}</pre><tr><td>Go<td><pre>f()</pre></table>",
        "| Status | Body |\n| --- | --- |\n| 404 | `{}` |\n| Go | `f()` |",
    ),
    "numbered rows": (
        "<table><tr><th>Step<th>Run<tr><td>1<td><pre>a</pre><tr><td>2<td><pre>b</pre></table>",
        "| Step | Run |\n| --- | --- |\n| 1 | `a` |\n| 2 | `b` |",
    ),
    "frames": (
        "<iframe src=l.html title=Limits></iframe><iframe srcdoc='<p>Five.'></iframe><iframe src=p width=1></iframe>",
        "[Frame: Limits](https://a.test/l.html)\n\nFive.",
    ),
    "a drawing": ("<svg><text>Client</text><text>Server</text></svg>", "Drawing: Client; Server"),
}


@pytest.mark.parametrize(("html", "markdown"), CASES.values(), ids=list(CASES))
def test_meaning(html, markdown):
    assert convert(f"<body>{html}", url="https://a.test/", content_type="text/html", raw=True).markdown == markdown


def test_a_source_file_with_a_table_row_for_each_line_keeps_its_indentation():
    lines = ["if ready:", "", "    <b>go</b>()"]
    row = '<tr><td><span data-line-number="{}"></span></td> <td><code>{}\n</code></td></tr>'
    page = f"<table>{''.join(row.format(*each) for each in enumerate(lines, 1))}</table>"
    assert "```\nif ready:\n\n    go()\n```" in webken.convert(page, content_type="text/html").markdown
