"""What `fix` would change in Debian's translated manuals, none of which anything is fitted on.

Usage: python benchmarks/manuals.py [LANGUAGE...]

manuals.tsv has each change that was read, model-labelled. One with no label is printed, and counts
as wrong. Needs the `languages` extra, and Debian 12's dictionaries.
"""

import sys
from collections.abc import Iterable, Iterator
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
# A package, its pages, and the languages that it has. The changes to these shaped some features.
STUDIED = (
    ("installation-guide-amd64", "doc/installation-guide-amd64/{}/*.html", LANGUAGES),
    ("debian-faq-{}", "doc/debian/FAQ/{}/*.html", ("de", "fr", "nl", "ru")),
    ("debian-reference-{}", "debian-reference/*.{}.html", ("de", "es", "fr")),
    ("maint-guide-{}", "doc/maint-guide-{}/html/*.html", ("de", "es", "fr", "ru")),
    ("developers-reference-{}", "developers-reference/{}/*.html", ("de", "fr", "ru")),
    ("aptitude-doc-{}", "doc/aptitude/html/{}/*.html", ("es", "fr", "nl", "ru")),
    ("debian-edu-doc-{}", "doc/debian-edu-doc-{}/*bookworm*.html", ("de", "es", "fr", "nl")),
    ("gimp-help-{}", "gimp/2.0/help/{}/*.html", ("fr",)),
    ("kicad-doc-{}", "doc/kicad/help/{}/*.html", ("fr",)),
    ("harden-doc", "doc/harden-doc/html/{}-FR/*.html", ("fr",)),
)
UNSEEN = (
    ("gimp-help-{}", "gimp/2.0/help/{}/*.html", ("de", "es", "nl", "ru")),
    ("lilypond-doc-html-{}", "doc/lilypond/html/Documentation/*/*.{}.html", ("fr",)),
)

Manuals = Iterable[tuple[str, str, tuple[str, ...]]]
Labels = dict[tuple[str, ...], bool]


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


def judged(language: str, manuals: Manuals, labels: Labels) -> str:
    verdicts = []
    for package, pattern, languages in manuals:
        if language in languages:
            paths = debian(package.format(language)).glob(pattern.format(language))
            for typo, text in changes(language, sorted(p for p in paths if not p.is_symlink())):
                verdicts.append(labels.get(key := (language, typo.word, typo.correction)))
                if key not in labels:
                    print(*key, *text[typo.start - 30 : typo.end + 25].split(), flush=True)
    return f"{verdicts.count(True)} of {len(verdicts)}"


def main() -> None:
    lines = (line.split("\t") for line in LABELS.read_text("utf-8").splitlines())
    labels = {tuple(change): verdict == "right" for *change, verdict in lines}
    languages = sys.argv[1:] or LANGUAGES
    rows = [
        [name, *(judged(language, manuals, labels) for language in languages)]
        for name, manuals in {"Studied": STUDIED, "Unseen": UNSEEN}.items()
    ]
    table(["Right changes", *languages], rows)


if __name__ == "__main__":
    main()
