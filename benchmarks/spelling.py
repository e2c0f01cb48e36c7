"""Measures the corrector beside its peers, and prints the tables of docs/benchmarks.md.

Needs the `bench` extra, and Debian's aspell, aspell-en, hunspell and hunspell-en-us.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

import peers
from measures import Pairs, calibration_error, fixed_and_broken, is_fitted, read_sets, top
from processes import cost_of

from likelier import Corrector
from likelier.io.plots import drawing

SAMPLE = 250  # typos of each set, for the peers that take minutes over a whole one
STARTS = 7


def cpu_seconds(work: Callable, *args: object) -> tuple[float, object]:
    """The CPU time of a call, its threads and its child processes, and its result."""
    before = time.process_time() + sum(os.times()[2:4])
    result = work(*args)
    return time.process_time() + sum(os.times()[2:4]) - before, result


def whole_process(*command: str | Path) -> tuple[float, float]:
    """The median CPU seconds and peak megabytes of a command."""
    runs = [cost_of(command, stdout=subprocess.DEVNULL) for _ in range(STARTS)]
    seconds = statistics.median(run.cpu_seconds for run in runs)
    return seconds, statistics.median(run.kilobytes for run in runs) / 1000


def table(header: list[str], rows: list[list[str]]) -> None:
    for row in [header, ["---"] + ["--:"] * (len(header) - 1), *rows]:
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def accuracy(pairs: Pairs, rankings: list[list[str]]) -> str:
    return f"{top(1, pairs, rankings):.1f} / {top(5, pairs, rankings):.1f}"


def suggestions(corrector: Corrector, pairs: Pairs) -> list[list[str]]:
    return [[found.word for found in corrector.suggest(typed)] for typed, _ in pairs]


def report_start() -> None:
    """First of all, since a child's peak memory starts from that of its parent."""
    ours = whole_process(Path(sys.executable).with_name("likelier"), "suggest", "teh")
    theirs = whole_process(sys.executable, peers.__file__, "symspellpy", os.devnull)
    row = [f"{seconds:.3f} s, {megabytes:.0f} MB" for seconds, megabytes in (ours, theirs)]
    table(["", "Likelier", "symspellpy", "Ratio"], [["Start", *row, f"{theirs[0] / ours[0]:.0f}×"]])


def report_speed(corrector: Corrector, symspell, words: dict[str, Pairs], texts: list[str]) -> None:
    lookup = peers.symspell_ranker(symspell, "TOP")
    jobs = [
        (
            "`fix_many`, ewt",
            texts,
            corrector.fix_many,
            lambda lines: [symspell.lookup_compound(line, 2) for line in lines],
        )
    ]
    seen: set[str] = set()
    for name, pairs in words.items():
        fresh = sorted({typed for typed, _ in pairs} - seen)
        random.Random(0).shuffle(fresh)
        seen.update(fresh)
        jobs.append((f"`correct_many`, {name}", fresh, corrector.correct_many, lookup))
    rows = []
    for name, items, ours, theirs in jobs:
        count = sum(len(item.split()) for item in items)
        rates = [count / cpu_seconds(work, items)[0] for work in (ours, theirs)]
        rows.append(
            [name, *(f"{round(rate, -2):,.0f}" for rate in rates), f"{rates[0] / rates[1]:.1f}×"]
        )
    table(["Words a CPU second", "Likelier", "symspellpy", "Ratio"], rows)


def report_words(corrector: Corrector, symspell, sets: dict[str, Pairs]) -> None:
    whole = {
        "symspellpy": peers.symspell_ranker(symspell, "ALL"),
        "Aspell": peers.ispell_ranker("aspell", "-a", "--lang=en"),
    }
    rows = [
        [
            name,
            accuracy(pairs, suggestions(corrector, pairs)),
            *(accuracy(pairs, rank([typed for typed, _ in pairs])) for rank in whole.values()),
        ]
        for name, pairs in sets.items()
    ]
    table(["Top-1 / top-5, %", "Likelier", *whole], rows)


