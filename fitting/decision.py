"""The rescorers' weights for English, by maximum likelihood on all of fitting/examples.py.

It also writes pairs.tsv: how much likelier than the rest of the model expects each common word is
typed for a rival, in all and after a given word.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from fitting.examples import KINDS, Example, gather
from fitting.labels import labelled_choice
from fitting.logit import Choice, fit_logit
from likelier.spelling.language import ENGLISH, folded
from likelier.spelling.lattice import Place, Reading, Trait
from likelier.spelling.model.weight_files import PAIRS
from likelier.spelling.model.weights import ENGLISH_WEIGHTS
from likelier.spelling.rescoring import forms
from likelier.spelling.rescoring.known import after_word, pair_of
from likelier.spelling.rescoring.rescorer import Rescorer
from likelier.spelling.rescoring.usage import Usage

GROUPS = {
    False: ("unknown_rate", "unknown", "unknown_phrases"),
    True: ("known_rate", "known", "known_phrases"),
}
# Of the normal priors; 1 for the rest. A base rate is free, and recurrence counts for much.
PRECISIONS = {"base": 0.001, "sentences": 0.05, "names": 0.05}
SNIPPETS = 0.01  # that of how much denser in typos a snippet is than its file
PAIR_PRECISIONS = 1.5, 0.4  # a pair's offset varies less than what its neighbour adds
FEWEST_USES, LEAST_OFFSET = 6, 0.3
UNUSED = "unknown_phrases.rarer", "known_phrases.rarer"  # they earn nothing
# Set by hand. A well-kept project has fewer typos in its names, and fewer wrong real words, than
# the fitted text. Known mix-ups are exempt, and so are endings, of which few are found.
CAUTION = {
    "unknown.names": 0.7,
    "unknown.sentences": 0.2,
    "known_rate.base": -0.8,
    "known.mix_up": 1,
    "known.number": 0.6,
    "known.tense": 0.6,
    "known.derivation": 0.6,
}

Pair = tuple[str, str]
Keys = list[tuple[Pair, Pair]]  # of each correction in pairs.tsv: alone, and after its neighbour


def probe(name: str) -> Rescorer:
    """With one weight at 1 and the rest at 0, a score's change is that weight's feature."""
    groups = {
        key: group._make(f"{key}.{field}" == name for field in group._fields)
        for key, group in ENGLISH_WEIGHTS._asdict().items()
        if any(key in keys for keys in GROUPS.values())
    }
    return Rescorer(ENGLISH_WEIGHTS._replace(**groups), ENGLISH)


def scores(place: Place, usage: Usage, rescorer: Rescorer) -> list[float]:
    rescorer.weigh(weighed := place.copy(), usage)
    return list(map(Reading.score, weighed.readings))


def choice(example: Example, probes: Sequence[Rescorer]) -> tuple[Choice, Keys]:
    """An example's readings. The last feature is whether it is a snippet."""
    place, usage = example.place.copy(), Usage(example.evidence)
    forms.keep_whole_words(place)
    forms.mark_apostrophes(place)
    typed, *others = place.readings
    offsets = [reading.score() - typed.score() for reading in others]
    probed = np.array([scores(place, usage, each) for each in probes])
    changes = probed[:, 1:] - probed[:, :1] - offsets
    features = [np.append(change, example.source == "history") for change in changes.T]
    hits = [folded(reading.word) in example.meant for reading in others]
    kind = KINDS[example.source]
    return labelled_choice(
        kind._replace(weight=kind.weight * example.share),
        features,
        offsets,
        # If no reading is the intended word, the label still says that this one is wrong.
        hits if any(hits) else [bool(example.meant)] * len(others),
    ), [(pair := pair_of(typed, reading), after_word(place, pair)) for reading in others]


def is_decided_by_weights(example: Example) -> bool:
    place = example.place
    return place.foreign < 0.3 and place.respaced < 1 and not place.is_pair


def fit_group(
    examples: Sequence[Example], known: bool
) -> tuple[dict[str, float], dict[Pair, float]]:
    """The weights for known or unknown words, and the offsets of pairs of known ones."""
    names = [
        f"{group}.{field}"
        for group in GROUPS[known]
        for field in getattr(ENGLISH_WEIGHTS, group)._fields
        if f"{group}.{field}" not in (*UNUSED, "known.pair")
    ]
    probes = list(map(probe, names))
    rows = [
        choice(example, probes)
        for example in filter(is_decided_by_weights, examples)
        if bool(example.place.readings[0].traits & Trait.KNOWN) == known
    ]
    precisions = [*(PRECISIONS.get(name.partition(".")[2], 1) for name in names), SNIPPETS]
    values, offsets = fit_logit((row for row, _ in rows), precisions), {}
    if known:
        for level in 0, 1:
            offsets |= fit_offsets(shifted(rows, offsets), values, level)
        values = fit_logit((row for row, _ in shifted(rows, offsets)), precisions, values)
    fitted = dict(zip(names, values[:-1], strict=True))
    return {name: value + CAUTION.get(name, 0) for name, value in fitted.items()}, offsets


def shifted(
    rows: Iterable[tuple[Choice, Keys]], offsets: dict[Pair, float]
) -> Iterator[tuple[Choice, Keys]]:
    for row, keys in rows:
        shifts = [0, *(sum(offsets.get(pair, 0) for pair in pairs) for pairs in keys)]
        yield row._replace(offsets=np.add(row.offsets, shifts)), keys


def fit_offsets(
    rows: Iterable[tuple[Choice, Keys]], values: np.ndarray, level: int
) -> dict[Pair, float]:
    """The offset of each common key of one level, with all else held fixed."""
    choices = defaultdict(list)
    for row, keys in rows:
        alone = np.eye(len(keys) + 1)[:, 1:2]  # the likeliest rival is the first
        scores = np.dot(row.features, values) + row.offsets
        choices[keys[0][level]].append(row._replace(features=alone, offsets=scores))
    offsets = {
        pair: round(fit_logit(rows, PAIR_PRECISIONS[level])[0], 1)
        for pair, rows in sorted(choices.items())
        if len(rows) >= FEWEST_USES and (not level or (pair[0][0] != " " and pair[1][0] == "-"))
    }
    return {pair: offset for pair, offset in offsets.items() if abs(offset) >= LEAST_OFFSET}


def write_pairs(offsets: dict[Pair, float]) -> None:
    rows = (f"{typed}\t{meant}\t{offset:.1f}\n" for (typed, meant), offset in offsets.items())
    PAIRS.write_text("".join(rows), "utf-8", newline="\n")


def fit(data: Path) -> dict[str, float]:
    examples = gather(data)
    (unknown, _), (known, offsets) = (fit_group(examples, known) for known in GROUPS)
    write_pairs(offsets)
    unused = dict.fromkeys(UNUSED, 0.0)
    return {f"english.{name}": value for name, value in (unknown | known | unused).items()}
