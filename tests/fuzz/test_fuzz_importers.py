"""A mangled list, ARPA file, dictionary or corpus gives a clear error or a model that works."""

import gzip
import math
import re
from pathlib import Path

import pytest
from dictionary_fixtures import install  # noqa: F401

from likelier import Corrector, LikelierError

ARPA = """\\data\\
ngram 1=5
ngram 2=3
ngram 3=1

\\1-grams:
-99\t<s>\t-0.3
-0.7\t</s>
-0.5\tthe\t-0.2
-0.8\tcat\t-0.1
-0.9\tsat

\\2-grams:
-0.1\t<s> the\t-0.2
-0.2\tthe cat\t-0.3
-0.3\tcat sat

\\3-grams:
-0.05\tthe cat sat

\\end\\
"""
SAMPLES = {
    "ARPA": ("arpa", ARPA),
    "counts": ("frequencies", "word,count\nthe 1,200\ncat 30\nsat 2.5e1\nthe cat 7\ne-mail 3\n"),
    "pair counts": ("frequencies", "the cat 7\ncat sat 3\n"),
    "JSON": ("frequencies", '{"the": 120, "cat": 3, "sat": 0.5, "the cat": 2}'),
    "pairs": ("pairs", "typo\tword\nteh\tthe\ncta->cat, sat,\nsta;sat\n"),
    "corpus": ("texts", "The cat sat. The `cat` sat on\nthe <b>mat</b>, didn't it?\n"),
}
AFFIXES = """TRY acetfp
KEY qwert|asdf
WORDCHARS '
NOSUGGEST !
COMPOUNDFLAG C
REP 2
REP ph f
REP ^k c
MAP 1
MAP eé(oe)
OCONV 1
OCONV æ ae
PFX L Y 1
PFX L 0 l' .
SFX S Y 2
SFX S 0 s [^y]
SFX S t tting at
"""
NUMBERS = ["0", "-0", "-1", "1", "99", "-99", "1e30", "1e-320", "1e999", "-1e999", "nan", "-inf"]
NUMBERS += ["NaN", "9" * 5000, "٣", "1_0", "", "null", "[" * 5000]


def mangled(chance, noise, text):
    for _ in range(chance.choice([1, 1, 2, 4])):
        pattern = chance.choice([r"-?\d[\d.]*", r"[a-z]+", r".*\n", r"(?s)."])
        if found := list(re.finditer(pattern, text)):
            old = chance.choice(found)
            odd = chance.choice(NUMBERS) if pattern.startswith("-") else noise(chance, 2).strip(" ")
            new = chance.choice([odd, odd, "", old[0] * 2, chance.choice(found)[0]])
            text = text[: old.start()] + new + text[old.end() :]
    data = text.encode(chance.choice(["utf-8"] * 5 + ["utf-16", "cp1252"]), "replace")
    data = bytearray(gzip.compress(data, mtime=0) if chance.random() < 0.15 else data)
    if data and chance.random() < 0.15:
        at = chance.randrange(len(data))
        data[at : at + chance.choice([1, len(data)])] = chance.randbytes(1)
    return data


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sample", SAMPLES)
def test_mangled_files(rounds, noise, sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Tables of edits grow with the fourth power of this, and take nearly all the time.
    monkeypatch.setattr("likelier.spelling.training.channel.letters.Letters.classes", 6)
    argument, text = SAMPLES[sample]
    path, trained = Path("input.txt"), 0
    for chance in rounds(40):
        path.write_bytes(mangled(chance, noise, text))
        inputs = {"texts": ["the cat sat"] * (argument == "pairs"), argument: [path]}
        try:
            Corrector.train(**inputs, progress=False).save("model")
        except LikelierError as error:
            assert str(error).isprintable() and len(str(error)) < 1000
            continue
        corrector = Corrector.load("model")
        assert all(map(math.isfinite, corrector._model.arrays["priors"]))
        assert sum(row.posterior for row in corrector.explain("cta")) == pytest.approx(1)
        assert all(0 < found.probability <= 1 for found in corrector.check("The cta sat teh cat."))
        trained += 1
    assert trained


@pytest.mark.filterwarnings("error")
def test_counts_at_both_extremes():
    corrector = Corrector.train(frequencies={"the cat": 1e-320, "cat sat": 1e30})
    assert all(word in corrector for word in ["the", "cat", "sat"])


def test_mangled_dictionaries(rounds, noise, install, monkeypatch):  # noqa: F811
    monkeypatch.setattr("likelier.spelling.training.channel.letters.Letters.classes", 6)
    trained = 0
    for chance in rounds(12):
        path = install("xx", "cat/SL sat/S the café/L peace/C cake/C fone/!", AFFIXES)
        part = chance.choice([path, path.with_suffix(".aff")])
        part.write_bytes(mangled(chance, noise, part.read_text("utf-8")))
        try:
            corrector = Corrector.train(hunspell=path, progress=False, confidence=0.5)
        except LikelierError as error:
            assert str(error).isprintable() and len(str(error)) < 1000
            continue
        text = "The cta l'cafe peacecaek " + noise(chance, 20)
        assert all(text[f.start : f.end] == f.word for f in corrector.check(text))
        assert corrector.segment(text).replace(" ", "") == text.replace(" ", "")
        assert all(corrector.suggest(word) for word in text.split())
        trained += 1
    assert trained
