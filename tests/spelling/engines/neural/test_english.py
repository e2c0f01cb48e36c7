"""The default English model, for real. The first run downloads it."""

import json
import pickle
import subprocess
import sys

import dask.bag
import pytest
from explained import assert_multiplies_out

from likelier import Corrector, LikelierError
from likelier.runtime import progress
from likelier.spelling.engines.neural import lines
from likelier.spelling.engines.neural.rows import WINDOW, Question, windows

MENDED = {
    "You could of told me.": "You could have told me.",
    "I want too go home.": "I want to go home.",
    "It was a peace of cake.": "It was a piece of cake.",
    "Teh resturant dosen’t open untill noon.": "The restaurant doesn’t open until noon.",
}
RIGHT = [
    "The people of Spain could, of course, make peace too.",
    "Priyanka ran `git comit` at example.org/recieve 🙂 \udcff",
    "The <mask> and </s> are only text.",
    " ",
    "",
]


@pytest.fixture(scope="module")
def neural(en):
    return en.with_neural()


def test_it_mends_real_words_and_leaves_right_ones(neural):
    assert neural.fix_many([*MENDED, None, *RIGHT]) == [*MENDED.values(), None, *RIGHT]


def test_words_beyond_a_trigram_pick_the_correction(neural):
    texts = [
        "The pilot has to land the big old plae.",
        "The waiter served steak on a big old plae.",
    ]
    assert [found[0].suggestions[0].word for found in neural.check_many(texts)] == [
        "plane",
        "plate",
    ]


def test_offsets_hold_across_lines_and_on_a_long_one(neural):
    text = (
        "Fine.\r\n\r\n  " + "The door was open. " * 40 + "It was a peace of cake.\nI want too go."
    )
    findings = neural.check(text)
    assert [(text[f.start : f.end], f.correction) for f in findings] == [
        ("peace", "piece"),
        ("too", "to"),
    ]


def test_confidence_words_dialect_and_evidence_carry_over(en):
    assert Corrector.load(confidence=1).with_neural().fix("I want too go.") == "I want too go."
    for mine in en.with_words(["Zorblat"]).with_neural(), en.with_neural().with_words(["Zorblat"]):
        assert mine.fix("Ask Zorblatt if I could of gone.") == "Ask Zorblat if I could have gone."
    assert Corrector.load("en-GB").with_neural().fix("What color is it?") == "What colour is it?"
    british = en.with_neural().adapt(["Our colour is grey.", "My neighbour likes the harbour."])
    assert british.fix("It could of been my favrite.") == "It could have been my favourite."


def test_it_pickles_small_and_runs_on_dask(neural):
    assert len(pickled := pickle.dumps(neural)) < 2000
    bag = dask.bag.from_sequence(list(MENDED), npartitions=2)
    assert pickle.loads(pickled).fix_many(bag).compute(scheduler="threads") == [*MENDED.values()]


def test_one_job_shows_one_rising_progress(neural, monkeypatch, capsys):
    for name in "QUIET_SECONDS", "LOG_SECONDS":
        monkeypatch.setattr(progress, name, 0)
    monkeypatch.setattr(lines, "CHUNK", 400)
    neural.fix_many(["The door."] * 100)
    shares = [int(line.split()[-1][:-1]) for line in capsys.readouterr().err.splitlines()]
    assert len(shares) > 2 and shares == sorted(shares) and shares[-1] == 100


def test_the_command_line_fixes_checks_and_reads_settings(likelier, write):
    assert (
        likelier("fix", "--neural", stdin="You could of won.\n").stdout == "You could have won.\n"
    )
    write("a.csv", "id,note\n1,You could of won.\n")
    fixed = likelier("fix", "--neural", "--column", "note", "a.csv")
    assert fixed.stdout == "id,note\n1,You could have won.\n"
    write("a.md", "# Title\n\nWe must protect the planet from global warning, `global warning`.\n")
    write("likelier.toml", "neural = true\n")
    (typo,) = json.loads(likelier("check", "--format", "json", "a.md").stdout)
    assert (typo["line"], typo["column"], typo["word"]) == (3, 40, "warning")
    assert likelier("check", "--no-neural", "a.md").exit_code == 0


def test_a_classic_channel_is_refused():
    with pytest.raises(LikelierError, match="needs the learned channel"):
        Corrector.load(channel="nearest").with_neural()


def test_the_plain_corrector_imports_none_of_it():
    code = (
        "import sys, likelier; likelier.fix('teh door');"
        "print([m for m in sys.modules if 'neural' in m or m in ('torch', 'transformers')])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


@pytest.mark.parametrize("positions", [range(500), range(3, 500, 7), [0, 250, 499], []])
def test_windows_ask_about_each_position_once_with_its_context(positions):
    row = tuple(range(500))
    cut = list(windows(Question(row, [(at, [at]) for at in positions]), reach=10))
    assert [w.row[at] for w in cut for at, _ in w.wanted] == list(positions)
    for window in cut:
        assert len(window.row) <= WINDOW + 21
        for _, (at,) in window.wanted:
            assert set(row[max(at - 10, 0) : at + 11]) <= set(window.row)


def test_an_explanation_holds_the_network_s_score(neural):
    assert_multiplies_out(neural, "It was a peace of cake.")
