"""Users' text, made safe to show."""

import re

from likelier.runtime.regex import lazy_regex

_CONTROL = lazy_regex("[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
# What a spreadsheet would run (OWASP's "CSV Injection"). A lone sign or a signed number is not.
FORMULA, SIGNED = r"^[\t\r]|^\s*[-+=@－＋＝＠]\s*\S", r"^\s*[-+][0-9.,]+([eE][-+]?[0-9]+|%)?\s*$"


def printable(text: str) -> str:
    """The text with escapes for what could drive a terminal, or start a line of a CI log."""
    if text.isprintable():
        return text
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def escape_formula(cell: str) -> str:
    """The cell, after an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{cell}" if _is_formula(cell.lstrip("'")) else cell


def unescape_formula(cell: str) -> str:
    """The inverse of `escape_formula`."""
    return cell.removeprefix("'") if _is_formula(cell.lstrip("'")) else cell


def _is_formula(cell: str) -> bool:
    return bool(re.match(FORMULA, cell)) and not re.match(SIGNED, cell)
