"""Finding the docs of one version: among Context7's tags, and at a docs site's addresses."""

import re
import time
from collections.abc import Iterable

from msgspec import Struct

from webken.context import Context
from webken.model.errors import Error
from webken.net.https_first import first_form
from webken.policy.urls import Url, parse_url

_NUMBERS = re.compile(r"(?<![\d.])\d+(?:[._]\d+)*")
_MOVING = re.compile(r"/(?:latest|stable|main|master|dev|current)(?=/|$)")
_NUMBERED = re.compile(r"/(?:v?\d+(?:\.(?:\d+|x))+|v\d+)(?=/|$)")
_RECHECK_SECONDS = 86_400


class _Place(Struct):
    url: str
    version: str | None
    checked: float


def numbers_of(version: str) -> tuple[int, ...]:
    """`v2.1.0`, `kit@2.1.0` and `rel_2_1_0` are all (2, 1, 0)."""
    found = _NUMBERS.search(version.rpartition("@")[2])
    return tuple(int(number[:9]) for number in re.split("[._]", found[0])) if found else ()


def covers(docs_version: str, version: str) -> bool:
    """Docs of 2.1 cover 2.1.4. A name such as `next` covers only itself."""
    if docs_version == version:
        return True
    theirs, ours = numbers_of(docs_version), numbers_of(version)
    return bool(theirs and ours) and all(a == b for a, b in zip(theirs, ours, strict=False))


def is_version_of(version: str, wanted: str | None) -> bool:
    """2.1.4 is what 2.1 asks for. 2.1.4rc1 is not 2.1.4, and 2.1 is 2.1.0."""
    if wanted is None:
        return True
    wanted = wanted.removeprefix("v").removesuffix(".x")
    return f"{version}.".startswith(f"{wanted}.") or f"{version}.0" == wanted


def nearest_tag(tags: Iterable[str], version: str) -> str | None:
    """Within the same major version: the most numbers in common, then the least distance."""
    wanted = numbers_of(version)

    def distance(tag: str) -> list[int]:
        return [abs(a - b) for a, b in zip((*numbers_of(tag), 0, 0)[:3], (*wanted, 0, 0)[:3], strict=False)]

    same_major = [tag for tag in tags if tag == version or (wanted and numbers_of(tag)[:1] == wanted[:1])]
    return min(same_major, key=lambda tag: (tag != version, distance(tag)), default=None)


async def site_of_version(context: Context, docs_url: str, version: str) -> tuple[str, str | None]:
    """Where that version's docs are and what that place calls it, or else the URL as it was given."""
    url = parse_url(docs_url)
    decision = await context.gate.permit(first_form(context.gate, url), "read")
    if named := next((name for name in _names_of(version) if f"/{name}/" in f"{url.path}/"), None):
        return url.href, named
    cache, key = context.cache(decision.private), f"docs of {version} {url.href}"
    known = await cache.load(key, _Place)
    if known and (known.version or time.time() - known.checked < _RECHECK_SECONDS):
        return known.url, known.version
    place = _Place(url.href, None, time.time())
    for name, candidate in _candidates(url, version):
        try:
            response = await context.http.get(candidate, ask=False, retry=False)
        except Error:
            return place.url, None
        # A host that lacks the version may redirect to its latest.
        if response.status == 200 and f"/{name}/" in f"{response.url.path}/":
            place = _Place(candidate, name, place.checked)
            break
    await cache.save(key, place)
    return place.url, place.version


def _candidates(url: Url, version: str) -> list[tuple[str, str]]:
    if folder := _MOVING.search(url.path) or _NUMBERED.search(url.path):
        before, after = url.origin + url.path[: folder.start()], url.path[folder.end() :] or "/"
    elif url.host.endswith(".readthedocs.io") and url.path == "/":
        before, after = f"{url.origin}/en", "/"
    else:
        return []
    return [(name, f"{before}/{name}{after}") for name in _names_of(version)]


def _names_of(version: str) -> list[str]:
    series = ".".join(map(str, numbers_of(version)[:2]))
    return list(dict.fromkeys([version, f"v{version}", series, f"v{series}", f"{series}.x"] if series else [version]))
