"""Markdown's mask again after an edit, from the parts that changed.

A part starts at a block in the margin. It is read between the definitions that it refers to and a
probe: words that any construct that it leaves open would swallow.
"""

import re
from typing import NamedTuple

import pyromark

from likelier.prose.front_matter import split_front_matter
from likelier.prose.markdown import OPTIONS, read_blocks
from likelier.prose.masks import Guard, Prose, as_utf8
from likelier.prose.parts import Memo, cuts, parts

# The probe has each closer that a rule of markdown.py or html.py finds in a later block. Its last
# two words show that the page's language is as before, and that no block of HTML is open.
_PROBE = "x=])) }} %} #} %> \\] \"' > <i lang=en>x</i> *x*\n"
_INTACT = re.compile(r"x.* x + x\s*")
# A closer that is nearer than the probe's may be within a reach that the probe's is not.
_NO_CLOSER = r"(?![\s\S]{0,6}?[\])]|[\s\S]{0,24}?(?:[}%#]\}|%>|\\\]))"
_BLOCK = re.compile(rf"\n(?:\n(?=\S)|(?=(?:[-*+]|#{{1,6}}) [\w\[`*])){_NO_CLOSER}")
# A prompt in a list starts a session only if the whole list is loose.
_BLOCK_OUTSIDE_LISTS = re.compile(rf"\n\n(?=[^-*+!?=\d\s]){_NO_CLOSER}")
_PROMPTS = "$ ", ">>>", "In ["
_LABEL = re.compile(r"\[(?=((?:[^\[\]\\]|\\[\s\S])++)\](:?))")
_QUOTE_MARKS = re.compile(r"\s*\n[\s>]*")
_SIGNS = re.compile(r"[\W_]")


class _Part(NamedTuple):
    prose: Prose
    defined: frozenset[str]  # labels of links and footnotes
    awaited: frozenset[str]  # patterns of closers that would change it, if a later part had them


class MarkdownParts:
    """Gives the mask that `read_markdown` does, but for blank space at its two ends."""

    def __init__(self) -> None:
        self._memo = Memo()
        self._defined = frozenset[str]()
        self._by_letters: dict[str, list[str]] = {}

    def __call__(self, text: str) -> Prose:
        self._memo.age()
        front, body = split_front_matter(text)
        has_prompt = any(prompt in body for prompt in _PROMPTS)
        ends = cuts(body, _BLOCK_OUTSIDE_LISTS if has_prompt else _BLOCK)

        def read(start: int, end: int) -> _Part | None:
            part = self._memo(self._with_labels, body[start:end], end == len(body), self._defined)
            runs_on = part and any(re.compile(it).search(body, end) for it in part.awaited)
            return None if runs_on else part

        found = list(parts(ends, read))
        # What a text defines does not depend on what was taken to be defined.
        if (defined := frozenset[str]().union(*(p.defined for _, p in found))) != self._defined:
            self._defined, self._by_letters = defined, {}
            for label in sorted(defined):
                self._by_letters.setdefault(_letters(label), []).append(label)
            found = list(parts(ends, read))
        shift = len(front.mask)
        guards = (_moved(g, start + shift) for start, part in found for g in part.prose.guards)
        masks = [part.prose.mask for _, part in found]
        return Prose("".join([front.mask, *masks]), (*front.guards, *guards))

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
    own = tuple(_moved(guard, -start) for guard in guards if guard.start < end)
    return _Part(Prose(mask[start:end], own), _definitions(text), frozenset(awaited))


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


def _moved(guard: Guard, by: int) -> Guard:
    return Guard(guard.start + by, guard.end + by, *guard[2:])
