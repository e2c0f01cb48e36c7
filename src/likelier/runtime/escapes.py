"""Users' text, made safe to show."""

import re

_CONTROL = re.compile("[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")


def printable(text: str) -> str:
    """The text with escapes for what could drive a terminal, or start a line of a CI log."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)
