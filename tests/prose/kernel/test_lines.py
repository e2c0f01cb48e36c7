"""The compiled loops over comments and lines, against the same rules written as patterns."""

import random
import re

import pytest

from likelier.prose.kernel.lines import by_paragraph, gap, unplain_rows
from likelier.prose.kernel.programs import indented, prose_blocks
from likelier.prose.markup import codelike, comments

OPENER = re.compile(
    r"^[ \t]*+(?:#+[:!'|=]?|//[/!]?<?|/\*+!?|\*+(?=\s|$)|<!--|<#|\{-|\(\*+|--\[\[|--+|;+|%+|!+"
    r"|=(?:begin|end)\b|'(?= )|\"(?= )|(?i:rem)\b)",
    re.M,
)
CLOSER = re.compile(r"(?:\*/|-->|-\}|\*\)|#>)[ \t]*+$|=#", re.M)


def texts(pieces, longest=12, count=20_000):
    chance = random.Random(0)
    return ("".join(chance.choices(pieces, k=chance.randrange(longest))) for _ in range(count))


def blank(text):
    return re.sub(r"[^\t\n]", " ", text)


def test_markers_are_those_of_the_patterns():
    pieces = [
        *"#:!'|=/<*-{}()[];%\">_aé\0 \t\n\n",
        "--",
        "//",
        "[[",
        "<!--",
        "=end",
        "ReM",
        "=begin",
    ]
    for comment in texts(pieces):
        bare = OPENER.sub(lambda it: blank(it[0]), comment)
        bare = CLOSER.sub(lambda it: blank(it[0]), bare)
        text = f"one\nx\t= {comment}*/"
        assert indented(text, 8, len(text) - 2, True) == " \t  " + bare, comment
        assert indented(text, 8, len(text) - 2) == " \t  " + comment


def test_a_span_outside_its_text_is_refused():
    with pytest.raises(ValueError, match="outside"):
        indented("abc", 4, 5)


def test_comments_on_successive_lines_are_one_block_and_one_with_no_word_is_none():
    text = "#!/bin/sh\n# one\n\t# two\n\n# 1 x\n'text' # three"
    kinds = {"#": "comment", "'": "string"}
    spans = [(*it.span(), kinds[it[0][0]]) for it in re.finditer("#.*|'.*'", text)]
    found = [text[start:end] for start, end, _ in prose_blocks(text, spans)]
    assert found == ["\n# one\n\t# two", "# three"]


def test_paragraphs_are_those_of_the_pattern():
    for text in texts("ab \t\n\n\xa0"):
        pieces = re.split(r"(\n\s*\n)", text)
        masks = (gap(len(piece)) if piece.isspace() else piece.upper() for piece in pieces)
        assert by_paragraph(text, str.upper) == "".join(masks), text


def test_no_rule_has_anything_to_find_in_a_line_that_is_passed_over():
    """A new rule for code needs its sign in `codelike.SIGNS`."""
    rules = codelike._STATEMENT, codelike._HINT, codelike.PRAGMA, comments._NAMING
    words = sorted({word for rule in rules for word in re.findall("[A-Za-z]+", rule.pattern)})
    signs = [*"()[]{}<>`'\".,:;=-+*/|&%$@#\\!?_1", "\n", "\n\n", "\n    ", "\n\n     ", "\t"]
    pieces = [*words, *signs * 2, *["word", "Word", " ", " ", "word "] * 60]
    passed = 0
    for text in texts(pieces, count=50_000):
        rows = unplain_rows(text, comments._SIGNS, codelike.KEYWORDS)
        passed += bool(text.strip()) and not rows
        assert comments._read(text) == comments.CommentReader(text).read(None, comments._inline), (
            text
        )
    assert passed > 5000


def test_an_indent_is_counted_in_columns():
    def rows(text):
        return unplain_rows(text, comments._SIGNS, codelike.KEYWORDS)

    assert rows("         one\n \t two") == []
    assert rows("        one\n \t two") == [0]
