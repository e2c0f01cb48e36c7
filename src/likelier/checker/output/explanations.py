"""A typo's explanation, as a table for people and as a record for programs."""

from collections.abc import Iterator
from math import inf
from typing import Any

from likelier.checker.typos import IDENTIFIER, MISSPELLING, Typo
from likelier.runtime.escapes import printable
from likelier.spelling.explanation import Explanation, Factors

SHOWN = 3  # readings, besides the word as typed
HEADINGS = "prior", "× likelihood", "× context", "× document", "∝ posterior"


def as_lines(typo: Typo) -> Iterator[str]:
    """The lines that follow a typo's own."""
    if typo.explanation:
        lines = list(table(typo.explanation))
    elif typo.rule == MISSPELLING:
        lines = ["It is among the corrections in the settings."]
    else:
        lines = [
            f"The rule {typo.rule} found it, with a probability of {percent(typo.probability)}."
        ]
    pays = typo.explanation and typo.explanation.gain > typo.explanation.loss
    if typo.obstacle or (pays and not typo.correction):
        reason = "it is in code" if typo.rule == IDENTIFIER else "another word may have been meant"
        lines.append(f"But it is left to you: {typo.obstacle or reason}.")
    yield from (f"    {line}" for line in lines)
    yield ""


def table(found: Explanation, n: int = SHOWN) -> Iterator[str]:
    """The best n readings, the word as typed wherever it ranks, and the decision."""
    from rich.cells import cell_len, set_cell_size

    rows = [row for i, row in enumerate(found.readings) if i < n or row.word == found.word]
    names = [printable(row.word) + " (as typed)" * (row.word == found.word) for row in rows]
    width = max(map(cell_len, names))
    for name, cells in zip(["", *names], [HEADINGS, *map(_cells, rows)], strict=True):
        padded = (cell.rjust(max(len(top), 8)) for cell, top in zip(cells, HEADINGS, strict=True))
        yield "  ".join([set_cell_size(name, width), *padded])
    if found.cost == inf:
        yield "At a confidence of 1, fix writes nothing."
        return
    verdict = "pays" if found.gain > found.loss else "does not pay"
    yield (
        f"Breaking this word costs {found.cost:.3g} typos. "
        f"Writing {printable(found.suggestions[0].word)} gains {found.gain:.3g} "
        f"and risks {found.loss:.3g}, so it {verdict}."
    )


def as_record(typo: Typo) -> dict[str, Any] | None:
    """JSON has no infinity, so the costs at a confidence of 1 are null."""
    if not (found := typo.explanation):
        return None
    return {
        "readings": [row._asdict() for row in found.readings],
        "cost": found.cost if found.cost < inf else None,
        "gain": found.gain,
        "loss": found.loss if found.loss < inf else None,
        "obstacle": typo.obstacle,
    }


def percent(share: float) -> str:
    return "<0.1%" if share < 0.0005 else f"{share:.1%}"


def _cells(row: Factors) -> tuple[str, ...]:
    return *(f"{factor:.3g}" for factor in row[1:5]), percent(row.posterior)
