"""The compiled tokeniser against an obvious one, and the ways to a score against each other."""

import pickle
import random

import numpy as np
import polars as pl
import pytest
from classifier_data import interacting, mixed

from likelier import NaiveBayes
from likelier.classify.columns import tokens
from likelier.classify.model import classifier
from likelier.classify.stats.hashing import scramble

PARTS = ["ab", "the_", "12", "ΟΔΟΣ", "ที่", *"İﬁ㎏’'难吃カ😀\t\n\0\x1c\xa0\u0301    "]
GOLDEN = 0x9E3779B97F4A7C15


def words_of(text, plain):
    cell = pl.Series([text or ""])
    if not plain:
        cell = cell.str.normalize("NFKC").str.replace_all("’", "'")
    found = cell.str.to_lowercase().str.extract_all(tokens.PLAIN_WORD if plain else tokens.WORD)
    return [word if plain else word[:100] for word in found[0]]


def hashed(values):
    return scramble(np.array(values, dtype=np.int64)).tolist()


def windows(hashes, n):
    runs = (hashes[at : at + n] for at in range(len(hashes) - n + 1))
    return [sum(h * GOLDEN ** (n - i) for i, h in enumerate(run)) % 2**64 >> 44 for run in runs]


def test_scramble_is_splitmix64():
    assert hashed([0]) == [0xE220A8397B1DCDAF]  # its first output from a seed of 0


@pytest.mark.parametrize("plain", [False, True])
def test_words_ngrams_and_pieces_are_as_defined(plain, monkeypatch):
    monkeypatch.setattr(tokens, "_FIRST_SLOTS", 4)  # so that the table must grow
    chance = random.Random(0)
    texts = ["".join(chance.choices(PARTS, k=chance.randrange(25))) for _ in range(60)]
    texts += [None, "x" * 150 + " " + "x" * 101, "ab ab ab ab ab"]
    found, expected = tokens.Tokens(pl.Series(texts), plain=plain), []
    rows, keys = found.ngrams(1)
    for row, text in enumerate(texts):
        expected.append(words_of(text, plain))
        assert [found.words[key] for key in keys[rows == row]] == expected[-1]
    assert len({*found.words}) == len(found.words)
    hash_of = {
        word: sum(hashed([at << 32 | ord(c) for at, c in enumerate(f" {word} ")]))
        for word in found.words
    }
    for n in (2, 3):
        each = [windows([0, *map(hash_of.get, w), 0], n) if w else [] for w in expected]
        pairs = [(row, key) for row, keys in enumerate(each) for key in keys]
        assert [*zip(*found.ngrams(n), strict=True)] == pairs
        assert [*zip(*found.ngrams(n, once=True), strict=True)] == [*dict.fromkeys(pairs)]
    codes = ([48 if c in "123456789" else ord(c) for c in f" {w} "] for w in found.words)
    pairs = [(at, key) for at, each in enumerate(codes) for key in windows(hashed(each), 4)]
    assert [*zip(*found.pieces(), strict=True)] == pairs


@pytest.mark.filterwarnings("ignore:Column")
@pytest.mark.parametrize(
    ("make", "options"),
    [
        (mixed, {}),
        (interacting, {}),
        (mixed, {"plain": True, "kinds": {"note": "bernoulli", "size": "binned"}}),
        (mixed, {"kinds": {"note": "complement"}}),
    ],
)
def test_a_row_scores_the_same_alone_and_without_lookup_tables(make, options, monkeypatch):
    model = NaiveBayes(**options).fit(make(300), "label")
    test = make(60, seed=1).cast(pl.String).with_columns(pl.all() + " \u3000")
    test[0, 0], test[1, 1], test[2, 2] = None, "NA", "never seen"
    logs = model.predict_log_proba(test)
    alone = [model.predict_log_proba(row)[0] for row in test.iter_slices(1)]
    np.testing.assert_array_equal(alone, logs)
    monkeypatch.setattr(classifier, "MAX_TABLE_CELLS", 0)
    twin = pickle.loads(pickle.dumps(model))
    np.testing.assert_allclose(twin.predict_log_proba(test), logs, rtol=1e-12)
