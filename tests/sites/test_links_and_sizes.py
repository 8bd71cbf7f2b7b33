"""Links to a place in a thread, answers that have two meanings, and material too large for the event loop."""

import base64
import threading
from hashlib import sha256

import pytest

from support.pages import article, failure, quoted
from support.site import Response
from webken.reading.sites import replies, threads
from webken.reading.sites.github import blobs

KIT = "https://github.com/acme/kit"
API = "/api/repos/acme/kit"
DIFF = f"diff-{sha256(b'b.py').hexdigest()}"


@pytest.fixture
def pull(github):
    github[f"{API}/pulls/8"] = {"title": "Retry", "head": {"sha": "abc"}, "base": {}, "comments": 0}
    github[f"{API}/pulls/8/comments"] = [{"id": 3, "path": "a.py", "body": "Why?"}, {"id": 4, "body": " "}]
    github[f"{API}/pulls/8/files"] = [
        {"filename": f"{name}.py", "status": "added", "patch": f"+{name}"} for name in "ab"
    ]
    return f"{KIT}/pull/8/files"


@pytest.mark.parametrize("fragment", ["r3", "discussion_r3", "discussion-diff-3"])
async def test_a_link_to_an_inline_comment(online, pull, fragment):
    assert quoted((await online.fetch(f"{pull}#{fragment}")).text) == ["## Inline comment on a.py by ghost\n\nWhy?"]


@pytest.mark.parametrize("lines", ["", "R1", "L4-R9", "R1C2-R1C5"])
async def test_a_link_to_lines_of_a_diff_gives_their_file(online, pull, lines):
    assert quoted((await online.fetch(f"{pull}#{DIFF}{lines}")).text) == ["### b.py (added)\n\n```diff\n+b\n```"]


@pytest.mark.parametrize("fragment", ["issuecomment-99", "r99", f"diff-{'0' * 64}R1"])
async def test_a_link_to_what_the_thread_lacks_says_so(online, pull, fragment):
    assert "that the link names was not found" in (await online.fetch(f"{pull}#{fragment}")).text
    assert "was not found" not in (await online.fetch(f"{pull}#issue-1")).text


async def test_a_link_to_lines_of_a_large_gist(online, github):
    large = {"content": base64.b64encode(b"tide\n" * 60_000).decode(), "encoding": "base64"}
    github["/api/gists/abc123"] = {"files": {"a.txt": large, "b.py": {"content": "x = 1"}}}
    text = (await online.fetch("https://gist.github.com/abc123#file-b-py-L1-L2")).text
    assert quoted(text) == ["## b.py\n\n```python\nx = 1\n```"]
    assert (await online.fetch("https://gist.github.com/abc123")).data.markdown.count("tide\n") == 60_000


async def test_a_private_issue_at_the_rate_limit_is_not_just_missing(online, internet, github):
    github[f"{API}/issues/7"] = Response({}, 429)
    internet.host("github.com")
    assert "rate limit" in (await failure(online.fetch(f"{KIT}/issues/7"))).message


async def test_what_is_gone_or_missing_is_named_truly(online, github):
    github[f"{API}/issues/7"] = Response({}, 410)
    assert "switched off" in (await failure(online.fetch(f"{KIT}/issues/7"))).message
    assert "no release or tag v9 in acme/kit" in (await failure(online.fetch(f"{KIT}/releases/tag/v9"))).message


async def test_a_run_that_failed_before_any_job(online, github):
    github[f"{API}/actions/runs/5/jobs"] = {"jobs": []}
    github[f"{API}/actions/runs/5"] = {"name": "CI", "status": "completed", "conclusion": "startup_failure"}
    assert "The run has no jobs: startup_failure." in (await online.fetch(f"{KIT}/actions/runs/5")).text


async def test_a_blob_link_to_a_folder_of_a_repository_that_is_not_cloned(online, github):
    kit = github.repository("acme/kit")
    kit.commit({"src/core.py": "x = 1"})
    kit.kilobytes = 10**6
    github[f"{API}/contents/src"] = [{"name": "core.py", "type": "file"}]
    assert quoted((await online.fetch(f"{KIT}/blob/main/src")).text) == [
        "# acme/kit/src at main\n\n```text\ncore.py\n```"
    ]


