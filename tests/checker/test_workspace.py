from pathlib import Path

import pytest
from edits import reviewed

from likelier.checker.survey import Surveyor
from likelier.checker.workspace import Workspace

TEXT = "We left becuase it rained. Run `git comit` now.\n"


def words(review):
    return [typo.word for typo in review.typos]


def test_an_unsaved_text_gets_the_review_of_its_file(write, capsys):
    workspace, path = Workspace(), Path("docs/a.md")
    unsaved = reviewed(workspace, path, TEXT)
    write(path, TEXT)
    assert words(unsaved) == ["becuase"]
    assert unsaved.typos == Surveyor(workspace, pytest.fail).survey([path]).reviews[0].typos
    assert reviewed(workspace, Path("a.csv"), TEXT).skipped == "table"
    assert capsys.readouterr() == ("", "")


def test_the_project_is_evidence_but_the_saved_file_is_not(write):
    line = "# We keep the settings in the contayner here.\n"
    names = "contayner_a = contayner_b = contayner_c = contayner_d = contayner_e = 1\n"
    write(".git/HEAD", "")
    write("a.py", names)
    replacing, beside = (reviewed(Workspace(), Path(name), line) for name in ("a.py", "b.py"))
    assert words(replacing) == ["contayner"]
    assert 1 - beside.typos[0].probability > 3 * (1 - replacing.typos[0].probability)


def test_a_live_workspace_follows_settings_and_words(write):
    workspace, path = Workspace(), Path("a.md")
    assert workspace.corrector(path) is workspace.corrector(path)
    write("pyproject.toml", '[tool.likelier]\nwords = ["becuase"]\n')
    assert words(reviewed(workspace, path, TEXT)) == []
    write("pyproject.toml", "[tool.likelier]\n")
    assert workspace.accept("zorblat", path) == Path(".likelier-words.txt").resolve()
    assert words(reviewed(workspace, path, TEXT)) == ["becuase"]
    workspace.accept("becuase", path)
    assert words(reviewed(workspace, path, TEXT)) == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", "<p>$ ls</p><p>We left becuase it rained.</p>"),
        ("a.md", "We all left the garden early on that day becuase it\nrained likelier:ignore\n"),
    ],
)
def test_a_mark_silences_no_more_than_its_own_line(scratch_folder, name, text):
    assert words(reviewed(Workspace(), Path(name), text)) == ["becuase"]


def test_typos_keep_their_places_after_long_stretches_of_code(tmp_path):
    code = "x = 1\n" * 30
    text = f"# Open teh door.\n{code}# A peice of cake.\n{code * 3}y = 2  # Send the mesage.\n"
    typos = reviewed(Workspace(), tmp_path / "a.py", text).typos
    words = "teh", "peice", "mesage"
    assert [(typo.word, typo.start) for typo in typos] == [(w, text.index(w)) for w in words]
