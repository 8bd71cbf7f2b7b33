"""Ticks, crosses and other icons keep their meaning, whether or not the markup names them."""

import pytest

from webken import convert

TICK = '<svg><polyline points="2 9 7 14 18 3"/></svg>'
CROSS = '<svg><line x1=2 y1=2 x2=9 y2=9 /><path d="m9 2-7 7"/></svg>'
RING = "M1 10a9 9 0 1118 0a9 9 0 11-18 0z"
CELLS = {
    "strokes": ([TICK, CROSS], ["✓", "✗"]),
    "an outline": (['<svg><path d="M0 9l2-2 5 5L18 1l2 2L7 16z"/></svg>'], ["✓"]),
    "in a circle": (
        [f'<svg><path d="{RING}M6 10l3 3 5-6"/></svg>', f'<svg><path d="{RING}M7 7l6 6m0-6l-6 6"/></svg>'],
        ["✓", "✗"],
    ),
    "a chevron, a plus and a box": (
        [
            f'<svg><path d="{path}"/></svg>'
            for path in ("M0 0l6 6 6-6", "M5 0v10M0 5h10", "M0 0h9v9H0z", "M0 0l6 6 6-6")
        ],
        ["(icon 1)", "(icon 2)", "(icon 3)", "(icon 1)"],
    ),
    "a broken path": (['<svg><path d="zM1 a1 L1 1 1"/></svg>'], ["(icon 1)"]),
    "named by a set": (
        [
            '<i class="fa-solid fa-lock"></i>',
            '<svg><use href="s.svg#icon-minus"/></svg>',
            "<i class=ri-close-line></i>",
        ],
        ["(icon lock)", "(icon minus)", "✗"],
    ),
    "one name in two colours": (
        [f'<i class="fa fa-circle {colour}"></i>' for colour in ("red", "green")],
        ["(icon circle 1)", "(icon circle 2)"],
    ),
    "a label on a wrapper": (["<b title=Partial><svg></svg></b>"], ["**Partial**"]),
    "small pictures": (
        [f"<img src=/i/{name}.png width=16>" for name in ("tick", "no", "beta")],
        ["✓", "✗", "(icon beta)"],
    ),
    "a button's icon": (["<button><svg></svg></button>"], [""]),
}
ROWS = {
    "boxes": (f"<div>{TICK}<p>A</div><div>{TICK}<p>B</div><div><div>{CROSS}</div><p>C</div>", "✓ A\n\n✓ B\n\n✗ C"),
    "ligatures": (
        "<ul><li><i class=material-icons>check</i>A<li><i class=material-icons>close</i>B</ul>",
        "- ✓ A\n- ✗ B",
    ),
    "pictures": ("<ul><li><img src=check.svg>A<li><img src=cross.svg>B</ul>", "- ✓ A\n- ✗ B"),
    "a cross that closes a box": (f"<div>{CROSS}<p>Saved</div>", "Saved"),
    "ornaments of headings": (f"<div>{TICK}<h3>A</h3></div>" * 3, "### A\n\n### A\n\n### A"),
    "a table made of boxes": (
        "<div role=table><div role=rowgroup><div role=row><b role=columnheader>Free</b><b role=columnheader>Pro</b>"
        f"</div></div><div role=row><div role=cell></div><div role=cell>{TICK}</div></div></div>",
        "| Free | Pro |\n| --- | --- |\n|  | ✓ |",
    ),
}


def markdown_of(html):
    return convert(f"<body><main>{html}", url="https://a.test/", content_type="text/html", raw=True).markdown


@pytest.mark.parametrize(("icons", "values"), CELLS.values(), ids=list(CELLS))
def test_an_icon_alone_in_a_cell_is_its_value(icons, values):
    table = markdown_of(f"<table><tr><th>Part<th>State{''.join(f'<tr><td>x<td>{icon}' for icon in icons)}</table>")
    assert table.splitlines()[2:] == [f"| x | {value} |" for value in values]


@pytest.mark.parametrize(("html", "markdown"), ROWS.values(), ids=list(ROWS))
def test_a_sign_stays_with_its_feature(html, markdown):
    assert markdown_of(html) == markdown