async def test_lines_of_a_large_file(online, github):
    github.repository("acme/kit").commit({"a.py": "\n\n" + "".join(f"x = {line}\n" for line in range(3, 50_001))})
    assert quoted((await online.fetch(f"{KIT}/blob/main/a.py#L49999")).text) == ["```python\nx = 49999\n```"]
    assert "(lines 3-5): the whole section" in (await online.fetch(f"{KIT}/blob/main/a.py#L3-L5")).text
    assert "(line 50000)" in (await online.fetch(f"{KIT}/blob/main/a.py#L50000-L60000")).text
    assert "has 50000 lines" in (await failure(online.fetch(f"{KIT}/blob/main/a.py#L50001"))).message


async def test_files_and_threads_are_converted_off_the_event_loop(online, github, pull, monkeypatch):
    ran_in = []

    def watched(function):
        return lambda *arguments: ran_in.append(threading.current_thread()) or function(*arguments)

    monkeypatch.setattr(blobs, "read_text", watched(blobs.read_text))
    monkeypatch.setattr(threads, "scan", watched(threads.scan))
    monkeypatch.setattr(replies, "parse_json", watched(replies.parse_json))
    github.repository("acme/kit").commit({"README.md": "# Kit"})
    for url in (pull, KIT, f"{KIT}/blob/main/README.md"):
        ran_in.clear()
        await online.fetch(url)
        assert ran_in
        assert threading.current_thread() not in ran_in


async def test_a_repositorys_tabs_and_a_blame(online, github):
    files = {
        "README.md": "Welcome",
        "LICENSE-MIT": "Free",
        "LICENSE-APACHE": "Also free",
        ".github/SECURITY.md": "Mail",
    }
    github.repository("acme/kit").commit(files)
    for tab, words in {"MIT-2": {"Free", "Also free"}, "security": {"Mail"}, "readme": {"Welcome"}}.items():
        text = (await online.fetch(f"{KIT}?tab={tab}-ov-file")).text
        assert {each for each in files.values() if each in text} == words
    assert "the link's tab was not found" in (await online.fetch(f"{KIT}?tab=coc-ov-file")).text
    assert "without who changed each line" in (await online.fetch(f"{KIT}/blame/main/LICENSE-MIT")).text
    assert "link names was not found" in (await online.fetch(f"{KIT}/blob/main/LICENSE-MIT#terms")).text


@pytest.mark.parametrize("query", ["page=2", "q=retry"])
async def test_other_releases_than_the_newest_are_the_web_page(online, internet, github, query):
    internet.host("github.com")["/acme/kit/releases"] = article()
    github[f"{API}/releases"] = [{"tag_name": "v9"}]
    assert "harbour pilot" in (await online.fetch(f"{KIT}/releases?{query}")).text


async def test_a_link_to_a_step_and_a_short_log_comes_once(online, github):
    steps = [
        {"number": 4, "started_at": "2026-03-01T10:00:00Z", "completed_at": "2026-03-01T10:00:01Z"},
        {"number": 5, "started_at": "2026-03-01T02:00:02.000-08:00", "completed_at": "2026-03-01T10:00:04Z"},
    ]
    github[f"{API}/actions/jobs/2"] = {"id": 2, "name": "unit", "conclusion": "failure", "steps": steps}
    lines = ["set up", "```", "pytest", "assert 1 == 2\r\n  in test_a", "##[error]Exit code 1.", "clean up"]
    log = "".join(f"\ufeff2026-03-01T10:00:0{second}.5Z {line}\r\n" for second, line in enumerate(lines))
    github[f"{API}/actions/jobs/2/logs"] = Response(log, content_type="text/plain")
    job = f"{KIT}/actions/runs/5/job/2"
    assert (await online.fetch(job)).text.count("assert 1 == 2") == 1
    assert quoted((await online.fetch(f"{job}#step:5:2")).text) == [
        "````text\npytest\nassert 1 == 2\n  in test_a\n##[error]Exit code 1.\n````"
    ]
    assert "link names was not found" in (await online.fetch(f"{job}#step:9:1")).text
