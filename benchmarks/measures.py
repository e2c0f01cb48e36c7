"""Reads evaluation sets, and defines the corrector's figures."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from zlib import crc32

Pairs = list[tuple[str, str]]  # as typed, and as meant


def read_sets(folder: Path) -> dict[str, Pairs]:
    """Every TSV file of a folder, by name."""
    return {
        path.stem: [
            (typed, meant)
            for line in path.read_text(encoding="utf-8").rstrip("\n").split("\n")
            for typed, _, meant in [line.partition("\t")]
        ]
        for path in sorted(folder.glob("*.tsv"))
    }


def is_fitted(pair: tuple[str, str]) -> bool:
    """Whether a line is in the half that the rescorers' weights were fitted on.

    jfleg has each sentence in several versions, so the first words decide and not the position.
    """
    return crc32(" ".join(pair[0].split()[:3]).encode()) % 2 == 0


def top(n: int, pairs: Pairs, rankings: Sequence[Sequence[str]]) -> float:
    """The percentage of typos whose intended word is among the first n suggestions."""
    hits = sum(
        meant in [word.lower() for word in ranking[:n]]
        for (_, meant), ranking in zip(pairs, rankings, strict=True)
    )
    return 100 * hits / len(pairs)


def calibration_error(hits: Sequence[bool], probabilities: Sequence[float]) -> float:
    """The mean gap between confidence and accuracy, over ten bins of confidence."""
    gaps = [0.0] * 10
    for hit, probability in zip(hits, probabilities, strict=True):
        gaps[min(int(10 * probability), 9)] += hit - probability
    return sum(map(abs, gaps)) / len(hits)


def fixed_and_broken(pairs: Pairs, outputs: Sequence[str]) -> tuple[float, float]:
    """The percentages of wrong tokens put right and of right ones spoiled. Spaces split them."""
    wrong = right = fixed = broken = 0
    for (typed, meant), output in zip(pairs, outputs, strict=True):
        intended = meant.split()
        matcher = SequenceMatcher(None, intended, output.split(), autojunk=False)
        kept = {i for at, _, size in matcher.get_matching_blocks() for i in range(at, at + size)}
        errors = {i for i, token in enumerate(typed.split()) if token != intended[i]}
        wrong, right = wrong + len(errors), right + len(intended) - len(errors)
        fixed += len(errors & kept)
        broken += len(intended) - len(errors | kept)
        broken += [step[0] for step in matcher.get_opcodes()].count("insert")
    return 100 * fixed / max(wrong, 1), 100 * broken / max(right, 1)
