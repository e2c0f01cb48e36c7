"""Working out from the sample what kind each column is."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from likelier.classify.columns import KINDS
from likelier.classify.columns.categorical import MAX_CATEGORY_NUMBERS, Categorical
from likelier.classify.columns.column import Column, Ignored
from likelier.classify.columns.numeric import Binned, Gaussian, Numeric
from likelier.classify.columns.texts import Multinomial
from likelier.classify.columns.tokens import UNSPACED
from likelier.classify.model.settings import ClassifierSettings, Options
from likelier.classify.stats.factors import Factor
from likelier.classify.train.frames import LONE_COLUMN
from likelier.classify.train.sampling import Sample
from likelier.errors import LikelierError
from likelier.runtime.arrays import Floats
from likelier.tables.names import ColumnNames, column_key
from likelier.tables.read.batches import RowBatch
from likelier.tables.read.units import likely_units

MIN_INFERENCE_ROWS = 20  # rows before distinct or ordered values mean anything
PROSE_ROWS = 2_000  # enough to tell prose from categories
PROBE_ROWS = 200  # enough to rule out that a column holds numbers
EMPTY = "empty"
# A bare "index" numbers rows, but a debt_index measures something.
IDENTIFIER_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|key|no)\.?$|^id[\W_]|^unnamed|^(row.?)?index$)|[a-z]I[dD]$|编号|序号"
)
CODE_NAME = re.compile(r"(?i:code|type|class|category|group|region)s?$")
DATE = (
    r"^(\d{4}[-/.年]\d\d?[-/.月]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d+"
    r"|\d\d?[- ]\p{L}{3,9}[- ]\d\d+|\p{L}{3,9}\.? \d\d?,? \d{4}|\d\d?:\d\d)"
    r"[\d\s:.,+TZ日-]*(?i:[AP]M|UTC|GMT)?$"
)


def initial_settings(names: Sequence[str], sample: Sample, options: Options) -> ClassifierSettings:
    """Settings that are ready for counting, and not yet tuned."""
    find = ColumnNames(names).find
    label, weight = find(options.label), options.weight and find(options.weight)
    if weight == label:
        raise LikelierError(f"Column {label!r} cannot be both the label and the weight.")
    features = [name for name in names if name not in (label, weight)]
    given = _given_kinds(features, label, options)
    if options.columns:
        chosen = {find(name) for each in options.columns for name in _listed(each, names)}
        features = [name for name in features if name in chosen]
    if not features:
        raise LikelierError(f"There is no column to learn from but the label, {label!r}.")
    if label not in given:
        _refuse_continuous(label, sample, options)
    columns = [
        _as_given(name, given[name], sample, options)
        if name in given
        else infer(name, sample, options, len(features))
        for name in features
    ]
    if not any(column.views for column in columns):
        # What looked like an identifier is all there is, so the user must mean it to be used.
        columns = [_use_ignored(column, sample, options) for column in columns]
    if not any(column.views for column in columns):
        raise LikelierError("There is nothing to learn from: every column is empty or ignored.")
    return ClassifierSettings(
        label,
        tuple(prepared(column, sample, options) for column in columns),
        options.plain,
        1.0 if options.alpha is None else float(options.alpha),
        options.missing,
        sampled=0 if options.plain else len(sample),
        fixed_alpha=options.alpha is not None and not options.plain,
        weight=weight,
        aliases=options.aliases,
    )


def infer(name: str, sample: Sample, options: Options, n_features: int) -> Column:
    """A column of the kind that its cells suggest."""
    numbers, unit = _as_numbers(name, sample, options)
    if numbers is not None and len(numbers):
        return _infer_numeric(_numeric(options)(name, unit=unit), numbers, sample, options)
    cells = sample.read(lambda batch: batch.texts(name, options.missing)).drop_nulls()
    if cells.is_empty():
        return Ignored(name, note=EMPTY)
    cells = cells.gather_every(max(len(cells) // PROSE_ROWS, 1))
    distinct = cells.n_unique()
    if cells.str.contains(DATE).sum() > 0.9 * len(cells):
        return (
            Ignored(name, note="dates or times")
            if distinct > MIN_INFERENCE_ROWS
            else Categorical(name)
        )
    # Two Chinese characters make about one word.
    words = cells.str.count_matches(r"\S+") + cells.str.count_matches(UNSPACED) // 3
    length = float(words.to_numpy().mean())
    varied = distinct > min(len(cells) / 2, 100)
    # The fewer the values, the longer they must be to pass for prose and not names of categories.
    prose = 2 if varied or n_features == 1 else 4 if distinct > MIN_INFERENCE_ROWS else 7
    listed = (name, n_features) == (LONE_COLUMN, 1) and (cells.str.len_bytes() > 1).any()
    if length >= prose or listed:
        return Multinomial(name)
    if distinct > 0.9 * len(cells) and (
        len(cells) >= MIN_INFERENCE_ROWS or IDENTIFIER_NAME.search(name)
    ):
        return Ignored(name, note="identifiers")
    return Multinomial(name) if varied and length >= 1.5 else Categorical(name)


def prepared(column: Column, sample: Sample, options: Options) -> Column:
    """A column with its factors, and whatever else it needs in order to count."""
    if not column.views:
        return column
    read = partial(column.read, missing=options.missing)
    if isinstance(column, Numeric):  # counting names any words among them, from all the rows
        read = partial(column.read, missing=options.missing, strict=False)
    cells = sample.read(read)
    views = column.views[:1] if options.plain else column.views + ("presence",) * cells.has_nulls()
    alpha = 1.0 if options.alpha is None else float(options.alpha)
    # Tuning never meets a zero probability. It gives the weights, too.
    factors = [
        Factor(view, alpha) if options.plain else Factor(view, max(alpha, 1e-10), 0.0)
        for view in views
    ]
    return replace(column.fitted(cells, plain=options.plain), factors=tuple(factors))


def _listed(text: str, names: Sequence[str]) -> list[str]:
    """The names between commas, unless the whole is a column's name."""
    if column_key(text) in map(column_key, names):
        return [text]
    return [name for name in re.split("[,，、]", text) if name.strip()] or [text]


