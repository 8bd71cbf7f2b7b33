import pytest

from support.pages import quoted
from support.site import Response

KIT = "https://github.com/acme/kit"
PULL = f"{KIT}/pull/8"
API = "/api/repos/acme/kit"
COMMENTS = [{"id": 1, "body": "Thanks.", "created_at": "2026-03-09"}]
REVIEWS = [
    {"id": 10, "body": "Nearly.", "state": "CHANGES_REQUESTED", "submitted_at": "2026-03-02"},
    {"id": 11, "body": "", "state": "COMMENTED", "submitted_at": "2026-03-03"},
    {"id": 12, "body": "", "state": "COMMENTED", "submitted_at": "2026-03-04"},
]
HUNK = "\n".join(["@@", *(f"+new {line}" for line in range(1, 5)), "-old", *(f"+new {line}" for line in range(5, 11))])
REMARKS = [
    {"id": 20, "pull_request_review_id": 10, "path": "a.py", "start_line": 3, "line": 10, "diff_hunk": HUNK},
    {"id": 21, "pull_request_review_id": 11, "in_reply_to_id": 20, "body": "Habit."},
    {"id": 22, "pull_request_review_id": 12, "path": "b.py", "line": 2, "side": "LEFT", "body": "Keep it."},
]


@pytest.fixture(autouse=True)
def facts(github):
    github[f"{API}/pulls/8"] = facts = {
        "head": {"ref": "main", "label": "pilot:main", "sha": "abc"},
        "base": {"ref": "main", "label": "acme:main"},
        **{"state": "closed", "merged": True, "closed_at": "2026-03-10T00:00:00Z", "merge_commit_sha": "f" * 40},
        **{"comments": 1, "review_comments": 3, "commits": 1, "changed_files": 1, "merged_by": {"login": "mate"}},
    }
    github[f"{API}/issues/8/comments"], github[f"{API}/pulls/8/reviews"] = COMMENTS, REVIEWS
    github[f"{API}/pulls/8/comments"] = REMARKS
    github[f"{API}/issues/8/timeline"] = [
        {"event": "committed", "sha": "abc"},
        {"event": "cross-referenced", "id": None},
        *(
            each | {"event": "reviewed", "state": each["state"].lower(), "body": each["body"] or None}
            for each in REVIEWS
        ),
        *(each | {"event": "commented"} for each in COMMENTS),
    ]
    github[f"{API}/commits/abc/status"], github[f"{API}/commits/abc/check-runs"] = {"statuses": []}, {"check_runs": []}
    github[f"{API}/pulls/8/files"] = [{"filename": "a.py", "status": "modified", "additions": 9000, "deletions": 2}]
    return facts


async def test_it_says_whose_branch_who_merged_it_and_which_patches_are_missing(online):
    text = (await online.fetch(PULL)).text
    for words in (
        "`pilot:main` into `main`",
        "Merged 2026-03-10 by mate as ffffffffff.",
        "2 reviews",
        "+9000 -2 lines",
    ):
        assert words in text
    assert "the largest patches left out" in text


async def test_a_link_to_a_review_gives_its_inline_comments(online):
    (first,) = quoted((await online.fetch(f"{PULL}#pullrequestreview-10")).text)
    assert "Nearly.\n\n### Inline comment on a.py:3-10 by ghost\n\n```diff\n+new 3\n" in first
    assert first.endswith("Habit.")
    assert quoted((await online.fetch(f"{PULL}#pullrequestreview-11")).text) == ["#### Reply by ghost\n\nHabit."]
    (wordless,) = quoted((await online.fetch(f"{PULL}#pullrequestreview-12")).text)
    assert wordless.endswith("Inline comment on b.py:2 of the old version by ghost\n\nKeep it.")
    assert "Habit." in (await online.fetch(f"{PULL}#discussion_r20")).text


@pytest.mark.parametrize("useless", [Response("", 502), [{"event": "committed"}]])
async def test_the_timeline_saves_a_request_and_loses_nothing(online, github, useless):
    markdown = (await online.fetch(PULL)).data.markdown
    assert len(github.requests) == 6
    github[f"{API}/issues/8/timeline"] = useless
    assert (await online.fetch(PULL, fresh=True)).data.markdown == markdown


async def test_its_commits_take_one_request_however_large_the_reply(online, github):
    commit = {"sha": "abc1234def56", "commit": {"message": "Retry\n\nOnce was too few.", "author": {"name": "Pilot"}}}
    github[f"{API}/pulls/8/commits"] = [commit | {"unused": "x" * 300_000}]
    assert "## abc1234def Retry (by Pilot)\n\nOnce was too few." in (await online.fetch(f"{PULL}/commits")).text
    assert len(github.requests) == 1


@pytest.mark.parametrize("fragment", ["commitcomment-5", "r5"])
async def test_a_link_to_a_comment_on_a_commit(online, github, fragment):
    github[f"{API}/commits/abc1234"] = {"sha": "abc1234", "commit": {"message": "Retry", "comment_count": 1}}
    github[f"{API}/commits/abc1234/comments"] = [{"id": 5, "path": "a.py", "body": "This broke it."}]
    text = (await online.fetch(f"{KIT}/commit/abc1234#{fragment}")).text
    assert quoted(text) == ["## Comment on a.py by ghost\n\nThis broke it."]
