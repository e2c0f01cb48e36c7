import gzip
import random

import numpy as np
import pytest
from pytest import approx

from likelier import Corrector, LikelierError
from likelier.spelling.training.context.ngrams import pack_keys
from likelier.spelling.training.read import files
from likelier.spelling.training.read.arpa import read_arpa
from likelier.spelling.training.read.lists import Frequencies, read_pairs

ARPA = """Made up.

\\data\\
ngram 1=6
ngram 2=3
ngram 3=1
ngram 4=1

\\1-grams:
-99\t<s>\t-0.30103
-1\t</s>
-1\t<unk>
-0.39794\tthe\t-0.30103
-0.69897\tcat\t0
-0.69897\tcot

\\2-grams:
-0.154902\t<s> the\t-0.60206
-0.221849\tthe cat
-0.30103\tcat </s>

\\3-grams:
-0.045757\t<s> the cat\t0

\\4-grams:
-0.1\t<s> the cat </s>

\\end\\
"""
SAVED = {
    "plain": lambda text: text.encode(),
    "gzip": lambda text: gzip.compress(text.encode(), mtime=0),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "cp1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "input"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def frequencies(path):
    lists = Frequencies()
    lists.read(path)
    return lists


@pytest.mark.parametrize(
    "text",
    [
        "teh\tthe\nwich\twhich\nwich\twitch\n",
        "teh->the\nwich->which, witch,\n",
        "# mine\n\nTeh -> The\nwich->which, witch, disabled for a reason\nalot->a lot\n",
        "typo,word\nteh,the\nwich,which\n,\nwich,witch",
        '"teh";"the"\n"wich";"which"\n"wich";"witch"\n',
        "teh the\nwich which\nwich\twitch\t12\n",
    ],
)
def test_pairs(saved, text):
    assert read_pairs(saved(text)) == [("teh", "the"), ("wich", "which"), ("wich", "witch")]


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(
    "text",
    [
        "the 1200\ncafé 30\n",
        "The\t1000\nthe\t200\n\ncafé\t30\n1984\t7\nnever\t0",
        "word,count\nthe,1200\ncafé,30\n",
        '"the","1,200"\n"café","30"\n',
        '{"the": 1200, "café": 30}',
    ],
)
def test_frequencies(saved, text, save):
    assert frequencies(saved(save(text))).words == {"the": 1200, "café": 30}


def test_counts_may_be_decimals(saved):
    assert frequencies(saved("the 1.200\ncat 0.5\n")).words == {"the": 1.2, "cat": 0.5}


def test_a_list_with_no_counts_gives_each_word_one(saved):
    assert frequencies(saved("cat\ne-mail\n")).words == {"cat": 1, "e": 1, "mail": 1}


def test_lists_of_pairs_of_words_give_context(saved):
    counts = {"the": 50, "a": 50, "kitten": 10, "mitten": 10, "black": 10, "woollen": 10}
    pairs = saved("black kitten 900\nwoollen mitten 900\n")
    corrector = Corrector.train(frequencies=[counts, pairs])
    findings = corrector.check("black itten, woollen itten")
    assert [finding.suggestions[0].word for finding in findings] == ["kitten", "mitten"]


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_arpa(saved, save):
    model = read_arpa(saved(save(ARPA)))
    assert model.words == ["", "cat", "cot", "the"]
    assert model.unigrams == approx(np.array([0.1, 0.2, 0.2, 0.4]) / 0.9, rel=1e-4)
    pairs = pack_keys(np.array([0, 1, 3]), np.array([3, 0, 1]))
    masses = [0.7 - 0.5 * 0.4, 0.5 - 0.1, 0.6 - 0.5 * 0.2]
    assert model.bigrams.at(pairs) == approx(masses, rel=1e-4)
    assert model.trigrams.values == approx([0.9 - 0.25 * 0.6], rel=1e-4)


def test_arpa_words_that_differ_only_in_case_are_averaged(saved):
    text = "\\data\\\nngram 1=3\nngram 2=2\n\\1-grams:\n-1 The -99\n-0.522879 the -99\n-1 cat\n"
    model = read_arpa(saved(text + "\\2-grams:\n-1 The cat\n-0.30103 the cat\n\\end\\"))
    assert model.bigrams.values == approx([(0.1 * 0.1 + 0.3 * 0.5) / 0.4], rel=1e-4)


def test_an_arpa_file_alone_is_enough(saved):
    corrector = Corrector.train(arpa=saved(ARPA))
    assert corrector.correct_many(["teh", "cta", "cot"]) == ["the", "cat", "cot"]
    assert "unk" not in corrector


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (read_pairs, "teh\tthe\nlonely\n", "line 2: expected a typo"),
        (read_pairs, "teh->\n", "line 1: expected a typo"),
        (read_pairs, "Word,Typo\nthe,teh\n", "the typos in the first column"),
        (read_pairs, "", "lists no pairs"),
        (read_pairs, "the 12\ncat 3\n", "lists no pairs"),
        (frequencies, "", "lists no words"),
        (frequencies, "the 12\ncat many\n", "line 2: expected a word and a count"),
        (frequencies, "the 12\ncat -3\n", "line 2"),
        (frequencies, "the;1.200\ncat;3\n", "line 1: expected a count without a point"),
        (frequencies, "the;12\ncat;1,5\n", "line 2"),
        (frequencies, "the 12\ncat 1e999\n", "line 2"),
        (frequencies, "12 the\n3 cat\n", "expected a word and a count"),
        (frequencies, "the 12\n" * 50 + "\x1b[2J\n", r"found '\\x1b\[2J'"),
        (frequencies, '{"the": "12"}', "maps 'the' to '12'"),
        (frequencies, '{"the": NaN}', "maps 'the' to nan"),
        (frequencies, '{"the": 1', "not valid JSON"),
        (frequencies, '["the"]', "one JSON object"),
        pytest.param(frequencies, "[" * 100_000, "not valid JSON", id="deep"),
        pytest.param(frequencies, "a" * 20_000, "limit of 10,000 characters", id="long"),
        (frequencies, gzip.compress(b"the 12\n", mtime=0)[:-6], "damaged gzip"),
        (frequencies, b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "not text"),
        (read_arpa, "the 12\n", "not an ARPA language model"),
        (read_arpa, ARPA[: ARPA.index("-0.30103\tcat")], "promises 3 2-grams"),
        (read_arpa, ARPA.replace("the cat\n", "the dog\n"), "words that the 1-grams list"),
        (read_arpa, ARPA.replace("-1\t</s>", "0.5\t</s>"), "line 11: expected a log probability"),
        (read_arpa, ARPA.replace("1=6", "1=3000000"), "distinct words, which is the limit"),
        (read_arpa, ARPA.replace("2=3", "2=300000000"), "n-grams of up to 3 words"),
    ],
    ids=lambda value: value.__name__ if callable(value) else ascii(value[-20:]),
)
def test_a_bad_file_is_refused_with_its_cause(saved, read, content, message):
    with pytest.raises(LikelierError, match=message):
        read(saved(content))


