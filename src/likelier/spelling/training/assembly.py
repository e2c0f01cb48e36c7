"""Puts a vocabulary, a language model and a channel together as the arrays of a model."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np

from likelier.errors import LikelierError
from likelier.spelling.kernel.index import Keys, file_words
from likelier.spelling.kernel.lexicon import Alphabet, Lexicon, spell_out
from likelier.spelling.language import COMMONEST, Language, profile
from likelier.spelling.model import MAX_KNOWN, MAX_WORDS, Model
from likelier.spelling.model.weights import FROM_SCRATCH, Weights
from likelier.spelling.training.arrays import Floats, Pair, byte_costs, ragged
from likelier.spelling.training.channel.letters import Letters, quadgrams
from likelier.spelling.training.channel.sounds import Sounds, no_sounds
from likelier.spelling.training.context import ngrams
from likelier.spelling.training.context.ngrams import BOUNDARY, Level, NgramModel
from likelier.spelling.training.context.rivals import confusions, find_rivals, without_confusions
from likelier.spelling.training.morphology.affixes import affix_rates

NEVER_MEANT = 1e-20
INFORMALITY_SCALE = 50  # log odds are stored in a byte, in fiftieths
SENTENCE_ENDS = 0.06  # their share of tokens, for want of a count


@dataclass(frozen=True)
class Vocabulary:
    """Words in lower case, with their probabilities."""

    known: Mapping[str, float]  # accepted and suggested
    attested: Mapping[str, float]  # seen, which counts towards leaving them alone
    capitals: Mapping[str, float]  # the share of a word's uses that have a capital; 0 if absent
    novel_share: float  # of tokens, those that are not known words
    foreign: Mapping[str, float] = field(default_factory=dict)  # in the likeliest other language
    variants: Collection[str] = ()  # spellings that are right beside another, such as "colour"
    rivals: Mapping[str, Mapping[str, int]] = field(default_factory=dict)  # found anew if empty
    synonyms: Collection[Pair] = ()  # neither is an error for the other, unless they are mix-ups
    twins: Mapping[str, str] = field(default_factory=dict)  # each in the other dialect
    traits: Mapping[str, float] = field(default_factory=dict)  # sums of Trait
    informality: Mapping[str, float] = field(default_factory=dict)  # log odds of everyday text
    language: Language | None = None  # recognised by the commonest words, if not given
    weights: Weights = FROM_SCRATCH
    dictionary: Mapping[str, Any] = field(default_factory=dict)  # the arrays of Hunspell's files


@dataclass(frozen=True)
class Errors:
    """How words get misspelled."""

    letters: Letters
    edits: Floats
    sounds: Sounds = field(default_factory=no_sounds)
    pronunciations: Mapping[str, Sequence[str]] = field(default_factory=dict)
    listed: Mapping[str, Sequence[str]] = field(default_factory=dict)  # typos, and what they mean
    mix_ups: Mapping[str, Collection[str]] = field(default_factory=dict)  # likewise, for real words


def assemble(vocabulary: Vocabulary, errors: Errors, context: NgramModel | None = None) -> Model:
    """A model. Without `context` it ranks single words, and leaves every known word alone."""
    known = [BOUNDARY, *_by_frequency(vocabulary.known)]
    # A listed typo needs an entry, but having been seen does not count in its favour.
    others = {**vocabulary.attested, **dict.fromkeys(errors.listed, NEVER_MEANT)}
    words = known + [word for word in _by_frequency(others) if word not in vocabulary.known]
    if len(known) > MAX_KNOWN or len(words) > MAX_WORDS:
        raise LikelierError(f"A model holds at most {MAX_KNOWN:,} known words.")
    letters = errors.letters
    writing = vocabulary.language or profile(known[:COMMONEST], letters.letters[: letters.native])
    settings = {
        "language": writing._asdict(),
        "weights": vocabulary.weights.as_json(),
        "letters": letters.letters,
        "native": letters.native,
        "classes": letters.classes,
        "known": len(known),
        "novel_share": vocabulary.novel_share,
        "words": [],
    }
    shares = _column({**others, **vocabulary.known, BOUNDARY: SENTENCE_ENDS}, words)
    confused = confusions(known, errors.pronunciations, errors.mix_ups, vocabulary.variants)
    grams = (context or NgramModel([BOUNDARY], np.ones(1), Level.of(), Level.of())).over(known)
    grams = without_confusions(grams, shares[: len(known)], confused)
    heads, tails = affix_rates(words, len(known))
    alphabet = Alphabet(letters.letters, letters.native, letters.classes, writing)
    number = {word: i for i, word in enumerate(known)}
    arrays: dict[str, Any] = {
        "twins": np.array(
            [number.get(vocabulary.twins.get(w, BOUNDARY), 0) for w in known], np.uint32
        ),
        **vocabulary.dictionary,
        **spell_out(alphabet, words),
        **errors.sounds.arrays,
        **errors.sounds.units(known),
        **ngrams.pack(grams, shares[: len(known)]),
        "priors": -np.log(shares).astype(np.float32),
        "capitals": np.rint(255 * _column(vocabulary.capitals, words)).astype(np.uint8),
        "traits": _column(vocabulary.traits, words).astype(np.uint8),
        "informality": np.rint(INFORMALITY_SCALE * _column(vocabulary.informality, known)).astype(
            np.int8
        ),
        "foreign": byte_costs(_column(vocabulary.foreign, words)),
        "heads": byte_costs(heads),
        "tails": byte_costs(tails),
        "quadgrams": byte_costs(
            quadgrams(letters, (w for w in words[1:] if w not in errors.listed))
        ),
        "edits": np.maximum(byte_costs(errors.edits), 1),  # only no edit at all is free
        "rival_starts": np.zeros(len(words) + 1, np.uint32),
        "rivals": np.zeros(0, np.uint32),
    }
    views = {name: memoryview(values) for name, values in arrays.items()}
    keys = Keys(views["letter_sounds"], letters.classes)
    arrays |= file_words(Lexicon(alphabet, views, len(known)), keys, views["unit_sounds"])
    rivals: list[list[int]] = [[] for _ in known]
    if vocabulary.rivals:
        given = (vocabulary.rivals.get(word, {}) for word in known)
        rivals = [[number[rival] << 8 | cost for rival, cost in row.items()] for row in given]
    elif context:
        draft = Model(settings, arrays)
        rivals = find_rivals(draft, known, confused, vocabulary.variants, vocabulary.synonyms)
    meanings = {}
    for word, listed in errors.listed.items():
        # The boundary stands for the two words that the typo runs together.
        meant = [BOUNDARY if phrase.replace(" ", "") == word else phrase for phrase in listed]
        meanings[word] = [number[choice] << 8 for choice in meant if choice in number]
    rivals += map(meanings.get, words[len(known) :], repeat([]))
    arrays["rival_starts"], arrays["rivals"] = ragged(rivals, np.uint32)
    return Model(settings, arrays)


def _by_frequency(shares: Mapping[str, float]) -> list[str]:
    # Sorting is stable, even in reverse, so equally common words stay in alphabetical order.
    return sorted(sorted(filter(None, shares)), key=shares.__getitem__, reverse=True)


def _column(values: Mapping[str, float], words: Sequence[str]) -> Floats:
    return np.fromiter(map(values.get, words, repeat(0)), float, len(words))
