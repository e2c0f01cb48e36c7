"""Measures one large file on a Dask cluster, and checks that the result is one machine's.

Usage: python benchmarks/cluster.py [JOB...] [--megabytes 64] [--workers 0 1 2]

A job is fix.csv, fix.jsonl, fix.parquet, train.txt, classify.csv, classify.jsonl or
classify.parquet. No workers means no cluster. It needs Linux or macOS.

Each worker has one thread. The table has five columns, one of them with line breaks in quotes. The
first task's share of the time is what more workers cannot shorten.
"""

import argparse
import hashlib
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from distributed import Client, LocalCluster, get_task_stream
from scaling import sentences

COMMANDS = {
    "fix": (["fix", "--column", "review"], "draft_"),
    "train": (["train"], "count_files"),
    "classify": (["classify", "train", "--label", "team"], "count_partition"),
}
JOBS = ["fix.csv", "fix.jsonl", "fix.parquet", "train.txt"]
JOBS += ["classify.csv", "classify.jsonl", "classify.parquet"]
DIVIDING = "divide_table", "parts"  # the one task that reads the whole file
ROWS = 50_000  # written at once, and in a row group
# A child's peak memory starts at its parent's, so a small process stands between.
MEASURE = "import processes, sys; print(*processes.cost_of(sys.argv[1:]))"


def write(path: Path, size: int) -> None:
    """A file of about `size` bytes, or in Parquet the rows of such a CSV file."""
    import polars as pl
    import pyarrow.parquet as pq

    texts, chance, done = sentences(), random.Random(1), 0
    with path.open("wb") as file, ExitStack() as stack:
        writer = None
        while done < size:
            reviews = chance.choices(texts, k=ROWS)
            table = pl.DataFrame(
                {
                    "order": [chance.randbytes(16).hex() for _ in reviews],
                    "price": [round(chance.gauss(len(text), 30), 2) for text in reviews],
                    "address": [f'{chance.randrange(99)} "Mill" Lane,\nLeeds' for _ in reviews],
                    "review": reviews,
                    "team": [f"team {(len(text) + chance.randrange(2)) % 5}" for text in reviews],
                }
            )
            text = table.write_ndjson() if path.suffix == ".jsonl" else table.write_csv()
            if path.suffix == ".txt":
                text = "\n".join([*reviews, ""])
            elif path.suffix == ".csv" and done:
                text = text.partition("\n")[2]
            done += len(text)
            if path.suffix != ".parquet":
                file.write(text.encode())
                continue
            writer = writer or stack.enter_context(pq.ParquetWriter(file, table.to_arrow().schema))
            writer.write_table(table.to_arrow())


def usage() -> tuple[float, float]:
    """This process's CPU seconds, and its peak memory in megabytes."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time(), peak / (2**20 if sys.platform == "darwin" else 2**10)


def busy(tasks: list[Any], names: str | tuple[str, ...] = "") -> float:
    """The seconds spent in the tasks whose names start so."""
    spans = (s for task in tasks if str(task["key"]).startswith(names) for s in task["startstops"])
    return float(sum(span["stop"] - span["start"] for span in spans if span["action"] == "compute"))


def measure(path: Path, workers: int) -> list[str]:
    """The cells of a row of the report."""
    (arguments, task), output = COMMANDS[path.stem], path.with_name("out")
    command = [sys.executable, "-m", "likelier", *arguments, str(path), "-o", str(output)]

    def run(*more: str) -> list[float]:
        measured = [sys.executable, "-c", MEASURE, *command, *more]
        result = subprocess.run(measured, cwd=Path(__file__).parent, capture_output=True, text=True)
        if result.returncode:
            sys.exit(result.stderr)
        return list(map(float, result.stdout.split()[-3:]))

    if not workers:
        seconds, cpu, peak = run()
        return ["", f"{seconds:.0f}", f"{cpu:.0f}", "", f"{peak / 1024:.0f}", "", ""]
    options: dict[str, Any] = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=workers, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
        get_task_stream(client) as stream,
    ):
        before = client.run(usage)
        seconds, cpu, peak = run("--scheduler", cluster.scheduler_address)
        after = client.run(usage)
    tasks = Counter(each["worker"] for each in stream.data if str(each["key"]).startswith(task))
    return [
        " + ".join(str(tasks[worker]) for worker in after),
        f"{seconds:.0f}",
        f"{cpu:.0f}",
        " + ".join(f"{after[worker][0] - before[worker][0]:.0f}" for worker in after),
        f"{peak / 1024:.0f}",
        f"{max(each[1] for each in after.values()):.0f}",
        f"{busy(stream.data, DIVIDING) / busy(stream.data):.0%}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=JOBS)
    parser.add_argument("--megabytes", type=int, default=64)
    parser.add_argument("--workers", type=int, nargs="+", default=[0, 1, 2])
    options = parser.parse_args()
    if unknown := set(options.jobs) - set(JOBS):
        parser.error(f"choose from {', '.join(JOBS)}, not {', '.join(unknown)}")
    print("| Job | Workers | Tasks | Seconds | Command's CPU | Workers' CPU ", end="")
    print("| Command's MB | A worker's MB | Dividing |\n|---|" + "--:|" * 8)
    for job in options.jobs:
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as apart:
            apart.submit(write, path := Path(folder, job), options.megabytes * 10**6).result()
            results = set()
            for workers in options.workers:
                print(f"| {job} | {workers} | {' | '.join(measure(path, workers))} |", flush=True)
                with path.with_name("out").open("rb") as output:
                    results.add(hashlib.file_digest(output, "sha256").digest())
            if len(results) > 1:
                sys.exit(f"The results of {job} differ.")


if __name__ == "__main__":
    main()
