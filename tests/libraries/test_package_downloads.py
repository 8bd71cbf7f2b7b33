"""Packages that are not installed, got by the real pip and npm from a registry on loopback."""

import os

import pytest

from support.packages import Registry, install_python, tarball, write
from support.pages import failure
from webken import Session
from webken.libraries.packages.archives import unpack


@pytest.fixture
def registry(site, monkeypatch, tmp_path_factory):
    for name in list(os.environ):
        if name.upper().startswith(("PIP_", "NPM_CONFIG_")):
            monkeypatch.delenv(name)
    own = tmp_path_factory.mktemp("clients")
    settings = {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_INDEX_URL": f"{site.origin}/simple/",
        "PIP_NO_CACHE_DIR": "1",
        "PIP_NO_INDEX": "0",
        "npm_config_registry": site.origin,
        "npm_config_cache": str(own / "cache"),
        "npm_config_userconfig": str(own / "user"),
        "npm_config_globalconfig": str(own / "global"),
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    return Registry(site)


async def test_another_version_comes_through_pip_and_goes_with_the_session(tmp_path, registry, services, home):
    packages = install_python(tmp_path, "py-kit", "2.0", {"kit.py": 'def get(): "New."'})
    write(tmp_path, {".venv/bin/pip": f"#!/bin/sh\ntouch {tmp_path}/ran", "requirements.txt": ""})
    (tmp_path / ".venv/bin/pip").chmod(0o755)
    registry.add_wheel("py-kit", "1.4.2", {"kit.py": 'def get(url):\n    "The zeppelin way."'})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(tmp_path / ".venv/bin"), prepend=os.pathsep)
        async with Session(cwd=tmp_path) as web:
            result = await web.docs("kit", "kit.get", version="1.4.2")
            asked = len(registry.site.requests)
            assert "zeppelin" in (await web.docs("py-kit==1.4.2", "get")).text
    assert result.text.startswith("This project uses py-kit 2.0.\nFrom the Python package py-kit 1.4.2, downloaded")
    assert (result.data.version, result.data.passages[0].url) == ("1.4.2", "kit.py:1")
    assert (len(registry.site.requests), services.called) == (asked, [])
    assert not (tmp_path / "ran").exists()
    assert [path.name for path in packages.glob("*.dist-info")] == ["py_kit-2.0.dist-info"]
    assert not any(b"zeppelin" in path.read_bytes() for path in home.rglob("*") if path.is_file())


async def test_a_source_archive_is_never_built(tmp_path, registry):
    registry.add_file("kit", "kit-1.0.tar.gz", tarball({"setup.py": f"open('{tmp_path}/ran', 'w')"}))
    async with Session(cwd=tmp_path) as web:
        error = await failure(web.docs("python:kit", "get", via="package"))
    assert (error.code, error.message) == ("not_found", "pip got no wheel for this machine of kit.")
    assert "/files/kit-1.0.tar.gz" not in registry.site.paths
    assert not (tmp_path / "ran").exists()


async def test_a_locked_version_comes_through_npm_with_its_types(tmp_path, registry, services):
    write(tmp_path, {"package-lock.json": '{"packages": {"node_modules/kit": {"version": "1.4.2"}}}'})
    scripts = dict.fromkeys(("prepack", "prepare", "install"), f"touch {tmp_path}/ran")
    registry.add_tarball("kit", "1.4.2", {"index.js": ""}, scripts=scripts)
    registry.add_tarball("kit", "2.0.0", {"index.js": ""})
    registry.add_tarball("@types/kit", "1.4.0", {"index.d.ts": "/** Fetch it. */\nexport function get(): void;"})
    async with Session(cwd=tmp_path) as web:
        result = await web.docs("kit", "get")
    assert "kit 1.4.2, downloaded with npm just now, with the declarations of @types/kit 1.4.0." in result.text
    assert "Fetch it." in result.text
    assert not (tmp_path / "ran").exists()
    assert services.called == []


