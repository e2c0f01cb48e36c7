"""Runs one stage, and writes its weights."""

from collections.abc import Iterable, Mapping
from errno import ENOENT
from importlib import import_module
from pathlib import Path

from measures import Pairs, read_sets

from likelier.spelling.model.weight_files import CURRENT, read_rows

DECIMALS = 2  # more would be noise, and would differ between machines


def run(stage: str, data: Path) -> str:
    """Returns a report of what changed."""
    fitted = import_module(f"fitting.{stage}").fit(data)
    changes = write_weights(CURRENT, stage, fitted)
    return "\n  ".join([f"{stage}: {len(changes)} of {len(fitted)} weights changed", *changes])


def write_weights(path: Path, stage: str, fitted: Mapping[str, float]) -> list[str]:
    """Rewrite the lines of these weights, and no others. Returns the changes of value."""
    old = {key: value for key, value, _ in read_rows(path)}
    if missing := fitted.keys() - old.keys():
        raise ValueError(f"{path.name} has no line for {', '.join(sorted(missing))}.")
    new = {key: round(float(value), DECIMALS) or 0 for key, value in fitted.items()}  # never -0
    lines = [
        f"{key:<42}{new[key]:>8g}  {stage}" if (key := line.partition(" ")[0]) in new else line
        for line in path.read_text("utf-8").splitlines()
    ]
    path.write_text("\n".join(lines) + "\n", "utf-8", newline="\n")
    return [f"{key}: {old[key]:g} -> {value:g}" for key, value in new.items() if value != old[key]]


def keys(group: str, names: Iterable[str]) -> list[str]:
    """The full names of weights in a group such as "english.search"."""
    return [f"{group}.{name}" for name in names]


def required_sets(folder: Path, *names: str) -> dict[str, Pairs]:
    """The named sets of a folder. A fit on only some of them would look right and be wrong."""
    sets = read_sets(folder)
    for name in names:
        if name not in sets:
            raise FileNotFoundError(ENOENT, "No such set", str(folder / f"{name}.tsv"))
    return {name: sets[name] for name in names}
