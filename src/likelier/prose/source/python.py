"""The comments, strings and docstrings of Python, by its lexical rules.

`tokenize` takes ten times as long, and knows only the syntax of the Python that runs it.
"""

from likelier.prose.kernel.programs import bracket_balance
from likelier.prose.masks import Span
from likelier.prose.source.scanner import REST, Scanner, interpolated, string
from likelier.runtime.regex import lazy_regex

# Since Python 3.12 the code in an f-string may hold the string's own quotation mark.
_PREFIX = r"(?:(?<=\b[fFtT].)|(?<=\b[rR][fFtT].)|(?<=\b[fFtT][rR].))"
_F_STRINGS = (
    interpolated(quote[0] + _PREFIX + quote[1:], quote, r"\{(?!\{)", r"\{\{|\\[^{]")
    for quote in ('"' * 3, "'" * 3, '"', "'")
)
_TOKENS = Scanner(
    ("comment", "#.*"),
    *_F_STRINGS,
    *string('"""', lines=True),
    *string("'''", lines=True),
    string('"')[0],
    string("'")[0],
    # Past a string that is never closed, nobody knows what is a string.
    ("other", '"' + REST),
    ("other", "'" + REST),
)
_STARTS_STATEMENT = lazy_regex(r"[ \t]*+(?:(?:async +)?(?:def|class) .*:[ \t]*+)?[rRuU]?")
_ENDS = " \t#\n"
_ENDS_STATEMENT = lazy_regex(r"[ \t]*+(?:[#\n]|\Z)")
LONGEST_HEAD = 200  # of a definition that has its docstring on the same line


def lex_python(text: str) -> list[Span]:
    """A string that is a whole statement is a docstring."""
    spans, depth, counted = _TOKENS(text), 0, 0
    # Most strings have a comma or a bracket after them.
    lasts = [n for n, span in enumerate(spans) if text[span[1] : span[1] + 1] in _ENDS]
    for n in lasts:
        start, end, kind = span = spans[n]
        if kind == "string" and _ENDS_STATEMENT.match(text, end) and _is_first(text, span):
            depth, counted = depth + bracket_balance(text, spans, counted, n), n + 1
            if not depth:
                spans[n] = Span(start, end, "docstring")
    return spans


def _is_first(text: str, span: Span) -> bool:
    line = text.rfind("\n", max(span.start - LONGEST_HEAD, 0), span.start) + 1
    if span.start - line > LONGEST_HEAD or text.endswith("\\\n", 0, line):
        return False
    return bool(_STARTS_STATEMENT.fullmatch(text, line, span.start))
