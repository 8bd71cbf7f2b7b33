"""The last steps of every call: no key in the text, and no text over the budget."""

from typing import Any

import msgspec

from webken.context import Context
from webken.model.errors import Error
from webken.model.result import Budget, Part, Reply, Result, render
from webken.model.text import Quote

_SHORTEST_SECRET = 8


def finish(reply: Reply[Any], context: Context) -> Result[Any]:
    parts, data = reply.parts, reply.data
    if secrets := _secrets(context):
        parts = [_masked_part(part, secrets) for part in parts]
        encoded = msgspec.json.encode(data).decode()
        if (masked := _masked(encoded, secrets)) != encoded:
            data = msgspec.json.decode(masked, type=type(data))
    text = render(parts)
    if not context.budget.holds(text):
        text = _spilled(parts, text, context)
    return Result(text, data, reply.images, reply.failed, parts)


def without_secrets(error: Error, context: Context) -> Error:
    secrets = _secrets(context)
    error.message, error.remedy = _masked(error.message, secrets), _masked(error.remedy, secrets)
    if error.quote:
        room = context.budget.less(error.advice(context.caller.spell))
        error.quote = _cut(Quote(error.quote.source, _masked(error.quote.text, secrets)), room)
    error.args = (error.code, error.message, error.remedy, error.call, error.quote, error.status)
    return error


def _secrets(context: Context) -> list[str]:
    """A short value, such as a placeholder, would mask ordinary words."""
    return [secret for secret in context.settings.secrets if len(secret) >= _SHORTEST_SECRET]


def _masked(text: str, secrets: list[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, "REDACTED")
    return text


def _masked_part(part: Part, secrets: list[str]) -> Part:
    return Quote(*(_masked(each, secrets) for each in part)) if isinstance(part, Quote) else _masked(part, secrets)


def _spilled(parts: list[Part], whole: str, context: Context) -> str:
    """Tools fit their own replies; this is for one that still does not."""
    note = f"Cut to fit the budget, from {len(whole):,} characters. "
    note += (
        "Ask for less." if (not context.caller.may_use.files) else f"All of it: {context.files.write(whole, '.txt')}"
    )
    room = context.budget.less(note)
    kept: list[Part] = []
    for part in parts:
        if not room.holds(render([part])):
            kept.append((_cut(part, room) or "") if isinstance(part, Quote) else _start(part, room))
            break
        kept.append(part)
        room = room.less(part)
    return render([*kept, note])


def _cut(quote: Quote, room: Budget) -> Quote | None:
    while quote.text and not room.holds(quote.marked()):
        shorter = _start(quote.text, room.less(Quote(quote.source, "")))
        quote = Quote(quote.source, shorter if shorter != quote.text else shorter[: len(shorter) * 3 // 4])
    return quote if quote.text else None


def _start(text: str, room: Budget) -> str:
    lines = text[: max(room.chars, 0)].split("\n")[: max(room.lines - 1, 0)]
    return "\n".join(lines).encode(errors="replace")[: max(room.bytes, 0)].decode(errors="ignore")
