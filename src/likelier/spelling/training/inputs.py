"""Takes the pairs, lists and ARPA files of `Corrector.train`, in each shape that it allows."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from likelier.runtime.progress import progress
from likelier.spelling.training import sources
from likelier.spelling.training.arrays import Pair
from likelier.spelling.training.read.arpa import read_arpa
from likelier.spelling.training.read.lists import Frequencies, clean_pairs, read_pairs
from likelier.spelling.training.sources import Source


def _several(inputs: Any) -> Iterable[Any]:
    if inputs is None:
        return []
    return [inputs] if isinstance(inputs, str | os.PathLike | Mapping) else inputs


def typo_pairs(inputs: Any) -> list[Pair]:
    pairs: list[Pair] = []
    for item in _several(inputs):
        if isinstance(item, str | os.PathLike):
            pairs += read_pairs(Path(item))
            continue
        for pair in item.items() if isinstance(item, Mapping) else [item]:
            match pair:
                case (str(typed), str(meant)):
                    pairs += clean_pairs([(typed, meant)])
                case (str(typed), [*choices]) if all(isinstance(c, str) for c in choices):
                    pairs += clean_pairs((typed, meant) for meant in choices)
                case _:
                    raise TypeError(f"Expected a pair of a typo and a word, not {pair!r:.60}.")
    return pairs


def frequency_lists(inputs: Any) -> list[Source]:
    lists = Frequencies()
    for item in _several(inputs):
        if isinstance(item, Mapping):
            lists.update(item, "frequencies")
        elif isinstance(item, str | os.PathLike):
            lists.read(Path(item))
        else:
            raise TypeError(f"Expected a path or a mapping of words to counts, not {item!r:.60}.")
    return [sources.from_lists(lists)] if lists.words or lists.pairs else []


def arpa_files(inputs: Any, show: bool) -> list[Source]:
    paths = [Path(item) for item in _several(inputs)]
    size = sum(path.stat().st_size for path in paths)
    with progress("Reading n-grams", size, unit="bytes", show=show) as advance:
        return [sources.from_model(read_arpa(path, advance)) for path in paths]
