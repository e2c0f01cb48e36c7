"""Markdown's mask again after an edit, from the parts that changed.

A part starts at a block in the margin. It is read between the definitions that it refers to and a
probe: words that any construct that it leaves open would swallow.
"""

import re
from itertools import accumulate
from typing import NamedTuple

import pyromark

from likelier.prose.markup.front_matter import split_front_matter
from likelier.prose.markup.markdown import OPTIONS, read_blocks
from likelier.prose.masks import PROMPT, Prose, as_utf8
from likelier.prose.parts import Memo, Splitter, runs

# The probe has each closer that a rule of markdown.py or html.py finds in a later block. Its last
# two words show that the page's language is as before, and that no block of HTML is open.
_PROBE = "x=])) }} %} #} %> \\] \"' > <i lang=en>x</i> *x*\n"
_INTACT = re.compile(r"x.* x + x\s*")
# A closer that is nearer than the probe's may be within a reach that the probe's is not.
_NO_CLOSER = r"(?![\s\S]{0,6}?[\])]|[\s\S]{0,24}?(?:[}%#]\}|%>|\\\]))"
_BLOCK = re.compile(rf"\n(?:\n(?=\S)|(?=(?:[-*+]|#{{1,6}}) [\w\[`*])){_NO_CLOSER}")
# A prompt in a list starts a session only if the whole list is loose.
_BLOCK_OUTSIDE_LISTS = re.compile(rf"\n\n(?=[^-*+!?=\d\s]){_NO_CLOSER}")
_INNER_PROMPT = re.compile(rf"^(?:[-*+>.)\d \t]|\[[ xX]\]){{1,200}}(?![ \t]){PROMPT.pattern}", re.M)
_LABEL = re.compile(r"\[(?=((?:[^\[\]\\]|\\[\s\S])++)\](:?))")
_QUOTE_MARKS = re.compile(r"\s*\n[\s>]*")
_SIGNS = re.compile(r"[\W_]")


class _Part(NamedTuple):
    prose: Prose
    defined: frozenset[str]  # labels of links and footnotes
    awaited: frozenset[str]  # patterns of closers that would change it, if a later part had them


class MarkdownParts:
    """Gives the mask that `read_markdown` does, but for blank space at its body's two ends."""

    def __init__(self) -> None:
        self._memo = Memo()
        self._splitters = Splitter(_BLOCK), Splitter(_BLOCK_OUTSIDE_LISTS)
        self._defined = frozenset[str]()
        self._defined_in: list[frozenset[str]] = []  # each part that defines any
        self._by_letters: dict[str, list[str]] = {}

    def __call__(self, text: str) -> Prose:
        self._memo.age()
        front, body = split_front_matter(text)
        texts = self._splitters[0](body)
        if any(self._memo(_has_prompt, part) for part in texts):
            texts = self._splitters[1](body)
        starts = list(accumulate(map(len, texts), initial=len(front.mask)))

        def read(first: int, last: int) -> _Part | None:
            run = "".join(texts[first:last])
            part = self._memo(self._with_labels, run, last == len(texts), self._defined)
            awaited = part.awaited if part else ()
            return (
                None if any(re.compile(it).search(text, starts[last]) for it in awaited) else part
            )

        parts = list(runs(len(texts), read))
        # What a text defines does not depend on what was taken to be defined.
        if self._define([part.defined for part in parts if part.defined]):
            parts = list(runs(len(texts), read))
        masks = [front.mask, *(part.prose.mask for part in parts)]
        shifted = zip(accumulate(map(len, masks)), parts, strict=False)
        guards = [guard.moved(start) for start, part in shifted for guard in part.prose.guards]
        return Prose("".join(masks), (*front.guards, *guards))

    def _define(self, defined_in: list[frozenset[str]]) -> bool:
        """Take in the labels of the parts, and say whether they are new."""
        if defined_in == self._defined_in:
            return False
        self._defined_in, self._defined = defined_in, frozenset[str]().union(*defined_in)
        self._by_letters = {}
        for label in sorted(self._defined):
            self._by_letters.setdefault(_letters(label), []).append(label)
        return True

    def _with_labels(self, text: str, is_last: bool, defined: frozenset[str]) -> _Part | None:
        """A new label has only the parts that mention it read again."""
        mentioned = self._memo(_mentions, text).intersection(self._by_letters)
        labels = (label for letters in sorted(mentioned) for label in self._by_letters[letters])
        return self._memo(_read, text, is_last, *labels)


def _read(text: str, is_last: bool, *labels: str) -> _Part | None:
    head = "".join(f"[{label}]: x\n\n" for label in labels) + "***\n\n"
    marker = "" if text.endswith("\n\n") else "- "
    start, end = len(head), len(head) + len(text)
    awaited: set[str] = set()
    mask, guards = read_blocks(head + text + ("" if is_last else marker + _PROBE), missed=awaited)
    if not is_last and not _INTACT.fullmatch(mask, end + len(marker)):
        return None
    own = tuple(guard.moved(-start) for guard in guards if guard.start < end)
    return _Part(Prose(mask[start:end], own), _definitions(text), frozenset(awaited))


def _has_prompt(text: str) -> bool:
    return bool(_INNER_PROMPT.search(text))


def _definitions(text: str) -> frozenset[str]:
    """Of the labels that a colon follows, those that the parser will resolve."""
    written = {label for label, colon in _LABEL.findall(text) if colon} if "]:" in text else ()
    if not (labels := {_QUOTE_MARKS.sub(" ", label) for label in written}):
        return frozenset()
    ordered = list(labels)
    valid, _ = as_utf8("".join(f"# [{label}]\n" for label in ordered) + "\n" + text)
    defined, at, previous = set(), -1, ""
    for event in map(str, pyromark.events(valid, options=OPTIONS)):
        if event.startswith("{'Start': {'Heading'") and (at := at + 1) == len(ordered):
            break
        is_link = event.startswith(("{'Start': {'Link'", "{'FootnoteReference'"))
        if is_link and previous.startswith("{'Start': {'Heading'"):
            defined.add(ordered[at])
        previous = event
    return frozenset(defined)


def _mentions(text: str) -> frozenset[str]:
    return frozenset(_letters(label) for label, _ in _LABEL.findall(text))


def _letters(label: str) -> str:
    """What any two labels share that the parser takes for the same."""
    return _SIGNS.sub("", label.casefold())
