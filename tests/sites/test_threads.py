import pytest

from support.github import TOKEN
from support.pages import article, failure, quoted
from support.site import Response

KIT = "https://github.com/acme/kit"


def post(number, body, **more):
    day = f"2026-03-{min(number, 28):02}T00:00:00Z"
    return {"id": number, "user": {"login": f"user{number}"}, "body": body, "created_at": day, **more}


@pytest.fixture
def issue(github):
    github["/api/repos/acme/kit/issues/7"] = post(1, None, title="It hangs", state="open", labels=[{"name": "bug"}])
    comments = [post(number, f"Remark {number}.") for number in range(1, 251)]
    comments[3] = {**comments[3], "user": None, "body": "```\nnever closed"}
    github.listing("repos/acme/kit/issues/7/comments", comments)
    return f"{KIT}/issues/7"


async def test_an_issue_has_every_page_of_its_comments(online, github, issue):
    result = await online.fetch(issue)
    assert result.data.markdown.startswith("# It hangs (#7)\n\nIssue, open. Opened by user1, 2026-03-01. Labels: bug.")
    assert "250 comments" in result.text
    assert "never closed\n```\n\n## Comment by user5" in result.data.markdown
    asked = len(github.requests)
    last = await online.fetch(f"{issue}#issuecomment-250")
    assert quoted(last.text) == ["## Comment by user250, 2026-03-28\n\nRemark 250."]
    assert len(github.requests) == asked


async def test_a_pull_request_has_reviews_inline_comments_checks_and_its_diff(online, github):
    base = "repos/acme/kit"
    github[f"/api/{base}/issues/8"] = post(1, "Adds retries.", title="Retry", state="closed", pull_request={})
    github[f"/api/{base}/pulls/8"] = {"merged": True, "head": {"ref": "retry", "sha": "abc"}, "base": {"ref": "main"}}
    github[f"/api/{base}/commits/abc/check-runs"] = {
        "total_count": 1,
        "check_runs": [{"name": "ci", "conclusion": "failure"}],
    }
    github.listing(f"{base}/issues/8/comments", [post(5, "Thanks.")])
    github.listing(f"{base}/pulls/8/reviews", [post(2, "Nearly.", state="CHANGES_REQUESTED")])
    inline = [post(3, "Why 3?", path="a.py", line=4, diff_hunk="@@\n+tries = 3"), post(4, "Habit.", in_reply_to_id=3)]
    github.listing(f"{base}/pulls/8/comments", inline, per_page=1)
    files = [
        {"filename": "a.py", "status": "modified", "patch": "+tries = 3"},
        {"filename": "a.png", "status": "added"},
    ]
    github.listing(f"{base}/pulls/8/files", files)
    markdown = (await online.fetch(f"{KIT}/pull/8/files")).data.markdown
    expected = [
        "Pull request, merged: `retry` into `main`",
        "## Review by user2, 2026-03-02: changes requested\n\nNearly.",
        "## Comment by user5",
        "## Inline comment on a.py:4 by user3",
        "### Reply by user4, 2026-03-04\n\nHabit.",
        "- ci: failure",
        "### a.py (modified)\n\n```diff\n+tries = 3\n```",
        "### a.png (added)\n\nNo patch",
    ]
    places = [markdown.index(text) for text in expected]
    assert places == sorted(places)


async def test_releases_and_gists(online, github):
    release = {"tag_name": "kit/v2", "body": "Faster.", "assets": [{"name": "kit.zip", "size": 2048}]}
    github["/api/repos/acme/kit/releases/latest"] = github["/api/repos/acme/kit/releases/tags/kit%2Fv2"] = release
    github.listing("repos/acme/kit/releases", [release])
    github["/api/gists/abc123"] = {"description": None, "files": {"a.py": {"content": "x = 1"}}}
    for path in ("releases/latest", "releases/tag/kit/v2"):
        assert "Faster.\n\n## Assets\n\n- kit.zip, 2,048 bytes" in (await online.fetch(f"{KIT}/{path}")).text
    assert "## kit/v2\n\nFaster." in (await online.fetch(f"{KIT}/releases")).text
    assert "## a.py\n\n```python\nx = 1\n```" in (await online.fetch("https://gist.github.com/someone/abc123")).text


async def test_the_token_goes_to_the_api_alone_and_its_answers_stay_off_the_disk(
    online, github, issue, other_site, home, monkeypatch
):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    link = {"Link": f'<{other_site.origin}/more>; rel="next"'}
    github["/api/repos/acme/kit/issues/7/comments"] = Response([post(1, "Only for members.")], headers=link)
    assert "Only for members." in (await online.fetch(issue)).text
    assert {request.headers["Authorization"] for request in github.requests} == {f"Bearer {TOKEN}"}
    assert other_site.connections == 0
    await online.aclose()
    assert not any(b"members" in path.read_bytes() for path in home.rglob("*") if path.is_file())


@pytest.mark.parametrize("limit", [Response({}, 403, headers={"x-ratelimit-remaining": 0}), Response({}, 429)])
async def test_at_the_rate_limit_the_web_page_is_read(online, internet, github, issue, limit):
    github["/api/repos/acme/kit/issues/7"] = limit
    internet.host("github.com")["/acme/kit/issues/7"] = article()
    text = (await online.fetch(issue)).text
    assert "since GitHub's API is at its rate limit" in text
    assert "harbour pilot" in text


async def test_a_missing_issue_and_other_pages(online, internet, github):
    assert (await failure(online.fetch(f"{KIT}/issues/9"))).code == "not_found"
    pages = internet.host("github.com")
    for path in ("/acme/kit/wiki", "/topics/http"):
        assert "harbour pilot" in (await online.fetch(pages.serve(path, article()))).text
