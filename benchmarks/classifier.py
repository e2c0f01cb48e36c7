"""Time `likelier classify train` beside scikit-learn, as whole processes from CSV to model.

Usage: python benchmarks/classifier.py [--rows 500000] [--repeats 3] [--messages CSV]
       python benchmarks/classifier.py --score TABLE.csv=LABEL...

The messages are made up from a seed: 16 words on average, drawn by Zipf's law from 50,000, so
that most pairs of words are new, as in real text. With --messages, the rows of a CSV file with
`label` and `text` columns are drawn again and again instead.

--score measures quality, not speed. Every fifth row is a test row. It also trains on a random
tenth of the other rows, updates with the rest, and scores that.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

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


def print_quality(tables: list[str]) -> None:
    import numpy as np
    import polars as pl

    from likelier import NaiveBayes

    def figures(model: NaiveBayes, test: pl.DataFrame, label: str) -> str:
        probabilities = model.predict_proba(test)
        actual = model.classes_ == test[label].to_numpy()[:, None]
        confidence = probabilities.max(axis=1)
        hits = actual[np.arange(len(test)), probabilities.argmax(axis=1)]
        loss = -np.log((probabilities * actual).sum(axis=1).clip(1e-15)).mean()
        return f"{100 * hits.mean():.1f} / {loss:.3f} / {calibration_error(hits, confidence):.3f}"

    print("| table | `--plain` | default | default, tuned on a tenth and then updated |")
    print("|---" * 4 + "|")
    for path, _, label in (table.rpartition("=") for table in tables):
        rows = pl.read_csv(path, infer_schema=False)
        tested = np.arange(len(rows)) % 5 == 4
        train, test = rows.filter(~tested), rows.filter(tested)
        first = np.random.default_rng(0).permutation(len(train)) % 10 == 0
        models = [
            NaiveBayes(plain=True).fit(train, label),
            NaiveBayes().fit(train, label),
            NaiveBayes().fit(train.filter(first), label).partial_fit(train.filter(~first), label),
        ]
        print(f"| {Path(path).stem} |", " | ".join(figures(m, test, label) for m in models), "|")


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
    parser.add_argument("--score", nargs="+", metavar="TABLE.csv=LABEL")
    arguments = parser.parse_args()
    if arguments.score:
        print_quality(arguments.score)
    else:
        print_speed(arguments)


if __name__ == "__main__":
    main()
