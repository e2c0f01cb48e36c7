"""Working out from the sample what kind each column is."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from likelier.classify.events import read_column
from likelier.classify.frames import LONE_COLUMN
from likelier.classify.sampling import Sample
from likelier.classify.settings import (
    KINDS,
    TEXT,
    TEXT_VIEWS,
    ClassifierSettings,
    Column,
    Factor,
    Options,
)
from likelier.classify.text import UNSPACED
from likelier.errors import LikelierError
from likelier.io.tables.names import ColumnNames
from likelier.runtime.arrays import Floats

FEW = 10  # whole numbers with no more values than this are codes
ENOUGH = 20  # rows before distinct or ordered values mean anything
PROSE_ROWS = 2_000  # enough to tell prose from categories
BINS, PLAIN_BINS = 128, 10  # tuning spreads counts over fine bins; the plain model cannot
IDENTIFIER_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|key|index|no)\.?$|^id[\W_]|^unnamed)|[a-z]I[dD]$|编号|序号"
)
PROSE = r"\p{L}.*\d.*\p{L}|\p{L}{8}|\p{L} \p{L}"
DATE = (
    r"^(\d{4}[-/.年]\d\d?[-/.月]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d+"
    r"|\d\d?[- ]\p{L}{3,9}[- ]\d\d+|\p{L}{3,9}\.? \d\d?,? \d{4}|\d\d?:\d\d)"
    r"[\d\s:.,+TZ日-]*(?i:[AP]M|UTC|GMT)?$"
)


def first_settings(names: Sequence[str], sample: Sample, options: Options) -> ClassifierSettings:
    """Settings that are ready for counting, and not yet tuned."""
    label = ColumnNames(names).find(options.label)
    features = [name for name in names if name != label]
    if not features:
        raise LikelierError(f"There is no column to learn from but the label, {label!r}.")
    given = _given_kinds(features, options)
    columns = [
        Column(name, given[name]) if name in given else _infer(name, sample, options, len(features))
        for name in features
    ]
    if all(column.kind == "ignored" for column in columns):
        # What looked like an identifier is all there is, so the user must mean it to be used.
        columns = [_last_resort(column, sample, options) for column in columns]
    if all(column.kind == "ignored" for column in columns):
        raise LikelierError("There is nothing to learn from: every column is empty or ignored.")
    alpha = 1.0 if options.alpha is None else float(options.alpha)
    ready = tuple(_prepare(column, sample, options, alpha) for column in columns)
    return ClassifierSettings(label, ready, options.plain, alpha, options.missing)


def _given_kinds(features: list[str], options: Options) -> dict[str, str]:
    kinds = options.kinds
    names = ColumnNames(features, "Apart from the label, the table")
    given = {}
    for name, word in (dict.fromkeys(features, kinds) if isinstance(kinds, str) else kinds).items():
        aliases = {"text": "multinomial", "numeric": _numeric(options), "ignore": "ignored"}
        kind = str(word).strip().lower()
        if kind not in KINDS and kind not in aliases:
            choices = ", ".join(("text", "numeric", *KINDS))
            raise LikelierError(f"{word!r} is not a kind of column. Choose from {choices}.")
        given[names.find(str(name))] = aliases.get(kind, kind)
    return given


def _numeric(options: Options) -> str:
    return "gaussian" if options.plain else "binned"


def _infer(name: str, sample: Sample, options: Options, n_features: int) -> Column:
    numbers = _as_numbers(name, sample, options)
    if numbers is not None and len(numbers):
        return _infer_numeric(name, numbers, sample.population, options)
    cells = sample.read(lambda batch: batch.texts(name, options.missing)).drop_nulls()
    if cells.is_empty():
        return Column(name, "ignored", note="empty")
    cells = cells.gather_every(max(len(cells) // PROSE_ROWS, 1))
    distinct = cells.n_unique()
    if distinct > ENOUGH and cells.str.contains(DATE).sum() > 0.9 * len(cells):
        return Column(name, "ignored", note="dates or times")
    # Two Chinese characters make about one word.
    words = cells.str.count_matches(r"\S+") + cells.str.count_matches(UNSPACED) // 3
    length = float(words.to_numpy().mean())
    varied = distinct > min(len(cells) / 2, 100)
    # The fewer the values, the longer they must be to pass for prose and not names of categories.
    prose = 2 if varied or n_features == 1 else 4 if distinct > ENOUGH else 7
    listed = (name, n_features) == (LONE_COLUMN, 1) and (cells.str.len_bytes() > 1).any()
    if length >= prose or listed:
        return Column(name, "multinomial")
    if distinct > 0.9 * len(cells) and (len(cells) >= ENOUGH or IDENTIFIER_NAME.search(name)):
        return Column(name, "ignored", note="identifiers")
    return Column(name, "multinomial" if varied and length >= 1.5 else "categorical")


def _as_numbers(name: str, sample: Sample, options: Options) -> Floats | None:
    """The column's numbers, if it has so few other cells that those must be mistakes."""
    if not all(batch.has_numeric_type(name) for batch in sample.batches):
        cells = sample.read(lambda batch: batch.texts(name, options.missing))
        # Prose need not be parsed to be told from numbers, and 00501 is a code.
        if cells.str.contains(PROSE).sum() > len(cells) / 2 or cells.str.contains(r"^0\d+$").any():
            return None
    numbers = sample.read(lambda batch: batch.numbers(name, options.missing, strict=False))
    values = numbers.drop_nulls().drop_nans()
    strays = int(numbers.is_nan().sum())
    if strays and (strays > max(0.05 * len(values), 1) or values.n_unique() <= FEW):
        return None
    return values.to_numpy()


