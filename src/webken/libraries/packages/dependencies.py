"""Following a name into the installed package that defines it."""

import asyncio
from pathlib import Path
from typing import NamedTuple

from webken.libraries.packages import is_package_name, node, python_owner
from webken.libraries.packages.definitions import Definitions, definitions_in
from webken.libraries.packages.files import Copy, Standing
from webken.libraries.packages.imported import Imported, imported_in
from webken.libraries.packages.indexes import Listed, index_of_symbol, list_copy
from webken.libraries.packages.outside import foreign_bases_in
from webken.libraries.packages.queries import inner_path
from webken.passages.pieces import Entry
from webken.store.database import Database

_MOST_STEPS = 6


class Followed(NamedTuple):
    copy: Copy
    name: Imported
    entries: list[Entry]
    is_bare: bool
    parameters: list[str]


async def follow(cwd: Path, copy: Copy, names: list[Imported]) -> Followed | None:
    """The first of them that is defined. What is installed says nothing about a download's dependencies."""
    if copy.standing is Standing.DOWNLOADED:
        return None
    # Each is the name as this package has it, the package that was reached, and the name as that one has it.
    waiting = [(each, copy, each) for each in dict.fromkeys(names) if each.name]
    for _ in range(_MOST_STEPS):
        if not waiting:
            break
        asked, importer, name = waiting.pop(0)
        if not (listed := await asyncio.to_thread(_listing, cwd, importer, name.module)):
            continue
        _, found = await _look_up(listed, name)
        if found.entries and not found.origin:
            return Followed(listed.copy, asked, found.entries[:1], found.is_bare, found.parameters)
        further = [found.origin] if found.origin else await _through_owner(listed, name)
        waiting += [(asked, listed.copy, each) for each in further]
    return None


async def _look_up(listed: Listed, name: Imported) -> tuple[Database, Definitions]:
    copy = listed.copy
    symbol = f"{name.module}.{name.name}" if copy.package.ecosystem == "python" else name.name
    index, _ = await index_of_symbol(listed, symbol)
    found = await asyncio.to_thread(definitions_in, index, copy, symbol, inner_path(copy, name.module))
    return index, Definitions() if found.is_guess or found.is_elsewhere else found


async def _through_owner(listed: Listed, name: Imported) -> list[Imported]:
    """What a member is in yet other packages, when its class is imported from one or extends one of theirs."""
    owner, _, member = name.name.rpartition(".")
    if not owner:
        return []
    index, found = await _look_up(listed, Imported(name.module, owner))
    bases = await asyncio.to_thread(foreign_bases_in, index, name.name)
    return [each.member(member) for each in (found.origin, *map(imported_in, bases)) if each]


def _listing(cwd: Path, copy: Copy, module: str) -> Listed | None:
    if not is_package_name(module.removeprefix("node:")):
        return None
    other = node.imported_by(copy, module) if copy.package.ecosystem == "node" else python_owner(cwd, module)
    return list_copy(other) if other and other.roots != copy.roots else None
