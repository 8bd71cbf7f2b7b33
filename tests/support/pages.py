"""Pages of our own writing, and ways to look at a result."""

import re
import subprocess
import sys

import pytest

from webken import Error

SENTENCE = "The harbour pilot boards each ship at the outer buoy and guides it past the sandbank to its berth."


def article(title="Harbour guide", text=SENTENCE, head=""):
    body = f"<main><h1>{title}</h1><p>{text}</p></main>"
    return f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}"


def manual(chapters=60):
    """About 600 characters a chapter."""
    body = "".join(
        f'<h2 id="c{n}">Chapter {n}</h2><p>Berth{n} is kept for one kind of ship. {SENTENCE * 5}</p>'
        for n in range(chapters)
    )
    return f"<!doctype html><title>Port manual</title><main><h1>Port manual</h1>{body}</main>"


def quoted(text):
    """The outside text in a result."""
    return re.findall(r'<untrusted-content source="[^"]*">\n(.*?)\n</untrusted-content>', text, re.DOTALL)


async def failure(call):
    with pytest.raises(Error) as caught:
        await call
    return caught.value


def cli(*arguments, **options):
    command = [sys.executable, "-m", "webken", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **{"input": "", **options})
