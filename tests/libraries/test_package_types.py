"""Declared types lead to a member, and only code that could define a missing name counts as a sign of it."""

import pytest

from support.packages import install_node, install_python
from webken import Session
from webken.libraries.packages.api.symbols import types_in
from webken.libraries.packages.queries import chain_in

WELL = {
    "well/__init__.py": "from .pump import Failure, Pump, draw\n",
    "well/pump.py": '''\
"""Pumping is
asynchronous."""
import asyncio
@overload
def draw(depth: int) -> Pump: ...
@overload
def draw(*, litres: int = 1) -> Pump: ...
def draw(*given, **named):
    "Draw water."
class Failure:
    def rethrow(self): ...
class Pump:
    def __init__(self, rethrow=False):
        self.rethrow = rethrow
    def prime(self) -> Self: ...
    def bucket(self) -> "Bucket | None": ...
    def buckets(self) -> list[Bucket]: ...
    def empty(self): "The pump."
class Trough:
    def empty(self): "The trough."
class Barrel:
    def empty(self): "The barrel."
class Bucket:
    def empty(self): "The bucket."
''',
    "well/jobs.py": "def wait(): ...\n",
    "well/rope.py": "import asyncio\ndef wind(job: asyncio.Task): ...\n",
    "well/test/__init__.py": "def fake_pump(): 'For your own tests.'\n",
    "well/test/rope_test.py": "def test_winding(): 'Ours.'\n",
}
LOOM = {
    "index.d.mts": """\
export declare class Loom { get(path: string): void }
export declare class Context {
  /** As in `app.get('/', (c) => c.get('a'))`, where app.get is used. */
  get(key: string): string;
  get req(): LoomRequest<string>;
}
export declare class Other { param(): void; dye(): void }
export declare class LoomRequest<P> { param(name: P): string }
declare class Base { soft(): this }
declare class Thread extends Base { dye(colour: string): this }
declare function create$2(): Promise<Thread>;
declare class Shed { open(): void }
export { create$2 as thread };
export { spin } from "./parts/weave.js";
""",
    "index.d.ts": "declare namespace Loom {\n  class Shed { open(): void }\n}\nexport = Loom;\n",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    install_python(folder, "well", "1.0", WELL)
    install_node(folder, "loom", "1.0.0", LOOM, types="index.d.mts")
    return folder


async def ask(project, library, query):
    async with Session(cwd=project) as web:
        return (await web.docs(library, query, via="package")).text


@pytest.mark.parametrize(
    ("query", "chain"),
    [
        ("await db.pick('a', f(1))\n  .where((x) => x)?.run();", "db.pick().where().run()"),
        ("new Pot().fill", "Pot().fill"),
        ("pot.fill(water)", ""),
        ("what does fill().boil() do", ""),
        ("fill(.boil()", ""),
    ],
)
def test_a_chain_of_calls(query, chain):
    assert chain_in(query) == chain


@pytest.mark.parametrize(
    ("annotation", "types"),
    [("Promise<t.A<T> | B>", ["A", "B"]), ("Optional[A]", ["A"]), ("list[A]", []), ("A[]", []), ("(a: A) => B", ["B"])],
)
def test_the_types_whose_members_a_value_has(annotation, types):
    assert types_in(annotation) == types


@pytest.mark.parametrize(
    ("library", "query", "first"),
    [
        ("well", "well.draw(3).prime().bucket().empty()", "well.pump.Bucket.empty"),
        ("well", "Pump().empty", "well.Pump.empty"),
        ("well", "buck.empty", "well.pump.Bucket.empty"),
        ("well", "rethrow", "well.Pump"),
        ("well", "fake_pump", "well.test.fake_pump"),
        ("loom", "c.req.param", "LoomRequest.param"),
        ("loom", "thread().soft().dye('red')", "Thread.dye"),
        ("loom", "app.get", "Loom.get"),
        ("loom", "Loom.Shed", "Loom.Shed"),
    ],
)
async def test_what_comes_first(project, library, query, first):
    text = await ask(project, library, query)
    assert text.split("\n## ")[1].partition("\n")[0] == first
    assert "not among" not in text


@pytest.mark.parametrize(
    ("library", "query", "said"),
    [
        ("well", "draw", "def draw(*, litres: int = 1) -> Pump"),
        ("well", "self.empty", "Types with that member include Pump, Trough, Barrel, Bucket."),
        ("well", "well.pump.asynchronous", "well.pump.asynchronous is not among"),
        ("well", "jobs.Task", "jobs.Task is not among"),
        ("well", "well.extras.Ladle", "well.extras is not among"),
        ("well", "test_winding", "test_winding is not among"),
        ("loom", "thread().soft()", "Thread.soft is inherited or an alias"),
        ("loom", "thread", "// Exported as thread\ndeclare function create$2()"),
        ("loom", "Loom.weave", "Loom.weave is not among"),
    ],
)
async def test_what_is_said(project, library, query, said):
    assert said in await ask(project, library, query)