def _infer_numeric(name: str, values: Floats, population: int, options: Options) -> Column:
    distinct = np.unique(values)
    whole = bool((distinct == np.round(distinct)).all())
    named = bool(IDENTIFIER_NAME.search(name))
    # In a file sorted by class, a row number or a timestamp would pass for a perfect predictor.
    ordered = bool((values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all())
    if len(values) >= ENOUGH and ordered and distinct[0] > 1e9 and len(distinct) > len(values) / 2:
        return Column(name, "ignored", note="timestamps or identifiers")
    if whole and len(distinct) > 0.98 * len(values):
        serial = distinct[-1] < distinct[0] + 2 * population
        if named or (len(values) >= ENOUGH and (ordered or serial)):
            return Column(name, "ignored", note="identifiers")
    if whole and (named or len(distinct) <= min(FEW, max(len(values) / 2, 2))):
        return Column(name, "categorical")
    return Column(name, _numeric(options))


def _last_resort(column: Column, sample: Sample, options: Options) -> Column:
    if column.note in ("", "empty"):
        return column
    numeric = _as_numbers(column.name, sample, options) is not None
    return Column(column.name, _numeric(options) if numeric else "multinomial")


def _prepare(column: Column, sample: Sample, options: Options, alpha: float) -> Column:
    """Give a column its factors and bins."""
    if column.kind == "ignored":
        return column
    views = list(TEXT_VIEWS) if column.kind in TEXT else ["value"]
    if options.plain or column.kind == "bernoulli":
        views = views[:1]
    if column.kind == "binned" or not options.plain:
        cells = sample.read(partial(read_column, column=column, missing=options.missing))
        if column.kind == "binned":
            column = replace(column, edges=_edges(cells, options.plain))
        if cells.has_nulls() and not options.plain:
            views.append("presence")
    # Tuning never meets a zero probability, and until it runs only the first view has a say.
    alpha = alpha if options.plain else max(alpha, 1e-10)
    factors = [Factor(view, alpha, weight=float(view == views[0])) for view in views]
    return replace(column, factors=tuple(factors))


def _edges(cells: pl.Series, plain: bool) -> tuple[float, ...]:
    """Edges halfway between values, at quantiles."""
    values = np.sort(cells.drop_nulls().to_numpy())
    tops = distinct = np.unique(values)
    bins = min(PLAIN_BINS, max(len(values) // 4, 2)) if plain else BINS
    if len(distinct) > bins:
        # Where most rows share one value, quantiles of the rows alone would leave few bins.
        sources = [values] if plain else [values, distinct]
        each = bins // len(sources)
        tops = np.unique(
            [source[np.arange(1, each) * len(source) // each - 1] for source in sources]
        )
    at = np.searchsorted(distinct, tops)
    at = at[at < len(distinct) - 1]
    return tuple(np.unique(distinct[at] / 2 + distinct[at + 1] / 2).tolist())
