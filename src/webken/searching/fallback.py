"""Running one query: the user's providers in turn, each within its rate limit and its share of the time."""

import asyncio
from collections.abc import Sequence

from webken.context import Context
from webken.model.errors import Error
from webken.searching.failures import Failure
from webken.searching.findings import Search
from webken.searching.pacing import pace_of
from webken.searching.provider import Answer, Provider
from webken.searching.request import Request
from webken.searching.sources import filtered, merged

MOST_RESULTS = 20
_RETRY_PAUSE = 0.25
# With another provider to turn to, a longer wait is not worth it.
_LONGEST_HOLD_BEFORE_ANOTHER = 3
_ANSWERING_SECONDS = 0.5
_UNREACHABLE = ("dns", "connection_refused", "connection_lost")


async def search(context: Context, providers: Sequence[Provider], request: Request) -> Search:
    """Finding nothing is an answer, so only a failure moves on to the next provider."""
    errors: list[Error] = []
    for provider in providers:
        try:
            found = await _ask(context, provider, request, is_last=provider is providers[-1])
        except Failure as failure:
            errors.append(failure.as_error(provider, context.settings.secrets))
        except Error as error:
            errors.append(Error(error.code, f"{provider.name} failed: {error.message}", error.remedy))
        else:
            found.notes[:0] = [error.message for error in errors]
            return found
    first = errors[0]
    message = " ".join(error.message for error in errors)
    remedy = " ".join(dict.fromkeys(error.remedy for error in errors))
    raise Error(first.code, f"The search was not made. {message}", remedy, quote=first.quote, status=first.status)


async def try_provider(context: Context, provider: Provider) -> Search:
    """One small real search with this provider alone."""
    return await search(context, [provider], Request("Python asyncio documentation", size=3))


async def _ask(context: Context, provider: Provider, request: Request, *, is_last: bool) -> Search:
    freshness = request.freshness
    by_date = freshness is not None and ("period" if freshness.period else "dates") not in provider.applies
    is_filtered_here = by_date or any(domain.path for domain in request.domains)
    wider = request._replace(size=MOST_RESULTS) if is_filtered_here else request
    seconds = _seconds_for(context, provider, request, is_last=is_last)
    longest_hold = seconds * 0.75 if is_last else min(seconds / 2, _LONGEST_HOLD_BEFORE_ANOTHER)
    context.caller.progress(f"Searching with {provider.name}")
    try:
        async with asyncio.timeout(seconds):
            answer = await _persist(context, provider, wider, longest_hold, seconds)
    except TimeoutError:
        raise Failure("timeout") from None
    sources = merged([answer.sources])
    if answer.sources and not sources:
        raise Failure("bad_response")
    sources, notes = filtered(sources, request, by_date=by_date)
    if request.goal and "goal" not in provider.applies:
        notes.append(f"`goal` was not used: {provider.name} takes none, so put what matters into the query.")
    if not answer.synthesis:
        # A model can be talked into writing any URL, so its links are not a search engine's.
        context.gate.note_seen(source.url for source in sources)
    return Search(
        query=request.query,
        provider=provider.name,
        sources=sources,
        synthesis=answer.synthesis,
        notes=[*answer.notes, *notes],
    )


def _seconds_for(context: Context, provider: Provider, request: Request, *, is_last: bool) -> float:
    """A provider that hangs leaves time for the next."""
    deadline = context.deadline
    own = provider.seconds(context.settings) if provider.seconds and not request.timeout else None
    if own:
        deadline.extend_to(context.settings.timeout + own)
    left = deadline.remaining - min(_ANSWERING_SECONDS, deadline.seconds / 10)
    return min(left, own or (left if is_last else left / 2))


async def _persist(
    context: Context, provider: Provider, request: Request, longest_hold: float, longest_queue: float
) -> Answer:
    if not (account := provider.account(context.settings)):
        raise Failure("not_set_up")
    pace = pace_of(provider.name, account, provider.per_second)
    retries = context.settings.search_retries
    while True:
        async with pace.turn(longest_hold, longest_queue):
            try:
                answer = await _attempt(context, provider, request)
            except Failure as failure:
                is_passing = failure.kind in ("rate_limited", "outage")
                if is_passing or failure.wait:
                    pace.hold(failure, _RETRY_PAUSE if failure.wait is None else failure.wait)
                if not (is_passing and retries):
                    raise
                retries -= 1
            else:
                pace.per_second = answer.per_second or pace.per_second
                return answer


async def _attempt(context: Context, provider: Provider, request: Request) -> Answer:
    try:
        return await provider.search(context, request)
    except Error as error:
        if error.code in _UNREACHABLE:
            raise Failure("outage", remedy=f"{error.message} {error.remedy}") from None
        raise
