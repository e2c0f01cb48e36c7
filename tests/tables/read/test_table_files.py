"""A file as people really save it gives the same model as a clean one, or a clear message."""

import csv
import io
import json
import re
import shutil
import zipfile
from pathlib import Path

import fastexcel
import polars as pl
import pytest
import xlsxwriter
from classifier_data import EXAMPLES, classify, refusal, rows_of
from hypothesis import given, settings
from hypothesis import strategies as st

from likelier.tables.read import batches
from likelier.tables.read import delimited as delimited_batches
from likelier.tables.read.notation import Notation, parse_number
from likelier.tables.read.opening import ReadOptions, open_table

CLEAN = (EXAMPLES / "tickets.csv").read_text(encoding="utf-8")
ROWS = list(csv.reader(io.StringIO(CLEAN)))


@pytest.fixture(autouse=True)
def samples(scratch_folder):
    for name in ("tickets.csv", "marry.csv"):
        shutil.copy(EXAMPLES / name, name)


def written(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"strings_to_numbers": True}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)


def trained(path, *options, label="team"):
    classify("train", path, "--label", label, "--plain", "-o", "trained", *options)
    return Path("trained").read_bytes()


def cells_of(path, **reading):
    table = open_table(Path(path), path, ["a"], ReadOptions(**reading))
    return [row for part in table.batches() for row in part.frame.rows()]


