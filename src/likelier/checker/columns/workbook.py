"""Rewriting text columns of an Excel workbook.

A library would drop the parts that it does not know, so the XML is spliced. Cells share their
strings, and so a fixed cell points to a new one, and no old one changes.
"""

import re
import shutil
import zlib
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from difflib import SequenceMatcher
from posixpath import join, normpath
from typing import BinaryIO, NamedTuple
from xml.parsers import expat
from xml.sax.saxutils import escape
from zipfile import BadZipFile, ZipFile

from likelier.checker.columns import NO_TABLE
from likelier.errors import LikelierError
from likelier.tables.names import ColumnNames, column_key
from likelier.tables.rewrite.cells import Change, Converter, OnRows

LARGEST_XML = 2**28  # bytes of all sheets and strings, which are held in memory
TITLE_ROWS = 20  # may stand above the header
BOOK, LINKS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"

Splice = tuple[int, int, bytes]


class Run(NamedTuple):
    """The text of a <t>, <v> or <f>, and the bytes that hold it."""

    tag: str
    start: int
    end: int
    text: str


class Element(NamedTuple):
    """From its opening tag up to its closing one."""

    tag: str
    attributes: dict[str, str]
    start: int
    end: int
    runs: list[Run]


class TextCell(NamedTuple):
    """A cell's text. That of a shared string lies in the file of strings."""

    row: int
    place: int
    runs: list[Run]
    pointer: Run | None  # to its shared string

    @property
    def value(self) -> str:
        return "".join(run.text for run in self.runs)


def rewrite_workbook(
    source: BinaryIO, sink: BinaryIO, columns: Sequence[str], converter: Converter, on_rows: OnRows
) -> None:
    """Copy a workbook, with `columns` converted in each sheet that has them."""
    try:
        with ZipFile(source) as old:
            parts = _new_parts(old, columns, converter, on_rows)
            with ZipFile(sink, "w") as new:
                new.comment = old.comment
                for info in old.infolist():
                    with old.open(info) as before, new.open(copy(info), "w") as after:
                        if info.filename in parts:
                            after.write(parts[info.filename])
                        else:
                            shutil.copyfileobj(before, after)
    except LikelierError:
        raise
    except (
        BadZipFile,
        zlib.error,
        expat.ExpatError,
        LookupError,
        ValueError,
        RuntimeError,
    ) as error:
        raise LikelierError(f"The workbook cannot be read: {error}") from error


def _new_parts(
    book: ZipFile, columns: Sequence[str], converter: Converter, on_rows: OnRows
) -> dict[str, bytes]:
    sheets, strings_part = _outline(book)
    strings_xml = book.read(strings_part) if strings_part else b"<sst/>"
    strings = _elements(strings_xml, "si")
    added: dict[bytes, int] = {}
    parts, seen = {}, list[str]()
    for sheet, part in sheets.items():
        xml, splices = book.read(part), list[Splice]()
        header, cells = _table(xml, strings)
        seen += header.values()
        keys = set(map(column_key, header.values()))
        here = (name for name in columns if column_key(name) in keys)
        for name in dict.fromkeys(
            map(ColumnNames(list(header.values()), f"Sheet {sheet!r}").find, here)
        ):
            column = [cell for cell in cells if header.get(cell.place) == name]
            label = name if len(sheets) == 1 else f"{sheet}!{name}"
            values, changes = [cell.value for cell in column], []
            fixed = converter(label, values)(values, (cell.row for cell in column))
            for cell, value, new in zip(column, values, fixed, strict=True):
                if new == value:
                    continue
                changes.append(Change(cell.row, label, value, new))
                edits = _respelled(cell.runs, new)
                if pointer := cell.pointer:
                    shared = strings[int(pointer.text)]
                    end = strings_xml.index(b">", shared.end) + 1
                    string = _spliced(strings_xml, edits, shared.start, end)
                    number = added.setdefault(string, len(strings) + len(added))
                    splices.append((pointer.start, pointer.end, b"%d" % number))
                else:
                    splices += edits
            on_rows(len(column), changes)
        if splices:
            parts[part] = _spliced(xml, splices, 0, len(xml))
    for name in columns:
        if column_key(name) not in map(column_key, seen):
            raise ColumnNames(list(dict.fromkeys(seen))).absence(name)
    if added:
        at = strings_xml.index(b">", strings[-1].end) + 1
        total = b'uniqueCount="%d"' % (len(strings) + len(added))
        head = re.sub(rb"""uniqueCount=["']\d+["']""", total, strings_xml[: strings[0].start])
        parts[strings_part] = b"".join(
            [head, strings_xml[strings[0].start : at], *added, strings_xml[at:]]
        )
    return parts


