"""Choosing a class from its probability, when some mistakes cost more than others."""

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from likelier.errors import LikelierError
from likelier.runtime.arrays import Floats, Ints

Costs = Mapping[Any, float]  # of missing a row of each class; 1 for a class that is not named


def check_costs(costs: Costs, classes: Sequence[Any]) -> None:
    """Refuse a cost that is no positive number, or is for none of `classes`."""
    if not isinstance(costs, Mapping):
        raise LikelierError("costs must be a dict of costs by class.")
    for name, cost in costs.items():
        if name not in classes:
            known = ", ".join(map(repr, classes[:10])) + ", …" * (len(classes) > 10)
            raise LikelierError(f"There is no class {name!r} to give a cost. The classes: {known}.")
        number: object = cost
        if not (isinstance(number, Real) and 0 < float(number) < math.inf):
            raise LikelierError(f"The cost of {name!r} must be a number above 0, not {cost!r}.")


def decide(logs: Floats, classes: Sequence[Any], costs: Costs) -> Ints:
    """Each row's class of least expected cost: the one with the largest cost × probability."""
    if costs:
        logs = logs + np.log([[float(costs.get(name, 1))] for name in classes])
    chosen: Ints = logs.argmax(axis=0)
    return chosen