@pytest.mark.parametrize("ending", ["com", "org"])
async def test_a_link_to_npms_web_site_is_answered_from_the_package(tmp_path, registry, ending):
    registry.add_tarball("@acme/kit", "1.0.0", {"README.md": "# Kit\n\nIt retries twice.", "index.d.ts": ""})
    link = f"https://www.npmjs.{ending}/package/@acme/kit/v/1.0.0?activeTab=readme"
    async with Session(cwd=tmp_path) as web:
        assert "It retries twice." in (await web.docs(link, "retries")).text
        page = await web.fetch(link)
    assert "It retries twice." in page.text
    assert "This is @acme/kit 1.0.0, downloaded with npm." in page.text


async def test_a_name_of_both_ecosystems_must_be_told_apart(tmp_path, registry):
    registry.add_wheel("kit", "1.0", {"kit.py": ""}, "Summary: For Python.\n")
    registry.add_tarball("kit", "1.0.0", {"index.d.ts": ""}, description="For Node.")
    async with Session(cwd=tmp_path) as web:
        assert "python:kit or npm:kit" in (await failure(web.docs("kit", via="package"))).remedy
        assert "For Node." in (await web.docs("npm:kit")).text
        write(tmp_path, {"pyproject.toml": ""})
        assert "For Python." in (await web.docs("kit", via="package")).text


async def test_a_name_that_context7_lacks_is_tried_in_the_projects_registry(tmp_path, registry, services):
    write(tmp_path, {"package.json": "{}"})
    registry.add_tarball("tinyq", "1.0.0", {"README.md": "# Tinyq\n\nIt retries twice.", "index.d.ts": ""})
    async with Session(cwd=tmp_path) as web:
        assert "It retries twice." in (await web.docs("tinyq", "retries")).text


async def test_strict_mode_asks_first(tmp_path, registry, monkeypatch):
    monkeypatch.setenv("WEBKEN_MODE", "strict")
    registry.add_tarball("kit", "1.0.0", {"index.d.ts": ""}, description="For Node.")
    answers = ["deny", "yes"]
    async with Session(cwd=tmp_path) as web:
        assert (await failure(web.docs("npm:kit", via="package"))).code == "not_permitted"
    async with Session(cwd=tmp_path, ask=lambda question: answers.pop(0)) as web:
        assert (await failure(web.docs("npm:kit", via="package"))).code == "not_permitted"
        assert registry.site.connections == 0
        assert "For Node." in (await web.docs("npm:kit", via="package")).text


async def test_downloads_can_be_switched_off(tmp_path, registry, monkeypatch):
    monkeypatch.setenv("WEBKEN_DOWNLOAD_PACKAGES", "false")
    async with Session(cwd=tmp_path) as web:
        assert (await failure(web.docs("kit", via="package"))).code == "disabled"


@pytest.mark.parametrize("library", ["--index-url=x", "./kit", "acme/kit", "kit.tar.gz", "kit@1.tgz", "git+ssh://a/b"])
async def test_only_a_packages_name_reaches_a_client(tmp_path, registry, library):
    async with Session(cwd=tmp_path) as web:
        assert "is not a package's name" in (await failure(web.docs(library, via="package"))).message


async def test_a_projects_npmrc_names_a_registry_but_sends_no_variable(tmp_path, registry, other_site, monkeypatch):
    monkeypatch.setenv("SOME_SECRET", "zeppelin")
    Registry(other_site).add_tarball("@acme/kit", "1.0.0", {"index.d.ts": ""}, description="Ours.")
    login = f"//127.0.0.1:{other_site.port}/:_authToken=${{SOME_SECRET}}"
    write(tmp_path, {".npmrc": f"@acme:registry={other_site.origin}/\n{login}\n"})
    async with Session(cwd=tmp_path) as web:
        assert (await failure(web.docs("@acme/kit", via="package"))).code == "not_permitted"
    async with Session(cwd=tmp_path, allow=[other_site.origin]) as web:
        assert "Ours." in (await web.docs("@acme/kit")).text
    assert not any("zeppelin" in str(request.headers) for request in other_site.requests)


def test_an_archive_writes_nothing_outside_its_folder(tmp_path):
    content = tarball({"a.md": "A", "../../b.md": "B", "/c.md": "C"}, links={"d.md": tmp_path / "kit.tgz"})
    write(tmp_path, {"kit.tgz": content})
    unpack(tmp_path / "kit.tgz", tmp_path / "deep/down")
    assert [path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.md")] == ["deep/down/a.md"]
