"""Reads lists of typo pairs and of word frequencies."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from numbers import Real
from pathlib import Path
from typing import Any

from likelier.errors import LikelierError
from likelier.spelling.training.arrays import Pair
from likelier.spelling.training.read.counting import as_word, check_size
from likelier.spelling.training.read.files import bad_line, numbered_lines, read_chunks

LARGEST_COUNT = 1e30  # sums of such counts are still finite
LARGEST_JSON = 200_000_000  # characters; it is parsed whole
MOST_PAIRS = 2_000_000
_ARROW = re.compile(r"-+>|→|=>")
# A count may be written in groups, as spreadsheets do: 1,234,567.
_ENTRY = re.compile(
    r"""(?P<words>.*?[^\s,;])[\s,;]+"?(?:(?P<grouped>\d{1,3}(?:[,'\xa0\u202f]\d{3})+)"""
    r"""|(?P<plain>[-+]?\d*\.?\d+(?:[eE][-+]?\d+)?))"?"""
)
_POINTS = re.compile(r"[1-9]\d{0,2}\.\d{3}")  # 1.200 may be a decimal or a thousand
_EXTRA_FIELD = re.compile(r"[^\W\d]\"?[,;]+\"?\d[\d.]*\"?$")
LONGEST_ENTRY = 200  # characters; a longer line holds no word and its count
_PAIR_HEADERS = {"typo", "typed", "misspelling", "misspelled", "wrong", "error", "incorrect"}
_WORD_HEADERS = {"word", "correct", "correction", "right", "meant", "intended"}


class Frequencies:
    """The counts of words and of pairs of words, summed over any number of lists."""

    def __init__(self) -> None:
        self.words: defaultdict[str, float] = defaultdict(float)
        self.pairs: defaultdict[tuple[str, ...], float] = defaultdict(float)

    def add(self, entry: str, count: float) -> None:
        """Anything but one word or two, such as a number, is passed over."""
        count = count and max(count, 1 / LARGEST_COUNT)  # so that ratios of counts are finite
        parts = entry.split()
        if len(parts) == 1:
            # Text is checked a word at a time, so "e-mail" has to bring its parts.
            for word in map(as_word, entry.strip().split("-")):
                if word and count:
                    self.words[word] += count
            check_size(len(self.words))
        elif len(parts) == 2 and count and all(pair := tuple(map(as_word, parts))):
            self.pairs[pair] += count

    def update(self, counts: Mapping[Any, Any], name: str) -> None:
        for entry, count in counts.items():
            if not isinstance(entry, str) or not _is_count(count):
                raise LikelierError(
                    f"{name} must map words to counts from 0 to {LARGEST_COUNT:.0e}, "
                    f"but maps {entry!r:.60} to {count!r:.60}."
                )
            self.add(entry, float(count))

    def read(self, path: Path) -> None:
        """Add SymSpell's `word count` or `word word count` lines, or pyspellchecker's JSON."""
        own = Frequencies()
        chunks = read_chunks(path)
        head = next(chunks)
        if head.lstrip().startswith(("{", "[")):
            own.update(_parse_json(path, chain([head], chunks)), str(path))
        else:
            for entry, count in _entries(path, numbered_lines(path, chain([head], chunks))):
                own.add(entry, count)
        if not own.words and not own.pairs:
            raise LikelierError(f"{path} lists no words. Each line must be a word and its count.")
        for word, count in own.words.items():
            self.words[word] += count
        for pair, count in own.pairs.items():
            self.pairs[pair] += count


