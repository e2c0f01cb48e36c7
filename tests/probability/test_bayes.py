import json
import math
import pickle
from fractions import Fraction as F

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from likelier import LikelierError, posterior
from likelier.cli import main
from likelier.probability import diagnose

COINS = {"fair": 0.5, "bent": 0.5}
HEADS, TAILS = {"fair": 0.5, "bent": 0.9}, {"fair": 0.5, "bent": 0.1}
TEST = "--prevalence 1% --sensitivity 90% --specificity 90%"


def bayes(arguments):
    return CliRunner().invoke(main, f"bayes {arguments}")


def test_the_screening_example_gives_one_in_twelve():
    belief = posterior({"ill": 0.01, "well": 0.99}, {"ill": 0.9, "well": 0.1})
    assert belief == {"ill": 1 / 12, "well": 11 / 12}
    assert belief.evidence == 0.108
    assert diagnose(0.01, 0.9, 0.9)["condition"] == 1 / 12
    assert diagnose(F(1, 100), F(9, 10), F(9, 10))["condition"] == F(1, 12)
    assert diagnose(F(1, 100), F(9, 10), F(9, 10), positive=False)["condition"] == F(1, 892)


def test_monty_hall_takes_counts_as_the_prior_and_any_names():
    belief = posterior({1: 1, 2: 1, 3: 1}, {1: F(1, 2), 2: 1, 3: 0})
    assert belief == {1: F(1, 3), 2: F(2, 3), 3: 0}
    assert belief.evidence == F(1, 2)


shares = st.lists(st.integers(1, 1000), min_size=2, max_size=2).map(lambda p: F(*sorted(p)))


@given(st.lists(st.tuples(shares, shares, shares), min_size=1, max_size=6))
def test_every_way_of_chaining_agrees_with_the_definition(rows):
    prior, first, second = (dict(enumerate(column)) for column in zip(*rows, strict=True))
    joint = [math.prod(row) / sum(prior.values()) for row in rows]
    expected = {h: value / sum(joint) for h, value in enumerate(joint)}
    assert posterior(prior, first, second) == expected
    assert posterior(prior, iter([first, second])).evidence == sum(joint)
    assert posterior(prior, first).update(second) == expected
    rounded = posterior(posterior(prior, first), {h: float(p) for h, p in second.items()})
    assert dict(rounded) == pytest.approx(expected, rel=1e-15)
    assert all(type(value) is float for value in rounded.values())


def test_a_hypothesis_comes_back_from_below_the_smallest_float():
    belief = posterior(COINS, [{"fair": 0.001, "bent": 0.5}] * 2000)
    assert belief["fair"] == 0
    assert "e-5398" in str(belief)
    for _ in range(2000):
        belief = belief.update({"fair": 0.5, "bent": 0.001})
    assert belief == COINS


def test_long_chains_keep_their_evidence():
    belief = posterior(COINS, [HEADS, TAILS] * 3000)
    assert belief.log_evidence == pytest.approx(6001 * math.log(0.5), rel=1e-14)


def test_long_chains_of_fractions_stay_exact_and_printable():
    belief = posterior({"a": 1, "b": 1}, [{"a": F(1, 11), "b": F(10, 11)}] * 5000)
    assert belief["a"] == F(1, 10**5000 + 1)
    assert "1e-5000" in str(belief)
    assert repr(belief) == "Posterior({'a': 1e-5000, 'b': 1})"


def test_numpy_numbers_do_not_wrap_and_a_posterior_pickles():
    belief = posterior({"a": np.int64(1), "b": 1}, [{"a": np.int64(2**40), "b": 1}] * 2)
    assert pickle.loads(pickle.dumps(belief))["b"] == F(1, 2**80 + 1)


