import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol.types import Position, Range

from likelier.servers.lsp.buffer import UNITS, Buffer

TEXTS = st.text("a\r\n🚀é\u0301\f\u2028", max_size=12)


def position(text, offset, encoding):
    *above, line = re.split("\r\n|\r|\n", text[:offset])
    codec, width = UNITS[encoding]
    return Position(len(above), len(line.encode(codec)) // width)


@pytest.mark.parametrize("encoding", UNITS)
@given(TEXTS, TEXTS, st.data())
def test_an_edit_is_a_splice(encoding, text, new, data):
    offsets = [
        at for at in range(len(text) + 1) if text[max(at - 1, 0) : at + 1] != "\r\n" or not at
    ]
    start, end = sorted(data.draw(st.sampled_from(offsets)) for _ in range(2))
    span = Range(position(text, start, encoding), position(text, end, encoding))
    edited = Buffer(encoding).edited(1, text).edited(2, new, span)
    assert edited.lines == Buffer(encoding).edited(1, text[:start] + new + text[end:]).lines


def test_a_position_past_the_end_is_at_the_end():
    buffer = Buffer("utf-16").edited(1, "ab\r\ncd")
    assert buffer.edited(2, "!", Range(Position(0, 9), Position(0, 99))).text() == "ab!\r\ncd"
    assert buffer.edited(2, "!", Range(Position(1, 1), Position(7, 0))).text() == "ab\r\nc!"
