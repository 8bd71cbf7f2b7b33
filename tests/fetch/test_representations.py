from pathlib import Path

import pytest

import webken
from support.pages import SENTENCE, article, cli, failure, manual, quoted
from support.pdfs import make_pdf
from support.pictures import PNG
from support.site import Response, redirect

SOURCE = f"# Harbour guide\n\n{SENTENCE}\n\n[relative](../x)   \n"


def markdown(text=SOURCE):
    return Response(text, content_type="text/markdown")


async def test_markdown_is_asked_for_and_returned_unchanged(web, site):
    site["/"] = lambda request: markdown() if request.headers["Accept"].startswith("text/markdown") else article()
    assert (await web.fetch(site.origin)).data.markdown == SOURCE
    assert len(site.requests) == 1


async def test_an_anchor_that_the_markdown_lacks_is_found_in_the_html(web, site):
    html = article(text=f'{SENTENCE}</p><h2 id="x-17">Tides</h2><p>High water is at noon on most days of the month.')
    site["/"] = lambda request: markdown() if request.headers["Accept"].startswith("text/markdown") else html
    assert (await web.fetch(site.origin + "/#x-17")).data.pages[0].excerpt.startswith("## Tides")


@pytest.mark.parametrize(
    "page",
    [
        article(head='<link rel="alternate" type="text/markdown" href="/src/guide.md">'),
        Response(
            article(), headers={"Link": '</a.css>; rel=preload, </src/guide.md>; rel="alternate"; type="text/markdown"'}
        ),
    ],
)
async def test_a_declared_alternate_is_followed(web, site, page):
    site["/src/guide.md"] = markdown()
    result = await web.fetch(site.serve("/guide", page))
    assert result.data.markdown == SOURCE
    assert "/src/guide.md" in result.text


@pytest.mark.parametrize(("page", "sibling"), [("/a", "/a.md"), ("/a.html", "/a.markdown"), ("/a/", "/a/README.md")])
async def test_a_sibling_that_is_the_same_document_is_used(web, site, page, sibling):
    site[sibling] = markdown()
    assert (await web.fetch(site.serve(page, article()))).data.markdown == SOURCE


@pytest.mark.parametrize(
    "sibling",
    [
        markdown("# Page Not Found\n\nTry the index."),
        markdown("# Harbour guide\n\nAn older draft that says something else altogether."),
        markdown(f"# Building this site\n\n{SENTENCE}"),
        article(),
        redirect("/elsewhere.md"),
    ],
    ids=["soft 404", "same title", "other title", "html", "redirect"],
)
async def test_any_other_sibling_is_ignored(web, site, sibling):
    site["/a.md"], site["/elsewhere.md"] = sibling, markdown()
    assert (await web.fetch(site.serve("/a", article()))).data.pages[0].how == "HTML"


async def test_guessing_is_remembered_for_the_site(online, internet):
    site = internet.host("a.test")
    for path in ("/1", "/2", "/3"):
        await online.fetch(site.serve(path, article()))
    site.requests.clear()
    async with webken.Session(network=internet.network()) as later:
        await later.fetch(site.serve("/b", article()))
    assert site.paths == ["/b"]


async def test_a_page_without_a_sibling_is_not_guessed_at_again_and_a_private_one_leaves_no_trace(web, site):
    url = site.serve("/a", article())
    await web.fetch(url)
    site.requests.clear()
    await web.fetch(url)
    assert site.paths == ["/a"]
    async with webken.Session(allow=[site.origin]) as later:
        await later.fetch(url)
    assert "/a.md" in site.paths


async def test_a_page_without_a_sibling_does_not_end_the_guessing(web, site):
    site["/b.md"] = site["/c.md"] = markdown()
    for _ in range(4):
        await web.fetch(site.serve("/a", article()))
    assert (await web.fetch(site.serve("/b", article()))).data.markdown == SOURCE
    for path in ("/1", "/2", "/3", "/4"):
        await web.fetch(site.serve(path, article()))
    assert (await web.fetch(site.serve("/c", article()))).data.markdown == SOURCE


async def test_fresh_guesses_again(web, site):
    for path in ("/1", "/2", "/3"):
        await web.fetch(site.serve(path, article()))
    site["/b.md"] = markdown()
    assert (await web.fetch(site.serve("/b", article()), fresh=True)).data.markdown == SOURCE


