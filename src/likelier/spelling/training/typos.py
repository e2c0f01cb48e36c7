"""Tells a corpus's rare words from its typos.

A string that was seen n times is one of two things, and Bayes' rule weighs them:
- a slip of a commoner word, which the channel expects a certain number of times;
- a new word. By Zipf's law, 1 in n (n + 1) of those is seen n times, and it must either be a
  regular form of another word or have letters that the other words make likely.
"""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from math import exp

import numpy as np

from likelier.spelling.language import unmarked
from likelier.spelling.model import Model
from likelier.spelling.training.arrays import Floats
from likelier.spelling.training.assembly import Errors, Vocabulary, assemble
from likelier.spelling.training.context.ngrams import BOUNDARY
from likelier.spelling.training.morphology.inflections import form_rates
from likelier.spelling.training.read.counting import Counts

SMALL_CORPUS = 1000  # tokens; fewer are too few to overrule any of their own words
COMMON = 2  # uses that let a word of the corpus be the source of slips
# The corrector's weights suit lists of hard misspellings. Most slips in text are one plain edit.
SLIP_WEIGHTS = {
    "edit_scale": 1.0,
    "edit_base": 0.0,
    "sound_base": 2.0,
    "length": 0.0,
    "further_edit": 3.0,
}
SLIP_WEIGHTS |= {"floor_one": 2.0, "floor_two": 8.0, "floor_far": 1e3}
# The share of new words that follow a model of one letter, two, and so on. Six remember a stem,
# but jargon and borrowed words obey no rules.
ORDERS = (0.01, 0.01, 0.01, 0.02, 0.15, 0.8)
DISCOUNT = 0.8
UNSEEN_LETTERS = 30  # besides those of the words
# The share of tokens that are slips is estimated by EM, from this start and within these bounds.
ERROR_RATE, LEAST_RATE, MOST_RATE = 0.003, 0.001, 0.01
ROUNDS = 8
# A typo of a familiar word will come again, so learning it costs more than doubting a rare word.
# The odds are divided by (1 + the familiar word's uses / FAMILIAR) to this power.
CAUTION, FAMILIAR = 0.5, 10
REPEAT_RATE = 0.05  # the chance that someone who made a slip makes it again
# A listed misspelling is a habit: common even in clean text, and repeated by a power law.
LISTED_RATE, LISTED_EXPONENT = 0.05, 2.0
# The chance that a typo, and a new word, has a capital that its neighbour never has.
STRAY_CAPITAL, NAME = 0.02, 0.3


def word_posteriors(
    counts: Counts, trusted: Set[str], everything: Vocabulary, errors: Errors
) -> Floats:
    """The probability that each string of a corpus is a word. `everything` has all words."""
    posteriors = np.ones(len(counts.words))
    tokens = counts.unigrams[1:].sum()
    others = sorted(trusted - {BOUNDARY})
    indices = np.flatnonzero([word not in trusted for word in counts.words])
    if not len(indices) or (tokens < SMALL_CORPUS and not others and not errors.listed):
        return posteriors
    words, n = [counts.words[i] for i in indices], counts.unigrams[indices]
    listed = np.array([word in errors.listed for word in words])
    sure = _source_words(counts, others, everything.known, errors.listed)
    draft = assemble(replace(everything, known=sure), errors)
    nearest, shares = zip(*likeliest_slips(draft, words, **SLIP_WEIGHTS), strict=True)
    # People leave marks off. They do not add them.
    marked = [word != near == unmarked(word) for word, near in zip(words, nearest, strict=True)]
    slips = np.where(marked, 0, tokens * np.array(shares))

    forms = form_rates({word: everything.known[word] for word in counts.words[1:]}, sure)
    as_form = np.log([forms.get(word, 1e-300) for word in words])
    as_new = letter_log_probabilities([*words, *others])[: len(words)] + np.log(len(words))
    as_word = np.maximum(as_form, as_new) - np.log(n * (n + 1))
    is_name = (counts.capital[indices] > 0) & (counts.lower[indices] == 0)
    is_name &= np.array([everything.capitals.get(word, 0) < NAME for word in nearest])
    as_word += is_name * np.log(NAME / STRAY_CAPITAL)
    as_listed = np.log(np.maximum(listed * slips * LISTED_RATE, 1e-300)) - LISTED_EXPONENT * np.log(
        n
    )
    rate = ERROR_RATE
    for _ in range(ROUNDS):
        log_odds = as_word - np.logaddexp(_count_log_probabilities(n, rate * slips), as_listed)
        rate = np.clip(_probability(-log_odds) @ n / tokens, LEAST_RATE, MOST_RATE)
    uses = tokens * np.array([sure.get(word, 0) for word in nearest])
    posteriors[indices] = _probability(log_odds - CAUTION * np.log1p(uses / FAMILIAR))
    return posteriors


