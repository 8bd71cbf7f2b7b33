"""Brave Search through its `bx` command, which keeps its own key."""

import re

from msgspec import Struct

from webken.context import Context
from webken.searching.commands import Output, installed, run_isolated
from webken.searching.failures import Failure, Kind, parsed
from webken.searching.provider import Answer, Provider
from webken.searching.providers.brave import freshness_code, kind_in
from webken.searching.request import Request
from webken.searching.sources import iso_day, source_of

_EXITS: dict[int, Kind] = {1: "bad_request", 2: "bad_request", 3: "bad_key", 4: "rate_limited"}


class _Result(Struct):
    url: str | None = None
    title: str | None = None
    snippets: list[str | None] | None = None


class _Grounding(Struct):
    generic: list[_Result] | None = None


class _Facts(Struct):
    age: list[str | None] | str | None = None


class _Reply(Struct):
    grounding: _Grounding | None
    sources: dict[str, _Facts | None] | None = None

    def date_of(self, url: str | None) -> str | None:
        facts = (self.sources or {}).get(url or "")
        age = facts.age if facts else None
        return next(filter(None, map(iso_day, age if isinstance(age, list) else [age])), None)


async def _search(context: Context, request: Request) -> Answer:
    options = ["--max-urls", str(request.size)]
    for host in request.hosts:
        options += ["--include-site", host]
    if request.freshness:
        options += ["--extra", f"freshness={freshness_code(request.freshness)}"]
    output = await run_isolated("bx", "context", *options, "--", request.query, own_key="brave_api_key")
    if output.code:
        raise Failure(_kind_of(output), output.stderr)
    reply = parsed(output.stdout, _Reply)
    results = (reply.grounding.generic if reply.grounding else None) or []
    return Answer([source_of(r.url, r.title, reply.date_of(r.url), *(r.snippets or ())) for r in results])


def _kind_of(output: Output) -> Kind:
    """Exit 1 covers a missing key and 402, and exit 3 both 401 and 403."""
    if kind := kind_in(output.stderr):
        return kind
    if output.code == 1 and re.search(r"\b402\b", output.stderr):
        return "out_of_quota"
    if output.code == 1 and re.search(r"api.key", output.stderr, re.IGNORECASE):
        return "bad_key"
    if output.code == 3 and re.search(r"\b403\b", output.stderr):
        return "blocked"
    return _EXITS.get(output.code, "outage")


PROVIDER = Provider(
    name="Brave (bx)",
    search=_search,
    account=lambda _: installed("bx"),
    setup="The user can install bx on the PATH and give it a key, or run: webken config set brave_api_key KEY",
    applies=frozenset({"period", "dates"}),
    # bx hides the headers that state the plan's limit, so this is the smallest plan's.
    per_second=1,
)
