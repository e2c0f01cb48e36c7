"""Fits the weights of the neural priors by maximum likelihood, and prints them.

    python benchmarks/fit_neural.py DATA [--cache FOLDER]

English sees half of the sentences of jfleg and ewt, and some of the text of planting.py. Chinese
sees a third of DATA/chinese/sighan-train.tsv.
"""

import argparse
import random
from collections.abc import Iterator
from copy import copy
from pathlib import Path

import numpy as np
import planting
from calibrate import KINDS, Example, Kind, fit, intended, planted
from measures import Pairs, is_fitted, read_sets
from trees import CACHE

from likelier import Corrector
from likelier.prose.spans import mask_each
from likelier.spelling.engines.neural import chinese
from likelier.spelling.engines.neural.characters import Likeness, alike
from likelier.spelling.engines.neural.words import Clues, NeuralReading
from likelier.spelling.evidence import Evidence
from likelier.spelling.language import folded
from likelier.spelling.lattice import Trait
from likelier.spelling.model import bundled
from likelier.spelling.rescoring import weigh

THINNING = 3  # one in so many of ewt's right sentences stands for them all
PLANTED_LINES = {"prose": 250, "titles": 500, "phrases": 1500}
NEURAL_KINDS = {
    "jfleg": KINDS["jfleg"]._replace(weight=1),
    "ewt": KINDS["ewt"]._replace(weight=1),
    "ewt, right": KINDS["ewt"]._replace(weight=THINNING),
    **{kind: KINDS[kind]._replace(weight=1) for kind in PLANTED_LINES},
}
SIGHAN = Kind(1, 0.98, 2)  # each of its sentences has an error
# The clues that earned nothing on the other sentences.
UNUSED = {True: {"typed_pieces"}, False: {"glance", "mix_up", "apostrophe", "typos"}}
CAUTION = 0.8  # nats against changing a known word, which keep jfleg's broken words under 0.2%

# A place: its kind, and for each correction its log odds so far, its clues, and if it was meant.
Row = tuple[Kind, list[tuple[float, tuple[float, ...], bool]]]


def sentences(en: Corrector, kind: str, pairs: Pairs) -> Iterator[Example]:
    found, _ = en._engine.decode(mask_each(typed for typed, _ in pairs))
    for number, places in found.items():
        yield from (Example(kind, p, Evidence(), intended(p, *pairs[number])) for p in places)


def documents(cache: Path) -> Iterator[tuple[str, planting.Planted]]:
    """Short ones, until each kind has its share of lines."""
    left = dict(PLANTED_LINES)
    for kind, (text, meant) in planting.documents(random.Random(0), cache):
        if left.get(kind, 0) > 0 and text.count("\n") < 100:
            left[kind] -= text.count("\n") + 1
            yield kind, (text, meant)


def english_examples(data: Path, cache: Path) -> list[Example]:
    en, sets = Corrector.load().with_neural(), read_sets(data / "sentences")
    jfleg, ewt = (list(filter(is_fitted, sets[name])) for name in ("jfleg", "ewt"))
    examples = [
        *sentences(en, "jfleg", jfleg),
        *sentences(en, "ewt", [(a, b) for a, b in ewt if a != b]),
        *sentences(en, "ewt, right", [(a, b) for a, b in ewt if a == b][::THINNING]),
        *planted(documents(cache), en),
    ]
    asked = (e for e in examples if isinstance(e.place.readings[1], NeuralReading))
    return [e for e in asked if e.place.foreign < 0.3 and e.place.respaced < 1]


def is_known(example: Example) -> bool:
    return bool(example.place.readings[0].traits & Trait.KNOWN)


def english_row(example: Example) -> Row:
    place, model = copy(example.place), bundled()
    typed, *others = place.readings = list(map(copy, place.readings))
    weigh(place, example.evidence, model.weights)
    known = is_known(example)
    used = np.array([name not in UNUSED[known] for name in Clues._fields])
    hits = [folded(reading.word) in example.meant for reading in others]
    return NEURAL_KINDS[example.kind], [
        (
            reading.score() - reading.neural - typed.score() + CAUTION * known,
            tuple(reading.clues * used),
            hit if any(hits) else bool(example.meant),
        )
        for reading, hit in zip(others, hits, strict=True)
    ]


def chinese_rows(pairs: Pairs, kind: Kind) -> Iterator[Row]:
    prior = Corrector.load("zh")._engine.prior
    lines = [prior.line(typed) for typed, _ in pairs]
    truths = {id(line): meant for line, (_, meant) in zip(lines, pairs, strict=True)}
    for line, at, glances, fits in prior.suspects([(line, list(line.positions)) for line in lines]):
        typed, truth = line.text[at], truths[id(line)]
        beside = slice(max(at - 1, 0), at + 2)
        # Beside an error, a character is read again once that is corrected.
        if truth[at] in glances or line.text[beside] == truth[beside]:
            likeness, counts = alike(typed), chinese.log_uses
            clues = {
                c: (1, *likeness[c][:-1], counts(typed), counts(c), glance, fits[c], fits[typed])
                for c, glance in glances.items()
            }
            yield (
                kind,
                [(chinese.OUTLINE * likeness[c].outline, clues[c], c == truth[at]) for c in clues],
            )


def fitted(rows: list[Row], names: list[str]) -> tuple[np.ndarray, np.ndarray]:
    offsets = np.full((len(rows), max(len(readings) for _, readings in rows)), -np.inf)
    features, meant = np.zeros((*offsets.shape, len(names))), np.zeros(offsets.shape)
    for i, (_, readings) in enumerate(rows):
        for table, column in zip(
            (offsets, features, meant), zip(*readings, strict=True), strict=True
        ):
            table[i, : len(readings)] = column
    return fit(offsets, features, meant, [kind for kind, _ in rows], names)


def show(title: str, rows: list[Row], names: list[str]) -> None:
    for name, value, error in zip(names, *fitted(rows, names), strict=True):
        print(f"{title}.{name} = {value:.2f}  # ± {error:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with sentences/ and chinese/")
    parser.add_argument("--cache", type=Path, default=CACHE, help="of the planted text")
    options = parser.parse_args()
    examples = english_examples(options.data, options.cache)
    for title, known in ("KNOWN", True), ("UNKNOWN", False):
        show(title, [english_row(e) for e in examples if is_known(e) == known], [*Clues._fields])
    pairs = list(dict.fromkeys(read_sets(options.data / "chinese")["sighan-train"]))[::3]
    names = ["bias", *Likeness._fields[:-1], "typed_uses", "uses", *chinese.Context._fields]
    show("CHINESE", list(chinese_rows(pairs, SIGHAN)), names)


if __name__ == "__main__":
    main()
