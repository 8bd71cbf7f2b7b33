"""Of the sentences that the main text leaves out, the share that a query finds.

benchmarks/left_out.py SET.tar.xz [SENTENCES_A_PAGE]

A sentence is one that `raw` has and the main text lacks. Its query is its five longest words.
"""

import asyncio
import os
import random
import re
import sys
import tempfile
from pathlib import Path

import metrics

import webken

FEWEST_WORDS = 8
QUERY_WORDS = 5
BUDGET = 8_000


def left_out_sentences(path: Path) -> list[str]:
    main, whole = (webken.convert(path.read_bytes(), content_type="text/html", raw=raw) for raw in (False, True))
    kept = " ".join(metrics.words(metrics.visible_text(main.markdown)))
    sentences = dict.fromkeys(re.split(r"(?<=[.!?]) |\n", metrics.visible_text(whole.markdown)))
    long = [sentence for sentence in sentences if len(sentence.split()) >= FEWEST_WORDS]
    return [] if main.obstacle else [sentence for sentence in long if " ".join(metrics.words(sentence)) not in kept]


async def measure(archive: Path, count: int, folder: Path) -> None:
    found = total = 0
    async with webken.Session(cwd=folder) as web:
        for number, page in enumerate(metrics.load(archive)):
            path = folder / f"{number}.html"
            path.write_bytes(page.html)
            sentences = left_out_sentences(path)
            for sentence in random.Random(number).sample(sentences, min(count, len(sentences))):
                words = list(dict.fromkeys(metrics.words(sentence)))
                longest = sorted(words, key=len)[-QUERY_WORDS:]
                query = " ".join(word for word in words if word in longest)
                try:
                    reply = (await web.fetch(path, query=query, max_chars=BUDGET)).text
                except webken.Error as error:
                    reply = error.message
                total += 1
                if metrics.holds_answer(reply, sentence):
                    found += 1
                else:
                    print(f"{page.id}: {sentence[:140]}")
    print(f"found {found} of {total} ({found / total:.1%})")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(WEBKEN_HOME=f"{scratch}/home", WEBKEN_MODE="strict")
        asyncio.run(measure(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 2, Path(scratch)))
