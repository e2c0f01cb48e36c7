import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from likelier.tables.dialect import Dialect
from likelier.tables.rewrite.text import LONGEST_ROW

# @ is the typo in the column to fix. The same typo stands in other columns, and stays.
TEXTS = [
    'id,review,note\n007,Late @ it rained,becuase\n1.50,"Late ""so @""\nit rained",\n3,,"NA"\n\n4',
    '\ufeff"review";"note"\r\n"Late @ it rained";1,5\r\n',
    'note\treview\n"Big" becuase\t"Late" @ it rained\n',
    "Café sales, becuase\n\nid|Review \n1|Late @ it rained|\n",
    'id, review\r1, "Late, @ it rained"\r',
    "review\nLate @ it rained\n",
    'review\tnote\n"Late @ it rained\tbecuase\nfine\tbecuase"\n"So" good\tbecuase\n',
    '{"Review": "becuase"}\n{"Review": "becuase", "review": "Late @ it rained"}\n',
    '{"REVIEW": "Late @ it rained"}\n{"review": "Late @ it rained", "n": ' + "9" * 5000 + "}",
    '{"n": 1.10, "x": {"review": "becuase"},"review" :"Late @ it rained \\u00e9\\/\\n"}\r\n',
    '\ufeff{"review": null}\n\n{}\n{"review": 1e999}\n{"review": "Café was late @ it rained"}',
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_every_other_byte_stays(likelier, write, text, encoding):
    wrong, right = (text.replace("@", word).encode(encoding) for word in ("becuase", "because"))
    path = write("data", wrong)
    assert likelier("fix", "--column", "review", stdin=wrong).stdout_bytes == right
    assert likelier("fix", "--column", "review", "-w", "data").exit_code == 0
    assert path.read_bytes() == right


def test_rows_cross_the_borders_of_batches(likelier, write):
    row = '1,"Late @\r\nit rained","' + "becuase,\n" * 300 + '"\r\n'
    text = "id,review,note\r\n" + row * (2 * LONGEST_ROW // len(row))
    write("a.csv", text.replace("@", "becuase"))
    result = likelier("fix", "a.csv", "--column", "review")
    assert result.stdout_bytes == text.replace("@", "because").encode()


def test_a_preview_of_two_columns(likelier, write):
    write("a.csv", "a,b,c\nfine,fine,fine\nthe goverment,becuase,not becuase\n")
    assert likelier("fix", "a.csv", "--column", "c", "--column", "a", "--diff").stdout == (
        "--- a/a.csv\n+++ b/a.csv\n@@ -1,3 +1,3 @@\n a,b,c\n fine,fine,fine\n"
        "-the goverment,becuase,not becuase\n+the government,becuase,not because\n"
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id;text\n1;becuase\n", "no column 'review'. It has 'id', 'text'."),
        ('{"text": "becuase"}\n', "no column 'review'. It has 'text'."),
        ("review,review\na,b\n", "2 columns that 'review' could mean"),
        ("id,review\n1,becuase\n2,late, again\n", "Line 3: it has 3 cells"),
        ('{"review": "becuase"}\n{"review": \n', "Line 2: invalid JSON"),
        ('[{"review": "becuase"}]', "one JSON array"),
        ("review\n" + "a" * (LONGEST_ROW + 1), "Line 2 starts a row of over"),
        ('{"Review": "a", "REVIEW": "b"}', "Line 1 has 2 columns that 'review' could mean"),
        ("", "empty"),
        (b"PAR1 cut short", "Parquet file cannot be read"),
        (b"\x1f\x8b\x08" + bytes(range(256)), "not CSV"),
    ],
    ids=range(11),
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


@pytest.mark.parametrize("form", ["csv", "ndjson", "parquet"])
def test_one_rule_finds_a_column_in_every_format(likelier, form):
    write, read = getattr(pl.DataFrame, f"write_{form}"), getattr(pl, f"read_{form}")
    write(pl.DataFrame({name: ["becuase"] for name in ("Long Review", "note", "Note")}), "data")
    result = likelier("fix", "-w", "data", "--column", "long_review", "--column", "Note")
    assert result.exit_code == 0
    assert read("data").rows() == [("because", "becuase", "because")]
    assert "could mean: ['note', 'Note']" in likelier("fix", "data", "--column", "NOTE").stderr


@pytest.mark.parametrize("text", ["review\nbecuase\n", '{"review": "becuase"}\n'])
def test_fixing_a_text_table_imports_no_dataframes(write, text):
    write("data", text)
    script = (
        "import atexit, sys; from likelier.cli import main;"
        "atexit.register(lambda: print({'numpy', 'polars', 'pyarrow'} & set(sys.modules)));"
        "main(['fix', '-w', 'data', '--column', 'review'])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
    assert "because" in Path("data").read_text()


@given(st.text('a,,"" \r\n', max_size=30), st.sets(st.integers(0, 2), min_size=1), st.booleans())
def test_the_splitter_agrees_with_reading_row_by_row(text, wanted, quoted):
    dialect, indices = Dialect(",", quoted=quoted), sorted(wanted)
    pattern = dialect.splitter(indices, 3)
    assert "".join(pattern.split(text)) == text
    assert [(*row.span(), list(row.groups()[1:-2:2])) for row in pattern.finditer(text)] == [
        (start, end, [[*fields, "", ""][index] for index in indices])
        for start, end, fields in dialect.rows(text)
    ]


@given(st.sampled_from(["a", '"a"', ' "a" ', 'a"']), st.text('a," \r\n', max_size=6))
def test_any_new_value_reads_back(field, value):
    dialect = Dialect(",")
    ((*_, fields),) = dialect.rows(f'1,{dialect.respell(field, value)},"2"\n')
    assert dialect.values(fields) == ["1", value, "2"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_row_is_numbered_by_its_first_line(likelier, write, end):
    write("a.csv", 'a,b\n"1\n2",fine\n3,Late becuase it rained'.replace("\n", end))
    assert likelier("check", "a.csv", "--column", "b").stdout.startswith("a.csv:4: b: becuase")
