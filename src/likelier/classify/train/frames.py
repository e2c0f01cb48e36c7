"""pandas, Polars, NumPy and lists as tables. pandas is never imported, and needs no PyArrow."""

import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from likelier.classify.model.settings import ClassifierSettings
from likelier.errors import LikelierError
from likelier.runtime.arrays import FEW
from likelier.tables.names import ColumnNames, tidy_names
from likelier.tables.read.batches import Origin, RowBatch, as_string, frame_batches

LONE_COLUMN = "text"  # the name of a list of strings
WEIGHT_COLUMN = "(sample_weight)"


@dataclass(frozen=True)
class Frame:
    """A table in memory. Its rows are numbered from 0."""

    frame: pl.DataFrame
    name: str = "X"

    @property
    def columns(self) -> Sequence[str]:
        return self.frame.columns

    def batches(self) -> Iterator[RowBatch]:
        return frame_batches(self.frame, Origin(self.name, tuple(self.columns), in_python=True), 0)


def as_frame(
    X: Any, settings: ClassifierSettings | None = None, label: str | None = None
) -> pl.DataFrame:
    """The features. Columns without names take those in `settings`, by position."""
    try:
        if settings and len(settings.used) == 1 and _is_texts(X):  # the usual way to predict
            return pl.Series(settings.used[0].name, X, pl.String).to_frame()
        columns, named = _columns(X, label)
    except UnicodeError as error:
        raise LikelierError(f"X holds a string that is not valid Unicode: {error}") from error
    if len({len(cells) for cells in columns.values()}) > 1:
        raise LikelierError("The columns of X differ in length.")
    names = tidy_names(list(columns), "X")
    if settings and (not named or is_positional(settings)) and columns:
        known = tuple(column.name for column in settings.columns)
        if len(names) == 1 == len(settings.used):
            names = (settings.used[0].name,)
        elif len(names) != len(known):
            raise LikelierError(
                f"X has {len(names)} features, but NaiveBayes is expecting {len(known)} features "
                "as input."
            )
        elif set(names) != set(known):
            names = known
    return pl.DataFrame([*map(pl.Series.alias, columns.values(), names)])


def _is_texts(X: Any) -> bool:
    return isinstance(X, list) and {*map(type, X)} == {str}


def is_positional(settings: ClassifierSettings) -> bool:
    """Whether the model was trained on columns without names."""
    return all(column.name == str(at) for at, column in enumerate(settings.columns))


def labelled(
    X: Any, y: Any, weights: Any = None, *, settings: ClassifierSettings | None, name: str = "X"
) -> tuple[Frame, str]:
    """Features and labels as one table, and the label's name. `y` may name a column of `X`."""
    if isinstance(y, str):
        whole = as_frame(X, label=y)
        found = ColumnNames(whole.columns, name).find(y)
        if whole.width == 1:
            return Frame(whole, name), found
        X, y = whole.drop(found), whole[found]
    frame, labels = as_frame(X, settings), as_labels(y)
    if len(frame) != len(labels):
        raise LikelierError(f"{name} has {len(frame):,} rows but y has {len(labels):,} labels.")
    title = getattr(y, "name", None)
    label = " ".join(title.split()) if isinstance(title, str) and isinstance(y, _series()) else ""
    label = settings.label if settings else label or "label"
    while not settings and label in frame.columns:
        label += " (y)"
    frame = frame.with_columns(labels.alias(label))
    if weights is not None:
        frame = frame.with_columns(_weights(weights, len(frame), name))
    return Frame(frame, name), label


