"""Finding the wanted columns in each sheet of a workbook, and writing it back with them fixed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import BinaryIO, NamedTuple

from likelier.errors import LikelierError
from likelier.io import xml_parts
from likelier.io.package import Package, reading
from likelier.tables.detect import HEAD_ROWS, NO_TABLE, ZIP, find_header
from likelier.tables.names import ColumnNames, column_key, header_names
from likelier.tables.rewrite.interface import Converter
from likelier.tables.rewrite.xlsx.cells import SharedStrings, Worksheet, unescaped
from likelier.tables.rewrite.xlsx.dependents import Dependents

NO_HEADER = "its column's name may be a value in another table"
# <calcPr> follows these in a workbook's XML.
_BEFORE_CALCULATION = rb"</([\w.-]+:|)(?:sheets|functionGroups|externalReferences|definedNames)\s*>"


class SheetHeader(NamedTuple):
    """The names of a sheet's columns, from its first column that has any value."""

    row: int
    first_column: int
    names: list[str]
    is_clear: bool  # it does not look like a row of a table that starts higher up


def rewrite_workbook(
    source: BinaryIO, sink: BinaryIO | None, columns: Sequence[str], converter: Converter
) -> None:
    """Copy a workbook, with `columns` converted in each sheet that has them."""
    with reading("workbook"):
        source.seek(0)
        package = Package(source, "workbook") if source.read(len(ZIP)) == ZIP else None
        main = package.main_part() if package else None
        if package and main and not main.lower().endswith(".bin"):  # as in xlsb
            if sink:
                package.require_unsigned()  # before the work, and not after
            book = Workbook(package, main)
            book.convert(columns, converter)
            if sink:
                package.rewrite(sink, book.new_parts(), book.is_rewritten_as)
            return
    if sink:
        raise LikelierError(f"The table {NO_TABLE} A workbook must be xlsx, with no password.")
    source.seek(0)
    _convert_other_format(source.read(), columns, converter)


class Workbook:
    """The worksheets of an xlsx file, and the changes to them so far."""

    def __init__(self, package: Package, main: str) -> None:
        self._package, self._main = package, main
        if (root := xml_parts.tree(package.read(main))).tag != "workbook":
            raise LikelierError(f"The table {NO_TABLE}")
        links = {link.id: link for link in package.relationships(main)}
        self._parts = {
            unescaped(sheet.attrib["name"]): link.target
            for sheet in root.iterfind("sheets/sheet")
            if (link := links.get(sheet.get("id", ""))) and link.kind == "worksheet"
        }
        # Some writers link to a table of strings that they do not write.
        found = filter(package.__contains__, package.related(main, "sharedStrings"))
        self._strings_part = next(found, "")
        self._strings = self._read_strings(package)
        self._sheets = {
            title: Worksheet(package.read(part), self._strings)
            for title, part in self._parts.items()
        }
        self._changes: dict[tuple[str, int, int], str] = {}  # by sheet, column and row

    def convert(self, columns: Sequence[str], converter: Converter) -> None:
        headers = {
            title: header
            for title, sheet in self._sheets.items()
            if (header := _header(sheet, columns))
        }
        names = {title: header.names for title, header in headers.items()}
        found = list(_find_columns(names, columns, len(self._sheets)))
        for title, index, label in found:
            sheet, header = self._sheets[title], headers[title]
            column = header.first_column + index
            cells = [cell for cell in sheet.columns.get(column, ()) if cell.row > header.row]
            values = [cell.value for cell in cells]
            obstacles = partial(self._obstacles, title, column, values)
            if _is_doubtful(header, header.names[index], [headers[each] for each, *_ in found]):
                obstacles = partial(_all_left, NO_HEADER)
            converter.learn(label, values)
            new = converter.convert(label, values, [cell.row for cell in cells], obstacles)
            converter.advance(len(cells))
            for cell, value in zip(cells, new, strict=True):
                if value != cell.value:
                    sheet.replace(cell, value)
                    self._changes[title, column, cell.row] = value

    def new_parts(self) -> dict[str, bytes]:
        parts = {
            self._parts[title]: xml_parts.spliced(sheet.xml, sheet.splices)
            for title, sheet in self._sheets.items()
            if sheet.splices
        }
        if strings := self._strings.new_xml():
            parts[self._strings_part] = strings
        if any(self._dependents.is_read(title, column) for title, column, _ in self._changes):
            parts[self._main] = _recalculating(self._package.read(self._main))
        return parts

    def is_rewritten_as(self, copy: Package) -> bool:
        """Whether each text cell of the changed sheets has its intended value in `copy`."""
        if not self._changes:
            return True
        strings = self._read_strings(copy)
        return strings.values[: len(self._strings.values)] == self._strings.values and all(
            _values(Worksheet(copy.read(self._parts[title]), strings), title, {})
            == _values(sheet, title, self._changes)
            for title, sheet in self._sheets.items()
            if sheet.splices
        )

    @cached_property
    def _dependents(self) -> Dependents:
        return Dependents(self._package, self._main, self._parts, self._sheets)

    def _obstacles(
        self, title: str, column: int, values: list[str], new: Mapping[int, str]
    ) -> dict[int, str]:
        return self._dependents.obstacles(title, column, values, new)

    def _read_strings(self, package: Package) -> SharedStrings:
        return SharedStrings(package.read(self._strings_part) if self._strings_part else b"<sst/>")


