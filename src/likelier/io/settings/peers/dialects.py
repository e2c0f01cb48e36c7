"""Other checkers' regular expressions and globs, in the syntax of Python and of .gitignore."""

import re
from collections.abc import Iterator

_CODE_POINT = r"\\u\{(?P<code>[0-9A-Fa-f]{1,8})\}"


def from_javascript(pattern: str) -> str:
    r"""A pattern of cspell's, with or without slashes and flags.

    >>> from_javascript("/a[^]b/g"), from_javascript("0x\\w+")
    ('a[\\s\\S]b', '(?im)0x\\w+')
    """
    literal = re.fullmatch(r"\s*/(.*)/([gimsuxy]*)\s*", pattern, re.DOTALL)
    body, given = literal.groups() if literal else (pattern.strip(), "im")
    flags = "".join(flag for flag in "imsx" if flag in given)
    same = {"[^]": r"[\s\S]", r"\k": r"\g"}
    body = re.sub(rf"{_CODE_POINT}|\\.|\[\^\]", lambda m: _escape(m) or same.get(m[0], m[0]), body)
    return f"(?{flags}){body}" if flags else body


def from_rust(pattern: str) -> str:
    """A pattern of typos'. Lines end in line feeds by now, so its flag for CRLF can go.

    >>> from_rust("(?Rm)^.*$"), from_rust("(?-u:a)")
    ('(?m)^.*$', '(?:a)')
    """

    def translated(match: re.Match[str]) -> str:
        if match["flags"]:
            flags = re.sub("[Ru]", "", match["flags"]).rstrip("-")
            return f"(?{flags}{match['end']}".removeprefix("(?)")
        return r"\b" if match["edge"] else _escape(match) or match[0]

    edge = r"(?P<edge>\\[<>]|\\b\{(?:start|end)\})"
    flags = r"\(\?(?P<flags>[imsRUux-]+)(?P<end>[:)])"
    return re.sub(rf"{_CODE_POINT}|{edge}|\\.|{flags}", translated, pattern)


def _escape(match: re.Match[str]) -> str | None:
    return match["code"] and rf"\U{match['code']:0>8}"


def without_braces(glob: str) -> Iterator[str]:
    """The globs that one with alternatives stands for.

    >>> list(without_braces("*.{md,rst}"))
    ['*.md', '*.rst']
    """
    if not (group := re.search(r"\{([^{}]*)\}", glob)):
        yield glob
        return
    for choice in group[1].split(","):
        yield from without_braces(glob[: group.start()] + choice + glob[group.end() :])
