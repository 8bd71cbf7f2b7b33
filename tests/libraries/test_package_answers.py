"""web_docs on an installed package: which sources are asked, what is kept, and what is never read."""

import os

from support.packages import OPEN_SOURCE, install_node, install_python, write
from support.pages import article, quoted
from webken import Session
from webken.model.caller import VISITOR, Caller

README = "# Kit\n\n## Retries\n\nKit retries a failed request twice.\n\n## Proxies\n\nSet `proxy` to use one.\n"


def stored_text(home):
    return b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())


async def test_nothing_leaves_the_machine_when_the_files_answer(tmp_path, services, site):
    install_node(tmp_path, "kit", "1.4.2", {"readme.md": README}, homepage=site.origin)
    async with Session(cwd=tmp_path, allow=[site.origin]) as web:
        result = await web.docs("kit", "retries failed request")
    assert "## Kit > Retries\nkit/readme.md:3\n\nKit retries a failed request twice." in quoted(result.text)[0]
    assert (result.data.via, result.data.version) == ("package", "1.4.2")
    assert (services.called, site.connections) == ([], 0)


async def test_thin_files_are_ranked_together_with_context7(tmp_path, services):
    install_node(tmp_path, "kit", "1.4.2", {"readme.md": README})
    services.docs = "### Backoff\n\nRetries wait with exponential backoff and jitter.\n"
    async with Session(cwd=tmp_path) as web:
        result = await web.docs("kit", "retries backoff jitter")
        recalled = await web.recall(result.data.id)
    assert result.data.passages[0].url == "Context7 /acme/kit/v1.4.2"
    assert "From its installed files" in result.text
    assert "Context7's docs are for version v1.4.2." in result.text
    assert "a failed request twice" in recalled.text


async def test_thin_files_are_ranked_together_with_the_site(tmp_path, services, site):
    site["/"] = article("Backoff", "Retries wait with exponential backoff and jitter.")
    install_node(tmp_path, "kit", "1.4.2", {"readme.md": README}, homepage=site.origin)
    async with Session(cwd=tmp_path, allow=[site.origin]) as web:
        result = await web.docs("kit", "retries backoff jitter")
    assert (result.data.via, services.called) == ("site", [])
    assert result.data.passages[0].url.startswith(site.origin)
    assert "Warning: no docs for 1.4.2 were found. The site's docs" in result.text


async def test_an_outage_leaves_what_the_files_have(tmp_path, monkeypatch, site):
    monkeypatch.setenv("WEBKEN_CONTEXT7_URL", site.origin)
    install_node(tmp_path, "kit", "1.4.2", {"readme.md": README})
    async with Session(cwd=tmp_path) as web:
        text = (await web.docs("kit", "retries backoff jitter")).text
    assert "Context7 did not answer" in text
    assert "a failed request twice" in text


async def test_the_name_of_a_private_package_goes_to_no_service(tmp_path, services):
    install_node(tmp_path, "kit", "1.4.2", {"readme.md": README}, private=True)
    async with Session(cwd=tmp_path) as web:
        assert "Nothing that was read matches" in (await web.docs("kit", "zeppelin")).text
    assert services.called == []


async def test_without_a_query_it_describes_the_package(tmp_path, services):
    headers = f"Summary: Sends requests.\nProject-URL: Documentation, https://kit.test/\n{OPEN_SOURCE}"
    install_python(tmp_path, "kit", "1.4.2", {"kit/__init__.py": "def get(): ..."}, headers, README)
    async with Session(cwd=tmp_path) as web:
        result = await web.docs("kit")
        assert services.called == []
        assert (await web.docs("kit", via="context7")).data.libraries
    assert result.text.startswith("This project uses kit 1.4.2.")
    for words in ("Sends requests.", "https://kit.test/", "github.com/acme/kit", "Retries, Proxies", "symbols: get"):
        assert words in quoted(result.text)[0]


async def test_an_edited_package_is_never_stale(tmp_path):
    file = (
        install_python(tmp_path, "kit", "1.4.2", {"kit/__init__.py": 'def get(): "Old."'}, OPEN_SOURCE)
        / "kit/__init__.py"
    )
    async with Session(cwd=tmp_path) as web:
        assert "Old." in (await web.docs("kit", "get")).text
        before = file.stat()
        file.write_text('def get(): "New."')
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert "New." in (await web.docs("kit", "get")).text
        write(file.parent, {"more.py": 'def put(): "Added."'})
        assert "Added." in (await web.docs("kit", "put")).text


