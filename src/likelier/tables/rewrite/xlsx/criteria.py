"""Texts that a cell may be matched with, as COUNTIF matches: in any case, and with wildcards."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from fnmatch import fnmatchcase
from glob import escape

KEY_LENGTH = 8  # characters by which a pattern is indexed
_OPERATOR = re.compile(r"<>|[<>]=?|=|")
_PIECE = re.compile(r"(?P<wild>[*?])|(?:[^*?~]++|~[*?~]?)+")
_ESCAPED = re.compile(r"~([*?~])")


def fold(text: str) -> str:
    """What two texts share if a spreadsheet may take them for equal."""
    return " ".join(text.casefold().split())


class Patterns:
    """Patterns with * and ?, indexed by a bit of their text so that a value meets few of them."""

    def __init__(self) -> None:
        self._by_key: dict[str, dict[str, tuple[str, list[str]]]] = {}
        self._lengths: set[int] = set()

    def add(self, pattern: str, note: str) -> None:
        """In `pattern`, ~ escapes a wildcard."""
        glob, texts, keys = "", list[str](), list[str]()
        for piece in _PIECE.finditer(pattern):
            if piece["wild"]:
                glob += piece[0]
            else:
                texts.append(text := _ESCAPED.sub(r"\1", piece[0]) if "~" in piece[0] else piece[0])
                glob += escape(text)
                last = max(len(text) - KEY_LENGTH, 0)
                keys += (text[at : at + KEY_LENGTH] for at in (*range(0, last, KEY_LENGTH), last))
        key = min(keys, key=lambda key: (len(self._by_key.get(key, ())), -len(key)), default="")
        self._by_key.setdefault(key, {}).setdefault(glob, (note, texts))
        self._lengths.add(len(key))

    def matching(self, value: str) -> Iterator[tuple[str, str]]:
        """The patterns that match all of `value`, as `fnmatch` writes them, with their notes."""
        keys = {value[at : at + size] for size in self._lengths for at in range(len(value))}
        for key in sorted(keys & self._by_key.keys()):
            for glob, (note, texts) in self._by_key[key].items():
                # Looking for its texts first spares compiling most patterns.
                if all(map(value.__contains__, texts)) and fnmatchcase(value, glob):
                    yield glob, note


class Criteria:
    """Each criterion comes with the reason to give if a change would break it."""

    def __init__(self) -> None:
        self._exact: dict[str, str] = {}
        self._patterns = Patterns()
        self._bounds: dict[str, str] = {}  # of criteria such as ">m"
        self._containers: dict[str, str] = {}  # texts that a value may be a part of

    def add_name(self, text: str, reason: str) -> None:
        """A text that matches only its equal."""
        self._exact.setdefault(fold(text), reason)

    def add(self, text: str, reason: str, *, in_part: bool = False) -> None:
        """A text that may have an operator and wildcards. `in_part`, either may hold the other."""
        self._exact.setdefault(whole := fold(text), reason)
        operator = next(_OPERATOR.finditer(whole))[0]
        if not (text := whole.removeprefix(operator).strip()):
            return
        self._exact.setdefault(text, reason)
        if operator not in ("", "=", "<>") and text[0].isalpha():
            self._bounds.setdefault(text, reason)
        if "*" in text or "?" in text or "~" in text:
            self._patterns.add(text, reason)
        if in_part:
            self._patterns.add(f"*{text}*", reason)
            self._containers.setdefault(text, reason)

    def __contains__(self, value: str) -> bool:
        return fold(value) in self._exact

    def broken_by(self, changes: dict[str, str]) -> dict[str, str]:
        """The reason for each old value that meets a criterion which its new value does not."""
        bounds, parts = sorted(self._bounds), Patterns()
        reasons = {}
        for value, changed in changes.items():
            old, new = fold(value), fold(changed)
            lost = (why for glob, why in self._patterns.matching(old) if not fnmatchcase(new, glob))
            low, high = sorted(bisect_right(bounds, text) for text in (old, new))
            crossed = self._bounds[bounds[low]] if low < high else None
            if reason := self._exact.get(old) or next(lost, crossed):
                reasons[value] = reason
            elif self._containers:
                parts.add("*" + re.sub(r"[*?~]", r"~\g<0>", old) + "*", old)
        # A key may be joined from several cells, and one text may list several values.
        held = {
            old: why for text, why in self._containers.items() for _, old in parts.matching(text)
        }
        return {value: held[old] for value in changes if (old := fold(value)) in held} | reasons
