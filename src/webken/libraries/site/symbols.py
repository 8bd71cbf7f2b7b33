"""Looking a query up among the symbols that a site's inventory lists."""

import re

from webken.libraries.site.catalog import Catalog
from webken.libraries.site.listings import Symbol
from webken.passages.queries import looks_like_code

_SYMBOL = re.compile(r"`?([\w.:-]+)(?:\(\))?`?")
_MOST_DEFINITIONS = 3


async def definitions_of(catalog: Catalog, query: str) -> list[Symbol]:
    """Where the query is defined, if all of it is a symbol's name or the end of one."""
    if not (match := _SYMBOL.fullmatch(query.strip())):
        return []
    name = match[1]
    symbols = await catalog.symbols_ending_like(name)
    exact = [symbol for symbol in symbols if symbol.name == name]
    # An ordinary word ends many names by chance.
    if exact or not looks_like_code(name):
        return exact[:_MOST_DEFINITIONS]
    ending = f".{name.lower().lstrip('.')}".replace("::", ".")
    similar = [symbol for symbol in symbols if f".{symbol.name.lower()}".replace("::", ".").endswith(ending)]
    return sorted(similar, key=lambda symbol: (not symbol.name.endswith(name), len(symbol.name)))[:_MOST_DEFINITIONS]
