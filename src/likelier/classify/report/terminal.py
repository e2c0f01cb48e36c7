"""Models, explanations and evaluations as text for a terminal."""

import math
import sys
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from rich.cells import cell_len

from likelier.classify.columns.column import Column
from likelier.classify.model.classifier import Classifier
from likelier.classify.report.evaluation import Evaluation
from likelier.classify.report.explanation import Evidence, Explanation, Span
from likelier.runtime.plurals import counted

SHOWN_COLUMNS = 60
MATRIX_CLASSES = 20  # a larger matrix is shown as its largest cells
SHOWN_CLASSES = 5


def printable(text: str, width: int = 60) -> str:
    """Users' text cut to a width, with anything that a terminal would act on escaped."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[: width + 1])
    return shown if len(shown) <= width else shown[: width - 1] + "…"


def describe(model: Classifier) -> Iterator[str]:
    """Each column's kind, and how the model was tuned."""
    settings = model.settings
    rows = [
        [c.name, _kind(c), _remark(c, settings.linked)] for c in settings.columns[:SHOWN_COLUMNS]
    ]
    yield from _table([["column", "kind", ""], *rows], left=3)
    if rest := len(settings.columns) - len(rows):
        yield f"and {counted(rest, 'more column')}"
    held_out = f"{settings.tuned_on:,} held-out rows"
    if settings.tuned_on and not any(f.weight for c in settings.used for f in c.factors + c.links):
        yield f"Nothing beat chance on {held_out}, so every row gets the classes' shares."
    elif settings.tuned_on and settings.shrinkage < 1:
        yield (
            f"The gain on {held_out} may be chance, so probabilities are shrunk toward the "
            "classes' shares."
        )
    elif settings.tuned_on:
        yield f"Tuned and calibrated on {held_out}."
    elif not settings.plain:
        yield "There are too few rows or classes to tune on, so probabilities are not calibrated."


def explanation_lines(title: str, explanation: Explanation, top: int) -> Iterator[str]:
    """An explanation whose lines add up. Evidence past the `top` items shares one line."""
    best, rival = printable(explanation.prediction), printable(explanation.rival)
    yield f"{title}: {best}"
    likeliest = sorted(explanation.probabilities.items(), key=lambda item: -item[1])
    rows = [["class", "probability", "joint" if explanation.joint else ""]]
    for name, probability in likeliest[:SHOWN_CLASSES]:
        if explanation.joint:
            rows.append([name, _exactly(probability), _exactly(explanation.joint[name])])
        else:
            rows.append([name, f"{probability:.6g}", ""])
    yield from _table(rows, left=3, indent=2)
    yield f"  Weights of evidence (natural logs) for {best} against {rival}:"
    shown, rest = explanation.evidence[:top], explanation.evidence[top:]
    lines = [("prior", "", explanation.prior), *shown]
    if rest:
        lines.append((f"{len(rest):,} more", "", sum(item.weight for item in rest)))
    lines.append(("score", "", explanation.score))
    yield from _table([[*names, f"{weight:+.4f}"] for *names, weight in lines], left=2, indent=2)


def evaluation_lines(evaluation: Evaluation) -> Iterator[str]:
    """Overall figures, figures by class, the confusion matrix and the calibration bins."""
    baseline, (auc, precision) = evaluation.baseline(), evaluation.ranking_metrics()
    scope = "mean of classes" if evaluation.positive is None else evaluation.positive
    rows = [
        ["", "model", "baseline"],
        ["rows", f"{evaluation.rows:,}", ""],
        ["accuracy", _percent(evaluation.accuracy), _percent(baseline["accuracy"])],
        ["log loss", _figure(evaluation.log_loss), _figure(baseline["log_loss"])],
        ["AUC", _figure(auc), _figure(baseline["auc"])],
        [
            f"average precision ({scope})",
            _figure(precision),
            _figure(baseline["average_precision"]),
        ],
        ["calibration error", _figure(evaluation.calibration_error), ""],
    ]
    if evaluation.costs:
        rows.append(["cost of a row", _figure(evaluation.cost), _figure(baseline["cost"])])
    yield from _table(rows)
    scores = evaluation.by_class()
    if never := [name for name, score in scores.items() if score.precision is None]:
        names = ", ".join(map(printable, never[:SHOWN_CLASSES])) + ", …" * (
            len(never) > SHOWN_CLASSES
        )
        yield f"Never predicted: {names}. If such a miss costs more than others, see --cost."
    yield ""
    rows = [
        [str(number), name, *map(_percent, score[:2]), f"{score.rows:,}", *map(_figure, score[3:])]
        for number, (name, score) in enumerate(scores.items(), 1)
    ]
    header = ["", "class", "precision", "recall", "rows", "AUC", "average precision"]
    yield from _table([header, *rows], left=2)
    yield ""
    classes = evaluation.classes
    if len(classes) <= MATRIX_CLASSES:
        yield "Confusion matrix"
        lines = zip(classes, evaluation.matrix().tolist(), strict=True)
        rows = [[name, *(f"{n:,}" for n in line)] for name, line in lines]
        yield from _table([["actual \\ predicted", *classes], *rows])
    else:
        yield "Commonest confusions (--json has the whole matrix)"
        wrong = [
            [*pair, f"{n:,}"] for pair, n in evaluation.confusion.most_common() if len({*pair}) > 1
        ]
        yield from _table([["actual", "predicted", "rows"], *wrong[:MATRIX_CLASSES]], left=2)
    yield ""
    rows = [
        [f"{confidence:.1%}", f"{right:.1%}", f"{n:,}"]
        for confidence, right, n in evaluation.reliability()
    ]
    yield from _table([["confidence", "correct", "rows"], *rows], left=0)


