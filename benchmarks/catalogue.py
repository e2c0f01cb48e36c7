"""Print the catalogue tables of docs/did-you-mean.md: `Choices` beside RapidFuzz's `extractOne`.

The titles are the descriptions of Debian's packages, after `apt-get update`, unless a file is
given. The typos are codespell's, unless files of `typo<TAB>word` are given.

A slip is a random edit. "Some words" are two to four, shuffled, that only one title has. For "one
word", any title with it is right. For "nothing", the catalogue lacks one of the words, and only
silence is right. An English word often has a relative there, such as `connector` for `connectors`,
which counts as wrong. Times are CPU time, and were nearly three times as long on an older, busy
machine.
"""

import argparse
import random
import re
import statistics
import string
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from did_you_mean import edit, misspellings
from rapidfuzz import fuzz, process, utils

from likelier import Choices, did_you_mean

CASES, PEER_CASES = 500, 12  # of each kind; the peer is slow
Case = tuple[str, Callable[[str | None], bool]]  # what was typed, and whether an answer is right
Typos = dict[str, list[str]]


def words(title: str) -> list[str]:
    return re.findall(r"\w+", title.lower().replace("'", ""))


def debian() -> list[str]:
    listing = subprocess.check_output(["apt-cache", "dumpavail"], text=True)
    return re.findall(r"^Description: (.+)", listing, re.MULTILINE)


def distinct(titles: list[str], rng: random.Random) -> list[str]:
    """Shuffled, and without those that differ only in case or punctuation."""
    found = list({" ".join(words(title)): title for title in sorted(titles)}.values())
    rng.shuffle(found)
    return found