async def test_only_an_open_source_package_is_kept_on_disk(tmp_path, home):
    install_python(tmp_path, "ours", "1.0", {"ours.py": 'def get(): "Uses the zeppelin."'})
    async with Session(cwd=tmp_path) as web:
        result = await web.docs("ours", "get")
        assert "zeppelin" in (await web.recall(result.data.id)).text
    assert not list(home.glob("cache/packages-*/*"))
    assert b"zeppelin" not in stored_text(home)
    install_python(tmp_path, "kit", "1.0", {"kit.py": 'def get(): "Gets."'}, OPEN_SOURCE)
    async with Session(cwd=tmp_path) as web:
        await web.docs("kit", "get")
    (index,) = home.glob("cache/packages-*/*.sqlite")
    index.write_bytes(b"damaged" * 1000)
    async with Session(cwd=tmp_path) as web:
        assert "Gets." in (await web.docs("kit", "get")).text


async def test_no_link_leads_outside_the_package(tmp_path):
    outside = write(tmp_path / "outside", {"notes.md": "# Zeppelin\n\nZeppelin plans.", "z.py": 'def z(): "Zeppelin"'})
    folder = install_node(tmp_path, "kit", "1.0.0", {"docs/guide.md": README}, types="../../outside/index.d.ts")
    (folder / "notes.md").symlink_to(outside / "notes.md")
    (folder / "manual").symlink_to(outside)
    (folder / "README.md").symlink_to("docs/guide.md")
    packages = install_python(
        tmp_path, "pykit", "1.0", {"pykit/__init__.py": "", "../../../../outside/b.md": "Zeppelin"}
    )
    (packages / "pykit/z.py").symlink_to(outside / "z.py")
    async with Session(cwd=tmp_path) as web:
        for name in ("kit", "pykit"):
            result = await web.docs(name, "zeppelin", via="package")
            assert result.data.passages == []
            assert "linked from outside: 1 file." in result.text
        assert (await web.docs("kit", "retries")).data.passages[0].url == "kit/README.md:3"


async def test_a_file_over_the_limit_is_counted(tmp_path):
    install_node(tmp_path, "kit", "1.0.0", {"readme.md": README, "huge.md": b"a " * 5 * 2**20})
    async with Session(cwd=tmp_path) as web:
        assert "or linked from outside: 1 file." in (await web.docs("kit", "retries")).text


async def test_a_servers_visitor_sees_no_package(tmp_path, services):
    install_node(tmp_path, "kit", "1.4.2", {"readme.md": README})
    async with Session(cwd=tmp_path) as web:
        result = await web.call("web_docs", {"library": "kit", "query": "retries"}, caller=Caller(may_use=VISITOR))
    assert (result.data.via, result.data.package) == ("context7", None)


async def test_recall_keeps_what_the_reply_had_no_room_for(tmp_path):
    readme = "".join(f"## Retry {number}\n\nRule {number} of retries. {'More words. ' * 30}\n\n" for number in range(9))
    install_node(tmp_path, "kit", "1.4.2", {"readme.md": readme})
    async with Session(cwd=tmp_path) as web:
        result = await web.docs("kit", "retries rule", max_chars=1200)
        assert len(result.text) <= 1200
        assert (await web.recall(result.data.id)).text.count("of retries") == 9
        assert "kit/readme.md:33" in (await web.recall(query="rule 8")).text


async def test_a_bare_signature_is_explained_by_the_site(tmp_path, site):
    site["/"] = article("fast", "fast doubles its argument.")
    headers = f"Project-URL: Documentation, {site.origin}/\n"
    install_python(tmp_path, "kit", "1.0", {"kit.pyi": "def fast(x: int) -> int: ..."}, headers)
    async with Session(cwd=tmp_path, allow=[site.origin]) as web:
        text = (await web.docs("kit", "fast")).text
    assert "def fast(x: int) -> int" in text
    assert "doubles its argument" in text
