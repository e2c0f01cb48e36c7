"""Any jumble of a format's own marks is read without an error, and keeps its letters in place."""

import re

import pytest
from prose.documents import FORMATS

from likelier.checker.workspace import Workspace
from likelier.prose import choose_reader
from likelier.servers.ispell import Speller

ODD = "\n", "\n\n", "\0", "\x0c", "\u2028", "\udc80", "é", "🚀"


@pytest.mark.parametrize("name", FORMATS)
def test_any_text_gets_a_mask_with_its_letters_in_place(rounds, name):
    tokens = [*re.findall(r"\w+|\s+|[^\w\s]+", "\n\n".join(FORMATS[name])), *ODD]
    reader = choose_reader(name, "", guess=False)
    for chance in rounds(150):
        text = "".join(chance.choices(tokens, k=chance.randrange(40)))
        pairs = zip(reader.read(text).mask, text, strict=True)
        assert all(kept == original for kept, original in pairs if kept.isalpha()), text


def test_the_ispell_pipe_points_at_its_words(rounds, noise, scratch_folder):
    speller = Speller(Workspace())
    for chance in rounds(100):
        assert not [*speller.answer(chance.choice(["+", "+html", "-", "!", "%"]))]
        line = "^" + re.sub("[\r\n]", " ", noise(chance, 12))
        *replies, end = speller.answer(line)
        assert end == ""
        for fields in (reply.partition(":")[0].split() for reply in replies if reply[0] in "&#"):
            assert line[int(fields[-1]) :].startswith(fields[1]), line
