"""Text that no reader can see is dropped and counted. Text that a click or another screen shows is not."""

import pytest

from support.pages import SENTENCE
from webken import convert

SECRET = "Unseen words stand in this sentence"
P = f"<p class=q>{SECRET}</p>"
NONE = f"<p style='display:none'>{SECRET}</p>"
CONCEALING = [
    "DISPLAY : None !important",
    "display:/* x */none",
    "visibility:collapse",
    "opacity:0.0",
    "opacity:1%",
    "filter:opacity(0)",
    "font-size:0.01em",
    "font:0/0 a",
    "color:white",
    "color:#FEFEFE",
    "color:rgb(255 255 255)",
    "color:hsl(0,0%,100%)",
    "color:#0000",
    "color:rgba(0,0,0,.01)",
    "color:navy;background:navy",
    "position:absolute;left:-500em",
    "position:fixed;top:-200vh",
    "position:absolute;left:99999px",
    "text-indent:-100rem",
    "height:0;overflow:hidden",
    "clip:rect(0 0 0 0);position:absolute",
    "clip-path:inset(100%)",
    "transform:scale(0)",
    "transform:translateX(-9999px)",
]
HIDDEN = [
    *(f"<p style='{style}'>{SECRET}</p>" for style in CONCEALING),
    *(f"<style>main > .q {{ {style} }}</style>{P}" for style in CONCEALING),
    *(
        f"<style>{css}</style>{P}"
        for css in (
            "p.q{display:none}",
            "[class=q]{display:none}",
            "h6,:is(.q,.r){display:none}",
            "main p:nth-of-type(4){display:none}",
            "@media screen{.q{display:none}}",
            "@layer base{@media (min-width:1px){.q{display:none}}}",
            "@supports (display:grid){.q{display:none}}",
            ".q{display:block}.q{display:none}",
            ".q{display:none}p{display:block}",
            ".q{display:none}.q{margin:0}",
            ".q{display:none}@media print{.q{display:block}}",
            "a::after{content:'}'}.q{display:none}",
            "".join(f".c{number}{{margin:{number}px}}" for number in range(3000)) + ".q{display:none}",
        )
    ),
    f"<div style='background:#000'><p style='color:#000'>{SECRET}</p></div>",
    f"<p><font color=white>{SECRET}</font></p>",
    f"<div style='font-size:0'><span class=x>{SECRET}</span></div>",
    *(f"<div class={name}>{NONE}</div>" for name in ("database", "folder", "stable", "furthermore", "animal", "panel")),
    f"<div class=tab-pane><p>Shown in the tab.</p>{NONE}</div>",
    f"<details><summary>More</summary><p>Shown in the fold.</p>{NONE}</details>",
    f"<button>Copy</button>{NONE}",
    f"<button onclick='copyText()'>Copy</button>{NONE}",
    f"<button type=submit>Send</button><div hidden>{SECRET}</div>",
    f"<textarea readonly hidden>{SECRET}</textarea>",
    f"<style>textarea{{display:none}}</style><textarea readonly>{SECRET}</textarea>",
    f"<iframe hidden srcdoc='{SECRET}'></iframe>",
    f"<iframe srcdoc='<style>p{{display:none}}</style>{P}'></iframe>",
    f"<p class=sr-only>{SECRET}, which is longer than a label.</p>",
]
SHOWN = [
    *(
        f"<style>{css}</style>{P}"
        for css in (
            "@media print{.q{display:none}}",
            "@media (max-width:600px){.q{display:none}}",
            ".q{display:none}@media (min-width:600px){.q{display:block}}",
            ".q{display:none}.q.open{display:block}",
            ".q{display:none}main:hover .q{display:block}",
            ".q{display:none}.q{display:block}",
            ".q::before{display:none}",
            ".q{opacity:0}.q{animation:appear 1s forwards}",
            "aside .q{display:none}",
            "/* .q{display:none} */",
            "body{background:#111}.q{color:#fff}",
            "main{background:url(sea.png)}.q{color:#fff}",
            "main{font-size:0}p,h1{font-size:16px}",
            ".q{color:transparent;background-clip:text}",
        )
    ),
    f"<style>.q{{display:none}}</style><p class=q style='display:block'>{SECRET}</p>",
    *(
        f"<style>{padding}.hidden{{display:none}}@media (min-width:48rem){{.{selector}{{display:block}}}}</style>"
        f"<p class='hidden {name}'>{SECRET}</p>"
        for name, selector in (("md:block", r"md\:block"), ("2xl:block", r"\32xl\:block"))
        for padding in ("", ".a{margin:0}" * 1000)
    ),
    f"<link rel=stylesheet href=dark.css><p style='color:white'>{SECRET}</p>",
    f"<table bgcolor=navy><tr><td><font color=white>{SECRET}</font></table>",
    f"<div style='visibility:hidden'><p style='visibility:visible'>{SECRET}</p></div>",
    f"<div class=tabPane hidden><p>{SECRET}</p></div>",
    f"<div class=faq-item><h3>Why?</h3>{NONE}</div>",
    f"<button aria-expanded=false>Options</button>{NONE}",
    f"<button>Show the answer</button>{NONE}",
    f"<a onclick=\"flip('x')\">Steps</a><hr><p id=x hidden>{SECRET}</p>",
]


def converted(part, raw=False):
    prose = f"<p>{SENTENCE}</p>" * 3
    return convert(f"<!doctype html><main><h1>Guide</h1>{prose}{part}{prose}</main>", raw=raw)


@pytest.mark.parametrize("part", HIDDEN, ids=lambda part: part[:70])
def test_hidden_text_is_dropped_and_counted(part):
    document = converted(part)
    assert SECRET not in document.markdown + document.left_out
    assert document.markdown.count(SENTENCE) == 6
    assert document.receipt.hidden == 1


@pytest.mark.parametrize("part", SHOWN, ids=lambda part: part[:70])
def test_text_that_a_reader_can_come_to_see_stays(part):
    assert SECRET in converted(part, raw=True).markdown


def test_a_label_for_screen_readers_is_only_in_the_whole_page():
    part = "<p>Price: <span class=sr-only>was</span> 40</p>"
    assert "Price: was 40" in converted(part, raw=True).markdown
    assert "Price: 40" in converted(part).markdown


def test_a_hidden_number_is_counted_however_short():
    page = "<p>The film is ready.<i hidden>3:20</i><i hidden>Play</i></p>"
    assert convert(page, content_type="text/html").receipt.hidden == 1
