"""Cells as analysts have them: other spellings, dressed-up numbers, dates."""

import datetime as dt
import warnings
from pathlib import Path

import fastexcel
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from classifier_data import classify, refusal, rows_of

from likelier import LikelierError, NaiveBayes
from likelier.classify import UnseenValueWarning

RANDOM = np.random.default_rng(0)
AMOUNTS = RANDOM.permutation(np.arange(100, 400, 5))
LARGE = AMOUNTS > 250


@pytest.mark.parametrize(
    ("known", "asked"),
    [
        (["No", "Yes"], ["no", "YES"]),
        (["No", "Yes", "Maybe"], ["no", "yes"]),
        ([0, 1], [False, True]),
        (["FALSE", "TRUE"], [0, 1]),
        (["N", "Y"], ["no", "true"]),
        (["CA", "NY"], ["ca", "ny"]),
        (["00501", "00544"], [501, 544]),
        (["2024-01-05", "2024-03-04"], [pd.Timestamp(2024, 1, 5), dt.datetime(2024, 3, 4)]),
        (["25/01/2024", "4 Mar 2024"], [dt.date(2024, 1, 25), "2024-03-04 00:00:00"]),
    ],
)
def test_values_that_mean_the_same_are_matched(known, asked):
    model = NaiveBayes(plain=True).fit({"c": known * 9}, [*range(len(known))] * 9)
    with warnings.catch_warnings(action="error"):
        chances = model.predict_proba({"c": asked})
    np.testing.assert_array_equal(chances, model.predict_proba({"c": known[:2]}))


@pytest.mark.parametrize(
    ("known", "asked"),
    [
        (["AA", "aa"], "Aa"),
        (["2024-03-04", "2024-04-03"], "03/04/2024"),
        (["f", "m"], "0"),
        ([415, 510], 511),
    ],
)
def test_a_value_with_no_single_match_is_no_evidence_and_is_reported(known, asked):
    model = NaiveBayes().fit({"c": known * 40}, [0, 1] * 40)
    with pytest.warns(
        UnseenValueWarning, match=r"'c' has unseen values in 1 of 4 rows \(25%\)"
    ) as told:
        chances = model.predict_proba({"c": [asked, *known, None]})
    assert told[0].filename == __file__
    assert chances[0] == pytest.approx(chances[3])


def test_yes_and_no_are_counted_together_however_they_are_spelt():
    model = NaiveBayes(plain=True).fit({"c": ["No", "no", "Yes"]}, [0, 0, 1])
    model.partial_fit({"c": [False, True]}, [0, 1])
    assert model._trained().counts.tallies["c", "value"].counts.tolist() == [3, 2]


def test_a_count_past_those_seen_is_read_as_the_nearest(scratch_folder):
    calls = np.arange(120) % 6
    pl.DataFrame({"calls": calls, "y": calls > 3}).write_csv("t.csv")
    classify("train", "t.csv", "--label", "y", "-o", "m")
    result = classify("predict", "m", stdin="calls\n5\n6\n")
    _, five, six = rows_of(result)
    assert five[1:] == six[1:]
    assert "'calls' has unseen values in 1 of 2 rows (50%), such as '6'" in result.stderr


@pytest.mark.parametrize(
    ("spell", "scale"),
    [
        (lambda n: f"{n}.00 EUR", 1),
        (lambda n: f"CHF {n}", 1),
        (lambda n: f"R$ {n},00", 1),
        (lambda n: f"({n}.00)" if n % 2 else f"{n}.00-", -1),
        (lambda n: f"$({n})" if n % 2 else f"(${n})", -1),
        (lambda n: f"<{n}" if n < 150 else f"{n}+" if n > 350 else f"≥ {n}", 1),
        (lambda n: f"{n} kg", 1),
        (lambda n: f"{n} minutes" if n % 60 else f"{n // 60} h", 1),
        (lambda n: f"{n // 60}:{n % 60:02}", 60),
        (lambda n: f"{n // 60}h {n % 60}m", 60),
        (lambda n: f"PT{n // 60}H{n % 60}M", 60),
        (lambda n: f"{n // 6}:{n % 6}0" if n < 360 else f"1:{n // 6 - 60:02}:{n % 6}0", 10),
        (lambda n: dt.timedelta(hours=n), 3600),
        (lambda n: pd.Timedelta(minutes=-n), -60),
    ],
)
def test_numbers_are_read_however_they_are_dressed(spell, scale):
    cells = {"c": [spell(int(n)) for n in AMOUNTS]}
    model = NaiveBayes(plain=True).fit(cells, LARGE)
    assert model.kinds_ == {"c": "gaussian"}
    bare = {"c": AMOUNTS * float(scale)}
    np.testing.assert_allclose(model.predict_proba(cells), model.predict_proba(bare), atol=1e-6)
    assert model.score(cells, LARGE) > 0.95


