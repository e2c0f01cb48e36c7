"""Fits the segmenter's weights by coordinate search, and prints those that moved.

It sees only the even-numbered lines of each set, so the odd ones show whether the gain is real.
Its clean text includes the package descriptions of planting.py, which are full of names.
"""

import argparse
import re
from pathlib import Path

from measures import read_sets
from planting import descriptions, keywords
from spaces import Mender, by_line, changed, f1, phrases, slips
from tune import Weights, climb

from likelier.spelling.model import bundled
from likelier.spelling.segment import COSTS, STATES, segmenter

START = COSTS._asdict() | {
    f"{name}.{cost}": getattr(state, cost)
    for name, state in STATES.items()
    for cost in ("opening", "entering")
}
# The first step is 1, except for powers and for what is paid by the letter.
STEPS = dict.fromkeys(START, 1.0)
STEPS |= dict.fromkeys(["prior", "context", "novel_letters", "name_letters"], 0.05)
STEPS |= dict.fromkeys(["upper_letter", "long_letter", "camel_letter", "verbatim_letter"], 0.25)
# The sets say nothing of these, or only their differences count.
for name in "personal", "contraction", "tagged", "usual_share", "usual_cells", "clean.opening":
    del STEPS[name]
# What a point of F1 counts for. Text without spaces has many times as many to get right.
WORTH = {"acl": 1, "wiki": 5, "phrases": 1.5, "slips": 0.5}
BREAKING = 0.06  # points for each clean word that changes
INERTIA = 0.03  # points for each step from the start
CAUTION = 2  # nats; a clean line is dropped if it stays even with damage this much likelier


def mender(weights: Weights) -> Mender:
    costs = COSTS._make(weights[name] for name in COSTS._fields)
    states = {
        name: state._replace(
            opening=weights[f"{name}.opening"], entering=weights[f"{name}.entering"]
        )
        for name, state in STATES.items()
    }
    stream = segmenter(bundled().search("learned"), "en", costs, states)
    return lambda text: "".join(stream([text]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with spaces/ and sentences/")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    sets = {name: pairs[::2] for name, pairs in read_sets(options.data / "spaces").items()}
    sentences = read_sets(options.data / "sentences")
    web = [meant for _, meant in sentences["ewt"][::2]]
    clean = [meant for pairs in sentences.values() for _, meant in pairs[::2]]
    clean = [line for line in clean if not re.search(r" [,.;:!?']", line)]  # those are not clean
    clean += [meant for _, meant in sets["wiki"]]
    clean += map(keywords, descriptions()[1][::40])
    sets |= {"phrases": phrases(web[::4]), "slips": slips(web[::14])}
    damaged = [name for name in START if "." in name and not name.startswith(("clean", "verbatim"))]
    eager = mender(START | {name: START[name] - CAUTION for name in damaged})
    clean = [line for line in dict.fromkeys(clean) if eager(line) != line]

    def gain(weights: Weights) -> float:
        mend = mender(weights)
        points = -BREAKING * changed(clean, by_line(mend, clean))
        for name, pairs in sets.items():
            points += WORTH[name] * f1(pairs, by_line(mend, [typed for typed, _ in pairs]))
        return points - INERTIA * sum(
            abs(weights[n] - START[n]) / step for n, step in STEPS.items()
        )

    for name, value in climb(START, STEPS, gain, options.rounds, lambda _: True).items():
        if value != START[name]:
            print(f"{name}: {value}")


if __name__ == "__main__":
    main()
