import base64
import os
from hashlib import sha256
from pathlib import Path

import pytest

from support.github import TOKEN
from support.pages import failure, quoted
from support.site import Response, redirect
from webken import Session
from webken.model.caller import VISITOR, Caller

KIT = "https://github.com/acme/kit"
SOURCE = "".join(f"line_{number} = {number}\n" for number in range(1, 31))


@pytest.fixture
def kit(github):
    repository = github.repository("acme/kit")
    repository.first = repository.commit({"README.md": "# Kit\n\nIt retries.\n", "src/kit/core.py": SOURCE})
    repository.git("tag", "--annotate", "--message=One", "v1.0")
    repository.git("switch", "--create", "feature/fast/path")
    repository.commit({"src/kit/fast.py": "fast = True\n"})
    repository.git("switch", "main")
    repository.commit({"logo.bin": b"\x00\x01\x02" * 50, "page.html": "<!doctype html><p>Hello"})
    return repository


async def test_the_root_gives_the_tree_the_readme_and_a_shallow_private_clone(online, github, kit):
    result = await online.fetch(KIT)
    clone = Path(result.data.pages[0].provenance["clone"])
    assert "src/\n  kit/\n    core.py" in result.text
    assert "It retries." in result.text
    assert str(clone) in result.text
    assert (clone / "src/kit/core.py").read_text() == SOURCE
    assert (clone / ".git/shallow").exists()
    assert clone.stat().st_mode & 0o077 == 0

    assert "core.py" in (await online.fetch(f"{KIT}/tree/main/src")).text
    assert github.fetches == 1
    await online.aclose()
    assert not clone.exists()


async def test_branches_with_slashes_tags_and_commit_ids(online, kit):
    assert "fast.py" in (await online.fetch(f"{KIT}/tree/feature/fast/path/src/kit")).text
    for ref in ("v1.0", kit.first, kit.first[:8]):
        text = (await online.fetch(f"{KIT}/tree/{ref}")).text
        assert "core.py" in text
        assert "logo.bin" not in text
    assert "no branch, tag or commit" in (await failure(online.fetch(f"{KIT}/tree/--upload-pack=x"))).message
    assert "no file or folder" in (await failure(online.fetch(f"{KIT}/tree/main/nowhere"))).message


async def test_a_public_file_needs_no_clone(online, github, kit):
    assert quoted((await online.fetch(f"{KIT}/blob/main/src/kit/core.py")).text) == [f"```python\n{SOURCE}```"]
    assert "<p>Hello" in (await online.fetch(f"{KIT}/blob/main/page.html")).text
    assert (await online.fetch(f"{KIT}/blob/main/logo.bin")).data.pages[0].kind == "binary"
    assert all(path.startswith("/raw/") for path in github.paths)


@pytest.mark.parametrize(("anchor", "lines"), [("L5", [5]), ("L5-L7", [5, 6, 7]), ("L29C2-L99C7", [29, 30])])
async def test_line_anchors(online, kit, anchor, lines):
    code = "".join(f"line_{number} = {number}\n" for number in lines)
    assert quoted((await online.fetch(f"{KIT}/blob/main/src/kit/core.py#{anchor}")).text) == [f"```python\n{code}```"]


