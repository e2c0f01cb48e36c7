"""Plots of an evaluation, and of each class's most telling words."""

import math
import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from likelier.classify.report.evaluation import Evaluation
from likelier.classify.report.explanation import Evidence
from likelier.classify.report.terminal import printable
from likelier.io.files import StrPath
from likelier.io.plots import drawing

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COUNTED_CLASSES = 15  # with more, the cells are too small for their numbers
NAMED_CLASSES = 100
PANELS_ACROSS, MAX_PANELS = 4, 100
LONGEST_NAME = 28
COLOUR = "#1f5fa8"


def plot(evaluation: Evaluation, path: StrPath) -> None:
    """Draw an evaluation into an image file."""
    side = 5 + 0.09 * min(len(evaluation.classes), NAMED_CLASSES)
    with warnings.catch_warnings(), drawing(path, (side + 6.5, side)) as figure:
        warnings.filterwarnings("ignore", "Glyph .* missing")
        left, right = figure.subplots(1, 2, width_ratios=[side, 5], gridspec_kw={"wspace": 0.06})
        _matrix(left, evaluation)
        _reliability(right, evaluation)


def plot_words(words: dict[str, list[Evidence]], path: StrPath) -> None:
    """Draw a panel of bars for each class."""
    panels = [*words.items()][:MAX_PANELS]
    across, bars = min(len(panels), PANELS_ACROSS), max(len(items) for _, items in panels)
    down = math.ceil(len(panels) / across)
    titles, title_fonts = legible([name for name, _ in panels], "class")
    names, fonts = legible([item.value for _, items in panels for item in items], "word")
    longest = max((item.weight for _, items in panels for item in items), default=1)
    size = (1 + 3 * across, 0.4 + down * (0.8 + 0.22 * bars))
    with warnings.catch_warnings(), drawing(path, size) as figure:
        warnings.filterwarnings("ignore", "Glyph .* missing")
        for at, (_, items) in enumerate(panels):
            axes = figure.add_subplot(down, across, at + 1)
            axes.barh(range(len(items)), [item.weight for item in items], color=COLOUR)
            axes.set_yticks(range(len(items)), names[: len(items)], fontfamily=fonts)
            axes.set(xlim=(0, 1.05 * longest), ylim=(bars - 0.4, -0.6))
            axes.set_title(titles[at], fontfamily=title_fonts, fontsize=10)
            axes.spines[["top", "right"]].set_visible(False)
            del names[: len(items)]
        figure.supxlabel("Weight of evidence against the other classes (natural logs)", fontsize=10)


def _matrix(axes: "Axes", evaluation: Evaluation) -> None:
    matrix, classes = evaluation.matrix(), evaluation.classes
    shares = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1)
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    axes.figure.colorbar(image, shrink=0.6, label="Share of the actual class")
    axes.set(xlabel="Predicted class", ylabel="Actual class")
    axes.set_title(f"Confusion matrix: accuracy {evaluation.accuracy:.1%}")
    if len(classes) <= NAMED_CLASSES:
        names, fonts = legible(classes, "class")
        style: dict[str, Any] = {"fontsize": 9 if len(classes) <= 25 else 6, "fontfamily": fonts}
        upright = sum(map(len, names)) > 36
        axes.set_xticks(range(len(names)), names, rotation=90 * upright, **style)
        axes.set_yticks(range(len(names)), names, **style)
    if len(classes) <= COUNTED_CLASSES:
        for (down, across), rows in np.ndenumerate(matrix):
            colour = "white" if shares[down, across] > 0.5 else "black"
            size = 11 if len(classes) <= 6 else 7
            axes.text(across, down, f"{rows:,}", ha="center", va="center", c=colour, size=size)


def legible(originals: list[str], noun: str) -> tuple[list[str], list[str]]:
    """Names to show, and installed fonts that can draw them.

    A name that no font can draw gives way to the `noun` and its number.
    """
    from matplotlib.font_manager import fontManager, get_font

    names = [printable(name, LONGEST_NAME) for name in originals]
    lacking, families = set(map(ord, "".join(names))), []
    for font in sorted(fontManager.ttflist, key=lambda f: (f.name != "DejaVu Sans", f.name)):
        if lacking and "Last Resort" not in font.name and font.style == "normal":
            drawn = lacking & get_font(font.fname).get_charmap().keys()
            families += [font.name] if drawn else []
            lacking -= drawn
    return [
        f"{noun} {number}" if lacking & set(map(ord, name)) else name
        for number, name in enumerate(names, 1)
    ], [*families, "DejaVu Sans"]


def _reliability(axes: "Axes", evaluation: Evaluation) -> None:
    confidence, accuracy, rows = np.array(evaluation.reliability()).T
    axes.plot([0, 1], [0, 1], "--", color="grey", linewidth=1, label="Perfectly calibrated")
    axes.plot(confidence, accuracy, "o-", color=COLOUR, label="This model, with rows in each bin")
    for x, y, n in zip(confidence, accuracy, rows, strict=True):
        axes.annotate(f"{n:,.0f}", (x, y), (-4, 5), textcoords="offset points", ha="right", size=8)
    axes.set(xlim=(0, 1.03), ylim=(-0.03, 1.06), aspect="equal")
    axes.set(xlabel="Probability of the predicted class", ylabel="Share predicted correctly")
    axes.set_title(f"Reliability: calibration error {evaluation.calibration_error:.3f}")
    axes.grid(alpha=0.25)
    axes.legend(loc="best", fontsize=8)
