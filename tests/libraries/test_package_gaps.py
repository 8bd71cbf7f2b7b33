"""Of a name that was not found, a reply says only what the look-up proved."""

import re

import pytest

from support.packages import install_node, install_python
from webken import Error, Session

PYTHON = {
    "plain": {"plain/__init__.py": "class Pot:\n    def fill(self): ...\n"},
    "relay": {
        "relay/__init__.py": "from .parts import Lid as Lid\nfrom hardware import codes as codes\n",
        "relay/parts.py": "from hardware.lids import Lid\n",
    },
    "starry": {"starry/__init__.py": "from hardware import *\n"},
    "built": {"built/__init__.py": "", "built/_core.cpython-312-x86_64-linux-gnu.so": b"\x7fELF"},
    "lazy": {"lazy/__init__.py": "import os\ndef __getattr__(name): ...\n"},
    "proxy": {
        "proxy/__init__.py": "from ._base import Base\nclass Pot(Base):\n    def fill(self): ...\npot = make()\n",
        "proxy/_base.py": "class Base:\n    def __getattr__(self, name): ...\n",
    },
    "heir": {"heir/__init__.py": "from hardware import Vessel\nclass Pot(Vessel): ...\n"},
    "hidden": {"hidden/__init__.py": "", "hidden/_plugin.py": "use(spare_lid)\ndef spare_lid(): ...\n"},
    "pruned": {
        "pruned/__init__.py": """\
from ._stove import Stove as _Stove
stove = _Stove()
class Pot(Exception):
    def fill(self): send("count")
    def measure(self): self.level = 1
from enum import Enum
class Other(Enum):
    def __getattr__(self, name): ...
""",
        "pruned/_stove.py": "class Stove:\n    def light(self): 'Light it.'\n",
        "pruned/tools.py": """\
def __getattr__(name): ...
# OldPot is gone.
def cover(pot):
    [].count(1)
    pot.lid = 1
""",
    },
    "typed": {
        "typed/__init__.py": """\
from ._oven import Oven as _Oven
class _Options(TypedDict):
    heat: int
if TYPE_CHECKING:
    def bake(**options: Unpack[_Options]): ...
else:
    def bake(**options): "Bake it."
if not typing.TYPE_CHECKING:
    def fry(*things): "Fry it."
else:
    def fry(egg: Egg): ...
def roast(heat: Annotated[int, Doc("In degrees.")] = 200, fan: Annotated[bool, Doc("Blow."), Old()] = False): "Roast."
""",
        "typed/__init__.pyi": "class Oven:\n    def open(self) -> None: ...\n",
        "typed/_oven.py": "class Oven:\n    def open(self): 'Mind the heat.'\n",
    },
    "beans": {
        "beans/__init__.py": "def sort_beans(): 'Sort beans.'\nriddle = sift = sort_beans\n"
        + "".join(f"def sort_{each}(): 'Sort beans by {each}.'\n" for each in "abcdefgh")
    },
    "aged": {
        "aged/__init__.py": """\
import sys
if sys.version_info >= (3, 13):
    def boil(): "Too new."
elif sys.version_info < (3, 12):
    def boil(): "Too old."
else:
    def boil(): "Just right."
class Pot:
    def __init__(self, max_heat=1): "Takes max_heat."
class Small(Pot):
    def __init__(self): self.max_heat = min(self.max_heat, 5)
"""
    },
}
NODE = {
    "plain": {
        "index.d.ts": "export function fill(): void;",
        "index.js": "// drainAll is gone.\nexports.undeclaredOne = 1;\nclass Jug {\n  pour(cup) {}\n}\n"
        "function round(x) {}",
    },
    "twice": {"index.js": "/**\n * Whisk it.\n * @param speed\n */\nexport function whisk(speed) {}"},
    "@types/twice": {"index.d.ts": "/** Whisk it well. */\nexport function whisk(speed: number): void;"},
    "starry": {"index.d.ts": 'export * from "fs";'},
    "bare": {"index.js": "for (const name of names) exports[name] = make(name);"},
    "papermill": {
        "index.d.ts": """\
/** Pulp it. */
export function pulp(): void;
export interface Roller { press(): void }
export function configure(options: {
  /** How wet the sheets are. */
  dampness?: "dry" | "wet";
}): void;
export interface Short { /** {@link Long.width} */ width: number }
export interface Long { /** In millimetres. */ width: number }
"""
    },
    "ladle": {"index.d.ts": "/** Scoop it. */\nexport function scoop(): void;"},
    "sieve": {"index.d.ts": "export namespace mesh { /** Sift it. */ function sift(): void }"},
    "relay": {
        "index.d.ts": """\
import { scoop } from "ladle";
import * as sieve from "sieve";
export { scoop };
export import mesh = sieve.mesh;
export interface Options { scoop?: boolean; each?: boolean }
export interface Task { each?: boolean }
export class Id extends other.Id { own(): void }
export namespace Tools { const Whisk: number }
export function stir(): void;
/** @deprecated Leave the spoon out. */
export function stir(spoon: string): void;
"""
    },
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    for name, files in PYTHON.items():
        install_python(folder, name, "1.0", files)
    for name, files in NODE.items():
        install_node(folder, name, "1.0.0", files, dependencies={"ladle": "1", "sieve": "1"})
    return folder


async def ask(project, library, query):
    async with Session(cwd=project) as web:
        return await web.docs(library, query, via="package")


@pytest.mark.parametrize(
    ("library", "symbol", "reason"),
    [
        ("python:relay", "Lid.lift", "Lid is imported from hardware.lids. Give that as `library`."),
        ("python:relay", "codes.HOT", "codes is imported from hardware."),
        ("python:starry", "spare_lid", "passes on the names of hardware."),
        ("built", "spare_lid", "compiled with no stubs: built._core."),
        ("pruned", "Pot.lid", "perhaps privately, at pruned/tools.py:5."),
        ("npm:plain", "undeclaredOne", "perhaps privately, at plain/index.js:2."),
        ("proxy", "pot.drain", "The members of pot are not known."),
        ("heir", "Pot.drain_all", "inherited from a class that was not read: Vessel of hardware."),
        ("lazy", "spare_lid", "Names that are made at run time are not seen."),
        ("proxy", "Pot.drain", "Names that are made at run time are not seen."),
        ("pruned", "Pot.level", "perhaps privately, at pruned/__init__.py:5."),
        ("npm:plain", "Jug.pour", "perhaps privately, at plain/index.js:4."),
        ("hidden", "spare_lid", "perhaps privately, at hidden/_plugin.py:2."),
        ("npm:starry", "readFileSync", "passes on the names of fs."),
        ("bare", "spareLid", "The package has no declarations"),
        ("npm:relay", "Id.isValid", "inherited from a class that was not read: Id."),
    ],
)
async def test_a_name_that_an_unread_part_may_hold_is_not_denied(project, library, symbol, reason):
    text = (await ask(project, library, symbol)).text
    assert re.search(rf"{symbol} is not among the (\d+ )?definitions? read\.", text)
    assert reason in text


@pytest.mark.parametrize(
    ("library", "symbol"),
    [
        ("pruned", "pruned.OldPot"),
        ("pruned", "Pot.count"),
        ("pruned", "stove.count"),
        ("npm:plain", "drainAll"),
        ("npm:plain", "x.round"),
    ],
)
async def test_the_same_word_elsewhere_is_no_evidence_either_way(project, library, symbol):
    text = (await ask(project, library, symbol)).text
    assert f"{symbol} is not among the" in text
    assert "declares" not in text
    assert "nowhere" not in text


@pytest.mark.parametrize(("library", "symbol"), [("python:starry", "spare_lid"), ("built", "spare_lid")])
async def test_a_search_of_the_source_is_not_reported_when_another_part_may_hold_the_name(project, library, symbol):
    assert "nowhere" not in (await ask(project, library, symbol)).text


@pytest.mark.parametrize("symbol", ["SortBeans", "beansorter"])
async def test_a_removed_name_is_reported_whatever_it_looks_like(project, symbol):
    result = await ask(project, "beans", symbol)
    assert f"{symbol} is not among the 10 definitions read. The word {symbol} is nowhere" in result.text
    assert len(result.data.passages) <= 3


@pytest.mark.parametrize(
    ("library", "symbol", "words"),
    [
        ("python:plain", "Pot.drain", "The word drain is nowhere in the package's source files. Pot itself is shown"),
        ("python:plain", "plain.drain", "plain.drain is not among the 2 definitions read. The word drain"),
        ("pruned", "pot.count", "pot is taken to be of the type Pot. Pot.count is not among"),
        ("aged", "max_heat", "max_heat was sought as text, as none of the"),
        ("beans", "Sort_Beans", "No definition that was read is spelled Sort_Beans: these differ from it in case."),
        ("papermill", "Paper.pulp", "Paper is taken to stand for the package.\n"),
        ("papermill", "mill.pulp", "mill is taken to stand for the package.\n"),
        ("papermill", "Vat.pulp", "Vat.pulp is not among"),
        ("papermill", "thing.press", "The type of thing is not known"),
        ("python:relay", "Lid", "Lid is imported from hardware.lids"),
        ("npm:relay", "suite.each", "The type of suite is not known"),
    ],
)
async def test_the_reply_says_what_was_checked(project, library, symbol, words):
    assert words in (await ask(project, library, symbol)).text


@pytest.mark.parametrize(
    ("library", "symbol", "words"),
    [
        ("python:relay", "relay.Lid", "from hardware.lids import Lid"),
        ("beans", "riddle", "Sort beans."),
        ("papermill", "dampness", "How wet the sheets are."),
        ("papermill", "width", "In millimetres."),
        ("aged", "boil", "Just right."),
        ("aged", "max_heat", "Takes max_heat."),
        ("typed", "bake", "Unpack[_Options])\n# The keywords of _Options:\n#   heat: int\n```\n\nBake it."),
        ("typed", "fry", "def fry(egg: Egg)\n```\n\nFry it."),
        (
            "typed",
            "roast",
            "(heat: int = 200, fan: Annotated[bool, Old()] = False)\n```\n\nRoast.\n\n`heat`: In degrees.",
        ),
        ("pruned", "stove.light", "Light it."),
        ("typed", "Oven.open", "Mind the heat."),
        ("npm:relay", "scoop", "Scoop it."),
        ("npm:relay", "mesh.sift", "Sift it."),
        ("npm:relay", "tools.Whisk", "const Whisk"),
        ("npm:relay", "stir", "\nexport function stir(): void;\n/** @deprecated */ export function stir(spoon"),
        ("npm:relay", "stir", "@deprecated (only some of its declarations) Leave"),
    ],
)
async def test_the_definition_that_a_program_gets_comes_first(project, library, symbol, words):
    result = await ask(project, library, symbol)
    assert words in result.data.passages[0].text
    assert "not among" not in result.text


async def test_a_script_does_not_repeat_what_its_declarations_explain(project):
    result = await ask(project, "twice", "whisk")
    assert [each.url for each in result.data.passages] == ["@types/twice/index.d.ts:2"]


async def test_a_failed_download_of_a_known_package_is_the_first_cause_given(project, site, monkeypatch):
    monkeypatch.setenv("WEBKEN_DOWNLOAD_PACKAGES", "false")
    monkeypatch.setenv("WEBKEN_CONTEXT7_URL", f"{site.origin}/nothing")
    async with Session(cwd=project) as web:
        with pytest.raises(Error) as caught:
            await web.docs("npm:plain", "fill", version="2.0.0")
    assert caught.value.code == "disabled"


async def test_the_outline_leaves_out_a_function_s_options(project):
    text = (await ask(project, "papermill", None)).text
    assert "configure" in text
    assert "dampness" not in text
