import json

import pytest

from support.pages import article
from webken import Session
from webken.libraries.packages import find_package

LOCKS = {
    "uv.lock": '[[package]]\nname = "my-kit"\nversion = "1.4.2"\n',
    "poetry.lock": '[[package]]\nname = "My_Kit"\nversion = "1.4.2"\n',
    "pylock.toml": '[[packages]]\nname = "my-kit"\nversion = "1.4.2"\n',
    "Pipfile.lock": '{"default": {"my-kit": {"version": "==1.4.2"}}}',
    "requirements-dev.txt": "\ufeffother>=1\r\nmy.kit[fast]==1.4.2 ; python_version > '3'\r\n",
    "package-lock.json": '{"packages": {"": {}, "node_modules/my-kit": {"version": "1.4.2"}}}',
    "pnpm-lock.yaml": "dependencies:\n      my-kit:\n        specifier: ^1\n        version: 1.4.2(a@2)",
    "yarn.lock": '"not-my-kit@^2":\n  version "2.0.0"\n\nmy-kit@^1.0.0:\n  version "1.4.2"\n',
    "bun.lock": '{\n  "packages": {\n    "my-kit": ["my-kit@1.4.2", "", {}],\n  }\n}',
}


def install(project, docs_url):
    site = project / ".venv/lib/python3.12/site-packages"
    (site / "kit-1.4.2.dist-info").mkdir(parents=True)
    (project / ".venv/pyvenv.cfg").touch()
    (site / "kit.py").write_text("raise SystemExit('its code ran')")
    metadata = f"Name: kit\nVersion: 1.4.2\nProject-URL: Documentation, {docs_url}\n"
    (site / "kit-1.4.2.dist-info/METADATA").write_text(metadata)


@pytest.mark.parametrize("name", LOCKS)
def test_lock_files_are_found_from_a_subfolder(tmp_path, name):
    for folder in (".git", "src"):
        (tmp_path / folder).mkdir()
    (tmp_path / name).write_text(LOCKS[name], encoding="utf-8")
    assert find_package(tmp_path / "src", "my-kit").package.version == "1.4.2"
    (tmp_path / name).write_text("[[[ damaged")
    assert find_package(tmp_path, "my-kit").package is None


def test_an_installed_node_package(tmp_path):
    folder = tmp_path / "node_modules/@acme/kit"
    folder.mkdir(parents=True)
    (folder / "package.json").write_text(json.dumps({"version": "2.0.0", "homepage": "https://kit.test/"}))
    assert find_package(tmp_path, "@acme/kit").package.docs_url == "https://kit.test/"
    assert find_package(folder, "../../../node_modules/@acme/kit").package is None


async def test_the_installed_version_is_read_from_its_own_site(internet, services, tmp_path):
    docs = internet.host("kit.readthedocs.io")
    docs["/en/1.4/"] = article("Retries", "Kit 1.4 retries twice.")
    docs["/en/latest/"] = article("Retries", "Kit 2 retries three times.")
    install(tmp_path, f"{docs.origin}/en/latest/")
    async with Session(cwd=tmp_path, network=internet.network()) as web:
        text = (await web.docs("kit", "retries")).text
        assert text.startswith("This project uses kit 1.4.2.")
        assert "The site's docs are for version 1.4." in text
        assert "retries twice" in text
        text = (await web.docs("kit", "retries", version="0.9")).text
    assert "Warning: no docs for 0.9 were found" in text
    assert services.called == []


async def test_context7_serves_when_the_site_does_not(services, other_site, tmp_path):
    install(tmp_path, other_site.origin)
    async with Session(cwd=tmp_path) as web:
        result = await web.docs("kit", "retries")
    assert result.data.library_id == "/acme/kit/v1.4.2"
    assert "Its own docs site did not answer" in result.text
    assert other_site.connections == 0


def test_yarn_gives_the_projects_own_copy(tmp_path):
    (tmp_path / "package.json").write_text('{"dependencies": {"kit": "^4.1.0"}}')
    (tmp_path / "yarn.lock").write_text(
        'kit@^3.0.0:\n  version "3.0.1"\n\nkit@^4.0.0, kit@^4.1.0:\n  version "4.2.0"\n'
    )
    assert find_package(tmp_path, "kit").package.version == "4.2.0"


async def test_the_packages_repository_picks_its_library(services, tmp_path):
    (tmp_path / "node_modules/kitjs").mkdir(parents=True)
    (tmp_path / "node_modules/kitjs/package.json").write_text('{"version": "2.0.0", "repository": "github:acme/kit"}')
    services.libraries = [{"id": "/other/kitjs"}, *services.libraries]
    async with Session(cwd=tmp_path) as web:
        assert (await web.docs("kitjs", "retry")).data.library_id == "/acme/kit/v2.0.0"


async def test_a_version_keeps_the_rest_of_its_address(web, site):
    site["/1.4/kit/"] = article("Retries", "Kit 1.4 retries twice.")
    for root in ("/main/kit/", "/1.4/kit/"):
        data = (await web.docs(site.origin + root, "retries", version="1.4.2")).data
        assert (data.site.root, data.version) == (f"{site.origin}/1.4/kit/", "1.4")
