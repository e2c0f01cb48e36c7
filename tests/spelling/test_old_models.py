"""Every release must open the spelling models that earlier ones saved. Never make these anew.

Format 1 was trained on six short sentences, with their words' sounds and three listed typos.
Format 2 is that model, saved again. data/old-answers.txt is what release 0.2.0 answers with either.
"""

import json
import zlib
from pathlib import Path

import pytest
from dictionary_fixtures import install  # noqa: F401

from likelier import Corrector
from likelier.io import storage
from likelier.spelling.language import ENGLISH
from likelier.spelling.model import weight_files
from likelier.spelling.model.weights import Weights

FORMAT_1 = Path(__file__).parent.parent / "fixtures" / "spelling-format-1.likelier"
RECORDED = Path(__file__).with_name("data") / "old-answers.txt"
TEXTS = [
    "I ate a peice of cake on teh door, becuase the cat sat.",
    "War and piece. The cta sat on the matt, and the dgo ate.",
    "the hat sta",
    "Iateapieceofcake.Th e cat sa ton the doormat catsat zorq",
]


@pytest.fixture(scope="module", params=[1, 2])
def tiny(request):
    return Corrector.load(FORMAT_1.with_stem(f"spelling-format-{request.param}"))


def readings(corrector, word):
    return [suggestion.word for suggestion in corrector.suggest(word) if suggestion.word != word]


def test_words(tiny):
    assert all(word in tiny for word in ["because", "café", "don't", "Paris"])
    assert not any(word in tiny for word in ["doors", "teh", "dog"])  # seen, listed, and neither


def test_frequencies():
    assert Corrector.load(FORMAT_1, "nearest").correct_many(["xat", "dor"]) == ["sat", "door"]


def test_personal_words(tiny):
    assert "zorblat" in tiny and readings(tiny, "kubeclt")[0] == "kubectl"


def test_listed_typos(tiny):
    assert readings(tiny, "cuz")[0] == "because" and readings(tiny, "alot")[0] == "a lot"


def test_sounds(tiny):
    model = tiny._model
    by_sound = {
        word: model.channel.costs("no", model.lexicon, model.lexicon.number(word))[1]
        for word in ["on", "of", "lot", "know"]
    }
    assert min(by_sound, key=by_sound.get) == "know"


def test_context(tiny):
    def best(text):
        return tiny.check(text)[0].suggestions[0].word

    assert best("I ate a peice of cake.") == "piece" and best("War and peice.") == "peace"


def test_nothing_is_lost_in_saving_it_again(tiny, tmp_path):
    tiny.save(tmp_path / "again")
    again = Corrector.load(tmp_path / "again")._model
    assert json.dumps(again.settings, sort_keys=True) == json.dumps(
        tiny._model.settings, sort_keys=True
    )
    assert again.arrays == tiny._model.arrays
    assert len(again.arrays) == 35 and all(again.arrays.values())


def test_it_gains_the_rules_that_it_was_read_by():
    tiny = Corrector.load(FORMAT_1)
    assert storage.load(FORMAT_1, "spelling").format == 1
    assert tiny._model.language == ENGLISH


def test_it_can_be_adapted(tiny):
    adapted = Corrector.train(["the dog sat"] * 20, base=tiny)
    assert all(word in adapted for word in ["dog", "café", "kubectl"])


def answers(corrector):
    """Something of each group of weights, with its probabilities."""

    def rounded(suggestions):
        return " ".join(f"{word} {probability:.4f}" for word, probability in suggestions)

    searcher = corrector.adapt(["cake door", "piece of cake", "the door mat"] * 5)
    findings = [f for text in TEXTS for f in corrector.check(text)]
    findings += [f for text in ["cakr", "dor mat", "piese"] for f in searcher.check(text)]
    return [
        *(rounded(corrector.suggest(word, 3)) for word in ["peice", "cta", "Dor", "sat"]),
        *(f"{f.word}: {rounded(f.suggestions[:2])}" for f in findings),
        *map(corrector.segment, TEXTS),
    ]


def test_it_answers_as_it_did(tiny, tmp_path):
    tiny.save(tmp_path / "again")
    recorded = RECORDED.read_text("utf-8").splitlines()
    assert answers(tiny) == answers(Corrector.load(tmp_path / "again")) == recorded


def test_a_model_from_a_dictionary_keeps_its_own_segmenter(install, tmp_path):  # noqa: F811
    new = Corrector.train(hunspell=install("xx"))._model
    del new.settings["weights"]["segmenter"]  # as release 0.2.0 saved it
    new.save(tmp_path / "old")
    costs = Corrector.load(tmp_path / "old")._model.weights.segmenter
    assert (costs.typed, costs.seen, costs.compound) == (3, 4, 9)


def test_a_weight_that_it_lacks_is_the_frozen_one(tmp_path, monkeypatch):
    frozen = tmp_path / "frozen.txt"
    changes = "english.search.base 7 test\nenglish.text.typo 8 test\n"
    frozen.write_text(weight_files.FROZEN.read_text("utf-8") + changes, "utf-8")
    monkeypatch.setattr("likelier.spelling.model.FROZEN", frozen)
    first, second = (
        Corrector.load(FORMAT_1.with_stem(f"spelling-format-{n}"))._model.weights for n in (1, 2)
    )
    assert (first.search.base, second.search.base) == (7, 7)
    assert (first.text.typo, second.text.typo) == (8, 3.3)  # only format 2 stores it


def test_format_1_without_sounds_was_trained_from_scratch(monkeypatch):
    stored = storage.load(FORMAT_1, "spelling")
    sounds = "unit_sounds", "letter_sounds", "strays", "extensions", "emissions"
    stored.arrays.update({name: stored.arrays[name][:0] for name in sounds})
    monkeypatch.setattr(storage, "load", lambda *_: stored)
    expected = Weights.from_json(weight_files.read_sets(weight_files.FROZEN)["scratch"])
    assert Corrector.load(FORMAT_1)._model.weights == expected


def test_the_frozen_weights_of_a_release_never_change():
    rows = sorted(row for row in weight_files.read_rows(weight_files.FROZEN) if row[2] == "0.2.0")
    assert zlib.crc32(repr(rows).encode()) == 3463417559
