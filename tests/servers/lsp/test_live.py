import gc
import random
import re
from itertools import chain, repeat
from pathlib import Path

import pytest
from edits import document, edited

from likelier import Corrector
from likelier.checker.pipeline import Pipeline
from likelier.checker.rules import BY_SETTINGS
from likelier.checker.survey import Surveyor
from likelier.checker.workspace import Workspace
from likelier.prose import parts
from likelier.servers.lsp import finding_cache, live
from likelier.servers.lsp.concordance import Concordance
from likelier.servers.lsp.live import LiveFile, Session
from likelier.spelling import Finding
from likelier.spelling.evidence import count_uses, in_question
from likelier.spelling.lattice import Census, Lattice, Place, Reading

FORMAT_OF = {"a.txt": "a.md", "recieve.yaml": "a.yaml", "a.csv": "a.rst"}
PARAGRAPHS = [f"On day {n} we all left the garden early, as it rained.\n\n" for n in range(600)]


@pytest.fixture
def tiny_parts(monkeypatch):
    monkeypatch.setattr(parts, "SHORTEST", 20)
    monkeypatch.setattr(parts, "LONGEST", 200)
    monkeypatch.setattr(parts, "MARGIN", 30)


def checked(workspace, path):
    """What `likelier check` finds in a file."""
    survey = Surveyor(workspace, pytest.fail, switches=BY_SETTINGS).survey([path])
    return survey.reviews[0].typos


def assert_same(found, expected):
    """Sums in another order differ in their last bits."""

    def split(typos):
        exact = [
            t._replace(probability=0, suggestions=[s.word for s in t.suggestions]) for t in typos
        ]
        return exact, [p for t in typos for p in (t.probability, *(p for _, p in t.suggestions))]

    assert split(found)[0] == split(expected)[0]
    assert split(found)[1] == pytest.approx(split(expected)[1], abs=1e-9)


@pytest.mark.parametrize("settings", ["identifiers = false", "strict = true"])
@pytest.mark.parametrize(
    "name", ["b.md", "a.mdx", "a.rst", "a.html", "a.tex", "a.py", "a.rs", *FORMAT_OF]
)
def test_each_version_gets_the_findings_of_check(write, tiny_parts, name, settings, seed=0):
    chance, workspace = random.Random(f"{name}{seed}"), Workspace()
    write("likelier.toml", settings)
    write("other.md", document(chance, "a.md", 9))
    write("other.py", "contayner_a = zorblat_b = 1\n")
    file, found = LiveFile(Session(workspace), Path(name)), 0
    for _ in range(2):
        text = document(chance, FORMAT_OF.get(name, name), 14)
        for _ in range(10):
            text = edited(chance, text)
            typos = file.review(text, fixing=True).typos
            assert_same(typos, checked(workspace, write(name, text)))
            found += len(typos)
    assert found or (name, settings) == ("a.csv", "identifiers = false")


def test_a_concordance_counts_as_a_fresh_count_does(en, tiny_parts):
    chance, concordance = random.Random(1), Concordance()
    texts = {name: document(chance, name, 40) for name in ("a.md", "a.py")}
    texts["many"] = "".join(f"{'a' * n} zorblat and zorblat_{n}\n" for n in range(60))
    for step in range(40):
        name = chance.choice(list(texts))
        texts[name] = edited(chance, texts[name])
        held = texts if step % 7 else {name: texts[name]}
        concordance.update(held)
        places = en.lattice(texts["a.md"] + "\n\nThe zorblatt or zorblat form.").places
        found, expected = concordance.evidence(places), count_uses(places, held.values())
        assert found.tokens == expected.tokens
        assert found.phrases.items() >= expected.phrases.items()
        strange = in_question(places)[1]
        for word, use in expected.uses.items():
            assert found.uses[word] == (use if word in strange else (use.times, 0, 0))


def test_a_keystroke_has_only_its_paragraph_decoded(scratch_folder, monkeypatch):
    file, text = LiveFile(Session(Workspace()), Path("a.md")), "".join(PARAGRAPHS)
    assert file.review(text).typos == []
    decoded, lattice = [], Corrector.lattice
    monkeypatch.setattr(
        Corrector, "lattice", lambda c, t, **k: decoded.append(t) or lattice(c, t, **k)
    )
    (typo,) = file.review(text.replace("300 we all left the", "300 we all left teh")).typos
    assert typo.line == 601
    assert [text.strip() for text in decoded] == [PARAGRAPHS[300].strip().replace("the", "teh")]


