"""Blocks hold whole rows, whatever the quoting, the line ends and the encoding."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likelier.io import blocks
from likelier.tables import row_blocks as scanning
from likelier.tables.detect import sniff
from likelier.tables.dialect import lines_in
from likelier.tables.row_blocks import row_blocks

# In UTF-16 the last three each hold the same byte as a line feed.
PARTS = ["x", ",", '"', '""', ',"', '",', " ", "\n", "\r\n", "\r", "Ċ", "ਊ", "\U00012800"]


@pytest.fixture(scope="module")
def divided(tmp_path_factory):
    path = tmp_path_factory.mktemp("blocks") / "table"

    def divide(text, encoding="utf-8", run=1):
        patch.setattr(blocks, "RUN_BYTES", run)
        path.write_bytes(text.encode(encoding))
        found = row_blocks(path, encoding, sniff(text, ["a"], "table"))
        texts = []
        for block in found:
            with block.open(path) as file:
                texts.append(file.read().decode(blocks.exact_name(path, encoding)))
        return found, texts

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "BLOCK_BYTES", 1)
        yield divide


@settings(max_examples=120)
@given(
    st.lists(st.sampled_from(PARTS), max_size=30).map("".join),
    st.sampled_from(["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "gb18030"]),
    st.sampled_from([1, 20]),
)
def test_blocks_have_the_rows_of_the_whole(divided, body, encoding, run):
    text = '\ufeffTitle\r\n"a","b\nc"\nx,y\n' + body
    header = sniff(text, ["a"], "table")
    found, texts = divided(text, encoding, run)
    assert "".join(texts) == text and (len(found) > 1 or not body or run > 1)
    rows, lines = [], header.lines
    for block, part in zip(found, texts, strict=True):
        assert not block.start or (block.rows, block.lines) == (header.row + len(rows), lines)
        for start, end, fields in header.dialect.rows(part, 0 if block.start else header.end):
            rows.append(fields)
            lines += lines_in(part[start:end])
    assert rows == [row for *_, row in header.dialect.rows(text, header.end)]


def test_a_cut_waits_for_the_closing_quote(divided):
    _, texts = divided('a,b\n1,"x\n2,y\n"\n3,5" disk\n4,z\n')
    assert texts == ["a,b\n", '1,"x\n2,y\n"\n', '3,5" disk\n', "4,z\n"]


def test_the_rest_is_one_block_if_a_quote_stays_open(divided, monkeypatch):
    monkeypatch.setattr(scanning, "LONGEST_WAIT", 20)
    rest = '1,"x\n' + "2,y\n" * 9 + '"\n3,z\n'
    assert divided("a,b\n" + rest)[1] == ["a,b\n", rest]


def test_an_encoding_with_shifts_is_not_divided(divided):
    assert divided("a,b\n1,한\n2,글\n", "iso2022_kr")[0] == [blocks.WHOLE]
