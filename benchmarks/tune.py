"""Fits the scalars of likelier/spelling/weights.py by coordinate search, and prints them.

It sees only the even-numbered lines of each set, so the odd ones show whether the gain is real.
"""

import argparse
import math
import re
from collections.abc import Callable
from pathlib import Path

from measures import Pairs, read_sets

from likelier.spelling import spans
from likelier.spelling.kernel.decoder import Decoder
from likelier.spelling.model import bundled
from likelier.spelling.weights import WEIGHTS

Weights = dict[str, float]
# Each weight that is fitted, with its first step.
WORD_STEPS = {
    "prior": 0.05, "lowered_name": 0.5, "edit_scale": 0.05, "edit_base": 0.4, "sound_scale": 0.05,
    "sound_base": 0.4, "blend": 0.1, "floor_one": 0.4, "floor_two": 0.4, "floor_far": 0.4,
    "floor_step": 0.2, "floor_distant": 0.4,
}  # fmt: skip
TEXT_STEPS = {
    "context": 0.1, "unigram": 0.03, "stray_capital": 0.7, "joined": 0.7, "letter_scale": 0.04,
    "novel": 0.8, "novel_opening": 0.8, "novel_name": 0.8, "formed": 1.0, "stem": 0.1,
    "attested": 0.6, "typo": 0.5, "real_word": 0.6, "real_scale": 0.15, "sloppiness": 1.0,
}  # fmt: skip
# What a word set counts for. Learners' essays are the most like users' text.
WORD_SETS = {"toefl": 3.0, "twitter": 2.0, "wikipedia": 1.0, "birkbeck": 1.0, "norvig": 0.2}
# How many fixed errors one broken word costs.
BREAKING = {"jfleg": 3.0, "ewt": 1.0}
BREAKING_CLEAN = 3.0


def word_gain(weights: Weights, sets: dict[str, Pairs]) -> float:
    """Mostly the log posterior of the intended word, which is smoother than accuracy."""
    search, gain = bundled().search("learned", weights=weights), 0.0
    for name, pairs in sets.items():
        for typed, meant in pairs:
            readings = search.candidates(typed, 6, 7)
            joints = {word: math.exp(readings[0][2] - cost) for word, _, cost in readings}
            share = joints.get(meant, 0) / sum(joints.values())
            hit = readings[0][0] == meant
            gain += WORD_SETS.get(name, 1) * (math.log(share + 0.01) + hit) / len(pairs)
    return gain


def text_gain(weights: Weights, sets: dict[str, Pairs]) -> float:
    """Errors fixed less words broken. A change that barely wins counts in part."""
    model, gain = bundled(), 0.0
    decoder = Decoder(model.search("learned", weights=weights), model.arrays)
    for name, pairs in sets.items():
        masked = spans.mask_each(typed for typed, _ in pairs)
        for i, start, end, [(word, share), *_], wrong in decoder.decode(masked):
            typed, meant = pairs[i]
            place = len(re.findall(r"\S\s", typed[:start]))
            before, after = typed.split()[place], meant.split()[place]
            got = (typed[:start] + word + typed[end:]).split()[place]
            sureness = max(0.0, min(1.0, math.log(share / (1 - wrong + 1e-12) + 1e-12)))
            if before == after:
                gain -= sureness * BREAKING.get(name, BREAKING_CLEAN)
            elif got == after:
                gain += sureness
    return gain


def climb(
    weights: Weights, steps: Weights, gain: Callable[[Weights], float], rounds: int
) -> Weights:
    best = gain(weights)
    for round_ in range(rounds):
        for name, first_step in steps.items():
            for step in (first_step / (1 + round_ // 2), -first_step / (1 + round_ // 2)):
                start = weights[name]
                while is_valid(trial := weights | {name: round(weights[name] + step, 3)}):
                    if (score := gain(trial)) <= best:
                        break
                    weights, best = trial, score
                if weights[name] != start:
                    break
    return weights


def is_valid(weights: Weights) -> bool:
    """The search's bounds hold only while more edits cost more."""
    return (
        0 < weights["blend"] <= 1
        and weights["unigram"] > 0
        and min(weights[name] for name in ("floor_step", "floor_distant", "sloppiness")) >= 0
        and 0 <= weights["floor_one"] <= weights["floor_two"] <= weights["floor_far"]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with words/ and sentences/")
    parser.add_argument("--only", choices=["words", "sentences"])
    parser.add_argument("--rounds", type=int, default=4)
    options = parser.parse_args()
    weights = dict(WEIGHTS)
    for part, steps, gain in ("words", WORD_STEPS, word_gain), ("sentences", TEXT_STEPS, text_gain):
        if options.only in (None, part):
            sets = {name: pairs[::2] for name, pairs in read_sets(options.data / part).items()}
            weights = climb(weights, steps, lambda w: gain(w, sets), options.rounds)  # noqa: B023
    for name, value in weights.items():
        if value != WEIGHTS[name]:
            print(f"{name}: {value}")


if __name__ == "__main__":
    main()
