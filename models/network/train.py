"""Trains the context network and its screen to guess a hidden word from the words around it.

likelier/spelling/kernel/network.py runs the same arithmetic.
"""

import sys
import time
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import relu, rms_norm, softplus

EDGE, GAP, PROPER_NAME, RARE = 0, 1, 4, 6
REACH, SHAPES = 8, 108
# How much of a token's vector is read, from the furthest on the left to the furthest on the right.
WIDTHS = (32, 32, 32, 32, 64, 64, 128, 128, 128, 128, 64, 64, 32, 32, 32, 32)
VECTOR = 128
SCREEN_REACH, SCREEN_ROWS, SCREEN_VECTOR = 3, 2500, 32
GAP_SHARE = 0.04  # of the examples hide no word
DRAWS, DRAWN = 64, 6  # rivals of a word: kept in a table, and used in one example
# An error is rare, so what matters is how often a rival wins by this many nats or more.
MARGIN = 2.5
NEVER = 100.0  # the cost of an error that is not made


class Plan(NamedTuple):
    width: int = 192
    hidden: int = 192
    blocks: int = 2
    steps: int = 18_000
    batch: int = 8192
    negatives: int = 512
    rate: float = 0.008  # of Adam, for the tables
    layer_rate: float = 0.012  # of Muon, for the layers
    rival_weight: float = 1.0  # of the loss between rivals, beside that of a softmax over all words
    noise: float = 3.0  # how many times as often as their costs say errors are made in the corpus


class Corpus(NamedTuple):
    rows: np.ndarray
    shapes: np.ndarray
    typo_rates: np.ndarray  # of each token's file, in tenths of the usual
    examples: np.ndarray  # positions, each as often as it should be drawn


Draws = tuple[Tensor, Tensor, Tensor]


class Network(nn.Module):
    def __init__(self, plan: Plan, priors: Tensor, classes: np.ndarray, start: Tensor) -> None:
        """`start` has each row's first vector."""
        super().__init__()
        torch.manual_seed(0)
        rows = len(priors)
        self.vectors = nn.Parameter(start * 0.12)
        self.shapes = nn.Parameter(torch.zeros(SHAPES, VECTOR))
        self.lifts = nn.Parameter(torch.zeros(rows))
        self.first = nn.Linear(sum(WIDTHS), plan.width)
        self.ups = nn.ModuleList(nn.Linear(plan.width, 2 * plan.hidden) for _ in range(plan.blocks))
        self.downs = nn.ModuleList(nn.Linear(plan.hidden, plan.width) for _ in range(plan.blocks))
        self.last = nn.Linear(plan.width, VECTOR + 1)  # and a term that all words share
        size = 2 * SCREEN_REACH * SCREEN_ROWS
        self.screen_inputs = nn.Parameter(torch.randn(size, 3 * SCREEN_VECTOR) * 0.1)
        self.screen_vectors = nn.Parameter(start[:, :SCREEN_VECTOR] * 0.1)
        self.screen_lifts = nn.Parameter(torch.zeros(rows))
        own = np.arange(rows)
        screen_rows = np.where(own < SCREEN_ROWS, own, classes[:rows])
        self.register_buffer("screen_rows", torch.from_numpy(screen_rows))
        self.register_buffer("priors", priors)

    def forward(self, rows: Tensor, shapes: Tensor) -> Tensor:
        parts = [
            self.vectors[:, :n][rows[:, a:b]] + self.shapes[:, :n][shapes[:, a:b]]
            for a, b, n in _runs()
        ]
        state = self.first(torch.cat([part.flatten(1) for part in parts], 1)).float()
        for up, down in zip(self.ups, self.downs, strict=True):
            gates, values = up(rms_norm(state, state.shape[1:], eps=1e-6)).chunk(2, 1)
            state = state + down(relu(gates) * values)
        return self.last(rms_norm(state, state.shape[1:], eps=1e-6))

    def screen(self, rows: Tensor) -> Tensor:
        near = self.screen_rows[rows[:, REACH - SCREEN_REACH : REACH + SCREEN_REACH]]
        offsets = torch.arange(2 * SCREEN_REACH, device=rows.device)
        summed = self.screen_inputs[near * 2 * SCREEN_REACH + offsets].sum(1)
        plain, gates, values = summed.chunk(3, 1)
        return plain + relu(gates) * values


def _runs() -> list[tuple[int, int, int]]:
    starts = [i for i, n in enumerate(WIDTHS) if i == 0 or n != WIDTHS[i - 1]]
    return [(a, b, WIDTHS[a]) for a, b in zip(starts, [*starts[1:], len(WIDTHS)], strict=True)]


def rival_draws(starts: np.ndarray, rivals: np.ndarray, rows: int) -> Draws:
    """For each row, a sample of its rivals, the cost of typing it for each, and their whole weight.

    Only a symmetric graph leaves the ratio of two rivals' probabilities unbiased.
    """
    typed = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    meant, cost = (rivals >> 16).astype(int), (rivals & 0xFF) / 10
    a, b = np.r_[typed, meant], np.r_[meant, typed]
    weights = np.tile(np.exp(np.minimum(7 - cost, 0) / 2), 2) / 2
    order = np.flatnonzero(np.maximum(a, b) < rows)
    order = order[np.argsort(a[order], kind="stable")]
    a, b, weights = a[order], b[order], weights[order]
    known = dict(zip(zip(typed, meant, strict=True), cost, strict=True))
    costs = np.array([known.get(pair, NEVER) for pair in zip(a, b, strict=True)])
    degrees = np.maximum(np.bincount(a, weights, rows), 1)
    weights /= (degrees[a] * degrees[b]) ** 0.25
    totals = np.bincount(a, weights, rows)
    points = (totals.cumsum() - totals)[:, None] + totals[:, None] * (
        np.arange(DRAWS) + 0.5
    ) / DRAWS
    drawn = np.minimum(np.searchsorted(weights.cumsum(), points), len(b) - 1)
    costs = np.where(totals[:, None] > 0, costs[drawn], NEVER)
    return torch.from_numpy(b[drawn]), torch.tensor(costs).float(), torch.tensor(totals).float()


