"""The weights of the checker's rules: the parts of names, doubled words, and a or an.

Maintainers' fixes show what such typos look like, and whole trees show how rare they are. The
typos of the trees are model-labelled in benchmarks/rule_findings.tsv.
"""

import csv
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from trees import CACHE, TREES, fetch

from fitting.logit import Choice, fit_logit
from fitting.stages import keys
from likelier.checker.document import Document
from likelier.checker.files.project import Project
from likelier.checker.files.triage import open_file, triage
from likelier.checker.languages import is_mostly_foreign
from likelier.checker.rules import code, grammar, identifiers, suspects
from likelier.checker.rules.weights import (
    ArticleWeights,
    DoubledWeights,
    PartWeights,
    SlipWeights,
    UseWeights,
)
from likelier.checker.typos import ARTICLE, DOUBLED, IDENTIFIER
from likelier.io.decoding import UTF_8
from likelier.io.walk import find_files, is_catalogue
from likelier.prose import ProseReader, spans
from likelier.spelling import Corrector
from likelier.spelling.kernel.runs import sentences

LABELS = Path(__file__).resolve().parent.parent / "benchmarks" / "rule_findings.tsv"
GROUPS = {
    IDENTIFIER: {"part": PartWeights, "slip": SlipWeights, "use": UseWeights},
    DOUBLED: {"doubled": DoubledWeights},
    ARTICLE: {"article": ArticleWeights},
}
MARKED = 0.85  # the share of typos that are labelled, where nobody has looked
OUTLIERS = 1e-3  # the chance of a label that is simply wrong
HISTORY = 0.5  # the weight of a snippet, beside a line of a tree
USES = 3
PRECISION = 0.5

Labels = dict[tuple[str, str, int, str], str]  # by tree, file, line and what was typed


class Case(NamedTuple):
    """A doubt of some rule, with the features of each thing that may have been meant."""

    rule: str
    project: str
    file: str
    line: int
    start: int
    typed: str
    readings: dict[str, tuple[float, ...]]
    context: str


def fit(data: Path) -> dict[str, float]:
    suspects.HOPELESS = -np.inf  # so that the old weights rule nothing out
    labelled = [*tree_cases(CACHE, read_labels()), *history_cases(data / "history" / "fit.jsonl")]
    return {key: value for rule in GROUPS for key, value in fit_rule(rule, labelled).items()}


def read_labels() -> Labels:
    """What was meant. Where that is empty, the text is right."""
    with LABELS.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {(r["tree"], r["file"], int(r["line"]), r["typed"]): r["intended"] for r in rows}


def tree_cases(cache: Path, labels: Labels) -> Iterator[tuple[Case, str | None, bool]]:
    """Each case, what was meant if that is known, and that it is no snippet."""
    labelled = {name for name, *_ in labels}
    for tree in TREES:
        if tree.name in labelled:
            for case in cases_of_tree(tree.name, fetch(tree, cache)):
                yield case, labels.get((tree.name, case.file, case.line, case.typed)), False


def cases_of_tree(name: str, root: Path) -> Iterator[Case]:
    entries = list(find_files([root], lambda _: None, catalogues=True))
    opened = (
        (e.path.relative_to(root).as_posix(), *open_file(e, None, data=True)) for e in entries
    )
    files = [
        (file, it, reader) for file, it, reader in opened if it and not isinstance(reader, str)
    ]
    return cases(name, files, Project(root, entries).texts(document for _, document, _ in files))


