"""A name is denied only when nothing that could define it went unread."""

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
        "index.js": "// drainAll is gone.\nexports.undeclaredOne = 1;",
    },
    "twice": {"index.js": "/**\n * Whisk it.\n * @param speed\n */\nexport function whisk(speed) {}"},
    "@types/twice": {"index.d.ts": "/** Whisk it well. */\nexport function whisk(speed: number): void;"},
    "starry": {"index.d.ts": 'export * from "fs";'},
    "bare": {"index.js": "for (const name of names) exports[name] = make(name);"},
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
        ("pruned", "Pot.lid", "stands in the code at pruned/tools.py:5."),
        ("npm:plain", "undeclaredOne", "stands in the code at plain/index.js:2."),
        ("proxy", "pot.drain", "The members of pot are not known."),
        ("heir", "drain_all", "inherited from outside the package: Vessel of hardware."),
        ("hidden", "spare_lid", "stands in the code at hidden/_plugin.py:2."),
        ("npm:starry", "readFileSync", "passes on the names of fs."),
        ("bare", "spareLid", "The package has no declarations"),
        ("npm:relay", "Id.isValid", "inherited from outside the package: Id."),
    ],
)
async def test_a_name_that_an_unread_part_may_hold_is_not_denied(project, library, symbol, reason):
    text = (await ask(project, library, symbol)).text
    assert f"{symbol} is not among the definitions that were read, but may exist." in text
    assert reason in text


@pytest.mark.parametrize(
    ("library", "symbol", "words"),
    [
        (
            "python:plain",
            "Pot.drain",
            "No public definition of Pot.drain was found in them. Pot itself is shown instead.\n",
        ),
        ("python:plain", "plain.drain", "No public definition of plain.drain was found in them.\n"),
        ("npm:plain", "drainAll", "drainAll is in neither its declarations nor its scripts.\n"),
        ("lazy", "spare_lid", "was found in them. It could still be made at run time in lazy/__init__.py."),
        ("proxy", "Pot.drain", "shown instead. It could still be made at run time in proxy/_base.py."),
        ("pruned", "pruned.OldPot", "No public definition of pruned.OldPot was found in them.\n"),
        (
            "pruned",
            "pot.count",
            "No public definition of pot.count was found in them. It was sought in the class Pot.\n",
        ),
        ("pruned", "read_pickle", "No public definition of read_pickle was found in them. It could still be made"),
        ("pruned", "stove.count", "No public definition of stove.count was found in them.\n"),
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
