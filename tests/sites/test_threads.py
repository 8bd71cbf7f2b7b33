import base64
import time

import pytest

from support.github import TOKEN
from support.pages import article, failure, quoted
from support.site import Response, redirect

KIT = "https://github.com/acme/kit"


def post(number, body, /, **more):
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


@pytest.fixture
def pull(github):
    base = "repos/acme/kit"
    branches = {"head": {"ref": "retry", "sha": "abc"}, "base": {"ref": "main"}}
    facts = post(
        1, "Adds retries.", title="Retry", state="closed", merged=True, comments=1, review_comments=2, **branches
    )
    github[f"/api/{base}/issues/8"] = post(1, "Adds retries.", title="Retry", state="closed", pull_request={})
    github[f"/api/{base}/pulls/8"] = facts
    github[f"/api/{base}/commits/abc/status"] = {"statuses": [{"context": "jenkins", "state": "error"}]}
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
        {"filename": "new.py", "status": "renamed", "previous_filename": "old.py"},
    ]
    github.listing(f"{base}/pulls/8/files", files)
    return facts


async def test_a_pull_request_has_reviews_inline_comments_checks_and_its_diff(online, pull):
    markdown = (await online.fetch(f"{KIT}/pull/8/files")).data.markdown
    expected = [
        "Pull request, merged: `retry` into `main`",
        "## Review by user2, 2026-03-02: changes requested\n\nNearly.",
        "## Comment by user5",
        "## Inline comment on a.py:4 by user3",
        "### Reply by user4, 2026-03-04\n\nHabit.",
        "- ci: failure\n- jenkins: error",
        "### a.py (modified)\n\n```diff\n+tries = 3\n```",
        "### a.png (added)\n\nNo patch",
        "### new.py (renamed from old.py)",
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


async def test_a_pull_requests_addresses_share_its_requests_and_empty_lists_are_not_asked_for(online, github, pull):
    pull |= {"comments": 0, "review_comments": 0, "merged": False, "draft": True}
    for path in ("pull/8", "pull/8/files?w=1", "pull/8/checks", "issues/8"):
        result = await online.fetch(f"{KIT}/{path}")
        assert "Pull request, closed without merging" in result.text
        assert result.data.url == f"{KIT}/{path}"
    assert len(github.requests) == 5


async def test_one_failed_part_of_a_pull_request_leaves_the_rest(online, github, pull):
    github["/api/repos/acme/kit/pulls/8/reviews"] = github["/api/repos/acme/kit/commits/abc/status"] = Response("", 502)
    text = (await online.fetch(f"{KIT}/pull/8")).text
    assert "reviews not read, commit statuses not read" in text
    assert "Thanks." in text
    assert "+tries = 3" in text


async def test_nothing_is_asked_until_the_limit_lifts(online, internet, github, issue):
    spent = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 1200}
    github["/api/repos/acme/kit/issues/7"] = Response({}, 403, headers=spent)
    internet.host("github.com").fallback = article()
    for number in (7, 8):
        assert "rate limit for 20 min more" in (await online.fetch(f"{KIT}/issues/{number}")).text
    assert len(github.requests) == 1


async def test_a_transferred_issue_and_why_it_was_closed(online, github):
    api = f"{github.origin}/api/repos/acme/new/issues/3"
    github["/api/repos/acme/kit/issues/7"] = redirect(api, 301)
    moved = {"number": 3, "comments_url": f"{api}/comments", "html_url": "https://github.com/acme/new/issues/3"}
    github["/api/repos/acme/new/issues/3"] = post(1, "Hangs.", state="closed", state_reason="not_planned", **moved)
    github.listing("repos/acme/new/issues/3/comments", [post(2, "We will not.")])
    markdown = (await online.fetch(f"{KIT}/issues/7")).data.markdown
    for words in ("Issue, closed (not planned)", "It is now at https://github.com/acme/new/issues/3", "We will not."):
        assert words in markdown


