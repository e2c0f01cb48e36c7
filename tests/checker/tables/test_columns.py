import datetime
import decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from likelier.checker.tables import cells

# @ is the typo in the column to fix. The same typo stands in other columns, and stays.
TEXTS = [
    'id,review,note\n007,Late @ it rained,becuase\n1.50,"Late, ""@""\nit rained",\n3,,"NA"\n\n4',
    '\ufeff"review";"note"\r\n"Late @ it rained";1,5\r\n',
    'note\treview\n"Big" becuase\t"Late" @ it rained\n',
    "Café sales, becuase\n\nid|Review \n1|Late @ it rained|\n",
    'id, review\r1, "Late, @ it rained"\r',
    "review\nLate @ it rained\n",
    '{"n": 1.10, "x": {"review": "becuase"},"review" :"Late @ it rained \\u00e9\\/\\n"}\r\n',
    '\ufeff{"review": null}\n\n{}\n{"review": 1e999}\n{"review": "Café was late @ it rained"}',
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
@pytest.mark.parametrize("text", TEXTS)
def test_every_other_byte_stays(likelier, write, text, encoding):
    wrong, right = (text.replace("@", word).encode(encoding) for word in ("becuase", "because"))
    path = write("data", wrong)
    assert likelier("fix", "--column", "review", stdin=wrong).stdout_bytes == right
    assert likelier("fix", "--column", "review", "-w", "data").exit_code == 0
    assert path.read_bytes() == right


def test_rows_cross_the_borders_of_batches(likelier, write):
    row = '1,"Late @\r\nit rained","' + "becuase,\n" * 300 + '"\r\n'
    text = "id,review,note\r\n" + row * (2 * cells.LONGEST_ROW // len(row))
    write("a.csv", text.replace("@", "becuase"))
    result = likelier("fix", "a.csv", "--column", "review")
    assert result.stdout_bytes == text.replace("@", "because").encode()


def test_a_preview_of_two_columns(likelier, write):
    write("a.csv", "a,b,c\nfine,fine,fine\nthe goverment,becuase,not becuase\n")
    assert likelier("fix", "a.csv", "--column", "c", "--column", "a", "--diff").stdout == (
        "@@ a.csv:3: a @@\n-the goverment\n+the government\n"
        "@@ a.csv:3: c @@\n-not becuase\n+not because\n"
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id;text\n1;becuase\n", "no column 'review'. The columns are 'id', 'text'."),
        ('{"text": "becuase"}\n', "no column 'review'. The columns are 'text'."),
        ("review,review\na,b\n", "2 columns are named"),
        ("id,review\n1,becuase\n2,late, again\n", "Line 3 has 3 fields"),
        ('{"review": "becuase"}\n{"review": \n', "Line 2 is not a JSON object"),
        ('[{"review": "becuase"}]', "one JSON array"),
        ("review\n" + "a" * (cells.LONGEST_ROW + 1), "Line 2 starts a row of over"),
        ("", "empty"),
        (b"PAR1 cut short", "Parquet file cannot be read"),
        (b"PK\x03\x04\0\0", "not CSV"),
    ],
    ids=range(10),
)
def test_a_bad_table_names_the_cause_and_stays(likelier, write, content, cause):
    path = write("data", content)
    before = path.read_bytes()
    result = likelier("fix", "-w", "data", "--column", "review")
    assert (result.exit_code, path.read_bytes()) == (2, before)
    assert cause in result.stderr


@pytest.mark.parametrize("name", ["a.csv", "a.TSV", "a.jsonl", "a.txt"])
def test_a_table_is_never_fixed_as_prose(likelier, write, name):
    text = "id\treview\n1\tLate becuase it rained\n"
    path = write(name, text)
    for options in ([], ["-w"], ["--diff"]):
        result = likelier("fix", name, *options)
        assert (result.exit_code, result.stdout) == (2, "")
        assert "--column" in result.stderr
    assert likelier("fix", "-w", ".").exit_code == 0
    assert path.read_text() == text


def reviews(word, kind):
    columns = {
        "review": pa.array([f"Late {word} it rained", None, "Late because it rained"], kind),
        "note": ["becuase", "", None],
        "price": [decimal.Decimal("1.50"), None, decimal.Decimal("0.10")],
        "time": pa.array([datetime.time(9)] * 3, pa.time32("ms")),
        "tags": pa.array([[("becuase", 1)], [], None], pa.map_(pa.string(), pa.int8())),
    }
    return pa.table(columns, metadata={"source": "shop"})


@pytest.mark.parametrize(
    "kind", [pa.string(), pa.large_string(), pa.dictionary(pa.int8(), pa.string())]
)
def test_parquet_keeps_its_values_types_and_metadata(likelier, kind):
    pq.write_table(reviews("becuase", kind), "a.parquet", compression="gzip", row_group_size=2)
    assert likelier("fix", "a.parquet", "--column", "review", "-o", "b.parquet").exit_code == 0
    assert pq.read_table("b.parquet").to_pylist() == reviews("because", kind).to_pylist()
    assert pq.read_schema("b.parquet").equals(pq.read_schema("a.parquet"), check_metadata=True)
    assert pq.read_metadata("b.parquet").row_group(0).column(0).compression == "GZIP"


def test_a_parquet_column_must_hold_text(likelier):
    pq.write_table(reviews("becuase", pa.string()), "a.parquet")
    result = likelier("fix", "a.parquet", "--column", "price", "-o", "b.parquet")
    assert "holds decimal128(3, 2), not text" in result.stderr
    assert not Path("b.parquet").exists()
