"""The classifier's Python interface."""

import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from likelier.classify.model import modelfile
from likelier.classify.model.classifier import Classifier
from likelier.classify.model.decisions import Costs, check_costs, decide
from likelier.classify.model.labels import alias_lines, label_aliases
from likelier.classify.model.settings import MISSING, ClassifierSettings, Options
from likelier.classify.model.stray_words import naming_stray_words
from likelier.classify.model.unseen import Unseen, UnseenValueWarning
from likelier.classify.report.explanation import Evidence, Explanation, explain, rank
from likelier.classify.report.leakage import leakage_lines
from likelier.classify.report.telling_words import telling_words
from likelier.classify.sklearn_api import SklearnMixin
from likelier.classify.stats.tally import Amounts
from likelier.classify.train.frames import (
    WEIGHT_COLUMN,
    Frame,
    as_frame,
    as_labels,
    is_positional,
    labelled,
)
from likelier.classify.train.training import LocalTables, TrainingRows, train_like
from likelier.classify.update.buffer import BufferedModel
from likelier.classify.update.updating import sorted_file_lines
from likelier.errors import LikelierError
from likelier.io.files import StrPath
from likelier.runtime.arrays import Floats
from likelier.runtime.cluster import is_dask_collection
from likelier.tables.read.batches import RowBatch


class NotFittedError(LikelierError, AttributeError):
    """The model has not been trained."""


