"""Measures `segment` beside symspellpy, and prints the figures of docs/spaces.md.

Needs the `bench` extra.

DATA/spaces/*.tsv are the development sets of Bast, Hertel and Mohamed: acl has 500 passages of
scanned papers, and wiki 1,000 sentences. phrases come from the clean sets, in lower case. The
specialised texts are DATA/domains/*.txt. symspellpy is scored at distance 0, where it corrects no
letters, and is also timed at distance 2.

On text with no marked errors of spacing, every word that is split or joined counts. Some of those
in ewt and finance are real errors. In products they are brands and model numbers in lower case.
"""

import argparse
import random
import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path

import peers
from measures import Pairs, read_sets
from spelling import cpu_seconds, table

from likelier import Corrector

SAMPLE_EVERY = 50  # lines, for symspellpy at its slowest
KINDS = "missing", "stray", "misplaced"
Mender = Callable[[str], str]


def spaces(text: str) -> set[int]:
    """For each space, how many other characters come before it."""
    return {*accumulate(map(len, text.split()[:-1]))}


def f1(pairs: Pairs, outputs: Sequence[str]) -> float:
    """In percent, over the spaces to add or remove. Any other change makes a line all wrong."""
    hits = total = 0
    for (typed, meant), output in zip(pairs, outputs, strict=True):
        needed, made = spaces(typed) ^ spaces(meant), spaces(typed) ^ spaces(output)
        hits += len(needed & made) * ("".join(output.split()) == "".join(typed.split()))
        total += len(needed) + len(made)
    return 200 * hits / total


def changed(lines: Sequence[str], outputs: Sequence[str]) -> int:
    """The number of words that are split, or joined to another."""

    def words(text: str) -> set[tuple[int, int]]:
        return {*pairwise(accumulate(map(len, text.split()), initial=0))}

    return sum(len(words(a) - words(b)) for a, b in zip(lines, outputs, strict=True) if a != b)


def by_line(mend: Mender, lines: Sequence[str]) -> list[str]:
    return list(map(mend, lines))


def as_one_text(mend: Mender, lines: Sequence[str]) -> list[str]:
    return mend("\n".join(lines)).split("\n")


def phrases(lines: Sequence[str]) -> Pairs:
    """A few words of each line, run together in lower case as in a hashtag or a domain."""
    chance, pairs = random.Random(0), []
    for line in lines:
        pattern = rf"(?<!\S)[a-z]+(?: [a-z]+){{{chance.randint(1, 3)}}}(?!\S)"
        if found := re.findall(pattern, line.lower()):
            meant = chance.choice(found)
            pairs.append((meant.replace(" ", ""), meant))
    return pairs


def slips(lines: Sequence[str], kinds: Sequence[str] = KINDS, letter: str = "[a-z]") -> Pairs:
    """Each line with one wrong space among its words."""
    chance, pairs = random.Random(0), []
    for line in lines:
        if found := list(re.finditer(rf"(?<= )({letter}{{2,}}) ({letter}{{2,}})(?= )", line)):
            pair = chance.choice(found)
            left, right = pair.groups()
            cut, moved = chance.randrange(1, len(left)), len(left) + chance.choice([-1, 1])
            typed = {
                "missing": left + right,
                "stray": f"{left[:cut]} {left[cut:]} {right}",
                "misplaced": f"{(left + right)[:moved]} {(left + right)[moved:]}",
            }[chance.choice(kinds)]
            pairs.append((line[: pair.start()] + typed + line[pair.end() :], line))
    return pairs


def report_damaged(mend: Mender, symspell, sets: dict[str, Pairs]) -> None:
    def peer(line: str, distance: int = 0) -> str:
        return symspell.word_segmentation(line, distance).segmented_string

    scores, speeds = [], []
    for name, pairs in sets.items():
        lines = [typed for typed, _ in pairs]
        (ours, outputs), (theirs, others) = (cpu_seconds(by_line, f, lines) for f in (mend, peer))
        figures = f1(pairs, outputs), f1(pairs[1::2], outputs[1::2])
        figures += f1(pairs, as_one_text(mend, lines)), f1(pairs, others)
        scores.append([name, *(f"{figure:.1f}" for figure in figures)])
        sample = lines[::SAMPLE_EVERY]
        slowest, _ = cpu_seconds(by_line, partial(peer, distance=2), sample)
        size = sum(map(len, lines))
        rate, *rates = size / ours, size / theirs, sum(map(len, sample)) / slowest
        cells = (f"{round(each, -1):,.0f} ({rate / each:.0f}×)" for each in rates)
        speeds.append([name, f"{round(rate, -3):,.0f}", *cells])
    table(["F1, %", "By line", "Untuned half", "As one text", "symspellpy"], scores)
    table(["Characters a CPU second", "Likelier", "symspellpy", "symspellpy at distance 2"], speeds)


def report_clean(mend: Mender, sets: dict[str, list[str]]) -> None:
    def share(lines: list[str], way: Callable[[Mender, list[str]], list[str]]) -> str:
        return f"{100 * changed(lines, way(mend, lines)) / len(' '.join(lines).split()):.3f}"

    rows = [
        [name, share(lines, by_line), share(lines[1::2], by_line), share(lines, as_one_text)]
        for name, lines in sets.items()
    ]
    table(["Words changed, %", "By line", "Untuned half", "As one text"], rows)


def mended(mend: Mender, pairs: Pairs) -> str:
    """The percentages of lines that are put right, and that are changed wrongly."""
    outputs = [(mend(typed), typed, meant) for typed, meant in pairs]
    right = sum(output == meant for output, _, meant in outputs)
    wrong = sum(output not in both for output, *both in outputs)
    return f"{100 * right / len(pairs):.1f} / {100 * wrong / len(pairs):.1f}"


def report_fix(corrector: Corrector, lines: list[str]) -> None:
    lines = [line for line in lines if corrector.fix(line) == line]
    rows = [
        [kind, *(mended(mend, slips(lines, [kind])) for mend in (corrector.fix, corrector.segment))]
        for kind in KINDS
    ]
    table(["Mended / changed wrongly, %", "`fix`", "`segment`"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with spaces/, sentences/ and domains/")
    data = parser.parse_args().data
    corrector, symspell = Corrector.load("en"), peers.load_symspell()
    sentences = read_sets(data / "sentences")
    clean = {name: [meant for _, meant in pairs] for name, pairs in sentences.items()}
    edited = [line for name in clean if name.startswith("clean") for line in clean[name]]
    clean |= {
        path.stem: path.read_text("utf-8").splitlines()
        for path in sorted(data.glob("domains/*.txt"))
    }
    corrector.segment("")  # builds its tables, as loading did for symspellpy
    damaged = read_sets(data / "spaces") | {"phrases": phrases(edited)}
    report_damaged(corrector.segment, symspell, damaged)
    report_clean(corrector.segment, clean)
    report_fix(corrector, edited)


if __name__ == "__main__":
    main()
