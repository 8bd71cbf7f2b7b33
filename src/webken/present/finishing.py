"""The last steps of every call: the caller's own names, no key in the text, and no text over the budget."""

from collections.abc import Sequence
from typing import Any

import msgspec

from webken.model.errors import Error
from webken.model.result import Budget, Part, Reply, Result, render
from webken.model.text import Quote
from webken.policy.redact import without_keys
from webken.present.allocator import most_that_fit
from webken.present.audience import Audience
from webken.present.vocabulary import as_offered, renamed


def finish(reply: Reply[Any], audience: Audience, secrets: Sequence[str]) -> Result[Any]:
    names = audience.caller.names
    parts = [as_offered(part, names, keeps_first=True) if isinstance(part, str) else part for part in reply.parts]
    data = reply.data
    if secrets:
        parts = [_masked_part(part, secrets) for part in parts]
        plain = msgspec.to_builtins(data)
        if (masked := _masked_data(plain, secrets)) != plain:
            data = msgspec.convert(masked, type(data))
    text = render(parts)
    if not audience.budget().holds(text):
        text = _spilled(parts, text, audience)
    return Result(text, data, reply.images, reply.failed, parts)


def without_secrets(error: Error, audience: Audience, secrets: Sequence[str]) -> Error:
    error.message = without_keys(renamed(error.message, audience.caller.names), secrets)
    error.remedy = without_keys(as_offered(error.remedy, audience.caller.names), secrets)
    if error.quote:
        room = audience.budget().less(error.advice(audience.spell))
        start = _start(_masked_part(error.quote, secrets), room)
        error.quote = next((part for part in start if isinstance(part, Quote)), None)
    error.args = (error.code, error.message, error.remedy, error.call, error.quote, error.status)
    return error


def _masked_data(value: Any, secrets: Sequence[str]) -> Any:
    if isinstance(value, str):
        return without_keys(value, secrets)
    if isinstance(value, dict):
        return {_masked_data(key, secrets): _masked_data(each, secrets) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_masked_data(each, secrets) for each in value)
    return value


def _masked_part(part: Part, secrets: Sequence[str]) -> Part:
    return (
        Quote(*(without_keys(each, secrets) for each in part))
        if isinstance(part, Quote)
        else without_keys(part, secrets)
    )


def _spilled(parts: list[Part], whole: str, audience: Audience) -> str:
    """Tools fit their own replies; this is for one that still does not."""
    note = f"Cut to fit the budget, from {len(whole):,} characters. "
    note += f"All of it: {audience.save(whole, '.txt')}" if audience.save else "Ask for less."
    room = audience.budget().less(note)
    kept = most_that_fit(room, len(parts), lambda count: parts[:count])
    return render([*kept, *_start(parts[len(kept)], room.less(*kept)), note])


def _start(part: Part, room: Budget) -> list[Part]:
    def first(count: int) -> list[Part]:
        return [Quote(part.source, part.text[:count]) if isinstance(part, Quote) else part[:count]] if count else []

    length = len(part.text) if isinstance(part, Quote) else len(part)
    return most_that_fit(room, min(length, max(room.chars, 0)), first)