def likeliest_slips(
    model: Model, words: Sequence[str], **weights: float
) -> Iterator[tuple[str, float]]:
    """For each string, the likeliest other word c and P(c) × P(string | c), or "" and 0.

    Times the rate of errors, that is how often the string would appear by accident.
    """
    search = model.search("learned", weights=model.weights.changed(**weights, mistaken=0, guess=0))
    priors = model.arrays["priors"]
    for word in words:
        for meant, channel, _ in search.candidates(word, 2, float("inf")):
            if meant != word:
                parts = sum(priors[model.lexicon.number(part)] for part in meant.split())
                yield meant, exp(-channel - parts)
                break
        else:
            yield "", 0


def letter_log_probabilities(words: Sequence[str]) -> Floats:
    """log P(word) by its letters, under n-gram models of all the other words."""
    codes = np.frombuffer(("\0" + "\0".join(words) + "\0").encode("utf-32-le"), np.uint32)
    alphabet, letters = np.unique(codes, return_inverse=True)
    owners = np.cumsum(codes[:-1] == 0) - 1
    starts, letters = codes[:-1] == 0, letters[1:]
    probabilities = np.full(len(letters), 1 / (len(alphabet) + UNSEEN_LETTERS))
    contexts = np.zeros(len(letters), np.int64)
    logs = np.full(len(words), -np.inf)
    for share in ORDERS:
        keys, grams, times = np.unique(
            contexts * len(alphabet) + letters, return_inverse=True, return_counts=True
        )
        # Each letter is judged by the counts without itself.
        count, total = times[grams] - 1, np.bincount(contexts)[contexts] - 1
        kinds = np.bincount(keys // len(alphabet))[contexts] - (count == 0)
        seen = np.maximum(count - DISCOUNT, 0) + DISCOUNT * kinds * probabilities
        probabilities = np.where(total > 0, seen / np.maximum(total, 1), probabilities)
        contexts = np.where(starts, 0, np.roll(grams, 1) + 1)
        logs = np.logaddexp(logs, np.log(share) + np.bincount(owners, np.log(probabilities)))
    return logs


def _count_log_probabilities(n: Floats, expected: Floats) -> Floats:
    """log P(n), which is geometric: a Poisson count whose own mean is uncertain."""
    expected = np.maximum(expected, 1e-300)
    first = expected / (1 + expected)
    again = np.maximum(first, REPEAT_RATE)
    logs: Floats = np.log(first) + (n - 1) * np.log(again) - np.log1p(expected)
    return logs


def _source_words(
    counts: Counts,
    trusted: Sequence[str],
    shares: Mapping[str, float],
    listed: Mapping[str, Sequence[str]],
) -> dict[str, float]:
    """The words that slips may come from, each as common as the corpus or the other sources say."""
    tokens = counts.unigrams[1:].sum()
    meant = [word for typed in counts.words for word in listed.get(typed, ()) if word]
    sure = {word: shares[word] for word in (*trusted, *meant)}
    for word, count in zip(counts.words[1:], counts.unigrams[1:].tolist(), strict=True):
        if word in sure or (count >= COMMON and tokens >= SMALL_CORPUS and word not in listed):
            sure[word] = max(shares[word], count / tokens)
    return sure


def _probability(log_odds: Floats) -> Floats:
    probabilities: Floats = np.exp(-np.logaddexp(0, -log_odds))
    return probabilities
