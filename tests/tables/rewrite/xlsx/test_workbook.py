from pathlib import Path
from zipfile import ZipFile

import fastexcel
import openpyxl
import pytest
import xlsxwriter

from likelier.io import xml_parts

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


SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"


def sheets(**tables):
    with xlsxwriter.Workbook("a.xlsx") as book:
        for title, table in tables.items():
            sheet = book.add_worksheet(title)
            for at, row in enumerate(table):
                sheet.write_row(at, 0, row)


def repack(*replacements, rename=lambda name: name):
    """Edit a.xlsx as another writer would have written it."""
    with ZipFile("a.xlsx") as book:
        parts = {rename(name): book.read(name).decode() for name in book.namelist()}
    for old, new in replacements:
        assert any(old in xml for xml in parts.values())
        parts = {name: xml.replace(old, new) for name, xml in parts.items()}
    with ZipFile("a.xlsx", "w") as book:
        for name, xml in parts.items():
            book.writestr(name, xml)


def fix(likelier):
    result = likelier("fix", "-w", "--column=review", "a.xlsx")
    assert result.exit_code == 0, result.stderr
    return result.stderr


def part(name):
    with ZipFile("a.xlsx") as book:
        return book.read(name).decode()


CELL = '<c r="B2" t="s"><v>2</v></c>'
FORMS = {
    "empty last string": [("</sst>", "<si/></sst>")],
    "extension after the strings": [("</sst>", "<si><t/></si><extLst/></sst><!-- </sst> -->")],
    "str": [(CELL, '<c r="B2" t="str"><v>Late becuase it rained</v></c>')],
    "inline": [(CELL, '<c t="inlineStr"><is><t><![CDATA[Late becuase]]> it rained</t></is></c>')],
    "no references": [(' r="A2"', ""), (' r="B2"', ""), ('<row r="2"', "<row")],
    "pronunciation": [("rained</t>", 'rained</t><rPh sb="0" eb="1"><t>becuase</t></rPh>')],
    "absolute target": [('Target="worksheets', 'Target="/xl/worksheets')],
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_that_other_writers_use(likelier, form):
    sheets(Data=[["id", "review"], [1, "Late becuase it rained"]])
    repack(*FORMS[form])
    fix(likelier)
    assert openpyxl.load_workbook("a.xlsx").active["B2"].value == "Late because it rained"
    assert rows("a.xlsx", "Data")[1][1] == "Late because it rained"


def test_parts_are_found_by_their_links_in_any_case(likelier):
    sheets(Data=[["id", "review"], [1, "Late becuase it rained"]])
    repack(
        ("xl/workbook.xml", "xl/my%20book.xml"),
        rename=lambda name: name.replace("workbook", "my book").upper(),
    )
    assert "Fixed 1 cell" in fix(likelier)
    assert "Late because it rained" in part(STRINGS.upper())


def test_escapes_are_read_and_written_back(likelier):
    sheets(Data=[["id", "review"], [1, "Late\r\nbecuase\rit rained on _x0041_ \x01"]])
    fix(likelier)
    assert "Late_x000D_\nbecause_x000D_it rained on _x005F_x0041_ _x0001_" in part(STRINGS)


def test_a_new_space_at_the_end_of_a_run_is_kept(likelier):
    with xlsxwriter.Workbook("a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "review")
        sheet.write_rich_string(1, 0, "We liked it a", book.add_format({"bold": True}), "lot.")
    fix(likelier)
    assert '<t xml:space="preserve">We liked it a </t>' in part(STRINGS)


def test_the_results_of_an_array_formula_are_no_text(likelier):
    sheets(Data=[["id", "review"], [1, "becuase"], [2, "becuase"], [3, "becuase"]])
    repack(
        (CELL, '<c r="B2" t="str"><f t="array" ref="B2:B3">C2:C3</f><v>becuase</v></c>'),
        ('r="B3" t="s"><v>2', 'r="B3" t="str"><v>becuase'),
    )
    fix(likelier)
    assert [row[1] for row in rows("a.xlsx", "Data")[1:]] == ["becuase", "becuase", "because"]


@pytest.mark.parametrize("header", [["id", "review"], ["id", "review", "stars"]])
@pytest.mark.parametrize("gap", [[], [[]]])
def test_a_title_of_two_cells_is_no_header(likelier, header, gap):
    table = [header, [1, "becuase", 5][: len(header)]]
    sheets(Plain=table, Titled=[["Report", "May"], *gap, *table])
    assert "Fixed 2 cells" in fix(likelier)


def test_a_sheet_that_describes_the_columns_is_left_and_reported(likelier):
    about = [["column", "meaning"], ["review", "the text"], ["adress", "where"]]
    sheets(Data=[["review", "n"], ["becuase", 1]], About=about)
    assert "a.xlsx:3: About!review: adress -> address is left to you" in fix(likelier)
    assert rows("a.xlsx", "About")[2][0] == "adress" and rows("a.xlsx", "Data")[1][0] == "because"


@pytest.mark.parametrize("calculation", ["", "<definedNames/>", '<calcPr fullCalcOnLoad="0"/>'])
def test_formulas_over_a_fixed_column_are_calculated_on_opening(likelier, calculation):
    sheets(Data=[["review", "length"], ["resturant", "=LEN(A2)"]])
    repack(('<calcPr calcId="124519" fullCalcOnLoad="1"/>', calculation))
    fix(likelier)
    assert part("xl/workbook.xml").endswith('<calcPr fullCalcOnLoad="1"/></workbook>')


@pytest.mark.parametrize("fault", [b"</sst>", b"!"])
def test_a_copy_that_does_not_read_back_replaces_nothing(likelier, monkeypatch, fault):
    def splice_badly(xml, start, close, text):
        start, close, new = splice(xml, start, close, text)
        return start, close, new + fault * (not text.isdigit())

    splice = xml_parts.text_splice
    monkeypatch.setattr(xml_parts, "text_splice", splice_badly)
    make()
    before = Path("a.xlsx").read_bytes()
    result = likelier("fix", "-w", "--column=review", "a.xlsx")
    assert result.exit_code == 2 and "did not read back" in result.stderr
    assert Path("a.xlsx").read_bytes() == before
