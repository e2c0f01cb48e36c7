import pickle
import random
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from likelier import Corrector, LikelierError
from likelier.spelling.training.assembly import assemble
from likelier.spelling.training.disassembly import disassemble

TOY = [
    "The quick brown fox jumps over the lazy dog.",
    "Spelling is hard, but the dog can learn spelling.",
    "A cat sat on the mat.",
]
RUNBOOK = Path(__file__).parents[3] / "examples" / "runbook.txt"


def shuffled(counts):
    words = [word for word, count in counts.items() for _ in range(count)]
    random.Random(1).shuffle(words)
    return [" ".join(words[at : at + 10]) for at in range(0, len(words), 10)]


def saved(corrector, path):
    corrector.save(path)
    return path.read_bytes()


def test_a_three_word_corpus_keeps_all_its_words():
    assert Corrector.train(["the", "tha", "the"]).correct_many(["tha", "tae"]) == ["tha", "the"]
    flat = Corrector.train(["the", "tha", "the"], channel="flat")
    assert flat.correct_many(["tae", "tha"]) == ["the", "the"]


def test_a_toy_corpus_corrects_the_obvious_and_is_modest_about_the_rest():
    corrector = Corrector.train(TOY)
    typos = ["quikc", "speling", "teh", "lazzy", "cst", "elephant"]
    assert corrector.correct_many(typos) == ["quick", "spelling", "the", "lazy", "cat", "elephant"]
    assert corrector.fix("The quikc brwon fox.") == "The quick brown fox."
    assert corrector.check("The house is big and the elephant can run.") == []


def test_the_share_of_new_words_is_that_of_words_seen_once():
    corrector = Corrector.train(["one two two six six six six six six six"])
    assert corrector._model.settings["novel_share"] == pytest.approx(1 / 10)


@pytest.mark.parametrize(
    ("text", "typos", "words"),
    [
        (
            "Die Straße ist groß. Der Ba\u0308r läuft über die Straße.",
            ["Strase", "strasse", "Bar", "lauft", "GROSS"],
            ["Straße", "straße", "Bär", "läuft", "GROSS"],
        ),
        (
            "Ёжик живёт в лесу. Собака бежит.",
            ["сабака", "Бжит", "ёжк"],
            ["собака", "Бежит", "ёжик"],
        ),
        ("İstanbul büyük bir şehir.", ["istanbl", "buyuk"], ["istanbul", "büyük"]),
        ("Η γάτα κοιμάται στον ήλιο.", ["γατα", "κομάται"], ["γάτα", "κοιμάται"]),
    ],
    ids=["de", "ru", "tr", "el"],
)
def test_the_alphabet_comes_from_the_corpus(text, typos, words):
    corrector = Corrector.train([text])
    assert corrector.correct_many(typos) == words
    assert corrector.fix(text) == text


def test_a_word_is_known_however_it_is_written():
    corrector = Corrector.train(["İstanbul ılık. Der Bär."])
    assert "İstanbul" in corrector and "Ba\u0308r" in corrector


def test_russian_may_be_written_with_or_without_dots():
    corrector = Corrector.train(["Ёжик живёт в лесу, где еще темно."] * 3)
    assert corrector.check("Ежик живет в лесу, где ещё темно.") == []


def test_rare_typos_in_a_large_corpus_do_not_become_words():
    common = dict.fromkeys(["the", "because", "people", "receive", "letters", "from", "them"], 3000)
    rare = {"teh": 3, "becuase": 1, "peple": 2, "zebra": 1, "theme": 40}
    corrector = Corrector.train(shuffled(common | rare))
    assert corrector.correct_many(rare) == ["the", "because", "people", "zebra", "theme"]
    assert corrector.fix("letters from teh peple") == "letters from the people"


@pytest.mark.parametrize(
    ("stems", "endings", "typo"),
    [
        ("klein schön bunt warm kalt jung neu reich weich dünn", "e en er es em", "klenie"),
        ("книг ламп школ карт машин комнат газет рыб стен лип", "а у е ой ами ах", "кнгиа"),
    ],
    ids=["de", "ru"],
)
def test_rare_and_unseen_inflections_are_left_alone(stems, endings, typo):
    forms = [stem + ending for stem, ending in product(stems.split(), endings.split())]
    common, rare, unseen = forms[0], forms[1], forms[-1]
    counts = dict.fromkeys(forms[:-1], 30) | {common: 300, rare: 1, typo: 1}
    corrector = Corrector.train(shuffled(counts))
    assert rare in corrector
    assert corrector.check(f"{common} {rare} {unseen}") == []
    assert corrector.correct(typo) == common


def test_context_chooses_between_words():
    corrector = Corrector.train(["The black kitten sat down.", "A woollen mitten fell."] * 20)
    assert corrector.fix("black itten, woollen itten") == "black kitten, woollen mitten"