async def test_an_organisation_that_refuses_the_token_is_read_without_it(online, github, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    refusal = Response({"message": "SAML enforcement"}, 403)
    github.fallback = lambda request: refusal if "Authorization" in request.headers else Response({}, 404)
    public = post(1, "It hangs.", comments=0)
    github["/api/repos/acme/kit/issues/7"] = lambda request: refusal if "Authorization" in request.headers else public
    assert "It hangs." in (await online.fetch(f"{KIT}/issues/7")).text
    assert "refused the user's login" in (await failure(online.fetch(f"{KIT}/issues/8"))).message


async def test_a_deleted_issue_and_one_that_became_a_discussion(online, internet, github, monkeypatch):
    github["/api/repos/acme/kit/issues/7"] = Response({}, 410)
    assert "was deleted" in (await failure(online.fetch(f"{KIT}/issues/7"))).message
    pages = internet.host("github.com")
    pages["/acme/kit/issues/7"] = redirect(pages.serve("/acme/kit/discussions/9", article()))
    assert "harbour pilot" in (await online.fetch(f"{KIT}/issues/7")).text

    def discussion(request):
        is_first = not request.json["variables"]["after"]
        reply = {"body": "Thanks.", "databaseId": 3}
        comment = {"body": "Use retries.", "isAnswer": not is_first, "replies": {"totalCount": 1, "nodes": [reply]}}
        comments = {"totalCount": 2, "nodes": [comment], "pageInfo": {"hasNextPage": is_first, "endCursor": "c"}}
        found = {"title": f"How {request.json['variables']['number']}?", "category": {"name": "Q&A"}}
        return {"data": {"repository": {"discussion": found | {"comments": comments}}}}

    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    github["/api/graphql"] = discussion
    text = (await online.fetch(f"{KIT}/issues/7", fresh=True)).text
    for words in ("# How 9?", "4 comments", "## Chosen answer by ghost\n\nUse retries.", "### Reply by ghost"):
        assert words in text


async def test_commits_comparisons_and_a_tag_without_a_release(online, github):
    message = {
        "message": "Retry twice\n\nOnce was too few.",
        "author": {"name": "Pilot", "date": "2026-03-01T00:00:00Z"},
    }
    commit = {"sha": "abc1234def", "commit": message, "files": [{"filename": "a.py", "status": "added", "patch": "+x"}]}
    github["/api/repos/acme/kit/commits/abc1234"] = github["/api/repos/acme/kit/commits/tags/v2"] = commit
    span = {"status": "ahead", "ahead_by": 9, "behind_by": 0, "total_commits": 9, "commits": [commit]}
    github["/api/repos/acme/kit/compare/v1...fork:fix/it"] = span | {"files": commit["files"]}
    for path in ("commit/abc1234", "pull/8/commits/abc1234", "releases/tag/v2"):
        text = (await online.fetch(f"{KIT}/{path}")).text
        assert "Commit abc1234def by Pilot, 2026-03-01.\n\nOnce was too few.\n\n## Diff\n\n### a.py (added)" in text
    assert "the tag has no release" in text
    text = (await online.fetch(f"{KIT}/compare/v1...fork:fix/it")).text
    assert "1 commit of 9, 1 changed file" in text
    assert "- abc1234def Retry twice (by Pilot, 2026-03-01)" in text


async def test_a_failed_run_shows_its_error_first_and_the_token_stays_at_the_api(online, internet, github, monkeypatch):
    steps = [{"name": "Test", "conclusion": "failure"}]
    jobs = [{"id": 1, "name": "lint", "conclusion": "success"}, {"id": 2, "name": "unit", "conclusion": "failure"}]
    github["/api/repos/acme/kit/actions/runs/5/jobs"] = {"jobs": [jobs[0], jobs[1] | {"steps": steps}]}
    github["/api/repos/acme/kit/actions/jobs/2/logs"] = Response({}, 403)
    assert "logs need a login" in (await online.fetch(f"{KIT}/actions/runs/5")).text

    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    lines = [*["set up"] * 5000, "\x1b[31massert 1 == 2\x1b[0m", "##[error]Exit code 1.", *["clean up"] * 99]
    logs = internet.host("logs.test")
    log = logs.serve("/2", Response("".join(f"2026-03-01T10:00:00.1Z {line}\n" for line in lines), 200, "text/plain"))
    github["/api/repos/acme/kit/actions/jobs/2/logs"] = redirect(log)
    text = (await online.fetch(f"{KIT}/actions/runs/5", fresh=True)).text
    assert "- unit (job 2): failure, at: Test" in text
    assert "set up\nassert 1 == 2\n##[error]Exit code 1.\n```" in text
    assert "Authorization" not in logs.requests[0].headers


async def test_a_gist_in_base64_and_one_that_is_cut_short(online, github):
    files = {
        "a.txt": {"content": base64.b64encode(b"High water").decode(), "encoding": "base64"},
        "b.png": {"content": base64.b64encode(bytes(30)).decode(), "encoding": "base64", "raw_url": "https://g.test/b"},
    }
    github["/api/gists/abc123"] = {"files": files, "truncated": True}
    text = (await online.fetch("https://gist.github.com/abc123")).text
    for words in ("High water", "A binary file: https://g.test/b", "further files"):
        assert words in text
