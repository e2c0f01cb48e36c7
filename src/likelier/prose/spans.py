"""Masks markup and code that hold spaces.

A mask has the length of its text, so positions carry over. What has no spaces needs no mask: the
tokenizer leaves it alone.
"""

import re
from collections.abc import Iterable

from likelier.prose.kernel.characters import Prefiltered
from likelier.prose.masks import OBJECT, opaque
from likelier.runtime.regex import lazy_regex

IGNORE = "likelier:ignore"  # silences the line that holds it
OFF = "likelier:off"  # silences everything up to likelier:on
LOOKAHEAD = 1 << 16  # characters; a span that is still open after these is taken for a block
HYPHENS = r"\-\u2010\u2011\xad\xac"  # scanners put the last for a hyphen

_LINE_BREAK = r"[ \t]{0,2}\r?\n"
_PROMPT = r"(?:>>>(?= )|\$(?= [a-z./]))"
_RULES = {
    # These open a block, which runs until its closer.
    "fence": r"^[ \t>]{0,40}(?P<marks>`{3,40}(?=[^`\n]*$)|~{3,40}(?=[ \t]*[\w{].*$|\r?$))",
    "session": rf"^[ \t]{{0,40}}{_PROMPT}",
    "element": r"<(?P<name>(?i:script|style|pre|code|kbd|samp|tt))(?=[\s>])",
    "broken_word": rf"(?<=[^\W\d])[{HYPHENS}]{_LINE_BREAK}",
    # These end on their line. A search for the end stops at the next opener, so time is linear.
    "code": r"(?<!`)(?P<ticks>`{1,4})(?!`)[^\n]+?(?<!`)(?P=ticks)(?!`)",
    "tags": r"""</?[A-Za-z!?](?:[^<>"\n]++|"[^"<\n]*+")*+>""",
    "attribute": r"""(?<=\w=)(?:"[^"\n]*+"|'[^'\n]*+')""",
    "target": r"(?<=\])\([^()\n]*+\)",
    "template": r"\{[{%][^{}\n]*+\}",
    # The opener of one of those, whose end may lie in a later piece of a stream.
    "overlong": rf"""(?:(?<!`)`{{1,4}}(?!`)|(?<=\w=)["'])(?=[^\n]{{{LOOKAHEAD}}})"""
    rf"|<(?=[A-Za-z!?][^<>\n]{{{LOOKAHEAD}}})|(?<=\])\((?=[^()\n]{{{LOOKAHEAD}}})"
    rf"|\{{(?=[{{%][^{{}}\n]{{{LOOKAHEAD}}})",
}
_PATTERN = "|".join(f"(?P<{name}>{rule})" for name, rule in _RULES.items())
_SPAN = Prefiltered(
    _PATTERN,
    *("`", "<", "~~~", ">>> ", "$ ", "](", '="', "='", "{{", "{%", *"\u2010\u2011\xad\xac"),
    *("-\n", "-\r", "- \n", "- \r", "-  ", "-\t", "- \t", "likelier:"),
)
# In quotation marks, a switch is only being spoken of.
_SWITCH = lazy_regex(r"""likelier:(?<![\w`"'“‘]likelier:)(?:(?P<off>off)|on)\b""")
_WHOLE_LINES = Prefiltered(rf"^[ \t]{{0,40}}{_PROMPT}|{IGNORE}|{OFF}", "$ ", ">>> ", "likelier:")
_LINE = lazy_regex(r"[^\r\n]+")
_BLANK_LINE = lazy_regex(r"^(?=[^\S\n]*+\n)", re.MULTILINE)
# A longer run is not the rest of a word, but a line that has lost its spaces.
_NEXT_WORD = lazy_regex(r"\S{1,40}+(?!\S)|(?=\S)|\n")

Closer = re.Pattern[str] | None


def mask(
    text: str, closer: Closer = None, start: int = 0, stop: int | None = None
) -> tuple[str, Closer]:
    """`text[start:stop]` with its protected spans filled in, and what will close a block left open.

    `closer` is what was open at `start`. The mask runs on to the end of a mark that `stop` cuts.
    """
    stop = len(text) if stop is None else stop
    parts, at = [], start
    while (found := (closer or _SPAN).search(text, at)) and found.start() < stop:
        if closer:
            parts.append(_fill(text[at : found.end()], OBJECT))
        else:
            parts += text[at : found.start()], _fill(found[0], _filler(found))
        at, closer = found.end(), None if closer else _closer(found)
    parts.append(_fill(text[at:stop], OBJECT) if closer else text[at:stop])
    masked = "".join(parts)
    if IGNORE in text:
        lines = _LINE.finditer(text[start : start + len(masked)])
        masked = _silenced(masked, (line for line in lines if IGNORE in line[0]))
    return masked, closer


def switched(text: str, masked: str, off: bool = False) -> tuple[str, bool]:
    """The mask without what the text switches off, and whether the text ends `off`."""
    if not off and OFF not in text:
        return masked, False
    parts, at = [], 0
    for switch in _SWITCH.finditer(text):
        if off != bool(switch["off"]):
            end = switch.end() if off else switch.start()
            parts.append(_fill(masked[at:end], OBJECT) if off else masked[at:end])
            at, off = end, not off
    parts.append(_fill(masked[at:], OBJECT) if off else masked[at:])
    return "".join(parts), off


def finish(masked: str) -> str:
    """A reader's mask without the markup of plain text, which people write in every format."""
    # Its lines are no longer the text's, so the marks that silence whole lines must not act.
    return mask(_WHOLE_LINES.sub(opaque, masked))[0]


def mask_each(texts: Iterable[str]) -> tuple[str, ...]:
    """The masks of separate texts, none longer than a piece."""
    sign = _SPAN.may_match
    return tuple([switched(text, mask(text)[0])[0] if sign(text) else text for text in texts])


def _fill(text: str, filler: str) -> str:
    return "\n".join([filler * len(line) for line in text.split("\n")])


def _silenced(masked: str, lines: Iterable[re.Match[str]]) -> str:
    parts: list[str] = []
    at = 0
    for line in lines:
        parts += masked[at : line.start()], opaque(line)
        at = line.end()
    return "".join([*parts, masked[at:]])


def _filler(span: re.Match[str]) -> str:
    """Words may touch a tag or a link's target, unless it sits inside one word."""
    start, end = span.span()
    inside = span.string[start - 1 : start].isalpha() and span.string[end : end + 1].isalpha()
    return " " if span.lastgroup in ("tags", "target") and not inside else OBJECT


def _closer(span: re.Match[str]) -> Closer:
    if span.lastgroup == "fence":
        return re.compile(rf"^[ \t>]*+{span['marks']}[`~]*+[ \t\r]*+$", re.MULTILINE)
    if span.lastgroup == "element":
        return re.compile(rf"</{span['name']}>", re.IGNORECASE)
    if span.lastgroup == "overlong":
        end = re.escape(span[0].translate(str.maketrans("<({", ">)}")))
        return re.compile(rf"(?<!`){end}(?!`)|\n" if "`" in end else rf"{end}|\n")
    return {"broken_word": _NEXT_WORD, "session": _BLANK_LINE}.get(str(span.lastgroup))
