"""Pages that stand in for one that needs a sign-in, and what their errors advise."""

import pytest

import webken
from support.pages import article, failure
from support.signing_in import FORM, SESSION, save_login
from support.site import Response
from webken.libraries.site.actions import may_act
from webken.libraries.site.scope import Link

SIDEBAR = "<form method=post><b>Login</b><input name=user><input type=password name=pw></form>"
LINK = "<a href=/wiki/Special:UserLogin>Log in</a>"
FORBIDDEN = "<title>Forbidden</title><h1>Forbidden</h1><p>This table is for the harbour office."


def framed(text, way_in=SIDEBAR):
    return f"<title>Ticket 7</title><nav><a href=/>Home</a>{way_in}</nav><main><h1>Ticket 7</h1><p>{text}</main>"


@pytest.mark.parametrize(
    ("text", "way_in", "obstacle"),
    [
        ("Please login with your username and password.", SIDEBAR, "login"),
        ("You are not allowed to view this page.", SIDEBAR, "login"),
        ("Your session has expired. Please sign in again.", LINK, "login"),
        (f"Please {LINK} to view other pages.", "", "login"),
        ("You need to sign in or sign up before continuing.", LINK, "login"),
        ("Closed as a duplicate.", SIDEBAR, None),
        ("Closed as a duplicate.<p>Please log in.", SIDEBAR, None),
        ("Please log in to comment.", SIDEBAR, None),
        ("You must be logged in to export reports.", LINK, None),
        ("Authentication is required.", "", None),
    ],
)
def test_a_page_that_only_demands_a_sign_in_is_a_wall(text, way_in, obstacle):
    assert webken.convert(framed(text, way_in), content_type="text/html").obstacle == obstacle


@pytest.mark.parametrize("wall", [framed("Please log in."), Response(FORM, 403)])
async def test_an_ended_login_is_not_taken_for_a_page_without_the_answer(web, site, wall):
    site["/"] = wall
    save_login(site.origin)
    assert (await failure(web.fetch(site.origin, query="crane", login="app"))).code == "login_expired"
    assert "--name app" in (await failure(web.docs(site.origin, "crane", login="app"))).remedy


async def test_a_refusal_is_quoted_and_not_called_a_bot_challenge(web, site):
    url = site.serve("/", Response(FORBIDDEN, 403))
    error = await failure(web.fetch(url))
    assert (error.code, error.status) == ("http_error", 403)
    assert "harbour office" in error.quote.text
    assert error.remedy.endswith(f"webken login {site.origin}")
    save_login(site.origin)
    assert (await failure(web.fetch(url))).call.arguments["login"] == "app"
    assert (await failure(web.fetch(url, login="app"))).remedy.endswith("--name app")
    assert (await failure(web.fetch(site.serve("/ok", FORBIDDEN)))).code == "blocked"


async def test_no_login_is_advised_for_basic_authentication(web, site):
    url = site.serve("/", Response("No", 401, headers={"WWW-Authenticate": 'Basic realm="office"'}))
    save_login(site.origin)
    for arguments in ({}, {"login": "app"}):
        error = await failure(web.fetch(url, **arguments))
        assert (error.code, error.status, error.call) == ("http_error", 401, None)
        assert "webken login" not in error.remedy


@pytest.mark.parametrize(
    ("path", "words", "acts"),
    [
        ("-/logout", "", True),
        ("users/sign_out/", "", True),
        ("logout.php", "", True),
        ("wiki/Special:UserLogout", "", True),
        ("doku.php?do=logout", "", True),
        ("items/3/delete", "", True),
        ("delete/3", "", True),
        ("bye", "Log out (ada)", True),
        ("bye", "Abmelden", True),
        ("items/3/x", "Delete", True),
        ("guide/how-to-delete-a-user", "Delete a user", False),
        ("guide/single-logout", "Single logout", False),
        ("commands/delete.html", "delete", False),
    ],
)
def test_which_links_may_act(path, words, acts):
    root = "https://wiki.test/"
    assert may_act(root, Link(root + path, words)) is acts


async def test_a_site_is_indexed_with_a_login_without_signing_out_or_deleting(web, site):
    menu = "<a href=cranes>Cranes</a> <a href=bye>Log out</a> <a href=cranes/remove>x</a> <a href=away>Away</a>"
    site["/"] = article("Home", head=f"<nav>{menu}</nav>")
    site["/cranes"] = article("Cranes", "The crane lifts forty tonnes, and is greased on Mondays.")
    site["/away"] = Response(status=302, headers={"Location": "/logout"})
    save_login(site.origin)
    result = await web.docs(site.origin, "crane greased", login="app")
    assert "forty tonnes" in result.text
    assert result.data.site.not_read == {"action": 3}
    signed_in = {each.path for each in site.requests if SESSION in each.headers.get("Cookie", "")}
    assert "/cranes" in signed_in
    assert not {"/bye", "/cranes/remove", "/logout"} & set(site.paths)


async def test_a_link_to_log_out_does_not_widen_a_site_to_the_whole_app(web, site):
    menu = "<nav><a href=a.html>A</a> <a href=b.html>B</a> <a href=/-/logout>Log out</a></nav>"
    for name in ("index", "a", "b"):
        site[f"/kb/{name}.html"] = article(name, head=menu)
    assert (await web.docs(f"{site.origin}/kb/index.html", "harbour")).data.site.root == f"{site.origin}/kb/"
