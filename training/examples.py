"""Labelled pages, and batches of them as tensors."""

from collections import Counter
from typing import NamedTuple
from urllib.parse import urlsplit

import metrics
import numpy as np
import torch
from labels import label_blocks
from w3lib.encoding import html_to_unicode

from webken.extract.html.blocks import Blocks
from webken.extract.html.classifier import Inputs, inputs_of
from webken.extract.html.features import features_of
from webken.extract.html.naming import terms_of
from webken.extract.html.parsing import read_page

FEWEST_HOSTS = 6


class Example(NamedTuple):
    id: str
    host: str
    kind: str
    inputs: Inputs
    terms: list[tuple[int, str]]
    """Each region's terms, as (region, term)."""
    labels: np.ndarray
    sizes: np.ndarray
    """Words in each block, as the score counts them."""
    truth_size: int


class Batch(NamedTuple):
    inputs: Inputs
    term_regions: torch.Tensor
    terms: torch.Tensor
    labels: torch.Tensor
    sizes: torch.Tensor
    pages: torch.Tensor
    """For each block, which page of the batch it is on."""


def example_of(page: metrics.Page) -> Example | None:
    parsed = read_page(html_to_unicode("text/html", page.html)[1], page.url or None)
    blocks = Blocks(parsed.body)
    if not blocks.blocks:
        return None
    features = features_of(blocks, parsed.metadata)
    texts = [block.text for block in blocks.blocks]
    terms = [sorted(set(terms_of(name))) for name in features.names]
    named = zip(features.named_regions.tolist(), features.region_names.tolist(), strict=True)
    return Example(
        id=page.id,
        host=urlsplit(page.url).netloc.removeprefix("www.") or page.id,
        kind=page.kind,
        inputs=inputs_of(features),
        terms=[(region, term) for region, name in named for term in terms[name]],
        labels=label_blocks(texts, page.text),
        sizes=np.array([len(metrics.words(text)) for text in texts], np.float32),
        truth_size=len(metrics.words(page.text)),
    )


def common_terms(examples: list[Example]) -> list[str]:
    """The terms that several sites use, so that no weight is about one site. Term 0 stands for none."""
    uses = {(example.host, term) for example in examples for _, term in example.terms}
    hosts = Counter(term for _, term in uses)
    return ["", *sorted(term for term, count in hosts.items() if count >= FEWEST_HOSTS)]


def numbered_terms(example: Example, numbers: dict[str, int]) -> np.ndarray:
    return np.array([(region, numbers[term]) for region, term in example.terms if term in numbers] or [(0, 0)])


def batch_of(examples: list[Example], terms: list[np.ndarray]) -> Batch:
    offsets = {
        "regions": np.cumsum([0] + [len(example.inputs.numbers) for example in examples]),
        "blocks": np.cumsum([0] + [len(example.labels) for example in examples]),
    }

    def joined(arrays: list[np.ndarray], indexing: str = "") -> torch.Tensor:
        if indexing in offsets:
            arrays = [array + offset for array, offset in zip(arrays, offsets[indexing], strict=False)]
        return torch.from_numpy(np.concatenate(arrays))

    fields = [[getattr(example.inputs, field) for example in examples] for field in Inputs._fields]
    return Batch(
        Inputs(*(joined(arrays, field.split("_")[-1]) for field, arrays in zip(Inputs._fields, fields, strict=True))),
        term_regions=joined([pairs[:, 0] for pairs in terms], "regions"),
        terms=joined([pairs[:, 1] for pairs in terms]),
        labels=joined([example.labels for example in examples]),
        sizes=joined([example.sizes for example in examples]),
        pages=joined([np.full(len(example.labels), number) for number, example in enumerate(examples)]),
    )
