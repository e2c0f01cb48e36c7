"""Time `likelier classify train` beside scikit-learn, as whole processes from CSV to model.

Usage: python benchmarks/classifier.py [--rows 500000] [--repeats 3] [--messages CSV]
       python benchmarks/classifier.py --score | --grow | --small TABLE.csv=LABEL...

The messages are made up from a seed: 16 words on average, drawn by Zipf's law from 50,000, so
that most pairs of words are new, as in real text. With --messages, the rows of a CSV file with
`label` and `text` columns are drawn again and again instead.

The other options measure quality, not speed, and every fifth row is a test row. --score compares
with gradient boosting. --grow trains on the first rows and updates with the others, in the file's
order. --small trains on random samples of 100 rows.
"""

import argparse
import pickle
import statistics
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from measures import calibration_error
from processes import Cost, cost_of

PEER = """
import csv, pickle, sys
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

with open(sys.argv[1], newline="", encoding="utf-8") as file:
    labels, texts = zip(*list(csv.reader(file))[1:])
model = make_pipeline(CountVectorizer(), MultinomialNB()).fit(texts, labels)
with open(sys.argv[2], "wb") as file:
    pickle.dump(model, file)
"""
VOCABULARY, CHUNK = 50_000, 100_000


def write_messages(path: Path, rows: int, real: Path | None) -> None:
    import numpy as np
    import polars as pl

    if real:
        table = pl.read_csv(real, columns=["label", "text"], infer_schema=False)
        table.select("label", "text").sample(rows, with_replacement=True, seed=1).write_csv(path)
        return
    random = np.random.default_rng(1)
    letters = list("abcdefghijklmnopqrstuvwxyz")
    sizes = np.log(np.arange(VOCABULARY) + 8).astype(int)  # common words are short
    words = pl.Series(["".join(random.choice(letters, size)) for size in sizes])
    zipf = 1 / (np.arange(VOCABULARY) + 2.7)
    usage = [zipf * random.lognormal(0, 0.5, VOCABULARY) for _ in range(2)]
    with path.open("wb") as file:
        for start in range(0, rows, CHUNK):
            spam = random.random(min(CHUNK, rows - start)) < 0.15
            row = np.repeat(np.arange(len(spam)), random.integers(3, 30, len(spam)))
            ham_words, spam_words = (
                random.choice(VOCABULARY, len(row), p=each / each.sum()) for each in usage
            )
            chosen = words.gather(np.where(spam[row], spam_words, ham_words))
            grouped = pl.DataFrame({"row": row, "text": chosen}).group_by(
                "row", maintain_order=True
            )
            texts = grouped.agg(pl.col("text").str.join(" "))["text"]
            table = pl.DataFrame({"label": np.where(spam, "spam", "ham"), "text": texts})
            table.write_csv(file, include_header=not start)


def write_line(messages: Path, path: Path, megabytes: int) -> None:
    """A table whose first text is the messages' file, run together into one line."""
    with messages.open(encoding="utf-8") as source, path.open("w", encoding="utf-8") as file:
        file.write("label,text\nham,")
        for _ in range(megabytes):
            file.write(source.read(10**6).translate(str.maketrans('\n,"', "   ")))
        file.write("\nspam,a second text\n")


def measure(commands: dict[str, list[str]], repeats: int) -> dict[str, Cost]:
    """Medians. The commands take turns, so that a busy moment does not fall on one alone."""
    runs = [
        {name: cost_of(command, stderr=subprocess.DEVNULL) for name, command in commands.items()}
        for _ in range(repeats)
    ]
    return {
        name: Cost(*map(statistics.median, zip(*(each[name] for each in runs), strict=True)))
        for name in commands
    }


def splits(tables: list[str]) -> Iterator[tuple[str, Any, Any, str]]:
    """Each table's name, training rows, test rows and label."""
    import polars as pl

    for path, _, label in (table.rpartition("=") for table in tables):
        rows = pl.read_csv(path, infer_schema=False).filter(pl.col(label).is_not_null())
        tested = pl.int_range(pl.len()) % 5 == 4
        yield Path(path).stem, rows.filter(~tested), rows.filter(tested), label


def figures(model: Any, features: Any, labels: Any) -> tuple[float, float, float]:
    """Accuracy in percent, log loss and calibration error."""
    import numpy as np

    with warnings.catch_warnings(action="ignore"):  # test rows have some unseen values
        probabilities = model.predict_proba(features)
    actual = model.classes_ == labels.to_numpy()[:, None]
    hits = actual[np.arange(len(actual)), probabilities.argmax(axis=1)]
    loss = -np.log((probabilities * actual).sum(axis=1).clip(1e-15)).mean()
    return 100 * hits.mean(), loss, calibration_error(hits, probabilities.max(axis=1))


