"""What a reply says of how a name can be imported, and of files that it did not understand."""

import pytest

from support.packages import install_node, install_python
from webken import Session

NODE = {
    "menu": {
        "index.d.ts": """\
export type * from "./types.js";
export { open, Props as OpenProps } from "./open.js";
export * as tools from "./tools.js";
export { stir as mix } from "spoon";
interface Inner { size: number }
declare const Menu: () => void;
declare const MenuItem: () => void;
export { Menu, Menu as Root, MenuItem, MenuItem as Item };
declare global { interface Everywhere { menu: true } }
""",
        "types.d.ts": "interface Implied { using: string; abstract?: boolean }\nexport type Size = 1;\n",
        "open.d.ts": "export declare const open: ({ a }?: Props) => void;\nexport interface Props { a: 1 }\n"
        "export declare function helper(): void;\n",
        "tools.d.ts": "export declare function sharpen(): void;\n",
        "extras.d.ts": "export declare function garnish(): void;\n",
    },
    "spoon": {"index.d.ts": "export declare function stir(): void;\nexport declare function scoop(): void;\n"},
    "cutlery": {"index.d.ts": "export * from 'spoon';\n"},
    "logs": {
        "index.d.ts": """\
declare namespace format { function json(): Format }
declare class Format { transform(): void }
declare namespace logs { export import format = other.format; function start(): void }
export = logs;
"""
    },
    "torn": {"index.d.ts": "export declare function whole(): void;\nexport %% later syntax ?? {\n"},
}
PROGRAM = {
    "cook/__init__.py": """\
(LOW, HIGH) = range(2)
WARM = MILD = 1
class _Timer:
    def __call__(self, minutes: int) -> None: ...
class Oven:
    timer: _Timer
    def fan(self): "The fan blows."
""",
    "cook/_cli.py": """\
parser.add_argument("-f", "--fan", "--blower", help="Blow hot air")
run("--fan")
Option(["--grill/--no-grill"], help="Brown the top")
""",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    for name, files in NODE.items():
        install_node(folder, name, "1.0.0", files, dependencies={} if name == "spoon" else {"spoon": "1"})
    install_python(folder, "cook", "1.0", PROGRAM)
    install_python(folder, "burnt", "1.0", {"burnt/__init__.py": "def whole(): ...\nclass ?? (:\n"})
    return folder


async def ask(project, library, query):
    async with Session(cwd=project) as web:
        return (await web.docs(library, query, via="package")).text


def first_code(text):
    return text.split("```")[1]


@pytest.mark.parametrize(
    ("symbol", "note"),
    [("Inner", "by name"), *((each, "by the main entry") for each in ("helper", "garnish", "scoop"))],
)
async def test_what_cannot_be_imported_says_so(project, symbol, note):
    assert f"// Not exported {note}\n" in first_code(await ask(project, "menu", symbol))


async def test_what_can_be_imported_has_no_such_note(project):
    for symbol in ("Menu", "open", "OpenProps", "Implied", "tools.sharpen", "Everywhere", "Inner.size", "mix"):
        assert "Not exported" not in first_code(await ask(project, "menu", symbol)), symbol
    assert "Not exported" not in await ask(project, "cutlery", "scoop")


async def test_the_overview_lists_only_what_is_exported(project):
    listed = (await ask(project, "menu", None)).partition("Main symbols: ")[2].splitlines()[0].split(", ")
    assert {"Menu", "open", "Size"} <= set(listed)
    assert not {"Inner", "helper", "scoop"} & set(listed)


@pytest.mark.parametrize(
    ("library", "query", "code"),
    [
        ("menu", "Item", "// Also exported as Item\ndeclare const MenuItem"),
        ("menu", "<Menu.Item>", "declare const MenuItem"),
        ("logs", "logs.format.json", "function json()"),
        ("cook", "--fan", 'help="Blow hot air"'),
        ("cook", "--blower", 'help="Blow hot air"'),
        ("cook", "--no-grill", "Brown the top"),
        ("cook", "cook.HIGH", "(LOW, HIGH) = range(2)"),
        ("cook", "cook.MILD", "WARM = MILD = 1"),
        ("cook", "Oven.timer", "minutes: int"),
    ],
)
async def test_a_name_leads_to_what_declares_it(project, library, query, code):
    text = await ask(project, library, query)
    assert code in first_code(text)
    assert "not among" not in text


@pytest.mark.parametrize(("library", "file"), [("torn", "torn/index.d.ts"), ("burnt", "burnt/__init__.py")])
async def test_files_that_did_not_parse_are_counted_before_a_name_is_missed(project, library, file):
    text = await ask(project, library, "spare_lid")
    assert f"in 1 file ({file}) that did not parse whole. spare_lid is not among" in text
    assert "did not parse" not in await ask(project, library, "whole")


async def test_syntax_that_the_grammar_lacks_is_parsed_all_the_same(project):
    assert "did not parse" not in await ask(project, "menu", "spare_lid")
