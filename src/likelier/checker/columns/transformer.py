"""The corrector as a scikit-learn transformer, which imports scikit-learn only when that asks."""

import os
from collections.abc import Iterator
from typing import Any, Self

from likelier.errors import LikelierError
from likelier.io.files import StrPath
from likelier.spelling import Corrector
from likelier.spelling.batches import as_list


class SpellingFixer:
    """Fixes a column of texts, or each text column of a table, and gives back the same type.

    `fit` adapts a corrector to each column. `model` is a corrector, or what `Corrector.load` takes.

    >>> notes = ["Our colour is grey.", "My neighbour likes the harbour."]
    >>> SpellingFixer().fit(notes).transform(["It is my favrite.", None])
    ['It is my favourite.', None]
    """

    def __init__(
        self,
        model: StrPath | Corrector = "en",
        *,
        confidence: float | None = None,
        searches: bool = False,
    ) -> None:
        self.model, self.confidence, self.searches = model, confidence, searches

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn each column's terms, dialect and rate of typos."""
        if isinstance(self.model, str | os.PathLike):
            corrector = Corrector.load(self.model, confidence=self.confidence)
        elif self.confidence is None:
            corrector = self.model
        else:
            corrector = self.model._replace(confidence=self.confidence)
        columns = list(_columns(X))
        self.correctors_ = [
            corrector.adapt(_texts(cells), searches=self.searches) for cells in columns
        ]
        self._names = list(X.columns) if hasattr(X, "columns") else None
        return self

    def transform(self, X: Any) -> Any:
        """The data with its typos fixed. Whatever is no string stays."""
        if not hasattr(self, "correctors_"):
            raise LikelierError("This SpellingFixer is not fitted. Call fit or fit_transform.")
        columns = list(_columns(X))
        names = list(X.columns) if hasattr(X, "columns") else self._names
        if len(columns) != len(self.correctors_) or self._names not in (None, names):
            expected = self._names or len(self.correctors_)
            raise LikelierError(f"X must have the columns that fit saw: {expected}.")
        changed = {}
        for index, (corrector, cells) in enumerate(zip(self.correctors_, columns, strict=True)):
            texts = list(dict.fromkeys(_texts(cells)))
            if (new := corrector.fix_many(texts)) != texts:
                fixed = dict(zip(texts, new, strict=True))
                changed[index] = [fixed[c] if isinstance(c, str) else c for c in cells]
        if _is_table(X):
            return self._as_asked(_table_with(X, changed))
        return _column_like(X, changed.get(0, columns[0]))

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """`fit`, and then `transform`."""
        X = list(X) if isinstance(X, Iterator) else X
        return self.fit(X).transform(X)

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """The names that came in."""
        import numpy as np

        numbered = [f"x{index}" for index in range(len(self.correctors_))]
        return np.array(
            self._names or numbered if input_features is None else input_features, object
        )

    def set_output(self, *, transform: str | None = None) -> Self:
        """Give a table as a "pandas" or a "polars" dataframe, whatever came in."""
        if transform:  # under the name that scikit-learn's `clone` copies
            self._sklearn_output_config = {"transform": transform}
        return self

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments."""
        return {"model": self.model, "confidence": self.confidence, "searches": self.searches}

    def set_params(self, **params: Any) -> Self:
        """Change the constructor's arguments, for the next `fit`."""
        if unknown := params.keys() - self.get_params():
            raise LikelierError(f"SpellingFixer has no parameter {min(unknown)!r}.")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        defaults = SpellingFixer().get_params()
        shown = (
            f"{key}={value!r}" for key, value in self.get_params().items() if value != defaults[key]
        )
        return f"SpellingFixer({', '.join(shown)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags(preserves_dtype=[]),
            input_tags=InputTags(one_d_array=True, allow_nan=True, string=True),
        )

    def _as_asked(self, table: Any) -> Any:
        library = getattr(self, "_sklearn_output_config", {}).get("transform", "default")
        if library in ("default", _library(table)):
            return table
        columns = dict(zip(self.get_feature_names_out(), _columns(table), strict=True))
        return __import__(library).DataFrame(columns)


def _library(data: Any) -> str:
    if hasattr(data, "iloc"):  # also a subclass from elsewhere
        return "pandas"
    return type(data).__module__.partition(".")[0]


def _is_table(data: Any) -> bool:
    if isinstance(data, list | tuple):
        return bool(data) and isinstance(data[0], list | tuple)
    return len(getattr(data, "shape", ())) == 2


def _columns(data: Any) -> Iterator[list[Any]]:
    if not _is_table(data):
        yield as_list(data)
    elif isinstance(data, list | tuple):
        yield from map(list, zip(*data, strict=True))
    elif _library(data) in ("pandas", "polars", "numpy"):
        cells = getattr(data, "iloc", data)
        yield from (as_list(cells[:, index]) for index in range(data.shape[1]))
    else:
        raise TypeError(f"Expected a table of pandas, Polars or NumPy, not {type(data).__name__}.")


def _texts(cells: list[Any]) -> list[str]:
    return [cell for cell in cells if isinstance(cell, str)]


def _column_like(column: Any, cells: list[Any]) -> Any:
    """New values need not fit among the old categories, nor in the old width."""
    match _library(column):
        case "pandas":
            dtype = "category" if column.dtype == "category" else column.dtype
            return type(column)(cells, column.index, dtype, column.name)
        case "polars":
            import polars as pl

            return pl.Series(
                column.name, cells, pl.String if column.dtype == pl.Enum else column.dtype
            )
        case "numpy":
            import numpy as np

            return np.array(cells, object)
        case "pyarrow":
            import pyarrow as pa

            return pa.array(cells, column.type)
    return cells


def _table_with(table: Any, changed: dict[int, list[Any]]) -> Any:
    """A copy with new columns, by index."""
    if _library(table) == "polars":
        return table.with_columns(_column_like(table[:, i], cells) for i, cells in changed.items())
    if _library(table) == "pandas":
        copy = table.copy()
        for index, cells in changed.items():
            copy.isetitem(index, _column_like(table.iloc[:, index], cells).array)
        return copy
    import numpy as np

    array = np.array(table, object)
    for index, cells in changed.items():
        array[:, index] = cells
    return array.tolist() if isinstance(table, list | tuple) else array