def _outline(book: ZipFile) -> tuple[dict[str, str], str]:
    """The file of each worksheet by its name, and the file of strings if there is one."""
    if BOOK not in book.namelist():
        raise LikelierError(NO_TABLE)
    if any(name.startswith("_xmlsignatures/") for name in book.namelist()):
        raise LikelierError("The workbook is signed, and a change would break its signature.")
    if (
        sum(i.file_size for i in book.infolist() if i.filename.endswith((".xml", ".rels")))
        > LARGEST_XML
    ):
        raise LikelierError(f"The workbook has over {LARGEST_XML >> 20} MB of XML. Save it as CSV.")
    links = [link.attributes for link in _elements(book.read(LINKS), "Relationship")]

    def files(kind: str) -> dict[str, str]:
        return {
            link["Id"]: normpath(join("/xl", link["Target"])).lstrip("/")
            for link in links
            if link["Type"].endswith(f"/{kind}")
        }

    worksheets = files("worksheet")
    listed = (sheet.attributes for sheet in _elements(book.read(BOOK), "sheet"))
    sheets = {each["name"]: worksheets[each["id"]] for each in listed if each["id"] in worksheets}
    return sheets, next(iter(files("sharedStrings").values()), "")


def _table(xml: bytes, strings: list[Element]) -> tuple[dict[int, str], list[TextCell]]:
    """The header's names by place, and the cells of text below it. A formula is no text."""
    cells, widths = [], dict[int, int]()
    row = place = 0
    for element in _elements(xml, "c", marks=["row"]):
        reference = element.attributes.get("r", "")  # with none, it follows the one before
        if element.tag == "row":
            row, place = int(reference or row + 1), 0
            continue
        place = 0 if reference else place + 1
        for letter in reference.rstrip("0123456789"):
            place = place * 26 + ord(letter) - ord("A") + 1
        if not element.runs:
            continue
        widths[row] = widths.get(row, 0) + 1
        kind = element.attributes.get("t") if element.runs[0].tag != "f" else None
        if kind in ("s", "inlineStr"):
            pointer = element.runs[0] if kind == "s" else None
            runs = (strings[int(pointer.text)] if pointer else element).runs
            cells.append(TextCell(row, place, [run for run in runs if run.tag == "t"], pointer))
    first = list(widths)[:TITLE_ROWS]
    top = next((row for row in first if widths[row] > 1), min(first, default=0))
    header = {cell.place: cell.value for cell in cells if cell.row == top}
    return header, [cell for cell in cells if cell.row > top]


def _elements(xml: bytes, wanted: str, marks: Sequence[str] = ()) -> list[Element]:
    """The elements of a name, and the bare openings of `marks`, in order. Prefixes are dropped."""
    if b"\0" in xml[:4] or b"<!DOCTYPE" in xml:
        raise LikelierError("The workbook's XML is not as Excel writes it. Save it again.")
    parser = expat.ParserCreate("utf-8")
    found: list[Element] = []
    above: list[tuple[str, dict[str, str], int]] = []
    runs: list[Run] = []
    text: list[str] = []

    def opened(name: str, attributes: dict[str, str]) -> None:
        tag, at = name.rpartition(":")[2], parser.CurrentByteIndex
        above.append((tag, attributes, at))
        text.clear()
        if tag in marks:
            found.append(Element(tag, attributes, at, at, []))

    def closed(name: str) -> None:
        (tag, attributes, start), end = above.pop(), parser.CurrentByteIndex
        if tag == wanted:
            local = {key.rpartition(":")[2]: value for key, value in attributes.items()}
            found.append(Element(tag, local, start, end, [r for r in runs if r.start > start]))
            runs.clear()
        # <rPh> holds a guide to pronunciation.
        elif (tag == "f" or (tag in ("t", "v") and text)) and above[-1][0] != "rPh":
            runs.append(Run(tag, xml.index(b">", start) + 1, end, "".join(text)))

    parser.StartElementHandler, parser.EndElementHandler = opened, closed
    parser.CharacterDataHandler = text.append
    parser.Parse(xml, True)
    return found


def _respelled(runs: list[Run], new: str) -> list[Splice]:
    """Each character keeps its run, and so its style."""
    texts = [new]
    if len(runs) > 1:
        texts = [""] * len(runs)
        for owner, piece in _owned(runs, new):
            texts[owner] += piece
    return [
        (run.start, run.end, escape(text, {"\r": "&#13;"}).encode())
        for run, text in zip(runs, texts, strict=True)
        if text != run.text
    ]


def _owned(runs: list[Run], new: str) -> Iterator[tuple[int, str]]:
    """Each character of `new` with the number of its run. Words are compared, which is quick."""
    owners = [number for number, run in enumerate(runs) for _ in run.text]
    before, after = (
        re.findall(r"\w+\W*|\W+", text) for text in ("".join(r.text for r in runs), new)
    )
    at = 0
    for _, i, j, k, m in SequenceMatcher(None, before, after).get_opcodes():
        was, now = "".join(before[i:j]), "".join(after[k:m])
        if was == now:
            yield from zip(owners[at : at + len(was)], now, strict=True)
        else:
            for kind, a, b, c, d in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
                if kind == "equal":
                    yield from zip(owners[at + a : at + b], now[c:d], strict=True)
                else:
                    yield owners[min(at + max(a - (a == b), 0), len(owners) - 1)], now[c:d]
        at += len(was)


def _spliced(xml: bytes, splices: Iterable[Splice], start: int, end: int) -> bytes:
    pieces: list[bytes] = []
    for first, last, new in sorted(splices):
        pieces += xml[start:first], new
        start = last
    return b"".join([*pieces, xml[start:end]])