def test_in_a_hurry_only_what_changed_is_judged(write, monkeypatch):
    monkeypatch.setattr(finding_cache, "QUICK", -1)
    line = "We keep the settings in the bukket here.\n\n"
    text = line + "".join(PARAGRAPHS)
    file = LiveFile(Session(Workspace()), Path("a.md"))
    assert [typo.word for typo in file.review(text).typos] == ["bukket"]
    names = " ".join(f"`bukket_{n}`" for n in range(40))
    text = f"{text}A glass of watre. {names}\n"
    judged, judge = [], Corrector.judge
    monkeypatch.setattr(Corrector, "judge", lambda c, p, e: judged.extend(p) or judge(c, p, e))

    hasty = file.review(text, hurried=lambda: True).typos
    assert [typo.word for typo in hasty] == ["bukket", "watre"] and not file.is_exact
    assert [place.readings[0].word for place in judged] == ["watre"]
    file.review(text, hurried=chain([False], repeat(True)).__next__)  # typing starts again
    assert len(judged) == 1 and not file.is_exact
    exact = file.review(text).typos
    assert [typo.word for typo in exact] == ["watre"] and file.is_exact
    judged.clear()
    assert file.review(text).typos == exact and not judged
    assert_same(exact, checked(Workspace(), write("a.md", text)))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_in_a_hurry_the_rules_keep_their_findings_in_other_lines(write, monkeypatch, line_end):
    monkeypatch.setattr(live, "LONG", 0)
    head = "Call `recieveData` in a hour.\n\n"
    tail = "We left the the garden with `get_adress`.\n"
    file = LiveFile(Session(Workspace()), Path("a.md"))

    def review(middle, **options):
        text = f"{head}{middle}\n\n{tail}".replace("\n", line_end)
        typos = file.review(text, **options).typos
        assert all(text[typo.start : typo.end] == typo.word for typo in typos)
        return [typo.word for typo in typos]

    before, after = ["recieve", "a"], ["the the", "adress"]
    assert review("It rained.") == before + after
    typed = "It rained on on `seperateDays`.\n\nA glass of watre."
    assert review(typed, hurried=lambda: True) == [*before, "on on", "watre", *after]
    assert not file.is_exact
    assert review(typed) == [*before, "on on", "seperate", "watre", *after] and file.is_exact
    assert review("", hurried=lambda: True) == before + after


def test_a_review_leaves_no_cycle_that_would_hold_its_text(write):
    write("other.py", "import recieveData\n")
    file = LiveFile(Session(Workspace()), Path("a.py"))
    text = "import recieveData\n# A glass of watre.\n"
    assert file.review(text, fixing=True).typos
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        for n in range(3):
            file.review(f"{text}x = {n}\n", fixing=True)
        gc.collect()
        # Other tests' threads may still be making garbage.
        assert [each for each in gc.garbage if "likelier." in str(type(each))] == []
    finally:
        gc.set_debug(0)
        gc.garbage.clear()


def test_an_editor_needs_only_the_lattice_and_the_judgement(scratch_folder):
    class Other(Corrector):
        def lattice(self, text, masked):
            readings = [Reading("在", 0, 0, 0), Reading("再", 0, 0, 0)]
            spans = (found.span() for found in re.finditer("在", text))
            return Lattice([Place(*span, readings) for span in spans], Census())

        def judge(self, places, evidence=None):
            return [Finding(p.start, p.end, "在", [], 1, p.readings[1].word) for p in places]

    workspace, text = Workspace(), "# 你好\n\n" + "我们明天在见。`在`\n\n" * 300
    other = Other.load()
    workspace.pipeline = lambda *_: Pipeline(other)
    typos = LiveFile(Session(workspace), Path("a.md")).review(text).typos
    assert [(t.line, t.column, t.correction) for t in typos] == [
        (line, 5, "再") for line in range(3, 603, 2)
    ]


def test_a_heading_is_corrected_only_once_links_have_been_looked_for(scratch_folder):
    file = LiveFile(Session(Workspace()), Path("a.md"))
    text = "# We recieve it\n\n# A glass of watre\n\nSee [this](#we-recieve-it).\n"
    assert [typo.correction for typo in file.review(text).typos] == [None, None, None]
    fixes = [typo.correction for typo in file.review(text, fixing=True).typos]
    assert fixes == [None, "water", None]  # the last is in the link itself


@pytest.mark.parametrize("is_large", [False, True])
def test_other_files_count_as_saved(write, monkeypatch, is_large):
    monkeypatch.setattr(live, "QUICK", -1 if is_large else 99)
    write(".git/HEAD", "")
    line = "We keep the settings in the contayner here.\n"
    names = "contayner_a = contayner_b = contayner_c = contayner_d = contayner_e = 1\n"
    session = Session(Workspace())
    file, other = LiveFile(session, Path("a.md")), LiveFile(session, Path("b.py"))
    alone = file.review(line).typos
    other.review(f"{names}# {line}")
    assert file.review(line).typos == alone
    write("b.py", names)
    if is_large:
        assert file.review(line, hurried=lambda: True).typos == alone
        session.rescan()
    assert file.review(line, hurried=lambda: True).typos != alone
    assert_same(file.review(line).typos, checked(Workspace(), write("a.md", line)))


def test_a_file_that_the_settings_exclude_is_left(write):
    write("likelier.toml", 'exclude = ["data/"]')
    write(".git/HEAD", "")
    session, text = Session(Workspace()), "A glass of watre.\n"
    assert LiveFile(session, Path("data/a.md")).review(text).skipped == "ignored file"
    assert LiveFile(session, Path(".git/COMMIT_EDITMSG")).review(text).typos
