"""Print the table of docs/tables.md: `unify` beside RapidFuzz and OpenRefine's fingerprint.

The lists are the half of name_lists.py that nothing was fitted on.
"""

import random
import re
import time
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import partial

from name_lists import columns, lists, slip
from rapidfuzz import fuzz, process, utils

from likelier import unify

REPEATS, SIZES = 8, (10_000, 100_000, 1_000_000)


def by_ratio(threshold: int, counts: Counter[str]) -> dict[str, str]:
    """Commonest first, each value joins the most similar commoner one that has joined none."""
    kept: list[str] = []
    texts: list[str] = []
    mapping = {}
    for value, rows in counts.most_common():
        text = utils.default_process(value)
        best = process.extractOne(text, texts, scorer=fuzz.ratio, score_cutoff=threshold)
        if best and (counts[kept[best[2]]] > rows or best[1] == 100):
            mapping[value] = kept[best[2]]
        else:
            kept.append(value)
            texts.append(text)
    return mapping


def by_fingerprint(counts: Counter[str]) -> dict[str, str]:
    """Values with the same set of words, without case, punctuation or accents, are one."""
    first: dict[frozenset[str], str] = {}
    for value, _ in counts.most_common():
        first.setdefault(_fingerprint(value), value)
    return {value: meant for value in counts if (meant := first[_fingerprint(value)]) != value}


def _fingerprint(value: str) -> frozenset[str]:
    return frozenset(re.sub(r"[^\w\s]", "", unicodedata.normalize("NFKD", value.lower())).split())


METHODS: dict[str, Callable[[Counter[str]], dict[str, str]]] = {
    "Likelier": unify,
    **{f"RapidFuzz, {threshold}": partial(by_ratio, threshold) for threshold in (85, 90, 95)},
    "Fingerprint": by_fingerprint,
}


def main() -> None:
    rng, sources = random.Random(1), lists(half=1)
    kinds = {kind: list(columns(names, REPEATS, rng)) for kind, names in sources.items()}
    kinds["All"] = [column for some in kinds.values() for column in some]
    slips = {
        kind: sum(typed != meant for column in some for typed, meant in column.meant.items())
        for kind, some in kinds.items()
    }
    print("| Merges right / slips merged |", *(f"{k}, {n:,} slips |" for k, n in slips.items()))
    print("|---|" + "--:|" * len(kinds))
    for name, method in METHODS.items():
        start = time.process_time()
        verdicts = {
            id(column): [
                column.meant[a] == column.meant[b] for a, b in method(column.counts).items()
            ]
            for column in kinds["All"]
        }
        row = f"| {name} |"
        for kind, some in kinds.items():
            right = [verdict for column in some for verdict in verdicts[id(column)]]
            row += f" {sum(right) / len(right):.2%} / {sum(right) / slips[kind]:.1%} |"
        print(row, f"({time.process_time() - start:.0f} s)", flush=True)
    for size in SIZES:
        counts = _large(max(sources["Places"], key=len), size, rng)
        start = time.process_time()
        unify(counts)
        print(f"{len(counts):,} values: {time.process_time() - start:.1f} CPU seconds.")


def _large(names: list[str], size: int, rng: random.Random) -> Counter[str]:
    """Pairs of names, of which a tenth are slips."""
    real = [" ".join(rng.choices(names, k=2)) for _ in range(size * 9 // 10)]
    rows = [size // rank for rank in range(1, len(real) + 1)]
    counts = Counter(dict(zip(real, rows, strict=True)))
    counts.update(slip(name, rng) for name in rng.choices(real, rows, k=size // 10))
    return counts


if __name__ == "__main__":
    main()