async def test_a_private_repository_is_read_with_the_login_of_gh(online, github, kit, tmp_path, monkeypatch, home):
    kit.private = True
    assert "gh auth login" in (await failure(online.fetch(KIT))).remedy
    assert not list(home.glob("cache/**/clones/*"))

    gh = tmp_path / "bin" / "gh"
    gh.parent.mkdir()
    gh.write_text(f'#!/bin/sh\n[ "$1 $2" = "auth token" ] && echo {TOKEN}')
    gh.chmod(0o755)
    monkeypatch.setenv("PATH", f"{gh.parent}{os.pathsep}{os.environ['PATH']}")
    async with Session() as web:
        assert "line_30" in (await web.fetch(f"{KIT}/blob/main/src/kit/core.py")).text
        assert TOKEN in base64.b64decode(github.requests[-1].headers["Authorization"].split()[1]).decode()
        assert not any(TOKEN.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert not any(b"line_30" in path.read_bytes() for path in home.rglob("*") if path.is_file())


async def test_no_link_reads_outside_the_repository(online, kit, tmp_path):
    (tmp_path / "secret.txt").write_text("the outside secret")
    (kit.folder / "README.md").unlink()
    (kit.folder / "README.md").symlink_to(tmp_path / "secret.txt")
    kit.commit({})
    result = await online.fetch(KIT)
    assert "outside secret" not in result.text
    assert not Path(result.data.pages[0].provenance["clone"], "README.md").is_symlink()
    assert (await failure(online.fetch(f"{KIT}/tree/main/..%2f..%2fsecret.txt"))).code == "bad_url"


async def test_a_large_repository_comes_from_the_api_unless_the_user_agrees(online, github, kit):
    kit.kilobytes = 400 * 1024
    for arguments in ({}, {"force_clone": True}):
        text = (await online.fetch(KIT, **arguments)).text
        assert "not cloned: 400 MB" in text
        assert "It retries." in text
    assert "fast.py" in (await online.fetch(f"{KIT}/tree/feature/fast/path/src")).text
    assert github.fetches == 0

    asked = []
    async with Session(ask=lambda question: asked.append(question.title) or "yes") as web:
        assert "cloned at" in (await web.fetch(KIT, force_clone=True)).text
    assert asked == ["Clone acme/kit, which is 400 MB?"]


async def test_a_clone_that_hangs_leaves_nothing(online, github, kit, tmp_path, monkeypatch):
    usual = github.fallback
    github.fallback = lambda request: github.closing.wait() if b"command=fetch" in request.body else usual(request)
    monkeypatch.setenv("WEBKEN_GITHUB_CLONE_TIMEOUT", "0.5")
    monkeypatch.setenv("WEBKEN_GITHUB_CLONE_FOLDER", str(tmp_path / "clones"))
    assert "took more than 0.5 seconds" in (await failure(online.fetch(KIT))).message
    assert not list((tmp_path / "clones").iterdir())


async def test_git_follows_no_redirect_and_asks_for_no_password(online, github, other_site):
    github["/git/acme/kit.git/info/refs"] = Response(status=301, headers={"Location": other_site.origin + "/info/refs"})
    assert (await failure(online.fetch(KIT))).code == "clone_failed"
    assert other_site.connections == 0
    github["/git/acme/kit.git/info/refs"] = Response(status=401, headers={"WWW-Authenticate": "Basic"})
    assert (await failure(online.fetch(KIT))).code == "not_found"


async def test_a_renamed_repository_is_followed(online, github, kit):
    github["/api/repos/acme/old"] = Response(status=301, headers={"Location": f"{github.origin}/api/repos/acme/kit"})
    assert "It retries." in (await online.fetch("https://github.com/acme/old")).text


async def test_nothing_is_asked_of_github_without_leave(online, github, kit, monkeypatch):
    monkeypatch.setenv("WEBKEN_MODE", "strict")
    assert (await failure(online.fetch(KIT))).code == "not_permitted"
    assert github.connections == 0


async def test_a_servers_callers_get_no_clone_and_no_login(online, github, kit, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    assert "makes no clones" in (await online.call("web_fetch", {"url": KIT}, caller=Caller(may_use=VISITOR))).text
    assert not any("Authorization" in request.headers for request in github.requests)


async def test_an_expired_token_is_dropped_for_the_session(online, github, kit, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    usual = github.fallback
    github.fallback = lambda request: Response("", 401) if "Authorization" in request.headers else usual(request)
    for url in (f"{KIT}#readme", f"{KIT}/tree/v1.0"):
        assert "core.py" in (await online.fetch(url)).data.markdown


async def test_a_github_of_your_own_serves_its_own_api(online, github, monkeypatch):
    monkeypatch.delenv("WEBKEN_GITHUB_API_URL")
    await failure(online.fetch(f"{KIT}/issues/1"))
    assert github.paths == ["/git/api/v3/repos/acme/kit/issues/1"]


async def test_an_unchecked_size_is_stated_and_old_clones_are_swept(online, github, kit, tmp_path, monkeypatch):
    monkeypatch.setenv("WEBKEN_GITHUB_CLONE_FOLDER", str(tmp_path / "clones"))
    for name in ("old.webken", "mine"):
        (tmp_path / "clones" / name).mkdir(parents=True)
        os.utime(tmp_path / "clones" / name, (0, 0))
    github["/api/repos/acme/kit"] = Response({}, 429)
    assert "size not checked, since GitHub's API is at its rate limit" in (await online.fetch(KIT)).text
    assert [(tmp_path / "clones" / name).exists() for name in ("old.webken", "mine")] == [False, True]


async def test_a_second_line_anchor_gives_its_own_lines(online, kit):
    for view in ("blob", "blame", "raw"):
        for line in (5, 9):
            text = (await online.fetch(f"{KIT}/{view}/main/src/kit/core.py#L{line}")).text
            assert quoted(text) == [f"```python\nline_{line} = {line}\n```"]


@pytest.mark.parametrize("kilobytes", [10, 10**6])
async def test_a_renamed_branch_and_a_ref_that_is_spelled_out(online, github, kit, kilobytes):
    kit.kilobytes = kilobytes
    github["/api/repos/acme/kit/branches/master"] = redirect(f"{github.origin}/api/repos/acme/kit/branches/main", 301)
    github["/api/repos/acme/kit/branches/main"] = {"name": "main"}
    text = (await online.fetch(f"{KIT}/tree/master/src")).text
    assert "has been renamed" in text
    assert "acme/kit/src at main" in text
    assert "fast.py" in (await online.fetch(f"{KIT}/tree/refs/heads/feature/fast/path")).text


async def test_a_folder_beyond_a_truncated_listing(online, kit):
    kit.kilobytes, kit.most_listed = 10**6, 3
    assert "core.py" in (await online.fetch(f"{KIT}/tree/main/src/kit")).text
    text = (await online.fetch(KIT)).text
    assert "only its first level" in text
    assert "page.html\nsrc/\n" in text


async def test_a_readme_that_is_elsewhere_linked_or_not_markdown(online, kit):
    kit.commit({"docs/README.adoc": "= Docs\n", "packages/core/intro.md": "The real one.\n"})
    assert "= Docs" in (await online.fetch(f"{KIT}/tree/main/docs")).text
    (kit.folder / ".github").mkdir()
    (kit.folder / ".github/README.md").symlink_to("../packages/core/intro.md")
    kit.commit({})
    assert "## packages/core/intro.md\n\nThe real one." in (await online.fetch(KIT, fresh=True)).text


async def test_an_lfs_file_is_its_content_or_an_error_and_never_its_pointer(online, internet, kit):
    content = b"High water at noon.\n"
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{sha256(content).hexdigest()}\nsize 20\n"
    kit.commit({"tides.txt": pointer})
    pages = internet.host("github.com")
    assert "Git LFS file of 20 bytes" in (await failure(online.fetch(f"{KIT}/blob/main/tides.txt"))).message
    pages["/acme/kit/raw/main/tides.txt"] = redirect(internet.host("media.test").serve("/tides", content))
    assert "High water at noon." in (await online.fetch(f"{KIT}/blob/main/tides.txt")).text


async def test_a_private_raw_file_is_read_with_the_login(online, internet, kit, monkeypatch):
    kit.private, url = True, "https://raw.githubusercontent.com/acme/kit/main/src/kit/core.py"
    stranger = internet.host("raw.githubusercontent.com")
    assert (await failure(online.fetch(url))).status == 404
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    assert "line_30" in (await online.fetch(url)).text
    assert not any("Authorization" in request.headers for request in stranger.requests)
