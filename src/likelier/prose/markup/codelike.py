"""Telling the sentences in a comment from commented-out code, pragmas and names."""

import re

from likelier.prose.kernel.characters import Prefiltered
from likelier.prose.masks import CODE_SPAN
from likelier.runtime.regex import lazy_regex

# A tool reads the rest of the line, or it holds people's names.
_PRAGMA = Prefiltered(
    r"-\*-|\b(?:noqa|nosec|nolint|NOLINT\w*|NOSONAR|noinspection|shellcheck|SPDX-\S+)\b"
    r"|\b(?:eslint|tslint|stylelint|prettier|biome|clang-format|markdownlint)(?:-\w+| off| on)"
    r"|@(?:ts-\w+|author|copyright|flow|jsx\w*)\b|\b(?:istanbul|c8|v8) ignore\b"
    r"|\b(?:pylint|pyright|mypy|ruff|flake8|isort|fmt|yapf|pragma|cython|distutils|numpydoc|doctest"
    r"|vim?|rubocop|swiftlint|phpcs|go|lint|codespell|cspell|spell-checker|renovate|yamllint):"
    r"|(?:^|#)[^\S\n]*+(?:type|ty|(?:en)?coding|syntax|[Aa]uthors?|[Mm]aintainers?)[:=]"
    r"|^[^\S\n]*+(?:\+build|\+\w+:|(?:end)?region\b|globals? \w+(?:,|\s*$)|Copyright\b|©)",
    *("-*-", "noqa", "nosec", "lint", "NOLINT", "NOSONAR", "noinsp", "shellcheck", "SPDX"),
    *("prettier", "biome", "clang-", "istanbul", "c8 ", "v8 ", "region", "global", "Copyright"),
    *"@:=#+©",
)

_NAME = r"[$@*&]?[A-Za-z_][\w.$>-]*+(?:\[[^\]]{0,80}\])*"
_STATEMENT = lazy_regex(
    rf"(?:- |(?:const|let|var|val|local|export|set|my|static|final|mut|int|auto) +)*"
    rf"{_NAME}(?:, *{_NAME})*(?:: *{_NAME})? *(?:[-+*/|&:?%]|<<|>>)?(?:=(?!=)|<-)"  # assignment
    rf"|(?:await |new |return |raise |throw |yield |assert |\.)*{_NAME}!?\(.*[(),;:{{]$"  # call
    r"|(?:async |pub |public |private |static )*(?:def|fn|func|function|class) +\w+ *[(:<{]"
    r"|import +[\w.]+(?: as \w+|(?:, *[\w.]+)*);?$|from +[\w.]+ +import |import .*['\"];?$"
    r"|(?:return|raise|del|assert|yield|print|use|using|package|goto) +[\w.:]*\w;?$"
    r"|#? *(?:include *[<\"]|define +[A-Z_]|ifdef |ifndef )"
    r"|(?:sudo|pip3?|npm|npx|apt|apt-get|brew|cd|mkdir|rm|chmod|curl|wget|echo) +\S"
    r"|(?:RUN|FROM|COPY|ENV|CMD|SELECT|INSERT INTO|DELETE FROM|WHERE|(?:CREATE|DROP) TABLE) "
    r"|(?:- )?[a-z_\"'][\w.\"'-]*: +(?:[^\s.]+|\".*\",?|'.*',?|[\[{].*)$"  # key: value
    r"|(?:\".*\"|'.*'),$|[Uu]sage: |\[[\w.-]+\]$|<\w.*>$|[})\]]"
    r"|[|+│┌└├╞].*[|+│┐┘┤╡]$"  # a drawn table
)
# Sentences have these too, so they count only in a line that has no run of plain words.
_CONTROL = lazy_regex(r"(?:if|elif|for|while|with|except|case)\b.*(?::|\bthen|\bdo)$")
_HINT = Prefiltered(
    r"[;{}\\]$|[=!<>]=|=>|&&|\|\|| [=|] | --?[a-z]|\$[\w({]|(?<=\w)(?:\t|   )"
    r"|%[a-z]{2,3}\b",  # assembly
    *(*";{}\\=&|$%\t", " =", " |", " -", "   "),
)
_QUOTED = lazy_regex(r"\"[^\"]*\"|(?<!\w)'[^']*'")
_KEYWORD = r"(?:if|in|is|not|and|or|for|as|int|const|static|void|unsigned|public|private)\b"
_PLAIN_RUN = lazy_regex(rf"(?<!\S)(?:(?:{_KEYWORD} )*+[A-Za-z'’]{{1,30}}+[,.]?(?: +|[:;]?$)){{4}}")
_CODE_SPAN = lazy_regex(CODE_SPAN)
# Each rule above needs one of these signs, or a first word that is called or is one of these.
SIGNS = *_PRAGMA.literals, *_HINT.literals, "<"
KEYWORDS = frozenset(re.findall("[A-Za-z]{2,}", _STATEMENT.pattern + _CONTROL.pattern))
LONGEST_LINE = 1000  # only this much of a line is judged, which bounds the cost


def start_of_pragma(line: str) -> int | None:
    """Where a line of a comment stops being meant for people, if it does."""
    pragma = _PRAGMA.search(line)
    return pragma.start() if pragma else None


def is_code(line: str) -> bool:
    """Whether a line of a comment, without its marker, reads as code."""
    line = line.strip()[:LONGEST_LINE]
    line = _CODE_SPAN.sub("it", line) if "`" in line else line
    if _STATEMENT.match(line):
        # A sentence may go on from a bracket that closes.
        return line[0] not in ")]" or not _PLAIN_RUN.search(line)
    hinted = _HINT.search(line) or _CONTROL.match(line)
    return bool(hinted) and not _PLAIN_RUN.search(_QUOTED.sub("''", line))
