"""A document's prose as a mask: a text of the same length, with everything else blanked.

Offsets in the mask are offsets in the document, so one call of the corrector checks it all.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

OBJECT = "\ufffc"  # stands in a sentence like a word that nobody knows

FENCE = re.compile(r"[ \t]*(`{3,}(?=[^`]*$)|~{3,})")
PROMPT = re.compile(r"[ \t]*(?:>>>(?: |$)|\$ [a-z./]|In \[\d+\]:)")

# Every repeat below is bounded or cannot be entered twice, so that hostile text takes linear time.
CODE_SPAN = r"(?<![`\\])(?P<ticks>`{1,8})(?!`)[\s\S]{1,1000}?(?<!`)(?P=ticks)(?!`)"
TEMPLATE = (
    r"\{\{[\s\S]{0,500}?\}\}|\{%[\s\S]{0,500}?%\}|\{#[\s\S]{0,500}?#\}|<%[\s\S]{0,500}?%>"
    r"|\$?\{[^\s{}]{1,80}\}"
)
_GLUED = re.compile(rf"(?<![\w'’])[\w'’]*+{OBJECT}[\w'’{OBJECT}]*+")
WRAPPED = range(40, 121)  # lines of these lengths were probably wrapped by hand or by an editor
_WRAP = re.compile(
    rf"^(?=.{{{WRAPPED[0]},{WRAPPED[-1]}}}$)"
    r"(.*[^\s.,;:!?](?=\n *[a-zß-ÿа-я])|.*[.,;:!?](?=\n *\w))\n",
    re.M,
)


class Guard(NamedTuple):
    """A span of prose in which some corrections would break the document."""

    start: int
    end: int
    reason: str
    growth: range = range(-(2**31), 2**31)  # by how many characters the span may grow
    banned: str = ""  # characters that may not be added
    if_linked: bool = False  # it holds only for the words that some link spells out


class Prose(NamedTuple):
    """A mask, and the guards on it."""

    mask: str
    guards: tuple[Guard, ...] = ()


def heading(start: int, end: int) -> Guard:
    """Links name a heading by its text, so no change to a word that they hold is safe."""
    return Guard(start, end, "a link points to this heading", growth=range(0), if_linked=True)


def assemble(length: int, parts: Iterable[tuple[int, Prose]]) -> Prose:
    """One mask from parts at rising offsets. A gap ends the sentence before it."""
    pieces: list[str] = []
    guards: list[Guard] = []
    done = 0
    for start, part in parts:
        pieces += gap(start - done), part.mask
        guards += (g._replace(start=g.start + start, end=g.end + start) for g in part.guards)
        done = start + len(part.mask)
    return Prose("".join([*pieces, gap(length - done)]), tuple(guards))


def gap(length: int) -> str:
    """Blank space that no sentence crosses."""
    return "\n".ljust(length)[:length]


def blank(match: re.Match[str]) -> str:
    """For `re.sub`: as if the match were not there."""
    return " " * len(match[0])


def cut(match: re.Match[str]) -> str:
    """For `re.sub`: the match parts two sentences."""
    return gap(len(match[0]))


def opaque(match: re.Match[str]) -> str:
    """For `re.sub`: the match is a word of the sentence, but not one to check."""
    return OBJECT * len(match[0])


def settle(mask: str) -> str:
    """Make one object of each run of them, with the letters that touch it, as in `join`ed."""
    if OBJECT not in mask:
        return mask
    return _GLUED.sub(lambda match: OBJECT.ljust(len(match[0])), mask)


def unwrap(text: str) -> str:
    """Join wrapped lines, because the corrector takes its context from one line."""
    return _WRAP.sub(r"\1 ", text)


def line_starts(text: str) -> list[int]:
    """The offset of each line, and then that of a line after the last."""
    return [0, *(match.end() for match in re.finditer("\n", text)), len(text) + 1]
