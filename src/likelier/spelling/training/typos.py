"""Tells a corpus's rare words from its typos.

A string that was seen n times is one of two things, and Bayes' rule weighs them:
- a slip of a commoner word, which the channel expects a certain number of times;
- a new word. By Zipf's law, 1 in n (n + 1) of those is seen n times, and its letters must be
  likely given the other words. That protects inflections, which share stems and endings.
"""

from collections.abc import Sequence, Set
from dataclasses import replace

import numpy as np

from likelier.spelling.training.assembly import Errors, Vocabulary, assemble, likeliest_slips
from likelier.spelling.training.counting import Counts
from likelier.spelling.training.language import BOUNDARY
from likelier.spelling.training.tables import Floats

SMALL_CORPUS = 1000  # tokens; fewer are too few to overrule any of their own words
COMMON = 5  # uses that let a word of the corpus be the source of slips
ORDER = 6  # letters in the model of spellings: enough to remember a stem
DISCOUNT = 0.8
UNSEEN_LETTERS = 30  # besides those of the words
# The share of tokens that are slips is estimated by EM, from this start and within these bounds.
ERROR_RATE, LEAST_RATE, MOST_RATE = 0.003, 0.001, 0.02
ROUNDS = 8
HABIT = 0.1  # the chance that someone who made a slip makes it again
# A listed misspelling is a habit: common even in clean text, and repeated by a power law.
LISTED_RATE, LISTED_HABIT = 0.05, 2.0
# The chance that a typo, and a new word, has a capital that its neighbour never has.
STRAY_CAPITAL, NAME = 0.02, 0.3


def judge_words(
    counts: Counts, trusted: Set[str], everything: Vocabulary, errors: Errors
) -> Floats:
    """P(each string of a corpus is a word). `everything` has them all, and the trusted words."""
    posteriors = np.ones(len(counts.words))
    tokens = counts.unigrams[1:].sum()
    others = sorted(trusted - {BOUNDARY})
    places = np.flatnonzero([word not in trusted for word in counts.words])
    if not len(places) or (tokens < SMALL_CORPUS and not others and not errors.listed):
        return posteriors
    words, n = [counts.words[i] for i in places], counts.unigrams[places]
    listed = np.array([word in errors.listed for word in words])

    # A slip needs a source that is surely a word, and as common as the corpus or the lists say.
    meant = {word for typed in words for word in errors.listed.get(typed, ())}
    sure = {word: everything.known[word] for word in others}
    for word, count in zip(counts.words[1:], counts.unigrams[1:].tolist(), strict=True):
        common = count >= COMMON and tokens >= SMALL_CORPUS and word not in errors.listed
        if common or word in sure or word in meant:
            sure[word] = max(everything.known[word], count / tokens)
    draft = assemble(replace(everything, known=sure), errors)
    nearest, shares = zip(*likeliest_slips(draft, words), strict=True)
    slips = tokens * np.array(shares)

    as_word = spelling_logs([*words, *others])[: len(words)] + np.log(len(words) / (n * (n + 1)))
    is_name = (counts.capital[places] > 0) & (counts.lower[places] == 0)
    is_name &= np.array([everything.capitals.get(word, 0) < NAME for word in nearest])
    as_word += is_name * np.log(NAME / STRAY_CAPITAL)
    rate = ERROR_RATE
    for _ in range(ROUNDS):
        habits = np.log(np.maximum(listed * slips * LISTED_RATE, 1e-300)) - LISTED_HABIT * np.log(n)
        as_typo = np.logaddexp(_count_logs(n, rate * slips), habits)
        posteriors[places] = np.exp(as_word - np.logaddexp(as_word, as_typo))
        rate = np.clip((1 - posteriors[places]) @ n / tokens, LEAST_RATE, MOST_RATE)
    return posteriors


def spelling_logs(words: Sequence[str]) -> Floats:
    """log P(word) by its letters, under an n-gram model of all the other words."""
    codes = np.frombuffer(("\0" + "\0".join(words) + "\0").encode("utf-32-le"), np.uint32)
    alphabet, letters = np.unique(codes, return_inverse=True)
    owners = np.cumsum(codes[:-1] == 0) - 1
    starts, letters = codes[:-1] == 0, letters[1:]
    probabilities = np.full(len(letters), 1 / (len(alphabet) + UNSEEN_LETTERS))
    contexts = np.zeros(len(letters), np.int64)
    for _ in range(ORDER):
        keys, grams, times = np.unique(
            contexts * len(alphabet) + letters, return_inverse=True, return_counts=True
        )
        # Each letter is judged by the counts without itself.
        count, total = times[grams] - 1, np.bincount(contexts)[contexts] - 1
        kinds = np.bincount(keys // len(alphabet))[contexts] - (count == 0)
        seen = np.maximum(count - DISCOUNT, 0) + DISCOUNT * kinds * probabilities
        probabilities = np.where(total > 0, seen / np.maximum(total, 1), probabilities)
        contexts = np.where(starts, 0, np.roll(grams, 1) + 1)
    return np.bincount(owners, np.log(probabilities), len(words)).astype(float)


def _count_logs(n: Floats, expected: Floats) -> Floats:
    """log P(n), which is geometric: a Poisson count whose own mean is uncertain."""
    expected = np.maximum(expected, 1e-300)
    first = expected / (1 + expected)
    again = np.maximum(first, HABIT)
    logs: Floats = np.log(first) + (n - 1) * np.log(again) - np.log1p(expected)
    return logs
