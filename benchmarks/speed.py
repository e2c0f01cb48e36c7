"""One table of CPU times, each beside a peer's in the same run.

Usage: python benchmarks/speed.py DATA [NAME...] [--trees FOLDER] [--release PYTHON]

DATA is the folder of data sets, and each NAME is a function below. To add some work, write a
function that yields its rows, and list it in `main`.
"""

import argparse
import compileall
import random
import shutil
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from processes import CHECKERS, QUIET, Cost, cost_of
from trees import CACHE, TREES, fetch

ROUNDS = 3
TIMED_TREES = "lwip", "cclib", "sequelize", "sarama", "image", "bioperl-run"  # one a language
SOURCES = {".c", ".h", ".py", ".js", ".go", ".rs", ".pm", ".md", ".rst"}
FIX = sys.executable, "-m", "likelier", "fix", "--diff", "."
SMALL = range(1000, 10_000)  # bytes
# Run by each version's own Python. It prints the CPU seconds of one pass, with no warm-up.
ONE_PASS = """
import sys, time, likelier
work, items = getattr(likelier.Corrector.load(), sys.argv[1]), sys.stdin.read().split("\\n")
start = time.process_time()
work(items)
print(time.process_time() - start)
"""


class Row(NamedTuple):
    work: str
    peer: str
    seconds: float
    peer_seconds: float
    unit: str = "ms"  # with "MB", the two numbers are megabytes


def timed(
    ours: Callable[[Any], Any], peer: Callable[[Any], Any], inputs: Sequence[Any]
) -> tuple[float, float]:
    """Median CPU seconds for one input. The two take turns, so a busy moment falls on both."""

    def mean(work: Callable[[Any], Any]) -> float:
        start = time.process_time()
        for each in inputs:
            work(each)
        return (time.process_time() - start) / len(inputs)

    with warnings.catch_warnings(action="ignore"):
        rounds = [(mean(ours), mean(peer)) for _ in range(ROUNDS)]
    return statistics.median(r[0] for r in rounds), statistics.median(r[1] for r in rounds)


def _checks(path: Path) -> dict[str, Cost]:
    """Each checker's least costs, as a whole process. None of them keeps a cache."""
    rounds = [
        [cost_of([*command, path], found, **QUIET) for command, found in CHECKERS.values()]
        for _ in range(2)
    ]
    least = (Cost(*map(min, *costs)) for costs in zip(*rounds, strict=True))
    return dict(zip(CHECKERS, least, strict=True))


