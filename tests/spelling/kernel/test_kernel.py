"""The compiled kernel against the slow reference."""

import random
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference_corrector import NOVEL, WEIGHTS, Reference, distance, edits

from likelier import Corrector
from likelier.spelling.kernel.decoder import Decoder
from likelier.spelling.kernel.ngrams import Ngrams
from likelier.spelling.model import bundled

LETTERS = "abcdefghijklmnopqrstuvwxyz'"


@pytest.fixture(scope="module")
def reference():
    return Reference(bundled(), slips=LETTERS)


def typos(reference, count, most_edits, seed):
    """Pairs of a typo that the model has no entry for, and the word that it was made from."""
    rng = random.Random(seed)
    words = [word for word in list(reference.number)[:20_000] if set(word) <= set(LETTERS)]
    while count:
        typed = meant = rng.choice(words)
        for _ in range(rng.randint(1, most_edits)):
            typed = rng.choice(sorted(edits(typed, LETTERS[:-1])))
        if typed.isalpha() and bundled().lexicon.number(typed) < 0:
            count -= 1
            yield typed, meant


def test_channel_costs(reference):
    model = bundled()
    for typed, meant in typos(reference, 300, most_edits=4, seed=1):
        by_letter, by_sound = model.channel.costs(typed, model.lexicon, reference.number[meant])
        assert by_letter == reference.edit_cost(typed, meant)
        assert by_sound == min(reference.sound_cost(typed, meant), 1_000_000)


def test_the_search_loses_no_word_within_two_edits(reference):
    search = bundled().search("learned")
    for typed, _ in typos(reference, 15, most_edits=2, seed=2):
        near = {far for word in edits(typed, LETTERS) for far in edits(word, LETTERS)}
        costs = {
            word: reference.cost(typed, word)
            for word in near & reference.number.keys()
            if distance(typed, word) <= 2
        }
        found = search.candidates(typed, 5, inf)
        worst = found[-1][2] if len(found) == 5 else inf
        assert {word: cost for word, _, cost in found if word in costs} == pytest.approx(
            {word: cost for word, cost in costs.items() if cost <= worst + 1e-9}
        )


def test_tighter_limits_change_no_answer(en, reference):
    words = [typed for typed, _ in typos(reference, 500, most_edits=3, seed=3)]
    assert en.correct_many(words) == [en.suggest(word, 1)[0].word for word in words]


def test_lifts(reference):
    model, rng = bundled(), random.Random(4)
    text = "one of the best things about it is that we do not have to go back to the house"
    words = [reference.number[word] for word in text.split()]
    words += [rng.choice([0, NOVEL, rng.randrange(300), rng.randrange(90_000)]) for _ in range(200)]
    padded = [None, None, *words]
    assert Ngrams(model.lexicon, model.arrays, WEIGHTS).lifts(words) == pytest.approx(
        [reference.lift(*padded[i : i + 3]) for i in range(len(words))], rel=1e-5
    )


@pytest.mark.parametrize(
    "line", ["a glas of watr", "we hvae thsi bok here", "the qick brown fxo jumps ovr it"]
)
def test_decoding_sums_over_every_path(reference, line, monkeypatch):
    monkeypatch.setattr("likelier.spelling.model.taboo", lambda *_: [])
    # Without what the decoder adds to a lattice: priors on errors, rivals and other languages.
    zero = [
        "typo",
        "alone",
        "intolerance",
        "guess",
        "far_fetched",
        "brevity",
        "good_fit",
        "threshold",
    ]
    huge = ["reach", "beam", "joined"]
    weights = dict.fromkeys(zero, 0) | dict.fromkeys(huge, 900)
    weights |= {"foreign_start": 500, "foreign_switch": 500}
    search = bundled().search("learned", weights=bundled().weights.changed(**weights))
    lattice = []
    for word in line.split():
        costs = {text: cost for text, _, cost in search.candidates(word, 3000, inf)}
        own = (word, costs.pop(word))
        lattice.append([own] if word in reference.number else [own, *list(costs.items())[:7]])
    expected = dict(zip(line.split(), reference.posteriors(lattice), strict=True))
    places = Decoder(search, bundled().arrays).decode((line,))[0][0]
    assert len(places) == sum(len(readings) > 1 for readings in lattice) > 1
    for place in places:
        shares = dict(zip([r.word for r in place.readings], place.posteriors(), strict=True))
        assert shares == pytest.approx(expected[line[place.start : place.end]], rel=1e-3, abs=1e-9)


short_words = st.text("abc", min_size=1, max_size=11)


@settings(max_examples=25)
@given(st.dictionaries(short_words, st.integers(1, 50), min_size=1, max_size=25), st.data())
def test_classic_rules_on_any_vocabulary(counts, data):
    model = Corrector.train(frequencies=counts)._model
    reference = Reference(model, slips="abc")
    nearest, flat = Corrector(model, "nearest"), Corrector(model, "flat")
    for word in counts:
        for _ in range(data.draw(st.integers(0, 3))):
            word = data.draw(st.sampled_from(sorted(edits(word, "abc") - {""})))
        assert nearest.correct(word) == reference.nearest(word)
        assert flat.correct(word) == reference.flat(word)


def test_classic_rules_in_english(reference):
    nearest, flat = Corrector.load("en", "nearest"), Corrector.load("en", "flat")
    assert nearest.correct("lates") == "later"
    for typed, _ in typos(reference, 12, most_edits=2, seed=5):
        assert flat.correct(typed) == reference.flat(typed)
        assert nearest.correct(typed) == reference.nearest(typed)
