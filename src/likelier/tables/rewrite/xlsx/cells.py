"""The text cells of a worksheet and its shared strings, with the bytes that hold them."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from likelier.io import xml_parts
from likelier.io.xml_parts import Splice
from likelier.tables.detect import HEAD_ROWS

Run = tuple[int, int, str]  # where a <t> or <v> opens and closes, and its text
Attributes = dict[str, str]
# Excel writes a character that XML cannot hold as _xHHHH_, and so must escape that form too.
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile(r"[\0-\x08\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_DIGITS = "0123456789"


class TextCell(NamedTuple):
    """A cell that holds text, and no formula's result."""

    row: int
    value: str
    runs: list[Run]  # in the sheet. If the string is shared, they hold its index.
    is_shared: bool


class Formula(NamedTuple):
    """A formula, which also stands for its copies in so many more columns to the right."""

    text: str
    spread: int


class SharedStrings:
    """The workbook's table of strings. Cells share them, so none is changed: new ones are added."""

    def __init__(self, xml: bytes) -> None:
        self._xml, self._added = xml, dict[bytes, int]()
        self._items: list[tuple[int, int, list[Run]]] = []
        self.values: list[str] = []

        def on_item(_: Attributes, start: int, close: int, runs: list[Run]) -> None:
            self._items.append((start, close, runs))
            self.values.append(_text(runs))

        _scan(xml, "si", on_item)

    def add(self, like: int, value: str) -> int:
        """The index of a new string, in the styles of an old one."""
        start, close, runs = self._items[like]
        end = xml_parts.element_end(self._xml, start, close)
        item = xml_parts.spliced(self._xml, _respelled(self._xml, runs, value), start, end)
        return self._added.setdefault(item, len(self._items) + len(self._added))

    def new_xml(self) -> bytes | None:
        """The part with the added strings, if there are any."""
        if not self._added:
            return None
        first, end = self._items[0][0], xml_parts.element_end(self._xml, *self._items[-1][:2])
        total = b'uniqueCount="%d"' % (len(self._items) + len(self._added))
        head = re.sub(rb"""uniqueCount=["']\d+["']""", total, self._xml[:first])
        return b"".join([head, self._xml[first:end], *self._added, self._xml[end:]])


class Worksheet:
    """A sheet's text and formulas. Rows and columns are numbered from 1."""

    def __init__(self, xml: bytes, strings: SharedStrings) -> None:
        self.xml, self._strings = xml, strings
        self.columns: dict[int, list[TextCell]] = defaultdict(list)
        self.head: dict[int, dict[int, str]] = {}  # every value in the first rows that have any
        self.formulas: list[Formula] = []
        self.splices: list[Splice] = []
        self._row = self._column = 0
        self._formula_start = -1
        self._spills: dict[int, int] = {}  # the last row that an array formula fills, by column
        self._data = 0, 0
        _scan(xml, "c", self._on_cell, self._on_other)

    def without_cells(self) -> bytes:
        """The rest of the sheet, with its filters, validations and conditional formats."""
        return self.xml[: self._data[0]] + self.xml[self._data[1] :]

    def replace(self, cell: TextCell, value: str) -> None:
        """Note the edits that give a cell a new value."""
        if cell.is_shared:
            start, close, index = cell.runs[0]
            new = str(self._strings.add(int(index), value))
            self.splices.append(xml_parts.text_splice(self.xml, start, close, new))
        else:
            self.splices += _respelled(self.xml, cell.runs, value)

    def _on_cell(self, attributes: Attributes, start: int, close: int, runs: list[Run]) -> None:
        if reference := attributes.get("r"):
            letters = reference.rstrip(_DIGITS)
            self._column, self._row = column_number(letters), int(reference[len(letters) :])
        else:
            self._column += 1
        if not runs:
            return
        row, column, kind = self._row, self._column, attributes.get("t")
        is_text = kind in ("s", "str", "inlineStr")
        if is_text or len(self.head) <= HEAD_ROWS:
            value = self._strings.values[int(runs[0][2])] if kind == "s" else _text(runs)
            if value and len(self.head) <= HEAD_ROWS:
                self.head.setdefault(row, {})[column] = value
            if is_text and self._formula_start < start and row > self._spills.get(column, 0):
                self.columns[column].append(TextCell(row, value, runs, kind == "s"))

    def _on_other(
        self, tag: str, attributes: Attributes, start: int, close: int, text: str
    ) -> None:
        if tag == "row":
            self._row, self._column = int(attributes.get("r") or self._row + 1), 0
        elif tag == "sheetData":
            self._data = start, xml_parts.element_end(self.xml, start, close)
        elif not self._data[1]:  # a later <f> is an extension's, and no cell's
            self._formula_start, columns = start, range(1)
            if area := attributes.get("ref"):
                first, last = area.partition(":")[0], area.rpartition(":")[2]
                columns = range(column_number(first), column_number(last) + 1)
                if attributes.get("t") != "shared":
                    self._spills |= dict.fromkeys(columns, int(re.sub(r"\D", "", last)))
            if text:
                self.formulas.append(Formula(unescaped(text), max(len(columns) - 1, 0)))