def trees(cache: Path) -> Iterator[Row]:
    """Each tree is copied and made a repository, so one file of it is judged with the rest."""
    compileall.compile_dir(Path(__file__).parent.parent / "src", quiet=1)  # as installing does
    wholes, singles, fixes = [], [], []
    for tree in (tree for tree in TREES if tree.name in TIMED_TREES):
        source = fetch(tree, cache)
        with TemporaryDirectory() as folder, chdir(folder):
            shutil.copytree(source, folder, symlinks=True, dirs_exist_ok=True)
            Path(".git").mkdir(exist_ok=True)
            files = (p for p in sorted(Path().rglob("*")) if p.suffix in SOURCES and p.is_file())
            small = [path for path in files if path.stat().st_size in SMALL]
            wholes.append(whole := _checks(Path()))
            singles.append(_checks(small[len(small) // 2]))
            fixes.append(whole | {"likelier": cost_of(FIX, 0, **QUIET)})
        times = whole["likelier"].cpu_seconds, whole["codespell"].cpu_seconds
        yield Row(f"`check .` of {tree.name}, in {tree.language}", "codespell", *times)

    def mean(runs: list[dict[str, Cost]], checker: str, cost: str = "cpu_seconds") -> float:
        return statistics.mean(getattr(run[checker], cost) for run in runs)

    for work, runs in (
        ("`check .`, mean", wholes),
        ("`check` of one file in its project", singles),
        ("`fix --diff .`, with its second opinions", fixes),
    ):
        for peer in "codespell", "typos":
            yield Row(work, peer, mean(runs, "likelier"), mean(runs, peer))
    elapsed = mean(wholes, "likelier", "seconds")
    yield Row("`check .`, elapsed", "its own CPU time", elapsed, mean(wholes, "likelier"))
    peaks = (mean(wholes, checker, "megabytes") for checker in ("likelier", "typos"))
    yield Row("`check .`, peak memory with the mapped model", "typos", *peaks, "MB")


def release(data: Path, python: Path | None) -> Iterator[Row]:
    """Beside another version, if its Python is given."""

    def first_column(folder: str) -> list[str]:
        texts = (path.read_text("utf-8") for path in sorted((data / folder).glob("*.tsv")))
        lines = (line for text in texts for line in text.splitlines())
        return list(dict.fromkeys(line.partition("\t")[0] for line in lines))

    def seconds(python: Path | str, method: str, items: list[str]) -> float:
        command = [python, "-X", "utf8", "-c", ONE_PASS, method]
        return float(subprocess.check_output(command, input="\n".join(items).encode()))

    jobs = ("Running text", "fix_many", "sentences"), ("Distinct typos", "correct_many", "words")
    for work, method, folder in jobs if python else ():
        items, both = first_column(folder), (sys.executable, python)
        rounds = [[seconds(each, method, items) for each in both] for _ in range(ROUNDS)]
        yield Row(f"{work}, `{method}` of {len(items):,}", "the release", *map(min, *rounds))


def predict_messages(data: Path) -> Iterator[Row]:
    import polars as pl
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    from likelier import NaiveBayes

    table = pl.read_csv(data / "tables" / "sms.csv")
    texts, labels = table["text"].to_list(), table["label"].to_list()
    ours, peer = (
        model.fit(texts[:-500], labels[:-500]).predict
        for model in (NaiveBayes(), make_pipeline(CountVectorizer(), MultinomialNB()))
    )
    name = "CountVectorizer + MultinomialNB"
    yield Row("`predict` of one message", name, *timed(ours, peer, [[t] for t in texts[-500:]]))
    yield Row("`predict` of 55,000 messages", name, *timed(ours, peer, [(texts * 10)[:55_000]]))


def predict_rows(data: Path) -> Iterator[Row]:
    import pandas as pd
    from sklearn.ensemble import HistGradientBoostingClassifier

    from likelier import NaiveBayes

    table = pd.read_csv(data / "tables" / "adult.csv")
    labels = table.pop("income")
    table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
    ours, peer = (
        model.fit(table[:-20], labels[:-20]).predict
        for model in (NaiveBayes(), HistGradientBoostingClassifier(random_state=0))
    )
    rows = [table.iloc[[at]] for at in range(-20, 0)]
    name = "HistGradientBoostingClassifier"
    yield Row("`predict` of one row of adult.csv", name, *timed(ours, peer, rows))


def columns(data: Path) -> Iterator[Row]:
    """Whole commands, with their reading and writing. Neither side starts a process."""
    import polars as pl
    from click.testing import CliRunner

    from likelier import Corrector, cli

    rng, en = random.Random(0), Corrector.load()
    questions = pl.read_csv(data / "tables" / "banking77.csv")["text"].to_list()
    messages = pl.read_csv(data / "tables" / "sms.csv")["text"].to_list()
    pairs = [f"{rng.choice(questions)} {rng.choice(questions)}" for _ in range(50_000)]
    for cells, form in (
        (questions + messages, "csv"),
        (pairs, "csv"),
        (pairs, "ndjson"),
        (pairs, "parquet"),
    ):
        with TemporaryDirectory() as folder:
            table = pl.DataFrame({"id": range(len(cells)), "text": cells, "price": 1.5})
            getattr(table, f"write_{form}")(path := f"{folder}/table")
            for command, more in ("fix", ["-o", f"{folder}/new"]), ("check", []):
                arguments = [command, path, "--column", "text", *more]

                def ours(_: Any, arguments: list[str] = arguments) -> None:
                    assert CliRunner().invoke(cli.main, arguments).exit_code < 2

                work = f"`{command} --column` of {len(cells):,} cells, {form}"
                yield Row(work, "`fix_many`", *timed(ours, en.fix_many, [cells]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--trees", type=Path, default=CACHE, help="where the trees are kept")
    parser.add_argument("--release", type=Path, help="a Python with another version installed")
    options = parser.parse_args()
    # The trees come first, since a process's peak memory starts at its parent's.
    benchmarks = {
        "trees": partial(trees, options.trees),
        "release": partial(release, options.data, options.release),
    }
    for each in predict_messages, predict_rows, columns:
        benchmarks[each.__name__] = partial(each, options.data)
    if not set(options.names) <= set(benchmarks):
        parser.error(f"The names are {', '.join(benchmarks)}.")
    print("| Work | Beside | Likelier | The peer | Ratio |\n|---|---|--:|--:|--:|")
    for name in filter((options.names or benchmarks).__contains__, benchmarks):
        for work, peer, ours, theirs, unit in benchmarks[name]():
            costs = (cost * (1000 if unit == "ms" else 1) for cost in (ours, theirs))
            cells = " | ".join(f"{cost:,.{2 * (cost < 10)}f} {unit}" for cost in costs)
            print(f"| {work} | {peer} | {cells} | {ours / theirs:.2f} |", flush=True)


if __name__ == "__main__":
    main()
