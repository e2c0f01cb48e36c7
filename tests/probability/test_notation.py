from fractions import Fraction as F

import pytest

from likelier import LikelierError
from likelier.probability.notation import exactly, parse, percent, ratio, show


@pytest.mark.parametrize(
    ("texts", "value"),
    [
        (["0.01", ".01", "1%", " 1 % ", "1/100", "1E-2", "10^-2", "1/10**2"], F(1, 100)),
        (["1e9", "1,000,000,000", "1_000_000_000", "10^9", "+1e+9"], 10**9),
        (["2^64", "2**64", "18446744073709551616"], 2**64),
        (["-2^2", "-4."], -4),
    ],
)
def test_numbers_are_read_exactly(texts, value):
    assert [parse(text) for text in texts] == [value] * len(texts)


@pytest.mark.parametrize(
    "text",
    ["", ".", "nan", "0,5", "0,001", "1/0", "0^-1", "2^2^2", "1e999999999", "9^99999", "9" * 5000],
)
def test_what_is_no_number_or_too_long_is_refused(text):
    with pytest.raises(LikelierError):
        parse(text)


def test_a_float_is_read_as_it_was_typed():
    assert all(exactly(float(f"3e{i}"), "x") == 3 * F(10) ** i for i in range(-300, 300))
    assert all(exactly(2.0**i, "x") == F(2) ** i for i in range(-1000, 1000))


def test_numbers_are_shown_at_any_scale():
    values = [0, 1250, F(1, 12), F(-1, 3), 10**9, F(1, 10**9000)]
    assert [*map(show, values)] == ["0", "1,250", "0.0833333", "-0.333333", "1e9", "1e-9000"]
    assert [percent(1), percent(0.999999)] == ["100%", "over 99.99%"]
    assert ratio(F(1, 10**5000)) == "1/1" + "0" * 5000
