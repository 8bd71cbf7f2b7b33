"""Markdown stands for a page only if it holds every block of it."""

import pytest

from webken import convert
from webken.extract.twins import twin_of

PAGE = """<h1>Limits</h1><p>The <a href=/t>timeout</a> is <b>60</b> seconds, down to -20 °C.
<p>Run it in production.<ol><li>Back up<li>Upgrade</ol><pre>if a != b:\n    stop(1.5)</pre>
<table><tr><th>Plan<th>Seats<tr><td>Pro<td>5</table>"""
TWIN = """---
title: Limits
---

The [timeout][t] is **60** seconds,
down to -20 °C.

Run it in production.

1. Back up
1. Upgrade

```python title="a.py"
if a != b:
    stop(1.5)
```

Plan | Seats
:----|-----:
Pro  | 5
"""
CHANGES = {
    "another number": ("60", "30"),
    "a lost sign": ("-20", "20"),
    "a lost point": ("1.5", "1 5"),
    "another operator": ("!=", "=="),
    "a negation": ("Run it", "Do not run it"),
    "a strike": ("Run it in production.", "~~Run it in production.~~"),
    "a lost paragraph": ("Run it in production.", ""),
    "steps in another order": ("Back up\n1. Upgrade", "Upgrade\n1. Back up"),
    "imported code": ("if a != b:\n    stop(1.5)", "<Code code={source} />"),
    "another cell": ("| 5", "| 50"),
    "the whole site": ("Pro  | 5\n", "Pro  | 5\n" + "\nAnother page about another thing.\n" * 40),
}


def stands_for(html, markdown, is_declared=True):
    return twin_of(convert(html, content_type="text/html"), markdown.encode(), "text/markdown", is_declared) is not None


def test_another_spelling_of_the_same_text_stands_for_it():
    assert stands_for(PAGE, TWIN)


@pytest.mark.parametrize(("old", "new"), CHANGES.values(), ids=list(CHANGES))
def test_a_twin_that_differs_does_not(old, new):
    assert not stands_for(PAGE, TWIN.replace(old, new))


def test_an_empty_shell_must_declare_its_twin():
    shell = "<!doctype html><div id=app></div><script src=/app.js></script>"
    assert stands_for(shell, TWIN)
    assert not stands_for(shell, TWIN, is_declared=False)


MASTHEAD = (
    "<h1>Tides</h1><h4>Ada Quill</h4><p>Source: <a href=/tides.R>tides.R</a></p><p>Wait 60 s.</p><p>Then sail.</p>"
)


def test_a_twin_gets_the_lines_that_the_template_sets_under_the_title():
    twin = twin_of(convert(MASTHEAD, content_type="text/html"), b"# Tides\n\nWait 60 s.\n\nThen sail.", None, False)
    assert twin.markdown.startswith("# Tides\n\n#### Ada Quill\n\nSource: [tides.R](/tides.R)\n\nWait 60 s.")


def test_a_stale_line_under_the_title_is_no_such_line():
    assert not stands_for(MASTHEAD, "# Tides\n\nWait 30 s.\n\nThen sail.")
