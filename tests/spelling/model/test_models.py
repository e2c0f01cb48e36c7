"""What a model carries with it: its language, its weights, and safety from its own file."""

import shutil

import pytest

from likelier import Corrector
from likelier.io import storage
from likelier.spelling.language import ENGLISH, Language, taboo
from likelier.spelling.model import KIND, Model
from likelier.spelling.model.weights import FROM_SCRATCH

ENGLISH_TEXT = ["the cat is in a hat and i want to know of it"] * 3
GERMAN_TEXT = ["die Katze und der Hund in dem Haus ich weiß das ist nicht dick"] * 3


def reloaded(corrector, tmp_path):
    corrector.save(tmp_path / "model")
    return Corrector.load(tmp_path / "model")


def test_copying_over_a_loaded_model_changes_nothing(tmp_path):
    corrector = reloaded(Corrector.train(ENGLISH_TEXT), tmp_path)
    Corrector.train(["dog"]).save(tmp_path / "other")
    shutil.copyfile(tmp_path / "other", tmp_path / "model")
    assert corrector.correct_many(["knwo", "wnat"]) == ["know", "want"]


def test_a_trained_model_stores_its_own_language_and_weights(tmp_path):
    english = reloaded(Corrector.train(ENGLISH_TEXT), tmp_path)
    german = reloaded(Corrector.train(GERMAN_TEXT), tmp_path)
    assert storage.load(tmp_path / "model", KIND).format == 2
    assert (english._model.language, german._model.language) == (ENGLISH, Language("de"))
    assert german._model.weights == FROM_SCRATCH
    assert "cat'll" in english and "Hund'll" not in german


def test_the_kernel_obeys_what_the_model_stores(en):
    def variant(**settings):
        return Corrector(Model(en._model.settings | settings, en._model.arrays))

    text = "Ask Sheriff Becuase about teh door."
    titled = variant(language=ENGLISH._replace(titles=("sheriff",))._asdict())
    assert en.fix(text) == "Ask Sheriff Because about the door."
    assert titled.fix(text) == "Ask Sheriff Becuase about the door."
    assert variant(weights=en._model.weights.changed(typo=100).as_json()).fix(text) == text


def test_turkish_keeps_the_dot_on_its_capital():
    turkish = Corrector.train(["İstanbul ılık bir şehir."])
    assert turkish.correct_many(["İstanbl", "İSTANBL"]) == ["İstanbul", "İSTANBUL"]


@pytest.mark.parametrize(("word", "fragment"), [("İzmirr", "zmirr"), ("हिन्दी", "ह")])
def test_a_personal_word_is_stored_whole(en, word, fragment):
    mine = en.with_words([word])
    assert word in mine and fragment not in mine


def test_a_library_does_not_become_an_insult(en):
    assert en.fix("The archive is read with libtar") == "The archive is read with libtar"


@pytest.mark.parametrize("channel", ["learned", "nearest", "flat"])
def test_no_taboo_word_is_ever_offered(channel):
    corrector, words = Corrector.load("en", channel), taboo([])
    typos = [word[:-1] + word[-2:] for word in words if word in corrector]
    assert len(typos) > 200
    offered = {s.word for typed in typos for s in corrector.suggest(typed, 100) if s.word != typed}
    offered |= set(" ".join(corrector.fix_many(f"you are a {typed}" for typed in typos)).split())
    assert not (offered - set(typos)) & set(words)


def test_no_dialect_respells_a_word_into_a_taboo_one():
    text = "She trimmed the hem with fagoting."
    assert Corrector.load("en-GB").fix(text) == text


def test_trained_and_personal_words_are_withheld_too(en):
    trained = Corrector.train(["the wanker is in a hat"] * 9)
    for corrector in trained, Corrector.train(ENGLISH_TEXT).with_words(["wanker"]):
        assert "wanker" in corrector and corrector.correct("wankker") == "wankker"


def test_a_word_that_is_innocent_in_its_own_language_is_offered():
    assert Corrector.train(GERMAN_TEXT).correct("dickk") == "dick"
