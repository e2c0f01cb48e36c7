"""The screen and the judgement of Chinese, on half of law and a quarter of SIGHAN's training set.

Neither set has a doubled or a missing character, so those are planted in their right sentences.
"""

import random
from collections.abc import Iterator
from pathlib import Path

from language_sets import is_fitted
from measures import Pairs

from fitting.labels import Kind as TextKind
from fitting.labels import labelled_choice
from fitting.logit import Choice, fit_logit
from fitting.stages import keys, required_sets
from likelier import Corrector
from likelier.spelling.engines.neural import chinese
from likelier.spelling.engines.neural.characters import Likeness, characters
from likelier.spelling.engines.neural.fits import Fits, fits_of
from likelier.spelling.engines.neural.lexicon import lexicon
from likelier.spelling.engines.neural.slips import Gain, Kind, Slip

LAW, ESSAYS, PLANTED = TextKind(1, 0.97), TextKind(0.4, 0.97), TextKind(0.2, 0.97)
SCREEN = [*Kind._fields, *Likeness._fields, *Gain._fields]
FITS = [f"fit_{name}" for name in Fits._fields]
PRECISION, FREE = 1.0, 0.01  # the second for each kind's own rate
THINNING = 2  # right sentences for each planted slip of a kind

Example = tuple[TextKind, str, str, list[Slip]]


def fit(data: Path) -> dict[str, float]:
    sighan, law = required_sets(data / "chinese", "sighan-train", "law").values()
    prior = Corrector.load("zh")._engine.prior
    examples = [
        example
        for kind, pairs in ((ESSAYS, sighan[::2]), (LAW, law))
        for example in _examples(prior, kind, [pair for pair in pairs if is_fitted(pair[1])])
    ]
    choices = (
        _choice(kind, typed, meant, group, [()] * len(group))
        for kind, typed, meant, slips in examples
        for group in chinese.by_span(slips)
    )
    screen = dict(zip(SCREEN, _fitted(choices, SCREEN), strict=True))
    weights = chinese.SlipWeights.from_json({name: round(w, 2) for name, w in screen.items()})
    lines = [
        (*example, chinese.doubts_of(slips, weights, chinese.FINE_SCREEN))
        for *example, slips in examples
    ]
    groups = [(line[1], [g for d in line[3] for g in chinese.by_span(d)]) for line in lines]
    fits = fits_of(prior.network, groups)
    choices = (
        _choice(kind, typed, meant, doubt, [fits[slip] for slip in doubt])
        for kind, typed, meant, doubts in lines
        for doubt in doubts
    )
    values = [*screen.values(), *_fitted(choices, SCREEN + FITS)]
    names = [*keys("chinese.screen", SCREEN), *keys("chinese.slip", SCREEN + FITS)]
    return dict(zip(names, values, strict=True))


def _fitted(choices: Iterator[Choice | None], names: list[str]) -> list[float]:
    precision = [FREE if name in Kind._fields[:4] else PRECISION for name in names]
    return list(fit_logit(filter(None, choices), precision))


def _examples(prior: chinese.CharacterPrior, kind: TextKind, pairs: Pairs) -> Iterator[Example]:
    """The slips of each sentence and of its correction, and those where one is planted."""
    rights, chance = list(dict.fromkeys(meant for _, meant in pairs)), random.Random(1)
    for typed, meant in dict.fromkeys([*pairs, *zip(rights, rights, strict=True)]):
        line = prior.line(typed)
        yield kind, typed, meant, chinese.slips_in(line, line.free)
    for meant in rights[::THINNING]:
        doubled = [at for at, character in enumerate(meant) if character in characters()]
        inside = [
            at
            for start in range(len(meant) - 3)
            for end in (start + 3, start + 4)
            if meant[start:end] in lexicon().costs
            for at in range(start, end)
        ]
        for spots, copies in (doubled, 2), (inside, 0):
            for at in chance.sample(spots, min(len(spots), 1)):
                line = prior.line(meant[:at] + meant[at] * copies + meant[at + 1 :])
                near = line.free.intersection(range(at - 3, at + 2))
                yield PLANTED, line.text, meant, chinese.slips_in(line, near)


def _choice(
    kind: TextKind, typed: str, meant: str, slips: list[Slip], fits: list[tuple[float, ...]]
) -> Choice | None:
    """Beside an error that no slip mends, a span is read again once that is corrected."""
    if kind is PLANTED:
        hits = [typed[: s.start] + s.meant + typed[s.end :] == meant for s in slips]
    else:
        hits = [meant[s.start : s.end] == s.meant for s in slips]
    beside = slice(max(slips[0].start - 1, 0), slips[0].end + 1)
    if not any(hits) and (kind is PLANTED or typed[beside] != meant[beside]) and not fits[0]:
        return None
    rows = [(*s.kind, *s.likeness, *s.gain, *f) for s, f in zip(slips, fits, strict=True)]
    return labelled_choice(kind, rows, [0] * len(rows), hits)
