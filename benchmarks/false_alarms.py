"""What `likelier fix -w` would change in well-kept code, beside codespell.

    python benchmarks/false_alarms.py [PACKAGE_OR_FOLDER...]

Prints the table of docs/files.md. Needs codespell. The changes are judged by false_alarms.tsv,
which is model-labelled. A change that it lacks is listed with its line, and counts as false.
"""

import csv
import json
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from likelier.checker.walk import find_files
from likelier.prose import choose_reader

HERE = Path(__file__).resolve().parent
TREES = ("click", "rich", "polars", "likelier")
PLANT_EVERY = 200  # words
WORD = re.compile(r"(?<!\S)[A-Za-z][a-z']*(?=[.,;:!?]?(?!\S))")
COLUMNS = {
    "words": "Words of prose",
    "findings": "Findings",
    "changes": "`-w` changes",
    "real": "Real typos",
    "seconds": "CPU s",
    "peer_findings": "codespell: findings",
    "peer_real": "Real typos",
    "peer_seconds": "CPU s",
}


def copy_tree(name: str, scratch: Path) -> Path:
    """A copy of the files that Likelier reads, so that both tools get the same ones."""
    if name == "likelier":
        source = HERE.parent
    elif Path(name).is_dir():
        source = Path(name)
    else:
        source = Path(find_spec(name).origin).parent
    tree = scratch / source.name
    for entry in find_files([source], print):
        target = tree / entry.path.relative_to(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(entry.path, target)
    return tree


def prose_words(tree: Path) -> dict[Path, list[re.Match[str]]]:
    """The plain words that Likelier reads in each file."""
    words = {}
    for entry in find_files([tree], print):
        try:
            text = entry.path.read_text("utf-8")
        except UnicodeError:
            continue
        if reader := choose_reader(entry.path.name, text, guess=False):
            words[entry.path] = list(WORD.finditer(reader.read(text).mask))
    return words


def run(tree: Path, *module: str) -> tuple[str, float]:
    """The output of a Python module run in the tree, and its CPU time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-P", "-m", *module]
    done = subprocess.run(command, cwd=tree, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode not in (0, 1, 65) or "Traceback" in done.stderr:  # 65: codespell found some
        sys.exit(done.stderr)
    return done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def likelier(tree: Path) -> tuple[list[dict], float]:
    output, seconds = run(tree, "likelier", "check", "--format", "json", ".")
    return json.loads(output), seconds


def codespell(tree: Path) -> tuple[list[dict], float]:
    output, seconds = run(tree, "codespell_lib", ".")
    found = re.finditer(
        r"^\./(?P<file>.+):(?P<line>\d+): (?P<word>\S+) ==> (?P<correction>.*)", output, re.M
    )
    return [match.groupdict() for match in found], seconds


def count_real(name: str, tree: Path, changes: list[dict], labels: dict) -> int:
    real = 0
    for change in changes:
        key = name, change["word"]
        if key not in labels:
            labels[key] = "unknown"
            line = (tree / change["file"]).read_text("utf-8").split("\n")[int(change["line"]) - 1]
            fields = name, change["word"], change["correction"], change["file"], line.strip()[:150]
            print("No label:", *fields, sep="\t", file=sys.stderr)
        real += labels[key] == "typo"
    return real


def slip(word: str, chance: random.Random) -> str:
    """The word with one inner letter dropped, doubled or swapped with the next."""
    i = chance.randrange(1, len(word) - 1)
    middle = chance.choice([word[i + 1], word[i] * 2 + word[i + 1], word[i + 1] + word[i]])
    return word[:i] + middle + word[i + 2 :]


def plant(tree: Path, words: dict[Path, list[re.Match[str]]]) -> Counter[str]:
    """Put typos in the prose, and count those that each tool finds. Silence is no merit."""
    chance = random.Random(0)
    planted = {}
    for path, matches in words.items():
        text = path.read_text("utf-8")
        for match in reversed(matches):
            if len(match[0]) > 3 and chance.random() < 1 / PLANT_EVERY:
                if (typo := slip(match[0], chance)) == match[0]:
                    continue
                line = text.count("\n", 0, match.start()) + 1
                planted[path.relative_to(tree).as_posix(), line, typo] = match[0]
                text = text[: match.start()] + typo + text[match.end() :]
        path.write_text(text, "utf-8")

    def fixed(findings: list[dict]) -> int:
        meant = (planted.get((f["file"], int(f["line"]), f["word"]), "") for f in findings)
        return sum(word == f["correction"] for word, f in zip(meant, findings, strict=True))

    return Counter(
        planted=len(planted), fixed=fixed(likelier(tree)[0]), peer_fixed=fixed(codespell(tree)[0])
    )


def measure(name: str, labels: dict) -> Counter[str]:
    with tempfile.TemporaryDirectory() as scratch:
        tree = copy_tree(name, Path(scratch))
        words = prose_words(tree)
        findings, seconds = likelier(tree)
        changes = [finding for finding in findings if finding["correction"]]
        peer_findings, peer_seconds = codespell(tree)
        figures = Counter(
            words=sum(map(len, words.values())),
            findings=len(findings),
            changes=len(changes),
            real=count_real(name, tree, changes, labels),
            seconds=seconds,
            peer_findings=len(peer_findings),
            peer_real=count_real(name, tree, peer_findings, labels),
            peer_seconds=peer_seconds,
        )
        figures.update(plant(tree, words))
    return figures


def print_row(title: str, figures: Counter[str]) -> None:
    cells = (f"{figures[key]:,.{int('seconds' in key)}f}" for key in COLUMNS)
    print("|", " | ".join([title, *cells]), "|")


def main(names: list[str]) -> None:
    with (HERE / "false_alarms.tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        labels = {(row["tree"], row["word"]): row["label"] for row in rows}
    results = {name: measure(name, labels) for name in names}
    print("| Tree |", " | ".join(COLUMNS.values()), "|")
    print("|---" + "|--:" * len(COLUMNS) + "|")
    total: Counter[str] = Counter()
    for name, figures in results.items():
        print_row(f"{name} {version(name)}" if name in TREES else name, figures)
        total.update(figures)
    print_row("All", total)
    print(
        f"\n{total['real']} of {total['changes']} changes are real typos. There is one change per "
        f"{total['words'] // max(total['changes'], 1):,} words.\n"
        f"Of {total['planted']:,} planted typos, Likelier fixes {total['fixed']:,} and codespell "
        f"{version('codespell')} fixes {total['peer_fixed']:,}."
    )


if __name__ == "__main__":
    main(sys.argv[1:] or list(TREES))
