"""Whether an independent reader agrees that a change lies in a comment.

Pygments checks the scanners and the parsers. Where it is the first reader, a scanner of the strings
that most languages have checks it.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from likelier.prose.masks import Change, Lexer, Span, inside
from likelier.prose.safety.regions import line_around
from likelier.prose.safety.rereading import applied, to_blame
from likelier.prose.source.languages import CHARACTER, second_language
from likelier.prose.source.lexers import pygments_spans
from likelier.prose.source.scanner import Scanner, between

_ANY_STRINGS = Scanner(
    ("other", r"\\."),
    *between("string", '"""', '"""'),
    *between("string", "'''", "'''"),
    ("string", r"\{(?P<id>[a-z_]*+)\|(?:[\s\S]*?\|(?P=id)\}|[\s\S]*+)"),  # OCaml
    ("string", r"set \S++ \{\n(?:[\s\S]*?\n[ \t]*+\}|[\s\S]*+)"),  # Tcl
    ("string", r"`(?<== `)[^`]*+`?"),
    CHARACTER,
    ("other", r"""'(?<!\w')[^'\n]*+'"""),
    ("string", r'"(?:[^"\\]++|\\[\s\S])*+"'),
)
# In these languages, a line can open or close a string or a comment only with one of the signs, or
# of its own brackets. Pygments is slow, and is not shown the other lines.
_SIGNS = "\"'`#/\\"
_BRACKETS = {"cpp": "", "go": "", "java": "", "python": "{}", "rust": "[]"}
_HEREDOC = re.compile(r"""<<(?P<indented>[-~<]| trim)? ?\\?["'`]?(?P<tag>[A-Za-z_][\w-]*+)""")
_TAG_LINE = re.compile(r"^([ \t]*+)([A-Za-z_][\w-]*+);?$", re.M)
_QUOTE = re.compile(r"""["`]|\$\$|'(?<!\w')|'(?!\w)""")
_CLOSES = re.compile(r"[)\]}][\s;,]*+$")


def disputed(
    text: str, lexer: Lexer, spans: Sequence[Span], changes: Sequence[Change]
) -> set[Change]:
    """The changes in comments and docstrings that a second reader takes for code or data."""
    comments = [span for span in spans if span.kind == "comment"]
    in_docstrings = _within(changes, (span for span in spans if span.kind == "docstring"))
    if not (asked := _within(changes, comments) | in_docstrings):
        return set()
    changed = (span for span in comments if inside(changes, span.start, span.end))
    doubted = _within(changes, (span for span in changed if _ends_a_string(text, span)))
    code = applied(text, [Change(start, end, " " * (end - start)) for start, end, _ in comments])
    if "<<" in code:
        doubted |= _within(changes, _heredocs(code)) - in_docstrings
    if not (language := second_language(lexer)):
        doubted |= _within(changes, (span for span in _ANY_STRINGS(code) if span.kind == "string"))
    elif not any(span.kind == "text" for span in spans):  # Pygments cannot read JSX
        kinds = _kinds_by_pygments(language, text, sorted(asked))
        agreed = {c for c, kind in kinds.items() if kind == "comment" or c in in_docstrings}
        doubted |= asked - agreed
    return doubted & asked


def _kinds_by_pygments(language: str, text: str, changes: Sequence[Change]) -> dict[Change, str]:
    """The changes that are in a comment or a string, each with which."""
    pieces = [text[a:b] for a, b in pairwise([0, *(change.start for change in changes), None])]
    if language in _BRACKETS:
        idle = re.compile(rf"\n(?<!\\\n)[^\n{re.escape(_SIGNS + _BRACKETS[language])}]*+(?=\n)")
        pieces = [idle.sub("", piece) for piece in pieces]
    starts = list(accumulate(map(len, pieces[:-1])))
    return {
        changes[at]: kind
        for start, end, kind in pygments_spans(language, "".join(pieces), starts[-1])
        for at in range(bisect_left(starts, start), bisect_left(starts, end))
        if kind != "other"
    }


def changing_code(
    text: str, lexer: Lexer, spans: Sequence[Span], changes: Sequence[Change]
) -> set[Change]:
    """The changes after which the tokens outside prose would not be the same."""
    before = _without_prose(text, spans)

    def are_safe(some: Sequence[Change]) -> bool:
        after = applied(text, some)
        return _without_prose(after, lexer(after)) == before

    return to_blame(changes, are_safe)


def _without_prose(text: str, spans: Iterable[Span]) -> str:
    prose = (span for span in spans if span.kind not in ("string", "other"))
    return applied(text, [Change(start, end, " ") for start, end, _ in prose])


def _within(changes: Sequence[Change], spans: Iterable[Span]) -> set[Change]:
    return {change for start, end, _ in spans for change in inside(changes, start, end)}


def _heredocs(code: str) -> Iterator[Span]:
    """In any language, the lines from <<TAG to the next that is only TAG."""
    closers = defaultdict[tuple[str, bool], list[int]](list)  # by tag, and whether indents count
    for line in _TAG_LINE.finditer(code):
        for indented in {True, bool(line[1])}:
            closers[line[2], indented].append(line.start())
    line_end = done = 0
    for opener in _HEREDOC.finditer(code):
        if opener.start() >= max(line_end, done):
            done = line_end = code.find("\n", opener.end()) % (len(code) + 1)
        elif opener.start() >= line_end:
            continue  # it is only the text of the last one
        ends = closers[opener["tag"], bool(opener["indented"])] or closers[opener["tag"], True]
        if (index := bisect_right(ends, done)) < len(ends):
            yield Span(done, ends[index], "string")
            done = ends[index]


def _ends_a_string(text: str, comment: Span) -> bool:
    """Whether a comment closes a quotation or a bracket that the code before it opened."""
    code, words = line_around(text, Change(comment.start, comment.start, ""))
    words = words[: comment.end - comment.start]
    quotes = _QUOTE.findall(words)
    if any(quotes.count(quote) % 2 and quote in code for quote in set(quotes)):
        return True
    return bool(_CLOSES.search(words)) and any(
        code.count(opener) > code.count(closer) and words.count(closer) > words.count(opener)
        for opener, closer in ("()", "[]", "{}")
    )
