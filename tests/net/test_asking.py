import asyncio
import os

import pytest

from support.pages import SENTENCE, article, failure
from support.site import Response, redirect
from webken import Session
from webken.model.caller import Caller
from webken.policy.urls import parse_url
from webken.store.grants import SavedGrants
from webken.store.settings_file import set_setting


class User:
    def __init__(self, *answers, delay=0):
        self.answers, self.delay, self.questions = list(answers), delay, []

    async def __call__(self, question):
        self.questions.append(question)
        await asyncio.sleep(self.delay)
        return self.answers.pop(0) if self.answers else "deny"


@pytest.mark.parametrize(
    ("answer", "again_here", "in_a_new_session"),
    [
        ("once", False, False),
        ("session", True, False),
        ("day", True, True),
        ("week", True, True),
        ("month", True, True),
    ],
)
async def test_how_long_an_answer_lasts(site, answer, again_here, in_a_new_session):
    url = site.serve("/", article())
    async with Session(ask=User(answer)) as web:
        await web.fetch(url)
        assert (await web.fetch([url, url + "?"])).failed is not again_here
    async with Session() as web:
        assert (await web.fetch([url, url + "?"])).failed is not in_a_new_session


@pytest.mark.parametrize("answer", ["deny", None, "", "always", True, ["once"]])
async def test_only_an_explicit_choice_grants(site, answer):
    async with Session(ask=lambda _: answer) as web:
        assert (await failure(web.fetch(site.origin))).code == "not_permitted"
    assert site.connections == 0


async def test_parallel_calls_raise_one_prompt_and_wait_off_the_clock(site):
    urls = [site.serve(f"/{n}.txt", Response("text", content_type="text/plain")) for n in range(4)]
    async with Session(allow=[site.origin]) as warm:
        await warm.fetch(urls[0])
    user = User("session", delay=2.5)
    async with Session(ask=user) as web:
        await asyncio.gather(*(web.fetch(url, timeout=2) for url in urls))
    assert [(question.capability, question.private) for question in user.questions] == [("read", True)]


async def test_a_prompt_shows_punycode_and_no_name_is_looked_up_before_it(internet, monkeypatch):
    monkeypatch.setenv("WEBKEN_MODE", "ask")
    user = User("deny")
    async with Session(ask=user, network=internet.network()) as web:
        await failure(web.fetch("https://аpple.test/a?b=c"))
    assert "https://xn--pple-43d.test/a?b=c" in user.questions[0].text
    assert internet.looked_up == []


async def test_a_name_that_turns_out_private_is_asked_about_again(internet, monkeypatch):
    monkeypatch.setenv("WEBKEN_MODE", "strict")
    url = internet.host("wiki.test", address="10.0.0.7").serve("/", article())
    user = User("day", "day")
    async with Session(ask=user, network=internet.network()) as web:
        await web.fetch(url)
    assert [question.private for question in user.questions] == [False, True]
    assert SavedGrants().read()[0].private


async def test_links_count_as_seen_only_on_a_trusted_page(internet):
    trusted, linked, further = (internet.host(name) for name in ("docs.python.org", "linked.test", "further.test"))
    trusted["/"] = article(text=f'{SENTENCE} <a href="https://linked.test/a">More on pilots</a>.')
    linked["/a"] = article(text=f'{SENTENCE} <a href="https://further.test/">More on ships</a>.')
    async with Session(network=internet.network()) as web:

        def fetch(url, **more):
            return web.call("web_fetch", {"url": url, **more}, caller=Caller(mode="ask"))

        await failure(fetch("https://linked.test/a"))
        await fetch("https://docs.python.org/")
        await fetch("https://linked.test/a")
        await failure(fetch("https://linked.test/a?data=secret"))
        await failure(fetch("https://further.test/"))
        trusted["/"] = article(text=f'{SENTENCE} <a href="https://linked.test/b">Now on tugs</a>.')
        linked["/b"] = article()
        await fetch("https://docs.python.org/", fresh=True)
        await fetch("https://linked.test/b")
    assert (linked.paths, further.connections) == (["/a", "/b"], 0)


async def test_a_server_without_a_grant_gets_no_connection(web, site, other_site):
    elsewhere = other_site.serve("/page.md", Response("# Harbour guide", content_type="text/markdown"))
    site["/redirect"] = redirect(elsewhere)
    site["/alternate"] = article(head=f'<link rel="alternate" type="text/markdown" href="{elsewhere}">')
    site["/header"] = Response(article(), headers={"Link": f'<{elsewhere}>; rel="alternate"; type="text/markdown"'})
    site["/sibling"], site["/sibling.md"] = article(), redirect(elsewhere)
    assert f"webken allow {other_site.origin}" in (await failure(web.fetch(site.origin + "/redirect"))).remedy
    for path in ("/alternate", "/header", "/sibling"):
        assert "harbour pilot" in (await web.fetch(site.origin + path)).text
    assert "/sibling.md" in site.paths
    assert other_site.connections == 0


async def test_the_cache_obeys_a_later_denial_of_any_hop(internet, online):
    url = internet.host("a.test").serve("/", redirect(internet.host("b.test").serve("/", article())))
    result = await online.fetch(url)
    set_setting("deny", "b.test")
    assert (await failure(online.fetch(url))).code == "refused"
    assert "b.test" in str(await failure(online.recall(result.data.id)))


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    for path in (folder / "page.html", folder / ".env", folder / "main.py", tmp_path / "outside.html"):
        path.write_text(article())
    (folder / "link.html").symlink_to(tmp_path / "outside.html")
    (folder / "env.html").symlink_to(folder / ".env")
    os.mkfifo(folder / "pipe.pdf")
    return folder


@pytest.mark.parametrize(
    ("path", "code"),
    [
        *[(name, "not_permitted") for name in (".env", "main.py", "../outside.html", "link.html", "env.html")],
        *[(name, "refused") for name in (".", "pipe.pdf", "/dev/zero")],
        ("missing.pdf", "file_not_found"),
    ],
)
async def test_files_that_a_tool_call_cannot_read(internet, project, path, code):
    async with Session(cwd=project, network=internet.network()) as web:
        assert (await failure(web.fetch(path))).code == code
    assert internet.looked_up == []


async def test_chromes_question_is_short_and_leads_to_the_longer_times():
    asked = []

    def user(question):
        asked.append(list(question.choices))
        return "longer+act" if len(asked) == 1 else "week+act"

    async with Session(ask=user) as web:
        await web.context().gate.permit(parse_url("https://a.test/"), "chrome-read")
    assert [len(choices) for choices in asked] == [6, 4]
    assert sorted(grant.capability for grant in SavedGrants().read()) == ["chrome-act", "chrome-read"]


async def test_files_that_can_be_read(project):
    user = User("session")
    async with Session(cwd=project, ask=user) as web:
        for target in ("page.html", (project / "page.html").as_uri(), project / "main.py", "link.html", "link.html"):
            assert "harbour pilot" in (await web.fetch(target)).text
    [question] = user.questions
    assert (question.targets, list(question.choices)) == (
        (str(project.parent / "outside.html"),),
        ["once", "session", "deny"],
    )


async def test_a_files_size_is_checked_before_it_is_read(web, tmp_path):
    with (tmp_path / "huge.pdf").open("wb") as file:
        file.truncate(50 * 2**30)
    assert "limit of 25 MB" in (await failure(web.fetch(tmp_path / "huge.pdf"))).message
