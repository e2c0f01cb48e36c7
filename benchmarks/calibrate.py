"""Fits the weights of the rescorers by maximum likelihood, and prints them for weights.py.

    PYTHONPATH=. python benchmarks/calibrate.py DATA [--cache FOLDER] [--earnings]

It sees the half "fit" of the source trees, half of the sentences in DATA/sentences, and the text of
fitting/planting.py. Documents are seen twice: with their evidence, and as lines alone.
"""

import argparse
import random
import re
from collections.abc import Iterable, Iterator
from copy import copy
from pathlib import Path
from typing import NamedTuple

import numpy as np
from false_alarms import read_labels
from measures import is_fitted, read_sets
from trees import CACHE, TREES, fetch

from fitting import planting
from likelier import Corrector
from likelier.checker.document import Document
from likelier.checker.files.triage import triage
from likelier.checker.pipeline import Pipeline
from likelier.io.walk import find_files
from likelier.spelling.evidence import Evidence, count_uses
from likelier.spelling.language import folded
from likelier.spelling.lattice import Place, Trait
from likelier.spelling.model import bundled
from likelier.spelling.rescoring import forms, weigh


class Kind(NamedTuple):
    """A kind of text."""

    weight: float  # of each of its places
    marked: float  # the share of its typos that its labels mark
    excess: float = 1  # how many times as many typos it has as such text really does


Kinds = list[Kind] | np.ndarray
KINDS = {
    "jfleg": Kind(4, 0.98),
    "ewt": Kind(2, 0.75),
    "clean": Kind(1, 0.5),
    "tree": Kind(0.3, 0.97),
    "tree, known": Kind(0.3, 0.5),  # only findings have labels, and most such errors are not found
    "prose": Kind(0.15, 0.6),
    "sayings": Kind(0.03, 0.85),
    "titles": Kind(0.25, 0.8, 3),
    "phrases": Kind(0.2, 0.93),
}
GROUPS = {False: ("unknown_rate", "unknown"), True: ("known_rate", "known")}  # by the typed word
LISTED = Trait.LISTED | Trait.PLAIN_TYPO
READINGS = 7  # at most, besides the word as typed
OUTLIERS = 1e-3  # the chance of a label that is simply wrong
# Of the priors; 1 for the rest. The base rate is free, and recurrence is known to count for much.
PRECISIONS = {"base": 0.001, "bias": 0.001, "sentences": 0.05, "names": 0.05}
EN = Corrector.load("en")


class Example(NamedTuple):
    kind: str
    place: Place
    evidence: Evidence
    meant: set[str]  # in lower case; empty if the word is not marked as wrong


def sentences(folder: Path) -> Iterator[Example]:
    for name, pairs in read_sets(folder).items():
        for typed, meant in filter(is_fitted, pairs):
            for place in EN.lattice(typed).places:
                words = intended(place, typed, meant)
                yield Example(name.partition("-")[0], place, Evidence(), words)


def intended(place: Place, typed: str, meant: str) -> set[str]:
    """What a pair of sentences says was meant at a place, if that is not what was typed."""
    before = len(re.findall(r"\S\s", typed[: place.start]))
    old, new = typed.split()[before], meant.split()[before]
    head, _, tail = old.partition(place.readings[0].word)
    return {new.removeprefix(head).removesuffix(tail).lower()} if old != new else set()


def planted(documents: Iterable[tuple[str, planting.Planted]], en: Corrector) -> Iterator[Example]:
    for kind, (text, meant) in documents:
        places, census = en.lattice(text)
        evidence = count_uses(places, [text])._replace(census=census)
        for place in places:
            typed = place.readings[0]
            words = {meant[place.start]} if place.start in meant else set()
            # A long listed typo that nobody planted is one of the text's own.
            if words or len(typed.word) < 5 or typed.traits & LISTED != LISTED:
                yield from (Example(kind, place, seen, words) for seen in (evidence, Evidence()))


def source_trees(cache: Path) -> Iterator[Example]:
    labels = read_labels()
    for tree in (tree for tree in TREES if tree.half == "fit"):
        root = fetch(tree, cache)
        documents = list(filter(None, (Document.read(e.path) for e in find_files([root], print))))
        readers = [(document, triage(document, named=False)) for document in documents]
        drafts = [Pipeline(EN).scan(d, r) for d, r in readers if not isinstance(r, str)]
        uses = count_uses(
            (p for d in drafts for p in d.lattice.places), (d.text for d in documents)
        )
        for draft in drafts:
            file = draft.document.path.relative_to(root).as_posix()
            text = draft.document.text.replace("\r\n", "\n")
            places, census = draft.lattice
            for place in places if census.foreign < 0.2 * census.words else ():
                word = place.readings[0].word
                meant = labels[tree.name].get((file, text.count("\n", 0, place.start) + 1, word))
                if meant != {"?"}:
                    words = meant if meant and word.lower() not in meant else set()
                    kind = "tree, known" if place.readings[0].traits & Trait.KNOWN else "tree"
                    for evidence in uses._replace(census=census), Evidence():
                        yield Example(kind, place, evidence, words)


def scores(place: Place) -> list:
    return [reading.score() for reading in place.readings]


