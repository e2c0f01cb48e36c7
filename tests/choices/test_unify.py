import random

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from likelier import LikelierError, unify
from likelier.choices.unify import neighbours
from likelier.choices.unify.groups import grouped

SLIPS = {
    "Chicago": ["Chicgao", "Chciago", "Chcago", "Chikago", "chicago ", "CHICAGO", "Chicago."],
    "New York": ["NewYork", "new  york", "New-York", "Nwe York", "new yrok"],
    "São Paulo": ["Sao Paulo", "Sao Pualo"],
    "San Francisco": ["San Fransisco"],
    "United States": ["Untied States"],
    "Zorblat Holdings, Inc.": ["Zorblat Holdings Inc", "Zorbalt Holdnigs, Inc."],
    "Ford F-150": ["ford f150", "Frod F 150", "Ｆｏｒｄ Ｆ－１５０"],
    "Москва": ["москва", "Мосвка"],
}
DISTINCT = """
Australia/Austria Nigeria/Niger Iran/Iraq Zambia/Gambia Xiangyang/Xianyang
Bank_of_Australia/Bank_of_Austria John_Smith/Jon_Smith Wang_Lin/Wang_Li
Blue_shirt/Blue_skirt female/male prednisone/prednisolone enabled/unenabled
Samsung_LCD_TV/Samsung_LED_TV iPhone_14/iPhone_15 iPhone/iPhone_5 15/1.5 5/-5 5/.5 $5/-$5
1000/1,000 12/1-2 102/10² 7/007 5/(5) 5'/5" <5/>5 5/5% RX580a/RX580b Henry_VIII/Henry_VII
Shirt_XXL/Shirt_XL Vitamin_A/Vitamin_C A/A- AB+/AB- O_negative/O_positive C/C++ C#/C++
QXZT/QXRT 山西省/陕西省 第一中学/第二中学 -/? _/__ annlee@x.org/ann.lee@x.org
"""


@pytest.mark.parametrize("meant", SLIPS)
def test_slips_join_the_common_value(meant):
    counts = dict.fromkeys(SLIPS, 500) | dict.fromkeys(SLIPS[meant], 2)
    assert unify(counts) == dict.fromkeys(SLIPS[meant], meant)


@pytest.mark.parametrize("pair", DISTINCT.split())
def test_other_values_stay_however_lopsided(pair):
    common, rare = pair.replace("_", " ").split("/")
    for times in 500, 10**6:
        assert unify({common: times, rare: 1}, confidence=0.5) == {}


def test_a_count_that_slips_would_not_give_is_a_value_of_its_own():
    assert unify({"Zorblat": 500, "Zorbalt": 10}) == {"Zorbalt": "Zorblat"}
    assert unify({"Zorblat": 500, "Zorbalt": 200}, confidence=0.5) == {}
    assert unify({"Zorblat": 500, "zorblat": 400}) == {"zorblat": "Zorblat"}


def test_a_slip_between_two_values_is_left():
    assert unify({"Zorblat": 500, "Zorblet": 500, "Zorblt": 1}) == {}


def test_the_tidiest_of_equally_common_spellings_stays():
    assert set(unify(["peru", "PERU", "Peru ", "Perú"]).values()) == {"Perú"}


def test_choices_outrank_counts():
    counts = {"Chicgao": 400, "chicago": 3, "Bostn": 1, "Austria": 1, "Denver": 90, "Denevr": 1}
    choices = ["Chicago", "Boston", "Australia"]
    assert unify(counts, choices=choices) == {
        "Bostn": "Boston",
        "Chicgao": "Chicago",
        "chicago": "Chicago",
    }
    assert unify(counts, choices=[*choices, "Chicgao", "chicago", "Bostn"]) == {}


def test_ones_own_words_are_known_names(en):
    mine = en.with_words(["Zorbalt"])
    assert unify({"Zorblat Ltd": 500, "Zorbalt Ltd": 1}, corrector=mine) == {}


@pytest.mark.parametrize(
    "form",
    [
        iter,
        pd.Series,
        pl.Series,
        lambda cells: pd.Series(cells, dtype="category"),
        lambda cells: pd.Series(cells).value_counts(),
        lambda cells: dict(pd.Series(cells).value_counts(normalize=True)),
    ],
)
def test_any_column_or_its_counts(form):
    assert unify(form(["Chicago"] * 50 + [None, "", "Chicgao"])) == {"Chicgao": "Chicago"}


def test_bad_arguments():
    assert unify([]) == unify([None, ""]) == {}
    for values in "Chicago", ["a", 1], pd.DataFrame({"a": ["b"]}):
        with pytest.raises(TypeError):
            unify(values)
    for arguments in {"values": {"a": -1}}, {"values": [], "confidence": 2}:
        with pytest.raises(LikelierError):
            unify(**arguments)


@given(st.dictionaries(st.text("zqoZ 1-é\ud800\0", max_size=8), st.sampled_from([1, 2, 900])))
def test_a_mapping_is_final_and_ignores_order(counts):
    mapping = unify(counts, confidence=0.5)
    assert set(mapping.values()) <= counts.keys() - mapping.keys()
    assert mapping == unify(dict(reversed(counts.items())), confidence=0.5)


def test_the_join_finds_every_pair_one_edit_apart(monkeypatch):
    monkeypatch.setattr(neighbours, "RIVALS", 9)
    monkeypatch.setattr(neighbours, "SHORTEST_FOR_TWO", 99)
    rng = random.Random(0)
    values = ["".join(rng.choices("abя", k=rng.randint(1, 6))) for _ in range(300)]
    groups = grouped(dict.fromkeys(values, 1), ())

    def close(pairs):
        return [(a, b) for a, b in pairs if OSA.distance(groups[a].letters, groups[b].letters) == 1]

    every = [(a, b) for a in range(len(groups)) for b in range(a)]
    assert close(neighbours.close_pairs(groups, len(groups))) == close(every)
