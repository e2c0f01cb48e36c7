"""The text files of weights, the classes that describe them, and the models that store them."""

import pytest

from likelier import Corrector
from likelier.errors import ModelError
from likelier.io import storage
from likelier.spelling import model
from likelier.spelling.model.weight_files import CURRENT, FROZEN, read_rows
from likelier.spelling.model.weights import ENGLISH_WEIGHTS, FROM_SCRATCH, Weights

NAMES = {
    f"{group}.{name}" for group, kind in Weights.__annotations__.items() for name in kind._fields
}


@pytest.mark.parametrize("path", [CURRENT, FROZEN], ids=lambda path: path.name)
def test_the_file_and_the_classes_agree(path):
    keys = [tuple(key.split(".", 1)) for key, _, _ in read_rows(path)]
    keys = [key for key in keys if key[0] != "rules"]  # the checker's, which no model stores
    assert len(set(keys)) == len(keys)
    assert {name for weight_set, name in keys if weight_set == "english"} == NAMES
    assert {name for weight_set, name in keys if weight_set != "chinese"} == NAMES
    assert {weight_set for weight_set, _ in keys} <= {"english", "scratch", "dictionary", "chinese"}


def test_the_classes_hold_no_numbers():
    assert not any(kind._field_defaults for kind in Weights.__annotations__.values())


def test_the_bundled_model_reads_the_file(monkeypatch):
    monkeypatch.setattr(model, "ENGLISH_WEIGHTS", ENGLISH_WEIGHTS.changed(typo=100))
    assert Corrector(model.bundled.__wrapped__()).fix("Open teh door.") == "Open teh door."


def test_a_saved_model_stores_every_weight(en, tmp_path):
    trained = Corrector.train(["the cat sat on the mat"])
    heir = Corrector.train(["a dog sat"], base=trained)
    for corrector, weights in (en, ENGLISH_WEIGHTS), (heir, FROM_SCRATCH):
        corrector.save(tmp_path / "model")
        assert storage.load(tmp_path / "model", "spelling").settings["weights"] == weights.as_json()


def test_the_segmenter_obeys_what_the_model_stores(en):
    weights = en._model.weights
    weights = weights._replace(segmenter=weights.segmenter._replace(prior=20))
    variant = model.Model(en._model.settings | {"weights": weights.as_json()}, en._model.arrays)
    assert en.segment("whereismycard") == "where is my card"
    assert Corrector(variant).segment("whereismycard") == "whereismycard"


@pytest.mark.parametrize(
    "weights", [None, [], {"text": 1}, {"text": {"typo": "a"}}, {"lossy_state": {"lost": 0}}]
)
def test_damaged_weights_are_refused(weights, tmp_path):
    tiny = Corrector.train(["the cat sat"])._model
    storage.save(tmp_path / "model", "spelling", tiny.settings | {"weights": weights}, tiny.arrays)
    with pytest.raises(ModelError, match="is damaged"):
        Corrector.load(tmp_path / "model")