def test_lines_are_numbered_alike_wherever_chunks_end():
    lines = files.numbered_lines("list", "a\r\n\r\nb\rc\n\nd\r")
    assert list(lines) == [(1, "a"), (3, "b"), (4, "c"), (6, "d")]


SEEDS = {
    "pairs": ["teh\tthe\ncta\tcat\n", "teh->the\nct->cat, cot,\n"],
    "frequencies": ["the 12\ncat 3\nthe cat 2\n", '{"the": 12, "cat": 3.5}'],
    "arpa": [ARPA],
}
SPLICES = [
    *"\n\t\r ,->\\\"{}[]'=0\0İ\u0301\ufeff", "", "nan", "inf", "-inf", "1e308", "1e-320", "-99",
    "9" * 400, "<s>", "</s>", "\\end\\", "the", "\\ud800", "a" * 60,
]  # fmt: skip


def mutated(text, chance):
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(text) + 1)
        splice = chance.choice([*SPLICES, text[chance.randrange(len(text) + 1) :][:20]])
        text = text[:at] + splice + text[at + chance.choice([0, 0, 1, 3, 8]) :]
    data = bytearray(gzip.compress(text.encode()) if chance.random() < 0.1 else text.encode())
    if data and chance.random() < 0.1:
        data[chance.randrange(len(data))] = chance.randrange(256)
    return bytes(data)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("option", SEEDS)
def test_a_mutated_file_gives_a_working_model_or_a_clear_error(saved, option, rounds=80):
    chance, outcomes = random.Random(1), set()
    for _ in range(rounds):
        path = saved(mutated(chance.choice(SEEDS[option]), chance))
        try:
            corrector = Corrector.train(["the cat"] * (option == "pairs"), **{option: path})
        except LikelierError:
            outcomes.add("refused")
            continue
        outcomes.add("trained")
        assert all(0 <= row.probability <= 1 for row in corrector.suggest("teh"))
        assert all(0.5 <= row.probability <= 1 for row in corrector.check("The cta sat. teh cat"))
    assert outcomes == {"refused", "trained"}
