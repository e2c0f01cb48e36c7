"""`fix` mends a stray or misplaced space where it is sure."""

import pytest

from likelier import Corrector


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("I wan tto go hom e", "I want to go home"),
        ("It happened be cause of you.", "It happened because of you."),
        ("We need more infor mation.", "We need more information."),
        ("Infor mation is all we need.", "Information is all we need."),
        ("WE NEED MORE INFOR MATION NOW", "WE NEED MORE INFORMATION NOW"),
        ("I do n’t know.", "I don’t know."),
        ("We met ther e last week.", "We met there last week."),
        ("It is the end o f the story.", "It is the end of the story."),
        ("We walked in stead of driving.", "We walked instead of driving."),
        ("They built the shed them selves.", "They built the shed themselves."),
        ("It snowed through out the day.", "It snowed throughout the day."),
        # A slip in each word would give these too, which is no reason for doubt.
        ("It hasb een a long time.", "It has been a long time."),
        ("This paperd escribes a method.", "This paper describes a method."),
        # The network would blame the letters.
        ("The parcel was no tfound at the depot.", "The parcel was not found at the depot."),
        ("The tenants ca nbe reached by phone.", "The tenants can be reached by phone."),
        ("Those cables arenot needed any more.", "Those cables are not needed any more."),
    ],
)
def test_mends(en, typed, meant):
    assert en.fix(typed) == meant


@pytest.mark.parametrize(
    "text",
    [
        "Any one of them may be the cause.",
        "Every day he came in to work.",
        "There are some times when you have to wait.",
        "The people I work with in London are kind.",
        "A request with no body is valid.",
        "See what the std lib gives us.",
        "Work in the lab or at home.",
        "Find the element s in the set, and the point o on the line.",
        "Plot it on the y-axis, not the x-axis.",
        "Let a b and c be the sides.",
        "It happened be  cause of you.",
        "We need more `infor mation`.",
        'He wrote "infor mation" [sic].',
    ],
)
def test_leaves(en, text):
    assert en.fix(text) == text


def test_a_pair_is_one_finding(en):
    (finding,) = en.check("I wan tto go.")
    assert (finding.start, finding.end, finding.word) == (2, 9, "wan tto")
    assert finding.correction == "want to"


def test_a_personal_word_keeps_its_space(en):
    assert en.with_words(["infor"]).fix("Ask the infor mation desk.").startswith("Ask the infor ")


def test_confidence_applies():
    assert Corrector.load(confidence=1).fix("I wan tto go.") == "I wan tto go."


def test_no_oath_is_joined(en):
    assert "fucking" not in en.fix("It is a fuc king mess.")