COMMAS = [[re.sub(r"(\d)\.(\d)", r"\1,\2", cell) for cell in row] for row in ROWS]
VARIANTS = {
    "semicolons": written(COMMAS, delimiter=";").encode(),
    "quoted decimal commas": written(COMMAS).encode(),
    "tabs": written(ROWS, delimiter="\t").encode(),
    "pipes": written(ROWS, delimiter="|").encode(),
    "all quoted": written(ROWS, quoting=csv.QUOTE_ALL).encode(),
    "BOM": CLEAN.encode("utf-8-sig"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "UTF-16": written(ROWS, delimiter="\t").encode("utf-16"),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "no final newline": CLEAN.rstrip().encode(),
    "title": f"Tickets, by team\n\n{CLEAN}".encode(),
    "padded title": f"Tickets,,,,,\nExported,today,,,,\n,,,,,\n{CLEAN}".encode(),
    "sep line": ("sep=;\n" + written(ROWS, delimiter=";")).encode(),
    "empty rows": (CLEAN.replace("\n1005", "\n\n,,,,,\n \n1005") + ",,,,,\n\n").encode(),
    "stray spaces": written([[f" {cell}\xa0" for cell in row] for row in ROWS]).encode(),
    "space before quotes": "\n".join(", ".join(f'"{c}"' for c in row) for row in ROWS).encode(),
    "trailing delimiter": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1).encode(),
    "NA": CLEAN.replace(",?,", ",NA,").encode(),
    "blank": CLEAN.replace(",?,", ",,").encode(),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_csv_variant_gives_the_same_model(name):
    Path("variant.csv").write_bytes(VARIANTS[name])
    assert trained("variant.csv") == trained("tickets.csv")


def test_every_format_gives_the_same_model():
    table = pl.read_csv("tickets.csv", null_values="?")
    table.write_parquet("t.parquet")
    records = ({k: v for k, v in row.items() if v is not None} for row in table.to_dicts())
    Path("t.jsonl").write_text("\n\n".join(map(json.dumps, records)), encoding="utf-8-sig")
    workbook("t.xlsx", notes=[["Read me"]], data=[["Tickets"], [], *ROWS[:9], [], *ROWS[9:]])
    assert len({trained(name) for name in ("tickets.csv", "t.parquet", "t.jsonl", "t.xlsx")}) == 1


def test_gbk():
    Path("gbk.csv").write_bytes(Path("marry.csv").read_text(encoding="utf-8").encode("gbk"))
    assert trained("gbk.csv", label="嫁否") == trained("marry.csv", label="嫁否")


def test_the_encoding_is_told_from_a_line_far_down():
    Path("late.csv").write_bytes(
        b"a,b\n" + b"plain,text\n" * 200_000 + "café,naïve\n".encode("cp1252")
    )
    assert cells_of("late.csv")[-1] == ("café", "naïve")


def test_a_change_of_encoding_far_down_is_named_by_row():
    Path("t.csv").write_bytes(("x,team\n" + "é,a\n" * 5000).encode() + b"\xe9,b\n")
    assert "row 5002: this is not utf-8" in refusal("train", "t.csv", "--label", "team", "-o", "m")


def test_names_may_differ_only_in_case():
    Path("t.csv").write_text("x,X,team\na,b,1\nb,a,2\n")
    trained("t.csv")
    assert rows_of(classify("predict", "trained", stdin="X,x\na,b\n"))[1][2] == "2"


def test_bare_quotes_in_tsv_and_commas_in_a_lone_column_are_text():
    Path("raw.tsv").write_text('a\tb\n1\t"Hi" she said\n2\t"open\n3\tx\n')
    assert cells_of("raw.tsv") == [("1", '"Hi" she said'), ("2", '"open'), ("3", "x")]
    Path("lone.csv").write_text('a\nwell, yes\n""\n\n5" disk\n')
    assert cells_of("lone.csv") == [("well, yes",), ("",), ('5" disk',)]


@settings(max_examples=60)
@given(st.lists(st.lists(st.text('x,"\n\r é', max_size=5), min_size=2, max_size=2), max_size=8))
def test_blocks_may_end_anywhere(rows):
    rows = [[f"r{at}", *row] for at, row in enumerate(rows)]
    Path("any.csv").write_bytes(written([["a", "b", "c"], *rows]).encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "BATCH_BYTES", 1)
        patch.setattr(delimited_batches, "HEAD", 1)
        found = cells_of("any.csv", encoding="utf-8")
    assert [[cell or "" for cell in row] for row in found] == rows


def test_a_workbooks_numbers_keep_every_digit():
    workbook("t.xlsx", data=[["a", "b"], [1.5e-12, 0.1234567890123]])
    assert cells_of("t.xlsx") == [("1.5e-12", "0.1234567890123")]


def test_two_sheets_with_the_table_need_a_choice():
    workbook("t.xlsx", old=ROWS[:9], new=ROWS)
    assert "--sheet" in refusal("train", "t.xlsx", "--label", "team", "-o", "m")
    assert trained("t.xlsx", "--sheet", "new") == trained("tickets.csv")


@pytest.mark.parametrize(
    ("cell", "point", "number"),
    [
        ("1,234.5", ",", 1234.5),
        ("1.234,5", ".", 1234.5),
        ("1 234,5", ".", 1234.5),
        ("1'234", ".", 1234),
        ("1,234", ".", 1234),
        ("1,234", ",", 1.234),
        ("1.234", ",", 1234),
        ("0,125", ".", 0.125),
        ("−$3", ".", -3),
        ("12,5 €", ",", 12.5),
        ("４９．５", ".", 49.5),
        ("7%", ".", 0.07),
        ("1,5E-3", ",", 0.0015),
        ("1.2.3", ".", None),
        ("12 kg", ".", None),
    ],
)
def test_numbers_as_people_write_them(cell, point, number):
    assert parse_number(cell, Notation(point, sure=True)) == number


def test_an_ambiguous_number_needs_the_decimal_mark():
    Path("t.csv").write_text("x;team\n900;a\n1.250;b\n800;a\n")
    assert "t.csv, row 3: '1.250'" in refusal("train", "t.csv", "--label", "team", "-o", "m")
    Path("clean.csv").write_text("x,team\n900,a\n1250,b\n800,a\n")
    assert trained("t.csv", "--decimal", ",") == trained("clean.csv")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", b"", "t.csv is empty"),
        ("t.csv", b"x,team\n", "t.csv has no rows"),
        ("t.csv", b"x,team\n1,\n", "no rows with a label"),
        ("t.csv", b"x,tema\n1,a\n", "no column 'team'. It has 'x', 'tema'"),
        ("t.csv", b"x,x,team\n1,2,a\n", "two columns called 'x'"),
        (
            "t.csv",
            b"Title\nx,team\n1,a\n2,b,c\n3,a\n",
            "row 4: it has 3 cells but the header has 2",
        ),
        ("t.csv", b"team,x\na,1\nTotal\n", "row 3: it has 1 cell but"),
        ("t.csv", b'x,team\n1,a\n"2,b\n3,a\n', "row 3: a quoted cell is not closed"),
        ("t.csv", b"x,team\n1,a\nx,team\n2,b\n", "row 3: the header is repeated"),
        ("t.csv", b"\x1f\x8b\x08" + bytes(range(256)), "is not CSV"),
        ("t.jsonl", b'{"x": 1, "team": "a"}\n{"x": \n', "row 2: invalid JSON"),
        ("t.json", b'[{"x": 1, "team": "a"}]', "t.json is one JSON array"),
        ("t.parquet", b"PAR1\x15", "cannot be read as Parquet"),
        ("t.xlsx", b"PK\3\4", "cannot be read as an Excel workbook"),
    ],
)
def test_a_bad_file_is_named_with_its_row_and_cause(name, content, message):
    Path(name).write_bytes(content)
    assert message in refusal("train", name, "--label", "team", "-o", "new")
    assert not Path("new").exists()


