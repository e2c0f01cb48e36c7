"""The parts of a model, on examples small enough to check by hand."""

from itertools import product

import numpy as np
import pytest
from phonetics import VOWEL, learn_sounds
from pytest import approx

from likelier.spelling.kernel.ngrams import CLASSES, GREATEST_LIFT
from likelier.spelling.training.channel import edits
from likelier.spelling.training.channel.letters import Letters, choose_letters, quadgrams
from likelier.spelling.training.channel.sounds import no_sounds
from likelier.spelling.training.context import ngrams
from likelier.spelling.training.context.ngrams import Level, NgramModel, pack_keys
from likelier.spelling.training.context.word_classes import class_arrays
from likelier.spelling.training.morphology.inflections import predict_forms, yo_variants
from likelier.spelling.training.typos import letter_log_probabilities

LATIN = choose_letters({"abcdefghijklmnopqrstuvwxyz": 1})


def level(grams):
    return Level.of(pack_keys(*np.array(list(grams)).T), np.array(list(grams.values()), float))


def at(table, *gram):
    return table.at(pack_keys(*np.array([gram]).T))[0]


def test_discounting_takes_the_same_from_each_count():
    pairs, triples = level({(0, 1): 3, (0, 2): 1}), level({(0, 1, 2): 2, (0, 1, 0): 1})
    model = ngrams.from_counts("abc", np.array([4.0, 3, 1]), pairs, triples)
    assert model.unigrams == approx([4 / 8, 3 / 8, 1 / 8])
    assert model.bigrams.values == approx([(3 - 0.85) / 4, (1 - 0.85) / 4])
    assert at(model.trigrams, 0, 1, 2) == approx((2 - 0.85) / 3)
    assert at(model.trigrams, 0, 1, 0) == 0  # seen once


def test_backoff_form_becomes_masses():
    model = ngrams.from_backoff(
        "ab", np.array([0.6, 0.4]), np.array([0.5, 1]),
        level({(0, 1): 0.7}), level({(0, 1): 0.25}), level({(0, 1, 0): 0.9}),
    )  # fmt: skip
    assert at(model.bigrams, 0, 1) == approx(0.7 - 0.5 * 0.4)
    assert at(model.trigrams, 0, 1, 0) == approx(0.9 - 0.25 * 0.6)


def test_a_source_counts_by_how_likely_it_finds_the_history():
    one = NgramModel(["a", "b"], np.array([0.9, 0.1]), level({(0, 1): 0.5}), Level.of())
    two = NgramModel(["c", "a"], np.array([0.7, 0.3]), level({(1, 0): 0.8}), Level.of())
    mixed = ngrams.mix(["a", "b", "c"], [(1, one), (1, two)])
    assert mixed.unigrams == approx([0.6, 0.05, 0.35])
    assert at(mixed.bigrams, 0, 1) == approx(0.5 * 0.9 / 1.2)
    assert at(mixed.bigrams, 0, 2) == approx(0.8 * 0.3 / 1.2)


def test_a_lost_word_takes_its_pairs_with_it():
    model = NgramModel("abc", np.full(3, 1 / 3), level({(0, 1): 0.5, (0, 2): 0.25}), Level.of())
    fewer = model.over(["c", "a"])
    assert fewer.bigrams.values.tolist() == [at(fewer.bigrams, 1, 0)] == [0.25]


def test_packing_stores_tenths_of_a_nat():
    model = NgramModel("ab", np.full(2, 0.5), level({(0, 1): 0.75}), Level.of())
    arrays = ngrams.pack(model, model.unigrams)
    assert arrays["bigrams"].tolist() == [1 << 8 | 3]  # -log 0.75 = 0.29
    assert arrays["word_backoffs"].tolist() == [14, 0]  # -log 0.25 = 1.39


def test_the_alphabet_is_the_script_and_the_common_letters():
    letters = choose_letters({"süß": 1, "essen": 1, "café": 1e-6})
    native = letters.letters[: letters.native]
    assert native.startswith("se")
    assert set("üßqxz'") <= set(native)
    assert letters.letters[letters.native :] == "é"
    assert "ё" in choose_letters({"кот": 1}).letters


def test_rare_letters_share_the_last_class():
    assert Letters("abcd", 2).classify("abcdz") == [1, 2, 3, 3, 3]


def test_quadgrams_are_distributions_that_prefer_what_was_seen():
    table = quadgrams(Letters("abc", 3), ["abca", "abcab"])
    assert table.sum(axis=-1) == approx(1)
    assert table[1, 2, 3].argmax() == 1


