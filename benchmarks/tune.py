"""Fits the kernel's weights by coordinate search, and prints them. See also calibrate.py.

It sees only the even-numbered lines of each set, so the odd ones show whether the gain is real.
"""

import argparse
import math
import random
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measures import Pairs, read_sets

from likelier.prose import spans
from likelier.spelling.kernel.decoder import Decoder
from likelier.spelling.model import bundled

Weights = dict[str, float]
WEIGHTS = bundled().weights.flat()
# Each weight that is fitted, with its first step.
WORD_STEPS = {
    "prior": 0.05, "lowered_name": 0.5, "edit_scale": 0.05, "sound_scale": 0.05,
    "sound_base": 0.4, "blend": 0.1, "further_edit": 0.3, "length": 0.4, "listed": 0.1,
}  # fmt: skip
TEXT_STEPS = {
    "context": 0.1, "unigram": 0.03, "letter_scale": 0.04, "novel": 0.8, "novel_opening": 0.8,
    "novel_name": 0.8, "formed": 1.0, "stem": 0.1, "attested": 0.6, "typo": 0.5, "real_slip": 0.6,
    "real_scale": 0.15, "letter_cap": 0.7, "name_scale": 0.05,
    "far_fetched": 0.15, "renamed": 1.0, "real_apostrophe": 0.6, "real_homophone": 0.6,
    "real_mix_up": 0.6, "least_mix_up": 0.8, "brevity": 0.4,
}  # fmt: skip
# What a word set counts for. Learners' essays are the most like users' text.
WORD_SETS = {"toefl": 3.0, "twitter": 2.0, "wikipedia": 1.0, "birkbeck": 1.0, "norvig": 0.2}
# How many fixed errors one broken word costs.
BREAKING = {"jfleg": 3.0, "ewt": 0.5}
BREAKING_CLEAN = 2.0
# The sets hold few slips of the finger, so some are planted. Fixing one counts for this much.
PLANTED = 0.25
KEYS = "qwertyuiop asdfghjkl zxcvbnm"


def grouped(weights: Weights, **changes: float) -> Any:
    return bundled().weights.changed(**weights | changes)


def word_gain(weights: Weights, sets: dict[str, Pairs]) -> float:
    """Mostly the log posterior of the intended word, which is smoother than accuracy."""
    # Every word here is a typo, so the sets say nothing of when to leave one alone.
    search, gain = (
        bundled().search("learned", weights=grouped(weights, alone=30, intolerance=0)),
        0.0,
    )
    for name, pairs in sets.items():
        for typed, meant in pairs:
            readings = search.candidates(typed, 6, 7)
            joints = {word: math.exp(readings[0][2] - cost) for word, _, cost in readings}
            share = joints.get(meant, 0) / sum(joints.values())
            hit = readings[0][0] == meant
            gain += WORD_SETS.get(name, 1) * (math.log(share + 0.01) + 3 * hit) / len(pairs)
    return gain


def text_gain(weights: Weights, sets: dict[str, Pairs]) -> float:
    """Errors fixed less words broken, each by the posterior of its change, which is smooth."""
    model, gain = bundled(), 0.0
    decoder = Decoder(
        model.search("learned", weights=grouped(weights, threshold=0.05)), model.arrays
    )
    for name, pairs in sets.items():
        masked = spans.mask_each(typed for typed, _ in pairs)
        for i, doubt in ((i, p) for i, row in decoder.decode(masked)[0].items() for p in row):
            (typed, meant), start, end = pairs[i], doubt.start, doubt.end
            own, *shares = doubt.posteriors()
            readings = list(zip((r.word for r in doubt.readings[1:]), shares, strict=True))
            place = len(re.findall(r"\S\s", typed[:start]))
            before, after = typed.split()[place], meant.split()[place]
            # Squaring the posteriors brings them closer to the decision that they lead to.
            total = own**2 + sum(share**2 for _, share in readings)
            for word, share in readings:
                if before == after:
                    is_fault = name != "planted" and not is_listed_typo(typed[start:end])
                    gain -= is_fault * share**2 / total * BREAKING.get(name, BREAKING_CLEAN)
                elif (typed[:start] + word + typed[end:]).split()[place] == after:
                    gain += share**2 / total * (PLANTED if name == "planted" else 1)
    return gain


def planted(pairs: Pairs) -> Pairs:
    """The intended lines, each with a slip in one word that is no name."""
    rng, slipped = random.Random(0), []
    for _, meant in pairs:
        if words := list(re.finditer(r"^[A-Z][a-z]{2,}(?= [a-z])|(?<= )[a-z]{3,}(?= )", meant)):
            word = rng.choice([words[0], *words])
            at = rng.randrange(word.start() + 1, word.end() - 1)
            a, b = meant[at : at + 2]
            key = KEYS.index(a)
            near = rng.choice(KEYS[max(key - 1, 0) : key + 2].replace(" ", "").replace(a, ""))
            slip = rng.choice([b, b + a, near + b, a + near + b])
            if meant[:at] + slip != meant[: at + 2]:
                slipped.append((meant[:at] + slip + meant[at + 2 :], meant))
    return slipped


def is_listed_typo(word: str) -> bool:
    """The sets leave some misspellings unmarked, and fixing those is no fault."""
    model = bundled()
    entry, starts = model.lexicon.number(word), model.arrays["rival_starts"]
    return word.islower() and entry >= model.lexicon.known and starts[entry + 1] > starts[entry]


def is_valid(weights: Weights) -> bool:
    positive = ("unigram", "blend", "listed", "far_fetched", "renamed", "brevity")
    return weights["blend"] <= 1 and min(weights[name] for name in positive) > 0


def climb(
    weights: Weights,
    steps: Weights,
    gain: Callable[[Weights], float],
    rounds: int,
    is_valid: Callable[[Weights], bool] = is_valid,
) -> Weights:
    best = gain(weights)
    for round_ in range(rounds):
        before = weights
        for name, first_step in steps.items():
            for step in (first_step / (1 + round_ // 2), -first_step / (1 + round_ // 2)):
                start = weights[name]
                while is_valid(trial := weights | {name: round(weights[name] + step, 3)}):
                    if (score := gain(trial)) <= best:
                        break
                    weights, best = trial, score
                if weights[name] != start:
                    break
        # Weights that can only move together do so here, as in Hooke and Jeeves's method.
        stride = {name: weights[name] - before[name] for name in steps}
        while is_valid(
            trial := weights | {n: round(weights[n] + d / 2, 3) for n, d in stride.items()}
        ):
            if (score := gain(trial)) <= best:
                break
            weights, best = trial, score
    return weights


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
            if part == "sentences":
                sets["planted"] = planted(sets["ewt"][::2])
            weights = climb(weights, steps, lambda w: gain(w, sets), options.rounds)  # noqa: B023
    for name, value in weights.items():
        if value != WEIGHTS[name]:
            print(f"{name}: {value}")


if __name__ == "__main__":
    main()
