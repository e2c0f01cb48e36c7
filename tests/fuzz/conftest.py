"""These tests are quick and seeded. FUZZ_EFFORT multiplies their rounds; FUZZ_SEED moves them."""

import faulthandler
import os
import random
import sys
from pathlib import Path

import pytest

EFFORT = int(os.environ.get("FUZZ_EFFORT", "1"))
SEED = os.environ.get("FUZZ_SEED", "0")
HANG_SECONDS = 120

WORDS = [
    *["the", "teh", "The", "TEH", "cat's", "cat’s", "dont", "alot", "cuz", "fone", "a", "I", "Dr"],
    *["peace", "of", "cake", "becuase", "kubeclt", "Paris", "café", "cafe\u0301", "und", "goin'"],
    *["wan tto", "hom e", "o f", "ofﬁ ce", "#the", "3rd"],
    *["'tis", "d'Arcy", "door'ing", "ß", "İı", "ǅ", "ﬃ", "ёжик", "崩溃", "𝐚𝐛", "a" * 47, "ab" * 24],
]
MARKS = [
    *" \n\r\t.,:;!?-'’\"“”()[]{}<>`~=/\\_@#%&*|0\0\x1b\x85\xa0\xad\u200d\u2028\ufeff\ufffc\ud800",
    *["\U0010ffff", "\r\n", "-\n", ". ", "...", "```", "\n```\n", "\n~~~", "``", "{{", "}}", "{%"],
    *["<pre>", "</pre>", "<code ", "</CODE>", "<a b='", '<a b="', '">', "</a>", "](", "x="],
]


@pytest.fixture
def rounds(request):
    """`rounds(n)` yields a random generator for each round. A round that hangs ends the run."""

    def generate(count):
        for number in range(count * EFFORT):
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True, file=sys.__stderr__)
            yield random.Random(f"{SEED} {request.node.name} {number}")

    print(f"FUZZ_SEED={SEED} FUZZ_EFFORT={EFFORT}")
    yield generate
    faulthandler.cancel_dump_traceback_later()


@pytest.fixture(scope="session")
def noise():
    """`noise(chance, parts)` is a text of words, mangled words and marks."""

    def part(chance):
        kind = chance.random()
        if kind < 0.3:
            return chance.choice(MARKS)
        if kind < 0.32:
            return chr(chance.randrange(0x110000))
        if kind < 0.33:
            return chance.choice([*MARKS, "teh ", "a"]) * chance.randrange(300)
        word = chance.choice(WORDS)
        if kind < 0.5:
            at = chance.randrange(len(word) + 1)
            word = word[:at] + chance.choice(["", *"aest'"]) + word[at + chance.randrange(2) :]
        return word + " " * (chance.random() < 0.8)

    return lambda chance, parts: "".join(part(chance) for _ in range(chance.randrange(parts + 1)))


@pytest.fixture(scope="session")
def tiny_path():
    return Path(__file__).parent.parent / "fixtures" / "spelling-format-1.likelier"
