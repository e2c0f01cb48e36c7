import pytest

from likelier.prose import name_for_language
from likelier.prose.parts import LINE_END, PARAGRAPH_END, Memo, Splitter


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
