"""One table of CPU times, each beside a peer's in the same run.

Usage: python benchmarks/speed.py DATA [NAME...]

DATA is the folder of data sets, and each NAME is a function below. To add some work, write a
function that yields its rows, and list it in BENCHMARKS.
"""

import argparse
import random
import statistics
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

ROUNDS = 5


class Row(NamedTuple):
    work: str
    peer: str
    seconds: float
    peer_seconds: float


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
    pairs = [f"{rng.choice(questions)} {rng.choice(questions)}" for _ in range(200_000)]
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


BENCHMARKS = {each.__name__: each for each in (predict_messages, predict_rows, columns)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    arguments = parser.parse_args()
    print("| Work | Beside | ms | Its ms | Ratio |\n|---|---|--:|--:|--:|")
    for name in arguments.names or BENCHMARKS:
        for work, peer, ours, theirs in BENCHMARKS[name](arguments.data):
            times = f"{1000 * ours:,.2f} | {1000 * theirs:,.2f}"
            print(f"| {work} | {peer} | {times} | {ours / theirs:.2f} |", flush=True)


if __name__ == "__main__":
    main()
