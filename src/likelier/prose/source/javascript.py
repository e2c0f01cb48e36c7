"""The comments and strings of JavaScript and TypeScript.

Only a parser can read JSX, or tell every regular expression from a division. Most files leave no
doubt about either, and a scanner reads those ten times as fast.
"""

import re

from likelier.prose.masks import Span
from likelier.prose.source.grammars import Grammar
from likelier.prose.source.scanner import REST, Rule, Scanner, between, interpolated, string
from likelier.runtime.regex import lazy_regex

_QUERY = "(comment) @comment [(string) (template_string)] @string (regex) @other"
_KEYWORDS = (
    "return",
    "case",
    "typeof",
    "yield",
    "await",
    "default",
    "else",
    "in",
    "of",
    "do",
    "void",
)
_AFTER_KEYWORD = "|".join(rf"(?<=\b{word}{gap}.)" for word in _KEYWORDS for gap in ("", " "))
# As in a/b, a / b, a < b and a++<b.
_AFTER_OPERAND = r"(?:(?<=[\w$)\]].)|(?<=[\w$)\]] .)(?=[\s=])|(?<=\w\+\+.))"
_EXPECTS_OPERAND = lazy_regex(r"(?:[(,=:\[&|?{;]|=>|(?<![\w)\]])!|(?<![.\w$])return)\s*+\Z")
_REGEX = lazy_regex(r"/(?:[^/\[\\\n]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/[a-z]*+")
REACH = 200  # characters before a slash that show what it is


def _unless_operator(sign: str) -> str:
    return rf"{sign}(?:(?!{_AFTER_OPERAND})|{_AFTER_KEYWORD})"


def _end_of_regex(_: Scanner, slash: re.Match[str], __: int) -> int | None:
    text, start = slash.string, slash.start()
    lead = text[max(start - REACH, 0) : start]
    line = lead.rstrip().rpartition("\n")[2]
    is_sure = _EXPECTS_OPERAND.search(line[-8:]) and not ("//" in line and not lead.endswith(line))
    regex = _REGEX.match(text, start) if is_sure else None
    return regex.end() if regex else None


_RULES: tuple[Rule, ...] = (
    ("comment", "//.*"),
    *between("comment", r"/\*", r"\*/"),
    string('"')[0],
    string("'")[0],
    interpolated("`", "`", r"\$\{"),
    ("other", _unless_operator("/"), _end_of_regex),
    *(("other", quote + REST) for quote in "\"'"),
)
_TAG: Rule = "other", _unless_operator("<(?<!<<)(?=[A-Za-z_$>!])") + REST


class JavaScript:
    """A lexer. After any doubt the scanner takes all the rest for `other`, and the parser reads."""

    def __init__(self, package: str, function: str = "language", *, jsx: bool) -> None:
        self._scanner = Scanner(*_RULES, *[_TAG] * jsx)
        self._parser = Grammar(package, _QUERY + " (jsx_element) @element" * jsx, function)

    def __call__(self, text: str) -> list[Span]:
        start = len(text.partition("\n")[0]) if text.startswith("#!") else 0
        spans = self._scanner(text, start)
        in_doubt = spans and spans[-1][1:] == (len(text), "other")
        return list(self._parser(text)) if in_doubt else spans
