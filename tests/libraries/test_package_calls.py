"""A line of code leads to the method that it calls, and its keywords are checked."""

import json

import pytest

from support.packages import install_node, install_python, write
from webken import Session
from webken.libraries.packages.queries import keywords_in

FERRY = {
    "ferry/__init__.py": """\
from .cars import Cars
from .tickets import Tickets
class Client:
    cars: Cars
    tickets: Tickets
class Berth:
    def __init__(
        self,
        deck,  # From the top.
        width=2,
    ): "It may be missing a loop."
def sail(port, **options):
    "Leave."
    return options.get("speed")
""",
    "ferry/tickets.py": "class Tickets:\n    def create(self, seat): 'For a person.'\n",
    "ferry/cars/__init__.py": "from .tickets import Tickets\nclass Cars:\n    tickets: Tickets\n",
    "ferry/cars/tickets.py": "class Tickets:\n    def create(self, plate): 'For a car.'\n",
    "ferry/night.py": "class Cabin:\n    def lock(self): ...\ndef book() -> Cabin: ...\n",
    "ferry/day.py": "class Seat:\n    def fold(self): ...\ndef book() -> Seat: 'For the day.'\n",
}
TRAM = {
    "index.d.ts": """\
type Fault<T extends string> = T extends '' ? never : `No closing quote in \\`"${T}\\``;
export interface TramOptions { doors: { width: number } }
export declare class Tram {
  doors: Doors$1;
  api: { stops: { list(options?: ListOptions): void } };
}
export declare class Doors { open(): void }
export interface ListOptions { limit?: number }
export declare namespace signals {
  type Ring<T> = {
    <R extends string, P = Array<R>>(route: R, ...rest: Array<Array<P>>): T
    <R extends string, P = Array<R>>(route: R): T
  }
  interface Bell { volume: number }
}
export declare class Depot { list(): void }
"""
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    install_python(folder, "ferry", "1.0", FERRY)
    install_python(folder, "port-cranes", "1.0", {"port/cranes/__init__.py": "def lift(): ..."})
    install_python(folder, "port-tugs", "1.0", {"port/tugs/__init__.py": "def lift(): ..."})
    source = write(folder / "libs/pilots", {"src/harbour/pilots/__init__.py": "def board(): ..."})
    direct = json.dumps({"url": source.as_uri(), "dir_info": {"editable": True}})
    files = {"_crew.pth": str(source / "src"), "crew-0.1.dist-info/direct_url.json": direct}
    install_python(folder, "crew", "0.1", files)
    install_node(folder, "tram", "1.0.0", TRAM)
    return folder


async def ask(project, library, query):
    """The status, and the first section's title."""
    async with Session(cwd=project) as web:
        status, _, quoted = (await web.docs(library, query, via="package")).text.partition("<untrusted-content")
    return status, quoted.splitlines()[1].removeprefix("## ")


@pytest.mark.parametrize(
    ("query", "ecosystem", "keywords"),
    [
        ("sail(port, speed=max(a, key=f), note='a, b=1', late = x == 1)", "python", ["speed", "note", "late"]),
        ("book(deck=1).lock(key={'a': 1}, check=lambda a: a)", "python", ["key", "check"]),
        ("book(deck=1).lock", "python", []),
        ("list(x => x, { limit: a ? b : c, page: { size: 2 } });", "node", ["limit", "page"]),
    ],
)
def test_the_keywords_of_the_last_call(query, ecosystem, keywords):
    assert keywords_in(query, ecosystem) == keywords


@pytest.mark.parametrize(
    ("library", "query", "note"),
    [
        ("ferry", "Berth(deck=1, width=3, missing=1)", "Not among the parameters of the first definition: missing."),
        ("ferry", "client.cars.tickets.create(plate=1, seat=2)", "of the first definition: seat."),
        ("ferry", "sail(port=1, speed=2, knots=3)", "check before using as an option: knots."),
        ("tram", "tram.api.stops.list({ limit: 1, perPage: 2 })", "check before using as an option: perPage."),
    ],
)
async def test_only_the_keywords_that_were_not_found_are_named(project, library, query, note):
    status, _ = await ask(project, library, query)
    assert status.strip().endswith(note)


@pytest.mark.parametrize(
    ("library", "query", "title"),
    [
        ("ferry", "client.tickets.create", "ferry.Tickets.create"),
        ("ferry", "client.cars.tickets.create", "ferry.cars.Tickets.create"),
        ("ferry", "deck.book().lock", "ferry.night.Cabin.lock"),
        ("ferry.night", "book().lock", "ferry.night.Cabin.lock"),
        ("tram", "tram.api.stops.list", "Tram.api.stops.list"),
        ("tram", "tram.doors.open", "Doors.open"),
        ("tram", "Bell.volume", "signals.Bell.volume"),
        ("port", "tugs.lift", "port.tugs.lift"),
        ("port", "port.cranes.lift", "port.cranes.lift"),
        ("crew", "board", "harbour.pilots.board"),
        ("harbour.pilots", "board", "harbour.pilots.board"),
    ],
)
async def test_a_path_leads_to_its_own_definition(project, library, query, title):
    status, first = await ask(project, library, query)
    assert first == title
    assert "not among" not in status


async def test_a_missing_member_is_sought_in_the_declared_type(project):
    status, first = await ask(project, "ferry", "client.cars.tickets.refund")
    assert "ferry.cars.Tickets.refund is not among" in status
    assert first == "ferry.cars.Tickets"
