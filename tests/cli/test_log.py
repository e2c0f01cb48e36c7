import csv
import io
import json
from pathlib import Path

import polars as pl
import pytest

from likelier.runtime.escapes import escape_formula, unescape_formula

HEADER = ["file", "line", "column", "typed", "written", "probability"]
TEXT = "Fine.\r\nIt was late becuase it rained.\r\n"


def changes(name="log.csv"):
    with Path(name).open(newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    assert header == HEADER and all(0.5 < float(row[5]) <= 1 for row in rows)
    return [row[:5] for row in rows]


@pytest.mark.parametrize("options", [[], ["-w"], ["--diff"], ["-o", "new.txt"]])
def test_a_text_is_logged_wherever_it_goes(likelier, write, options):
    write("a.txt", TEXT)
    assert likelier("fix", "a.txt", "--log", "log.csv", *options).exit_code == 0
    assert changes() == [["a.txt", "2", "13", "becuase", "because"]]


def test_a_stream_is_logged_by_its_own_lines(likelier):
    text = "Fine.\n\n" * 40_000 + TEXT + "It rained all day. " * 20_000 + "Late becuase of it."
    likelier("fix", "--log", "log.csv", stdin=text)
    assert [row[:3] for row in changes()] == [["-", "80002", "13"], ["-", "80003", "380006"]]


@pytest.mark.parametrize(
    ("form", "lines"), [("csv", [2, 5]), ("ndjson", [1, 3]), ("parquet", [1, 3]), ("excel", [2, 4])]
)
def test_each_word_of_a_table_is_logged(likelier, form, lines):
    cells = ["Late becuase it rained", "Two\nlines", "The goverment, becuase it can"]
    getattr(pl.DataFrame({"id": [1, 2, 3], "Note": cells}), f"write_{form}")("t.xlsx")
    assert likelier("fix", "t.xlsx", "-w", "--column", "note", "--log", "l.jsonl").exit_code == 0
    records = list(map(json.loads, Path("l.jsonl").read_text().splitlines()))
    assert list(records[0]) == HEADER
    assert [list(record.values())[1:5] for record in records] == [
        [lines[0], "Note", "becuase", "because"],
        [lines[1], "Note", "goverment", "government"],
        [lines[1], "Note", "becuase", "because"],
    ]


def test_what_was_not_written_is_not_logged(likelier, write, monkeypatch):
    monkeypatch.setattr("likelier.tables.rewrite.interface.SAMPLE_ROWS", 10)
    write("bad.csv", "n,a\n" + "1,Late becuase it rained\n" * 2000 + "1,2,3\n")
    write("good.csv", "n,a\n1,the goverment\n")
    result = likelier("fix", "-w", "bad.csv", "good.csv", "--column", "a", "--log", "log.csv")
    assert result.exit_code == 2
    assert changes() == [["good.csv", "2", "a", "goverment", "government"]]


def test_an_answer_of_ones_own_has_no_probability(likelier, write):
    write("a.txt", TEXT * 2)
    likelier("fix", "-i", "a.txt", "--log", "log.csv", stdin="n\ne\nas\n")
    assert Path("log.csv").read_text().splitlines()[1:] == ["a.txt,4,13,becuase,as,"]


@pytest.mark.parametrize("log", ["a.txt", "other.csv", "no/log.csv", "log.xlsx", "-", "."])
def test_a_bad_log_is_refused_before_any_change(likelier, write, log):
    text, other = write("a.txt", TEXT), write("other.csv", "id\n1\n")
    assert likelier("fix", "-w", "a.txt", "--log", log).exit_code == 2
    assert (text.read_bytes(), other.read_text()) == (TEXT.encode(), "id\n1\n")


def test_an_old_log_is_replaced(likelier, write):
    write("a.txt", TEXT)
    for expected in 1, 0:
        likelier("fix", "-w", "a.txt", "--log", "log.csv")
        assert len(changes()) == expected


def test_findings_as_csv_stay_text(likelier, write):
    write("=a.csv", 'id,@note\n1,"Late, becuase it rained"\n')
    result = likelier("check", "=a.csv", "--column", "@note", "--format", "csv")
    (row,) = csv.DictReader(io.StringIO(result.stdout))
    assert result.exit_code == 1 and float(row.pop("probability")) > 0.9
    assert list(row.values()) == [
        *("'=a.csv", "2", "7", "'@note", "becuase", "because", "because", "misspelling")
    ]


@pytest.mark.parametrize("cell", ["=1+1", "'=1+1", " @a", "-5", "-", "'tis", "\tx", ""])
def test_an_escape_can_be_undone(cell):
    assert unescape_formula(escaped := escape_formula(cell)) == cell
    assert (escaped == cell) == (cell in ("-5", "-", "'tis", ""))