def ranking_lines(ranking: dict[str, float]) -> Iterator[str]:
    """Columns, with their mean weights of evidence and their shares of all of it."""
    whole = sum(ranking.values())
    rows = [
        [name, _figure(weight), _percent(weight / whole if 0 < whole < math.inf else None)]
        for name, weight in ranking.items()
    ]
    return _table([["column", "evidence", "share"], *rows])


def telling_lines(words: dict[str, list[Evidence]]) -> Iterator[str]:
    """Each class's most telling words, the strongest first."""
    several = len({item.column for items in words.values() for item in items}) > 1
    rows = [
        [name, *[column] * several, ", ".join(printable(word, 20) for word in found)]
        for name, items in words.items()
        for column in dict.fromkeys(item.column for item in items)
        for found in [[item.value for item in items if item.column == column]]
    ]
    header = ["class", *["column"] * several, "most telling words"]
    return _table([header, *rows], left=3, width=sys.maxsize)


def evaluation_record(evaluation: Evaluation) -> dict[str, Any]:
    """An evaluation for JSON."""
    figures = ("rows", "unlabelled", "accuracy", "log_loss", "calibration_error", "cost")
    return {name: getattr(evaluation, name) for name in figures} | {
        **evaluation.ranking_metrics()._asdict(),
        "baseline": evaluation.baseline(),
        "classes": {name: score._asdict() for name, score in evaluation.by_class().items()},
        "confusion_matrix": evaluation.matrix().tolist(),
        "reliability": [
            dict(zip(("confidence", "accuracy", "rows"), each, strict=True))
            for each in evaluation.reliability()
        ],
    }


def explanation_record(row: int, explanation: Explanation) -> dict[str, Any]:
    """An explanation for JSON."""
    return {"row": row, **for_json(vars(explanation))}


def for_json(value: Any) -> Any:
    """JSON has no infinity: that becomes the string "Infinity"."""
    if isinstance(value, Evidence | Span):
        value = value._asdict()
    if isinstance(value, list):
        return [*map(for_json, value)]
    if isinstance(value, dict):
        return {key: for_json(item) for key, item in value.items()}
    return "Infinity" if value == math.inf else value


def _kind(column: Column) -> str:
    return f"{column.group} ({column.kind})" if column.group else column.kind


def _remark(column: Column, linked: set[str]) -> str:
    if column.links:
        return f"given {' and '.join(column.parents)}"
    idle = column.factors and not any(factor.weight for factor in column.factors)
    if idle and column.name not in linked:
        return "no weight: it adds nothing on held-out rows"
    return column.note


def _exactly(value: float) -> str:
    """A number, and its fraction too if it has a simple one that a reader could check."""
    fraction = Fraction(value).limit_denominator(10_000) if 0 < value < 1 else Fraction(0)
    simple = fraction.denominator > 1 and math.isclose(fraction, value, rel_tol=1e-13)
    return f"{value:.6g}" + (f" = {fraction}" if simple else "")


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _table(
    rows: Sequence[Sequence[str]], left: int = 1, indent: int = 0, width: int = 100
) -> Iterator[str]:
    """Aligned lines: the first `left` columns to the left, and the others to the right."""
    cells = [[printable(cell, width) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = [cell + gaps[at] if at < left else gaps[at] + cell for at, cell in enumerate(row)]
        yield (" " * indent + "  ".join(padded)).rstrip()