@pytest.mark.parametrize(
    ("prior", "likelihood", "cause"),
    [
        ({"a": 1, "b": 0}, {"a": 0, "b": 1}, "evidence is impossible"),
        ({"a": 1, "b": 1}, [{"a": 0, "b": 1}, {"a": 1, "b": 0}], "impossible.*observation 2"),
        ({"a": -0.1, "b": 1}, {"a": 1, "b": 1}, "prior for 'a' is negative: -0.1"),
        ({"a": 1}, {"a": -1}, "likelihood for 'a' is negative"),
        ({"a": 1, "b": 1}, {"a": 1, "c": 1}, "lacks 'b' and names 'c'"),
        ({"a": 1}, {"a": math.nan}, "finite number, not nan"),
        ({"a": "1"}, {"a": 1}, "finite number, not '1'"),
        ({"a": 0}, {"a": 1}, "Every prior is 0"),
        ({}, {}, "no hypotheses"),
        ([0.5, 0.5], [1, 1], "must map hypotheses"),
        ({"a": 1}, 0.5, "must map hypotheses"),
    ],
)
def test_bad_input_names_its_cause(prior, likelihood, cause):
    with pytest.raises(LikelierError, match=cause):
        posterior(prior, likelihood)


def test_the_table_escapes_control_characters():
    assert "\x1b" not in str(posterior({"\x1b[2J": 1}, {"\x1b[2J": 1}))


@pytest.mark.parametrize("prevalence", ["0.01", "1%", "1/100", "1e-2"])
def test_the_short_form_takes_any_notation(prevalence):
    output = bayes(TEST.replace("1%", prevalence)).stdout
    assert "0.0833333 = 1/12" in output
    assert "Out of 1,000 people, 10 have" in output
    assert "9 of the 108" in output


def test_the_short_form_handles_negative_repeated_and_rare_results():
    assert "1 of the 892 who test negative" in bayes(f"{TEST} --negative").stdout
    assert "0.45 = 9/20" in bayes(f"{TEST} --times 2").stdout
    assert "Out of 100,000 people, 1 ha" in bayes(TEST.replace("1%", "1/100,000")).stdout


@pytest.mark.parametrize(
    "arguments",
    [
        "-p a=1/4,b=3/4 -l a=0.9,b=10% -l b=0.1,a=0.9",
        "-p a=1,000 -p b=3,000 -l a=0.9 -l b=0.1 -l a=0.9 -l b=0.1",
        "-p 'a = 25%, b = 75%' -l a=0.9,b=0.1 --times 2",
    ],
)
def test_json_holds_floats_and_fractions(arguments):
    report = json.loads(bayes(f"{arguments} --json").stdout)
    assert report["posterior"] == {"a": 27 / 28, "b": 1 / 28}
    assert report["evidence"] == 0.21
    assert report["fractions"]["posterior"]["a"] == "27/28"


@pytest.mark.parametrize("times", [5000, 100_000])
def test_json_never_holds_a_false_zero(times):
    report = json.loads(bayes(f"-p a=.5,b=.5 -l a=0.1,b=0.1 --times {times} --json").stdout)
    assert report["evidence"] == f"1e-{times}"
    assert report["posterior"]["a"] == 0.5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--prevalence 1%", "Missing --sensitivity and --specificity"),
        ("-p a=1", "Missing --likelihood"),
        (TEST.replace("90%", "90"), "sensitivity must be between 0 and 1"),
        (TEST.replace("1%", "-1%"), "prevalence cannot be negative"),
        (f"{TEST} -p a=1", "Give --prior and --likelihood, or"),
        ("-p a=1 -l a=1 --negative", "Give --prior and --likelihood, or"),
        ("-p a=1,a=2 -l a=1", "names 'a' twice"),
        ("-p 0.5 -l a=1", "NAME=NUMBER"),
        ("-p a=1,b=1 -l a=1,b=1 -l a=1", "observation 2 lacks 'b'"),
        ("-p a=1 -l a=0", "impossible"),
    ],
)
def test_the_command_explains_bad_input(arguments, cause):
    result = bayes(arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.parametrize(
    "prior", ["男=60%，女=40%", "男＝６０％、女＝４０％，", "男=3／5；女=0．4"]
)
def test_full_width_punctuation_is_read_as_plain(prior):
    typed = bayes(f"-p {prior} -l 男=1，女=0.5")
    assert (typed.exit_code, typed.stdout) == (0, bayes("-p 男=60%,女=40% -l 男=1,女=0.5").stdout)
