"""Rescoring and deciding: how sure a correction must be, and what a collection adds."""

import pickle
import re
from math import log

import pytest
from spelling_data import USES

from likelier import Corrector, LikelierError
from likelier.spelling.decision import CONFIDENCE, decide
from likelier.spelling.evidence import Evidence
from likelier.spelling.lattice import Place, Reading
from likelier.spelling.rescoring.style import infer
from likelier.spelling.rescoring.usage import Usage


def place(*shares, stakes=1):
    readings = [Reading(f"w{i}", log(share), 0, 0, stakes=stakes) for i, share in enumerate(shares)]
    return Place(0, 2, readings)


@pytest.mark.parametrize(
    ("shares", "stakes", "confidence", "written"),
    [
        ((0.19, 0.81), 1, CONFIDENCE, "w1"),
        ((0.21, 0.79), 1, CONFIDENCE, None),
        ((0.05, 0.95), 2, CONFIDENCE, "w1"),  # 19 to 1 against a cost of 16
        ((0.07, 0.93), 2, CONFIDENCE, None),
        ((0.45, 0.55), 3, 0.5, "w1"),
        ((0.01, 0.44, 0.55), 1, CONFIDENCE, "w2"),  # sure that it is wrong
        ((0.01, 0.24, 0.25, 0.25, 0.25), 1, CONFIDENCE, None),  # but not of what is right
        ((1e-30, 1), 1, 1, None),
    ],
)
def test_a_correction_is_written_when_it_pays(shares, stakes, confidence, written):
    assert decide(place(*shares, stakes=stakes), confidence).correction == written


def test_a_word_that_is_probably_right_is_no_finding():
    assert decide(place(0.6, 0.4), 0.5) is None


@pytest.mark.parametrize("confidence", [0.4, 1.1, float("nan"), "0.9", True])
def test_a_bad_confidence_is_refused(confidence):
    with pytest.raises(LikelierError, match=r"from 0\.5 to 1"):
        Corrector.load(confidence=confidence)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Check your mesage", "Check your message"),
        ("speling", "spelling"),
        ("The cat sat on teh mat.", "The cat sat on the mat."),
        ("Getting Startted", "Getting Started"),
        ("Thanks, see you on tusday.", "Thanks, see you on Tuesday."),
        ("thanks, see you on tusday", "thanks, see you on tuesday"),
        ("The teachres' room is shut.", "The teachers' room is shut."),
        (
            "She said 'thanks for the flowres' and left.",
            "She said 'thanks for the flowers' and left.",
        ),
        ("Check the input/ouput pins.", "Check the input/output pins."),
        ("It is a 2-bedrom flat.", "It is a 2-bedroom flat."),
        ("That is very diﬃcullt to say.", "That is very difficult to say."),
        ("他说this is definately wrong就走了", "他说this is definitely wrong就走了"),
    ],
)
def test_plain_typos_are_fixed(en, typed, meant):
    assert en.fix(typed) == meant


@pytest.mark.parametrize(
    "text",
    [
        "Open docs/recieve in the editor.",
        "See 01-instalation for the rest.",
        "The oﬃce will ﬁnd it.",
        "Change adress to address in the form.",
        "Fix a typo: recieve",
        'The word "recieve" is often seen.',
        "It says that they recieve (sic) nothing.",
        "The hero of the story is dead.",
        "Sodium chlorite is a bleach.",
    ],
)
def test_right_words_and_mentioned_typos_stay(en, text):
    assert en.fix(text) == text


def test_other_typos_raise_the_rate_and_a_clean_document_lowers_it(en):
    def rate(text, evidence=Evidence()):  # noqa: B008
        return infer(en.lattice(text).places[0], Usage(evidence))["typo_rate"]

    clean = en.adapt(["We went to the house and had a look."] * 500)._evidence
    alone = rate("We went to the huose and had a look.")
    assert rate("We went to the huose and had a look.", clean) < alone
    assert rate("We went to the huose becuase we wnated a look.") > alone


def test_adapting_learns_terms_and_changes_no_other_corrector(en):
    rows = [use.format("brokr") for use in USES]
    adapted = en.adapt(iter([*rows, None]))
    assert en.fix(rows[0]) == "Ask the broker for it."
    assert adapted.fix_many(rows) == rows
    assert adapted.fix("Check your mesage") == "Check your message"


def test_a_pasted_row_is_no_evidence_of_a_term(en):
    rows = ["Ask the brokr for it.", "Fine.", "Ask the brokr for it.", "Good."] * 50
    assert en.adapt(rows).fix(rows[0]) == "Ask the broker for it."


def test_an_adapted_corrector_keeps_its_settings_and_pickles_small():
    rows = [use.format("brokr") for use in USES]
    adapted = Corrector.load(confidence=1).adapt(rows).with_words(["zorblat"])
    data = pickle.dumps(adapted)
    again = pickle.loads(data)
    assert len(data) < 4000 and "zorblat" in again
    assert again.check(rows[0]) == [] and again.fix("Teh door") == "Teh door"


def test_a_row_depends_on_no_other(en, texts):
    assert en.fix_many(texts[:300]) == [en.fix(text) for text in texts[:300]]
    assert en.check_many([None, *texts[:50]]) == [None, *map(en.check, texts[:50])]


def test_personal_words_keep_their_inflections_but_excuse_no_listed_typo(en):
    mine = en.with_words(["kubelet", "zorbify", "occur"])
    assert all(word in mine for word in ["kubelets", "zorbified", "zorbifying"])
    assert mine.fix("It occured twice.") == "It occurred twice."


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("en", "The color of the harbour at the Lincoln Center is my favorite."),
        ("en-GB", "The colour of the harbour at the Lincoln Center is my favourite."),
        ("en-US", "The color of the harbor at the Lincoln Center is my favorite."),
    ],
)
def test_a_dialect_fixes_the_other_but_not_in_names(model, expected):
    corrector = pickle.loads(pickle.dumps(Corrector.load(model).with_words(["zorblat"])))
    assert (
        corrector.fix("The color of the harbour at the Lincoln Center is my favrite.") == expected
    )


def test_a_typo_that_shows_its_dialect_keeps_it(en):
    text = "Our neighbour will {} the colour."
    assert en.fix(text.format("intialize")) == text.format("initialize")


@pytest.mark.parametrize("word", ["tokenisation", "deserialise", "initialiser", "discretisation"])
def test_a_british_suffix_needs_no_list(en, word):
    text = f"We think the {word} is here."
    assert en.fix(text) == Corrector.load("en-GB").fix(text) == text
    assert Corrector.load("en-US").fix(text) == text.replace(word, re.sub("is(?=[ae])", "iz", word))


def test_a_dictionary_variant_is_no_typo(en):
    assert en.fix("Use homogenous coordinates.") == "Use homogenous coordinates."


def test_a_masked_text_is_not_masked_again(en):
    text = "$ then teh door opens"
    assert not en.lattice(text).places
    assert [text[p.start : p.end] for p in en.lattice(text, masked=True).places] == ["teh"]


@pytest.mark.parametrize("gap", ["\n", ". ", " "])
def test_offsets_hold_in_a_long_masked_text(en, gap):
    text = f"We opened the door of the old house with teh key{gap}" * 3000
    found = en.judge(en.lattice(text, masked=True).places)
    assert [text[f.start : f.end] for f in found] == ["teh"] * 3000
