"""A name leads to the definition that a program would get, and a namesake never passes for it."""

import os
import sys

import pytest

from support.packages import install_node, install_python
from webken import Session
from webken.libraries.packages.api.prose import prose_page
from webken.passages.inline import plain
from webken.passages.layout import scan

PYTHON = {
    "oven/__init__.py": f"""\
import os, sys
from ._trays import Tin, Tray, Grill
if sys.platform.startswith("plan9"):
    from ._foreign import Door, Latch
elif os.name != "{os.name}":
    from ._foreign import Door
elif sys.platform in ("{sys.platform}", "other"):
    from ._native import Door
class Shelf(dict):
    class Meta:
        sliding = True
    def __init__(self, height):
        self.height = height
class Timer:
    def ring(self, times=1):
        "Ring the bell."
timer = Timer()
ring = timer.ring
circular = circular.copy()
""",
    "oven/_foreign.py": 'class Door: "Foreign."\nclass Latch: "Only foreign."\n',
    "oven/_native.py": 'class Door: "Native."\n',
    "oven/_trays.py": """\
class _Metal:
    def scrub(self): "Scrub the metal."
class Tin(_Metal): ...
class Tray(_Metal): ...
class _Wire:
    def scrub(self): "Scrub the wire."
class Grill(Tray, _Wire): ...
""",
    "oven/fan.cpython-312-x86_64-linux-gnu.so": b"\x7fELF",
    "oven/lamp.cpython-312-x86_64-linux-gnu.so": b"\x7fELF",
    "oven/lamp.pyi": "def light() -> None: ...\n",
    "oven/spit.py": 'def turn(): "Turn the spit."\n',
}
MEMBERS = "".join(f"  setting{number}(value: number): void;\n" for number in range(60))
DECLARATIONS = {
    "index.d.ts": """\
export { heatUp as heat, default as Hob } from './hob.js';
export { type Rim as Edge } from './parts/index.js';
/** With a callback. */
export declare function cool(done: () => void): void;
export declare const warm: import("./hob.js").Curried<number, string>;
""",
    "hob.d.ts": f"""\
/** Heat it. */
export declare function heatUp(): void;
/** Four rings. */
declare class InnerHob extends Stove {{
{MEMBERS}}}
interface InnerHob extends Emitter {{ on(): void }}
export default InnerHob;
""",
    "parts/index.d.ts": "export * from './rim.js';",
    "parts/rim.d.ts": "/** Around it. */\nexport interface Rim { width: number }",
    "promises.d.ts": "export declare function cool(): Promise<void>;",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    install_python(folder, "oven", "1.0", PYTHON)
    install_node(folder, "hob", "1.0.0", DECLARATIONS)
    wrapped = {
        "index.d.mts": 'import pan = require("./index.js");\nexport default pan;',
        "index.d.ts": "interface Pan<in out T, out U extends Food<T>> {\n/** Toss it. */\ntoss(): U }\nexport = Pan;",
    }
    install_node(folder, "pan", "1.0.0", wrapped, exports={"import": {"types": "./index.d.mts"}})
    node = {"buffer.d.ts": "", "buffer.more.d.ts": 'declare module "buffer" { /** Copy it. */ function from(): void }'}
    install_node(folder, "@types/node", "22.0.0", node)
    return folder


async def ask(project, library, query, **options):
    async with Session(cwd=project) as web:
        return await web.docs(library, query, via="package", **options)


@pytest.mark.parametrize(
    ("library", "symbol", "name", "words"),
    [
        ("oven", "oven.Door", "oven.Door", "Native."),
        ("oven", "oven.Latch", "oven.Latch", "Only foreign."),
        ("oven", "oven.ring", "oven.ring", "ring = timer.ring\ndef ring(times=1)\n```\n\nRing the bell."),
        ("oven", "timer.ring", "oven.Timer.ring", "Ring the bell."),
        ("oven", "Grill.scrub", "oven.Tin.scrub", "Scrub the metal."),
        ("oven", "Shelf.Meta.sliding", "oven.Shelf.Meta.sliding", "sliding = True"),
        ("oven", "Shelf.height", "oven.Shelf.height", "self.height = height"),
        ("oven", "height", "oven.Shelf", "def __init__(self, height)"),
        ("pan", "Pan.toss", "Pan.toss", "Toss it."),
        ("pan", "Pan", "Pan", "interface Pan<in out T, out U extends Food<T>> {"),
        ("node:buffer", "buffer.from", "buffer.from", "Copy it."),
        ("hob", "heat", "heat", "Heat it."),
        ("hob", "Hob", "Hob", "declare class InnerHob extends Stove { … }\ninterface InnerHob extends Emitter"),
        ("hob", "Edge.width", "Edge.width", "width: number"),
        ("hob", "warm", "warm", 'import("./hob.js").Curried<number, string>;'),
        ("hob", "cool", "cool", "done: () => void"),
        ("hob/promises", "cool", "cool", "Promise<void>"),
        ("hob/promises", "hob.cool", "cool", "Promise<void>"),
    ],
)
async def test_a_name_leads_where_a_program_would_go(project, library, symbol, name, words):
    result = await ask(project, library, symbol)
    assert result.data.passages[0].path == [name]
    assert words in result.data.passages[0].text
    assert "not among" not in result.text


async def test_a_definition_under_another_class_is_said_to_be(project):
    assert "Tray.scrub is inherited or an alias" in (await ask(project, "oven", "Tray.scrub")).text
    assert "inherited" not in (await ask(project, "oven", "Timer.ring")).text


@pytest.mark.parametrize(("library", "symbol"), [("oven", "fan.turn"), ("oven.fan", "turn")])
async def test_a_namesake_does_not_pass_for_what_is_compiled(project, library, symbol):
    text = (await ask(project, library, symbol)).text
    assert "fan.turn is not among the definitions read." in text
    assert "Not read, being compiled with no stubs: oven.fan." in text


@pytest.mark.parametrize(
    ("library", "symbol", "bases"), [("oven", "Shelf.keys", "dict"), ("hob", "Hob.off", "Stove, Emitter")]
)
async def test_what_another_package_may_supply_is_not_just_denied(project, library, symbol, bases):
    assert f"It may be inherited from a class that was not read: {bases}." in (await ask(project, library, symbol)).text


async def test_a_definition_that_stops_early_is_marked(tmp_path):
    overloads = "".join(f"export function stir(spoon{number}: number, turns: number): void;\n" for number in range(30))
    install_node(tmp_path, "pan", "1.0.0", {"index.d.ts": overloads})
    assert (await ask(tmp_path, "pan", "stir", max_chars=1200)).data.passages[0].text.endswith("```\n\n[…]")
    assert "[…]" not in (await ask(tmp_path, "pan", "stir")).text


@pytest.mark.parametrize(
    ("line", "seen"),
    [
        ("sign(key, [options, callback])", "sign(key, [options, callback])"),
        ("[1.2.0] - May", "[1.2.0] - May"),
        ("[read(a[, b[, c]])](#read) and [![logo](a.png)](b)", "read(a[, b[, c]]) and logo"),
    ],
)
def test_a_heading_keeps_brackets_that_are_no_link(line, seen):
    assert plain(line) == seen


@pytest.mark.parametrize("opening", ["Like this::", ".. code-block:: python\n   :linenos:"])
def test_a_comment_in_restructured_texts_code_is_no_heading(opening):
    text = f"Oven\n====\n\n{opening}\n\n   # Heat it first\n   heat()\n\n   # Then bake\n\nCare\n----\n\nWipe it.\n"
    document = prose_page("oven/README.rst", text).document
    assert [heading.text for heading in scan(document.markdown).headings] == ["Oven", "Care"]
    assert document.markdown.count("\n") == text.count("\n")
