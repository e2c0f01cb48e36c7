import random

import pytest
from edits import document, edited

from likelier.prose import name_for_language, parts
from likelier.prose.markup.markdown import read_markdown
from likelier.prose.markup.markdown_cache import MarkdownParts
from likelier.prose.parts import LINE_END, PARAGRAPH_END, Memo, Splitter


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


@pytest.mark.parametrize("end", ["\n", "\n\n"])
def test_an_edit_changes_few_parts(end):
    split = Splitter(PARAGRAPH_END, LINE_END)
    text = "".join(f"This is line {n:04} of many.{end}" for n in range(5000))
    for at in range(0, 9000, 100):
        old, text = set(split(text)), text[:at] + "x" * 9 + text[at:]
        new = split(text)
        assert "".join(new) == text
        assert len(set(new) - old) < 6 and 50 < len(new) < 100


def test_a_memo_keeps_what_is_in_use_and_forgets_the_rest():
    memo, asked = Memo(), []
    work = asked.append
    for version in range(1000):
        memo.age()
        memo(work, "kept")
        memo(work, f"{version:1000}")
    memo(work, f"{998:1000}")
    assert len(asked) == 1001
    memo(work, f"{0:1000}")
    assert len(asked) == 1002


def test_languages_have_the_names_that_editors_give_them():
    endings = {
        "latex": ".tex",
        "tex": ".tex",
        "restructuredtext": ".rst",
        "shellscript": ".sh",
        "typescriptreact": ".tsx",
        "csharp": ".cs",
        "erlang": ".erl",
        "text": ".txt",
        "": ".txt",
        "vb": ".vb",
    }
    assert {name: name_for_language(name).removeprefix("untitled") for name in endings} == endings
    assert name_for_language("../a") is None
    assert name_for_language("git-commit") == "commit_editmsg"
