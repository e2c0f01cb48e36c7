"""A pickle holds public names and the model file's bytes, so it outlives a release."""

import copy
import io
import pickle
from pathlib import Path

import joblib
import numpy as np
import pytest
from classifier_data import interacting, mixed, saved
from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from likelier import ModelError, NaiveBayes

pytestmark = pytest.mark.filterwarnings("ignore:Column .* has unseen values")
FIXTURES = Path(__file__).parent.parent / "fixtures"
TABLE = mixed(120)
X, Y = TABLE.drop("label"), TABLE["label"]


class Subclass(NaiveBayes):
    pass


class PublicOnly(pickle.Unpickler):
    def find_class(self, module, name):
        assert (module, name) == ("likelier", "NaiveBayes")
        return NaiveBayes


def reopened(model):
    return PublicOnly(io.BytesIO(pickle.dumps(model))).load()


def test_a_committed_pickle_opens_whole(tmp_path):
    """Never write this fixture again: users hold pickles like it."""
    model = pickle.loads((FIXTURES / "classifier.pickle").read_bytes())
    assert model.get_params() == NaiveBayes(kinds={"x": "binned"}, random_state=7).get_params()
    assert model.class_count_.sum() == 300
    query = {"x": [1.0, -1.0], "y": [1.0, 1.0]}
    np.testing.assert_allclose(
        model.predict_proba(query)[:, 1], [0.780648969254, 0.203020226125], rtol=1e-9
    )
    assert model.partial_fit(interacting(100, seed=5), "label").class_count_.sum() == 400


@pytest.mark.parametrize("plain", [False, True])
def test_a_pickle_is_the_parameters_and_the_model_file(plain, tmp_path):
    model = NaiveBayes(0.5, plain=plain, kinds={"size": "gaussian"}, missing=["-"]).fit(X, Y)
    assert saved(model, tmp_path) in pickle.dumps(model)
    for twin in (reopened(model), copy.deepcopy(model)):
        assert twin.get_params() == model.get_params()
        np.testing.assert_array_equal(twin.predict_proba(X), model.predict_proba(X))
        assert saved(clone(twin).fit(X, Y), tmp_path) == saved(model, tmp_path)


def test_an_unfitted_model_stays_unfitted():
    model = reopened(NaiveBayes(2.0, random_state=3))
    assert repr(model) == "NaiveBayes(alpha=2.0, random_state=3)"
    assert not hasattr(model, "classes_")


def test_a_subclass_its_attributes_and_its_requests_are_kept(monkeypatch):
    monkeypatch.setattr(Subclass, "__module__", "classifier_data")
    monkeypatch.setattr("classifier_data.Subclass", Subclass, raising=False)
    model = Subclass(plain=True).set_fit_request(sample_weight=True).fit(X, Y)
    model.version = 4
    twin = pickle.loads(pickle.dumps(model))
    assert (type(twin), twin.version) == (Subclass, 4)
    assert twin.get_metadata_routing().fit.requests == {"sample_weight": True}


def test_a_pipeline_survives_joblib(tmp_path):
    pipeline = make_pipeline(NaiveBayes()).fit(X, Y)
    joblib.dump(pipeline, tmp_path / "pipeline", compress=3)
    twin = joblib.load(tmp_path / "pipeline")
    np.testing.assert_array_equal(twin.predict_proba(X), pipeline.predict_proba(X))


def test_a_damaged_pickle_is_refused(tmp_path):
    model = NaiveBayes().fit(X, Y)
    data = saved(model, tmp_path)
    with pytest.raises(ModelError, match="pickled model is damaged"):
        pickle.loads(pickle.dumps(model).replace(data, data[:-1] + b"\xff"))
