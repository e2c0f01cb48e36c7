import pytest

from likelier.checker import survey
from likelier.checker.pipeline import Pipeline
from likelier.checker.rules import Switches
from likelier.checker.workspace import Workspace
from likelier.errors import LikelierError


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    for n in range(12):
        text = f"# We recieve {n} letters.\ndef max_lenght_{n}(): pass\n"
        (tmp_path / f"file{n:02}.py").write_text(text)
    monkeypatch.setattr(survey, "cores", lambda: 3)
    return tmp_path


def surveyed(project, errors):
    return survey.Surveyor(Workspace(), errors.append, switches=Switches(True)).survey([project])


def test_threads_find_what_one_thread_does_in_the_same_order(project, monkeypatch):
    alone = surveyed(project, [])
    monkeypatch.setattr(survey, "BATCH", 1)
    shared = surveyed(project, []).reviews
    assert [(r.path, r.typos) for r in shared] == [(r.path, r.typos) for r in alone.reviews]
    assert [len(review.typos) for review in alone.reviews] == [2] * 12


def test_a_file_that_fails_in_a_thread_is_reported_and_the_rest_go_on(project, monkeypatch):
    def failing(self, document, reader, draft=Pipeline.draft):
        if document.path.name == "file03.py":
            raise LikelierError("No.")
        return draft(self, document, reader)

    monkeypatch.setattr(survey, "BATCH", 1)
    monkeypatch.setattr(Pipeline, "draft", failing)
    found = surveyed(project, errors := [])
    assert list(map(str, errors)) == ["No."]
    assert (found.read, len(found.reviews), found.skipped) == (11, 11, {"unreadable file": 1})


def test_a_failure_of_decoding_is_that_of_each_file_in_its_batch(project, monkeypatch):
    def failing(drafts, decode=survey.decode_drafts):
        if any(draft.document.path.name == "file03.py" for draft in drafts):
            raise LikelierError("No.")
        return decode(drafts)

    monkeypatch.setattr(survey, "BATCH", 80)  # two files
    monkeypatch.setattr(survey, "decode_drafts", failing)
    found = surveyed(project, errors := [])
    assert (len(errors), found.read, len(found.reviews)) == (2, 10, 10)
