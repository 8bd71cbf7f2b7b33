"""Following a name into the installed package that defines it."""

import asyncio
from pathlib import Path
from typing import NamedTuple

from webken.libraries.packages import find_package, is_package_name, node
from webken.libraries.packages.definitions import definitions_in
from webken.libraries.packages.files import Copy, Standing
from webken.libraries.packages.imported import Imported
from webken.libraries.packages.indexes import Listed, index_of_symbol, list_copy
from webken.libraries.packages.queries import inner_path
from webken.passages.pieces import Entry

_MOST_FOLLOWED = 6


class Followed(NamedTuple):
    copy: Copy
    name: Imported
    entries: list[Entry]
    is_bare: bool


async def follow(cwd: Path, copy: Copy, names: list[Imported]) -> Followed | None:
    """The first of them that is defined. What is installed says nothing about a download's dependencies."""
    if copy.standing is Standing.DOWNLOADED:
        return None
    listings: dict[str, Listed | None] = {}
    for each in [each for each in dict.fromkeys(names) if each.name][:_MOST_FOLLOWED]:
        if each.module not in listings:
            listings[each.module] = await asyncio.to_thread(_listing, cwd, copy, each.module)
        if not (listed := listings[each.module]):
            continue
        other = listed.copy
        symbol = f"{each.module}.{each.name}" if other.package.ecosystem == "python" else each.name
        index, _ = await index_of_symbol(listed, symbol)
        found = await asyncio.to_thread(definitions_in, index, other, symbol, inner_path(other, each.module))
        if found.entries and not (found.is_guess or found.is_elsewhere or found.origin):
            return Followed(other, each, found.entries[:1], found.is_bare)
    return None


def _listing(cwd: Path, copy: Copy, module: str) -> Listed | None:
    if not is_package_name(module.removeprefix("node:")):
        return None
    other = node.imported_by(copy, module) if copy.package.ecosystem == "node" else _python_owner(cwd, module)
    return list_copy(other) if other and other.roots != copy.roots else None


def _python_owner(cwd: Path, module: str) -> Copy | None:
    """In a namespace, such as `google`, it takes more than the first part to name a package."""
    parts = module.split(".")
    for count in range(1, len(parts) + 1):
        other = find_package(cwd, ".".join(parts[:count]), "python").copy
        if other and any(f"{module}.".startswith(f"{top}.") for top in other.modules):
            return other
    return None
