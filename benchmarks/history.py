"""The share of the typos that maintainers fixed which each checker flags, with its defaults.

    python benchmarks/history.py DATA

It reads DATA/history/test.jsonl. Each project's snippets are written as the files of one folder.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import groupby
from operator import itemgetter
from pathlib import Path

TOOLS = Path(sys.executable).parent
# Each one's arguments. All print a finding as FILE:LINE, and then the word.
CHECKERS = {
    "likelier": (["check", "."], r"(.+?):(\d+):\d+: (.+?)(?: -> |: |$)"),
    "codespell": (["."], r"(?:\./)?(.+?):(\d+): (\S+) ==>"),
    "typos": (["--format", "brief", "."], r"(?:\./)?(.+?):(\d+):\d+: [^`]*`(.+?)`"),
}


def is_at_typo(row: dict, line: int, word: str) -> bool:
    """Whether a word on a line overlaps the typo, or touches a missing or doubled word."""
    text, reach = row["before"], 2 * (row["kind"] in ("missing", "doubled"))
    start, end = row["offset"] - reach, row["offset"] + len(row["typed"]) + reach
    first = sum(len(above) + 1 for above in text.split("\n")[: line - 1])
    found = re.finditer(re.escape(word), text[first:].partition("\n")[0])
    return any(first + m.start() < end and start < first + m.end() for m in found)


def flagged(rows: list[dict]) -> Counter[str]:
    counts: Counter[str] = Counter()
    files = {f"{i}/{Path(row['file']).name}": row for i, row in enumerate(rows)}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, ".git").mkdir()
        for name, row in files.items():
            Path(folder, name).parent.mkdir()
            Path(folder, name).write_bytes(row["before"].encode())
        for tool, (arguments, pattern) in CHECKERS.items():
            command = [TOOLS / tool, *arguments]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            found = re.findall(f"^{pattern}", done.stdout, re.MULTILINE)
            hits = {
                f for f, line, word in found if f in files and is_at_typo(files[f], int(line), word)
            }
            counts[tool] = len(hits)
    return counts


if __name__ == "__main__":
    lines = Path(sys.argv[1], "history", "test.jsonl").read_text("utf-8").splitlines()
    project = itemgetter("repo")
    edits = sorted(map(json.loads, lines), key=project)
    total = sum((flagged(list(rows)) for _, rows in groupby(edits, project)), Counter())
    for tool in CHECKERS:
        print(f"{tool}: {total[tool] / len(edits):.1%} of {len(edits):,}")
