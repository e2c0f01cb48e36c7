import pytest

from likelier import Corrector

EN = Corrector.load()
WORDS = [
    "appro|priate",
    "de|clared",
    "expres|sion",
    "enume|ration",
    "Com|puting",
    "lemmat|izability",
]
BREAKS = ["-", "- ", "-\n", "- \r\n  ", "\u2010", "\u2011 ", "\xad", "\xad ", "\xad\n", "¬ "]


@pytest.mark.parametrize("mark", BREAKS, ids=ascii)
def test_neither_half_of_a_broken_word_is_changed(mark):
    texts = [f"We definately saw the {word.replace('|', mark)} form." for word in WORDS]
    expected = [text.replace("definately", "definitely") for text in texts]
    assert [*map(EN.fix, texts)] == list(EN.fix_many(texts)) == expected


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("It is a comma-seperated list.", "It is a comma-separated list."),
        ("It is an enviroment-specific setting.", "It is an environment-specific setting."),
        ("Ask for pre- and post-proccessing.", "Ask for pre- and post-processing."),
    ],
)
def test_a_typo_in_a_compound_is_still_fixed(typed, meant):
    assert EN.fix(typed) == meant
