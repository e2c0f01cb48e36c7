from pathlib import Path
from zipfile import ZipFile

import fastexcel
import pytest
import xlsxwriter

TYPO = "We stayed in becuase it rained & <hailed>, said Zoë."
FIXED = TYPO.replace("becuase", "because")


def make(*, inline=False):
    with xlsxwriter.Workbook("a.xlsx", {"constant_memory": inline}) as book:
        sheet = book.add_worksheet("Shops")
        sheet.write_row(0, 0, ["Our reviews"])
        sheet.write_row(2, 0, ["other", "Review", "n"])
        sheet.write_row(3, 0, [TYPO, TYPO, 7])
        bold = book.add_format({"bold": True})
        sheet.write_rich_string(4, 1, "We met at the ", bold, "resturant", " at noon.")
        sheet.write_formula(5, 1, "=A4", None, TYPO)
        book.add_worksheet("Notes").write_column(0, 0, ["note", TYPO])


def rows(name, sheet):
    return fastexcel.read_excel(name).load_sheet(sheet, header_row=None).to_polars().rows()


@pytest.mark.parametrize("inline", [False, True])
def test_only_the_column_changes(likelier, inline):
    make(inline=inline)
    assert likelier("fix", "--column=review", "a.xlsx", "-o", "b.xlsx").exit_code == 0
    assert [row[:2] for row in rows("b.xlsx", "Shops")[-3:]] == [
        (TYPO, FIXED),
        (None, "We met at the restaurant at noon."),
        (None, TYPO),
    ]
    assert rows("b.xlsx", "Notes") == [("note",), (TYPO,)]
    with ZipFile("a.xlsx") as old, ZipFile("b.xlsx") as new:
        assert old.namelist() == new.namelist()
        changed = [name for name in old.namelist() if old.read(name) != new.read(name)]
        assert changed == ["xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"][: 2 - inline]
        assert b"</rPr><t>restaurant</t>" in new.read(changed[-1])


def test_check_diff_and_a_pipe(likelier):
    make()
    lines = likelier("check", "--column=review", "--column=note", "a.xlsx").stdout.splitlines()
    assert sorted(line.split(" ->")[0] for line in lines) == [
        "a.xlsx:2: Notes!note: becuase",
        "a.xlsx:4: Shops!Review: becuase",
        "a.xlsx:5: Shops!Review: resturant",
    ]
    assert "restaurant" in likelier("fix", "--diff", "--column=review", "a.xlsx").stdout
    piped = likelier("fix", "--column=note", stdin=Path("a.xlsx").read_bytes())
    Path("b.xlsx").write_bytes(piped.stdout_bytes)
    assert rows("b.xlsx", "Notes") == [("note",), (FIXED,)]


@pytest.mark.parametrize("fault", ["absent", "signed", "cannot be read"])
def test_a_refusal_loses_nothing(likelier, fault):
    make()
    if fault == "signed":
        with ZipFile("a.xlsx", "a") as book:
            book.writestr("_xmlsignatures/sig1.xml", "<a/>")
    before = Path("a.xlsx").read_bytes()[: 2000 if fault == "cannot be read" else None]
    Path("a.xlsx").write_bytes(before)
    result = likelier("fix", "-w", "--column=review", "--column=absent", "a.xlsx")
    assert (result.exit_code, fault in result.stderr) == (2, True)
    assert Path("a.xlsx").read_bytes() == before