def test_pairs_teach_the_channel():
    words = ["bat bit"]
    for letter, word in ("a", "bat"), ("i", "bit"):
        pairs = [(f"{c}x{d}", c + letter + d) for c, d in product("cfhmps", "dgnt")]
        assert Corrector.train(words, pairs=pairs).correct("bxt") == word


@pytest.mark.parametrize("pairs", [[("nite", "night")], {"Nite": "night"}, {"nite": ["night"]}])
def test_a_listed_typo_is_not_learned(pairs):
    corrector = Corrector.train(["good night, good nite, one night, a note"], pairs=pairs)
    assert corrector.correct("nite") == "night"


def test_the_words_of_a_list_are_trusted():
    corrector = Corrector.train(frequencies={"the": 10**9, "teh": 1, "later": 500, "latex": 5})
    assert corrector.correct_many(["teh", "latev"]) == ["teh", "later"]


def test_a_small_corpus_is_not_drowned_by_a_huge_list():
    counts = {"cart": 10**6, "the": 10**12}
    assert Corrector.train(["the card"], frequencies=counts).correct("carx") == "card"


@pytest.mark.parametrize("kind", [iter, pd.Series, pl.Series])
def test_any_iterable_will_do_and_missing_values_are_skipped(kind, tmp_path):
    model = saved(Corrector.train(kind([*TOY, None])), tmp_path / "a")
    assert model == saved(Corrector.train(np.array(TOY[::-1])), tmp_path / "b")


def test_paths_are_read_and_the_model_travels(tmp_path):
    (tmp_path / "toy.txt").write_text("\n".join(TOY))
    for texts in tmp_path, [tmp_path / "toy.txt"]:
        assert pickle.loads(pickle.dumps(Corrector.train(texts))).correct("lazzy") == "lazy"


def test_correctors_that_travel_apart_share_their_model():
    toy, other = Corrector.train(TOY), Corrector.train(["another text"])
    a, b, c = (pickle.loads(pickle.dumps(each)) for each in (toy, toy.adapt(TOY), other))
    assert a._model is b._model is not c._model


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"texts": "one text"}, TypeError, "Put it in a list"),
        ({"texts": [b"bytes"]}, TypeError, "Item 0 is bytes"),
        ({"texts": {"the": 3}}, TypeError, "frequencies="),
        ({"texts": pd.DataFrame({"text": TOY})}, TypeError, "columns"),
        ({"texts": pl.DataFrame({"text": TOY})}, TypeError, "columns"),
        ({"texts": ["", "12 34"]}, LikelierError, "no words to learn from"),
        ({"texts": iter(lambda: 1 / 0, 0), "channel": "odd"}, LikelierError, "Unknown channel"),
        ({"texts": TOY, "pairs": [("teh",)]}, TypeError, "pair of a typo and a word"),
        ({"frequencies": {"the": -1}}, LikelierError, "maps 'the' to -1"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        Corrector.train(**arguments)


def test_a_model_taken_apart_goes_back_together():
    model = Corrector.train(TOY * 3, pairs=[("teh", "the")])._model
    again = assemble(*disassemble(model))
    for name in "letters", "edits", "capitals", "bigrams", "trigrams", "rivals", "quadgrams":
        assert again.arrays[name] == model.arrays[name], name
    assert again.arrays["priors"].tolist() == pytest.approx(model.arrays["priors"].tolist())


def test_a_base_keeps_its_words_and_may_gain_letters(tmp_path):
    Corrector.train(TOY).with_words(["kubectl"]).save(tmp_path / "base")
    corrector = Corrector.train(["The smörgåsbord is here."] * 50, base=tmp_path / "base")
    assert corrector.correct_many(["lazzy", "kubctl", "smörgsåbord"]) == [
        "lazy",
        "kubectl",
        "smörgåsbord",
    ]


def test_english_learns_a_domains_terms_but_not_its_typos_and_loses_nothing(likelier):
    """One test, with the example of docs/training.md, since this is the slowest build."""
    more = "We get it from helmfile over grpc, and teh rest follows."
    assert (
        likelier("train", str(RUNBOOK), "-", "--base", "en", "-o", "m", stdin=more).exit_code == 0
    )
    adapted = Corrector.load("m")
    fixed = adapted.fix("Run kubctl to recieve the deploymnet.")
    assert fixed == "Run kubectl to receive the deployment."
    assert all(word in adapted for word in ["kubectl", "kubelet", "etcd", "grpc", "helmfile"])
    typos = ["recieve", "teh", "deploymnet", "kubctl"]
    assert adapted.correct_many(typos) == ["receive", "the", "deployment", "kubectl"]
    assert adapted.correct_many(["fonetik", "enuf", "alot"]) == ["phonetic", "enough", "a lot"]
    assert adapted.fix("This is better then that.") == "This is better than that."
    assert adapted.check("Nous avons une maison dans la ville avec les enfants.") == []