@lru_cache(2**14)
def column_number(reference: str) -> int:
    """1 for A or $A$7, and 27 for AA."""
    number = 0
    for letter in filter(str.isalpha, reference.upper()):
        number = number * 26 + ord(letter) - ord("A") + 1
    if number > 26**3 + 26**2 + 26:
        raise ValueError(f"{reference[:20]} is not a cell")
    return number


def unescaped(text: str) -> str:
    """The text that a string in a workbook stands for."""
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


def _text(runs: list[Run]) -> str:
    return unescaped(runs[0][2]) if len(runs) == 1 else "".join([unescaped(r[2]) for r in runs])


def _respelled(xml: bytes, runs: list[Run], value: str) -> list[Splice]:
    old, splices = [unescaped(text) for *_, text in runs], []
    for (start, close, raw), was, now in zip(
        runs, old, xml_parts.split_like(old, value), strict=True
    ):
        if was != now:
            now = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", now)
            now = now if "\r" in raw else now.replace("\r", "_x000D_")  # in the form that it had
            splices.append(xml_parts.text_splice(xml, start, close, now))
    return splices


def _scan(
    xml: bytes,
    item: str,
    on_item: Callable[[Attributes, int, int, list[Run]], None],
    on_other: Callable[[str, Attributes, int, int, str], None] = lambda *event: None,
) -> None:
    """Report each `item` with its runs, each <f> and <sheetData>, and the opening of each <row>.

    The handlers run for every tag of a sheet, so they do as little as they can.
    """
    parser = xml_parts.parser(xml)
    above: list[tuple[str, Attributes, int]] = []
    runs: list[Run] = []
    text: list[str] = []

    def opened(tag: str, attributes: Attributes) -> None:
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        above.append((tag, attributes, parser.CurrentByteIndex))
        text.clear()
        if tag == "row" and above[-2][0] == "sheetData":
            on_other(tag, attributes, 0, 0, "")

    def closed(_: str) -> None:
        nonlocal runs
        tag, attributes, start = above.pop()
        if tag == item:
            on_item(attributes, start, parser.CurrentByteIndex, runs)
            runs = []
        elif tag == "v" or tag == "t":
            # <rPh> holds a guide to pronunciation, and a <v> beside an inline string is a copy.
            parent, of_parent, _at = above[-1]
            if text and parent != "rPh" and (tag == "t" or of_parent.get("t") != "inlineStr"):
                runs.append((start, parser.CurrentByteIndex, "".join(text)))
        elif tag == "f" or tag == "sheetData":
            on_other(tag, attributes, start, parser.CurrentByteIndex, "".join(text))

    parser.StartElementHandler, parser.EndElementHandler = opened, closed
    parser.CharacterDataHandler = text.append
    parser.Parse(xml, True)