def _weights(weights: Any, n_rows: int, name: str) -> pl.Series:
    try:
        numbers = np.array(np.asarray(weights), dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise LikelierError("sample_weight must be numbers, one for each row.") from error
    if numbers.shape not in ((), (n_rows,)):
        raise LikelierError(
            f"{name} has {n_rows:,} rows but sample_weight has shape {numbers.shape}."
        )
    return pl.Series(WEIGHT_COLUMN, np.broadcast_to(numbers, n_rows).copy())


def as_labels(y: Any) -> pl.Series:
    """Labels, of their own type if that is bool, int or float."""
    if y is None:
        raise LikelierError("NaiveBayes requires y to be passed, but the target y is None.")
    if not isinstance(y, (*_series(), list, tuple)):
        y = np.asarray(y if hasattr(y, "__array__") else list(y))
    if len(getattr(y, "shape", ())) > 1 or (isinstance(y, list) and y and isinstance(y[0], list)):
        y = np.asarray(y)
        if y.shape[1:] != (1,):
            raise LikelierError(f"y must be one column of labels; its shape is {y.shape}.")
        sklearn = sys.modules.get("sklearn.exceptions")
        message = "A column-vector y was passed when a 1d array was expected."
        warnings.warn(message, getattr(sklearn, "DataConversionWarning", UserWarning), stacklevel=2)
        y = y[:, 0]
    labels = _column(y, keep_types=True)
    if labels.dtype.is_float():
        values = labels.drop_nulls().drop_nans().to_numpy()
        if np.isinf(values).any() or (values != np.round(values)).any():
            raise LikelierError(
                "Unknown label type: y is continuous. To use such numbers as classes, pass strings."
            )
    return labels


def _series() -> tuple[type, ...]:
    pandas = sys.modules.get("pandas")
    return (pl.Series, pandas.Series) if pandas else (pl.Series,)


def _columns(X: Any, label: str | None) -> tuple[dict[str, pl.Series], bool]:
    """The columns of X, and whether the user named them. Only the label keeps Python's types."""
    if isinstance(X, pl.LazyFrame):
        X = X.collect()
    if hasattr(X, "tocsr"):
        raise LikelierError("X is a sparse matrix. Pass the text itself, or a dense array.")
    if X is None or isinstance(X, str | bytes) or np.isscalar(X):
        raise LikelierError("X must be a table or a list of strings. Put a lone text in a list.")
    if isinstance(X, pl.DataFrame):
        return X.to_dict(), True
    if isinstance(X, _series()):
        return {str(getattr(X, "name", None) or LONE_COLUMN): _column(X)}, False
    if hasattr(X, "iloc") or isinstance(X, Mapping):
        tidy_names([str(name) for name in X], "X")
        if not isinstance(X, Mapping) and len(X) <= FEW:  # pandas is slow to hand over each column
            found = zip(
                X, X.dtypes.tolist(), X.to_numpy(dtype=object, na_value=None).T, strict=True
            )
            X = {key: cells.astype(t) if _is_numeric(t) else cells for key, t, cells in found}
        elif isinstance(X, Mapping) and any(v is None or np.isscalar(v) for v in X.values()):
            return _columns([X], label)  # one record
        return {str(key): _column(cells, keep_types=key == label) for key, cells in X.items()}, True
    if hasattr(X, "__array__"):
        return _array_columns(np.asarray(X))
    rows = list(X)
    if rows and all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        return _columns({name: [row.get(name) for row in rows] for name in names}, label)
    if not rows:
        return {}, True
    return _array_columns(np.array(rows, dtype=object))


def _is_numeric(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "biufc"


def _array_columns(array: Any) -> tuple[dict[str, pl.Series], bool]:
    if array.dtype.names:
        return {name: _column(array[name]) for name in array.dtype.names}, True
    if array.ndim == 1 and array.dtype.kind in "OUST":
        if any(isinstance(row, list | tuple) for row in array):
            raise LikelierError("The rows of X differ in length.")
        return {LONE_COLUMN: _column(array)}, False
    if array.ndim != 2:
        raise LikelierError(
            f"X has shape {array.shape}. Reshape your data into rows and columns, or pass strings."
        )
    if not array.shape[1]:
        raise LikelierError(
            f"X has 0 feature(s) (shape={array.shape}) while a minimum of 1 is required."
        )
    return {str(at): _column(cells) for at, cells in enumerate(array.T)}, False


def _column(cells: Any, *, keep_types: bool = False) -> pl.Series:
    """Objects become strings, so that a column's type never depends on which rows are at hand."""
    if isinstance(cells, pl.Series):
        return cells
    dtype = getattr(cells, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind == "c":
        raise LikelierError("Complex data not supported.")
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        # A copy: `partial_fit` keeps rows, and its caller may fill the same array again.
        return pl.Series(
            np.array(
                getattr(cells, "values", cells),
                dtype=float if dtype.kind == "f" else None,
                order="C",
            )
        )
    if hasattr(cells, "isna"):
        cells = cells.to_numpy(dtype=object, na_value=None)
    values = cells.tolist() if hasattr(cells, "tolist") else list(cells)
    if keep_types:
        values = [value.item() if isinstance(value, np.generic) else value for value in values]
        values = [None if isinstance(v, float) and np.isnan(v) else v for v in values]
        types = set(map(type, values)) - {type(None)}
        if types == {bool} or types <= {int, float}:
            return pl.Series(values, strict=False)
    pandas = sys.modules.get("pandas")
    absent = {id(pandas.NA), id(pandas.NaT)} if pandas else set()
    strings = [v if type(v) is str else None if id(v) in absent else as_string(v) for v in values]
    return pl.Series(strings, dtype=pl.String)
