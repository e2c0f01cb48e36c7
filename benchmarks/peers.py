"""Other correctors, each as a function from typos to ranked suggestions."""

import os
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path

LIBRARIES = "symspellpy", "pyspellchecker"
Ranker = Callable[[Sequence[str]], list[list[str]]]


def load_symspell():
    """symspellpy at distance 2, with its own dictionaries."""
    from symspellpy import SymSpell

    symspell, data = SymSpell(max_dictionary_edit_distance=2, prefix_length=7), files("symspellpy")
    symspell.load_dictionary(data / "frequency_dictionary_en_82_765.txt", 0, 1)
    symspell.load_bigram_dictionary(data / "frequency_bigramdictionary_en_243_342.txt", 0, 2)
    return symspell


def symspell_ranker(symspell, verbosity: str) -> Ranker:
    from symspellpy import Verbosity

    level = Verbosity[verbosity]
    return lambda words: [[s.term for s in symspell.lookup(word, level, 2)] for word in words]


def pyspellchecker_ranker(language: str = "en") -> Ranker:
    from spellchecker import SpellChecker

    checker = SpellChecker(language)
    return lambda words: [
        sorted(checker.candidates(word) or (), key=lambda c: (-checker[c], c)) for word in words
    ]


def ispell_ranker(*command: str) -> Ranker:
    """Aspell or Hunspell, through the pipe protocol that they share."""

    def rank(words: Sequence[str]) -> list[list[str]]:
        lines = "".join(f"^{word}\n" for word in words)
        environment = os.environ | {"LC_ALL": "C.UTF-8"}
        output = subprocess.check_output(command, input=lines, encoding="utf-8", env=environment)
        answers = output.partition("\n")[2].split("\n\n")[: len(words)]
        return [
            answer.split("\n")[0].partition(": ")[2].split(", ") if answer[:1] == "&" else [word]
            for word, answer in zip(words, answers, strict=True)
        ]

    return rank


def unknown_words(library: str, text: str) -> set[str]:
    """The least that a library must do to check a text: start, and look up its words."""
    words = set(re.findall("[a-z']+", text.lower()))
    if library == "symspellpy":
        return words - load_symspell().words.keys()
    from spellchecker import SpellChecker

    return SpellChecker().unknown(words)


if __name__ == "__main__":
    print(*unknown_words(sys.argv[1], Path(sys.argv[2]).read_text("utf-8")))
