"""What `fix` and `check` change in running text, and what they leave."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import likelier

CASES = Path(__file__).with_name("data") / "cases.jsonl"


@pytest.mark.parametrize(
    "case",
    [json.loads(line) for line in CASES.read_text("utf-8").splitlines()],
    ids=lambda case: case["kind"],
)
def test_cases(en, case):
    assert en.fix(case["text"]) == case["expected"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Teh resturant dosen't open untill noon.", "The restaurant doesn't open until noon."),
        ("teh dorr is opne adn teh hous is emtpy", "the door is open and the house is empty"),
        ("I like it alot.", "I like it a lot."),
        ("She is taller then me.", "She is taller than me."),
        ("I think their is a problem.", "I think there is a problem."),
        ("Sorry, I cant come.", "Sorry, I can't come."),
        ("I think its going to rain.", "I think it's going to rain."),
        ("She teached us French.", "She taught us French."),
        ("a peice of cake", "a piece of cake"),
        ("war and peice", "war and peace"),
        ("It’s late and she doesnt care.", "It’s late and she doesn’t care."),
        ("PLEASE RECIEVE THIS MESSAGE", "PLEASE RECEIVE THIS MESSAGE"),
        ("The goverment's plan failed.", "The government's plan failed."),
        ("a well-documanted fact", "a well-documented fact"),
        ("```\nteh code\n```\nteh end", "```\nteh code\n```\nthe end"),
        ("<pre>\nteh code\n</pre> teh end", "<pre>\nteh code\n</pre> the end"),
        ("See teh\0 and teh door", "See teh\0 and the door"),
    ],
)
def test_fixes(typed, meant):
    assert likelier.fix(typed) == meant


@pytest.mark.parametrize(
    "text",
    [
        "Je ne sais pas pourquoi les enfants sont partis avant la fin du spectacle.",
        "Wir haben gestern einen langen Spaziergang durch den Wald gemacht.",
        "El gobierno anunció nuevas medidas para reducir la contaminación.",
        "Run `git comit --amend now` and wait.",
        '<a title="teh adress" href="x">link</a>',
        "It was a very impor-\ntant day for the inter-\r\nnational team.",
        "The dict is unhashable, so the coroutines use strftime and a bytearray.",
        "They travelled ten kilometres and realised that the colour was grey.",
        "We pre-screened them on Thu, 11 May, in Sao Paulo.",
        "'Tis the season, and we're goin' home.",
        "We have brunch Monday thru Friday.",
        "Its modular design is sound.",
        "Thanks, Dr Wich and J. Teh.",
        "caf\udce9 au lait",
        "",
        "a" * 1_000_000,
        "\ud800\0\udfff",
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_leaves_alone(en, text):
    assert en.fix(text) == text


def test_findings(en):
    text = "Fine.\nShe drank a glass of watre."
    (finding,) = en.check(text)
    assert text[finding.start : finding.end] == finding.word == "watre"
    assert finding.correction == finding.suggestions[0].word == "water"
    assert 0.9 < finding.suggestions[0].probability <= finding.probability <= 1


def test_personal_words_are_accepted_and_suggested(en):
    mine = en.with_words(["Untill", "zorblaxian", "scikit-lern"])
    assert mine.fix("Wait untill the zorblaxain lands.") == "Wait untill the zorblaxian lands."
    assert "scikit-lern" in mine
    assert en.fix("Wait untill noon.") == "Wait until noon."


def test_classic_channels_fix_text():
    assert likelier.Corrector.load("en", "nearest").fix("See you lates!") == "See you later!"


fragments = st.sampled_from(
    [
        "teh",
        "Recieve",
        "alot",
        "dont",
        "door",
        "\r\n",
        "```",
        "<b>",
        "<pre>",
        "</pre>",
        "](",
        *"    \n`.'’-)é\0\ud800😀1_",
    ]
)
texts = st.text(st.characters()) | st.lists(fragments, max_size=60).map("".join)


@given(texts)
def test_only_words_change(text):
    def skeleton(text):
        return re.sub(r"[A-Za-z'’ ]", "", text)

    assert skeleton(likelier.fix(text)) == skeleton(text)


@given(texts)
def test_every_way_of_fixing_agrees(en, text):
    fixed = text
    for finding in reversed(en.check(text)):
        assert text[finding.start : finding.end] == finding.word
        fixed = fixed[: finding.start] + (finding.correction or finding.word) + fixed[finding.end :]
    assert fixed == en.fix(text) == en.fix_many([text, "teh"])[0] == "".join(en.fix_stream(text))
