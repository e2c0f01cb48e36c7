"""JSON Lines. Loading and dumping a line would respell its numbers, so strings are spliced."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial

from likelier.checker.tables.cells import (
    BATCH,
    NAMES_SHOWN,
    Cell,
    Fixer,
    Window,
    no_such_column,
    require_short,
)
from likelier.errors import LikelierError

# No number is ever used, and Python refuses very long integers.
_DECODER = json.JSONDecoder(parse_int=float, strict=False)
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_OPENING = re.compile(r"\ufeff?\s*\{\s*")
_COLON = re.compile(r"\s*:\s*")
_COMMA = re.compile(r"\s*,\s*")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


def fix_json_lines(chunks: Iterator[str], columns: Sequence[str], fixer: Fixer) -> Iterator[str]:
    """The file's text, in pieces, with the strings under the keys `columns` fixed."""
    window = Window(chunks)
    keys: dict[str, None] = {}
    number = 0
    while window.text:
        cells, first = [], number
        for line in _LINE.finditer(window.text):
            number += 1
            require_short(len(line[0]), number)
            for key, value, start, end in _members(line[0], number):
                if key in columns or len(keys) <= NAMES_SHOWN:
                    keys[key] = None
                if key in columns and isinstance(value, str):
                    spell = partial(_dump, like=line[0][start:end])
                    at = line.start()
                    cells.append(Cell(number, key, value, at + start, at + end, spell))
            if line.end() >= BATCH:
                break
        fixed = fixer.splice(window.text[: line.end()], cells, number - first)
        window.advance(line.end())
        # Any line may leave a key out, so only the last can show that none has it.
        if not window.text and (missing := [column for column in columns if column not in keys]):
            raise no_such_column(missing[0], keys)
        yield fixed


def _members(line: str, number: int) -> list[tuple[str, object, int, int]]:
    """The key, value and value's span of each member of the line's object."""
    if not line.lstrip("\ufeff").strip():
        return []
    members = []
    try:
        separator = _OPENING.match(line)
        end = separator.end() if separator else 0
        while separator and line.startswith('"', separator.end()):
            key, end = _DECODER.raw_decode(line, separator.end())
            if not (colon := _COLON.match(line, end)):
                raise ValueError("a colon is missing")
            value, end = _DECODER.raw_decode(line, colon.end())
            members.append((key, value, colon.end(), end))
            separator = _COMMA.match(line, end)
        if not end or line[end:].strip() != "}":
            raise ValueError("each line must hold one whole object")
    except (ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else error
        raise LikelierError(f"Line {number} is not a JSON object: {cause}.") from error
    return members


def _dump(value: str, like: str) -> str:
    """`value` as JSON, escaped in the manner of the string that it replaces."""
    text = json.dumps(value, ensure_ascii=like.isascii() or bool(_SURROGATE_ESCAPE.search(like)))
    return text.replace("/", "\\/") if like.count("\\/") == like.count("/") > 0 else text
