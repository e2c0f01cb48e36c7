"""How often Likelier is right in real source trees, beside an earlier release and codespell.

    python benchmarks/false_alarms.py [--group fit] [--baseline COMMAND] [--planted] [TREE...]

Needs codespell, and what trees.py needs. It says which trees were fitted on.

false_alarms.tsv judges the findings. It is model-labelled: a model read each word in its context.
Beside findings, it holds the words that came nearest to being one. Its columns are the tree, file,
line and typed word, and then:

intended    What the author meant, with | between alternatives. It is the typed word if that is
            right, as a name, an accepted variant or a typo that is only mentioned is. It is ? if
            the context does not tell, and * for a typo whose correction was not recorded.
kind        Why a right word might look wrong: term, name, abbreviation, code, real-word,
            mentioned, foreign, variant, or just right. It is empty for a typo.

A finding of Likelier's that has no label, or has ?, counts as wrong. Those with no label are
written to a file with their lines. Fill in its two blank columns, and add it to the labels without
the last two.
"""

import argparse
import csv
import json
import random
import re
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from trees import CACHE, GROUPS, TREES, Tree, fetch

LABELS = Path(__file__).with_suffix(".tsv")
PLANT_EVERY = 20  # lines, or about 200 words
# Six or more words and nothing else, but for the mark of a comment.
PROSE_LINE = re.compile(r"\s*(?:#+|//[/!]?|\*)?\s*(?:[A-Za-z][a-z']*[.,;:]?(?:\s+|$)){6,}")
LONG_WORD = re.compile(r"(?<!\S)[a-z]{4,}(?!\S)")

Place = tuple[str, int, str]  # the file, the line and the typed word
Labels = dict[Place, set[str]]  # the intended words, in lower case


class Finding(NamedTuple):
    place: Place
    column: int
    correction: str | None

    def is_typo(self, labels: Labels) -> bool:
        return not labels.get(self.place, {"?"}) & {"?", self.place[2].lower()}

    def is_fixed(self, labels: Labels) -> bool:
        return self.is_typo(labels) and (self.correction or "").lower() in labels[self.place]


def read_labels() -> dict[str, Labels]:
    labels: dict[str, Labels] = {tree.name: {} for tree in TREES}
    with LABELS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            if not row["intended"]:
                sys.exit(f"{LABELS.name} has no intended word for {row['typed']} in {row['file']}.")
            place = row["file"], int(row["line"]), row["typed"]
            labels[row["tree"]][place] = set(row["intended"].lower().split("|"))
    return labels


def run(command: list[str], folder: Path, found_some: int) -> tuple[str, float]:
    """A checker's output and CPU time. `found_some` is its exit status when it has findings."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode not in (0, found_some) or "Traceback" in done.stderr:
        sys.exit(f"{shlex.join(command)} failed on {folder.name}:\n{done.stderr}")
    return done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def likelier(command: list[str], folder: Path) -> tuple[list[Finding], float]:
    output, seconds = run([*command, "check", "--format", "json", "."], folder, 1)
    return [
        Finding((row["file"], row["line"], row["word"]), row["column"], row["correction"])
        for row in json.loads(output)
    ], seconds


def codespell(folder: Path) -> tuple[list[Finding], float]:
    # From outside the tree, so that it too has its default settings.
    output, seconds = run(
        [sys.executable, "-P", "-m", "codespell_lib", folder.name], folder.parent, 65
    )
    rows = re.findall(r"^[^/]+/(.+):(\d+): (\S+) ==> (.*)", output, re.M)
    # With several suggestions it writes none, and the list of them matches no intended word.
    return [Finding((file, int(line), word), 0, fix) for file, line, word, fix in rows], seconds


def slip(word: str, chance: random.Random) -> str:
    """The word with one inner letter dropped, doubled or swapped with the next."""
    i = chance.randrange(1, len(word) - 1)
    middle = chance.choice([word[i + 1], word[i] * 2 + word[i + 1], word[i + 1] + word[i]])
    return word[:i] + middle + word[i + 2 :]


def plant(folder: Path) -> Labels:
    """Put typos in the prose, since a checker that stays silent is never wrong."""
    chance = random.Random(0)
    planted = {}
    for path in sorted(folder.rglob("*")):
        if path.is_symlink() or not path.is_file():
            continue
        try:
            lines = path.read_bytes().decode().split("\n")
        except UnicodeError:
            continue
        for i, line in enumerate(lines):
            words = list(LONG_WORD.finditer(line)) if PROSE_LINE.fullmatch(line) else []
            if words and chance.random() < 1 / PLANT_EVERY:
                word = chance.choice(words)
                if (typo := slip(word[0], chance)) != word[0]:
                    lines[i] = line[: word.start()] + typo + line[word.end() :]
                    planted[path.relative_to(folder).as_posix(), i + 1, typo] = {word[0]}
        path.write_bytes("\n".join(lines).encode())
    return planted


def fixed(findings: Iterable[Finding], labels: Labels) -> set[tuple[Place, int]]:
    return {(finding.place, finding.column) for finding in findings if finding.is_fixed(labels)}


def rows_to_label(tree: Tree, folder: Path, findings: list[Finding], labels: Labels) -> list[str]:
    rows = {}
    for place, column, correction in findings:
        if place not in labels:
            file, line, word = place
            text = (folder / file).read_text("utf-8", "replace").split("\n")[line - 1]
            context = " ".join(text[max(column - 100, 0) : column + 100].split())
            fields = tree.name, file, str(line), word, "", "", correction or "", context
            rows[place] = "\t".join(fields)
    return list(rows.values())


def measure(tree: Tree, labels: Labels, options: argparse.Namespace) -> tuple[Counter, list[str]]:
    """The tree's counts, and its findings that lack a label."""
    with tempfile.TemporaryDirectory() as scratch:
        # In the cache, the tree would take this repository's settings and ignore rules.
        folder = Path(scratch) / tree.name
        shutil.copytree(fetch(tree, options.cache), folder, symlinks=True)
        findings, seconds = likelier(options.command, folder)
        old, old_seconds = likelier(options.baseline, folder) if options.baseline else ([], 0)
        peer, peer_seconds = codespell(folder)
        unlabelled = rows_to_label(tree, folder, findings + old, labels)
        counts = Counter(
            changes=sum(finding.correction is not None for finding in findings),
            right=len(fixed(findings, labels)),
            findings=len(findings),
            real=sum(finding.is_typo(labels) for finding in findings),
            unlabelled=sum(finding.place not in labels for finding in findings),
            seconds=seconds,
            old_right=len(fixed(old, labels)),
            kept=len(fixed(old, labels) & fixed(findings, labels)),
            old_seconds=old_seconds,
            peer_findings=len(peer),
            peer_labelled=sum(finding.place in labels for finding in peer),
            peer_real=sum(finding.is_typo(labels) for finding in peer),
            peer_seconds=peer_seconds,
        )
        if options.planted:
            planted = plant(folder)
            counts.update(
                planted=len(planted),
                planted_fixed=len(fixed(likelier(options.command, folder)[0], planted)),
                peer_planted_fixed=len(fixed(codespell(folder)[0], planted)),
            )
    return counts, unlabelled


