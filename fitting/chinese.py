"""The channel and context of Chinese, on a third of SIGHAN's training sentences."""

from collections.abc import Iterator
from pathlib import Path

from measures import Pairs

from fitting.labels import Kind, labelled_choice
from fitting.logit import Choice, fit_logit
from fitting.neural import precisions
from fitting.stages import keys, required_sets
from likelier import Corrector
from likelier.spelling.engines.neural.characters import Likeness, alike
from likelier.spelling.engines.neural.chinese import CHANNEL, Context, log_uses

SIGHAN = Kind(1, 0.98, 2)  # each of its sentences has an error
THINNING = 3
# These learners seldom mistake a shape, so the weight of an outline is set by hand.
LIKENESSES = [name for name in Likeness._fields if name != "outline"]
KEYS = [
    *keys("chinese.channel", ["bias", *LIKENESSES, "typed_uses", "uses"]),
    *keys("chinese.context", Context._fields),
]


def fit(data: Path) -> dict[str, float]:
    (pairs,) = required_sets(data / "chinese", "sighan-train").values()
    fitted = fit_logit(choices(list(dict.fromkeys(pairs))[::THINNING]), precisions(KEYS))
    return dict(zip(KEYS, fitted, strict=True))


def choices(pairs: Pairs) -> Iterator[Choice]:
    prior = Corrector.load("zh")._engine.prior
    lines = [prior.line(typed) for typed, _ in pairs]
    truths = {id(line): meant for line, (_, meant) in zip(lines, pairs, strict=True)}
    for line, at, logits, fits in prior.suspects([(line, list(line.positions)) for line in lines]):
        typed, truth = line.text[at], truths[id(line)]
        beside = slice(max(at - 1, 0), at + 2)
        # Beside an error, a character is read again once that is corrected.
        if truth[at] in logits or line.text[beside] == truth[beside]:
            likeness = alike(typed)
            features = [
                (
                    1,
                    *(getattr(likeness[meant], name) for name in LIKENESSES),
                    *(log_uses(typed), log_uses(meant)),
                    *(logit, fits[meant], fits[typed]),
                )
                for meant, logit in logits.items()
            ]
            offsets = [CHANNEL.likeness.outline * likeness[meant].outline for meant in logits]
            hits = [meant == truth[at] for meant in logits]
            yield labelled_choice(SIGHAN, features, offsets, hits)
