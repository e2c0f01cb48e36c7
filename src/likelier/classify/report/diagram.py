"""A drawing of a model's network."""

import warnings
from collections import defaultdict
from typing import Any

from likelier.classify.model.settings import ClassifierSettings
from likelier.classify.report.charts import COLOUR, legible
from likelier.io.files import StrPath
from likelier.io.plots import drawing

MAX_ALONE = 24  # columns without links that are drawn
WIDTH, HEIGHT = 3.0, 0.62  # inches for each column of the table


def draw_network(settings: ClassifierSettings, path: StrPath) -> None:
    """Draw the columns that have any weight, with an arrow from each parent to its child."""
    alone = [
        column.name
        for column in settings.used
        if column.name not in settings.linked and any(f.weight for f in column.factors)
    ]
    layers = _layers(settings)
    shown = alone[:MAX_ALONE]
    tall = max([*map(len, layers), min(len(shown), 8), 1])
    stacks = layers + [shown[at : at + tall] for at in range(0, len(shown), tall)]
    position = {
        name: (x, (y + 0.5) / len(stack) + 0.15 * (-1) ** x / tall * (x < len(layers)))
        for x, stack in enumerate(stacks)
        for y, name in enumerate(stack)
    }
    (label, *names), fonts = legible([settings.label, *position], "column")
    size = max(WIDTH * len(stacks), 7), HEIGHT * max(tall, 4) + 1.2
    with warnings.catch_warnings(), drawing(path, size) as figure:
        warnings.filterwarnings("ignore", "Glyph .* missing")
        axes = figure.subplots()
        axes.set(xlim=(-0.5, max(len(stacks), 1) - 0.5), ylim=(1.03, -0.03))
        axes.set_axis_off()
        more = f" {len(alone) - len(shown):,} more have no other." if alone != shown else ""
        title = f"Arrows go from parent to child.\n{label} is a parent of every column too.{more}"
        axes.set_title(title, fontfamily=fonts, fontsize=10)
        boxes = {}
        for name, text in zip(position, names, strict=True):
            fill = "#dce9f7" if name in settings.linked else "#f0f0f0"
            box = {"boxstyle": "round,pad=0.4", "fc": fill, "ec": "grey"}
            style = {"ha": "center", "va": "center", "fontfamily": fonts, "size": 9}
            boxes[name] = axes.text(*position[name], text, style, bbox=box)
        arrow = {"arrowstyle": "-|>", "color": COLOUR, "connectionstyle": "arc3,rad=0.08"}
        for column in settings.used:
            for parent in column.parents:
                ends: dict[str, Any] = {"xycoords": boxes[column.name], "textcoords": boxes[parent]}
                axes.annotate("", (-0.04, 0.5), (1.04, 0.5), arrowprops=arrow, zorder=1, **ends)


def _layers(settings: ClassifierSettings) -> list[list[str]]:
    """The linked columns, each in a later layer than its parents, and near them."""
    depth = dict.fromkeys((c.name for c in settings.used if c.name in settings.linked), 0)
    for _ in depth:
        for name in depth:
            depth[name] = max((depth[p] + 1 for p in settings.by_name[name].parents), default=0)
    layers, height = [], defaultdict[str, float](float)
    for level in sorted(set(depth.values())):
        layer = [name for name in depth if depth[name] == level]
        layer.sort(
            key=lambda name: min(map(height.__getitem__, settings.by_name[name].parents), default=0)
        )
        height |= {name: at / len(layer) for at, name in enumerate(layer)}
        layers.append(layer)
    return layers