async def test_only_the_guess_that_paid_is_made_again(web, site):
    site["/a.md"] = site["/b.md"] = markdown()
    await web.fetch(site.serve("/a", article()))
    site.requests.clear()
    await web.fetch(site.serve("/b", article()))
    assert site.paths == ["/b", "/b.md"]


@pytest.mark.parametrize(
    ("path", "content_type", "body", "expected"),
    [
        ("/a", "application/json", '{"a": "<b>_x_</b>"}', '```json\n{"a": "<b>_x_</b>"}\n```\n'),
        ("/a", "text/html", '[{"a": "<p>"}]', '```json\n[{"a": "<p>"}]\n```\n'),
        ("/a.py", "text/plain", "# A comment\n\n\tx = '```'\n", "````python\n# A comment\n\n\tx = '```'\n````\n"),
        ("/a.vue", "application/octet-stream", "<script>a</script>", "```vue\n<script>a</script>\n```\n"),
        ("/a.txt", "text/plain", "a  *b*\n", "```text\na  *b*\n```\n"),
        ("/feed", "application/rss+xml", "<?xml version='1.0'?><rss/>", "```xml\n<?xml version='1.0'?><rss/>\n```\n"),
        ("/a.md", "text/plain", SOURCE, SOURCE),
        ("/a", "text/html", SOURCE, SOURCE),
    ],
)
async def test_text_comes_back_unchanged(web, site, path, content_type, body, expected):
    assert (await web.fetch(site.serve(path, Response(body, content_type=content_type)))).data.markdown == expected


@pytest.mark.parametrize("content_type", ["text/plain", "text/markdown", "application/pdf", "application/octet-stream"])
async def test_html_is_known_by_its_bytes(web, site, content_type):
    result = await web.fetch(site.serve("/a", Response(article(), content_type=content_type)))
    assert result.data.markdown.startswith("# Harbour guide\n")


async def test_a_pdf_is_known_by_its_bytes(web, site):
    assert "Tide tables" in (await web.fetch(site.serve("/a", Response(make_pdf("Tide tables"))))).text


async def test_an_image_is_an_image_and_a_binary_is_a_file(web, site):
    assert (await web.fetch(site.serve("/a", Response(PNG)))).images == [(PNG, "image/png")]
    result = await web.fetch(
        site.serve("/a.tar.gz", Response(b"\x1f\x8b" + bytes(99), content_type="application/gzip"))
    )
    path = Path(result.data.pages[0].file)
    assert (path.suffixes, path.read_bytes()[:2], result.images) == ([".tar", ".gz"], b"\x1f\x8b", [])
    assert str(path) in result.text


@pytest.mark.parametrize(
    ("text", "encoding", "content_type", "head"),
    [
        ("引航员在外浮标处登船，并引导船只驶过沙洲。", "gbk", "text/html; charset=gb2312", ""),
        (
            "水先案内人は沖のブイで乗船し、船を岸壁まで導きます。",
            "shift_jis",
            "text/html",
            '<meta charset="Shift_JIS">',
        ),
        ("Le pilote “embarque” à la bouée — 5 €.", "cp1252", "text/html; charset=iso-8859-1", ""),
        ("Der Lotse grüßt.", "utf-16", "text/html", ""),
        ("Der Lotse grüßt.", "utf-8-sig", "text/html; charset=iso-8859-1", ""),
        ("Der Lotse grüßt.", "utf-8", "text/html; charset=nonsense", ""),
    ],
)
async def test_encodings(web, site, text, encoding, content_type, head):
    page = Response(article(text=text, head=head).encode(encoding), content_type=content_type)
    assert text in (await web.fetch(site.serve("/", page))).text


@pytest.mark.parametrize("cut", ["<meta", "<META", "<meta charset="])
def test_bytes_that_end_inside_a_tag(cut):
    page = article(head=" " * (2048 - len(article().partition("</head>")[0]) - len(cut)) + cut + " name=x>")
    assert "harbour pilot" in webken.convert(page.encode()).markdown
    assert "harbour pilot" in webken.convert((article() + cut).encode()).markdown


def test_convert_takes_text_that_is_already_decoded():
    document = webken.convert(article(text="Der Lotse grüßt.", head='<meta charset="gbk">'))
    assert (document.title, document.markdown.strip()) == ("Harbour guide", "# Harbour guide\n\nDer Lotse grüßt.")