def design(examples: list[Example], groups: tuple[str, ...]) -> tuple[np.ndarray, ...]:
    """Each correction's score and features, less those of the word as typed, and which is meant.

    The rescorers are linear, so running them with a unit vector for each weight gives the features.
    """
    weights = bundled().weights
    size = sum(len(getattr(weights, name)) for name in groups)
    # A weight of 0 has earned nothing, and stays out.
    units = iter(np.diag([float(w != 0) for name in groups for w in getattr(weights, name)]))
    probe = weights._replace(
        **{
            name: (group := getattr(weights, name))._make(next(units) for _ in group)
            for name in groups
        }
    )
    offsets = np.full((len(examples), READINGS), -np.inf)
    features, meant = np.zeros((*offsets.shape, size)), np.zeros(offsets.shape)
    for i, example in enumerate(examples):
        place = copy(example.place)
        place.readings = list(map(copy, place.readings))
        forms.keep_whole_words(place)
        forms.mark_apostrophes(place)
        typed, *before = scores(place)
        weigh(place, example.evidence, probe)
        own, *after = scores(place)
        n = len(before)
        offsets[i, :n] = np.array(before) - typed
        features[i, :n] = np.array(after) - own - offsets[i, :n, None]
        hits = [folded(reading.word) in example.meant for reading in place.readings[1:]]
        # If no reading is the intended word, the label still says that this one is wrong.
        meant[i, :n] = hits if any(hits) else bool(example.meant)
    return offsets, features, meant


def agreements(meant: np.ndarray, kinds: Kinds) -> np.ndarray:
    """P(the label | each correction is the truth)."""
    return np.where(meant.any(axis=1, keepdims=True), meant, 1 - np.array(kinds)[:, 1:2])


def predict(
    scores: np.ndarray, meant: np.ndarray, kinds: Kinds
) -> tuple[np.ndarray, np.ndarray, float]:
    """Each correction's posterior, each label's likelihood, and the log loss of all."""
    weight, _, excess = np.array(kinds).T
    odds = np.exp(np.minimum(scores + np.log(excess)[:, None], 60))
    shares = odds / (1 + odds.sum(axis=1, keepdims=True))
    likelihood = (shares * agreements(meant, kinds)).sum(axis=1)
    likelihood += ~meant.any(axis=1) * (1 - shares.sum(axis=1))
    return shares, likelihood[:, None], -weight @ np.log(likelihood + OUTLIERS)


def fit(
    offsets: np.ndarray, features: np.ndarray, meant: np.ndarray, kinds: Kinds, names: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """The weights and their standard errors, by Fisher scoring under normal priors about 0."""
    kinds = np.array(kinds)
    weight, agreement = kinds[:, 0], agreements(meant, kinds)
    precision = np.array([PRECISIONS.get(name, 1) for name in names])

    def evaluate(theta: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        shares, likelihood, loss = predict(offsets + features @ theta, meant, kinds)
        return shares, likelihood, loss + precision @ theta**2 / 2

    theta, gain = np.zeros(features.shape[2]), np.inf
    while gain > 0.001:
        shares, likelihood, loss = evaluate(theta)
        slopes = weight[:, None] * shares * (agreement - likelihood) / (likelihood + OUTLIERS)
        gradient = precision * theta - np.einsum("ij,ijk->k", slopes, features)
        means = np.einsum("ij,ijk->ik", shares, features)
        spread = (features * np.sqrt(weight[:, None] * shares)[:, :, None]).reshape(-1, len(theta))
        information = spread.T @ spread - (weight[:, None] * means).T @ means + np.diag(precision)
        step = np.linalg.solve(information, gradient)
        theta = min((theta - step * 2.0**k for k in range(-5, 2)), key=lambda t: evaluate(t)[2])
        gain = loss - evaluate(theta)[2]
    return theta, np.sqrt(np.diag(np.linalg.inv(information)))


def earnings(examples: list[Example], groups: tuple[str, ...], names: list[str]) -> np.ndarray:
    """The nats that each weight saves on each kind of text when fitted on the others, in all."""
    offsets, features, meant = design(examples, groups)
    kinds = np.array([KINDS[e.kind] for e in examples])
    folds, saved = np.array([e.kind for e in examples]), np.zeros(len(names))
    for fold in set(folds):
        rest, held = folds != fold, folds == fold
        losses = []
        for dropped in range(-1, len(names)):
            kept = np.arange(len(names)) != dropped
            theta, _ = fit(offsets[rest], features[rest] * kept, meant[rest], kinds[rest], names)
            losses.append(
                predict(offsets[held] + features[held] @ theta, meant[held], kinds[held])[2]
            )
        saved += np.array(losses[1:]) - losses[0]
    return saved


def gather(data: Path, cache: Path) -> list[Example]:
    """The places whose fate the fitted weights decide."""
    documents = planting.documents(random.Random(0))
    examples = [*sentences(data / "sentences"), *planted(documents, EN), *source_trees(cache)]
    return [e for e in examples if e.place.foreign < 0.3 and e.place.respaced < 1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with sentences/")
    parser.add_argument("--cache", type=Path, default=CACHE, help="of the source trees")
    parser.add_argument("--earnings", action="store_true", help="cross-validate each weight")
    options = parser.parse_args()
    examples = gather(options.data, options.cache)
    for known, groups in GROUPS.items():
        chosen = [e for e in examples if bool(e.place.readings[0].traits & Trait.KNOWN) == known]
        names = [
            (name, field) for name in groups for field in getattr(bundled().weights, name)._fields
        ]
        kinds, fields = [KINDS[e.kind] for e in chosen], [field for _, field in names]
        fitted = fit(*design(chosen, groups), kinds, fields)
        saved = earnings(chosen, groups, fields) if options.earnings else [None] * len(names)
        for (name, field), value, error, nats in zip(names, *fitted, saved, strict=True):
            remark = "" if nats is None else f", saves {nats:.1f} nats"
            print(f"{name}.{field} = {value:.2f}  # ± {error:.2f}{remark}", flush=True)


if __name__ == "__main__":
    main()
