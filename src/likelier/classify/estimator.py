"""The classifier's Python interface, which follows scikit-learn's without importing it."""

import inspect
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from likelier.classify import modelfile
from likelier.classify.counts import typed_labels
from likelier.classify.explanation import Explanation, explain
from likelier.classify.frames import Frame, as_frame, as_labels, is_positional, labelled
from likelier.classify.model import Classifier
from likelier.classify.settings import MISSING, ClassifierSettings, Options
from likelier.classify.training import Local, TrainingRows, train, train_like
from likelier.errors import LikelierError
from likelier.io.files import StrPath
from likelier.io.tables.batches import RowBatch
from likelier.runtime.arrays import Floats
from likelier.runtime.cluster import is_dask_collection


class NotFittedError(LikelierError, AttributeError):
    """The model has not been trained."""


class NaiveBayes:
    """Naive Bayes over categorical, numeric and text columns, tuned and calibrated by default.

    `X` is a pandas or Polars dataframe, a NumPy array, a list of rows or of dicts, or a list of
    strings. `y` holds the labels, or names their column in `X`. Training also takes Dask
    dataframes, arrays and bags.

    Args:
        alpha: The Dirichlet pseudo-count. By default it is tuned, or is 1 in the plain model.
        plain: The textbook model, with no tuning, weighting or calibration.
        kinds: Kinds by column, or one kind for all, in place of the inferred ones: "categorical",
            "numeric" ("binned", "gaussian"), "text" ("multinomial", "bernoulli", "complement")
            or "ignored".
        missing: The strings that mean a missing cell or label, besides a blank one.
        random_state: The seed of the sample and folds used for tuning.
    """

    def __init__(
        self,
        alpha: float | None = None,
        *,
        plain: bool = False,
        kinds: Mapping[Any, str] | str | None = None,
        missing: Sequence[str] = MISSING,
        random_state: int | None = 0,
    ) -> None:
        self.alpha = alpha
        self.plain = plain
        self.kinds = kinds
        self.missing = missing
        self.random_state = random_state

    def fit(self, X: Any, y: Any, *, like: "NaiveBayes | None" = None) -> Self:
        """Train from scratch. With `like`, take that model's settings, so the two can merge.

        >>> NaiveBayes().fit(["win", "win big", "see you"], ["spam", "spam", "ham"]).class_count_
        array([1, 2])
        """
        self._model = self._train(X, y, None if like is None else like._trained().settings)
        return self

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Add rows, with any new classes, categories and words. The first call fixes the settings.

        `classes` is never needed. Any that it names are in `classes_` before they have rows.

        >>> NaiveBayes().partial_fit(["win"], ["spam"]).partial_fit(["see you"], ["ham"]).classes_
        array(['ham', 'spam'], dtype='<U4')
        """
        old = self._model if self.__sklearn_is_fitted__() else None
        model = self._train(X, y, old.settings if old else None)
        if classes is not None:
            for batch in Frame(as_labels(classes).to_frame("y")).batches():
                counts = model.counts.with_classes(batch.labels("y", ()).drop_nulls().to_list())
                types = counts.label_types | {batch.label_type("y")}
                model = replace(model, counts=replace(counts, label_types=types))
        self._model = old.merge(model) if old else model
        return self

    def merge(self, *others: "NaiveBayes") -> Self:
        """A new model of all these models' rows. Their settings must be the same.

        >>> model = NaiveBayes(plain=True).fit(["win win", "see you"], ["spam", "ham"])
        >>> model.merge(NaiveBayes().fit(["win big"], ["spam"], like=model)).class_count_
        array([1, 2])
        """
        merged = type(self)(**self.get_params())
        merged._model = self._trained()
        for other in others:
            merged._model = merged._model.merge(other._trained())
        return merged

    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's most probable class.

        >>> model = NaiveBayes(plain=True).fit(["win win", "see you"], ["spam", "ham"])
        >>> model.predict(["you win win", "see"]).tolist()
        ['spam', 'ham']
        """
        best = self.predict_log_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: Any) -> Floats:
        """P(class | row), rows by `classes_`.

        >>> model = NaiveBayes(plain=True).fit(["win win", "see you"], ["spam", "ham"])
        >>> model.predict_proba(["win"])  # P(win | ham) = (0 + 1) / (2 + 3), against 3 / 5
        array([[0.25, 0.75]])
        """
        return np.exp(self.predict_log_proba(X))

    def predict_log_proba(self, X: Any) -> Floats:
        """log P(class | row), rows by `classes_`.

        >>> model = NaiveBayes(plain=True).fit(["win win", "see you"], ["spam", "ham"])
        >>> model.predict_log_proba(["win"]).round(3)  # ln 1/4 and ln 3/4
        array([[-1.386, -0.288]])
        """
        model = self._trained()
        parts = [logs for _, logs in model.log_posteriors(self._batches(X))]
        logs = np.hstack([np.zeros((len(model.counts.classes), 0)), *parts])
        return np.ascontiguousarray(logs[self._order()].T)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows predicted correctly.

        >>> model = NaiveBayes(plain=True).fit(["win win", "see you"], ["spam", "ham"])
        >>> model.score(["win", "see"], ["spam", "spam"])
        0.5
        """
        return float(np.average(self.predict(X) == np.ravel(y), weights=sample_weight))

    def explain(self, X: Any, *, against: Any = None) -> list[Explanation]:
        """Each row's weights of evidence for its class, against the runner-up or a given class.

        >>> model = NaiveBayes(plain=True).fit(["win win", "see you"], ["spam", "ham"])
        >>> model.explain(["win"])[0].evidence  # ln (3/5 ÷ 1/5)
        [Evidence(column='text', value='win', weight=1.0986...)]
        """
        model, labels = self._trained(), self._labels()
        rows = (batch.slice(at, at + 1) for batch in self._batches(X) for at in range(len(batch)))
        return [explain(model, row, labels, against) for row in rows]

    def save(self, path: StrPath) -> None:
        """Write the model atomically.

        >>> NaiveBayes().fit(["win win", "see you"], ["spam", "ham"]).save("mail.likelier")
        """
        modelfile.save(self._trained(), path)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read a model that `save` or the command line wrote.

        >>> NaiveBayes().fit(["win win", "see you"], ["spam", "ham"]).save("mail.likelier")
        >>> NaiveBayes.load("mail.likelier").predict(["win"]).tolist()
        ['spam']
        """
        model = modelfile.load(path)
        settings = model.settings
        loaded = cls(
            settings.alpha if settings.alpha != 1 else None,
            plain=settings.plain,
            kinds={column.name: column.kind for column in settings.columns},
            missing=settings.missing,
        )
        loaded._model = model
        return loaded

    @property
    def classes_(self) -> NDArray[Any]:
        """The labels, sorted."""
        return np.array(sorted(self._labels()))

    @property
    def class_count_(self) -> NDArray[np.int64]:
        """The number of rows of each of `classes_`."""
        return self._trained().counts.class_rows[self._order()]

    @property
    def kinds_(self) -> dict[str, str]:
        """Each column's kind."""
        return {column.name: column.kind for column in self._trained().settings.columns}

    @property
    def n_features_in_(self) -> int:
        return len(self.kinds_)

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        if is_positional(self._trained().settings):
            raise AttributeError("The model was trained on columns without names.")
        return np.array(list(self.kinds_), dtype=object)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments.

        >>> NaiveBayes(alpha=0.5).get_params()["alpha"]
        0.5
        """
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        """Change the constructor's arguments, for the next `fit`.

        >>> NaiveBayes().set_params(plain=True)
        NaiveBayes(plain=True)
        """
        if unknown := params.keys() - self.get_params():
            raise LikelierError(f"NaiveBayes has no parameter {min(unknown)!r}.")
        vars(self).update(params)
        return self

    def get_metadata_routing(self) -> Any:
        """Which arguments scikit-learn should pass on, when its metadata routing is enabled.

        >>> NaiveBayes().get_metadata_routing().score.requests
        {'sample_weight': None}
        """
        from sklearn.utils.metadata_routing import MetadataRequest

        if hasattr(self, "_metadata_request"):  # the name that scikit-learn's `clone` copies
            return deepcopy(self._metadata_request)
        request = MetadataRequest(owner=type(self).__name__)
        request.score.add_request(param="sample_weight", alias=None)
        request.partial_fit.add_request(param="classes", alias=True)
        return request

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """Say whether, or under what name, scikit-learn should pass weights to `score`.

        >>> NaiveBayes().set_score_request(sample_weight=True).get_metadata_routing().score
        {'sample_weight': True}
        """
        self._metadata_request: Any = self.get_metadata_routing()
        self._metadata_request.score.add_request(param="sample_weight", alias=sample_weight)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        shown = [
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(defaults[name].default)
        ]
        return f"{type(self).__name__}({', '.join(shown)})"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(allow_nan=True, string=True),
        )

    def _trained(self) -> Classifier:
        if not self.__sklearn_is_fitted__():
            # Code that uses scikit-learn catches its error, which has the same two bases.
            error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", NotFittedError)
            raise error("This NaiveBayes is not fitted yet. Call fit, or load a model.")
        return self._model

    def _train(self, X: Any, y: Any, settings: ClassifierSettings | None) -> Classifier:
        source: TrainingRows
        if is_dask_collection(X) or is_dask_collection(y):
            from likelier.classify.on_cluster import from_collections

            source, label = from_collections(X, y, settings)
        else:
            table, label = labelled(X, y, settings)
            source = Local([table])
        model = train_like(source, settings) if settings else train(source, self._options(label))
        if left_out := model.counts.unlabelled:
            warnings.warn(f"Rows left out for having no label: {left_out:,}.", stacklevel=3)
        return model

    def _options(self, label: str) -> Options:
        seed, missing = self.random_state, self.missing
        if not isinstance(seed, Integral | None):
            raise LikelierError(f"random_state must be a whole number, not {seed!r}.")
        if not isinstance(self.kinds, Mapping | str | None):
            raise LikelierError("kinds must be a dict of kinds by column, or one kind for all.")
        marks = (missing,) if isinstance(missing, str) else tuple(map(str, missing or ()))
        return Options(label, bool(self.plain), self.alpha, self.kinds or {}, marks, int(seed or 0))

    def _batches(self, X: Any) -> Iterator[RowBatch]:
        if is_dask_collection(X):
            raise LikelierError("To predict with Dask, use X.map_partitions(model.predict).")
        return Frame(as_frame(X, self._trained().settings)).batches()

    def _labels(self) -> list[Any]:
        counts = self._trained().counts
        return typed_labels(counts.classes, counts.label_types)

    def _order(self) -> list[int]:
        """Where each of `classes_` is among the model's classes, which sort as strings."""
        labels = self._labels()
        return sorted(range(len(labels)), key=labels.__getitem__)