def _given_kinds(features: list[str], label: str, options: Options) -> dict[str, type[Column]]:
    kinds = options.kinds
    names = ColumnNames([*features, label])
    known = dict(KINDS, text=Multinomial, numeric=_numeric(options), ignore=Ignored)
    given = {}
    for name, word in (dict.fromkeys(features, kinds) if isinstance(kinds, str) else kinds).items():
        if not (kind := known.get(str(word).strip().lower())):
            choices = ", ".join(("text", "numeric", *KINDS))
            raise LikelierError(f"{word!r} is not a kind of column. Choose from {choices}.")
        given[names.find(str(name))] = kind
    if given.get(label, Categorical) is not Categorical:
        raise LikelierError(f"The label, {label!r}, can only be categorical.")
    return given


def _as_given(name: str, kind: type[Column], sample: Sample, options: Options) -> Column:
    if issubclass(kind, Numeric):
        return kind(name, given=True, unit=_as_numbers(name, sample, options, few=0)[1])
    return kind(name, given=True)


def _numeric(options: Options) -> type[Numeric]:
    return Gaussian if options.plain else Binned


def _as_numbers(
    name: str, sample: Sample, options: Options, few: int = MAX_CATEGORY_NUMBERS
) -> tuple[Floats | None, str]:
    """The column's numbers and unit, if it has so few other cells that those must be mistakes."""
    units, probe = [""], sample.batches[0].slice(0, 0)
    if not all(batch.has_numeric_type(name) for batch in sample.batches):
        cells = sample.read(lambda batch: batch.texts(name, options.missing)).drop_nulls()
        if cells.str.contains(r"^0\d+$").any():  # 00501 is a code
            return None, ""
        spaced = cells.gather_every(len(cells) // PROBE_ROWS + 1)
        units += likely_units(spaced.to_list())
        # Prose need not all be parsed to be told from numbers.
        probe = sample.batches[0].like(name, spaced)
    for unit in units:
        if probe.numbers(name, (), unit=unit, strict=False).is_nan().sum() > len(probe) / 2 + 1:
            continue
        read = partial(
            RowBatch.numbers, name=name, missing=options.missing, unit=unit, strict=False
        )
        numbers = sample.read(read)
        values, n_unparsed = numbers.drop_nulls().drop_nans(), int(numbers.is_nan().sum())
        # 1st, 2nd and 3rd, or 4G and 5G, are names.
        if (n_unparsed or unit) and values.n_unique() <= few:
            continue
        if n_unparsed <= max(0.05 * len(values), 1):
            return values.to_numpy(), unit
    return None, ""


def _infer_numeric(column: Numeric, values: Floats, sample: Sample, options: Options) -> Column:
    name, distinct = column.name, np.unique(values)
    whole = bool((distinct == np.round(distinct)).all()) and not column.unit
    named = bool(IDENTIFIER_NAME.search(name))
    if whole and named and len(distinct) > 0.98 * len(values):
        return Ignored(name, note="identifiers")
    if len(values) >= MIN_INFERENCE_ROWS and (
        note := _numbering(values, distinct, whole, sample, options)
    ):
        return Ignored(name, note=note)
    if whole and (named or len(distinct) <= min(MAX_CATEGORY_NUMBERS, max(len(values) / 2, 2))):
        run = len(distinct) > 2 and 0 <= distinct[0] <= 1 and distinct[-1] < 2 * len(distinct)
        counting = run and not (named or options.plain or CODE_NAME.search(name))
        return Categorical(name, counting=bool(counting))
    return column


def _numbering(
    values: Floats, distinct: Floats, whole: bool, sample: Sample, options: Options
) -> str:
    """Why these numbers only number the rows, if they do. A sorted measurement does not.

    In a file sorted by class, a row number or a timestamp would pass for a perfect predictor.
    """
    n, low, high = len(values), float(distinct[0]), float(distinct[-1])
    ordered = bool((values[1:] >= values[:-1]).all() or (values[1:] <= values[:-1]).all())
    if ordered and low > 1e9 and high < 3 * low and len(distinct) > n / 2:
        return "timestamps or identifiers"
    if not whole or len(distinct) <= 0.98 * n or high - low > 2**53:
        return ""
    # Measurements as close together as serial numbers are would often be equal.
    too_distinct = n - len(distinct) <= n * n / (high - low) / 8
    if too_distinct and high - low < 2 * sample.population:
        return "identifiers"
    if not ordered:
        return ""
    step = np.gcd.reduce(np.diff(distinct).astype(np.int64))
    dense = too_distinct and (high - low) / max(step, 1) < 5 * sample.population
    # Serial numbers with gaps rise evenly. They do harm only if the classes come in blocks.
    even = np.abs(distinct - np.linspace(low, high, len(distinct))).max() < (high - low) / n**0.5
    labels = sample.read(lambda batch: batch.labels(options.label, options.missing))
    blocks = (labels[1:] != labels[:-1]).sum() < labels.n_unique()
    return "identifiers" if dense or high < 1.1 * low or (even and blocks) else ""


def _refuse_continuous(label: str, sample: Sample, options: Options) -> None:
    """Refuse a file's column of measurements. In Python, a label's type says what it is."""
    if sample.batches[0].origin.in_python:
        return
    values = _as_numbers(label, sample, options)[0]
    if values is None or len(values) < MAX_CATEGORY_NUMBERS:
        return
    distinct, rows = np.unique(values, return_counts=True)
    if (distinct != np.round(distinct)).any():
        continuous = len(distinct) > min(MIN_INFERENCE_ROWS, len(values) / 2)
    else:
        # Numbered classes have several rows each, and their sizes do not rise and fall smoothly.
        logs = np.log(rows)
        smooth = np.abs(np.diff(logs)).sum() < 0.6 * np.abs(logs - logs.mean()).sum()
        ranked = (np.diff(rows) <= 0).mean() > 0.9
        continuous = len(distinct) > MIN_INFERENCE_ROWS and bool(
            np.median(rows) < 3 or (smooth and not ranked)
        )
    if continuous:
        raise LikelierError(
            f"The label, {label!r}, looks continuous: it has {len(distinct):,} different numbers, "
            f"from {distinct[0]:g} to {distinct[-1]:g}. A classifier needs classes, so group them "
            f"into ranges first. If each number is a class, add --kind {label}=categorical."
        )


def _use_ignored(column: Column, sample: Sample, options: Options) -> Column:
    if column.note in ("", EMPTY):
        return column
    numbers, unit = _as_numbers(column.name, sample, options)
    if numbers is None:
        return Multinomial(column.name, given=True)
    return _numeric(options)(column.name, given=True, unit=unit)
