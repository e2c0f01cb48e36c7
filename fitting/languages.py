"""The weights of every model from a Hunspell dictionary, on half of the typos and sentences.

Half of The Debian Administrator's Handbook, in the same languages, shows what terms look like.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from language_sets import clean_sentences, is_fitted, misspaced, planted, translated_sentences
from measures import Pairs
from trees import CACHE, Tree, debian, fetch

from fitting.logit import Choice, fit_logit
from fitting.stages import keys, required_sets
from likelier import Corrector
from likelier.spelling.engines.hunspell.engine import HunspellEngine
from likelier.spelling.model.weights import MeantWeights, SlipWeights, TypedWeights

# Each language's package and version in Debian 12, and its sets of typos.
LANGUAGES = {
    "de": ("hunspell-de-de", "20161207-11", ["de-merlin-words", "de-words"]),
    "es": ("hunspell-es", "1:7.5.0-1", ["es-words"]),
    "fr": ("hunspell-fr-classical", "1:7.0-1", ["fr-words"]),
    "ru": ("hunspell-ru", "1:7.5.0-1", ["ru-words"]),
}
# The other sets inherit these groups, though English itself has no use for them.
KEYS = [
    *keys("english.typed", TypedWeights._fields),
    *keys("english.meant", MeantWeights._fields),
    *keys("english.slip", SlipWeights._fields),
]
TYPO_RATE = 0.02  # the planted typos weigh as if there were this many for each clean word
MISSED = 0.06  # edited sentences have typos too, at this share of that rate
RUN_ONS = 0.05  # missing spaces for each typo; the lists leave them out
TECHNICAL = 0.1  # the weight of a refused word of the handbook, which counts once
# No text has personal words, and too few have enclitics that the dictionary lacks.
BY_HAND = "english.typed.personal_stem", "english.typed.enclitic"
PRECISION = 0.5
# Nats for the word as typed. Most are for a word that may be borrowed, or formed with an ending:
# the lists of typos have many of both, and edited text has few. A capital elsewhere than at the
# start of a sentence raises the stakes already.
CAUTION = {
    "english.typed.base": -0.55,
    "english.typed.opening": -0.4,
    "english.typed.capital": -0.7,
    "english.typed.english": 1,
    "english.typed.borrowed": 0.25,
    "english.typed.borrowed_lead": 0.2,
    "english.meant.english": -2.5,
    "english.slip.inflection": -0.3,
    "english.slip.enclitic": -2,
    "english.slip.bare": 0.5,  # an accent that is added wrongly does the least harm
}


def fit(data: Path) -> dict[str, float]:
    choices, folder = [], data / "languages"
    for language, (package, version, names) in LANGUAGES.items():
        pairs = [pair for pairs in required_sets(folder, *names).values() for pair in pairs]
        clean = list(filter(is_fitted, clean_sentences(folder, language)))
        tree = Tree(package, "fit", language, "spelling", debian, package, version)
        os.environ["DICPATH"] = str(fetch(tree, CACHE) / "hunspell")
        engine = Corrector.load(language)._engine
        choices += _gather(engine, [pair for pair in pairs if is_fitted(pair[1])], clean)
        choices += _terms(engine, translated_sentences(f"{language}-{language.upper()}"))
    precision = [1e-6 if key == "english.typed.base" else PRECISION for key in KEYS]
    fitted = zip(KEYS, fit_logit(choices, precision), strict=True)
    return {key: value + CAUTION.get(key, 0) for key, value in fitted if key not in BY_HAND}


def _gather(engine: HunspellEngine, pairs: Pairs, clean: list[str]) -> Iterator[Choice]:
    for sentence in clean:
        yield from _choices(engine, sentence, sentence, 1)
    weight = TYPO_RATE * len(" ".join(clean).split()) / len(pairs)
    # Lists keep the capital that opened a sentence, so such a typo is planted there too.
    for lines in dict.fromkeys([*planted(pairs, clean), *planted(pairs, clean, engine.accepts)]):
        yield from _choices(engine, *lines, weight)
    joined = misspaced(clean, "missing")
    for lines in joined:
        yield from _choices(engine, *lines, RUN_ONS * weight * len(pairs) / len(joined))


def _terms(engine: HunspellEngine, sentences: list[str]) -> Iterator[Choice]:
    seen: set[str] = set()
    for sentence in filter(is_fitted, sentences):
        yield from _choices(engine, sentence, sentence, TECHNICAL, seen)


def _choices(
    engine: HunspellEngine, typed: str, meant: str, weight: float, seen: set[str] | None = None
) -> Iterator[Choice]:
    """The word at which two lines differ, or if they do not, every refused word not yet `seen`."""
    fold = engine.language.folded
    # The engine's own lattice is pruned by the weights that are being fitted.
    for place in engine.ngrams.decode((typed,))[0].get(0, []):
        head, own, tail = typed[: place.start], place.readings[0].word, typed[place.end :]
        if not (meant.startswith(head) and meant.endswith(tail)):
            continue
        if place.is_pair or engine.is_accepted_in(place.before, own, place.after):
            continue
        if seen is not None:
            if own in seen:
                continue
            seen.add(own)
        as_typed, proposals = engine.features(own, engine.case_at(place))
        words = [fold(own), *(proposal.word for proposal in proposals)]
        right = fold(meant[len(head) : len(meant) - len(tail)])
        if proposals and right in words:
            features = np.zeros((len(words), len(KEYS)))
            features[0, : len(as_typed)] = as_typed
            features[1:, len(as_typed) :] = [(*p.meant, *p.slip) for p in proposals]
            agreements = np.full(len(words), MISSED * (typed == meant))
            agreements[words.index(right)] = 1
            yield Choice(features, np.zeros(len(words)), agreements, weight)