def spliced(titles: list[str], size: int, rng: random.Random) -> list[str]:
    """More titles, each the start of one and the end of another. A third get a made-up brand."""
    parts = [title.split() for title in titles]
    found = dict.fromkeys(titles)
    while len(found) < size:
        a, b = rng.choices(parts, k=2)
        brand = [rng.choice(a)[:4] + rng.choice(b)[-4:]] * (rng.random() < 1 / 3)
        found[" ".join(brand + a[: (len(a) + 1) // 2] + b[len(b) // 2 :])] = None
    return list(found)


class Queries:
    """Each method makes one kind of query from a title, or nothing if the title does not suit."""

    def __init__(self, titles: list[str], typos: Typos, rng: random.Random) -> None:
        self.titles, self.typos, self.rng = titles, typos, rng
        self.postings = defaultdict(set)
        for title in titles:
            for word in words(title):
                self.postings[word].add(title)

    def slip(self, word: str) -> str:
        return edit(word, self.rng) if len(word) > 3 and word.isalpha() else word

    def misspell(self, word: str) -> str:
        return self.rng.choice(self.typos[word]) if word in self.typos else word

    def whole(self, title: str, corrupt: Callable[[str], str]) -> Iterator[Case]:
        typed = title.lower().split()
        at = self.rng.randrange(len(typed))
        if (corrupted := corrupt(typed[at])) != typed[at]:
            yield " ".join([*typed[:at], corrupted, *typed[at + 1 :]]), title.__eq__

    def anywhere(self, title: str) -> Iterator[Case]:
        yield edit(title, self.rng), title.__eq__

    def some(self, title: str, corrupt: Callable[[str], str]) -> Iterator[Case]:
        """Two to four words that no other title has all of, in any order."""
        pool = sorted({word for word in words(title) if len(word) > 2})
        meant = self.rng.sample(pool, min(self.rng.randint(2, 4), len(pool)))
        typed = list(map(corrupt, meant))
        if len(meant) > 1 and typed != meant:
            rarest, *others = sorted((self.postings[word] for word in meant), key=len)
            if rarest.intersection(*others) == {title}:
                yield " ".join(typed), title.__eq__

    def one(self, title: str, corrupt: Callable[[str], str]) -> Iterator[Case]:
        """Any title that has the word is right."""
        word = self.rng.choice(words(title) or [""])
        if len(word) > 5 and (typed := corrupt(word)) not in self.postings:
            yield typed, self.postings[word].__contains__

    def absent(self, pool: list[str], size: int) -> Iterator[Case]:
        """Words of which the catalogue lacks one at least."""
        typed = self.rng.sample(pool, size)
        if not all(word in self.postings for word in typed):
            yield " ".join(typed), lambda answer: answer is None

    def kinds(self) -> dict[str, list[Case]]:
        english = sorted(self.typos)
        noise = ["".join(self.rng.choices(string.ascii_lowercase, k=k)) for k in [5, 7, 9] * 300]
        makers = {
            "Whole title, a real typo": lambda title: self.whole(title, self.misspell),
            "Whole title, a slip anywhere": self.anywhere,
            "Some words, real typos": lambda title: self.some(title, self.misspell),
            "Some words, a slip in each": lambda title: self.some(title, self.slip),
            "One word, a real typo": lambda title: self.one(title, self.misspell),
            "One word, a slip": lambda title: self.one(title, self.slip),
            "Nothing: random letters": lambda _: self.absent(noise, 1),
            "Nothing: one English word": lambda _: self.absent(english, 1),
            "Nothing: two English words": lambda _: self.absent(english, 2),
            "Nothing: three English words": lambda _: self.absent(english, 3),
        }
        sample = self.rng.choices(self.titles, k=100 * CASES)
        return {
            kind: list(islice((case for title in sample for case in make(title)), CASES))
            for kind, make in makers.items()
        }


def run(ask: Callable[[str], str | None], cases: list[Case]) -> tuple[float, list[float]]:
    """The share of right answers, and each query's milliseconds of CPU time."""
    right, times = 0, []
    for typed, is_right in cases:
        start = time.process_time()
        answer = ask(typed)
        times.append(1000 * (time.process_time() - start))
        right += is_right(answer) is True
    return right / len(cases), times


def report(titles: list[str], kinds: dict[str, list[Case]], peer_cases: int) -> None:
    start = time.process_time()
    choices = Choices(titles)
    print(f"{len(choices):,} titles, built in {time.process_time() - start:.1f} s.\n")
    prepared = list(map(utils.default_process, titles)) if peer_cases else []

    def ours(typed: str) -> str | None:
        return next(iter(did_you_mean(typed, choices)), None)

    def theirs(typed: str) -> str:
        return titles[
            process.extractOne(utils.default_process(typed), prepared, scorer=fuzz.WRatio)[2]
        ]

    print("| Query | Right | Mean ms |" + " WRatio right | Its ms |" * bool(peer_cases))
    print("|---|--:|--:|" + "--:|--:|" * bool(peer_cases))
    every, peers = [], []
    for kind, cases in kinds.items():
        right, times = run(ours, cases)
        row = f"| {kind} | {right:.1%} | {statistics.mean(times):.2f} |"
        every += times
        if peer_cases and not kind.startswith("Nothing"):
            right, times = run(theirs, cases[:peer_cases])
            row += f" {right:.0%} | {statistics.mean(times):.0f} |"
            peers += times
        print(row, flush=True)
    mean, centiles = statistics.mean(every), statistics.quantiles(every, n=100)
    print(f"\nMean {mean:.2f} ms, median {centiles[49]:.2f}, 99th centile {centiles[98]:.1f}.")
    if peers:
        print(f"{statistics.mean(peers) / mean:.0f} times as fast as extractOne.\n")


def read_typos(paths: list[Path]) -> Typos:
    typos = defaultdict(list)
    for path in paths:
        for typo, word in re.findall(r"^(\w+)\t(\w+)$", path.read_text("utf-8"), re.MULTILINE):
            typos[word].append(typo)
    return typos


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--titles", type=Path, help="a file with one title a line")
    parser.add_argument("--typos", type=Path, nargs="+")
    parser.add_argument("--sizes", type=int, nargs="+", default=[50_000, 1_000_000])
    args = parser.parse_args()
    rng = random.Random(1)
    real = distinct(args.titles.read_text("utf-8").splitlines() if args.titles else debian(), rng)
    typos = read_typos(args.typos) if args.typos else misspellings(half=1)
    for size in args.sizes:
        titles = spliced(real[:size], size, rng)
        print(f"{max(size - len(real), 0):,} of the titles are spliced.")
        report(titles, Queries(titles, typos, rng).kinds(), PEER_CASES * (size <= 100_000))


if __name__ == "__main__":
    main()
