"""A rendered page is read as the browser shows it, with the style sheets that it links to."""

from support.pages import SENTENCE
from support.site import Response

STYLES = """
body { background: #111; color: #eee }
.gone, .panel-b { display: none } .faint { opacity: 0 } .far { position: absolute; left: -999em }
.dim { color: #111 } .old { text-decoration: line-through } .hidden { display: block }
"""
PAGE = f"""<!doctype html><link rel=stylesheet href=/site.css><main><h1>Guide</h1><p>{SENTENCE * 3}
{"".join(f"<p class={name}>Unseen words in a {name} paragraph.</p>" for name in ("gone", "faint", "far", "dim"))}
<p style="color:#fff">White on a dark page.<p class=hidden>Shown after all.<p>It costs <span class=old>40</span> 25.
<div role=tabpanel class=panel-b><p>In the second tab.</div><ul><li><input type=checkbox id=done> Migrate</ul>
<p>{SENTENCE * 3}</main><script>done.checked = true</script>"""


async def test_a_rendered_page_drops_what_its_linked_styles_hide(web, site):
    site["/site.css"] = Response(STYLES, content_type="text/css")
    result = await web.fetch(site.serve("/", PAGE), via="render")
    assert "Unseen" not in result.text
    assert "4 hidden passages" in result.text
    for shown in ("White on a dark page.", "Shown after all.", "~~40~~ 25", "In the second tab.", "[x] Migrate"):
        assert shown in result.text


async def test_the_browser_and_not_the_markup_says_which_dialog_is_open(web, site):
    site["/site.css"] = Response("#shut { display: none }", content_type="text/css")
    prose = f"<p>{SENTENCE * 3}</p>"
    dialogs = f"<div class=modal><p>Berth 4 is closed. {SENTENCE}</div>"
    dialogs += "<div id=shut class='modal fade show'><p>Remove it?</div>"
    page = f"<!doctype html><link rel=stylesheet href=/site.css><main><h1>Guide</h1>{prose}{dialogs}{prose}</main>"
    result = await web.fetch(site.serve("/", page), via="render")
    assert "Berth 4 is closed." in result.text
    assert "Remove it?" not in result.text
