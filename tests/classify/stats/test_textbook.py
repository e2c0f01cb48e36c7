"""The plain model gives the textbooks' fractions and scikit-learn's probabilities."""

from fractions import Fraction

import numpy as np
import polars as pl
import pytest
from classifier_data import EXAMPLES, mixed
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn import naive_bayes
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import OrdinalEncoder

from likelier import LikelierError, NaiveBayes
from likelier.classify.stats.moments import normals, tally_moments

# Li Hang, 统计学习方法, table 4.1.
LI_HANG = {
    "X1": [1] * 5 + [2] * 5 + [3] * 5,
    "X2": list("SMMSSSMMLLLMMLL"),
    "Y": [-1, -1, 1, 1, -1, -1, -1, 1, 1, 1, 1, 1, 1, 1, -1],
}
TRAIN, TEST = mixed(300), mixed(60, seed=1)
Y = TRAIN["label"].to_numpy()


def smoothed_prior(alpha):
    counts = np.unique(Y, return_counts=True)[1] + alpha
    return counts / counts.sum()


@pytest.mark.parametrize(("alpha", "expected"), [(0, 1 / 19), (1, 1 / 8), (None, 1 / 8)])
def test_the_marriage_example(alpha, expected):
    model = NaiveBayes(alpha, plain=True).fit(pl.read_csv(EXAMPLES / "marry.csv"), "嫁否")
    [why] = model.explain([["不帅", "不好", "矮", "不上进"]])
    assert why.probabilities["嫁"] == pytest.approx(expected, rel=1e-12)
    assert alpha != 0 or why.joint["嫁"] == pytest.approx(1 / 864, rel=1e-12)


@pytest.mark.parametrize(
    ("alpha", "expected", "joint"), [(0, 3 / 4, 1 / 15), (1, 28 / 43, 28 / 459)]
)
def test_li_hangs_example(alpha, expected, joint):
    model = NaiveBayes(alpha, plain=True).fit(LI_HANG, "Y")
    assert model.predict_proba([[2, "S"]])[0, 0] == pytest.approx(expected, rel=1e-12)
    assert model.explain([[2, "S"]])[0].joint[-1] == pytest.approx(joint, rel=1e-12)


@pytest.mark.parametrize("alpha", [1, 0.3])
@pytest.mark.parametrize("kind", ["Multinomial", "Bernoulli", "Complement"])
def test_text_agrees_with_scikit_learn(kind, alpha):
    texts = ["", "Don't PANIC,  it's £5 a_b x\tÉTÉ\n½½ e-mail", *TRAIN["note"][2:]]
    queries = ["panic été unseen", "", "a_b, ½½ mail", *TEST["note"]]
    words = CountVectorizer().fit(texts)
    peer = getattr(naive_bayes, f"{kind}NB")(alpha=alpha, class_prior=smoothed_prior(alpha))
    expected = peer.fit(words.transform(texts), Y).predict_proba(words.transform(queries))
    model = NaiveBayes(alpha, plain=True, kinds=kind).fit(texts, Y)
    np.testing.assert_allclose(model.predict_proba(queries), expected, rtol=1e-9)


def test_mixed_columns_agree_with_scikit_learns_models_multiplied():
    codes, words = OrdinalEncoder().fit(TRAIN[["colour"]]), CountVectorizer().fit(TRAIN["note"])
    even = np.full(3, 1 / 3)
    parts = [
        (naive_bayes.CategoricalNB(class_prior=even), lambda t: codes.transform(t[["colour"]])),
        (naive_bayes.MultinomialNB(class_prior=even), lambda t: words.transform(t["note"])),
        (naive_bayes.GaussianNB(priors=even, var_smoothing=0), lambda t: t[["size", "twice"]]),
    ]
    joint = sum(p.fit(x(TRAIN), Y).predict_joint_log_proba(x(TEST)) for p, x in parts)
    expected = softmax(joint + np.log(smoothed_prior(1)), axis=1)
    model = NaiveBayes(plain=True).fit(TRAIN, "label")
    np.testing.assert_allclose(model.predict_proba(TEST), expected, rtol=1e-9)


def test_alpha_zero_rules_classes_out_and_names_an_impossible_row():
    model = NaiveBayes(0, plain=True).fit([["a", "x"], ["b", "y"]], [0, 1])
    assert model.predict_proba([["a", "x"]]).tolist() == [[1, 0]]
    with pytest.raises(LikelierError, match=r"row 1: .* impossible in every class"):
        model.predict([["a", "x"], ["a", "y"]])


@settings(max_examples=60)
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=8), st.data()
)
def test_moments_are_exact_however_the_numbers_are_split(values, data):
    cut = data.draw(st.integers(0, len(values)))
    first, second = (
        tally_moments(np.array(part, dtype=float), np.zeros(len(part), dtype=np.int64))
        for part in (values[:cut], values[cut:])
    )
    [normal], _ = normals(second + first, 1)
    mean = sum(map(Fraction, values)) / len(values)
    variance = sum((Fraction(x) - mean) ** 2 for x in values) / len(values)
    assert normal.mean == float(mean)
    assert abs(Fraction(normal.deviation) ** 2 - variance) <= variance / 10**14 + Fraction(1e-320)
