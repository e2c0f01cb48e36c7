"""What the masked language model adds in English, on half of jfleg and ewt and on planted typos."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from measures import Pairs, is_fitted

from fitting import planting
from fitting.labels import Kind, intended, labelled_choice, weigh
from fitting.logit import Choice, fit_logit
from fitting.stages import keys, required_sets
from likelier import Corrector
from likelier.prose.spans import mask_each
from likelier.spelling.evidence import Evidence, count_uses
from likelier.spelling.language import folded
from likelier.spelling.lattice import Place, Trait
from likelier.spelling.model.weights import NeuralWeights

JFLEG, EWT = Kind(1, 0.98), Kind(1, 0.75)
THINNING = 3  # one in so many of ewt's right sentences stands for them all
PLANTED = {"prose": Kind(1, 0.6), "titles": Kind(1, 0.8, 3), "phrases": Kind(1, 0.93)}
PLANTED_LINES = {"prose": 250, "titles": 500, "phrases": 1500}
LISTED_TYPO = Trait.LISTED | Trait.PLAIN_TYPO
# Each group, with the features that earned nothing on the other sentences. Those stay at 0.
UNUSED = {
    "neural_known": {"typed_tokens"},
    "neural_unknown": {"logit", "mix_up", "apostrophe", "typos"},
}
CAUTION = 0.8  # nats against changing a known word, which keep jfleg's broken words under 0.2%


class Example(NamedTuple):
    kind: Kind
    place: Place
    evidence: Evidence
    meant: str | None  # in lower case, if the word is marked as wrong

    @property
    def group(self) -> str:
        return "neural_known" if self.place.readings[0].traits & Trait.KNOWN else "neural_unknown"


def fit(data: Path) -> dict[str, float]:
    examples, fitted = gather(data), {}
    for group, unused in UNUSED.items():
        names = [name for name in NeuralWeights._fields if name not in unused]
        choices = (_choice(example, names) for example in examples if example.group == group)
        values = fit_logit(choices, precisions(names))
        fitted |= zip(keys(f"english.{group}", names), values, strict=True)
    return fitted


def precisions(names: list[str]) -> list[float]:
    """Of the normal priors. A bias is all but free."""
    return [0.001 if name.endswith("bias") else 1 for name in names]


def gather(data: Path) -> list[Example]:
    """The words that the network was asked about, and whose fate no other hypothesis decides."""
    sets = required_sets(data / "sentences", "jfleg", "ewt")
    jfleg, ewt = (list(filter(is_fitted, pairs)) for pairs in sets.values())
    en, right = Corrector.load().with_neural(), [(a, b) for a, b in ewt if a == b]
    examples = [
        *_sentences(en, JFLEG, jfleg),
        *_sentences(en, EWT, [(a, b) for a, b in ewt if a != b]),
        *_sentences(en, EWT._replace(weight=THINNING), right[::THINNING]),
        *_planted(en),
    ]
    asked = (e for e in examples if e.place.readings[1].features)
    return [e for e in asked if e.place.foreign < 0.3 and e.place.respaced < 1]


def _sentences(en: Corrector, kind: Kind, pairs: Pairs) -> Iterator[Example]:
    found, _ = en._engine.decode(mask_each(typed for typed, _ in pairs))
    for number, places in found.items():
        yield from (Example(kind, p, Evidence(), intended(p, *pairs[number])) for p in places)


def _planted(en: Corrector) -> Iterator[Example]:
    """Short documents until each kind has its lines, with their evidence and without."""
    left = dict(PLANTED_LINES)
    for name, (text, meant) in planting.documents(random.Random(0)):
        if left.get(name, 0) <= 0 or text.count("\n") >= 100:
            continue
        left[name] -= text.count("\n") + 1
        places, census = en.lattice(text)
        evidence = count_uses(places, [text])._replace(census=census)
        for place in places:
            typed, word = place.readings[0], meant.get(place.start)
            # A long listed typo that nobody planted is one of the text's own.
            if word or len(typed.word) < 5 or typed.traits & LISTED_TYPO != LISTED_TYPO:
                yield from (Example(PLANTED[name], place, e, word) for e in (evidence, Evidence()))


def _choice(example: Example, names: list[str]) -> Choice:
    weigh(place := example.place.copy(), example.evidence)
    typed, *others = place.readings
    caution = CAUTION * (example.group == "neural_known")
    hits = [folded(reading.word) == example.meant for reading in others]
    return labelled_choice(
        example.kind,
        [[getattr(reading.features, name) for name in names] for reading in others],
        [reading.score() - reading.neural - typed.score() + caution for reading in others],
        # If no reading is the intended word, the label still says that this one is wrong.
        hits if any(hits) else [example.meant is not None] * len(others),
    )
