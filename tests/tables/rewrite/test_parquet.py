"""Files from PyArrow, Polars and DuckDB, fixed and then read by all three."""

import datetime
import decimal
import sys
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from likelier.tables.rewrite import parquet, parquet_layout, thrift

ROWS = 6000


def texts(word):
    return [f"Late {word} it rained", None, "Late because it rained", "Café", ""] * (ROWS // 5)


def by_pyarrow(path, word, kind=None, **options):
    columns = {
        "until": pa.array([datetime.datetime(9999, 12, 31)] * ROWS, pa.timestamp("us")),
        "tags": pa.array([[("becuase", 1)], None] * (ROWS // 2), pa.map_(pa.string(), pa.int8())),
        "review": pa.array(texts(word), kind),
        "price": [decimal.Decimal(n) / 100 for n in range(ROWS)],
        "inner": [{"review": "becuase"}] * ROWS,
    }
    table = pa.table(columns, metadata={"source": "shop"})
    with pq.ParquetWriter(path, table.schema, **options) as writer:
        writer.write_table(table, row_group_size=2500)
        writer.add_key_value_metadata({"owner": "me"})


def by_polars(path, word, kind=pl.String):
    columns = {
        "mood": pl.Series(["becuase"] * ROWS, dtype=pl.Enum(["unused", "becuase"])),
        "review": pl.Series(texts(word), dtype=kind),
        "wait": [datetime.timedelta(n) for n in range(ROWS)],
        "pair": pl.Series([[1, 2]] * ROWS, dtype=pl.Array(pl.Int8, 2)),
    }
    pl.DataFrame(columns).write_parquet(path, row_group_size=2500, metadata={"owner": "me"})


def by_duckdb(path, word, others="n::varchar as code", options=""):
    source = pa.table({"n": range(ROWS), "review": texts(word)})
    duckdb.from_arrow(source).query(
        "source",
        f"copy (select n % 7 as day, review, {others}, n % 9 as shop from source) to '{path}' "
        f"(format parquet, row_group_size 2048, kv_metadata {{owner: 'me'}} {options})",
    )


def enum(word):
    return pl.Enum(list(dict.fromkeys(["1;a", f"Late {word} it rained", *texts(word)[2:5]])))


CODECS = {"until": "gzip", "review": "zstd", "price": "brotli"}
RARE = (
    "to_months(n) as span, '12:00:00+03'::timetz as noon, uuid '00000000000000000000000000000001'"
)
WRITERS = {
    "codecs": lambda *a: by_pyarrow(*a, compression=CODECS),
    "INT96": lambda *a: by_pyarrow(*a, flavor="spark", use_deprecated_int96_timestamps=True),
    "large": lambda *a: by_pyarrow(*a, pa.large_string(), compression="lz4", use_dictionary=False),
    "dictionary": lambda *a: by_pyarrow(*a, pa.dictionary(pa.int8(), pa.string())),
    "indexed": lambda *a: by_pyarrow(*a, write_page_index=True, write_page_checksum=True),
    "Polars": by_polars,
    "Categorical": lambda *a: by_polars(*a, pl.Categorical),
    "Enum": lambda path, word: by_polars(path, word, enum(word)),
    "DuckDB": by_duckdb,
    "DuckDB 2": lambda *a: by_duckdb(*a, options=", parquet_version v2"),
    "INTERVAL, TIMETZ": lambda *a: by_duckdb(*a, RARE),
    "VARIANT": lambda *a: by_duckdb(*a, "{'a': n}::variant as anything"),
}


def in_pyarrow(path):
    table = pq.read_table(path)
    return table.schema, table["review"].to_pylist(), table.drop_columns("review")


def in_polars(path):
    try:
        table = pl.read_parquet(path)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        return str(error)  # it lacks some of DuckDB's types
    return table.schema, table.select(pl.all().to_physical(), pl.col("review").alias("text")).drop(
        "review"
    ).rows()


def in_duckdb(path):
    table = duckdb.read_parquet(path)
    return table.types, table.select("columns(*)::varchar").fetchall()


def chunks(path):
    """Each column chunk's path, codec and bytes."""
    data, metadata = Path(path).read_bytes(), pq.read_metadata(path)
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        for chunk in map(group.column, range(group.num_columns)):
            start = chunk.dictionary_page_offset or chunk.data_page_offset
            stored = data[start : start + chunk.total_compressed_size]
            name = chunk.path_in_schema
            yield name, chunk.compression, None if name == "review" else stored


@pytest.mark.parametrize("batch", [700, parquet.BATCH_ROWS])
@pytest.mark.parametrize("writer", WRITERS)
def test_the_result_reads_as_if_it_had_been_written_right(likelier, monkeypatch, writer, batch):
    monkeypatch.setattr(parquet, "BATCH_ROWS", batch)
    WRITERS[writer]("wrong", "becuase")
    WRITERS[writer]("right", "because")
    assert likelier("fix", "wrong", "--column", "review", "-o", "fixed").exit_code == 0
    for read in (in_pyarrow, in_polars, in_duckdb):
        assert read("fixed") == read("right")
    assert writer in ("VARIANT", "INTERVAL, TIMETZ") or not isinstance(in_polars("fixed"), str)
    assert list(chunks("fixed")) == list(chunks("wrong"))
    before, after = pq.read_metadata("wrong"), pq.read_metadata("fixed")
    assert after.schema.equals(before.schema) and after.metadata[b"owner"] == b"me"
    assert writer == "Enum" or after.metadata == before.metadata
    # A filter trusts statistics and Bloom filters, so stale ones would hide rows.
    found = duckdb.read_parquet("fixed").filter("review = 'Late because it rained'")
    assert len(found.fetchall()) == 2 * ROWS // 5


@pytest.mark.parametrize("column", [0, 1])
def test_a_copy_that_does_not_read_back_replaces_nothing(likelier, monkeypatch, column):
    def install_badly(group, *rest):
        install(group, *rest)
        meta = group[parquet_layout.CHUNKS][1][column][parquet_layout.META]
        meta[parquet_layout.DICTIONARY] += 1

    install = parquet_layout._install
    monkeypatch.setattr(parquet_layout, "_install", install_badly)
    pq.write_table(pa.table({"id": [1], "review": ["becuase"]}), "data")
    before = Path("data").read_bytes()
    result = likelier("fix", "data", "--column", "review", "-w")
    assert result.exit_code == 2 and "did not read back" in result.stderr
    assert Path("data").read_bytes() == before


def test_other_columns_keep_their_bloom_filters(likelier):
    by_duckdb("data", "becuase")
    probe = "select bloom_filter_excludes from parquet_bloom_probe('data', 'shop', {})"
    assert likelier("fix", "data", "--column", "review", "-w").exit_code == 0
    assert set(duckdb.sql(probe.format(99)).fetchall()) == {(True,)}
    assert set(duckdb.sql(probe.format(8)).fetchall()) == {(False,)}


def test_categories_keep_their_order(likelier, monkeypatch):
    monkeypatch.setattr(parquet, "BATCH_ROWS", 1)
    column = pd.Categorical(["low", "becuase"], ["unused", "becuase", "low"], ordered=True)
    pd.DataFrame({"review": column}).to_parquet("data")
    assert likelier("fix", "data", "--column", "review", "-w").exit_code == 0
    expected = pd.Series(column.rename_categories({"becuase": "because"}), name="review")
    pd.testing.assert_series_equal(pd.read_parquet("data")["review"], expected)


def test_required_null_and_dotted_columns(likelier):
    fields = [pa.field("a.b", pa.string(), False), ("a", pa.struct({"b": pa.string()}))]
    schema = pa.schema([*fields, ("none", pa.null())])
    with pq.ParquetWriter("data", schema) as writer:
        writer.write_table(schema.empty_table())
        writer.write_table(pa.table([["becuase"], [{"b": "becuase"}], [None]], schema))
    assert likelier("fix", "data", "--column", "a.b", "--column", "none", "-w").exit_code == 0
    assert pq.read_table("data") == pa.table([["because"], [{"b": "becuase"}], [None]], schema)


def test_a_fixed_column_no_longer_claims_an_order(likelier):
    order = [pq.SortingColumn(at) for at in (0, 2, 1)]
    table = pa.table({"a": [1], "b": [1], "review": ["becuase"]})
    pq.write_table(table, "data", sorting_columns=order)
    assert likelier("fix", "data", "--column", "review", "-w").exit_code == 0
    group = pq.read_metadata("data").row_group(0)
    assert list(group.sorting_columns) == order[:1]
    assert group.column(2).statistics.min == group.column(2).statistics.max == "because"


def test_a_preview_numbers_rows_across_groups(likelier):
    pq.write_table(pa.table({"review": ["fine", "fine", "becuase"]}), "data", row_group_size=2)
    result = likelier("fix", "data", "--column", "review", "--diff")
    assert "data:3" in result.output and "+because" in result.output


def test_what_cannot_be_fixed_is_refused_before_writing(likelier):
    def refusal(column):
        result = likelier("fix", "data", "--column", column)
        assert (result.exit_code, result.stdout_bytes) == (2, b"")
        return result.stderr

    by_pyarrow("data", "becuase")
    assert "'price' holds decimal128(4, 2), not text" in refusal("price")
    with Path("data").open("r+b") as file:
        footer, start = parquet_layout.read_footer(file)
        footer[parquet_layout.ENCRYPTION] = {(1, thrift.TType.STRUCT): {}}
        chunk = footer[parquet_layout.GROUPS][1][0][parquet_layout.CHUNKS][1][0]
        chunk[parquet_layout.CRYPTO] = {(1, thrift.TType.STRUCT): {}}
        packed = thrift.dumps(footer)
        file.seek(start)
        file.write(packed + len(packed).to_bytes(4, "little") + b"PAR1")
    assert "['until'] are encrypted" in refusal("review")


@pytest.mark.parametrize("missing", ["pyarrow", "thrift.Thrift"])
def test_a_missing_extra_is_named(likelier, monkeypatch, missing):
    by_polars("data", "becuase")
    monkeypatch.setitem(sys.modules, missing, None)
    for module in (parquet, parquet_layout):
        monkeypatch.delitem(sys.modules, module.__name__)
    result = likelier("fix", "data", "--column", "review", "-w")
    [line] = result.stderr.splitlines()
    assert result.exit_code == 2 and line.endswith("pip install '.[parquet]'")
