"""A symbol is found as programs spell it, and shown under the name that they should use."""

import pytest

from support.packages import install_node, install_python
from webken import Session
from webken.libraries.packages.queries import symbol_in

POST = {
    "post/__init__.py": """\
from .files import load_letter as open
from .files import load_letter
from .client import ClientReply, Limits, Office, Post
""",
    "post/abc.py": "if TYPE_CHECKING:\n    from .wire import Reply\nelse:\n    Reply = Any\n",
    "post/app/__init__.py": "def start(): ...\n",
    "post/app/route.py": "'About routes.'\ndef plan(): ...\n",
    "post/box.py": "class PillarBox:\n    status = 1\n" + "".join(f"    slot{each} = 1\n" for each in range(20)),
    "post/client.py": """\
class ClientReply:
    def status(self): "Of what came back."
@dataclass
class Limits:
    total: float | None = None
    tries: int = 5
    def doubled(self): ...
class Office:
    def send_letter(self, to): "Send it."
    def route(self): "Add a route."
class Post:
    def deliver(self): "Hand it over."
""",
    "post/stamp.py": "class Stamp:\n    def stick(self): 'Stick it on.'\n",
    "post/files.py": "def load_letter(path): 'Read it.'\n",
    "post/server.py": "from .wire import Reply\n__all__ = ['Reply']\n",
    "post/wire.py": "class Reply:\n    def status(self): 'Of what goes out.'\n",
}
LINKS = "Project-URL: Docs: Changelog, https://post.test/changes\nProject-URL: Docs: Manual, https://post.test/\n"
QUERN = {
    "index.d.ts": """\
interface Quern extends Quern.Asking { grind(): void; schema: Quern.SchemaBuilder }
declare function quern(): Quern;
declare namespace quern { function version(): string }
declare namespace Quern {
  interface Asking { select: Select }
  interface Select { (): void }
  interface SchemaBuilder { createTable(name: string): void }
}
export = quern;
""",
    "test/helper.d.ts": "export declare function waitForFile(): void;",
    "README.md": '# quern [![CI](ci.svg)](ci)\n\n## <a name="use"></a>Milling\n\nTurn the stone.\n',
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    install_python(folder, "post", "1.0", POST, headers=LINKS)
    install_node(folder, "quern", "1.0.0", QUERN)
    return folder


async def ask(project, library, query=None):
    async with Session(cwd=project) as web:
        return (await web.docs(library, query, via="package")).text


def titles(text):
    return [line.removeprefix("## ") for line in text.splitlines() if line.startswith("## ")]


@pytest.mark.parametrize(
    ("query", "symbol"),
    [
        ("`Pot.fill()`", "Pot.fill"),
        ("await pot.fill(water, heat=3);", "pot.fill"),
        ("new Pot({ size: 2 })", "Pot"),
        ("from kitchen.pots import Pot as P", "kitchen.pots.Pot"),
        ("import { fill as f } from 'kitchen';", "fill"),
        ("pot.fill(water).boil()", ""),
        ("how to fill (quickly)", ""),
    ],
)
def test_the_symbol_in_a_line_of_code(query, symbol):
    assert symbol_in(query) == symbol


@pytest.mark.parametrize(
    ("library", "query", "first", "doubted"),
    [
        ("post", "reply.status", ["post.server.Reply.status", "post.ClientReply.status"], True),
        ("post", "stamp.stick", ["post.stamp.Stamp.stick"], True),
        ("post", "office.send_letter(to)", ["post.Office.send_letter"], False),
        ("post", "from post import load_letter", ["post.load_letter"], False),
        ("quern", "quern.grind", ["Quern.grind"], False),
        ("quern", "quern.select", ["Quern.Asking.select"], False),
        ("quern", "quern.schema.createTable", ["Quern.SchemaBuilder.createTable"], False),
        ("quern", "turn the stone", ["quern > Milling"], False),
    ],
)
async def test_what_comes_first_and_whether_it_is_in_doubt(project, library, query, first, doubted):
    text = await ask(project, library, query)
    assert titles(text)[: len(first)] == first
    assert "not among" not in text
    assert ("check which of these definitions is meant" in text) == doubted


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("app.send_letter", "post.Office.send_letter"),
        ("app.route", "post.Office.route"),
        ("post.deliver", "post.Post.deliver"),
    ],
)
async def test_a_variable_named_like_a_module_is_not_denied(project, query, first):
    text = await ask(project, "post", query)
    assert titles(text)[0] == first
    assert "is taken for a variable, not the module" in text
    assert "not among" not in text


async def test_a_namesake_does_not_pass_for_a_member_of_the_class_that_the_initials_name(project):
    text = await ask(project, "post", "pb.stick")
    assert "pb is taken to be of the type PillarBox. PillarBox.stick is not among the definitions read." in text
    assert titles(await ask(project, "post", "pb.status"))[0] == "post.box.PillarBox.status"


async def test_a_data_class_shows_its_fields_with_their_defaults(project):
    text = await ask(project, "post", "Limits")
    assert "class Limits:\n    total: float | None = None\n    tries: int = 5\n```\n\nMembers: doubled\n" in text


async def test_an_outline_names_the_manual_and_the_api(project):
    assert "Docs: https://post.test/\n" in await ask(project, "post")
    text = await ask(project, "quern")
    assert "quern.version" in text
    assert "waitForFile" not in text


async def test_a_missing_member_gives_its_class_and_still_asks_other_sources(project, site, monkeypatch):
    monkeypatch.setenv("WEBKEN_CONTEXT7_URL", f"{site.origin}/nothing")
    async with Session(cwd=project) as web:
        text = (await web.docs("quern", "SchemaBuilder.createView")).text
    assert "SchemaBuilder.createView is not among" in text
    assert "SchemaBuilder itself is shown instead." in text
    assert titles(text)[0] == "Quern.SchemaBuilder"
    assert "Context7 did not answer" in text