def print_quality(tables: list[str]) -> None:
    import polars as pl
    from sklearn.ensemble import HistGradientBoostingClassifier

    from likelier import NaiveBayes

    print("| table | `--plain` | default | gradient boosting |\n" + "|---" * 4 + "|")
    for name, train, test, label in splits(tables):
        models = [NaiveBayes(plain=plain).fit(train, label) for plain in (True, False)]
        rows = [figures(model, test, test[label]) for model in models]
        kinds = models[1].kinds_
        if "multinomial" not in kinds.values():
            typed = pl.concat([train, test]).select(
                pl.col(column).cast(
                    pl.Float64 if kind == "binned" else pl.Categorical, strict=False
                )
                for column, kind in kinds.items()
                if kind != "ignored"
            )
            peer = HistGradientBoostingClassifier(random_state=0)
            peer.fit(typed[: len(train)], train[label])
            rows.append(figures(peer, typed[len(train) :], test[label]))
        shown = ["{:.1f} / {:.3f} / {:.3f}".format(*row) for row in rows]
        print(f"| {name} |", " | ".join([*shown, "-"][:3]), "|", flush=True)


def print_growth(tables: list[str], first: int) -> None:
    from likelier import NaiveBayes

    ways = {  # rows in an update, and whether the model is reopened before each
        "one update": (sys.maxsize, True),
        "`partial_fit`, 200 rows each": (200, False),
        **{f"`update`, {rows:,} rows each": (rows, True) for rows in (1000, 500, 200)},
    }
    print("| table | trained whole |", " | ".join(ways), "|\n" + "|---" * (2 + len(ways)) + "|")
    for name, train, test, label in splits(tables):
        models = [NaiveBayes().fit(train, label)]
        for rows, reopened in ways.values():
            model = NaiveBayes().fit(train[:first], label)
            for part in train[first:].iter_slices(min(rows, len(train))):
                model = pickle.loads(pickle.dumps(model)) if reopened else model
                model.partial_fit(part, label)
            models.append(model)
        losses = (f"{figures(model, test, test[label])[1]:.3f}" for model in models)
        print(f"| {name} |", " | ".join(losses), "|", flush=True)


def print_small(tables: list[str], samples: int) -> None:
    import numpy as np

    from likelier import NaiveBayes

    for name, train, test, label in splits(tables):
        fits = (NaiveBayes().fit(train.sample(100, seed=seed), label) for seed in range(samples))
        losses = np.array([figures(model, test, test[label])[1] for model in fits])
        shares = test[label].value_counts(normalize=True)["proportion"].to_numpy()
        baseline = -(shares * np.log(shares)).sum()
        print(
            f"{name}: mean {losses.mean():.3f}, worst {losses.max():.3f}, class shares "
            f"{baseline:.3f}; {(losses > baseline).sum()} of {samples} samples lose."
        )


def print_speed(arguments: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        data, model = Path(folder, "messages.csv"), str(Path(folder, "model"))
        train = [sys.executable, "-m", "likelier", "classify", "train", str(data)]
        train += ["--label", "label", "-o", model]
        ours = {"`--plain`": [*train, "--plain"], "default": train}
        peer = {"CountVectorizer + MultinomialNB": [sys.executable, "-c", PEER, str(data), model]}
        costs = []
        for scale, commands in ((1, peer | ours), (10, ours)):
            # A child's peak memory starts at its parent's, so this process must stay small.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(
                    write_messages, data, scale * arguments.rows, arguments.messages
                ).result()
            costs.append(measure(commands, arguments.repeats if scale == 1 else 1))
        lines = {}
        for megabytes in (10, 100):
            write_line(data, Path(folder, "line.csv"), megabytes)
            command = [part.replace("messages.csv", "line.csv") for part in train]
            lines[megabytes] = cost_of(command, stderr=subprocess.DEVNULL)
    small, large = costs
    baseline = small[next(iter(peer))]
    print(
        f"| {arguments.rows:,} messages | seconds | CPU seconds | speed | peak MB "
        "| 10× rows: time | 10× rows: memory |"
    )
    print("|---" * 7 + "|")
    for name, cost in small.items():
        growth = "- | -"
        if more := large.get(name):
            growth = f"{more.seconds / cost.seconds:.1f}× | {more.megabytes / cost.megabytes:.2f}×"
        print(
            f"| {name} | {cost.seconds:.1f} | {cost.cpu_seconds:.1f} "
            f"| {baseline.seconds / cost.seconds:.1f}× | {cost.megabytes:.0f} | {growth} |"
        )
    print()
    for megabytes, cost in lines.items():
        print(f"One text of {megabytes} MB: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=500_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--messages", type=Path)
    for option in ("--score", "--grow", "--small"):
        parser.add_argument(option, nargs="+", metavar="TABLE.csv=LABEL")
    parser.add_argument("--first", type=int, default=50, help="rows from which --grow starts")
    parser.add_argument("--samples", type=int, default=100, help="how many --small draws")
    arguments = parser.parse_args()
    if arguments.score:
        print_quality(arguments.score)
    elif arguments.grow:
        print_growth(arguments.grow, arguments.first)
    elif arguments.small:
        print_small(arguments.small, arguments.samples)
    else:
        print_speed(arguments)


if __name__ == "__main__":
    main()
