import json
import time
from pathlib import Path

import msgspec
import pytest

from support.pages import article, cli, failure, manual
from support.pdfs import make_pdf
from support.site import Response
from webken import Session
from webken.faces.offering import find_offer
from webken.faces.toolsets import offers_of
from webken.model.caller import Caller
from webken.store.grants import SavedGrants


def old(web, toolset, tool, **arguments):
    return find_offer(list(offers_of(toolset)), tool).run(web, arguments, Caller())


async def test_pi_topping_web_tools(site, tmp_path):
    (tmp_path / "tides.pdf").write_bytes(make_pdf("High water", "Low water"))
    site["/"] = "<select onchange='this.after(value)'><option>a<option>b</select>"
    async with Session(allow=[site.origin], cwd=tmp_path) as web:

        def call(tool, **arguments):
            return old(web, "pi-topping-web-tools", tool, **arguments)

        page = await call("fetch_markdown", url=site.serve("/manual", manual(200)), prompt="berths")
        assert 'Continue: fetch_markdown {"url"' in page.text
        assert 45_000 < len(page.text.encode()) <= 50_000
        assert "--- Page 2 ---" in (await call("pdf_extract", path="tides.pdf", pages="2")).text
        assert (await failure(call("pdf_extract"))).code == "bad_arguments"
        await call(
            "web_browser",
            action="set_cookies",
            cookies=[{"name": "a", "value": "b", "url": site.origin, "httpOnly": True}],
        )
        await call("web_browser", action="navigate", url=site.origin, timeout=20_000)
        assert site.requests[-1].headers["Cookie"] == "a=b"
        assert "+ b" in (await call("web_browser", action="select_option", selector="select", values="b")).text
        assert (await call("web_browser", action="screenshot", fullPage=True, toFile=True)).images == []


async def test_supi_webs_structured_results(web, site, services):
    async def data(tool, **arguments):
        return msgspec.to_builtins((await old(web, "supi-web", tool, **arguments)).data)

    short = await data("web_fetch_md", url=site.serve("/", article()))
    assert (short["mode"], short["chars"], short["modelOutput"]) == (
        "inline",
        len(short["markdown"]),
        {"truncated": False},
    )
    long = await data("web_fetch_md", url=site.serve("/manual", manual()), timeout_ms=5000)
    assert (long["mode"], "markdown" in long) == ("file", False)
    assert "Berth59" in Path(long["filePath"]).read_text()
    assert "HTTP 403" in str(await failure(data("web_fetch_md", url=site.serve("/no", Response("No", 403)))))

    found = await data("web_search", query="kit")
    assert (found["sourceCount"], found["excerptCount"], found["sources"][0]["sourceDate"]) == (2, 2, "2026-03-01")
    await data("web_search", query="kit", freshness="py")
    assert services.calls[-1][1].json["time_range"] == "year"
    libraries = await data("web_docs_search", library_name="kit", query="retry")
    assert (libraries["count"], libraries["results"][0]["trustScore"]) == (1, 9)
    assert services.calls[-1][1].query == {"libraryName": "kit", "query": "retry"}
    docs = await data("web_docs_fetch", library_id="/acme/kit", query="retry", raw=True)
    assert (docs["format"], set(docs["snippets"][0])) == ("snippets", {"title", "content", "source"})


async def test_pi_web_tools_stored_results(web, site, services):
    urls = [site.serve("/a", article()), site.serve("/b", manual(3))]
    fetched = await old(web, "pi-web-tools", "fetch_content", urls=urls)
    stored = await old(web, "pi-web-tools", "get_search_content", responseId=fetched.text.split()[-1], urlIndex=1)
    assert "Berth2" in stored.text
    searched = await old(web, "pi-web-tools", "web_search", queries=["one", "two"], numResults=1)
    assert (
        "Retries"
        in (await old(web, "pi-web-tools", "get_search_content", responseId=searched.data.id, query="two")).text
    )
    second = {"responseId": searched.data.id, "queryIndex": 1, "urlIndex": 0}
    assert "two" in (await old(web, "pi-web-tools", "get_search_content", **second)).text


async def test_a_shortened_search_names_a_file_where_there_is_no_recall(web, services):
    result = await old(web, "web-access-kit", "web_search", query="retries", queries=["a", "b", "c"], max_chars=500)
    assert result.data.truncated
    assert "Retries" in Path(result.text.partition("All of it: ")[2].split()[0]).read_text()


@pytest.fixture
def old_files(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    now = round(time.time() * 1000)
    grants = [
        ("fetch_markdown", "https://read.test", now + 3_600_000),
        ("web_browser", "http://localhost:3000", now + 10**12),
        ("fetch_markdown", "https://expired.test", now - 1),
        ("fetch_markdown", "http://10.0.0.5", now + 3_600_000),
        ("pdf_extract", "https://papers.test", now + 3_600_000),
    ]
    files = {
        ".pi/agent/web-permissions.json": {
            "version": 1,
            "grants": [
                {"scope": scope, "origin": origin, "grantedAt": 0, "expiresAt": end} for scope, origin, end in grants
            ],
        },
        ".pi/agent/pi-browser/config.json": {"allowedHosts": ["Mail.test", "*.wide.test"]},
        ".pi/web-tools.json": {
            "exaApiKey": "exa-key-0123456789",
            "github": {"maxRepoSizeMB": 99, "cloneTimeoutSeconds": 5},
        },
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(json.dumps(content), encoding="utf-8-sig")
    return {tmp_path / name: (tmp_path / name).read_bytes() for name in files}


def test_migrate_previews_then_imports_without_widening(old_files, home):
    cli("config", "set", "github_clone_timeout", "77")
    preview = cli("migrate")
    assert "exa-key" not in preview.stdout
    assert preview.stdout.count("\nskip ") == 5
    assert SavedGrants().read() == []

    assert cli("migrate", "--yes").returncode == 0
    read, browse = sorted(SavedGrants().read(), key=lambda grant: grant.expires)
    assert (read.origin, read.capability, browse.capability) == ("https://read.test", "read", "browse")
    assert read.expires <= time.time() + 3600 < browse.expires <= time.time() + 30 * 86_400
    settings = cli("config").stdout
    for line in ('allow_chrome_act = ["https://mail.test"]', "github_max_repo_mb = 99", "github_clone_timeout = 77"):
        assert line in settings
    assert "exa-key-0123456789" in (home / "settings.toml").read_text()
    assert {path: path.read_bytes() for path in old_files} == old_files


def test_migrate_names_a_damaged_file_and_imports_the_others(old_files, tmp_path):
    (tmp_path / ".pi/web-tools.json").write_text("{")
    done = cli("migrate", "--yes")
    assert (done.returncode, len(SavedGrants().read())) == (1, 2)
    assert "web-tools.json cannot be read" in done.stderr
