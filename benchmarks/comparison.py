"""Prints the README's table: Likelier beside five other tools, each with its defaults.

    python benchmarks/comparison.py DATA

Needs the `bench` extra, and Debian's hunspell and hunspell-en-us. Likelier, codespell and typos
rewrite a text themselves. For the rest, each word that they refuse gets their first suggestion.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import peers
from measures import fixed_and_broken, read_sets
from processes import CHECKERS, QUIET, cost_of
from spelling import table

from likelier import Corrector

SAMPLE = 500  # typos or sentences; pyspellchecker takes a tenth of a second over a word
PAGE = 40  # sentences
WORD = re.compile(r"(?<![\w'’])[A-Za-z][a-z]+(?![\w'’])")
HUNSPELL = "hunspell", "-d", "en_US"
# Each command that lists the typos of a file, and its status when it finds some.
CHECKS = {
    **CHECKERS,
    "Hunspell": ([*HUNSPELL, "-l"], 0),
    **{name: ([sys.executable, peers.__file__, name], 0) for name in peers.LIBRARIES},
}
Fixer = Callable[[list[str]], list[str]]


def in_place(command: list[str], lines: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text.txt")
        path.write_text("\n".join(lines), "utf-8")
        subprocess.run([*command, "-w", path], capture_output=True)
        return path.read_text("utf-8").split("\n")


def word_by_word(rank: peers.Ranker, lines: list[str], keeps_case: bool = False) -> list[str]:
    words = sorted({word for line in lines for word in WORD.findall(line)})
    ranked = rank(words if keeps_case else [word.lower() for word in words])
    best = {word: (found or [word])[0] for word, found in zip(words, ranked, strict=True)}
    best |= {word: best[word][:1].upper() + best[word][1:] for word in words if word.istitle()}
    return [WORD.sub(lambda match: best[match[0]], line) for line in lines]


def costs(lines: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text.txt")
        path.write_text("\n".join(lines), "utf-8")
        runs = [
            min(cost_of([*command, path], found, **QUIET).cpu_seconds for _ in range(3))
            for command, found in CHECKS.values()
        ]
    return [f"{seconds:.2f}" for seconds in runs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with words/ and sentences/")
    data = parser.parse_args().data
    sets = read_sets(data / "words") | read_sets(data / "sentences")
    sets["clean"] = [pair for name in sets if name.startswith("clean-") for pair in sets[name]]
    en = Corrector.load()
    others: list[Fixer] = [
        *(partial(in_place, CHECKERS[name][0]) for name in ("codespell", "typos")),
        partial(word_by_word, peers.ispell_ranker(*HUNSPELL, "-a"), keeps_case=True),
        partial(word_by_word, peers.symspell_ranker(peers.load_symspell(), "TOP")),
        partial(word_by_word, peers.pyspellchecker_ranker()),
    ]

    def figures(name: str, ours: Fixer) -> list[tuple[float, float]]:
        pairs = random.Random(0).sample(sets[name], SAMPLE)
        lines = [typed for typed, _ in pairs]
        return [fixed_and_broken(pairs, fix(lines)) for fix in (ours, *others)]

    words, essays = figures("toefl", en.correct_many), figures("jfleg", en.fix_many)
    web = [typed for typed, _ in sets["ewt"]]
    rows = [
        ["Lone typos corrected, %", *(f"{fixed:.0f}" for fixed, _ in words)],
        ["Errors fixed in essays, %", *(f"{fixed:.0f}" for fixed, _ in essays)],
        ["Edited prose changed, %", *(f"{b:.2f}" for _, b in figures("clean", en.fix_many))],
        ["Checking a page, CPU s", *costs(web[:PAGE])],
        ["Checking 200,000 words, CPU s", *costs(web)],
    ]
    table(["", *CHECKS], rows)


if __name__ == "__main__":
    main()
