"""Pygments is shown only some lines, and must still catch a first reader that is wrong."""

import re

import pytest

from likelier.prose.masks import Change, Span
from likelier.prose.source.languages import lexer_named
from likelier.prose.source.second_opinion import disputed

IDLE = "a = b(c);\n\n" * 3


@pytest.mark.parametrize(
    ("language", "marker", "opener", "closer"),
    [
        ("c", "//", 's = R"x(', ')x";'),
        ("c", "//", "#if 0", "#endif"),
        ("go", "//", "s := `", "`"),
        ("java", "//", 's = """', '""";'),
        ("python", "#", 's = f"""{\nb\n}', '"""'),
        ("rust", "//", '#[doc(\nhidden\n)]\nlet s = r#"', '"#;'),
    ],
)
def test_a_string_that_was_taken_for_a_comment_is_disputed(language, marker, opener, closer):
    comment = f"{IDLE}{marker} teh\n{IDLE}"
    text = f"{comment}{opener}\n{comment}{closer}\n{comment}"
    spans = [Span(*found.span(), "comment") for found in re.finditer(f"{marker} teh", text)]
    changes = [Change(*found.span(), "the") for found in re.finditer("teh", text)]
    assert disputed(text, lexer_named(language), spans, changes) == {changes[1]}


def test_a_word_on_a_plain_line_of_a_comment_is_agreed_to():
    text = f"{IDLE}/*\nteh end\nplain\nof teh\n*/\n{IDLE}"
    lexer, found = lexer_named("c"), re.finditer("teh", text)
    assert not disputed(text, lexer, list(lexer(text)), [Change(*f.span(), "the") for f in found])
