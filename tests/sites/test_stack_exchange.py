import pytest

from support.pages import article, failure, quoted
from support.site import Response

URL = "https://stackoverflow.com/questions/42/why-x"
QUESTION = {"question_id": 42, "title": "Why &quot;x&quot;?", "body": "<p>Why?</p>", "tags": ["python"]}
ANSWERS = [
    {"answer_id": 1, "score": 9, "body": "<pre><code>x = 1\n</code></pre>", "owner": {"display_name": "user1"}},
    {"answer_id": 2, "score": 3, "body": "<p>Because.</p>", "is_accepted": True},
]


@pytest.fixture
def api(site, monkeypatch):
    monkeypatch.setenv("WEBKEN_STACKEXCHANGE_URL", site.origin)
    monkeypatch.setattr("webken.reading.sites.stackexchange._BACKOFFS", {})
    site["/questions/42"] = {"items": [QUESTION]}
    site["/questions/42/answers"] = lambda request: {
        "items": [ANSWERS[int(request.query["page"]) - 1]],
        "has_more": request.query["page"] == "1",
    }
    site["/posts/42;1;2/comments"] = {"items": [{"comment_id": 7, "post_id": 1, "body": "No longer <b>true</b>."}]}
    site["/answers/1"] = {"items": [{"answer_id": 1, "question_id": 42}]}
    return site


async def test_a_question_with_its_answers(online, internet, api):
    markdown = (await online.fetch(URL)).data.markdown
    assert markdown.startswith('# Why "x"?')
    assert markdown.index("## Accepted answer") < markdown.index("score 9\n\n```\nx = 1\n```")
    assert api.requests[0].query["site"] == "stackoverflow.com"

    api["/questions/42"] = Response({"error_id": 502, "error_name": "throttle_violation"}, 400)
    internet.host("stackoverflow.com")["/questions/42/why-x"] = article()
    assert "read as a web page" in (await online.fetch(URL, fresh=True)).text


async def test_links_to_an_answer_and_to_a_comment(online, api):
    for fragment in ("#1", "#answer-1"):
        (shown,) = quoted((await online.fetch(URL + fragment)).text)
        assert ("x = 1" in shown, "No longer **true**." in shown, "Because" in shown) == (True, True, False)
    (shown,) = quoted((await online.fetch(f"{URL}#comment7_1")).text)
    assert ("x = 1" in shown, "No longer" in shown) == (False, True)
    markdown = (await online.fetch("https://stackoverflow.com/a/1/999")).data.markdown
    assert markdown.index("## Linked answer by user1") < markdown.index("## Accepted answer")


async def test_a_closed_question_says_so_and_so_do_comments_that_failed(online, api):
    api["/questions/42"] = {"items": [QUESTION | {"closed_date": 86400, "closed_reason": "Duplicate"}]}
    api["/posts/42;1;2/comments"] = Response("", 503)
    text = (await online.fetch(URL)).text
    assert "Closed on 1970-01-02: Duplicate." in text
    assert "comments not read" in text


async def test_a_backoff_holds_after_the_last_page(online, internet, api):
    api["/questions/42"] = {"items": [QUESTION], "backoff": 600}
    internet.host("stackoverflow.com")["/questions/42/why-x"] = article()
    await online.fetch(URL)
    asked = len(api.requests)
    assert "asks for a pause" in (await online.fetch(URL, fresh=True)).text
    assert len(api.requests) == asked


async def test_wikimedia_alone_gets_the_contact_and_its_refusal_names_the_setting(online, internet, monkeypatch):
    wiki, other = internet.host("en.wikipedia.org"), internet.host("other.test")
    url = wiki.serve("/", lambda request: article() if "@" in request.headers["User-Agent"] else Response("No", 403))
    assert "webken config set contact" in (await failure(online.fetch(url))).remedy
    monkeypatch.setenv("WEBKEN_CONTACT", "pilot@harbour.test")
    await online.fetch([url, other.serve("/", article())])
    assert wiki.requests[-1].headers["User-Agent"].endswith("(pilot@harbour.test)")
    assert "@" not in other.requests[0].headers["User-Agent"]


async def test_an_answer_named_by_the_path_alone_and_posts_that_are_gone(online, api):
    assert "## Linked answer by user1" in (await online.fetch(f"{URL}/1")).text
    assert "the answer that the link names is not in it" in (await online.fetch(f"{URL}/9")).text
    assert "link names was not found" in (await online.fetch(f"{URL}#comment9_42")).text