def history_cases(path: Path) -> Iterator[tuple[Case, str | None, bool]]:
    """A repository's snippets are one project, and each has one known typo."""
    repositories = defaultdict(list)
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        repositories[row["repo"]].append(row)
    for name, rows in repositories.items():
        documents = [Document(Path(row["file"]), row["before"], UTF_8) for row in rows]
        read = ((str(i), it, triage(it, named=True, data=True)) for i, it in enumerate(documents))
        files = [(i, it, reader) for i, it, reader in read if not isinstance(reader, str)]
        for case in cases(name, files, [document.text for document in documents]):
            row = rows[int(case.file)]
            is_at = case.start <= row["offset"] + 2 * (row["kind"] == "doubled")
            if not is_at or row["offset"] >= case.start + len(case.typed):
                yield case, None, True
            else:
                meant = row["intended"] if case.rule == IDENTIFIER else next(iter(case.readings))
                yield case, meant or "?", True


def cases(
    name: str, files: list[tuple[str, Document, ProseReader]], texts: Iterable[str]
) -> Iterator[Case]:
    """All that the rules have to decide on in some files of a project."""
    en, project = Corrector.load(), suspects.ProjectParts(texts)
    for file, document, reader in files:
        text = document.normalised
        mask, readable = reader.read(text).mask, code.readable(document.path, text, "en")
        found: list[tuple[str, int, int, dict[str, tuple[float, ...]]]] = []
        passages = [
            (a, text[a:b], spans.finish(text[a:b]), True)
            for a, b in sentences([readable], [mask])[0]
        ]
        if not is_mostly_foreign(en.lattice(mask, masked=True).census, mask, "en"):
            passages.append((0, text, mask, False))
        for at, passage, masked, in_code in passages:
            for it in grammar.doubts(passage, masked, in_code=in_code):
                found.append((it.rule, at + it.start, at + it.end, {it.meant: it.features}))
        with project.holding(readable if is_catalogue(document.path) else document.text) as parts:
            for use in identifiers.suspect_uses(project, document.path, readable, parts):
                if not code.is_prose(mask, use.start, text[use.start : use.end]):
                    readings = {slip.word: slip.features for slip in use.slips}
                    found.append((IDENTIFIER, use.start, use.end, readings))
        line, done = 1, 0
        for rule, start, end, readings in sorted(found, key=lambda each: each[1]):
            line, done = line + text.count("\n", done, start), start
            context = f"{text[max(start - 50, 0) : start]}«{text[start:end]}»{text[end : end + 40]}"
            yield Case(rule, name, file, line, start, text[start:end], readings, context)


def fit_rule(rule: str, labelled: Iterable[tuple[Case, str | None, bool]]) -> dict[str, float]:
    """Snippets are far denser in typos, so they get a bias of their own, which is dropped."""
    own = [each for each in labelled if each[0].rule == rule]
    copies = Counter((case.project, case.typed.lower()) for case, *_ in own)
    choices, met = [], Counter[tuple[str, str]]()
    for case, meant, is_snippet in own:
        # The uses of one part are right or wrong together, so a few stand for all.
        met[key := (case.project, case.typed.lower())] += 1
        if rule == IDENTIFIER and met[key] > USES and not (is_snippet and meant):
            continue
        if meant:  # a typo whose word is not offered is still a typo
            hits = [word.lower() == meant.lower() for word in case.readings]
            agreements = [0, *(hits if any(hits) else [1] * len(hits))]
        else:
            agreements = [1, *[(1 - MARKED) * (meant is None)] * len(case.readings)]
        rows = [(*features, is_snippet) for features in case.readings.values()]
        shared = copies[key] ** 0.25 / min(copies[key], USES) if rule == IDENTIFIER else 1
        choices.append(
            Choice(
                [[0] * len(rows[0]), *rows],
                [0] * len(agreements),
                [agreement + OUTLIERS for agreement in agreements],
                shared * (HISTORY if is_snippet else 1),
            )
        )
    groups = GROUPS[rule].items()
    names = [key for group, kind in groups for key in keys(f"rules.{group}", kind._fields)]
    precision = [
        PRECISION / 50 if name.endswith("bias") else PRECISION for name in [*names, "bias"]
    ]
    return dict(zip(names, fit_logit(choices, precision)[:-1], strict=True))
