import pytest
from edits import reviewed

from likelier.checker.workspace import Workspace


@pytest.mark.parametrize(
    ("name", "text", "obstacle"),
    [
        ("mail.py", "def recieve(box):\n    pass\n", "the project has this name"),
        ("mail.go", "func (b *Box) recieve() {}\n", "the project has this name"),
        ("terms.rst", "See :term:`recieve window`.\n", "the project has this name"),
        ("recieve.md", "# Mail\n", "the project has this name"),
        ("mail.py", "def send(box):\n    pass\n", None),
    ],
)
def test_a_name_in_the_project_is_reported_and_not_written(name, text, obstacle, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / name).write_text(text)
    (typo,) = reviewed(Workspace(), tmp_path / "a.md", "You will recieve a letter.\n").typos
    assert (typo.obstacle, typo.correction) == (obstacle, None if obstacle else "receive")