def rate(rates, around, typed=None, kind="substitution"):
    k = LATIN.classes
    column = LATIN.classify(typed)[0] if typed else 0
    offset = {"substitution": 0, "insertion": k, "deletion": 2 * k, "swap": 2 * k + 1}[kind]
    return rates[(*LATIN.classify(around), offset + column)]


def test_the_guess_knows_keyboards_and_doubled_letters():
    rates = edits.edit_rates(LATIN)
    assert rate(rates, "ata", "r") == approx(edits.FAR_KEY + edits.NEAR_KEY)
    assert rate(rates, "ata", "m") == approx(edits.FAR_KEY)
    assert rate(rates, "all", kind="deletion") == approx(edits.UNDOUBLING)
    assert rate(rates, "alt", kind="deletion") == approx(edits.DELETION)


@pytest.mark.parametrize(
    ("pair", "edit"),
    [
        (("ama", "ata"), ("ata", "m")),
        (("abmcd", "abcd"), ("bcd", "m", "insertion")),
        (("acd", "abcd"), ("abc", None, "deletion")),
        (("acbd", "abcd"), ("abc", None, "swap")),
    ],
)
def test_pairs_raise_the_rate_of_their_own_edit(pair, edit):
    guess, learned = edits.edit_rates(LATIN), edits.edit_rates(LATIN, [pair] * 50)
    assert rate(learned, *edit) > 10 * rate(guess, *edit)
    assert rate(learned, "ata", "r") <= rate(guess, "ata", "r")


def test_a_pair_of_unrelated_words_teaches_nothing():
    assert (edits.edit_rates(LATIN, [("zebra", "moon")]) == edits.edit_rates(LATIN)).all()


def test_sounds_align_letters_with_phones():
    starts = {"f": "F", "ph": "F", "t": "T", "m": "M", "n": "N", "l": "L"}
    vowels = {"a": "AE1", "i": "IH1", "o": "AA1"}
    parts = product(starts.items(), vowels.items(), starts.items())
    spoken = {a + b + c: [x, y, z] for (a, x), (b, y), (c, z) in parts}
    sounds = learn_sounds(LATIN, spoken, [])
    ph, f, groups = sounds.spoken["phat"], sounds.spoken["fat"], sounds.arrays["unit_sounds"]
    assert ph[0] != f[0] and ph[1:] == f[1:]
    assert groups[ph[0]] == groups[f[0]] != groups[f[2]]
    assert groups[f[1]] == VOWEL
    # A word with no pronunciation is sounded out from its letters.
    assert sounds.units(["phatat"])["units"].tolist() == [*ph, *f[1:]]
    assert no_sounds().units(["fat"])["unit_starts"].tolist() == [0, 0]


def test_classes_judge_a_pair_that_was_never_seen():
    # Even words alternate with odd ones, but 30 has never come before 71.
    pairs = [(a, b) for a, b in product(range(80), repeat=2) if (a + b) % 2]
    pairs.remove((30, 71))
    arrays = class_arrays(*np.array(pairs).T, np.full(80, 1 / 80))

    def lift(a, b):
        cell = int(arrays["leading_classes"][a]) * CLASSES + int(arrays["following_classes"][b])
        return GREATEST_LIFT * np.exp(arrays["class_lifts"][cell] / -10)

    assert lift(30, 71) == approx(2, rel=0.15)  # half the words can follow
    assert lift(30, 32) < 0.1


def test_a_missing_form_is_predicted_from_the_other_stems():
    stems = ["klein", "groß", "schön", "warm", "kalt", "jung"]
    known = dict.fromkeys([stem + ending for stem in stems for ending in ("es", "em")], 0.01)
    forms = predict_forms(known | {"buntes": 0.01})
    assert forms == {"buntem": approx(0.01 * 6 / 7)}


def test_the_dots_of_yo_are_optional():
    assert list(yo_variants(["ёж", "еще", "кот"])) == [
        ("ёж", "еж"),
        ("еще", "ёще"),
        ("еще", "ещё"),
    ]


def test_a_spelling_is_judged_without_its_own_evidence():
    # Each of two letters and an end is one of 3 + 30 symbols, in the 0.8 that the others leave.
    assert letter_log_probabilities(["ab"])[0] == approx(3 * np.log(0.8 / 33))
    logs = letter_log_probabilities(["walking", "talking", "talked", "walked", "walkde"])
    assert logs[3] > logs[4] + 5