def cells(counts: Counter, options: argparse.Namespace) -> list[tuple[str, str]]:
    """Each column's heading and value."""

    def share(part: str, whole: str) -> str:
        return f"{counts[part] / counts[whole]:.1%}" if counts[whole] else "-"

    row = [
        ("Changes", f"{counts['changes']:,}"),
        ("Right", share("right", "changes")),
        ("Findings", f"{counts['findings']:,}"),
        ("Real", share("real", "findings")),
        ("No label", f"{counts['unlabelled']:,}"),
        ("CPU s", f"{counts['seconds']:.1f}"),
    ]
    if options.baseline:
        row += [
            ("Baseline: right changes", f"{counts['old_right']:,}"),
            ("Kept", share("kept", "old_right")),
            ("CPU s", f"{counts['old_seconds']:.1f}"),
        ]
    row += [
        ("codespell: findings", f"{counts['peer_findings']:,}"),
        ("Labelled", f"{counts['peer_labelled']:,}"),
        ("Real", share("peer_real", "peer_labelled")),
        ("CPU s", f"{counts['peer_seconds']:.1f}"),
    ]
    if options.planted:
        row += [
            ("Planted", f"{counts['planted']:,}"),
            ("Fixed", share("planted_fixed", "planted")),
            ("By codespell", share("peer_planted_fixed", "planted")),
        ]
    return row


def print_row(*row: str) -> None:
    print("|", " | ".join(row), "|", flush=True)


def command_line(text: str) -> list[str]:
    """A command that still works from another folder."""
    words = shlex.split(text)
    if not words or not (program := shutil.which(words[0])):
        raise argparse.ArgumentTypeError(f"no such program: {text}")
    return [str(Path(program).absolute()), *words[1:]]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="TREE", help="measure only these trees")
    add("--group", choices=GROUPS, help="measure only this group")
    this_python = [sys.executable, "-P", "-m", "likelier"]
    add("--command", type=command_line, default=this_python, help="the Likelier to measure")
    add("--baseline", type=command_line, metavar="COMMAND", help="a Likelier to compare with")
    add("--planted", action="store_true", help="also plant typos, and count those fixed")
    add("--cache", type=Path, default=CACHE, metavar="FOLDER", help="default: build/trees")
    default = CACHE.with_name("unlabelled.tsv")
    add("--unlabelled", type=Path, default=default, metavar="FILE", help="default: in build/")
    options = parser.parse_args()
    trees = {tree.name: tree for tree in TREES if options.group in (None, tree.group)}
    if unknown := set(options.names) - trees.keys():
        parser.error(f"no tree {min(unknown)} among {', '.join(trees)}")
    options.trees = [tree for name, tree in trees.items() if name in (options.names or trees)]
    return options


def main() -> None:
    options = parse_options()
    labels = read_labels()
    headings = [heading for heading, _ in cells(Counter(), options)]
    print_row("Tree", *headings)
    print("|---" + "|--:" * len(headings) + "|")
    unlabelled = []
    for group in GROUPS:
        total: Counter = Counter()
        for tree in (tree for tree in options.trees if tree.group == group):
            counts, rows = measure(tree, labels[tree.name], options)
            title = f"{tree.name} ({tree.language}, {tree.subject})"
            print_row(title, *(value for _, value in cells(counts, options)))
            total.update(counts)
            unlabelled += rows
        if total:
            print_row(f"**{group}**", *(value for _, value in cells(total, options)))
    options.unlabelled.parent.mkdir(parents=True, exist_ok=True)
    options.unlabelled.write_text("".join(row + "\n" for row in unlabelled), "utf-8")
    if unlabelled:
        print(f"{len(unlabelled):,} words to label are in {options.unlabelled}.", file=sys.stderr)


if __name__ == "__main__":
    main()
