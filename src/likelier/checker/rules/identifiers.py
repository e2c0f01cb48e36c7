"""Typos in all that is not prose: the parts of names, inline code, examples, strings and data.

Code is full of abbreviations that are one slip from a word. So the log odds of a typo add up what
the model, the project and the line say of it.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import exp, log1p
from pathlib import Path
from typing import NamedTuple

from likelier.checker.rules import english
from likelier.checker.rules.dependencies import Dependencies
from likelier.checker.rules.part_odds import Slip
from likelier.checker.rules.suspects import Parts, ProjectParts
from likelier.checker.rules.weights import USE, UseWeights, weigh
from likelier.io.projects import project_root
from likelier.runtime.regex import lazy_regex
from likelier.spelling import Corrector, Finding, Suggestion
from likelier.spelling.kernel.names import find_parts

SURE = 0.8  # the probability from which a part is reported
LINE, AROUND = 100, 1500  # characters on each side that are its line, and that are near it
USUAL_PARTS = 10  # known ones that are added to a file's, and a fifth as many to a line's

_PART = lazy_regex(r"[A-Z]?[^\W\d_A-Z]++|[A-Z]+(?![^\W\d_A-Z])")
_NAME_END = lazy_regex(r"(?:\w|-(?=[^\W\d_]))*+")
_TEST = lazy_regex(r"(?:^|[/_.-])(?:t|tests?|specs?|testing)[/_.-]|Tests?\.")
# A line that speaks of a typo quotes it.
_ON_SPELLING = lazy_regex(
    r"(?i)\btypo|spel[lt]|\bsic\b|\brenamed?\b.*(?:->|=>|→| to )|did you mean"
)
_PERSON_BEFORE, _PERSON_AFTER = (
    lazy_regex(r"[A-Z](?:[a-z]+|\.) $"),
    lazy_regex(r" [A-Z<]|, [A-Z]\."),
)


class Use(NamedTuple):
    """A suspect part in a text, with the name that holds it and what it may stand for there."""

    start: int
    end: int
    name_start: int
    name_end: int
    slips: list[Slip]


def part_findings(
    corrector: Corrector, project: ProjectParts, text: str, uses: Iterable[Use], least: float = SURE
) -> Iterator[Finding]:
    """The typos among some uses in a text, at `least` so likely. None has a correction."""
    dependencies = Dependencies(text, project.texts)
    for use in uses:
        slips = sorted(use.slips, key=lambda slip: -slip.odds)
        total = 1 + sum(exp(slip.odds) for slip in slips)
        part, name = text[use.start : use.end], text[use.name_start : use.name_end]
        if 1 - 1 / total < least or any(word in corrector for word in (part, part.title(), name)):
            continue
        case = str.upper if part.isupper() else str.capitalize if part.istitle() else str
        if not dependencies.gave(use.start, use.end, case(slips[0].word)):
            suggestions = [Suggestion(case(slip.word), exp(slip.odds) / total) for slip in slips]
            yield Finding(use.start, use.end, part, suggestions[:5], 1 - 1 / total, None)


def suspect_uses(project: ProjectParts, path: Path, text: str, parts: Parts) -> Iterator[Use]:
    """Each use of a part that may be a typo. Most files have none, and are not read again."""
    if not (suspects := project.suspects_in(parts)):
        return
    unknown, known = parts
    strange_file = (len(unknown) - 1) / (len(unknown) + known + USUAL_PARTS)
    is_test = bool(_TEST.search(f"{_in_project(path.absolute().parent)}/{path.name}"))
    for start, end in find_parts(text, suspects):
        before = text[max(start - LINE, 0) : start].rpartition("\n")[2]
        after = text[end : end + LINE].partition("\n")[0]
        if _ON_SPELLING.search(f"{before} {after}"):
            continue
        part = text[start:end]
        head, tail = _name_end(before[::-1])[::-1], _name_end(after)
        shared = _features(part, before, after, head, tail)
        shared = shared._replace(strange_file=strange_file, test=is_test)
        line = [word.lower() for word in _PART.findall(f"{before} {after}")]
        around = text[max(start - AROUND, 0) : end + AROUND].lower()
        left, right = _nearest(before[-30:], -1), _nearest(after[:30], 0)
        slips = []
        for word, odds, features in project.slips(part.lower()):
            pairs = project.index.pair_times(left, word) + project.index.pair_times(word, right)
            own = shared._replace(
                mention=word in line,
                nearby=word in around and word not in part.lower(),
                paired=bool(pairs),
                context=max(sum(english.log_lifts(left, word, right)[1:]), -4),
            )
            slips.append(Slip(word, odds + weigh(USE, own), (*features, *own)))
        yield Use(start, end, start - len(head), end + len(tail), slips)


def _features(part: str, before: str, after: str, head: str, tail: str) -> UseWeights:
    """Those that a line shows, whatever was meant. `head` and `tail` are the rest of the name."""
    others = _PART.findall(f"{head} {tail}")
    words = sum(len(other) > 2 and english.is_word(other) for other in others)
    line = [other for other in _PART.findall(f"{before} {after}") if len(other) > 2]
    strange = sum(not english.is_word(other) and other != part for other in line)
    lead = before[: len(before) - len(head)]
    is_titled = _PERSON_BEFORE.search(before[-20:]) or _PERSON_AFTER.match(after)
    return UseWeights(
        upper=part.isupper(),
        title=part.istitle() and not others,
        person=bool(part.istitle() and not others and is_titled) or lead.endswith("@"),
        whole=not others,
        words=log1p(words),
        scraps=log1p(len(others) - words),
        digit=before[-1:].isdigit() or after[:1].isdigit(),
        cut=before.endswith(("]", ")", "*", "?", "}", "&", "^")) or after[:1] in ("*", "?", "\\"),
        member=lead.endswith((".", "->", "::")),
        option=lead.endswith("-"),
        quoted=before[-1:] == after[:1] and after[:1] in ("'", '"'),
        spoken=bool(re.search(r"[a-z] $", before[-2:]) and re.match(" [a-z]", after)),
        strange_line=strange / (len(line) + USUAL_PARTS / 5),
        strange_file=0,
        test=0,
        mention=0,
        nearby=0,
        paired=0,
        context=0,
    )


@lru_cache(2**10)
def _in_project(folder: Path) -> str:
    """An absolute folder's path from the top of its project."""
    real = folder.resolve()
    return real.relative_to(project_root(real) or real).as_posix()


def _name_end(rest: str) -> str:
    found = _NAME_END.match(rest)
    return found[0] if found else ""


def _nearest(side: str, index: int) -> str:
    parts = _PART.findall(side)
    return str(parts[index]).lower() if parts else ""
