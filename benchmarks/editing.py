"""The time from a keystroke to the language server's diagnostics, beside a whole `check`.

    python benchmarks/editing.py [FILE.md ...] [--strict] [--edits 10000]

Each file is repeated or cut to 10,000 lines. With none, the project's docs are used, with a typo
planted every 100 lines. The file lies in a copy of the project's source, which is its evidence.
"""

import argparse
import random
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

import psutil
from processes import QUIET, cost_of

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests"))

from lsp_client import Client, span  # noqa: E402

LINES, PLANT_EVERY = 10_000, 100
TYPED = " with a smal mistaek in it"
KEYSTROKES = 300
CHECK = [sys.executable, "-m", "likelier", "check"]


def own_docs() -> list[str]:
    pages = "\n".join(page.read_text("utf-8") for page in sorted(ROOT.glob("docs/*.md")))
    lines = list(islice(cycle(pages.split("\n")), LINES))
    for at in range(0, LINES, PLANT_EVERY):
        row = next((n for n in range(at, LINES) if re.search(r" [a-z]{6,} ", lines[n])), at)
        lines[row] = re.sub(
            r"( [a-z]{2})([a-z])([a-z])([a-z]{2,} )", r"\1\3\2\4", lines[row], count=1
        )
    return lines


def keystrokes(lines: list[str], undo: bool = False) -> Iterator[dict]:
    """A phrase typed into one random line after another. With `undo`, the text does not grow."""
    chance = random.Random(1)
    rows = [n for n, line in enumerate(lines) if line.isascii() and " the " in line]
    while True:
        row = chance.choice(rows)
        start = lines[row].index(" the ")
        phrase = TYPED + "".join(chance.choices("abcdefghij", k=5 * undo))
        for at, letter in enumerate(phrase, start):
            yield {"range": span(row, at, at), "text": letter}
        if undo:
            yield {"range": span(row, start, start + len(phrase)), "text": ""}


def seconds_for(client: Client, uri: str, change: dict) -> float:
    start = time.perf_counter()
    client.diagnostics(uri, client.change(uri, change))
    return time.perf_counter() - start


def cpu_seconds(client: Client) -> float:
    return float(sum(psutil.Process(client.process.pid).cpu_times()[:2]))


def latency(name: str, lines: list[str], path: Path) -> None:
    path.write_text(text := "\n".join(lines), "utf-8")
    whole = min(cost_of([*CHECK, path], 1, **QUIET) for _ in range(3))
    with Client() as client:
        client.start()
        start = time.perf_counter()
        found = client.open(uri := path.as_uri(), text)
        opening = time.perf_counter() - start
        spent = cpu_seconds(client)
        times = [seconds_for(client, uri, key) for key in islice(keystrokes(lines), KEYSTROKES)]
        spent = (cpu_seconds(client) - spent) / KEYSTROKES
    figures = whole.seconds, opening, median(times), quantiles(times, n=20)[-1], spent
    cells = " | ".join(f"{1000 * figure:,.0f}" for figure in figures)
    ratios = f"{median(times) / whole.seconds:.3f} | {spent / whole.cpu_seconds:.3f}"
    print(f"| {name} | {len(found):,} | {cells} | {ratios} |", flush=True)


def memory(lines: list[str], path: Path, edits: int) -> None:
    with Client() as client:
        client.start()
        client.open(uri := path.as_uri(), "\n".join(lines))
        for done, key in enumerate(islice(keystrokes(lines, undo=True), edits), 1):
            seconds_for(client, uri, key)
            if done in (edits // 100, edits // 10, edits // 2, edits * 3 // 4, edits):
                use = psutil.Process(client.process.pid).memory_info()
                own = use.rss - getattr(use, "shared", 0)  # less the pages of the mapped model
                sizes = f"{use.rss / 2**20:.1f} MB, {own / 2**20:.1f} of them its own"
                print(f"After {done:,} edits: {sizes}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--strict", action="store_true")
    parser.add_argument("--edits", type=int, default=10_000, help="over which to follow memory")
    options = parser.parse_args()
    texts = {
        file.name: list(islice(cycle(file.read_text("utf-8").split("\n")), LINES))
        for file in options.files
    } or {"The docs, with typos": own_docs()}

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder).resolve() / "edited.md"
        unwanted = shutil.ignore_patterns("*.so", "*.likelier", "__pycache__")
        shutil.copytree(ROOT / "src" / "likelier", path.with_name("src"), ignore=unwanted)
        path.with_name("likelier.toml").write_text("strict = true\n" * options.strict)
        print(
            "| File | Findings | check, ms | Open | Key | 95th centile | CPU | × check | In CPU |"
        )
        print("|---|" + "--:|" * 8)
        for name, lines in texts.items():
            latency(name, lines, path)
        if options.edits:
            memory(next(iter(texts.values())), path, options.edits)


if __name__ == "__main__":
    main()
