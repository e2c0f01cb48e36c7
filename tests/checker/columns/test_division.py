"""A table that is fixed in parts has the bytes, the counts and the errors of one fixed whole."""

import csv
import io
import json
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from cluster_fixtures import small_blocks, task_counter, threads  # noqa: F401

from likelier.tables.rewrite import interface
from likelier.tables.rewrite import text as text_tables

pytestmark = pytest.mark.usefixtures("small_blocks")
# Only the start shows that the column is British, and only the end has the typo that this decides.
BRITISH = ["Our colour is grey.", "My neighbour likes the harbour."] * 10
REVIEWS = ['Teh "door",\nadn\r\nthe key', "A glass of watre at the café", "zorblatt"] * 40
ROWS = [*BRITISH, *REVIEWS, "It is my favrite."]


@pytest.fixture
def both(likelier, monkeypatch, request):
    """Fixes a table here and on a cluster. Gives the result, the messages and the parts fixed."""
    monkeypatch.setattr(interface, "SAMPLE_ROWS", len(BRITISH))
    monkeypatch.setattr(text_tables, "BATCH", 300)
    running = request.getfixturevalue("threads")
    address, parts = running.scheduler_address, task_counter(running, "draft_part")

    def run(name, *more):
        results, logs = [], []
        for where in ([], ["--scheduler", address]):
            Path("out").write_bytes(b"")
            options = "--column", "review", "-o", "out", "--log", "log.csv", *more, *where
            result = likelier("fix", name, *options)
            logs.append(sorted(Path("log.csv").read_text("utf-8").splitlines()))
            said = [line for line in result.stderr.splitlines() if not line.startswith("Fixing")]
            results.append((Path("out").read_bytes(), "\n".join(said)))
        assert results[0] == results[1] and logs[0] == logs[1]
        assert not list(Path().glob(".likelier-*"))
        return *results[0], parts()

    return run


def as_csv(rows, **dialect):
    writer = csv.writer(text := io.StringIO(), **dialect)
    writer.writerows([["Our shop"], ["id", "review"], *enumerate(rows)])
    return text.getvalue()


def as_json(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\r\n" for record in records)


@pytest.mark.parametrize(
    ("encoding", "mark", "delimiter"),
    [("utf-8", "\ufeff", ","), ("utf-16-be", "\ufeff", "\t"), ("cp1252", "", ";")],
)
def test_csv(both, write, encoding, mark, delimiter):
    write("t.csv", (mark + as_csv(ROWS, delimiter=delimiter)).rstrip().encode(encoding))
    fixed, _, blocks = both("t.csv")
    assert blocks > 3 and fixed.decode(encoding).endswith("favourite.")


def test_json_lines(both, write):
    write("t.jsonl", as_json([*({"review": r} for r in ROWS), {"Review": "Teh end"}, *[{}] * 600]))
    fixed, _, blocks = both("t.jsonl")
    assert blocks > 3 and b"favourite" in fixed and b"The end" in fixed


@pytest.mark.parametrize("at", [0, 15, 60])
def test_a_key_found_beside_the_wanted_one_is_left_alone_below(both, write, at):
    records = [*({"review": row} for row in ROWS), {"Review": "Teh end"}]
    records[at]["Review"] = "Teh other"
    write("t.jsonl", as_json(records))
    assert b"Teh end" in both("t.jsonl")[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (as_csv(ROWS) + "1,2,3\n", "t: Line 224: it has 3 cells"),
        ("id,review\n1,a\r2,b\n" + "3,Teh\n" * 400 + "1,2,3\n" * 400, "t: Line 404: it has 3"),
        (as_json({"review": row} for row in ROWS) + "{\n", "t: Line 142: invalid JSON"),
        (as_json({"title": row} for row in ROWS), "t: The table has no column 'review'"),
        ("title\n" + "Teh\n" * 400, "t: The table has no column 'review'"),
    ],
    ids=["cells", "returns", "json", "key", "column"],
)
def test_errors_name_the_same_line(both, write, text, message):
    write("t", text)
    assert message in both("t")[1]


def test_parquet(both):
    table = pd.DataFrame({"id": range(len(ROWS)), "review": ROWS, "kind": pd.Categorical(ROWS)})
    table.to_parquet("t.parquet", row_group_size=25)
    fixed, _, parts = both("t.parquet", "--column", "kind")
    last = pd.read_parquet(io.BytesIO(fixed)).iloc[-1, 1:]
    assert parts > 3 and list(last) == ["It is my favourite."] * 2


def test_text_in_a_dictionary_is_divided_by_its_length(both):
    table = pl.DataFrame({"review": ["Teh door is open. " * 9] * 30})
    table.write_parquet("t.parquet", row_group_size=10, use_pyarrow=True)
    assert both("t.parquet")[2] == 3


def test_a_polars_enum(both):
    table = pl.DataFrame({"review": ROWS}, {"review": pl.Enum(list(dict.fromkeys(ROWS)))})
    table.write_parquet("t.parquet", row_group_size=25)
    assert pl.read_parquet(both("t.parquet")[0])["review"][-1] == "It is my favourite."


def test_a_workbook_is_fixed_whole(both):
    pl.DataFrame({"id": 1, "review": ROWS}).write_excel("t.xlsx")
    fixed, _, blocks = both("t.xlsx")
    assert not blocks and pl.read_excel(fixed)["review"][-1] == "It is my favourite."


def test_unify(likelier, write, request):
    write("t.csv", "city\n" + "Chicago\n" * 900 + "Chicgao\n")
    where = "--scheduler", request.getfixturevalue("threads").scheduler_address
    assert likelier("unify", "t.csv", "--column", "city", "-w", *where).exit_code == 0
    assert Path("t.csv").read_text() == "city\n" + "Chicago\n" * 901