class NaiveBayes(SklearnMixin):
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

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, like: "NaiveBayes | None" = None
    ) -> Self:
        """Train from scratch. With `like`, take that model's settings, so the two can merge.

        A row counts as often as its `sample_weight` says, which need not be a whole number.

        >>> NaiveBayes().fit(["win", "win big", "see you"], ["spam", "spam", "ham"]).class_count_
        array([1, 2])
        """
        if like is None:
            source, label, weight = _source(X, y, sample_weight, None)
            state = BufferedModel.trained(source, self._options(label, weight))
            # The weights were no column of X, so the command line must not look for one.
            self._state = replace(state, model=_unweighted(state.model))
            _warn(leakage_lines(state.model))
        else:
            self._state = BufferedModel(
                _unweighted(_counted(X, y, sample_weight, like._trained())[1])
            )
        _warn(_label_lines(self._state.model))
        return self

    def partial_fit(
        self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None, *, retune: bool = True
    ) -> Self:
        """Add rows, with any new classes, categories and words.

        Settings follow the rows as they grow, unless `retune` is false. `classes` is never needed.
        Any that it names are in `classes_` before they have rows.

        >>> NaiveBayes().partial_fit(["win"], ["spam"]).partial_fit(["see you"], ["ham"]).classes_
        array(['ham', 'spam'], dtype='<U4')
        """
        declared = [] if classes is None else [*Frame(as_labels(classes).to_frame("y")).batches()]
        if self.__sklearn_is_fitted__():
            old = self._trained()
            source, added = _counted(X, y, sample_weight, old)
            state = self._state.add_rows(source, added, retune=retune)
            _warn(_label_lines(added, old))
            _warn(sorted_file_lines(state.model))
            counts = state.model.counts.with_classes(old.counts.classes)
            settings = replace(state.model.settings, weight=old.settings.weight)
        else:
            state = self.fit(X, y, sample_weight)._state
            settings, counts = state.model.settings, state.model.counts
        for batch in declared:
            names = batch.labels("y", ()).drop_nulls().to_list()
            counts = counts.with_classes([*{*names} - label_aliases(names, counts.classes).keys()])
            counts = replace(counts, label_types=counts.label_types | {batch.label_type("y")})
        self._state = replace(state, model=replace(state.model, settings=settings, counts=counts))
        return self

    def merge(self, *others: "NaiveBayes") -> Self:
        """A new model of all these models' rows. Their settings must be the same.

        >>> model = NaiveBayes(plain=True).fit(["win win", "see you"], ["spam", "ham"])
        >>> model.merge(NaiveBayes().fit(["win big"], ["spam"], like=model)).class_count_
        array([1, 2])
        """
        merged = type(self)(**self.get_params())
        model = self._flushed()
        for other in others:
            model = model.merge(other._flushed())
        merged._state = BufferedModel(model)
        return merged

    def predict(self, X: Any, *, costs: Costs | None = None) -> NDArray[Any]:
        """Each row's most probable class, or with `costs` the one of least expected cost.

        A class's cost is that of missing one of its rows. It is 1 unless given.

        >>> model = NaiveBayes(plain=True).fit(["win win", "see you"], ["spam", "ham"])
        >>> model.predict(["you win win", "see"]).tolist()
        ['spam', 'ham']
        >>> model.predict(["win"], costs={"ham": 4}).tolist()  # 4 × 1/4 against 1 × 3/4
        ['ham']
        """
        costs, classes = {} if costs is None else costs, self.classes_
        check_costs(costs, names := classes.tolist())
        return classes.take(decide(self._logs(X).T, names, costs))

    def predict_proba(self, X: Any) -> Floats:
        """P(class | row), rows by `classes_`.

        >>> model = NaiveBayes(plain=True).fit(["win win", "see you"], ["spam", "ham"])
        >>> model.predict_proba(["win"])  # P(win | ham) = (0 + 1) / (2 + 3), against 3 / 5
        array([[0.25, 0.75]])
        """
        return np.exp(self._logs(X))

    def predict_log_proba(self, X: Any) -> Floats:
        """log P(class | row), rows by `classes_`.

        >>> model = NaiveBayes(plain=True).fit(["win win", "see you"], ["spam", "ham"])
        >>> model.predict_log_proba(["win"]).round(3)  # ln 1/4 and ln 3/4
        array([[-1.386, -0.288]])
        """
        return self._logs(X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows predicted correctly.

        >>> model = NaiveBayes(plain=True).fit(["win win", "see you"], ["spam", "ham"])
        >>> model.score(["win", "see"], ["spam", "spam"])
        0.5
        """
        labels, classes = np.ravel(y), self.classes_
        if classes.dtype.kind == "U":
            written = [str(label).strip() for label in labels]
            aliases = label_aliases(sorted({*written}), classes.tolist())
            labels = np.array([aliases.get(label, label) for label in written])
        return float(np.average(self.predict(X) == labels, weights=sample_weight))

    def explain(self, X: Any, *, against: Any = None) -> list[Explanation]:
        """Each row's weights of evidence for its class, against the runner-up or a given class.

        >>> model = NaiveBayes(plain=True).fit(["win win", "see you"], ["spam", "ham"])
        >>> model.explain(["win"])[0].evidence  # ln (3/5 ÷ 1/5)
        [Evidence(column='text', value='win', weight=1.0986...)]
        """
        model, labels = self._trained(), self._trained().labels
        with self._reading(X) as (batches, unseen):
            rows = (batch.slice(at, at + 1) for batch in batches for at in range(len(batch)))
            return [explain(model, row, labels, unseen, against) for row in rows]

    def rank(self, X: Any) -> dict[str, float]:
        """The columns, by the mean size of their weights of evidence in these rows.

        >>> model = NaiveBayes(plain=True).fit({"a": ["x", "z"], "b": ["k", "k"]}, [0, 1])
        >>> model.rank({"a": ["x", "z"], "b": ["k", "k"]})  # ln (2/3 ÷ 1/3), and nothing
        {'a': 0.6931..., 'b': 0.0}
        """
        with self._reading(X) as (batches, unseen):
            return rank(self._trained(), batches, unseen)

    def telling_words(self, top: int = 10) -> dict[Any, list[Evidence]]:
        """Each class's `top` words, by their weight of evidence for it against all the others.

        >>> model = NaiveBayes(plain=True).fit(["win win", "see you"], ["spam", "ham"])
        >>> model.telling_words()["spam"]  # ln (2 + 1/2) / (0 + 1/2)
        [Evidence(column='text', value='win', weight=1.6094...)]
        """
        words = telling_words(self._trained(), self._trained().labels, top)
        return dict(sorted(words.items()))

    def save(self, path: StrPath) -> None:
        """Write the model atomically.

        >>> NaiveBayes().fit(["win win", "see you"], ["spam", "ham"]).save("mail.likelier")
        """
        modelfile.save(self._flushed(), path)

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
        loaded._state = BufferedModel(model)
        return loaded

    @property
    def classes_(self) -> NDArray[Any]:
        """The labels, sorted."""
        return np.array(sorted(self._trained().labels))

    @property
    def class_count_(self) -> Amounts:
        """The number, or total weight, of the rows of each of `classes_`."""
        return self._trained().counts.class_rows[self._trained().label_order]

    @property
    def kinds_(self) -> dict[str, str]:
        """Each column's kind."""
        return {column.name: column.kind for column in self._trained().settings.columns}

    @property
    def parents_(self) -> dict[str, list[str]]:
        """The parents of each column that has any."""
        return {c.name: c.parents for c in self._trained().settings.used if c.links}

    @property
    def n_features_in_(self) -> int:
        return len(self.kinds_)

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        if is_positional(self._trained().settings):
            raise AttributeError("The model was trained on columns without names.")
        return np.array(list(self.kinds_), dtype=object)

    def __getstate__(self) -> dict[str, Any]:
        """The parameters, and the bytes of the model file, which every later release can read."""
        state = dict(vars(self))
        if state.pop("_state", None):
            state["model_file"] = modelfile.dumps(self._flushed())
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if data := vars(self).pop("model_file", None):
            self._state = BufferedModel(modelfile.loads(data, "The pickled model"))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_state")

    def _trained(self) -> Classifier:
        if not self.__sklearn_is_fitted__():
            # Code that uses scikit-learn catches its error, which has the same two bases.
            error = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", NotFittedError)
            raise error("This NaiveBayes is not fitted yet. Call fit, or load a model.")
        return self._state.model

    def _flushed(self) -> Classifier:
        self._trained()
        return self._state.flushed()

    def _logs(self, X: Any) -> Floats:
        model = self._trained()
        with self._reading(X, depth=1) as (batches, unseen):
            parts = [logs for _, logs in model.log_posteriors(batches, unseen)]
        logs = np.concatenate(parts or [np.zeros((len(model.counts.classes), 0))], axis=1)
        return logs.T.take(model.label_order, axis=1)

    @contextmanager
    def _reading(self, X: Any, depth: int = 0) -> Iterator[tuple[Iterator[RowBatch], Unseen]]:
        """The rows of X, and afterwards a warning of what training never saw in them."""
        if is_dask_collection(X):
            raise LikelierError("To predict with Dask, use X.map_partitions(model.predict).")
        settings = self._trained().settings
        frame = Frame(as_frame(X, settings))
        with naming_stray_words(frame.batches, settings):
            yield frame.batches(), (unseen := Unseen())
        if (unseen.cells or unseen.missing) and (message := "\n".join(unseen.lines())):
            warnings.warn(message, UnseenValueWarning, stacklevel=4 + depth)

    def _options(self, label: str, weight: str | None) -> Options:
        seed, missing = self.random_state, self.missing
        if not isinstance(seed, Integral | None):
            raise LikelierError(f"random_state must be a whole number, not {seed!r}.")
        if not isinstance(self.kinds, Mapping | str | None):
            raise LikelierError("kinds must be a dict of kinds by column, or one kind for all.")
        marks = (missing,) if isinstance(missing, str) else tuple(map(str, missing or ()))
        kinds = self.kinds or {}
        return Options(label, bool(self.plain), self.alpha, kinds, marks, int(seed or 0), weight)


NaiveBayes.__module__ = "likelier"  # pickles name the class by this, so it must never move
__test__ = {"NaiveBayes": NaiveBayes}  # doctest skips a class that names another module


def _source(
    X: Any, y: Any, weights: Any, settings: ClassifierSettings | None
) -> tuple[TrainingRows, str, str | None]:
    """Rows to train on, and the names of their columns of labels and of weights."""
    weight = None if weights is None else WEIGHT_COLUMN
    if is_dask_collection(X) or is_dask_collection(y):
        from likelier.classify.train.cluster import from_collections

        return *from_collections(X, y, weights, settings), weight
    table, label = labelled(X, y, weights, settings=settings)
    return LocalTables([table]), label, weight


def _counted(X: Any, y: Any, weights: Any, like: Classifier) -> tuple[TrainingRows, Classifier]:
    source, _, weight = _source(X, y, weights, like.settings)
    return source, train_like(source, replace(like.settings, weight=weight), like.counts.classes)


def _unweighted(model: Classifier) -> Classifier:
    return replace(model, settings=replace(model.settings, weight=None))


def _label_lines(model: Classifier, old: Classifier | None = None) -> Iterator[str]:
    """What to say of the labels that a model has just counted."""
    if left_out := model.counts.unlabelled:
        yield f"Rows left out for having no label: {left_out:,}."
    said = old.settings.aliases if old else {}
    yield from alias_lines({k: v for k, v in model.settings.aliases.items() if k not in said})


def _warn(lines: Iterable[str]) -> None:
    if message := "\n".join(lines):
        warnings.warn(message, stacklevel=3)
