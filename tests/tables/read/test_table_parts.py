"""A table that a cluster reads in parts gives the model and the errors of one read whole."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from classifier_data import classify, mixed
from cluster_fixtures import small_blocks, task_counter, threads  # noqa: F401

from likelier.classify.train import sampling

pytestmark = [
    pytest.mark.usefixtures("small_blocks", "scratch_folder"),
    pytest.mark.parametrize("small_blocks", [2500], indirect=True),
]
TABLE = mixed(120).drop("twice").with_columns(pl.col("note").str.replace(" ", ' "é",\r\n'))


@pytest.fixture
def both(request, monkeypatch):
    """Trains here and on a cluster. Gives the messages and the number of tasks that counted."""
    monkeypatch.setattr(sampling, "MAX_ROWS", 100)
    running = request.getfixturevalue("threads")
    tasks = task_counter(running, "count_partition")

    def run(name, *more):
        results = []
        for where in ([], ["--scheduler", running.scheduler_address]):
            (model := Path("model")).write_bytes(b"")
            options = "--label", "label", "-o", model, "--plain", *more, *where
            result = classify("train", Path(name).absolute(), *options, status=None)
            said = [line for line in result.stderr.splitlines() if not line.endswith("%")]
            results.append((model.read_bytes(), "\n".join(said)))
        assert results[0] == results[1]
        return results[0][1], tasks()

    return run


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_csv_keeps_the_decimal_mark_of_its_first_rows(both, encoding):
    sizes = ["1,5", *(f"{row + 1},250" for row in range(119))]
    text = TABLE.with_columns(size=pl.Series(sizes)).write_csv(line_terminator="\r\n")
    Path("t.csv").write_bytes(f"Our shop\r\n{text}\r\n\r\n".encode(encoding))
    said, tasks = both("t.csv", "--kind", "size=gaussian")
    assert tasks > 1 and "2 empty rows" in said


def test_json_lines_have_the_keys_of_all_parts(both):
    late = TABLE[90:].rename({"colour": "Colour"}).with_columns(late=pl.col("label"))
    Path("t.jsonl").write_text(TABLE[:90].write_ndjson() + late.write_ndjson(), "utf-8")
    said, tasks = both("t.jsonl")
    assert tasks > 1 and "late" in said and "Colour" not in said


def test_parquet(both):
    TABLE.write_parquet("t.parquet", row_group_size=25)
    assert both("t.parquet")[1] > 1


def test_a_workbook_stays_whole(both):
    TABLE.write_excel("t.xlsx")
    assert both("t.xlsx")[1] == 1


def test_fractional_weights_round_as_on_one_machine(both):
    TABLE.with_columns(w=np.random.default_rng(0).random(len(TABLE))).write_csv("t.csv")
    assert both("t.csv", "--weight", "w")[1] == 1


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.csv", TABLE.write_csv() + "1,2,3,4,5,6\n" * 300, "row 122: it has 6 cells"),
        ("t.csv", TABLE.write_csv() + '1,"2\n' + "3\n" * 1500, "row 122: a quoted cell"),
        ("t.jsonl", TABLE.write_ndjson() + "\n{\n" * 1000, "row 122: invalid JSON"),
    ],
    ids=["cells", "quote", "json"],
)
def test_the_first_fault_is_named_with_its_row(both, name, text, message):
    Path(name).write_bytes(text.encode())
    assert message in both(name)[0]
