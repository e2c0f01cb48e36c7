"""JSON Lines: one object on each line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from likelier.errors import LikelierError

_EXACT = json.JSONDecoder(strict=False)
_ROUGH = json.JSONDecoder(strict=False, parse_int=float)  # Python refuses very long integers
_OPENING = re.compile(r'[\ufeff\s]*+(\[?)\s*+\{\s*+["}]')
_KEY = re.compile(r'[\ufeff\s]*+[{,]\s*("(?:[^"\\]|\\.)*+")\s*:\s*')
_RULE = "JSON Lines has one whole object on each line."


def is_json_lines(head: str, holder: str) -> bool:
    """Whether a text that starts with `head` is JSON Lines."""
    opening = _OPENING.match(head)
    if opening and opening[1]:
        raise LikelierError(f"{holder} is one JSON array. {_RULE}")
    return bool(opening)


def load_object(line: str, location: str, *, exact: bool = True) -> dict[str, Any]:
    """The object on a line, which messages call `location`."""
    try:
        record = (_EXACT if exact else _ROUGH).decode(line.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", error)
        raise LikelierError(f"{location}: invalid JSON ({cause}). {_RULE}") from error
    if not isinstance(record, dict):
        raise LikelierError(f"{location}: {_RULE}")
    return record


def rough_object(line: str, number: int) -> dict[str, Any]:
    """The object on a line, in which only the strings are exact. A blank line has no keys."""
    try:  # most lines start with their object, and are spared `load_object`'s steps
        record, end = _ROUGH.raw_decode(line)
        if type(record) is dict and not line[end:].strip(" \t\r\n"):
            return record
    except (ValueError, RecursionError):
        pass
    return load_object(line, f"Line {number}", exact=False) if line.strip("\ufeff \t\r\n") else {}


def strings(line: str) -> Iterator[tuple[str, str, int, int]]:
    """The key, value and value's span of each string in the object on a valid line."""
    end = 0
    while key := _KEY.match(line, end):
        value, end = _ROUGH.raw_decode(line, key.end())
        if isinstance(value, str):
            yield _ROUGH.decode(key[1]), value, key.end(), end
