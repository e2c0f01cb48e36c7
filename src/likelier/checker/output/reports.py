"""Typos as lines for people, and as JSON, CSV, GitHub annotations and SARIF for machines."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from likelier.checker.output import explanations
from likelier.checker.pipeline import Review
from likelier.checker.survey import Survey
from likelier.checker.typos import (
    ARTICLE,
    DOUBLED,
    FILE_NAME,
    IDENTIFIER,
    MISSPELLING,
    ORDINAL,
    UNKNOWN_WORD,
    UNUSED_WORD,
    Typo,
)
from likelier.runtime.escapes import printable
from likelier.runtime.plurals import counted

SHOWN = 3  # suggestions in a message
WORTH_SHOWING = 0.01  # the least probability of any suggestion but the first
MARGIN = 60  # characters of the line on each side of the word
RULES = {
    MISSPELLING: "A word is probably misspelled.",
    IDENTIFIER: "A string, a name or some data holds a misspelling.",
    FILE_NAME: "The name of a file or a folder holds a misspelling.",
    UNKNOWN_WORD: "A word is not in the model or the word lists.",
    DOUBLED: "A word is written twice.",
    ARTICLE: "A or an does not suit the sound of the next word.",
    ORDINAL: "The ending of a number does not suit it.",
    UNUSED_WORD: "A list accepts a word that no file has.",
}
NOTES = {FILE_NAME: "in the path", UNKNOWN_WORD: "unknown word", DOUBLED: "doubled word"}
NOTES[UNUSED_WORD] = "unused word"
BOLD, MARKED, PLAIN = "\x1b[1m", "\x1b[31m\x1b[1;4m", "\x1b[0m"  # marked is red and underlined


def choices(typo: Typo, limit: int = SHOWN) -> list[str]:
    """The suggestions that are worth a reader's time."""
    others = (s.word for s in typo.suggestions[1:limit] if s.probability >= WORTH_SHOWING)
    return [*(s.word for s in typo.suggestions[:1]), *others]


def location(review: Review, typo: Typo) -> str:
    """`file:line:column`, which editors and terminals turn into a link. A table has a field."""
    if typo.field is not None:
        return f"{printable(str(review.path))}:{typo.line}: {printable(typo.field)}"
    if place := _place(review, typo):
        return f"{printable(str(review.path))}: {place}"
    return f"{printable(str(review.path))}:{typo.line}:{typo.column}"


def message(typo: Typo) -> str:
    """The word and its suggestions."""
    meant, note = ", ".join(choices(typo)), NOTES.get(typo.rule)
    if note:
        return f"{typo.word} -> {meant} ({note})" if meant else f"{typo.word} ({note})"
    return f"{typo.word} -> {meant or '?'}"


def excerpt(review: Review, typo: Typo) -> str:
    """The typo's line, with the word in colour."""
    before, after = _around(review, typo)
    return f"    {printable(before)}{MARKED}{typo.word}{PLAIN}{printable(after)}"


def summary(survey: Survey) -> str:
    """One line: what was read and found, and what was skipped and why."""
    found = [len(review.typos) for review in survey.reviews if review.typos]
    typos = (
        f"{counted(sum(found), 'typo')} in {counted(len(found), 'file')}" if found else "no typos"
    )
    skipped = ", ".join(counted(number, noun) for noun, number in survey.skipped.most_common())
    line = f"Read {counted(survey.read, 'file')}: {typos}. Skipped {skipped or 'none'}."
    if not survey.foreign:
        return line
    foreign = f"{counted(survey.foreign, 'file')} {'is' if survey.foreign == 1 else 'are'}"
    return f"{line} {foreign} mostly in another language: name it with --model."


def as_text(reviews: Sequence[Review], colour: bool, explain: bool = False) -> Iterator[str]:
    """One line a typo. In colour, its line of the file follows, and why `fix` will leave it."""
    for review, typo in _each(reviews):
        if colour:
            yield f"{BOLD}{location(review, typo)}{PLAIN}: {message(typo)}"
            if typo.rule != FILE_NAME:
                yield excerpt(review, typo)
            if typo.obstacle and not explain:
                yield f"    Left to you: {printable(typo.obstacle)}."
        else:
            yield f"{location(review, typo)}: {message(typo)}{_quotation(review, typo)}"
        if explain:
            yield from explanations.as_lines(typo)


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
        | ({"obstacle": typo.obstacle} if typo.obstacle else {})
        | ({} if typo.rule == MISSPELLING else {"rule": typo.rule})
        | ({} if typo.field is None else {"field": typo.field})
        | _place_and_text(review, typo)
        | ({"explanation": explanations.as_record(typo)} if typo.explanation else {})
        for review, typo in _each(reviews)
    ]
    yield json.dumps(records, indent=2)