def report_training_overlap(
    corrector: Corrector, sets: dict[str, Pairs], blind: Path | None
) -> None:
    listed = files("codespell_lib").joinpath("data/dictionary.txt").read_text("utf-8")
    trained = {line.partition("->")[0] for line in listed.lower().splitlines()}
    rows = []
    for name, pairs in sets.items():
        unseen = [pair for pair in pairs if pair[0] not in trained]
        tops = [corrector.suggest(typed)[0] for typed, _ in pairs]
        hits = [found.word.lower() == meant for found, (_, meant) in zip(tops, pairs, strict=True)]
        rows.append(
            [
                name,
                f"{1 - len(unseen) / len(pairs):.0%}",
                accuracy(unseen, suggestions(corrector, unseen)),
                accuracy(pairs, suggestions(Corrector.load(blind), pairs)) if blind else "",
                accuracy(pairs[1::2], suggestions(corrector, pairs[1::2])),
                f"{calibration_error(hits, [found.probability for found in tops]):.3f}",
            ]
        )
    table(
        ["", "In the pairs", "The other typos", "Blind model", "Untuned half", "Calibration"], rows
    )


def report_sentences(corrector: Corrector, sets: dict[str, Pairs]) -> None:
    def figures(corrector: Corrector, pairs: Pairs) -> str:
        fixed, broken = fixed_and_broken(pairs, corrector.fix_many(typed for typed, _ in pairs))
        return f"{fixed:.1f} / {broken:.3f}" if fixed else f"{broken:.3f}"

    rows = [
        [
            name,
            figures(corrector, pairs),
            figures(corrector, [pair for pair in pairs if not is_fitted(pair)]),
            figures(Corrector.load(confidence=0.5), pairs),
        ]
        for name, pairs in sets.items()
    ]
    table(["Fixed / broken, %", "Default", "Its untuned half", "Confidence 0.5"], rows)


def report_all_peers(
    corrector: Corrector, symspell, sets: dict[str, Pairs], plot: Path | None
) -> None:
    rng = random.Random(0)
    pairs = [pair for pairs in sets.values() for pair in rng.sample(pairs, min(SAMPLE, len(pairs)))]
    rankers = {
        "Likelier": lambda words: [[word] for word in corrector.correct_many(words)],
        "symspellpy": peers.symspell_ranker(symspell, "TOP"),
        "Aspell": peers.ispell_ranker("aspell", "-a", "--lang=en"),
        "Hunspell": peers.ispell_ranker("hunspell", "-a", "-d", "en_US"),
        "pyspellchecker": peers.pyspellchecker_ranker(),
    }
    points = {}
    for name, rank in rankers.items():
        seconds, rankings = cpu_seconds(rank, [typed for typed, _ in pairs])
        points[name] = len(pairs) / seconds, top(1, pairs, rankings)
    rows = [
        [name, f"{hits:.1f}", f"{float(f'{rate:.2g}'):,.0f}"]
        for name, (rate, hits) in points.items()
    ]
    table([f"{len(pairs):,} typos", "Top-1, %", "Words a CPU second"], rows)
    if plot:
        with drawing(plot, (6.5, 3.8)) as figure:
            axes = figure.add_subplot(xscale="log", xlabel="Words a CPU second", ylabel="Top-1, %")
            for name, point in points.items():
                axes.scatter(*point, s=70, color="tab:red" if name == "Likelier" else "tab:gray")
                axes.annotate(name, point, (0, 8), textcoords="offset points", ha="center")
            axes.xaxis.set_major_formatter("{x:,.0f}")
            axes.margins(0.12, 0.15)
            axes.grid(alpha=0.3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with words/ and sentences/")
    parser.add_argument("--blind", type=Path, help="a model built with --hold-out of words/")
    parser.add_argument("--plot", type=Path, help="where to draw accuracy against speed")
    options = parser.parse_args()
    report_start()
    words, sentences = read_sets(options.data / "words"), read_sets(options.data / "sentences")
    corrector, symspell = Corrector.load("en"), peers.load_symspell()
    report_speed(corrector, symspell, words, [typed for typed, _ in sentences["ewt"]])
    report_words(corrector, symspell, words)
    report_training_overlap(corrector, words, options.blind)
    report_sentences(corrector, sentences)
    report_all_peers(corrector, symspell, words, options.plot)


if __name__ == "__main__":
    main()
