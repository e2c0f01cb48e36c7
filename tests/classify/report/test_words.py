"""Evidence by word, and each class's most telling words."""

import json
import random
from itertools import pairwise

import pytest
from classifier_data import classify, refusal
from matplotlib.image import imread

from likelier import NaiveBayes

pytestmark = pytest.mark.filterwarnings("ignore:Column .* has unseen values")
TEXTS = ["Don't pay 3.50 now", "win cash now now", "see you at the café", "太难吃了 see you"]
LABELS = ["spam", "spam", "ham", "ham"]


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("kind", ["multinomial", "bernoulli", "complement"])
def test_words_add_up_to_the_score_whatever_the_text(kind, plain):
    model, chance = NaiveBayes(plain=plain, kinds=kind).fit(TEXTS, LABELS), random.Random(0)
    parts = [*" ".join(TEXTS).split(), *"   \t\n’…İΣßﬁ㎏½¨😀難ガ\u0301\u0323\u200b", "x" * 150]
    texts = ["".join(chance.choices(parts, k=chance.randrange(14))) for _ in range(25)]
    for text, why in zip(texts, model.explain(texts), strict=True):
        assert why.prior + sum(item.weight for item in why.evidence) == pytest.approx(why.score)
        words = [item.weight for item in why.evidence if not item.value.startswith("(")]
        assert sum(span.weight for span in why.spans) == pytest.approx(sum(words))
        assert all(0 <= span.start < span.end <= len(text) for span in why.spans)
        assert all(a.end <= b.start for a, b in pairwise(why.spans))


def test_spans_are_the_words_as_they_were_typed():
    text = "  DON’T pay ３.５０… now, cafe\u0301 now 太难吃了"
    [why] = NaiveBayes().fit(TEXTS, LABELS).explain([text])
    typed = " ".join(text[span.start : span.end] for span in why.spans)
    assert typed == "DON’T pay ３.５０ … now , cafe\u0301 now 太 难吃 了"
    weights = {item.value: item.weight for item in why.evidence}
    assert weights.keys() == {"don't", "pay", "3.50", "...", "now", ",", "café", "太", "难吃", "了"}
    assert weights["now"] == pytest.approx(why.spans[4].weight + why.spans[7].weight)


def test_a_pair_of_words_gives_its_evidence_to_both():
    model = NaiveBayes().fit(["aa bb cc dd", "aa cc bb dd"], ["in order", "swapped"])
    [why] = model.explain(["bb cc"])
    assert why.prediction == "in order"
    assert [span.weight for span in why.spans] == pytest.approx([why.score / 2] * 2)


def test_chinese_words_are_recovered_from_the_counts():
    chance, neutral = random.Random(0), ["今天", "米饭", "的", "我们", "晚上", "了"]
    telling = {"bad": ["难吃", "垃圾", "冷冰冰"], "good": ["物美价廉", "新鲜", "赞"]}
    labels = ["bad", "good"] * 60
    texts = [
        "".join([*chance.sample(neutral, 2), chance.choice(telling[y]), *chance.sample(neutral, 2)])
        for y in labels
    ]
    found = NaiveBayes().fit(texts, labels).telling_words(3)
    assert {y: {item.value for item in items} for y, items in found.items()} == {
        y: set(words) for y, words in telling.items()
    }


def test_a_common_word_beats_one_seen_once_and_punctuation_is_left_out():
    model = NaiveBayes().fit(
        ["prize ! the"] * 4 + ["zebra the", *["hello the"] * 5], [10] * 5 + [9] * 5
    )
    found = model.telling_words(2)
    assert [*found] == [9, 10]
    assert [item.value for item in found[10]] == ["prize", "zebra"]


def test_rank_lists_and_draws_the_words(folder):
    assert "refund" in classify("rank", "model", "tickets.csv").stdout.split("telling words")[1]
    assert "message" in json.loads(classify("rank", "model", "tickets.csv", "--json").stdout)
    found = json.loads(classify("rank", "model", "--words", "--json", "--top", "3").stdout)
    expected = NaiveBayes.load("model").telling_words(3)["billing"]
    assert found["billing"] == [item._asdict() for item in expected]
    classify("rank", "model", "--plot", "words.png")
    assert imread("words.png").std() > 0.05


def test_a_model_without_text_has_no_words(folder):
    classify("train", "marry.csv", "--label", "嫁否", "-o", "m")
    assert NaiveBayes.load("m").telling_words() == {}
    assert "telling" not in classify("rank", "m", "marry.csv").stdout
    assert "no text column" in refusal("rank", "m", "--words")