def read_pairs(path: Path) -> list[Pair]:
    """The pairs of `typo<TAB>word` lines, or of codespell's `typo->word, word,`."""
    pairs: list[Pair] = []
    for i, (number, line) in enumerate(_uncommented(numbered_lines(path, read_chunks(path)))):
        if len(sides := _ARROW.split(line, 1)) == 2:
            # After a comma, codespell's last field is a remark, and most often empty.
            typed, choices = sides[0], sides[1].split(",")
            if len(choices) > 1 and " " in choices[-1].strip():
                choices.pop()
        else:
            separator = next((mark for mark in "\t;," if mark in line), None)
            fields = [field.strip('" ') for field in line.split(separator)]
            if not (fields := [field for field in fields if field]):
                continue
            if separator is None and len(fields) != 2:
                fields = []
            typed, choices = "".join(fields[:1]), fields[1:2]
            if i == 0 and typed.lower() in _PAIR_HEADERS:
                continue
            meant = "".join(choices).lower()
            if i == 0 and typed.lower() in _WORD_HEADERS and meant in _PAIR_HEADERS:
                raise bad_line(path, number, line, "the typos in the first column")
        if not typed.strip() or not any(map(str.strip, choices)):
            raise bad_line(path, number, line, "a typo, a tab or ->, and the word that was meant")
        pairs += clean_pairs((typed, meant) for meant in choices)
        if len(pairs) > MOST_PAIRS:
            raise LikelierError(f"{path} has over {MOST_PAIRS:,} pairs, which is the limit.")
    if not pairs:
        raise LikelierError(f"{path} lists no pairs of a typo and the word that was meant.")
    return pairs


def clean_pairs(pairs: Iterable[Pair]) -> Iterator[Pair]:
    """In lower case, and without those of which either side is not one word."""
    for typed, meant in pairs:
        pair = as_word(typed.strip()), as_word(meant.strip())
        if all(pair) and pair[0] != pair[1]:
            yield pair


def _uncommented(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    return (line for line in lines if not line[1].startswith("#"))


def _entries(path: Path, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[str, float]]:
    """A list with no counts at all gives each word 1. Otherwise only a heading may lack one."""
    expected = f"a word and a count from 0 to {LARGEST_COUNT:.0e}"
    bare: list[tuple[int, str]] = []
    counted = has_decimals = False
    unclear = None
    for number, line in _uncommented(lines):
        if not (line := line.strip(",; \t")):
            continue
        match = _ENTRY.fullmatch(line) if len(line) <= LONGEST_ENTRY else None
        if not match:
            bare.append((number, line))
            check_size(len(bare))
            if counted or (len(bare) > 1 and len(line.split()) > 1):
                raise bad_line(path, number, line, expected)
            continue
        if not counted and len(bare) > 1:
            raise bad_line(path, *bare[1], expected)
        counted = True
        entry, plain = match["words"], match["plain"] or ""
        count = float(plain or re.sub(r"\D", "", match["grouped"]))
        if not _is_count(count) or len(entry.split()) > 2 or _EXTRA_FIELD.search(entry):
            raise bad_line(path, number, line, expected)
        if _POINTS.fullmatch(plain):
            unclear = unclear or (number, line)
        else:
            has_decimals |= "." in plain
        yield entry.strip('"'), count
    if unclear and not has_decimals:
        raise bad_line(path, *unclear, "a count without a point, which may mark thousands")
    for number, line in [] if counted else bare:
        if len(line.split()) > 1:
            raise bad_line(path, number, line, expected)
        yield line, 1


def _is_count(count: Any) -> bool:
    number: Any = count
    return isinstance(count, Real) and not isinstance(count, bool) and 0 <= number <= LARGEST_COUNT


def _parse_json(path: Path, chunks: Iterable[str]) -> Mapping[Any, Any]:
    parts, size = [], 0
    for chunk in chunks:
        parts.append(chunk)
        if (size := size + len(chunk)) > LARGEST_JSON:
            raise LikelierError(f"{path} is over the limit of {LARGEST_JSON:,} characters of JSON.")
    try:
        counts = json.loads("".join(parts))
    except (ValueError, RecursionError) as error:
        raise LikelierError(f"{path} is not valid JSON: {error}") from error
    if not isinstance(counts, dict):
        raise LikelierError(f'{path} must hold one JSON object, such as {{"the": 120, "cat": 3}}.')
    return counts