def as_csv(reviews: Sequence[Review]) -> Iterator[str]:
    """A header, and a row for each typo. In a table, `field` is the name of its column."""
    from likelier.checker.records import csv_line

    yield "file,line,column,field,word,probability,correction,suggestions,rule"
    for review, typo in _each(reviews):
        where = str(review.path), typo.line, typo.column, _place(review, typo) or typo.field
        verdict = round(typo.probability, 4), typo.correction, ", ".join(choices(typo)), typo.rule
        yield csv_line([*where, typo.word, *verdict])


def as_github(reviews: Sequence[Review]) -> Iterator[str]:
    """Workflow commands, which GitHub Actions shows as annotations."""
    for review, typo in _each(reviews):
        file = re.sub("[%\r\n:,]", lambda match: quote(match[0]), _relative(review.path).as_posix())
        where = f"file={printable(file)},line={typo.line}"
        if _has_columns(review, typo):
            where += f",col={typo.column},endColumn={typo.column + len(typo.word)}"
        yield f"::error {where},title=Spelling::{_full_message(review, typo).replace('%', '%25')}"


def as_sarif(reviews: Sequence[Review]) -> Iterator[str]:
    """A SARIF 2.1.0 log, for code scanning."""
    from importlib.metadata import version

    used = {MISSPELLING, *(typo.rule for _, typo in _each(reviews))}
    rules = [{"id": id, "shortDescription": {"text": RULES[id]}} for id in RULES if id in used]
    run = {
        "tool": {"driver": {"name": "Likelier", "version": version("likelier"), "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(review, typo) for review, typo in _each(reviews)],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    yield json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _sarif_result(review: Review, typo: Typo) -> dict[str, Any]:
    path = _relative(review.path)
    file = {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}
    region = {"startLine": typo.line}
    if _has_columns(review, typo):
        region |= {"startColumn": typo.column, "endColumn": typo.column + len(typo.word)}
    note = f" (left to you: {typo.obstacle})" if typo.obstacle else ""
    result = {
        "ruleId": typo.rule,
        "level": "warning",
        "message": {"text": _full_message(review, typo) + note},
        "locations": [{"physicalLocation": {"artifactLocation": file, "region": region}}],
    }
    if typo.correction and _has_columns(review, typo):
        replacement = {"deletedRegion": region, "insertedContent": {"text": typo.correction}}
        change = {"artifactLocation": file, "replacements": [replacement]}
        return result | {"fixes": [{"artifactChanges": [change]}]}
    return result


def _has_columns(review: Review, typo: Typo) -> bool:
    """Whether its column counts the characters of a line of the file."""
    return typo.field is None and typo.rule != FILE_NAME and not _place(review, typo)


def _full_message(review: Review, typo: Typo) -> str:
    where = _place(review, typo) or typo.field
    full = message(typo) + _quotation(review, typo)
    return full if where is None else f"{printable(where)}: {full}"


def _place(review: Review, typo: Typo) -> str | None:
    """Its paragraph or page, in a file that has no lines."""
    return review.document.place(typo.line) if review.document and typo.rule != FILE_NAME else None


def _place_and_text(review: Review, typo: Typo) -> dict[str, str]:
    if not (place := _place(review, typo)):
        return {}
    before, after = _around(review, typo)
    before = re.sub(r"\A\S* +", "…", before) if typo.column > MARGIN + 1 else before
    after = re.sub(r" +\S*\Z", "…", after) if len(after) >= MARGIN - 1 else after
    return {"place": place, "text": before + typo.word + after}


def _quotation(review: Review, typo: Typo) -> str:
    """A paragraph is found by searching for its text."""
    text = _place_and_text(review, typo).get("text")
    return f' in "{printable(text)}"' if text else ""


def _around(review: Review, typo: Typo) -> tuple[str, str]:
    text = review.document.text if review.document else typo.cell
    before = text[typo.start - min(typo.column - 1, MARGIN) : typo.start].lstrip()
    return before, re.split("[\r\n]", text[typo.end : typo.end + MARGIN])[0].rstrip()


def _relative(path: Path) -> Path:
    """CI services match paths against the checkout, which is the working folder."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _each(reviews: Sequence[Review]) -> Iterator[tuple[Review, Typo]]:
    return ((review, typo) for review in reviews for typo in review.typos)
