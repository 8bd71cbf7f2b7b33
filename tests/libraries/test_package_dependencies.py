"""A name that a package imports or inherits is followed into the installed package that defines it."""

import pytest

from support.packages import OPEN_SOURCE, install_node, install_python, node_files, write
from webken import Error, Session

HARDWARE = {
    "hardware/__init__.py": "from ._pots import Pot, make_pot\ndef polish(): 'Rub it.'\n",
    "hardware/_pots.py": """\
from ore import Metal
class Pot(Metal):
    def drain(self): "Pour it off."
    def max_heat(self): "Of the metal."
def make_pot(): "Cast one."
""",
}
KITCHEN = {
    "kitchen/__init__.py": """\
from hardware import Pot as _Pot, make_pot as new_pot
from hardware._pots import Pot as Pan
from hardware import *
__all__ = ["Pot", "Pan", "Sink", "new_pot", "pot_in_use"]
class Pot(_Pot):
    def stir(self, max_heat): "Keeps under max_heat."
pot_in_use: Pot = Proxy()
class Sink:
    def drain(self): "Pull the plug."
"""
}
HOB = """\
import type { Options as GasOptions } from "gas";
import events = require("node:events");
export * from "fs";
export { Leak as GasLeak } from "gas";
export interface Options extends GasOptions { rings?: number }
export class Hob extends events.Emitter { light(): void }
"""
GAS = "export interface Options { /** %s */ maxFlow?: number }\n/** Get out. */\nexport class Leak {}"
NODE_TYPES = {
    "index.d.ts": "",
    "fs.d.ts": 'declare module "fs" { /** Read it. */ function readFile(): void }',
    "events.d.ts": 'declare module "node:events" { class Emitter { /** Just once. */ once(): void } }',
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    install_python(folder, "ironmongery", "3.0", HARDWARE)
    install_python(folder, "ore", "4.0", {"ore.py": "class Metal:\n    def melt(self): 'Heat it.'\n"})
    install_python(folder, "kitchen", "1.0", KITCHEN, headers=OPEN_SOURCE)
    hob = install_node(folder, "hob", "1.0.0", {"index.d.ts": HOB})
    write(hob / "node_modules/gas", node_files("gas", "2.0.0", {"index.d.ts": GAS % "In litres."}))
    install_node(folder, "gas", "9.0.0", {"index.d.ts": GAS % "Of another version."})
    install_node(folder, "@types/node", "22.0.0", NODE_TYPES)
    return folder


async def ask(project, library, query):
    async with Session(cwd=project) as web:
        return await web.docs(library, query, via="package")


@pytest.mark.parametrize(
    ("library", "symbol", "words", "source"),
    [
        ("kitchen", "new_pot", "Cast one.", "ironmongery 3.0"),
        ("kitchen", "Pan.drain", "Pour it off.", "ironmongery 3.0"),
        ("kitchen", "Pot.drain", "Pour it off.", "ironmongery 3.0"),
        ("kitchen", "pot.drain", "Pour it off.", "ironmongery 3.0"),
        ("kitchen", "kitchen.polish", "Rub it.", "ironmongery 3.0"),
        ("kitchen", "Pot.melt", "Heat it.", "ore 4.0"),
        ("kitchen", "pot_in_use.drain", "Pour it off.", "ironmongery 3.0"),
        ("hob", "readFile", "Read it.", "@types/node 22.0.0"),
        ("hob", "fs.readFile", "Read it.", "@types/node 22.0.0"),
        ("hob", "Hob.once", "Just once.", "@types/node 22.0.0"),
        ("hob", "hob.once", "Just once.", "@types/node 22.0.0"),
        ("hob", "maxFlow", "In litres.", "gas 2.0.0"),
        ("hob", "GasLeak", "Get out.", "gas 2.0.0"),
    ],
)
async def test_the_definition_comes_first_and_its_package_is_named(project, library, symbol, words, source):
    result = await ask(project, library, symbol)
    assert words in result.data.passages[0].text
    assert f"The definition is that of {source}" in result.text
    assert "not among" not in result.text


@pytest.mark.parametrize(
    ("library", "symbol"), [("kitchen", "max_heat"), ("kitchen", "Sink.polish"), ("hob", "Hob.readFile")]
)
async def test_a_namesake_in_another_package_is_not_taken(project, library, symbol):
    assert "The definition is that of" not in (await ask(project, library, symbol)).text


async def test_what_a_private_dependency_says_ends_with_the_session(project):
    result = await ask(project, "kitchen", "new_pot")
    async with Session(cwd=project) as web:
        with pytest.raises(Error):
            await web.recall(result.data.id)