def _convert_other_format(data: bytes, columns: Sequence[str], converter: Converter) -> None:
    """xls, xlsb and ods can be checked, though not rewritten."""
    from likelier.tables.read.workbook import sheet_tables

    tables = sheet_tables(data, "The table", columns)
    names = {title: header_names(table.header) for title, table in tables.items()}
    for title, index, label in _find_columns(names, columns, len(tables)):
        values, first = tables[title].frame.to_series(index).to_list(), tables[title].first_row
        converter.learn(label, values)
        converter.convert(label, values, range(first, first + len(values)))


def _header(sheet: Worksheet, wanted: Sequence[str]) -> SheetHeader | None:
    numbers = list(sheet.head)[:HEAD_ROWS]
    if not (used := {column for number in numbers for column in sheet.head[number]}):
        return None
    columns = range(min(used), max(used) + 1)
    rows = [[sheet.head[number].get(column, "") for column in columns] for number in numbers]
    if not (best := find_header(rows, wanted)) or not (unaided := find_header(rows, ())):
        return None
    at, top = best[1], unaided[1]
    is_clear = top >= at or numbers[at] - numbers[top] > at - top  # or a blank row parts them
    return SheetHeader(numbers[at], columns.start, header_names(rows[at]), is_clear)


def _is_doubtful(header: SheetHeader, name: str, headers: list[SheetHeader]) -> bool:
    """A sheet that describes the table's columns holds their names too, but in its rows."""
    clear = [list(map(column_key, other.names)) for other in headers if other.is_clear]
    shared = [set(keys) & set(map(column_key, header.names)) for keys in clear]
    rivals = [keys for keys in shared if column_key(name) in keys]
    return not header.is_clear and bool(rivals) and all(len(keys) == 1 for keys in rivals)


def _find_columns(
    headers: Mapping[str, list[str]], wanted: Sequence[str], n_sheets: int
) -> Iterator[tuple[str, int, str]]:
    """The sheet, the index in its header, and the name to report, of each wanted column."""
    keys = {title: set(map(column_key, names)) for title, names in headers.items()}
    for name in wanted:
        if not any(column_key(name) in each for each in keys.values()):
            every = dict.fromkeys(each for names in headers.values() for each in names)
            raise ColumnNames(every).absence(name)
    for title, names in headers.items():
        here = (name for name in wanted if column_key(name) in keys[title])
        for name in dict.fromkeys(map(ColumnNames(names, f"Sheet {title!r}").find, here)):
            yield title, names.index(name), name if n_sheets == 1 else f"{title}!{name}"


def _all_left(reason: str, new: Mapping[int, str]) -> dict[int, str]:
    return dict.fromkeys(new, reason)


def _values(
    sheet: Worksheet, title: str, changes: Mapping[tuple[str, int, int], str]
) -> dict[int, list[str]]:
    return {
        column: [changes.get((title, column, cell.row), cell.value) for cell in cells]
        for column, cells in sheet.columns.items()
    }


def _recalculating(xml: bytes) -> bytes:
    """The workbook's XML, asking for the stored results of formulas to be renewed on opening."""
    wish = b' fullCalcOnLoad="1"'
    if found := re.search(rb"<(?:[\w.-]+:)?calcPr\b", xml):
        tag = xml_parts.tag_at(xml, found.start())
        if wish in tag:
            return xml
        rest = re.sub(rb"""\sfullCalcOnLoad\s*=\s*["']\w*["']""", b"", tag[len(found[0]) :])
        return xml_parts.spliced(xml, [(found.end(), found.start() + len(tag), wish + rest)])
    *_, last = re.finditer(_BEFORE_CALCULATION, xml)
    # Empty lists may stand after it, and the order of elements is fixed.
    empty = re.compile(rb"(?:\s*<[\w.:-]*(?:functionGroups|References|definedNames)\b[^>]*/>)*")
    at = next(empty.finditer(xml, last.end())).end()
    return xml_parts.spliced(xml, [(at, at, b"<%bcalcPr%b/>" % (last[1], wish))])
