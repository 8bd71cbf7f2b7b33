"""The manual's examples. A `sh` or `python` block is run; a `shell` block, which needs more, is only parsed."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.pages import cli
from support.pdfs import make_pdf
from webken.faces.cli.commands import webken

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SHOWN_OUTPUT = re.compile(r"^````markdown\n(.*?)^````$", re.MULTILINE | re.DOTALL)
WORKED_EXAMPLE = re.compile(r"^(`{3,4})console\n\$ webken ([^\n]+)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
APP = """<!doctype html><meta name=viewport content="width=device-width"><title>Sign up</title><h1>Sign up</h1>
<label>Email <input></label><button>Sign up</button><h2 id=retries>Retries</h2><p>The retry policy is three tries."""


def blocks(page, language):
    text = SHOWN_OUTPUT.sub("", page.read_text(encoding="utf-8"))
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "(?:sh|python)")], ids=lambda page: page.name)
def test_examples_run(page, site, services, tmp_path):
    site["/"] = site["/docs/"] = APP
    (tmp_path / "report.pdf").write_bytes(make_pdf(*["Tides"] * 9))
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, runner in (("sh", ["bash", "-ec"]), ("python", [sys.executable, "-c"])):
        for code in blocks(page, language):
            code = code.replace("localhost:3000", f"localhost:{site.port}")
            done = subprocess.run(
                [*runner, code], cwd=tmp_path, env=environment, input="", capture_output=True, text=True
            )
            assert done.returncode == 0, f"{code}\n{done.stdout}\n{done.stderr}"


def test_the_other_commands_parse():
    lines = [line for page in PAGES for code in blocks(page, "shell") for line in code.splitlines()]
    commands = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("webken ")]
    assert commands
    for name, *arguments in commands:
        webken.get_command(None, name).make_context(name, arguments)


def test_the_readme_shows_the_real_output():
    shown = SHOWN_OUTPUT.search(PAGES[0].read_text(encoding="utf-8"))[1]
    assert cli("fetch", ROOT / "examples/harbour.html").stdout == shown


@pytest.mark.parametrize("name", ["fetch.md", "passages.md", "data.md"])
def test_worked_examples_show_the_real_output(name):
    def without_id(text):
        return re.sub(r"^id: \w+$", "id:", text, flags=re.MULTILINE).strip()

    examples = WORKED_EXAMPLE.findall((ROOT / "docs" / name).read_text(encoding="utf-8"))
    assert examples
    for _, command, shown in examples:
        done = cli(*shlex.split(command), cwd=ROOT)
        printed = (done.stderr + done.stdout).replace(ROOT.as_uri(), "file:///…")
        assert without_id(printed) == without_id(shown)


def test_links_lead_to_files():
    links = [
        (page, target) for page in PAGES for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert [target for page, target in links if not (page.parent / target).exists()] == []


def test_each_security_promise_names_tests_that_exist():
    promises = re.search(
        r"## What is promised.*?\|---\|\n(.*?)\n\n", (ROOT / "docs/security.md").read_text("utf-8"), re.S
    )[1]
    code = "".join(path.read_text("utf-8") for path in ROOT.glob("tests/*/test_*.py"))
    code += (ROOT / "tests/test_common_complaints.py").read_text("utf-8")
    for promise in promises.splitlines():
        names = re.findall(r"`(test_\w+)`", promise)
        assert names, promise
        assert [name for name in names if f"def {name}(" not in code] == []
