"""The comments by which codespell and cspell are told to pass over something.

As in those tools, a directive counts wherever it stands. In backticks it is only being spoken of.
"""

import re
from collections.abc import Iterator

from likelier.io.settings.peers.dialects import from_javascript
from likelier.prose.kernel.characters import Prefiltered
from likelier.runtime.regex import lazy_regex

_CODESPELL = Prefiltered(
    r"codespell:ignore(?P<next>-next-line)?(?![\w-])(?:[ \t]+(?P<words>[\w,]+))?",
    "codespell:ignore",
)
_CSPELL = Prefiltered(
    r"(?i)(?<!`)\b(?:c?spell(?:-?checker)?::?[ \t]*+(?:(?P<line>disable-line)"
    r"|(?P<next>disable-next(?:-line)?)|(?P<off>disable)|(?P<on>enable)|(?P<pattern>ignore_?reg_?exp)"
    r"|(?P<words>words?|ignore(?:-?words?)?))(?![\w-])|(?P<emacs>(?-i:LocalWords:)))",
    *("ell:", "ELL:", "ecker:", "ECKER:", "LocalWords:"),
)
_NEXT_LINE = lazy_regex(r".*\s{0,2}.*")  # cspell passes over one empty line


class Directives:
    """What a text's directives spare. Words are in lower case."""

    def __init__(self) -> None:
        self.spans: list[tuple[int, int]] = []
        self.words: set[str] = set()
        self.words_by_line: dict[int, set[str]] = {}  # by the line's offset
        self.patterns: set[str] = set()
        self.lasting: list[str] = []  # those that hold beyond the text's end


def directives_in(text: str) -> Directives:
    """Those of a text whose lines end in line feeds."""
    found = Directives()
    _add_codespell(text, found)
    _add_cspell(text, found)
    return found


def _add_codespell(text: str, found: Directives) -> None:
    for match, start, end in _with_lines(_CODESPELL, text):
        sign = text[max(start, match.start() - 80) : match.start()].rstrip()[-1:]
        if not sign or sign.isalnum() or sign == "`":  # it must open a comment
            continue
        words = set((match["words"] or "").lower().split(",")) - {""}
        for line in [start, end + 1] if match["next"] else [start]:
            if words:
                found.words_by_line.setdefault(line, set()).update(words)
            elif line != start:
                found.spans.append((line, _line_end(text, line)))
            elif not match["next"]:
                found.spans.append((start, end))


def _add_cspell(text: str, found: Directives) -> None:
    off, done = None, 0
    for match, start, end in _with_lines(_CSPELL, text):
        kind, at = match.lastgroup, match.start()
        if kind == "off":
            off = at if off is None else off
        elif kind == "on":
            found.spans.append((at if off is None else off, match.end()))
            off = None
        elif at < done:  # an earlier one has taken the rest of the line
            continue
        elif kind == "line":
            found.spans.append((start, done := end))
        elif kind == "next" and (covered := _NEXT_LINE.match(text, at)):
            found.spans.append(covered.span())
            done = end
        else:
            rest = text[match.end() : end].strip()
            if kind != "pattern":
                found.words.update(re.split(r"[\s,;]+", rest.lower()))
            elif given := re.match(r"/.*/[gimuy]*|\S+", rest):
                found.patterns.add(from_javascript(given[0]))
            found.spans.append((at, done := end))
            found.lasting.append(text[at:end])
    if off is not None:
        found.spans.append((off, len(text)))
        found.lasting.append("cspell:" + "disable")  # in one piece, it would silence this file


def _with_lines(pattern: Prefiltered, text: str) -> Iterator[tuple[re.Match[str], int, int]]:
    """Each match, with the start and the end of its line."""
    start, end, done = 0, -1, 0
    while match := pattern.search(text, done):
        done = match.end()
        if match.start() > end:
            start, end = text.rfind("\n", 0, match.start()) + 1, _line_end(text, match.start())
        yield match, start, end


def _line_end(text: str, at: int) -> int:
    end = text.find("\n", at)
    return len(text) if end < 0 else end
