"""Doubtful words and what was meant, from sentences, trees, maintainers' fixes and planting."""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from false_alarms import read_labels
from measures import is_fitted
from trees import CACHE, TREES, Tree, fetch

from fitting import planting
from fitting.labels import Kind, intended
from fitting.stages import required_sets
from likelier import Corrector
from likelier.checker.document import Document
from likelier.checker.files.triage import triage
from likelier.io.walk import find_files
from likelier.prose import choose_reader
from likelier.spelling.evidence import Evidence, count_uses
from likelier.spelling.lattice import Lattice, Place, Trait

KINDS = {
    "jfleg": Kind(10, 0.98),
    "ewt": Kind(5, 0.7),
    "clean": Kind(1, 0.5),
    "history": Kind(1, 0.7),
    "tree": Kind(0.6, 0.995),
    "tree, unread": Kind(0.6, 0.92),  # a word that has no label
    "tree, unread known": Kind(0.6, 0.4),
    "prose": Kind(0.15, 0.6),
    "sayings": Kind(0.03, 0.85),
    "titles": Kind(0.25, 0.8, 3),
    "phrases": Kind(0.2, 0.93),
}
ALONE = 0.2  # of a document's weight goes to its lines as seen without its evidence
SENTENCES = "jfleg", "ewt", "clean-news", "clean-academic", "clean-pydocs"
LISTED_TYPO = Trait.LISTED | Trait.PLAIN_TYPO
REPEATS = 4  # of one unknown word in a tree, that count in full
MOSTLY_FOREIGN = 0.2  # of a file's words


class Example(NamedTuple):
    source: str  # a key of KINDS
    place: Place
    evidence: Evidence
    meant: set[str]  # in lower case; empty if the word is not marked as wrong
    share: float = 1  # of its source's weight
    where: tuple[str, str, int] = ("", "", 0)  # a project, a file and a line


def gather(data: Path) -> list[Example]:
    en, labels = Corrector.load(), read_labels()
    examples = [*sentences(en, data / "sentences"), *history(en, data / "history" / "fit.jsonl")]
    examples += planted(en, planting.documents(random.Random(0)))
    for tree in TREES:
        if tree.group in ("older", "fit"):
            examples += in_tree(en, tree.name, read_tree(tree), labels[tree.name])
    return examples


def sentences(en: Corrector, folder: Path) -> Iterator[Example]:
    for name, pairs in required_sets(folder, *SENTENCES).items():
        for typed, meant in filter(is_fitted, pairs):
            for place in en.lattice(typed).places:
                words = {intended(place, typed, meant)} - {None}
                yield Example(name.partition("-")[0], place, Evidence(), words)


def history(en: Corrector, path: Path) -> Iterator[Example]:
    """Each project's snippets are all that is known of it."""
    projects = defaultdict(list)
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        projects[row["repo"]].append(row)
    for project, rows in projects.items():
        lattices = [_snippet(en, row) for row in rows]
        places = (place for lattice in lattices for place in lattice.places)
        uses = count_uses(places, (row["before"] for row in rows))
        for row, (places, census) in zip(rows, lattices, strict=True):
            evidence, where = uses._replace(census=census), (project, row["file"], row["line"])
            for place in places:
                at = row["offset"] - place.start
                typed = place.readings[0].word
                if at == 0 and typed == row["typed"] and row["intended"].lower() != typed.lower():
                    yield Example("history", place, evidence, {row["intended"].lower()}, 1, where)
                elif not -len(row["typed"]) - 1 <= at <= len(typed) + 1:
                    yield Example("history", place, evidence, set(), 1, where)


def _snippet(en: Corrector, row: dict[str, str]) -> Lattice:
    reader = choose_reader(Path(row["file"]).name, row["before"], guess=True)
    return en.lattice(reader.read(row["before"]).mask if reader else "", masked=True)


def planted(en: Corrector, documents: Iterable[tuple[str, planting.Planted]]) -> Iterator[Example]:
    for source, (text, meant) in documents:
        places, census = en.lattice(text)
        evidence = count_uses(places, [text])._replace(census=census)
        for place in places:
            typed = place.readings[0]
            words = {meant[place.start]} if place.start in meant else set()
            if typed.traits & Trait.KNOWN:
                # No endings or mix-ups are planted, so these cannot show how those follow typos.
                if place.passage.typos <= bool(typed.traits & Trait.PLAIN_TYPO):
                    yield Example(source, place, Evidence(), words, 2)
            # A long listed typo that nobody planted is one of the text's own.
            elif words or len(typed.word) < 5 or typed.traits & LISTED_TYPO != LISTED_TYPO:
                yield from (Example(source, place, seen, words) for seen in (evidence, Evidence()))


def read_tree(tree: Tree) -> list[tuple[str, str, str]]:
    """Each file's name, its text, and its mask if `check` reads its prose."""
    root, files = fetch(tree, CACHE), []
    for entry in find_files([root], print):
        if document := Document.read(entry.path):
            text, reader = document.normalised, triage(document, named=False)
            mask = "" if isinstance(reader, str) else reader.read(text).mask
            files.append((entry.path.relative_to(root).as_posix(), text, mask))
    return files


def in_tree(
    en: Corrector,
    name: str,
    files: list[tuple[str, str, str]],
    labels: dict[tuple[str, int, str], set[str]],
) -> Iterator[Example]:
    lattices = [en.lattice(mask, masked=True) for *_, mask in files]
    places = (place for lattice in lattices for place in lattice.places)
    uses, seen = count_uses(places, (text for _, text, _ in files)), set()
    times = Counter(place.readings[0].word for lattice in lattices for place in lattice.places)
    for (file, text, _), (places, census) in zip(files, lattices, strict=True):
        evidence = uses._replace(census=census)
        for place in places if census.foreign < MOSTLY_FOREIGN * census.words else ():
            typed, line = place.readings[0], text.count("\n", 0, place.start) + 1
            meant = labels.get((file, line, typed.word))
            # A sentence that is pasted many times counts once.
            context = *place.before.split()[-2:], typed.word, *place.after.split()[:2]
            if meant != {"?"} and context not in seen:
                seen.add(context)
                unread = "tree, unread known" if typed.traits & Trait.KNOWN else "tree, unread"
                source = "tree" if meant else unread
                words = meant if meant and typed.word.lower() not in meant else set()
                # A project's own term comes many times, and is one piece of evidence.
                share = 1 if typed.traits & Trait.KNOWN else min(REPEATS / times[typed.word], 1)
                for known, part in (evidence, 1 - ALONE), (Evidence(), ALONE):
                    yield Example(source, place, known, words, share * part, (name, file, line))
