"""The prose of subtitles, in SubRip or WebVTT. A sentence may run on through several cues."""

import re
from collections.abc import Iterator

from likelier.prose.markup.html import without_tags
from likelier.prose.masks import Guard, Prose, masker, merge_objects

# A cue's text ends at a blank line, or at the next cue where that was forgotten.
_TIMING = r"[ \t]*+\d[\d:,.]++[ \t]*+-->"
_CUE = re.compile(rf"^{_TIMING}.*+((?:\n(?![ \t]*+$|(?:\d++[ \t]*+\n)?{_TIMING}).*+)++)", re.M)
_inline = masker(
    # Speech that is broken off ends in half a word.
    opaque=r"<rt>[^<]*+|(?<![^\W\d_])[^\W\d_]++(?=(?:--?|[–—])(?:[\s<]|$))",
    seam=r"</?[a-zA-Z\d][^<>\n]{0,200}+>|\{(?:\\|/?[biu]\}|[a-zA-Z]:)[^{}\n]{0,200}+\}?",
)
_SPEAKER = re.compile(r"(?:<[^v<>][^<>]*+>|\{[^{}]*+\}|\s)*+(?:[-–—]|<v\b|>>|&gt;)")
_GOES_ON = re.compile(r"[\s.…]*+(?:I\b|[a-zß-ÿа-я])")
_HEADER = re.compile(r"WEBVTT.*\n(?:.+\n)*?Language: *([a-z]{2,3})\b")
_MARKED = re.compile(r"<lang ([a-z]{2,3})\b[^<>]*+>(?:(?!</?lang\b|\n\n).)*+", re.S)


def read_subtitles(text: str) -> Prose:
    """The mask of the cues' text."""
    pieces, done, ending = list[str](), 0, ""
    for start, line, is_first in _lines(text):
        mask = merge_objects(without_tags(_inline(line)))
        goes_on = not is_first or ending.endswith(",") or _GOES_ON.match(mask)
        between = " " if goes_on and not _SPEAKER.match(line) else "\n"
        pieces += between.ljust(start - done), mask
        done, ending = start + len(line), mask.rstrip()
    spans = [(*found.span(), found[1]) for found in _MARKED.finditer(text)]
    if (header := _HEADER.match(text)) and header[1] != "en":
        spans.append((0, len(text), header[1]))
    guards = (Guard(start, end, "", language=language) for start, end, language in spans)
    return Prose("".join(pieces).ljust(len(text)), tuple(guards))


def _lines(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each line of a cue's text, with its offset and whether it is the cue's first."""
    for cue in _CUE.finditer(text):
        start = cue.start(1) + 1
        for index, line in enumerate(cue[1][1:].split("\n")):
            yield start, line, not index
            start += len(line) + 1
