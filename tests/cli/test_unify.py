import json
from pathlib import Path

import openpyxl
import polars as pl
import pytest

CITIES = ["Chicago"] * 50 + ["Chicgao", "chicago ", "Washington, D.C."] * 2 + ["Washington DC"]
RIGHT = ["Chicago"] * 50 + ["Chicago", "Chicago", "Washington, D.C."] * 2 + ["Washington, D.C."]
UNIFY = "unify", "t.csv", "--column", "city"


def table(cities):
    return pl.DataFrame({"City": cities, "note": "Chicgao"})


@pytest.fixture
def csv(write):
    return write("t.csv", table(CITIES).write_csv())


@pytest.mark.parametrize("form", ["csv", "ndjson", "parquet", "excel"])
def test_every_format_from_a_file_or_a_pipe(likelier, form):
    getattr(table(CITIES), f"write_{form}")(path := Path("t.xlsx"))
    piped = likelier("unify", "--column", "city", stdin=path.read_bytes()).stdout_bytes
    assert "Unified 5 cells" in likelier("unify", "t.xlsx", "--column", "city", "-w").stderr
    for result in piped, path.read_bytes():
        assert getattr(pl, f"read_{form}")(result).equals(table(RIGHT))


def test_categories_merge_with_their_cells(likelier):
    table(CITIES).cast({"City": pl.Enum(sorted(set(CITIES)))}).write_parquet("t")
    likelier("unify", "t", "--column", "city", "-w")
    assert pl.read_parquet("t")["City"].to_list() == RIGHT


def test_tables_and_sheets_are_counted_together(likelier, write):
    book = openpyxl.Workbook()
    for sheet, cities in (book.active, ["Chicago"] * 50), (book.create_sheet(), ["Chciago"]):
        for city in "city", *cities:
            sheet.append([city])
    book.save("a.xlsx")
    write("b.csv", "city\nChicgao\n")
    assert likelier("unify", "a.xlsx", "b.csv", "--column", "city", "-o", "new").exit_code == 0
    assert Path("new/b.csv").read_text() == "city\nChicago\n"
    assert openpyxl.load_workbook("new/a.xlsx").worksheets[1]["A2"].value == "Chicago"


def test_the_log_and_the_preview(likelier, csv):
    result = likelier(*UNIFY, "--diff", "--log", "log.jsonl")
    assert '-Washington DC,Chicgao\n+"Washington, D.C.",Chicgao\n' in result.stdout
    first, *rest = map(json.loads, Path("log.jsonl").read_text().splitlines())
    assert list(first.values())[:5] == ["t.csv", 52, "City", "Chicgao", "Chicago"]
    assert len(rest) == 4 and 0.9 < first["probability"] < 1


@pytest.mark.parametrize("name", ["m.csv", "m.jsonl"])
def test_a_mapping_changes_nothing_until_it_is_applied(likelier, write, name):
    cities = [*CITIES, "=Total", "=Total", "=total"]
    path = write("t.csv", before := table(cities).write_csv())
    result = likelier(*UNIFY, "--mapping", name)
    assert (result.exit_code, result.stdout, path.read_text()) == (0, "", before)
    if name == "m.csv":
        lines = Path(name).read_text().splitlines()
        assert lines[0] == "column,typed,typed_rows,written,written_rows,probability"
        assert {"city,chicago ,2,Chicago,50,1.0", "city,'=total,1,'=Total,2,1.0"} < set(lines)
    applied = likelier("unify", "t.csv", "--apply", name).stdout
    assert applied == likelier(*UNIFY).stdout == table([*RIGHT, *["=Total"] * 3]).write_csv()


def test_an_edited_mapping_as_a_spreadsheet_saves_it(likelier, write, csv):
    rows = "Typed;Written", "Chicgao;Chicago", "chicago ;", "Chicago;Chicagó, IL", ";", "Gone;Here"
    write("m.csv", "\r\n".join(rows).encode("utf-8-sig"))
    result = likelier(*UNIFY, "--apply", "m.csv")
    assert "No cell has 1 value of m.csv, such as 'Gone'." in result.stderr
    new = dict.fromkeys(["Chicago", "Chicgao"], "Chicagó, IL")
    assert pl.read_csv(result.stdout_bytes)["City"].to_list() == [
        new.get(city, city) for city in CITIES
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("typed,written\na,b\na,c\n", "m.csv:3: 'a' is merged into 'b' too"),
        ("typed,written\na,b\nb,a\n", "into itself"),
        ("from,to\na,b\n", "no column 'typed'"),
        ("column,typed,written\ntown,a,b\n", "only for 'town'"),
    ],
)
def test_a_bad_mapping_names_the_cause(likelier, write, csv, content, cause):
    write("m.csv", content)
    result = likelier(*UNIFY, "-w", "--apply", "m.csv")
    assert result.exit_code == 2 and cause in result.stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.txt", "\ufeffChicago\r\n\r\nWashington, D.C. \r\n"),
        ("c.csv", 'city\nChicago\n"Washington, D.C."\n'),
        ("c.csv", "id;city\n1;Chicago\n2;Washington, D.C.\n"),
    ],
)
def test_choices_as_lines_or_as_a_table(likelier, write, name, content):
    write("t.csv", "id,city\n1,Chicgao\n2,Chicgao\n3,washington dc\n4,Boston\n")
    write(name, content)
    assert likelier(*UNIFY, "--choices", name).stdout == (
        'id,city\n1,Chicago\n2,Chicago\n3,"Washington, D.C."\n4,Boston\n'
    )


def test_a_value_that_the_encoding_lacks_is_left(likelier, write):
    path = write("t.csv", before := "id,city\n1,Lodz\n2,Orléans\n".encode("cp1252"))
    write("c.txt", "Łódź\nLodž\u030c\n")
    result = likelier(*UNIFY, "-w", "--choices", "c.txt", "--encoding", "cp1252")
    assert "is left to you" in result.stderr and path.read_bytes() == before


@pytest.mark.parametrize(
    "options",
    [
        ["--mapping", "t.csv"],
        ["--mapping", "m.csv", "--log", "m.csv"],
        ["--mapping", "m.csv", "--apply", "t.csv"],
        ["--column", "absent"],
        ["--diff"],
    ],
)
def test_bad_usage_loses_nothing(likelier, csv, options):
    assert likelier(*UNIFY, "-w", *options).exit_code == 2
    assert csv.read_text() == table(CITIES).write_csv() and not Path("m.csv").exists()


def test_a_mapping_that_was_typed_with_spaces_and_a_note(likelier, write, csv):
    write("m.csv", "column, typed, written\ncity, Chicgao, Chicago\n   \nTotal\n")
    result = likelier("unify", "t.csv", "--apply", "m.csv")
    assert result.stdout == csv.read_text().replace("\nChicgao,", "\nChicago,")


@pytest.mark.parametrize("name", ["m.csv", "m.jsonl"])
def test_a_clean_table_passes_through_both_steps(likelier, write, name):
    write("t.csv", clean := table(RIGHT).write_csv())
    likelier(*UNIFY, "--mapping", name)
    assert likelier("unify", "t.csv", "--apply", name, "-o", "new.csv").exit_code == 0
    assert Path("new.csv").read_text() == clean
