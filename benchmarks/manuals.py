"""What `fix` would change in Debian's translated manuals, none of which anything is fitted on.

Usage: python benchmarks/manuals.py [LANGUAGE...]

manuals.tsv has each change that was read, model-labelled. One with no label is printed, and counts
as wrong. Needs the `languages` extra, and Debian 12's dictionaries.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from spelling import table
from training import debian

from likelier.checker.document import Document
from likelier.checker.pipeline import gather_context
from likelier.checker.typos import MISSPELLING, Typo
from likelier.checker.workspace import Workspace
from likelier.prose import choose_reader

LABELS = Path(__file__).with_suffix(".tsv")
LANGUAGES = "de", "es", "fr", "nl", "ru"
# A package, its pages, and the languages that it has.
MANUALS = (
    ("installation-guide-amd64", "doc/installation-guide-amd64/{}/*.html", LANGUAGES),
    ("debian-faq-{}", "doc/debian/FAQ/{}/*.html", ("de", "fr", "nl", "ru")),
    ("debian-reference-{}", "debian-reference/*.{}.html", ("de", "es", "fr")),
)


def changes(language: str, pages: list[Path]) -> Iterator[tuple[Typo, str]]:
    """Those of one manual, which is a project, each with the text of its page."""
    pipeline = Workspace(model=language).pipeline_for(pages[0])
    documents = [Document.read(page, None) for page in pages]
    scans = [pipeline.scan(d, choose_reader(d.path.name, d.text, guess=False)) for d in documents]
    context = gather_context(scans, [document.text for document in documents])
    for scan in scans:
        typos = pipeline.typos(scan, context._replace(confirm=False))
        yield from (
            (t, scan.document.text) for t in typos if t.correction and t.rule == MISSPELLING
        )


def main() -> None:
    lines = (line.split("\t") for line in LABELS.read_text("utf-8").splitlines())
    labels = {tuple(change): verdict == "right" for *change, verdict in lines}
    rows = []
    for language in sys.argv[1:] or LANGUAGES:
        verdicts = []
        for package, pattern, languages in MANUALS:
            if language in languages:
                paths = debian(package.format(language)).glob(pattern.format(language))
                for typo, text in changes(language, sorted(p for p in paths if not p.is_symlink())):
                    verdicts.append(labels.get(key := (language, typo.word, typo.correction)))
                    if key not in labels:
                        print(*key, *text[typo.start - 30 : typo.end + 25].split(), flush=True)
        rows.append([language, str(len(verdicts)), str(verdicts.count(True))])
    table(["", "Changes", "Right"], rows)


if __name__ == "__main__":
    main()
