import json
from math import inf, prod

import pytest
from explained import assert_multiplies_out

from likelier import Corrector

TEXT = "She is taller then me. A glass of watre, plese. Ask Jonh about the bleu one, or teh."


@pytest.mark.parametrize("channel", ["learned", "nearest", "flat"])
def test_the_factors_multiply_out(channel):
    assert_multiplies_out(Corrector.load(channel=channel), TEXT)


def test_an_adapted_corrector_is_explained_with_its_evidence(en):
    assert_multiplies_out(en.adapt(["Spigen Case", "Spigen Charger"]), "spigne chrager")


def test_the_cost_follows_the_confidence():
    for confidence, cost in [(0.5, 1), (0.9, 9), (1, inf)]:
        (found,) = Corrector.load(confidence=confidence).explain_text("A glass of watre.")
        assert found.cost == pytest.approx(cost)
        assert found.correction == (None if confidence == 1 else "water")
    timid = assert_multiplies_out(Corrector.load(confidence=0.9999999), TEXT)
    assert not all(found.correction for found in timid)


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.md", "\ufeff# Notes\r\n\r\nOur `code` is taller then me.\r\nPlese go.\r\n", []),
        ("a.csv", "id,note\n1,A glass of watre\n2,Plese go\n", ["--column", "note"]),
        ("a.txt", "Open the the door.\nIt is a unusual day.\n", []),
        ("a.py", 'fail("You did not recieve the file.")\n# A glass of watre.\n', []),
    ],
)
def test_the_command_shows_the_numbers_of_its_own_findings(likelier, write, name, content, options):
    write(name, content)
    plain = json.loads(likelier("check", name, "--format", "json", *options).stdout)
    found = json.loads(likelier("check", name, "--format", "json", "--explain", *options).stdout)
    assert len(found) == 2
    for record in found:
        readings, _, gain, loss, _ = record.pop("explanation").values()
        assert bool(record["correction"]) == (gain > loss and record.get("rule") != "identifier")
        factors = "prior", "likelihood", "context", "document"
        joints = {row["word"]: prod(map(row.get, factors)) for row in readings}
        for suggestion in record["suggestions"]:
            share = joints[suggestion["word"]] / sum(joints.values())
            assert suggestion["probability"] == pytest.approx(share, abs=1e-4)
    assert found == plain


def test_the_table_names_the_readings_and_the_decision(likelier):
    lines = likelier("check", "--explain", "-", stdin="A glass of watre.").stdout.splitlines()
    assert lines[0].startswith("-:1:12: watre -> water") and lines[2].split()[0] == "water"
    assert any("watre (as typed)" in line for line in lines) and lines[-2].endswith("so it pays.")
    assert likelier("check", "--explain", "--format", "sarif", "-", stdin="").exit_code == 2


def test_suggest_explains_several_words_in_context(likelier):
    shown = likelier("suggest", "--explain", "She is taller then me.").stdout
    assert "then (as typed)" in shown and "unknown word" not in shown


@pytest.mark.parametrize("arguments", [["a.md"], ["a.csv", "--column", "note"]])
def test_a_correction_from_the_settings_gets_no_numbers(likelier, write, arguments):
    write("likelier.toml", 'corrections = { watre = "wine" }')
    write(arguments[0], "note\nA glass of watre.\n")
    shown = likelier("check", "--explain", *arguments).stdout
    assert "wine" in shown and "in the settings" in shown and "water" not in shown