def priors_of(corpus: Corpus, rows: int) -> Tensor:
    counts = torch.tensor(np.bincount(corpus.rows[corpus.examples], minlength=rows) + 1.0).float()
    counts[GAP] = counts.sum() * GAP_SHARE / (1 - GAP_SHARE)
    return (counts / counts.sum()).log()


def losses(
    state: Tensor,
    vectors: Tensor,
    biases: Tensor,
    choices: Tensor,
    errors: Tensor,
    noise: Tensor,
    rates: Tensor,
) -> tuple[Tensor, Tensor, Tensor]:
    """The softmax's loss and log normaliser, and the loss between rivals, for each example.

    `choices` are the hidden word and then its rivals, and `errors` the log probabilities that it
    was typed for each. Without those the network would learn the corpus's typos, and could never
    find one likelier wrong than right. `noise` is a sample of all rows, in which each is expected
    the exponential of `rates` times.
    """
    scores = (vectors[choices] * state[:, None].float()).sum(2) + biases[choices]
    others = (state @ vectors[noise].T).float() + (biases - rates)[noise]
    others = others.masked_fill(noise == choices[:, :1], -1e4)
    normaliser = torch.logaddexp(others.logsumexp(1), scores[:, 0])
    typed = torch.logaddexp(scores[:, 0], (scores[:, 1:] + errors).amax(1))
    lead = scores[:, 1:] - typed[:, None]
    pairs = np.exp(MARGIN) * softplus(lead - MARGIN) + softplus(lead + MARGIN)
    return normaliser - typed, normaliser, pairs.mean(1) / MARGIN


def train(network: Network, corpus: Corpus, draws: Draws, plan: Plan) -> None:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    table, costs, totals = (part.to(device) for part in draws)
    rows, shapes, typo_rates, examples = (torch.from_numpy(part).to(device) for part in corpus)
    priors = network.to(device).priors
    # The commonest rows are always in the noise, so that their share of the normaliser is exact.
    common = priors.topk(plan.negatives // 2).indices
    odds = (0.7 * priors).exp().index_fill(0, common, 0)
    rates = (odds / odds.sum() * len(common)).index_fill(0, common, 1).log()
    left, right = torch.arange(-REACH, 0, device=device), torch.arange(REACH, device=device)

    def loss_of(at: Tensor, is_gap: Tensor, picks: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
        before, after = at[:, None] + left, (at + ~is_gap)[:, None] + right
        window = torch.cat([before, after], 1)
        seen = rows[window].long()
        # Nothing is read past the line's edge.
        behind = (seen[:, :REACH] == EDGE).flip(1).cumsum(1).flip(1)
        inside = torch.cat([behind, (seen[:, REACH:] == EDGE).cumsum(1)], 1) == 0
        hidden = torch.where(is_gap, GAP, rows[at].long())
        choices = torch.cat([hidden[:, None], table[hidden[:, None], picks]], 1)
        errors = (typo_rates[at, None] * (plan.noise / 10)).log() - costs[hidden[:, None], picks]
        with torch.autocast(device, torch.bfloat16):
            state = network(seen * inside, shapes[window].long() * inside)
            own = network.vectors, network.lifts + priors, choices, errors, noise, rates
            softmax, normaliser, pairs = losses(state[:, :VECTOR], *own)
            own = (
                network.screen_vectors,
                network.screen_lifts + priors,
                choices,
                errors,
                noise,
                rates,
            )
            rough, _, rough_pairs = losses(network.screen(seen * inside), *own)
        drift = (normaliser.detach() + state[:, VECTOR]).square()
        weight = totals[hidden]
        parts = torch.stack([softmax, weight * pairs, drift, rough, weight * rough_pairs]).mean(1)
        mixed = (
            parts[0] + plan.rival_weight * parts[1] + 0.03 * parts[2] + 0.1 * parts[3] + parts[4]
        )
        return mixed, parts.detach()

    step_loss = torch.compile(loss_of)
    layers = [layer.weight for layer in (network.first, *network.ups, *network.downs, network.last)]
    tables = [values for values in network.parameters() if all(values is not w for w in layers)]
    optimisers = {
        torch.optim.AdamW(tables, betas=(0.9, 0.99), weight_decay=0.01, fused=True): plan.rate,
        torch.optim.Muon(layers, weight_decay=0.02): plan.layer_rate,
    }
    examples = examples[torch.randperm(len(examples), dtype=torch.int32).to(device)]
    started, mean = time.monotonic(), 0
    for step in range(plan.steps):
        done = step / plan.steps
        at = step * plan.batch % (len(examples) - plan.batch)
        loss, parts = step_loss(
            examples[at : at + plan.batch].long(),
            torch.rand(plan.batch, device=device) < GAP_SHARE,
            torch.randint(DRAWS, (plan.batch, DRAWN), device=device),
            torch.cat([common, torch.multinomial(odds, len(common), replacement=True)]),
        )
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        for optimiser, rate in optimisers.items():
            optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 200, 1, (1 - done) / 0.8)
            optimiser.step()
            optimiser.zero_grad()
        mean = 0.99 * mean + 0.01 * parts
        if (step + 1) % max(plan.steps // 40, 1) == 0:
            figures = " ".join(f"{part:.4f}" for part in mean.tolist())
            print(f"{done:4.0%} {time.monotonic() - started:5.0f} s  {figures}", file=sys.stderr)
    network.cpu()