def test_columns_may_come_in_another_order_or_case():
    classify("train", "tickets.csv", "--label", "team", "-o", "model")
    expected = rows_of(classify("predict", "model", "tickets.csv"))
    Path("t.csv").write_text(
        written([map(str.upper, ROWS[0][:0:-1]), *(r[:0:-1] for r in ROWS[1:])])
    )
    found = rows_of(classify("predict", "model", "t.csv"))
    assert [row[-4:] for row in found] == [row[-4:] for row in expected]


def test_predictions_repeat_cells_and_labels_as_they_were_written():
    Path("t.csv").write_text("text,y\n" + "up high,007\ndown low,1.0\n" * 3)
    trained("t.csv", label="y")
    rows = [[" Text", "", "prediction"], ["down " * 300, "=1+1", "?"], [' up, "x"\n', "1.50", ""]]
    Path("new.csv").write_text(written(rows), newline="")
    header, first, second = rows_of(classify("predict", "trained", "new.csv"))
    assert header == [" Text", "", "input_prediction", "prediction", "p_007", "p_1.0"]
    assert [first[:4], second[:4]] == [[*rows[1], "1.0"], [*rows[2], "007"]]
    assert float(first[4]) == pytest.approx(4.0**-300, rel=1e-9, abs=0)


def test_xlsx_output_holds_no_formula():
    Path("t.csv").write_text("text,=y\n=SUM(A1) up,=1+1\nhttp://example.com down,007\n")
    trained("t.csv", label="=y")
    classify("predict", "trained", "t.csv", "-o", "out.xlsx")
    assert b"<f>" not in zipfile.ZipFile("out.xlsx").read("xl/worksheets/sheet1.xml")
    sheet = fastexcel.read_excel("out.xlsx").load_sheet(0).to_polars()
    assert sheet["text"][0] == "=SUM(A1) up"
    assert sheet["prediction"].to_list() == sheet["=y"].to_list() == ["=1+1", "007"]
    assert sheet["p_007"].dtype == pl.Float64


def test_rows_left_out_are_reported():
    Path("t.csv").write_text("x,y\na,EU\nb,NA\n\nc,\n")
    report = classify("train", "t.csv", "--label", "y", "-o", "m").stderr
    assert "Left out 2 rows without a label" in report
    assert "Skipped 1 empty row" in report
    report = classify("train", "t.csv", "--label", "y", "-o", "m", "--missing", "").stderr
    assert "Left out 1 row without" in report
    assert "2 classes" in report


@pytest.mark.parametrize("output", ["out.csv", "out.tsv"])
@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet", "t.jsonl", "t.csv"])
def test_csv_output_turns_no_text_into_a_formula(name, output):
    risky, safe = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1+1"], ["-1.5", "+7", "-", "a=b", "-5%"]
    labels = ["=up", "-1"]
    table = pl.DataFrame({"text": ["up", "down"] * 5, "=note": risky + safe, "y": labels * 5})
    table.write_csv("t.csv")
    table.write_parquet("t.parquet")
    table.write_ndjson("t.jsonl")
    with xlsxwriter.Workbook("t.xlsx", {"strings_to_formulas": False}) as book:
        table.write_excel(book)
    trained("t.csv", "--kind", "=note=ignored", label="y")
    classify("predict", "trained", name, "-o", output)
    found = pl.read_csv(output, separator="," if "csv" in output else "\t", infer_schema=False)
    mark = "" if name == "t.csv" else "'"
    assert found.columns == ["text", mark + "=note", "y", "prediction", "p_-1", "p_=up"]
    assert found[:, 1].to_list() == [mark + cell for cell in risky] + safe
    assert found["prediction"].to_list() == ["'=up", "-1"] * 5


def test_the_last_row_counts_without_its_line_end():
    Path("t.csv").write_text("x;team\n900;a\n1.250;b\n0,5;a")
    Path("clean.csv").write_text("x,team\n900,a\n1250,b\n0.5,a\n")
    assert trained("t.csv") == trained("clean.csv")
