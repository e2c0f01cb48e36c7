"""Wrong words that are real words, and the evidence that spares right ones."""

import pytest

from likelier import Corrector
from likelier.spelling.evidence import count_uses
from likelier.spelling.kernel.uses import UseCounter
from likelier.spelling.lattice import Error, Reading
from likelier.spelling.rescoring.known import pair_of


def doubts(en, text, *others):
    """The probability that each doubtful word is wrong, in a project of these texts."""
    places, census = en.lattice(text)
    en.judge(places, count_uses(places, [text, *others])._replace(census=census))
    return {place.readings[0].word: 1 - place.posteriors()[0] for place in places}


@pytest.mark.parametrize(
    ("text", "typed", "meant"),
    [
        ("This option can be use to turn the cache off.", "use", "used"),
        ("The new parser is much faster that the old one.", "that", "than"),
        ("Each worker keeps it's own copy of the table.", "it's", "its"),
        ("The flag has no affect on older kernels.", "affect", "effect"),
        ("If the token has expired, the client will throw and error.", "and", "an"),
        ("The value must not contains a comma.", "contains", "contain"),
        ("Add the key to you configuration file.", "you", "your"),
    ],
)
def test_it_finds_real_words_and_endings(en, text, typed, meant):
    assert [(found.word, found.suggestions[0].word) for found in en.check(text)] == [(typed, meant)]


@pytest.mark.parametrize(
    "text",
    [
        "These vectors form a basis of the plane.",
        "The whale's tail rose out of the water.",
        "We bought two train tickets for Sunday.",
        "A bug in the scheduler allowed two jobs to share a slot.",
        "We asked Sam Holliday about the menu.",
        "The two streams are muxed onto one socket.",
        "The ore is rich in copper sulfates and iron hydroxides.",
        "She has no history of renal or cardiac insufficiencies.",
        "Her last check-up was 1 year ago, and the scan was 1 month later.",
        "If it were not for the cache, the build would take an hour.",
    ],
)
def test_right_words_in_rare_phrases_stay(en, text):
    assert en.fix(text) == text


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("It raises an error if the file doesn't exists.", "doesn't exist."),
        ("The value must be convert to a string first.", "be converted to"),
        ("I know. Ofcourse we will come.", "Of course we"),
        ("It holds upto ten items.", "up to ten"),
        ("She was alittle late.", "a little late"),
        ("It does'nt matter.", "doesn't matter"),
    ],
)
def test_sure_endings_and_habits_are_written(en, text, meant):
    assert meant in en.fix(text)


@pytest.mark.parametrize(
    "text", ["The prix fixe menu is cheap.", "A timelike curve stays inside the light cone."]
)
def test_loans_and_compounds_stay(en, text):
    assert en.fix(text) == text


def test_either_past_form_is_right(en):
    assert en.check("The name is spelt with two letters, as we have learnt.") == []


def test_a_phrase_that_the_project_repeats_is_meant(en):
    text = "The server reads the name form the request."
    uses = [f"Step {n} may name form the {n} way." for n in "abcdefghij"]
    assert doubts(en, text)["form"] > 0.5 > doubts(en, text, *uses)["form"]


def test_a_pasted_sentence_is_no_evidence_of_its_phrase(en):
    text = "Each worker keeps it's own copy of the table."
    assert doubts(en, text, *[text] * 20)["it's"] > 0.9


def test_phrases_are_counted_in_names_and_not_across_lines():
    counter = UseCounter(phrases={"form data", "the form data", "from data"})
    counter.count(["The form data, a formData or a FORM_DATA. A form\ndata"])
    assert counter.phrases() == {"form data": 3, "the form data": 1}


def test_one_error_is_not_mended_twice(en):
    fixed = Corrector.load(confidence=0.5).fix("All of these file is stored in the cache.")
    assert "this files" not in fixed and "file are" not in fixed


NARRATION = "The old man looked at the sea for a long time, and said nothing to the boy.\n" * 40
SPEECH = ["gineral", "sartinly", "diffrent", "partickler", "yestiddy", "famly", "somethink"]


@pytest.mark.parametrize("marks", ['""', "“”", "‘’"])
def test_odd_spellings_that_cluster_in_speech_are_dialect(en, marks):
    lines = [f"It was {word} enough for me," for word in SPEECH]
    quoted = "\n".join(f"{marks[0]}{line}{marks[1]} he said." for line in lines)
    assert doubts(en, NARRATION + "\n".join(lines))["diffrent"] > 0.9
    assert doubts(en, NARRATION + quoted)["diffrent"] < 0.5


def test_a_lone_typo_in_speech_is_no_dialect(en):
    assert doubts(en, NARRATION + '"It was diffrent enough for me," he said.')["diffrent"] > 0.9


def test_a_saved_model_keeps_the_network(en, tmp_path):
    en.with_words(["zorblat"]).save(tmp_path / "mine")
    (found,) = Corrector.load(tmp_path / "mine").check("The zorblat can be use to hum a tune.")
    assert found.suggestions[0].word == "used"


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("The parser does not supports nested lists.", "support"),
        ("This option will not changes the order.", "change"),
        ("The server doesn't accepts empty names.", "accept"),
    ],
)
def test_an_auxiliary_settles_the_ending_of_its_verb(en, text, meant):
    assert [finding.correction for finding in en.check(text)] == [meant]


def test_a_real_word_stays_if_its_rival_fits_badly_too(en):
    text = "Torque of from of axle within limits."
    assert en.fix(text) == text


def test_no_break_spaces_are_judged_as_spaces(en):
    text = "The results can be use in the next step."
    (finding,) = en.check(text)
    assert en.check(text.replace(" ", "\xa0")) == [finding]


def test_two_forms_of_one_word_are_paired_by_their_endings():
    typed, meant = Reading("Allows", 0, 0, 0), Reading("Allowed", 0, 0, 0, error=Error.TENSE)
    assert pair_of(typed, meant) == ("-s", "-ed")
