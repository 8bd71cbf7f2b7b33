"""What is read out of a package's files: its public names, their signatures and comments, and their places."""

import json
import sys
import sysconfig

import pytest

from support.packages import install_node, install_python, node_files, write
from webken import Session
from webken.libraries.packages import find_package
from webken.libraries.packages.api.prose import comment_as_markdown, prose_page
from webken.passages.layout import scan

PYTHON = {
    "kettle/__init__.py": """\
import os
from typing import TYPE_CHECKING
from ._core import Kettle as Kettle, boil
from ._speedups import fast
from .extras import *
if TYPE_CHECKING:
    from ._lazy import Timer
raise SystemExit("its code ran")
""",
    "kettle/_core.py": '''\
class _Base:
    def empty(self):
        """Pour everything away."""

class Kettle[T](_Base):
    """Heats water."""

    #: How many cups it holds.
    cups: int = 4

    def __init__(self, volts: int = 230):
        """:param volts: The mains voltage."""

    def _secret(self):
        """Hidden."""

def boil(kettle, degrees=100):
    """Bring it to the boil.

    Parameters
    ----------
    degrees : int
        When to stop.
    """
    return "the body"
''',
    "kettle/_core.pyi": "def boil(kettle: Kettle, degrees: int = ...) -> str: ...\n",
    "kettle/_speedups.cpython-312-x86_64-linux-gnu.so": b"\x7fELF",
    "kettle/_speedups.pyi": "@overload  # A\ndef fast(x: int) -> int: ...\n@overload\ndef fast(x: str) -> str: ...\n",
    "kettle/_add_newdocs.py": 'add_newdoc("kettle._speedups", "fast", "Quickly.")',
    "kettle/_lazy.py": 'class Timer:\n    """Counts down."""\n',
    "kettle/extras.py": '__all__ = ["descale"]\nfrom . import *\ndef descale(): "Remove lime."\ndef helper(): "No."\n',
    "kettle/broken.py": 'def (:\n\ndef after():\n    """Still read."""\n',
    "kettle/saved.py": b'\xef\xbb\xbfdef saved():\r\n    """Caf\xc3\xa9."""\r\ndef after(): ...\r\n',
}
DECLARATIONS = {
    "dist/index.d.ts": """\
export * from './pot.js';
export * as units from './units.js';
/** The ready-made pot. */
declare const pot: Pot;
export default pot;
""",
    "dist/pot.d.ts": """\
interface Vessel {
  /** Pour everything away. */
  empty(): void;
}
/**
 * Heats water.
 * # Not a heading
 */
export interface Pot extends Vessel {
  /** How many cups it holds. */
  cups?: number;
}
/** Boil a pot. */
export declare function boil(pot: Pot): void;
/** Boil by name. */
export declare function boil(name: string): void;
/** Counts down. */
declare class Timer$1 { private ticks; start(): void }
export { Timer$1 as Timer };
""",
    "dist/units.d.ts": "/** In litres. */\nexport declare const cup: number;\n",
    "dist/pot.d.cts": "/** A copy. */\nexport declare function boil(pot: Pot): void;\n",
    "a-legacy/index.d.ts": "/** The old way. */\nexport declare function boil(): void;\n",
}
SCRIPTS = {
    "index.js": """\
const other = require('other');
/**
 * Make a mug.
 * @param {number} size
 */
function Mug(size) { this.body = 'the body'; }
/** Fill it to the brim. */
Mug.prototype.fill = function (drink) { return 'the body'; };
/** Wash every mug. */
exports.wash = async (mugs) => { return 'the body'; };
class Tray {
  /** Carry the mugs. */
  carry(to) { return 'the body'; }
}
module.exports = { Mug, Tray };
""",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    install_python(folder, "py-kettle", "1.0", PYTHON, readme="Kettle\n======\n\nUsage\n~~~~~\n\nPlug it in first.\n")
    install_python(folder, "acme-cups", "2.0", {"acme/cups/__init__.py": 'def stack():\n    "Stack them."\n'})
    install_python(folder, "acme-lids", "3.0", {"acme/lids/__init__.py": 'def seal():\n    "Seal it."\n'})
    install_python(folder, "spoon", "4.0", {"spoon.py": 'def stir():\n    "Stir it."\n'})
    install_node(folder, "pot", "1.0.0", DECLARATIONS, exports={".": {"import": {"types": "./dist/index.d.ts"}}})
    install_node(folder, "mug", "1.0.0", SCRIPTS)
    install_node(folder, "@acme/jug", "1.0.0", {"index.js": ""})
    install_node(folder, "@types/acme__jug", "1.0.3", {"index.d.ts": "/** Tip it. */\nexport function tip(): void;"})
    install_node(folder, "all", "1.0.0", {"index.d.ts": "export * from 'pot';"}, dependencies={"pot": "1.0.0"})
    install_node(folder, "@types/node", "22.0.0", {"fs.d.ts": 'declare module "node:fs" { function stat(): void }'})
    return folder


@pytest.mark.parametrize(
    ("library", "symbol", "name", "place", "words"),
    [
        ("py-kettle", "kettle.boil", "kettle.boil", "kettle/_core.py:17", ["degrees=100", "-> str", "When to stop."]),
        ("kettle", "Kettle", "kettle.Kettle", "kettle/_core.py:5", ["volts: int = 230", "The mains voltage."]),
        ("kettle", "Kettle.empty()", "kettle.Kettle.empty", "kettle/_core.py:2", ["Pour everything away."]),
        ("kettle", "kt.Kettle.cups", "kettle.Kettle.cups", "kettle/_core.py:9", ["How many cups it holds."]),
        ("kettle", "fast", "kettle.fast", "kettle/_speedups.pyi:2", ["(x: int)", "(x: str)", "Quickly."]),
        ("kettle", "Timer", "kettle.Timer", "kettle/_lazy.py:1", ["Counts down."]),
        ("kettle", "kettle.extras.descale", "kettle.descale", "kettle/extras.py:3", ["Remove lime."]),
        ("kettle", "after", "kettle.broken.after", "kettle/broken.py:3", ["Still read."]),
        ("kettle", "`saved`", "kettle.saved.saved", "kettle/saved.py:1", ["Café."]),
        ("kettle.saved", "after", "kettle.saved.after", "kettle/saved.py:3", ["def after()"]),
        ("acme.lids", "seal", "acme.lids.seal", "acme/lids/__init__.py:1", ["Seal it."]),
        ("spoon", "stir", "spoon.stir", "spoon.py:1", ["Stir it."]),
        ("pot", "boil", "boil", "pot/dist/pot.d.ts:14", ["(name: string)", "Boil a pot.", "Boil by name."]),
        ("pot", "Pot", "Pot", "pot/dist/pot.d.ts:9", ["cups?: number;", "**Not a heading**"]),
        ("pot", "pot.empty", "Vessel.empty", "pot/dist/pot.d.ts:3", ["Pour everything away."]),
        ("pot/dist", "Timer", "Timer", "pot/dist/pot.d.ts:18", ["Counts down."]),
        ("pot", "cup", "units.cup", "pot/dist/units.d.ts:2", ["In litres."]),
        ("mug", "Mug.prototype.fill", "Mug.fill", "mug/index.js:8", ["function (drink)", "to the brim"]),
        ("mug", "wash", "wash", "mug/index.js:10", ["Wash every mug."]),
        ("mug", "Tray", "Tray", "mug/index.js:11", ["carry(to)"]),
        ("@acme/jug", "tip", "tip", "@types/acme__jug/index.d.ts:2", ["Tip it."]),
        ("all", "Pot#cups", "Pot.cups", "pot/dist/pot.d.ts:11", ["How many cups"]),
        ("node:fs", "fs.stat", "fs.stat", "@types/node/fs.d.ts:1", ["stat(): void"]),
    ],
)
async def test_a_symbol_gives_its_definition_with_file_and_line(project, services, library, symbol, name, place, words):
    async with Session(cwd=project) as web:
        result = await web.docs(library, symbol)
    best = result.data.passages[0]
    assert (best.path, best.url, result.data.via) == ([name], place, "package")
    assert [each for each in words if each not in best.text] == []
    assert "the body" not in result.text
    assert "not among" not in result.text
    assert services.called == []


@pytest.mark.parametrize("symbol", ["Kettle._secret", "kettle.helper", "kettle.os", "Timer.empty"])
async def test_what_is_not_public_or_not_there_is_said_not_to_be_found(project, symbol):
    async with Session(cwd=project) as web:
        result = await web.docs("kettle", symbol, via="package")
    assert f"{symbol} is not among the" in result.text


async def test_a_namespace_holds_only_the_packages_own_part(project):
    async with Session(cwd=project) as web:
        assert "Seal it" not in (await web.docs("acme-cups", "seal", via="package")).text
    assert find_package(project, "acme").package is None


async def test_a_readme_in_the_metadata_is_cited_by_its_line(project):
    async with Session(cwd=project) as web:
        best = (await web.docs("kettle", "plug it in")).data.passages[0]
    assert (best.path, best.url) == (["Kettle", "Usage"], "py_kettle-1.0.dist-info/METADATA:8")


@pytest.mark.parametrize(
    ("library", "symbol", "words"),
    [
        ("json", "json.dumps", "sort_keys=False"),
        ("os.path", "os.path.commonpath", "longest common sub-path"),
        ("itertools", "pairwise", "overlapping pairs"),
        ("re", "re.Match.group", "Return subgroup(s) of the match"),
        ("python", "textwrap.dedent", "common leading whitespace"),
    ],
)
async def test_the_standard_library_of_the_projects_python(tmp_path, services, library, symbol, words):
    series = sysconfig.get_python_version()
    settings = f"home = {sys.base_prefix}/bin\nversion = {series}.1\n"
    write(tmp_path, {".venv/pyvenv.cfg": settings, f".venv/lib/python{series}/site-packages/x.pth": "import nothing"})
    async with Session(cwd=tmp_path) as web:
        result = await web.docs(library, symbol)
    assert result.text.startswith(f"This project uses Python {series}.1.")
    assert words in result.data.passages[0].text
    assert services.called == []


async def test_an_editable_install_is_read_from_its_source(tmp_path):
    source = write(tmp_path / "libs/urn", {"src/urn/__init__.py": 'def tap(): "Open the tap."'})
    direct = json.dumps({"url": source.as_uri(), "dir_info": {"editable": True}})
    install_python(
        tmp_path, "urn", "0.1", {"_urn.pth": str(source / "src"), "urn-0.1.dist-info/direct_url.json": direct}
    )
    async with Session(cwd=tmp_path) as web:
        assert "Open the tap." in (await web.docs("urn", "tap")).text


async def test_pnpm_workspaces_and_aliases(tmp_path):
    def package(folder, name, version):
        return write(tmp_path / folder, node_files(name, version, {"src/index.ts": ""}))

    manifest = {"dependencies": {"old-pot": "npm:pot@^0.9"}}
    write(tmp_path, {"package.json": json.dumps(manifest), "pnpm-workspace.yaml": "packages:\n  - 'apps/*'\n"})
    package("node_modules/old-pot", "pot", "0.9.0")
    package("node_modules/.pnpm/cup@1.0.0/node_modules/cup", "cup", "1.0.0")
    (package("apps/site", "@acme/site", "0.0.1") / "node_modules").mkdir()
    (tmp_path / "apps/site/node_modules/cup").symlink_to("../../../node_modules/.pnpm/cup@1.0.0/node_modules/cup")
    package("node_modules/.pnpm/cup@2.0.0/node_modules/cup", "cup", "2.0.0")
    write(tmp_path, {"apps/site/src/index.ts": "/** Serve tea. */\nexport function serve(): void { body() }"})
    for cwd in (tmp_path, tmp_path / "apps/site"):
        versions = [find_package(cwd, name).package.version for name in ("pot", "old-pot", "cup", "@acme/site")]
        assert versions == ["0.9.0", "0.9.0", "1.0.0", "0.0.1"]
    async with Session(cwd=tmp_path) as web:
        assert "Serve tea." in (await web.docs("@acme/site", "serve")).text


async def test_a_symbol_in_a_large_package_is_found_before_the_rest_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr("webken.libraries.packages.indexes._LARGE_BYTES", 0)
    install_python(tmp_path, "py-kettle", "1.0", PYTHON)
    install_node(tmp_path, "pot", "1.0.0", DECLARATIONS, types="dist/index.d.ts")
    async with Session(cwd=tmp_path) as web:
        for library, symbol, name in [("kettle", "kt.boil", "kettle.boil"), ("pot", "Pot.empty", "Vessel.empty")]:
            assert [each.path for each in (await web.docs(library, symbol)).data.passages] == [[name]]
        assert "Remove lime." in (await web.docs("kettle", "remove lime")).text


@pytest.mark.parametrize(
    "comment", ["Title\n-----\nText", "a\n--\nb", "```\nleft open", ">>> 1\n1", "# One\n\n## Two", "Title\n~~~~~\nText"]
)
def test_a_comment_neither_starts_a_section_nor_swallows_the_next(comment):
    markdown = f"## first\n\n{comment_as_markdown(comment)}\n\n## second\n"
    assert [heading.text for heading in scan(markdown).headings] == ["first", "second"]


def test_markdown_without_its_ending_is_not_taken_for_restructured_text():
    text = "# Kettle\n\nRun:\n```\nboil\n```\n"
    assert prose_page("kettle/README", text).document.markdown == text


async def test_a_field_with_no_comment_is_found_by_name_but_crowds_out_nothing(tmp_path):
    source = 'class Extra:\n    forbid = 1\nclass Config:\n    "Set extra to forbid to refuse other keys."'
    install_python(tmp_path, "kit", "1.0", {"kit.py": source})
    async with Session(cwd=tmp_path) as web:
        assert ["kit.Extra.forbid"] not in [each.path for each in (await web.docs("kit", "extra forbid")).data.passages]
        assert (await web.docs("kit", "Extra.forbid")).data.passages[0].url == "kit.py:2"
