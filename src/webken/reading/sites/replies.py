"""Parsing an API's reply, which may be megabytes of JSON."""

from typing import TYPE_CHECKING, TypeVar

from webken.extract.decoding import parse_json
from webken.workers.off_loop import run_off_loop

if TYPE_CHECKING:
    from webken.net.response import Response

T = TypeVar("T")


async def parse_reply(response: "Response", shape: type[T]) -> T | None:
    """None for a body that is not JSON of this shape."""
    return await run_off_loop(len(response.body), _parsed, response.body, shape)


def _parsed(body: bytes, shape: type[T]) -> T | None:
    try:
        return parse_json(body.decode(errors="replace"), shape)
    except ValueError:
        return None
