import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from likelier import LikelierError
from likelier.spelling.training.context.ngrams import BITS, LAST_WORD
from likelier.spelling.training.read import counting
from likelier.spelling.training.read.counting import Counts, as_word, count_texts

TEXTS = st.lists(st.lists(st.sampled_from(["a", "B", "cat", ".", ",", "\n", "7"])).map(" ".join))


def count(*texts):
    return count_texts([text] for text in texts)


def grams(counts, order):
    level = counts.bigrams if order == 2 else counts.trigrams
    shifts = range((order - 1) * BITS, -1, -BITS)
    return {
        " ".join(counts.words[key >> shift & LAST_WORD] or "|" for shift in shifts): value
        for key, value in zip(level.keys.tolist(), level.values.tolist(), strict=True)
    }


def everything(counts):
    columns = np.array([counts.unigrams, counts.lower, counts.capital]).tolist()
    return counts.words, columns, grams(counts, 2), grams(counts, 3)


def test_words_pairs_and_triples():
    counts = count("The cat sat. The cat ran")
    assert counts.words == ["", "cat", "ran", "sat", "the"]
    assert counts.unigrams.tolist() == [2, 2, 1, 1, 2]
    assert grams(counts, 2) == {"| the": 2, "the cat": 2, "cat sat": 1, "sat |": 1, "cat ran": 1}
    assert grams(counts, 3) == {"| the cat": 2, "the cat sat": 1, "cat sat |": 1, "the cat ran": 1}


def test_no_pair_crosses_a_comma_a_number_or_the_end_of_a_text():
    assert grams(count("a, b 12 c", "d"), 2) == {"| a": 1, "| d": 1}


def test_a_capital_at_the_start_of_a_line_opens_a_sentence():
    assert grams(count("A b.\nC d\ne"), 2) == {"| a": 1, "a b": 1, "b |": 1, "| c": 1, "c d": 1}


def test_a_capital_that_opens_a_sentence_says_nothing_of_the_word():
    counts = count("Essen ist gut. Das Essen, wir essen.")
    i = counts.words.index("essen")
    assert (counts.unigrams[i], counts.lower[i], counts.capital[i]) == (3, 1, 1)


def test_code_and_addresses_are_not_words():
    assert count("see `foo bar` at http://x.org/a or a_b").words == ["", "at", "or", "see"]


@pytest.mark.parametrize(
    ("written", "word"),
    [
        ("Straße", "straße"),
        ("Ёжик", "ёжик"),
        ("İstanbul", "istanbul"),
        ("Ba\u0308r", "bär"),
        ("Sil\xadbe", "silbe"),
        ("don’t", "don't"),
        ("हिन्दी", "हिन्दी"),
        ("caf\ufffd", ""),
        ("a" * 49, ""),
        ("x2", ""),
    ],
)
def test_a_corpus_and_a_list_fold_a_word_alike(written, word):
    assert as_word(written) == word
    assert count(written).words[-1] == word


@given(TEXTS, st.integers(0, 5))
def test_counts_of_parts_merge_into_the_counts_of_the_whole(texts, cut):
    merged = Counts.merged([count(*texts[:cut]), count(*texts[cut:])])
    assert everything(merged) == everything(count(*texts))


@given(TEXTS)
def test_neither_chunks_nor_blocks_change_the_counts(texts):
    whole = count(*texts)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting, "BLOCK", 1)
        assert everything(count_texts(map(list, texts))) == everything(whole)


def test_too_many_distinct_words_are_refused(monkeypatch):
    monkeypatch.setattr(counting, "MAX_KNOWN", 4)
    assert len(count("a b c").words) == 4
    with pytest.raises(LikelierError, match="over 3 distinct words"):
        count("a b c d")
