"""Every release must open the spelling models that earlier ones saved. Never make these anew.

Format 1 was trained on six short sentences, with their words' sounds and three listed typos.
Format 2 is that model, saved again.
The answers below follow from what the file holds, under any reasonable weights.
"""

import json
from pathlib import Path

import pytest

from likelier import Corrector
from likelier.io import storage
from likelier.spelling.language import ENGLISH
from likelier.spelling.model.weights import Weights

FORMAT_1 = Path(__file__).parent.parent / "fixtures" / "spelling-format-1.likelier"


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
    assert (tiny._model.language, tiny._model.weights) == (ENGLISH, Weights())


def test_it_can_be_adapted(tiny):
    adapted = Corrector.train(["the dog sat"] * 20, base=tiny)
    assert all(word in adapted for word in ["dog", "café", "kubectl"])
