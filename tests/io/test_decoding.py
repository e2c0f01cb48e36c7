import io

import pytest

from likelier import LikelierError
from likelier.io.decoding import detect_codec, detect_encoding, encoding_name, read_text, sample


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("padding", [0, 300_000])
def test_text_is_decoded_even_if_its_only_accent_comes_late(encoding, padding):
    text = "a " * padding + "The café’s “naïve” menu costs €5.\r\n"
    data = text.encode(encoding)
    assert data.decode(detect_encoding(data)) == text


def test_chinese_empty_and_binary_data():
    assert detect_encoding("这家店的菜很好吃，送餐也很快。".encode("gb18030")) == "gb18030"
    assert b"".decode(detect_encoding(b"")) == ""
    assert detect_encoding(bytes(range(256))) is None


@pytest.mark.parametrize("valid", [1, 2341])
def test_a_stray_byte_does_not_outweigh_valid_utf_8(valid):
    data = b"It doesn\x92t open. " + "A café. ".encode() * valid
    codec = detect_codec(data)
    assert codec.name == "utf-8" and codec.can_encode("é")
    assert codec.encode(codec.decode(data)) == data
    assert "".join(read_text([data], "a.txt")).count("café") == valid


def test_only_ascii_is_written_in_a_guess_that_is_contradicted():
    legacy = "The café’s “naïve” menu is what we all came for. ".encode("cp1252")
    assert detect_codec(legacy).can_encode("é")
    for codec in (detect_codec(legacy + "é".encode()), detect_codec(b"Plain.").seeing(legacy)):
        assert codec.can_encode("e") and not codec.can_encode("é")
    assert detect_codec(legacy + "é".encode(), "cp1252").can_encode("é")


def test_binary_data_that_holds_much_utf_8_is_still_binary():
    assert (
        detect_codec(b"\xde\x12\x04\x95\0\0\0\0\x01\0\0\0" + "Привет, мир. ".encode() * 20) is None
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["red", "café’s"])
def test_a_short_text_with_colour_escapes_is_text(encoding, word):
    text = f"A \x1b[31m{word}\x1b[0m door.\n"
    assert "".join(read_text([text.encode(encoding)], "a.txt")) == text


def test_a_file_is_read_ahead_for_bytes_that_tell():
    file = io.BytesIO(b"It doesn\x92t open.\n" + b"Plain.\n" * 400_000 + "A café.\n".encode() * 2)
    assert detect_encoding(sample(file.read(100), file)) == "utf-8"
    assert file.tell() == 100


@pytest.mark.parametrize("name", ["rot13", "utf-9", "undefined", "", "a\0"])
def test_a_name_that_is_no_encoding_of_text(name):
    with pytest.raises(LikelierError, match="not an encoding"):
        encoding_name(name)


@pytest.mark.parametrize(
    ("data", "encoding"),
    [
        (b"# -*- coding: gb18030 -*-\nx = 1\n", "gb18030"),
        (b'<meta charset="GB18030"><p>plain</p>', "gb18030"),
        (b"# -*- coding: utf-8 -*-\nx = 1\n", "utf-8"),
        (b"%PDF-1.4\n1 0 obj\n", None),
        (b"ab\x01\x02\x03\x04\x05" * 9, None),
    ],
)
def test_valid_utf_8_may_still_be_something_else(data, encoding):
    assert detect_encoding(data) == encoding


def test_a_nul_marks_binary_data_but_not_padded_or_wide_text():
    assert (
        detect_encoding(b"\n\r\r\n\0\0\0`\x1a+<M\xff\xff" + "words".encode("utf-16-be") * 9) is None
    )
    assert detect_encoding("AĀ and some more words".encode("utf-16-le")) == "utf-16-le"
    assert detect_encoding(b"name\0\0\0 " + b"and some words " * 9) == "utf-8"


@pytest.mark.parametrize(("controls", "expected"), [(0, "utf-8"), (2, "utf-8"), (60, None)])
def test_a_few_control_characters_leave_a_text_one(controls, expected):
    assert detect_encoding(b"A plain line of text.\n" * 20 + b"\x01a\x02" * controls) == expected
