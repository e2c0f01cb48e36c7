"""A document's prose as a mask: a text of the same length, with everything else blanked.

Offsets in the mask are offsets in the document, so one call of the corrector checks it all.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Iterable, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from likelier.prose.kernel.characters import Prefiltered, join_lines
from likelier.prose.kernel.characters import merge_objects as merge_objects
from likelier.prose.kernel.lines import gap as gap
from likelier.prose.kernel.lines import joined
from likelier.runtime.regex import lazy_regex

OBJECT = "\ufffc"  # stands in a sentence like a word that nobody knows
SEAM = "\ufffb"  # inline markup, until it is known whether it lies inside a word

FENCE = lazy_regex(r"[ \t]*(`{3,}(?=[^`]*$)|~{3,})")
PROMPT = lazy_regex(r"[ \t]*(?:>>>(?: |$)|\$ [a-z./]|In \[\d+\]:)")

# Every repeat below is bounded or cannot be entered twice, so that hostile text takes linear time.
CODE_SPAN = r"(?<![`\\])(?P<ticks>`{1,8})(?!`)[\s\S]{1,1000}?(?<!`)(?P=ticks)(?!`)"
LINK_TARGET = r"\]\((?:[^()]|\([^()]{0,200}\)){0,2000}+\)"
TEMPLATE = (
    r"\{\{[\s\S]{0,500}?\}\}|\{%[\s\S]{0,500}?%\}|\{#[\s\S]{0,500}?#\}|<%[\s\S]{0,500}?%>"
    r"|\$?\{[^\s{}]{1,80}\}"
)
HAN = "\u3400-\u9fff"  # Chinese has no spaces, so what a character touches is another word
WRAPPED = range(40, 121)  # lines of these lengths were probably wrapped by hand or by an editor


class Change(NamedTuple):
    """A correction that is about to be written."""

    start: int
    end: int
    text: str

    def moved(self, by: int) -> "Change":
        return Change(self.start + by, self.end + by, self.text)


# Takes the changes in a guard's span, in order and counted from its start, and gives the unsafe.
Veto = Callable[[Sequence[Change]], Iterable[Change]]


class Guard(NamedTuple):
    """A span of prose in which some corrections would break the document."""

    start: int
    end: int
    reason: str
    growth: range = range(-(2**31), 2**31)  # by how many characters the span may grow
    banned: str = ""  # characters that may not be added
    if_linked: bool = False  # it holds only for the words that some link spells out
    only: Container[str] | None = None  # or only for these words
    foreign: bool = False  # the document declares a language other than English
    veto: Veto | None = None  # a second opinion, which is slow and is asked only before writing
    language: str = ""  # the span is marked as being in this one, and no other model may judge it

    def moved(self, by: int) -> "Guard":
        return Guard(self.start + by, self.end + by, *self[2:])


class Span(NamedTuple):
    """A piece of source code. `text` is shown to people, and `other` is data or is in doubt."""

    start: int
    end: int
    kind: Literal["comment", "docstring", "pod", "text", "string", "name", "other"]


Lexer = Callable[[str], Iterable[Span]]  # gives spans in order; what lies between them is code


class Prose(NamedTuple):
    """A mask, and the guards on it."""

    mask: str
    guards: tuple[Guard, ...] = ()


def heading(start: int, end: int) -> Guard:
    """Links name a heading by its text, so no change to a word that they hold is safe."""
    return Guard(start, end, "a link points to this heading", growth=range(0), if_linked=True)


def second_opinion(length: int, veto: Veto) -> Guard:
    """A guard on all of a text."""
    return Guard(0, length, "this may be code or data", veto=veto)


def quoted(start: int, end: int) -> Guard:
    """The span stands between single quotation marks."""
    return Guard(start, end, "an apostrophe would end the string", banned="'")


def inside(changes: Sequence[Change], start: int, end: int) -> Sequence[Change]:
    """Of some changes in order, those that start in a span."""
    return changes[bisect_left(changes, (start,)) : bisect_left(changes, (end,))]


def vetoed(veto: Veto, changes: Sequence[Change], start: int, end: int) -> list[Change]:
    """Of some changes in order, those that a veto on a span finds unsafe."""
    own = [change.moved(-start) for change in inside(changes, start, end)]
    return [change.moved(start) for change in veto(own)] if own else []


def assemble(length: int, parts: Iterable[tuple[int, Prose]]) -> Prose:
    """One mask from parts at rising offsets. A gap ends the sentence before it."""
    return Prose(*joined(length, parts))


def blank(match: re.Match[str]) -> str:
    """For `re.sub`: as if the match were not there."""
    return " " * len(match[0])


def cut(match: re.Match[str]) -> str:
    """For `re.sub`: the match parts two sentences."""
    return gap(len(match[0]))


def opaque(match: re.Match[str]) -> str:
    """For `re.sub`: the match is a word of the sentence, but not one to check."""
    return OBJECT * len(match[0])


def seam(match: re.Match[str]) -> str:
    """For `re.sub`: the match is markup that a word may run through."""
    return SEAM * len(match[0])


def erase(match: re.Match[str]) -> str:
    """For `re.sub`: blank lines replace the match."""
    return "\n".join(" " * len(line) for line in match[0].split("\n"))


def masker(*literals: str, **rules: str) -> Callable[[str], str]:
    """One pass from left to right, in which each pattern is named for what it does to its match.

    It is quicker with `literals`, as `Prefiltered` takes them.
    """
    actions = {"keep": lambda match: match[0], "opaque": opaque, "cut": cut, "seam": seam}
    either = "|".join(f"(?P<{name}>{rule})" for name, rule in rules.items())
    pattern = Prefiltered(either, *literals) if literals else re.compile(either, re.M)
    return lambda text: pattern.sub(lambda match: actions[str(match.lastgroup)](match), text)


def unwrap(text: str) -> str:
    """Join wrapped lines, because the corrector takes its context from one line."""
    return join_lines(text, WRAPPED.start, WRAPPED.stop - 1)


def line_starts(text: str) -> list[int]:
    """The offset of each line, and then that of a line after the last."""
    return [0, *accumulate([len(line) + 1 for line in text.split("\n")])]


def as_utf8(text: str) -> tuple[str, Callable[[int], int]]:
    """The text for a parser that counts UTF-8 bytes, and the way from its offsets to characters."""
    if text.isascii():
        return text, int
    text = re.sub("[\ud800-\udfff]", "\ufffd", text)
    ends, extra = [0], [0]
    for wide in re.finditer(r"[^\0-\x7f]", text):
        extra.append(extra[-1] + len(wide[0].encode()) - 1)
        ends.append(wide.end() + extra[-1])
    return text, lambda offset: offset - extra[bisect_right(ends, offset) - 1]
