"""How much of each block is in a page's main text."""

from collections import defaultdict

import numpy as np
from metrics import words

RUN = 3
MOST_PLACES = 12


def shared_runs(page: list[str], truth: list[str]) -> list[tuple[int, int, int]]:
    """Every longest run of words that both have, as (length, start in the page, start in the truth)."""
    places = defaultdict(list)
    for start in range(len(truth) - RUN + 1):
        places[tuple(truth[start : start + RUN])].append(start)
    runs = []
    for start in range(len(page) - RUN + 1):
        for other in places.get(tuple(page[start : start + RUN]), ())[:MOST_PLACES]:
            if start and other and page[start - 1] == truth[other - 1]:
                continue
            length = RUN
            while start + length < len(page) and other + length < len(truth):
                if page[start + length] != truth[other + length]:
                    break
                length += 1
            runs.append((length, start, other))
    return runs


def label_blocks(texts: list[str], main_text: str) -> np.ndarray:
    """The share of each block's words that the main text accounts for.

    Each word of the main text is given to one place in the page, longest runs first, so a heading is credited to the
    article and not to the table of contents that repeats it.
    """
    blocks = [words(text) for text in texts]
    page, truth = [word for block in blocks for word in block], words(main_text)
    matched, spent = np.zeros(len(page), bool), np.zeros(len(truth), bool)
    for length, start, other in sorted(shared_runs(page, truth), key=lambda run: (-run[0], run[1])):
        free = ~matched[start : start + length] & ~spent[other : other + length]
        if free.sum() >= RUN:
            matched[start : start + length] |= free
            spent[other : other + length] |= free
    lengths = np.array([len(block) for block in blocks])
    totals = np.concatenate(([0], matched.cumsum()))
    shares = (totals[lengths.cumsum()] - totals[lengths.cumsum() - lengths]) / np.maximum(lengths, 1)

    # A block too short to make a run counts when it is a whole line of the main text and stands near other content.
    lines, position = defaultdict(int), 0
    for line in map(words, main_text.split("\n")):
        lines[tuple(line)] += not spent[position : position + len(line)].any()
        position += len(line)
    near = np.convolve(shares > 0.5, np.ones(7))[3:-3] > 0
    for number in np.flatnonzero(near & (shares == 0) & (lengths > 0)):
        if lines[tuple(blocks[number])] > 0:
            lines[tuple(blocks[number])] -= 1
            shares[number] = 1
    return shares.astype(np.float32)
