"""The parts of names, and the blocks in which texts are read."""

import random
import re
from collections import Counter

import pytest

from likelier.checker.rules import english
from likelier.spelling.kernel.name_parts import PartIndex
from likelier.spelling.kernel.names import find_parts
from likelier.spelling.kernel.uses import UseCounter, count_words


def parts_of(text):
    runs = re.findall("[a-z]+", text.lower())
    pieces = {run[a:b] for run in runs for a in range(len(run)) for b in range(a, len(run) + 1)}
    return " ".join(text[start:end] for start, end in find_parts(text, sorted(pieces)))


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("HTTPServer_count x2go", "HTTP Server count go"),
        ("allURLs, URLset, aB", "all URL UR Lset"),
        ("isn't, won’t, it's", "it"),
        (r"\fBbold\fR \nline %dtype \Name", "bold Name"),
        ("caféName naïveName 汉字word", "Name word"),
        ("http://site.org ann@site.org www.site.org site.org @site", "site org site"),
        ("aGVsbG9x3dGh1Zx9Q getUserNameByIndex", "get User Name By Index"),
        ("x" * 24 + " " + "y" * 25, "x" * 24),
    ],
)
def test_parts(text, parts):
    assert parts_of(text) == parts


@pytest.mark.parametrize("widest", ["", "é", "汉", "😀"])
def test_a_long_text_has_the_counts_of_its_lines(widest):
    chance = random.Random(0)
    pieces = ["qx", "Qxz", "QX", "_", "-", " ", " ", "'", "1", "://", "<b>", widest]
    lines = ["".join(chance.choices(pieces, k=chance.choice([0, 9, 90]))) for _ in range(900)]
    lines.insert(300, "qx_qxz " * 5000)  # which outgrows a block
    text, words, phrases = "\n".join(lines), ["qx", "qxz"], ["qx qxz", "qxz qx qx"]

    whole, each = PartIndex(english.search()), PartIndex(english.search())
    whole.add(text)
    each.add_all(lines)
    assert [whole.use(word)[::2] for word in words] == [each.use(word)[::2] for word in words]
    assert whole.pair_times(*words) == each.pair_times(*words) > 5000

    assert count_words(text)[1] == sum((Counter(count_words(it)[1]) for it in lines), Counter())
    whole, each = (UseCounter(words, words, phrases) for _ in range(2))
    whole.count([text])
    each.count(lines)
    assert (whole.uses(), whole.phrases()) == (each.uses(), each.phrases())
    assert whole.tokens == each.tokens - len(lines) + 1


def test_a_line_of_any_length_is_cut_only_at_a_blank():
    (index := PartIndex(english.search())).add("qxzzy_qx " * 300_000 + "z" * 3_000_000)
    assert (index.use("qxzzy"), index.tokens) == ((300_000, 1, 300_000), 600_000)
