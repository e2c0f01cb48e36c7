"""Typos as lines for people, and as JSON, GitHub annotations and SARIF for machines."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from likelier.checker.review import Review
from likelier.checker.typos import Typo
from likelier.checker.workspace import Survey
from likelier.runtime.escapes import printable
from likelier.runtime.plurals import counted

SHOWN = 3  # suggestions in a message
WORTH_SHOWING = 0.01  # the least probability of any suggestion but the first
MARGIN = 60  # characters of the line on each side of the word
RULE = "misspelling"
BOLD, MARKED, PLAIN = "\x1b[1m", "\x1b[31m\x1b[1;4m", "\x1b[0m"  # marked is red and underlined


def choices(typo: Typo, limit: int = SHOWN) -> list[str]:
    """The suggestions that are worth a reader's time."""
    others = (s.word for s in typo.suggestions[1:limit] if s.probability >= WORTH_SHOWING)
    return [*(s.word for s in typo.suggestions[:1]), *others]


def place(review: Review, typo: Typo) -> str:
    """`file:line:column`, which editors and terminals turn into a link."""
    return f"{printable(str(review.path))}:{typo.line}:{typo.column}"


def message(typo: Typo) -> str:
    """The word and its suggestions."""
    return f"{typo.word} -> {', '.join(choices(typo)) or '?'}"


def excerpt(review: Review, typo: Typo) -> str:
    """The typo's line, with the word in colour."""
    assert review.document
    text = review.document.text
    before = text[typo.start - min(typo.column - 1, MARGIN) : typo.start].lstrip()
    after = re.split("[\r\n]", text[typo.end : typo.end + MARGIN])[0].rstrip()
    return f"    {printable(before)}{MARKED}{typo.word}{PLAIN}{printable(after)}"


def summary(survey: Survey) -> str:
    """One line: what was read and found, and what was skipped and why."""
    found = [len(review.typos) for review in survey.reviews if review.typos]
    typos = (
        f"{counted(sum(found), 'typo')} in {counted(len(found), 'file')}" if found else "no typos"
    )
    skipped = ", ".join(counted(number, noun) for noun, number in survey.skipped.most_common())
    return f"Read {counted(survey.read, 'file')}: {typos}. Skipped {skipped or 'none'}."


def as_text(reviews: Sequence[Review], colour: bool) -> Iterator[str]:
    """One line a typo. In colour, its line of the file follows."""
    for review, typo in _each(reviews):
        if colour:
            yield f"{BOLD}{place(review, typo)}{PLAIN}: {message(typo)}"
            yield excerpt(review, typo)
        else:
            yield f"{place(review, typo)}: {message(typo)}"


def as_json(reviews: Sequence[Review]) -> Iterator[str]:
    """An array with an object for each typo."""
    records = [
        {
            "file": str(review.path),
            "line": typo.line,
            "column": typo.column,
            "word": typo.word,
            "probability": round(typo.probability, 4),
            "correction": typo.correction,
            "suggestions": [
                {"word": s.word, "probability": round(s.probability, 4)} for s in typo.suggestions
            ],
        }
        for review, typo in _each(reviews)
    ]
    yield json.dumps(records, indent=2)


def as_github(reviews: Sequence[Review]) -> Iterator[str]:
    """Workflow commands, which GitHub Actions shows as annotations."""
    for review, typo in _each(reviews):
        file = re.sub("[%\r\n:,]", lambda match: quote(match[0]), _relative(review.path).as_posix())
        yield (
            f"::error file={printable(file)},line={typo.line},col={typo.column},"
            f"endColumn={typo.column + len(typo.word)},title=Spelling::{message(typo)}"
        )


def as_sarif(reviews: Sequence[Review]) -> Iterator[str]:
    """A SARIF 2.1.0 log, for code scanning."""
    from importlib.metadata import version

    rule = {"id": RULE, "shortDescription": {"text": "A word is probably misspelled."}}
    run = {
        "tool": {"driver": {"name": "Likelier", "version": version("likelier"), "rules": [rule]}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(review.path, typo) for review, typo in _each(reviews)],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    yield json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _sarif_result(path: Path, typo: Typo) -> dict[str, Any]:
    path = _relative(path)
    file = {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}
    region = {
        "startLine": typo.line,
        "startColumn": typo.column,
        "endColumn": typo.column + len(typo.word),
    }
    result = {
        "ruleId": RULE,
        "level": "warning",
        "message": {"text": message(typo)},
        "locations": [{"physicalLocation": {"artifactLocation": file, "region": region}}],
    }
    if typo.correction:
        replacement = {"deletedRegion": region, "insertedContent": {"text": typo.correction}}
        change = {"artifactLocation": file, "replacements": [replacement]}
        return result | {"fixes": [{"artifactChanges": [change]}]}
    return result


def _relative(path: Path) -> Path:
    """CI services match paths against the checkout, which is the working folder."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _each(reviews: Sequence[Review]) -> Iterator[tuple[Review, Typo]]:
    return ((review, typo) for review in reviews for typo in review.typos)
