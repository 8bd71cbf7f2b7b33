"""Saved logins, in every tool that takes one."""

from pathlib import Path

import pytest

from support.pages import article, cli, failure
from support.server import Server
from support.signing_in import SESSION, add_login_form, all_sent_to, files_holding, private, save_login
from support.site import Response, redirect
from support.steps import go, step
from webken import Session
from webken.store.logins import Logins


@pytest.fixture
async def web(site, other_site):
    add_login_form(site)
    save_login(site.origin, storage={"visits": "41"})
    async with Session(allow=[site.origin, other_site.origin]) as session:
        yield session


async def test_every_tool_reads_with_it_and_none_without(web, site):
    assert "harbour pilot" in (await web.fetch(site.origin, login="app")).text
    assert "Visit 42" in (await web.fetch(site.origin, login="app", via="render", raw=True)).text
    assert "harbour pilot" in (await web.docs(site.origin, "harbour pilot", login="app")).text
    wall = await failure(web.fetch(site.origin))
    assert (wall.code, wall.call.arguments["login"]) == ("login_required", "app")
    await failure(web.docs(site.origin, "harbour pilot"))
    assert "Log in" in (await web.browser([go(site.origin)])).text
    assert "Visit 42" in (await web.browser([go(site.origin)], login="app")).text
    assert "Visit 43" in (await web.browser([step("reload"), step("get_text")])).text
    assert "Log in" in (await web.browser([step("close"), go(site.origin)])).text


async def test_another_port_gets_no_cookie_by_redirect_frame_or_form(web, site, other_site):
    other_site.fallback = article("Other")
    site["/away"] = private(redirect(f"{other_site.origin}/redirect"))
    site["/page"] = private(
        f"<iframe src={other_site.origin}/frame></iframe><form method=post action={other_site.origin}/form><button>Go"
    )
    assert "Other" in (await web.fetch(f"{site.origin}/away", login="app")).text
    steps = [go(f"{site.origin}/away"), go(f"{site.origin}/page"), step("click", "button")]
    assert not (await web.browser(steps, login="app")).failed
    assert {"/redirect", "/frame", "/form"} <= set(other_site.paths)
    assert SESSION not in all_sent_to(other_site)
    assert (await failure(web.fetch(other_site.origin, login="app"))).code == "refused"


async def test_a_public_site_read_with_a_login_stays_off_the_disk_and_its_siblings_get_nothing(online, internet, home):
    wiki, blog = internet.host("wiki.port.test"), internet.host("blog.port.test")
    add_login_form(wiki)
    wiki["/"] = private(article(text=f"Berth nine is closed to all ships. Session {SESSION} <img src={blog.origin}/a>"))
    save_login(wiki.origin, domain=".port.test")
    results = [
        await online.fetch(wiki.origin, login="app"),
        await online.docs(wiki.origin, "berth nine", login="app"),
        await online.browser([go(wiki.origin), step("get_cookies")], login="app"),
    ]
    for result in results:
        assert "Berth nine" in result.text
        assert SESSION not in f"{result.text}{result.data}"
    assert (await failure(online.fetch(wiki.origin))).code == "login_required"
    assert blog.paths == ["/a"]
    assert SESSION not in all_sent_to(blog)
    assert files_holding("closed to all", home) == []
    assert files_holding(SESSION, home) == ["logins.json"]


async def test_revoking_ends_it_at_once_in_an_open_browser(web, site):
    await web.browser([go(site.origin)], login="app")
    assert cli("login", "--revoke", "app").returncode == 0
    assert (await failure(web.browser([step("get_text")]))).code == "unknown_login"
    assert (await failure(web.fetch(site.origin, login="app"))).code == "unknown_login"
    assert "Log in" in (await web.browser([go(site.origin)])).text


async def test_an_expired_login_says_how_to_renew_it(web, site):
    save_login(site.origin, name="old", seconds=-1)
    save_login(site.origin, name="ended", value="a-session-that-the-site-forgot")
    for name in ("old", "ended"):
        error = await failure(web.fetch(site.origin, login=name))
        assert error.code == "login_expired"
        assert error.remedy.endswith(f"webken login {site.origin} --name {name}")
    assert Logins(Path.cwd()).find("old").cookies == []


async def test_check_says_which_login_would_pass_a_sign_in_or_has_ended(web, site):
    check = [step("check", url=site.origin)]
    assert "give `app` as `login`" in (await web.browser(check)).text
    refusal = [step("check", url=site.serve("/office", Response("<h1>Forbidden</h1>", 403)))]
    assert "give `app` as `login`" in (await web.browser(refusal)).text
    assert "renew" not in (await web.browser(check, login="app")).text
    save_login(site.origin, name="ended", value="a-session-that-the-site-forgot")
    for arguments in ({"login": "ended"}, {}):
        text = (await web.browser(check, **arguments)).text
        assert "no longer accepts the login `ended`" in text
        assert f"webken login {site.origin} --name ended\n" in text


async def test_a_login_is_no_grant_and_is_not_for_other_projects_readers_or_a_server(web, site, tmp_path):
    async with Session() as ungranted, Session(cwd=tmp_path, allow=[site.origin]) as elsewhere:
        assert (await failure(ungranted.fetch(site.origin, login="app"))).code == "not_permitted"
        assert (await failure(elsewhere.fetch(site.origin, login="app"))).code == "unknown_login"
    assert (await failure(web.fetch(site.origin, login="app", via="jina"))).code == "refused"
    with Server(WEBKEN_ALLOW=site.origin) as server:
        assert server.call("web_fetch", {"url": site.origin, "login": "app"}).json()["code"] == "refused"
    assert site.requests == []


async def test_recall_loses_what_a_revoked_login_read(web, site, other_site):
    site["/long"] = private(article(text="Bollard seven is loose. " * 400))
    fetched = await web.fetch(site.origin, login="app")
    await web.browser([go(f"{site.origin}/long")], login="app")
    await web.browser([step("evaluate", script="document.body.innerText")], max_chars=1000)
    await web.fetch(other_site.serve("/", Response("The gangway is out.", content_type="text/plain")))
    assert (await web.recall(query="bollard")).data.passages
    assert "harbour pilot" in (await web.recall(id=fetched.data.id)).text

    Logins(Path.cwd()).remove(lambda login: True)
    save_login(site.origin, seconds=7200)
    assert not (await web.recall(query="bollard")).data.passages
    assert "harbour pilot" not in (await web.recall(query="harbour pilot")).text
    assert (await failure(web.recall(id=fetched.data.id))).code == "expired"
    assert (await failure(web.recall(item=site.origin))).code == "unknown_item"
    assert "gangway is out" in (await web.recall(query="gangway")).text
