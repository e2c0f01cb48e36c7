"""Telling the sentences in a comment from commented-out code, pragmas and names."""

import re

from likelier.prose.kernel.characters import Prefiltered
from likelier.prose.masks import CODE_SPAN
from likelier.runtime.regex import lazy_regex

_SWITCHES = "noqa", "nosec", "nolint", "NOSONAR", "noinspection", "shellcheck"
_FORMATTERS = "eslint", "tslint", "stylelint", "prettier", "biome", "clang-format", "markdownlint"
_TOOLS = (
    *("pylint", "pyright", "mypy", "ruff", "flake8", "isort", "fmt", "yapf", "pragma", "cython"),
    *("distutils", "numpydoc", "doctest", "vi", "vim", "rubocop", "swiftlint", "phpcs", "go"),
    *("lint", "codespell", "cspell", "spell-checker", "renovate", "yamllint"),
)
_KEYS = "type", "ty", "encoding", "coding", "syntax"
_ROLES = "uthor", "aintainer"  # with a capital or without
# A tool reads the rest of the line, or it holds people's names.
PRAGMA = Prefiltered(
    rf"-\*-|\b(?:{'|'.join(_SWITCHES)}|NOLINT\w*|SPDX-\S+)\b"
    rf"|\b(?:{'|'.join(_FORMATTERS)})(?:-\w+| off| on)"
    r"|@(?:ts-\w+|author|copyright|flow|jsx\w*)\b|\b(?:istanbul|c8|v8) ignore\b"
    rf"|\b(?:{'|'.join(_TOOLS)}):"
    rf"|(?:^|#)[^\S\n]*+(?:{'|'.join(_KEYS)}|[Aa]uthors?|[Mm]aintainers?)[:=]"
    r"|^[^\S\n]*+(?:\+build|\+\w+:|(?:end)?region\b|globals? \w+(?:,|\s*$)|Copyright\b|©)",
    *(*_SWITCHES, *_FORMATTERS, *_ROLES, "NOLINT", "SPDX", "-*-", *"#+©"),
    *("@ts-", "@copyright", "@flow", "@jsx", "istanbul", "c8 ", "v8 ", "region", "global"),
    *(f"{tool}:" for tool in _TOOLS),
    *(key + mark for key in _KEYS for mark in ":="),
    "Copyright",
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
SIGNS = *PRAGMA.literals, *_HINT.literals, "<"
KEYWORDS = frozenset(re.findall("[A-Za-z]{2,}", _STATEMENT.pattern + _CONTROL.pattern))
LONGEST_LINE = 1000  # only this much of a line is judged, which bounds the cost


def is_code(line: str) -> bool:
    """Whether a line of a comment, without its marker, reads as code."""
    line = line.strip()[:LONGEST_LINE]
    line = _CODE_SPAN.sub("it", line) if "`" in line else line
    if _STATEMENT.match(line):
        # A sentence may go on from a bracket that closes.
        return line[0] not in ")]" or not _PLAIN_RUN.search(line)
    hinted = _HINT.search(line) or (line.endswith((":", "then", "do")) and _CONTROL.match(line))
    return bool(hinted) and not _PLAIN_RUN.search(_QUOTED.sub("''", line))
