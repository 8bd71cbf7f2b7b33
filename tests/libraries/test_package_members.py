"""Members that are reached indirectly: through a call, a property, a type or a guess at their owner."""

import pytest

from support.packages import install_node, install_python
from webken import Session

LEDGER = {
    "ledger/__init__.py": """\
__all__ = ["Book", "audit"]
class Search:
    def newest(self, count): 'The last entries.'
class Book:
    def search(self) -> Search: ...
    def untyped(self): ...
    def _rule(self, width=1): ...
    @property
    def rule(self):
        return self._rule
def audit(*, until=None): 'Check the sums.'
def year(number): ...
""",
    "ledger/pens.py": "class Quill: 'It needs ink.'\nclass nib:\n    def dip(self): ...\n",
    "clerk.py": "from ledger.pens import *\n",
}
NODE = {
    "belfry": {
        "index.d.ts": """\
import { Clapper } from "./clapper.js";
export { RingOptions } from "./options.js";
/** Ring it. */
declare function ring(times: number): Peal;
export interface Api { ring: typeof ring }
export interface Peal { stop(): void }
export interface Rope { pull(): void }
export class ChurchTower {
"""
        + "".join(f"  bell{each}(): void;\n" for each in range(20))
        + "}",
        "clapper.d.ts": "export class Clapper { muffled(): void }",
        "options.d.ts": "export type RingOptions = Partial<{ muffled: boolean }>;",
    },
    "pantry": {"index.js": "exports.shelves = {\n  top: 1,\n  low: 2\n};\nexports.jars = { jam: 1, ...others };"},
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    install_python(folder, "ledger", "1.0", LEDGER)
    for name, files in NODE.items():
        install_node(folder, name, "1.0.0", files)
    return folder


@pytest.mark.parametrize(
    ("library", "query", "first", "words"),
    [
        ("ledger", "Book().search().newest(3)", "ledger.Search.newest", "The last entries."),
        ("ledger", "Book().untyped().newest(3)", "ledger.Search.newest", "The type of Book().untyped() is not known"),
        ("ledger", "Book().untyped().dip()", "ledger.pens.nib.dip", "The type of Book().untyped() is not known"),
        ("ledger", "Book().newest(3)", "ledger.Book", "Book.newest is not among"),
        ("ledger", "CashBook.search", "ledger.Book.search", "The members of CashBook are not known."),
        ("ledger", "Book.rule", "ledger.Book.rule", "def _rule(self, width=1)"),
        ("ledger", "@audit(until=year(1900))", "ledger.audit", "Check the sums."),
        ("ledger", "Quill", "ledger.pens.Quill", "It needs ink."),
        ("belfry", "Api.ring", "Api.ring", "function ring(times: number): Peal;\n```\n\nRing it."),
        ("belfry", "muffled", "RingOptions.muffled", "// Optional, as it stands in Partial<…>\nmuffled: boolean"),
        ("belfry", "ring(2).pull()", "Peal", "Peal.pull is not among"),
        ("belfry", "tower.climb", "ChurchTower", "tower is taken to be of the type ChurchTower. ChurchTower.climb is"),
        ("pantry", "shelves", "shelves", "{\n  top: 1,\n  low: 2,\n}"),
        ("pantry", "jars", "jars", "{\n  jam: 1,\n  …\n}"),
    ],
)
async def test_what_comes_first_and_what_is_said_of_it(project, library, query, first, words):
    async with Session(cwd=project) as web:
        result = await web.docs(library, query, via="package")
    assert result.data.passages[0].path == [first]
    assert words in result.text
