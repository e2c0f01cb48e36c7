import random

import pytest
from edits import document, edited

from likelier.prose import parts
from likelier.prose.markup.markdown import read_markdown
from likelier.prose.markup.markdown_cache import MarkdownParts


@pytest.fixture
def tiny_parts(monkeypatch):
    monkeypatch.setattr(parts, "SHORTEST", 1)
    monkeypatch.setattr(parts, "MARGIN", 30)


def essence(prose):
    mask = prose.mask
    return len(mask), len(mask.lstrip()), mask.strip(), prose.guards


def test_markdown_reads_the_same_in_parts_after_any_edit(tiny_parts):
    for seed in range(40):
        chance, reader = random.Random(seed), MarkdownParts()
        text = document(chance, "b.md", 6)
        for _ in range(20):
            text = edited(chance, edited(chance, text)).replace("\r", "")
            assert essence(reader(text)) == essence(read_markdown(text)), text


@pytest.mark.parametrize(
    "text",
    [
        "A [teh note] and[^1] more.\n\nText.\n\n> [Teh\n> Note]: /a\n\n[^1]: Its text.\n",
        "A [teh note].\n\n```\n\n[teh note]: /a\n```\n",
        "$$\n\nx teh\n\ny\n\n$$\n\nText.\n",
        "A <var> teh\n\ntext\n\nmore </var> text\n",
        "{{ a\n\nteh }} text\n",
        "```{note}\nA teh\n\nMore of it, and more, so that a cut has room.\n```\n",
        "<p>\n- teh\n# teh\n",
        "<html lang=fr>\n\nText\n\n<p lang=fr>teh</p>\n",
        "- $ ls teh\n- a\n\n- b\n",
        "][" + "a" * 197 + "\n\n]\n",
    ],
)
def test_what_joins_blocks_joins_parts(tiny_parts, text):
    text += "\nThis makes room for a cut before it.\n"
    assert essence(MarkdownParts()(text)) == essence(read_markdown(text))