def test_another_unit_is_refused_and_codes_stay_codes():
    model = NaiveBayes().fit({"c": [f"{n} kg" for n in AMOUNTS]}, LARGE)
    with pytest.raises(LikelierError, match=r"'9 lb' in column 'c' is not a number \(kg\)"):
        model.predict({"c": ["9 lb"]})
    codes = {
        "network": ["3G", "4G", "5G"] * 20,
        "seat": [f"{n % 20}{'ABC'[n % 3]}" for n in range(30)] * 2,
    }
    assert set(NaiveBayes(plain=True).fit(codes, LARGE).kinds_.values()) == {"categorical"}


def test_measurements_are_not_taken_for_identifiers():
    income = np.sort(RANDOM.lognormal(10, 0.6, 300).astype(int))
    table = {
        "income": income,
        "even": np.sort(RANDOM.integers(20_000, 200_000, 300)),
        "debt_index": RANDOM.integers(100_000, size=300),
        "risk_index": RANDOM.integers(60, size=300),
        "order": np.cumsum(RANDOM.integers(1, 4, 300)),
    }
    y = income * RANDOM.lognormal(0, 0.3, 300) > 22_000
    kinds = NaiveBayes(plain=True).fit(table, y).kinds_
    assert [*kinds.values()] == ["gaussian"] * 4 + ["ignored"]
    kinds = NaiveBayes(plain=True).fit(table, np.sort(y)).kinds_
    assert (kinds["income"], kinds["even"]) == ("gaussian", "ignored")


@pytest.mark.parametrize("days", [4, 60])
def test_dates_and_times_are_the_same_in_csv_and_xlsx(days, scratch_folder):
    dates = [dt.date(2024, 1, 1) + dt.timedelta(n % days) for n in range(60)]
    spans = [dt.timedelta(minutes=7 * int(n)) for n in AMOUNTS]
    clocks = [f"{7 * n // 60:02}:{7 * n % 60:02}:00" for n in AMOUNTS]
    pl.DataFrame({"day": dates, "took": clocks, "y": LARGE}).write_csv("t.csv")
    with xlsxwriter.Workbook("t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["day", "took", "y"])
        sheet.write_column(1, 0, dates, book.add_format({"num_format": "dd/mm/yyyy"}))
        sheet.write_column(1, 1, spans, book.add_format({"num_format": "[h]:mm:ss"}))
        sheet.write_column(1, 2, LARGE.tolist())
    for form in ("csv", "xlsx"):
        classify("train", f"t.{form}", "--label", "y", "-o", form)
        classify("predict", form, f"t.{form}", "-o", "p.xlsx")
        written = fastexcel.read_excel("p.xlsx").load_sheet(0).to_polars()
        assert written["day"].dt.date().to_list() == dates
    assert Path("csv").read_bytes() == Path("xlsx").read_bytes()
    assert NaiveBayes.load("csv").kinds_["took"] == "binned"


@pytest.mark.parametrize(
    ("labels", "refused"),
    [
        (RANDOM.normal(50, 9, 900).round(1), True),
        (RANDOM.integers(5000, size=900), True),
        (RANDOM.normal(50, 9, 3000).round(), True),
        (RANDOM.integers(77, size=900), False),
        (RANDOM.integers(1, 11, 900) / 2, False),
    ],
)
def test_a_continuous_label_is_refused(labels, refused, scratch_folder):
    pl.DataFrame({"x": np.arange(len(labels)) % 3, "y": labels}).write_csv("t.csv")
    arguments = ["train", "t.csv", "--label", "y", "--plain", "-o", "m"]
    if refused:
        assert "looks continuous" in refusal(*arguments)
    assert "Saved" in classify(*arguments, *["--kind", "y=categorical"] * refused).stderr
