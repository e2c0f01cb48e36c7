"""Calibrates the probabilities of a single word's suggestions, on the even-numbered lines."""

from pathlib import Path

from fitting.logit import Choice, fit_logit
from fitting.stages import required_sets
from likelier.spelling.engines import MAX_SUGGESTIONS
from likelier.spelling.engines.ngram import BEAM
from likelier.spelling.model import bundled

# What each set counts for. Learners' essays are the most like users' text.
SETS = {"toefl": 3.0, "twitter": 2.0, "wikipedia": 1.0, "birkbeck": 1.0, "norvig": 0.2}


def fit(data: Path) -> dict[str, float]:
    search, choices = bundled().search("learned"), []
    for name, pairs in required_sets(data / "words", *SETS).items():
        for typed, meant in pairs[::2]:
            words, _, costs = zip(*search.candidates(typed, MAX_SUGGESTIONS + 1, BEAM), strict=True)
            # The last reading stands for every word that is too far off to be found.
            features = [*((-cost, 0) for cost in costs), (0, -len(typed) - 3)]
            hits = [*(word == meant for word in words), meant not in words]
            choices.append(Choice(features, [0] * len(hits), hits, SETS[name] / len(pairs)))
    sharpness, wild = fit_logit(choices, precision=0)
    return {"english.lone.temperature": 1 / sharpness, "english.lone.wild": wild / sharpness}
