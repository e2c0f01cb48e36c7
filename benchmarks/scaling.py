"""Measures how spelling correction scales: over threads, and with the size of the text.

Usage: python benchmarks/scaling.py [threads] [size] [marks] [--megabytes 10 100]

The text is the prose of Python's own help topics, with a slip in one word of twenty.
"""

import argparse
import hashlib
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from pydoc_data.topics import topics

from likelier import Corrector
from likelier.spelling.batches import ordered_map

ERROR_RATE = 0.05
REPEATS = 5
WORD = re.compile(r"\b[a-z]{4,}\b")
LIBRARY = "import likelier, sys; sys.stdout.write(likelier.fix(sys.stdin.read()))"
PROGRAMS = {
    "`likelier fix`": ["-m", "likelier", "fix"],
    "`likelier.fix(text)`": ["-c", LIBRARY],
}
# A child's peak memory starts at its parent's, so a small process stands between.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
# What a mask or the tokenizer could be tempted to read more than once.
MARKS = [
    "a",
    " ",
    "\n",
    "`",
    "` ``",
    "`a ``b ```c ````d ",
    "<a ",
    '<a "',
    '<a b="c" ',
    "a='",
    "a=\"'",
]
MARKS += [
    "](",
    "{{",
    "{% ",
    "a-\n",
    "~~~\n",
    "```\n",
    "<pre>",
    "<pre></pre>",
    "> ",
    "'",
    "a.",
    "teh ",
]


def slip(word: str, chance: random.Random) -> str:
    at = chance.randrange(len(word) - 1)
    a, b = word[at : at + 2]
    return (
        word[:at]
        + chance.choice([b, a + a + b, b + a, chance.choice("aeiou") + b])
        + word[at + 2 :]
    )


def sentences() -> list[str]:
    chance = random.Random(1)
    prose = " ".join(" ".join(topics.values()).split())
    found = re.findall(r"(?<=\. )[A-Z][A-Za-z ,;’-]{20,}\.(?= )", prose)
    # Half of all words are too short for a slip.
    return [
        WORD.sub(lambda m: slip(m[0], chance) if chance.random() < 2 * ERROR_RATE else m[0], text)
        for text in found * 20
    ]


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def sha256(blocks: list[bytes], threads: int) -> list[str]:
    """Work that never holds the GIL, which shows the most that the machine allows."""
    return list(ordered_map(lambda block: hashlib.sha256(block).hexdigest(), blocks, threads))


def threads() -> None:
    en, chance = Corrector.load("en"), random.Random(2)
    texts = list(islice(cycle(sentences()), 100_000))
    words = WORD.findall(" ".join(texts))[:500_000]
    typos = [slip(word, chance) for word in words[:200_000]]
    print("| Call | Rows | Rows/s, 1 thread | Rows/s, 2 threads | Ratio |\n|---|---|--:|--:|--:|")
    for call, name, rows in [
        (en.fix_many, "sentences", texts),
        (en.correct_many, "misspelled words", typos),
        (en.correct_many, "words, one in ten misspelled", words),
        (sha256, "blocks of 1 MB", [bytes(10**6)] * 1000),
    ]:
        assert call(rows, threads=1) == call(rows, threads=2)
        jobs = [partial(call, rows, threads=count) for count in (1, 2)]
        runs = [[seconds(job) for job in jobs] for _ in range(REPEATS)]
        one, two = map(min, zip(*runs, strict=True))
        rates = " | ".join(f"{round(len(rows) / best, -2):,.0f}" for best in (one, two))
        print(f"| `{call.__name__}` | {len(rows):,} {name} | {rates} | {one / two:.2f} |")


def size(megabytes: list[int]) -> None:
    print("| Program | Text | " + " | ".join(f"{n} MB" for n in megabytes) + " |")
    print("|---|---|" + "--:|" * len(megabytes))
    lines = sentences()
    for program, arguments in PROGRAMS.items():
        for shape, gap in [("lines", "\n"), ("one line", " ")]:
            block = (gap.join(lines) + gap).replace("’", "'").encode()
            cells = [_run(arguments, block, n * 10**6) for n in megabytes]
            print(f"| {program} | {shape} | {' | '.join(cells)} |", flush=True)


def _run(arguments: list[str], block: bytes, length: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text")
        path.write_bytes((block * (length // len(block) + 1))[:length])
        with path.open("rb") as text:
            command = [sys.executable, "-c", MEASURE, sys.executable, *arguments]
            elapsed, peak = map(float, subprocess.check_output(command, stdin=text).split())
    return f"{elapsed:.1f} s, {peak / (1e6 if sys.platform == 'darwin' else 1e3):,.0f} MB"


def marks() -> None:
    en = Corrector.load("en")
    prose = " ".join(sentences())
    print("| Repeated | 1 MB | 4 MB | Growth |\n|---|--:|--:|--:|")
    rows = []
    for unit in [prose, *MARKS]:
        texts = [(unit * (n // len(unit) + 1))[:n] for n in (10**6, 4 * 10**6)]
        rows.append((*(seconds(partial(en.fix, text)) for text in texts), unit))
    for small, large, unit in [rows[0], *sorted(rows[1:], reverse=True)]:
        name = "prose" if unit is prose else repr(unit)
        print(f"| {name} | {small:.2f} s | {large:.2f} s | {large / small:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["threads", "size"])
    parser.add_argument("--megabytes", type=int, nargs="+", default=[10, 100])
    options = parser.parse_args()
    parts = {"threads": threads, "size": partial(size, options.megabytes), "marks": marks}
    if unknown := set(options.parts) - set(parts):
        parser.error(f"choose from {', '.join(parts)}, not {', '.join(unknown)}")
    for name in options.parts:
        parts[name]()
        print()


if __name__ == "__main__":
    main()
