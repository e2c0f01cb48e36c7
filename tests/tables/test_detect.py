"""`classify`, `check --column` and `fix --column` find the same cells in a file."""

import subprocess
from pathlib import Path
from zipfile import ZipFile

import polars as pl
import pytest
import xlsxwriter

from likelier.tables.read.opening import ReadOptions, open_table

TYPO = "Late, becuase it rained"
TABLE = [["id", "review"], [1, TYPO], [2, "Fine"]]
LAYOUTS = {
    "title of two cells": [["Report", "May"], *TABLE],
    "wide title": [["Report", "May", 2024], [], *TABLE],
    "long preamble": [*([f"Note {n}"] for n in range(30)), *TABLE],
    "one column below a title": [["Report", "May"], ["review"], [TYPO]],
    "indented": [[], *(["", "", *row] for row in TABLE)],
    "numbers in the header": [["review", 2023, 2024], [TYPO, 1, 2]],
}


def read(name, column="review"):
    [batch] = open_table(Path(name), name, [column], ReadOptions()).batches()
    return batch.rows[0], batch.texts(column, ())[0]


def assert_alike(likelier, name, column="review", *, rewritable=True):
    row, value = read(name, column)
    assert value == TYPO
    checked = likelier("check", "--column", column, name).stdout
    assert checked.startswith(f"{name}:{row}: {column}: becuase -> because")
    assert likelier("fix", "-w", "--column", column, name).exit_code == (0 if rewritable else 2)
    assert read(name, column) == (row, TYPO.replace("becuase", "because") if rewritable else TYPO)


@pytest.mark.parametrize("layout", [*LAYOUTS, "far down"])
def test_the_header_of_a_sheet(likelier, layout):
    with xlsxwriter.Workbook("t.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(LAYOUTS.get(layout, [[]] * 100 + TABLE)):
            sheet.write_row(at, 0, row)
    assert_alike(likelier, "t.xlsx")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_header_of_a_text(likelier, write, layout):
    write("t.csv", "".join(";".join(map(str, row)) + "\n" for row in LAYOUTS[layout]))
    assert_alike(likelier, "t.csv")


def test_a_comma_in_the_only_column(likelier, write):
    assert_alike(likelier, write("t.csv", f"review\n{TYPO}\n").name)


def test_a_column_without_a_name(likelier, write):
    assert_alike(likelier, write("t.csv", f"id;;n\n1;{TYPO};2\n").name, "unnamed 2")


def test_the_content_decides_and_not_the_name(likelier, write):
    assert_alike(likelier, write("t.xlsx", f"id;review\n1;{TYPO}\n").name)


def test_another_kind_of_workbook_is_checked_but_not_fixed(likelier):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = (f"<table:table-row>{cell.format(text)}</table:table-row>" for text in ("review", TYPO))
    with ZipFile("t.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="A">{"".join(rows)}</table:table>')
    assert_alike(likelier, "t.ods", rewritable=False)


def test_parquet_from_a_pipe(program):
    pl.DataFrame({"review": ["becuase"]}).write_parquet("t")
    command = [*program, "fix", "--column", "review"]
    fixed = subprocess.check_output(command, input=Path("t").read_bytes())
    assert pl.read_parquet(fixed).item() == "because"
