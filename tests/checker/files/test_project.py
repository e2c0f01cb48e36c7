from likelier.checker.document import Document
from likelier.checker.files.project import Project
from likelier.io.decoding import UTF_8


def test_a_file_is_read_again_only_once_it_has_changed(tmp_path, monkeypatch):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text(name)
    project = Project(tmp_path)
    assert project.texts([]) == ["a", "b", "c"]

    read, original = [], Document.read
    monkeypatch.setattr(Document, "read", lambda p, **k: read.append(p.name) or original(p, **k))
    (tmp_path / "b.txt").write_text("bee")
    (tmp_path / "c.txt").unlink()
    (tmp_path / "d.txt").write_text("d")
    assert project.texts([]) == ["a", "bee", "d"]
    assert read == ["b.txt", "d.txt"]


def test_a_document_stands_in_for_its_file_under_any_name(tmp_path):
    (tmp_path / "a.txt").write_text("saved")
    (tmp_path / "link.txt").symlink_to("a.txt")
    assert Project(tmp_path).texts([Document(tmp_path / "link.txt", "new", UTF_8)]) == ["new"]
