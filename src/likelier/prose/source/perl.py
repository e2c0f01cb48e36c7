"""The comments, POD and strings of Perl.

Tree-sitter's grammar never returns from some heredocs that are not closed, and Pygments loses POD.
"""

import re

from likelier.prose.source.scanner import REST, Rule, Scanner, heredoc, string
from likelier.runtime.regex import lazy_regex

DEEPEST = 6  # brackets inside brackets in a string or a pattern; past that, all is in doubt


def _balanced(opener: str, closer: str) -> str:
    plain = rf"[^\{opener}\{closer}\\]++|\\[\s\S]"
    pattern = rf"\{opener}(?:{plain})*+\{closer}"
    for _ in range(DEEPEST if opener == "{" else 2):
        pattern = rf"\{opener}(?:{plain}|{pattern})*+\{closer}"
    return pattern


def _up_to(name: str) -> str:
    return rf"(?:(?!(?P={name}))[^\\]|\\[\s\S])*+(?P={name})"


_BRACKETED = "|".join(_balanced(*pair) for pair in ("{}", "()", "[]", "<>"))
_OPERATOR = r"(?<![\w$@%&*>:#-].)(?<!sub .)"  # its first letter has just been read
_MARK = r"""(?:(?<!\s)#|[/|!"'~@^%+?`]|(?<!\s)[,:](?![\s:]))"""
# After these, a slash opens a pattern and does not divide.
_OPENERS = (
    *(r"[~(,{;!&|?:\n]", r"[~(,{;!&|?:=>\s]\s", "split"),
    *(rf"\b{word} " for word in ("split", "grep", "if", "unless", "while", "or", "and", "not")),
)
_BEFORE_PATTERN = "|".join(rf"(?<={opener}/)" for opener in _OPENERS)
_ONE_PART = lazy_regex(rf"{_BRACKETED}|(?P<one>{_MARK}){_up_to('one')}")
_TWO_PARTS = lazy_regex(rf"(?:(?:{_BRACKETED})\s*+){{2}}|(?P<two>{_MARK}){_up_to('two') * 2}")


def _quoting(kind: str, name: str, body: re.Pattern[str]) -> Rule:
    """An operator such as q or s, with what it quotes."""

    def finish(_: Scanner, token: re.Match[str], __: int) -> int:
        found = body.match(token.string, token.end())
        return found.end() if found else len(token.string)

    return kind, rf"{name}\s*+(?=[{{(\[<]|{_MARK})", finish


lex_perl = Scanner(
    ("comment", r"#(?<![^\s;{},)]#).*"),
    ("pod", r"=(?<!.=)[a-z].*+(?:\n(?!=cut\b).*+)*+(?:\n.*)?"),
    ("pod", r"__(?<!.__)(?:END|DATA)__\b" + REST),  # data, between which POD may stand
    ("other", r"""\$[#'"`/]"""),
    ("other", r"//(?<=\s//)=?\s"),  # defined-or
    heredoc(r"""<<(?P<indented>~)?(?:\s*+(?P<quote>["'`])|\\?(?=[A-Za-z_]))"""
            r"""(?P<tag>(?(quote)[^"'`\n]*+|\w++))"""),
    *(_quoting("string", name, _ONE_PART) for name in (f"q{_OPERATOR}[qwrx]?", f"m{_OPERATOR}")),
    *(_quoting("other", name, _TWO_PARTS)
      for name in (f"s{_OPERATOR}", f"t{_OPERATOR}r", f"y{_OPERATOR}")),
    ("other", rf"/(?:{_BEFORE_PATTERN})(?!\s)(?:[^/\\]++|\\[\s\S])*+/?"),
    ("other", r"/(?:(?<=[~(]/)|(?<=~ /))(?:[^/\\]++|\\[\s\S])*+/?"),
    ("other", r"'(?<=\w')(?=\w++\()"),  # the old separator of packages
    *string('"', lines=True),
    *string("'", lines=True),
    *string("`", lines=True),
)  # fmt: skip
