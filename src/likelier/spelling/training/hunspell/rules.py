"""Reads what a Hunspell dictionary says of its language, as hunspell(5) describes the files.

Nothing here decides what is a word. It only proposes strings, and Hunspell judges them.
"""

import codecs
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import groupby
from typing import NamedTuple

from likelier.errors import LikelierError
from likelier.spelling.dictionary import Files

_COMPOUNDING = re.compile(rb"^COMPOUND.*", re.MULTILINE)
_STEM = re.compile(r"^([^/\s]+)(?:/(\S*))?", re.MULTILINE)


class Suffix(NamedTuple):
    strip: str
    add: str
    condition: str  # a pattern for the end of the stem

    def on(self, stem: str) -> str:
        return stem[: len(stem) - len(self.strip)] + self.add


class Rules:
    """The directives of an affix file, and the stems that they apply to."""

    def __init__(self, files: Files, name: str) -> None:
        self.files = files
        aff = files.aff.removeprefix(codecs.BOM_UTF8)
        self.encoding = files.encoding()
        try:
            text = aff.decode(self.encoding, "replace")
        except LookupError as error:
            raise LikelierError(
                f"{name} is in the encoding {self.encoding!r}, which cannot be read. Convert both "
                "files to UTF-8, and change the line SET."
            ) from error
        self.lines: defaultdict[str, list[list[str]]] = defaultdict(list)
        for fields in (line.split() for line in text.split("\n")):
            if len(fields) > 1:
                self.lines[fields[0]].append(fields[1:])

    def value(self, directive: str) -> str:
        """The argument of a directive that comes once, such as TRY."""
        return next((fields[0] for fields in self.lines[directive]), "")

    def table(self, directive: str, width: int = 1) -> list[list[str]]:
        """The rows of a directive such as REP, whose first line counts them."""
        return [row[:width] for row in self.lines[directive][1:] if len(row) >= width]

    def written(self, text: str) -> str:
        """Text as people write it, which OCONV may tell apart from the dictionary's own."""
        return self._convert(text)

    def affixes(self, directive: str) -> list[str]:
        """What each rule of PFX or SFX adds."""
        return [self.written(rule.add) for _, rule in self._rules(directive)]

    def without_compounds(self) -> Files | None:
        """The dictionary less its rules for compounds, if it has any."""
        aff, count = _COMPOUNDING.subn(b"", self.files.aff)
        return self.files._replace(aff=aff) if count else None

    @cached_property
    def stems(self) -> list[tuple[str, str]]:
        """Each stem with its flags, which are still one string."""
        text = self.files.dic.decode(self.encoding, "replace")
        return _STEM.findall(self.written(text.partition("\n")[2]))

    def unsuggested(self) -> tuple[list[str], Files]:
        """The words whose stems are marked NOSUGGEST, and the dictionary less those stems."""
        flag, encoding = self.value("NOSUGGEST"), self.encoding
        sets = {flags for _, flags in self.stems} if flag else ()
        if not (marked := {flags for flags in sets if flag in self._flags(flags)}):
            return [], self.files
        stems = [(stem, flags) for stem, flags in self.stems if flags in marked]
        lines = self.files.dic.decode(encoding, "replace").split("\n")
        kept = (line for line in lines if not ((row := _STEM.match(line)) and row[2] in marked))
        forms = (rule.on(stem) for stem, flags in stems for rule in self.suffixes(stem, flags))
        return (
            [*(stem for stem, _ in stems), *forms],
            self.files._replace(dic="\n".join(kept).encode(encoding, "replace")),
        )

    def suffixes(self, stem: str, flags: str) -> list[Suffix]:
        """The suffixes that a stem takes. A Korean verb takes thousands."""
        taken: list[Suffix] = []
        for flag in self._flags(flags):
            for condition, groups in self._suffixes.get(flag, ()):
                if condition.search(stem):
                    for rules in groups:
                        if stem.endswith(rules[0].strip):
                            taken += rules
        return taken

    def _flags(self, flags: str) -> list[str]:
        if flags.isdecimal() and 0 < int(flags[:9]) <= len(self._aliases):
            flags = self._aliases[int(flags[:9]) - 1][0]
        kind = self.value("FLAG")
        return (
            flags.split(",") if kind == "num" else re.findall("." * (1 + (kind == "long")), flags)
        )

    def _rules(self, directive: str) -> Iterator[tuple[str, Suffix]]:
        left = 0
        for flag, *fields in (row for row in self.lines[directive] if len(row) > 2):
            if left:
                strip, add = (part.partition("/")[0] for part in fields[:2])
                strip, add = ("" if part == "0" else part for part in (strip, add))
                yield flag, Suffix(strip, add, "".join(fields[2:3]))
                left -= 1
            elif fields[1].isdecimal():
                left = int(fields[1][:9])

    @cached_property
    def _aliases(self) -> list[list[str]]:
        return self.table("AF")

    @cached_property
    def _convert(self) -> Callable[[str], str]:
        return _converter({a: b for a, b in self.table("OCONV", 2) if (a + b).isalpha()})

    @cached_property
    def _suffixes(self) -> dict[str, list[tuple[re.Pattern[str], list[list[Suffix]]]]]:
        """Each flag's rules by their condition, in runs that strip the same letters."""
        groups: defaultdict[str, defaultdict[str, list[Suffix]]]
        groups = defaultdict(lambda: defaultdict(list))
        for flag, rule in self._rules("SFX"):
            rule = Suffix(*map(self.written, rule))
            groups[flag][rule.condition].append(rule)
        return {
            flag: [
                (_ending(condition), [[*run] for _, run in groupby(rules, lambda rule: rule.strip)])
                for condition, rules in group.items()
            ]
            for flag, group in groups.items()
        }


def _converter(table: dict[str, str]) -> Callable[[str], str]:
    """Replaces the longest key at each position, as Hunspell does. Korean has 11,172 keys."""
    if not table:
        return str
    longest = max(map(len, table))
    runs = re.compile(f"[{re.escape(''.join(sorted({*''.join(table)})))}]+")

    @cache
    def converted(run: str) -> str:
        parts, at = [], 0
        while at < len(run):
            key = run[at : at + longest]
            while len(key) > 1 and key not in table:
                key = key[:-1]
            parts.append(table.get(key, key))
            at += len(key)
        return "".join(parts)

    return lambda text: runs.sub(lambda run: converted(run[0]), text)


def _ending(condition: str) -> re.Pattern[str]:
    """A condition has letters, dots and classes in brackets, and no other syntax."""
    parts = re.findall(r"\[(\^?)([^\]]+)\]|(.)", condition)
    pattern = (
        f"[{negated}{re.escape(group)}]" if group else "." if letter == "." else re.escape(letter)
        for negated, group, letter in parts
    )
    return re.compile("".join(pattern) + "$")