async def test_links_are_made_absolute_against_the_final_url(web, site):
    site["/old"], site["/docs/new"] = redirect("/docs/new"), article(text=f'{SENTENCE} <a href="tides">Tides</a>.')
    assert f"]({site.origin}/docs/tides)" in (await web.fetch(site.origin + "/old")).text
    assert "](tides)" in (await web.fetch(site.origin + "/old", abs_links=False)).text


async def test_a_url_as_people_type_it(web, site):
    site["/caf%C3%A9%20menu"] = article()
    assert "harbour" in (await web.fetch(f" 127.0.0.1:{site.port}/café menu ")).text


async def test_100000_nested_elements(web, site):
    assert "harbour" in (await web.fetch(site.serve("/", "<html>" + "<div>" * 100_000 + f"<p>{SENTENCE}"))).text


CHALLENGE = """<!doctype html><title>Just a moment...</title><h1>Checking your browser</h1>
<p>Verify you are human to continue.</p>
<script src="/cdn-cgi/challenge-platform/h/b/orchestrate/chl_page/v1"></script>"""
LOGIN = """<title>Sign in</title><h1>Sign in</h1>
<form><input name="user"><input type="password"><button>Sign in</button></form>"""
SHELL = '<!doctype html><title>App</title><div id="root"></div><script src="/app.js"></script>'


@pytest.mark.parametrize(
    ("page", "code"),
    [
        (Response(CHALLENGE), "blocked"),
        (Response(CHALLENGE, 429), "blocked"),
        (Response(LOGIN), "login_required"),
        (Response(article("Page not found", "Sorry, we could not find that page.")), "not_found"),
        (Response(SHELL), "needs_javascript"),
        (Response(""), "empty"),
    ],
)
async def test_what_is_not_content_is_neither_returned_nor_cached(internet, online, page, code):
    site = internet.host("a.test")
    error = await failure(online.fetch(site.serve("/", page), via="direct"))
    assert error.code == code
    assert error.remedy
    assert "harbour" in (await online.fetch(site.serve("/", article()))).text


@pytest.mark.parametrize("name", ["notes.txt", "notes.md"])
@pytest.mark.parametrize("line_end", ["\r", "\r\n"])
async def test_other_line_ends_stay_line_ends(web, tmp_path, name, line_end):
    (tmp_path / name).write_bytes(f"one{line_end}two{line_end}".encode())
    assert "one\ntwo" in (await web.fetch(tmp_path / name)).text


async def test_a_refresh_is_followed_as_a_redirect_is(web, site, other_site):
    def signpost(target):
        return f'<meta http-equiv="Refresh" content="0; URL={target}"><p>Redirecting...'

    site.serve("/new", article())
    assert (await web.fetch(site.serve("/old", signpost("new")))).data.pages[0].url == f"{site.origin}/new"
    assert (await failure(web.fetch(site.serve("/out", signpost(other_site.origin))))).code == "not_permitted"
    assert other_site.connections == 0
    site.serve("/a", signpost("b"))
    assert (await failure(web.fetch(site.serve("/b", signpost("a"))))).code == "too_many_redirects"


def test_a_sign_in_page_is_a_wall_despite_the_messages_of_its_closed_dialogs():
    messages = "".join(f"<p>Your security key could not be read, for reason {n}. Please retry.</p>" for n in range(9))
    assert webken.convert(f"{LOGIN}<div class=modal>{messages}</div>").obstacle == "login"
    guide = LOGIN.replace("Sign in<", "How to style a sign in form<")
    assert webken.convert(guide + messages).obstacle is None


def test_a_shell_with_a_hidden_login_form_is_no_login_wall():
    form = '<form style="display:none"><input name=user><input type=password></form>'
    assert webken.convert(SHELL + form).obstacle == "empty_shell"


async def test_a_local_file_takes_a_fragment(tmp_path):
    (tmp_path / "manual.html").write_text(manual())
    async with webken.Session(cwd=tmp_path) as web:
        assert quoted((await web.fetch("manual.html#c7")).text)[0].startswith("## Chapter 7")
    assert cli("fetch", f"{tmp_path}/manual.html#c7").stdout.startswith("## Chapter 7")


async def test_each_failure_among_several_names_its_url(web, site):
    broken = site.serve("/a.pdf", Response(b"%PDF-1.7 and no more"))
    assert f"Failed ({broken}): The PDF is damaged" in (await web.fetch(urls=[broken, site.serve("/", article())])).text
