"""Train the block classifier, and write the weights that ship in the package.

PYTHONPATH=benchmarks python training/train.py SET.tar.xz ...

It needs PyTorch and markdown-it-py. docs/extraction.md says where the pages come from.
"""

import random
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import metrics
import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy, dropout

from examples import Batch, Example, batch_of, common_terms, example_of, numbered_terms
from webken.extract.html.classifier import ROUNDS, WEIGHTS, Network

WIDTH, MEANING, MESSAGE = 64, 24, 7
EPOCHS = 40
PAGES_A_BATCH = 8
RATE, DECAY = 4e-3, 0.1
DROPOUT, TERM_DROPOUT = 0.25, 0.5
SHAKE, SHAKEN_RUNS = 0.8, 64
F1_WEIGHT = 3.0


class Trainee(Network):
    library = torch
    dropout = 0.0

    def layer(self, name, *parts):
        return dropout(super().layer(name, *parts), self.dropout)

    def linear(self, name, values):
        return torch.addmm(self.weights[f"{name}_bias"], values, self.weights[name])

    def rows(self, values, indexes):
        return values.index_select(0, indexes.flatten()).reshape(*indexes.shape, *values.shape[1:])

    def sums(self, values, starts, ends):
        running = torch.nn.functional.pad(values.double().cumsum(0), (0, 0, 1, 0))
        return (self.rows(running, ends) - self.rows(running, starts)).float()

    def judge(self, batch: Batch, kept_terms: torch.Tensor) -> list[torch.Tensor]:
        vectors = self.weights["vectors"][batch.terms] * (kept_terms * (batch.terms > 0))[:, None]
        meanings = torch.zeros(len(batch.inputs.numbers), MEANING).index_add(0, batch.term_regions, vectors)
        return self.chances(batch.inputs, meanings.tanh())


def shaken(batch: Batch) -> Batch:
    """Shifts each feature alike for a long run of regions, so that the network cannot know a site by its numbers."""
    numbers = batch.inputs.numbers
    shifts = torch.randn(SHAKEN_RUNS, numbers.shape[1])[torch.arange(len(numbers)) * SHAKEN_RUNS // len(numbers)]
    return batch._replace(inputs=batch.inputs._replace(numbers=numbers + SHAKE * shifts * numbers.std(0)))


def new_weights(example: Example, terms: int) -> dict[str, torch.Tensor]:
    peers, runs = example.inputs.peer_blocks.shape[1], example.inputs.start_blocks.shape[1]
    shapes = {"region": (example.inputs.numbers.shape[1] + MEANING, WIDTH), "block": (4 * WIDTH, WIDTH)}
    shapes["chance0"] = (WIDTH, 1)
    for number in range(1, ROUNDS + 1):
        shapes[f"message{number}"] = (WIDTH, MESSAGE)
        shapes[f"round{number}"] = (WIDTH + (peers + runs) * (MESSAGE + 1) + runs, WIDTH)
        shapes[f"chance{number}"] = (WIDTH, 1)
    weights = {"vectors": torch.randn(terms, MEANING) * 0.02}
    for name, (inputs, outputs) in shapes.items():
        weights[name] = torch.randn(inputs, outputs) * 0.6 / inputs**0.5
        weights[f"{name}_bias"] = torch.zeros(outputs)
    return {name: values.requires_grad_() for name, values in weights.items()}


def loss_of(rounds: list[torch.Tensor], batch: Batch) -> torch.Tensor:
    """Each page counts alike, as it does in the score."""

    def by_page(amounts: torch.Tensor) -> torch.Tensor:
        return torch.zeros(int(batch.pages[-1]) + 1).index_add(0, batch.pages, amounts)

    sizes, truth = batch.sizes, by_page(batch.labels * batch.sizes)
    shares = (sizes + 2) / (truth + 0.1 * by_page(sizes) + 50)[batch.pages]
    errors = [
        binary_cross_entropy(each.clamp(1e-5, 1 - 1e-5), batch.labels, shares, reduction="sum") for each in rounds
    ]
    f1 = 2 * by_page(rounds[-1] * batch.labels * sizes) / (by_page(rounds[-1] * sizes) + truth + 1)
    return (errors[-1] + 0.3 * sum(errors[:-1]) + F1_WEIGHT * (1 - f1).sum()) / len(truth)


def batches(examples: list[Example], terms: dict[str, np.ndarray]) -> Iterator[Batch]:
    shuffled = random.sample(examples, len(examples))
    for start in range(0, len(shuffled), PAGES_A_BATCH):
        pages = shuffled[start : start + PAGES_A_BATCH]
        yield batch_of(pages, [terms[page.id] for page in pages])


def train(examples: list[Example], report: Callable[[str], None] = print, seed: int = 0) -> dict[str, np.ndarray]:
    random.seed(seed)
    torch.manual_seed(seed)
    vocabulary = common_terms(examples)
    numbers = {term: number for number, term in enumerate(vocabulary)}
    terms = {example.id: numbered_terms(example, numbers) for example in examples}
    trainee = Trainee(new_weights(examples[0], len(vocabulary)))
    trainee.dropout = DROPOUT
    optimizer = torch.optim.AdamW(trainee.weights.values(), weight_decay=DECAY)
    for epoch in range(EPOCHS):
        optimizer.param_groups[0]["lr"] = RATE * min((epoch + 1) / 3, 1) * (1 - epoch / EPOCHS)
        losses = []
        for batch in batches(examples, terms):
            # A term goes from a whole batch at once, or the regions that repeat it would give it away.
            kept_terms = (torch.rand(len(vocabulary)) > TERM_DROPOUT)[batch.terms] / (1 - TERM_DROPOUT)
            loss = loss_of(trainee.judge(shaken(batch), kept_terms), batch)
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(trainee.weights.values(), 1.0)
            optimizer.step()
            losses.append(loss.item())
        report(f"epoch {epoch + 1}: loss {np.mean(losses):.3f}")
    weights = {name: values.detach().numpy().astype(np.float16) for name, values in trainee.weights.items()}
    weights["vectors"][0] = 0
    return weights | {"terms": np.frombuffer("\n".join(vocabulary).encode(), np.uint8)}


if __name__ == "__main__":
    # More threads are no faster here, and make each run differ.
    torch.set_num_threads(1)
    pages = [page for archive in sys.argv[1:] for page in metrics.load(Path(archive))]
    np.savez_compressed(WEIGHTS, **train([example for page in pages if (example := example_of(page))]))
