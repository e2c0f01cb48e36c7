"""Code and data that pass for prose stay as they are, and the prose beside them is still fixed."""

import json
from pathlib import Path

import pytest
from edits import reviewed

from likelier.checker.workspace import Workspace
from likelier.prose import choose_reader
from likelier.prose.masks import Change, vetoed

# Model-written. In each, "definately" is the only typo that stands in prose.
LINES = (Path(__file__).parent / "data" / "code.jsonl").read_text("utf-8").splitlines()
WORKSPACE = Workspace()


@pytest.mark.parametrize("case", [*map(json.loads, LINES)], ids=lambda case: case["kind"])
def test_code_and_data_stay(case, tmp_path):
    review = reviewed(WORKSPACE, tmp_path / case["file"], case["input"])
    assert review.fixed().decode() == case["input"].replace("definately", "definitely")


@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("a.md", ":::{frobnicate}\nTEXT\n:::\n"),
        ("a.md", "{{< frobnicate >}}\nTEXT\n{{< /frobnicate >}}\n"),
        ("a.mdx", "<Frobnicate>\nTEXT\n</Frobnicate>\n"),
        ("a.tex", "\\begin{frobnicate}\nTEXT\n\\end{frobnicate}\n"),
        ("a.js", "/**\n * @frobnicate mail TEXT\n */\n"),
    ],
)
def test_in_an_unknown_block_a_sentence_is_fixed_and_a_fragment_reported(name, frame, tmp_path):
    sentence, fragment = (
        reviewed(WORKSPACE, tmp_path / name, frame.replace("TEXT", text)).typos
        for text in ("You will recieve a letter.", "you will recieve a letter")
    )
    assert [typo.correction for typo in sentence] == ["receive"]
    assert [(typo.correction, typo.obstacle) for typo in fragment] == [
        (None, "this may be code or data")
    ]


@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("a.md", ":::note\nTEXT\n:::\n"),
        ("a.md", "/// tip | Title\nTEXT\n///\n"),
        ("a.mdx", "<Frobnicate>\n<p>TEXT</p>\n</Frobnicate>\n"),
        ("a.java", "/** @return TEXT */\n"),
        ("a.sql", "CREATE FUNCTION f() AS $$\n-- TEXT\nSELECT 1;\n$$ LANGUAGE sql;\n-- TEXT\n"),
        ("a.py", 'a = f"{n:#x} {b["#"]}"\n# TEXT\n'),
    ],
)
def test_where_prose_is_known_a_fragment_is_fixed(name, frame, tmp_path):
    text = frame.replace("TEXT", "you will recieve a letter")
    fixed = reviewed(WORKSPACE, tmp_path / name, text).fixed().decode()
    assert fixed == text.replace("recieve", "receive")


@pytest.mark.parametrize(
    ("name", "text", "typed", "meant"),
    [
        ("a.go", "// Some wrods.\nfunc A() {\n\t// Ouput: a\n}\n", "Ouput", "Output"),
        ("a.md", "Some wrods.\n\nexprot default a\n", "exprot", "export"),
    ],
)
def test_a_change_that_would_turn_prose_into_code_is_refused(name, text, typed, meant):
    harmless, harmful = (
        Change(text.index(old), text.index(old) + len(old), new)
        for old, new in (("wrods", "words"), (typed, meant))
    )
    (guard,) = (g for g in choose_reader(name, text, guess=False).read(text).guards if g.veto)
    assert vetoed(guard.veto, [harmless, harmful], guard.start, guard.end) == [harmful]


def test_a_report_offers_no_correction_that_fix_would_withhold(likelier, tmp_path):
    (tmp_path / "a.js").write_text("/** @frobnicate you will recieve a letter */\n")
    (finding,) = json.loads(likelier("check", "--format", "json", str(tmp_path / "a.js")).stdout)
    assert (finding["word"], finding["correction"]) == ("recieve", None)
