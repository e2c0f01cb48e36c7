"""Takes a finished model apart, so that it can be put together again with more text."""

from typing import Any, NamedTuple

import numpy as np

from likelier.spelling.model import Model
from likelier.spelling.training.arrays import Floats, Ints
from likelier.spelling.training.assembly import INFORMALITY_SCALE, NEVER_MEANT, Errors, Vocabulary
from likelier.spelling.training.channel.letters import Letters
from likelier.spelling.training.channel.sounds import Sounds, no_sounds
from likelier.spelling.training.context.ngrams import BITS, Level, NgramModel

RAGGED = ("unit", "bigram", "trigram", "rival")
MAX_PRIOR_COST = 700  # the probability of a greater cost would round to 0


class Parts(NamedTuple):
    """What `assemble` made a model from, as nearly as one-byte costs allow."""

    vocabulary: Vocabulary
    errors: Errors
    context: NgramModel


def disassemble(model: Model) -> Parts:
    """The parts of a model. Those of its words that are not yet known get no pronunciations."""
    arrays = {name: np.asarray(view) for name, view in model.arrays.items()}
    settings, known = model.settings, model.settings["known"]
    words = [model.lexicon.text(i) for i in range(len(arrays["priors"]))]
    shares = np.exp(-arrays["priors"].astype(float))
    if not _is_consistent(arrays, words, known):
        raise ValueError("the arrays contradict each other")

    def rows(starts: str, entries: str) -> dict[str, list[int]]:
        bounds, flat = arrays[starts].tolist(), arrays[entries].tolist()
        spans = zip(words, bounds, bounds[1:], strict=False)
        return {word: flat[start:end] for word, start, end in spans if start < end}

    def column(values: Floats, kept: Ints) -> dict[str, float]:
        return dict(zip([words[i] for i in kept], values[kept].tolist(), strict=True))

    rivals = {
        word: {words[entry >> 8]: entry & 0xFF for entry in row}
        for word, row in rows("rival_starts", "rivals").items()
    }
    is_typo = shares < 2 * NEVER_MEANT
    vocabulary = Vocabulary(
        known=column(shares, np.arange(1, known)),
        attested=column(shares, known + np.flatnonzero(~is_typo[known:])),
        capitals=column(arrays["capitals"] / 255, np.arange(len(words))),
        novel_share=settings["novel_share"],
        foreign=column(_probabilities(arrays["foreign"]), np.flatnonzero(arrays["foreign"] < 255)),
        rivals={word: rivals[word] for word in words[:known] if word in rivals},
        traits=column(arrays["traits"], np.flatnonzero(arrays["traits"])),
        informality=column(arrays["informality"] / INFORMALITY_SCALE, np.arange(known)),
        twins={words[i]: words[arrays["twins"][i]] for i in np.flatnonzero(arrays["twins"])},
        language=model.language,
        weights=model.weights,
        dictionary=model.dictionary.arrays if model.dictionary else {},
    )
    k = settings["classes"]
    errors = Errors(
        Letters(settings["letters"], settings["native"], k),
        _probabilities(arrays["edits"]).reshape(k, k, k, -1),
        Sounds(
            {name: arrays[name] for name in no_sounds().arrays}, rows("unit_starts", "units"), {}
        ),
        listed={words[i]: list(rivals.get(words[i], ())) for i in np.flatnonzero(is_typo)},
    )
    bigrams = _level(np.arange(known), arrays["bigram_starts"], arrays["bigrams"])
    trigrams = _level(bigrams.keys, arrays["trigram_starts"], arrays["trigrams"])
    return Parts(vocabulary, errors, NgramModel(words[:known], shares[:known], bigrams, trigrams))


def _is_consistent(arrays: dict[str, Any], words: list[str], known: int) -> bool:
    """The kernel survives any values, but NumPy trusts them."""
    starts = [values for name, values in arrays.items() if name.endswith("_starts")]
    return (
        words[0] == ""
        and all(np.all(values[:-1] <= values[1:]) for values in starts)
        and all(arrays[f"{name}_starts"][-1] == len(arrays[f"{name}s"]) for name in RAGGED)
        and len(set(words)) == len(words)
        and bool(np.all((arrays["priors"] >= 0) & (arrays["priors"] < MAX_PRIOR_COST)))
        and all(np.all(arrays[name] >> 8 < known) for name in ("bigrams", "trigrams", "rivals"))
    )


def _level(histories: Ints, starts: Ints, entries: Ints) -> Level:
    keys = np.repeat(histories, np.diff(starts)) << BITS | entries >> 8
    return Level(keys, _probabilities(entries & 0xFF))


def _probabilities(costs: Ints) -> Floats:
    probabilities: Floats = np.exp(costs / -10)
    return probabilities
