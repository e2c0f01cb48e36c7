"""The settings that hold for a file: those of its folder, and of the folders above it."""

import os
from collections.abc import Container
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from likelier.io.settings.layers import Layer, Settings, upward
from likelier.io.settings.own import KEYS, UnknownSetting, own_layers
from likelier.io.settings.words import WORD_FILE, add_word, read_words

__all__ = [
    "KEYS",
    "WORD_FILE",
    "Settings",
    "UnknownSetting",
    "add_word",
    "find_settings",
    "layers_in",
    "read_words",
    "settings_for",
]


def find_settings(folder: Path) -> Settings:
    """The settings of an absolute folder, without the overrides for its files."""
    found = []
    for above in upward(folder):
        found.append(layers := layers_in(above, _Contents(above)))
        if not all(layer.values.get("inherit", True) for layer in layers):
            break
    return reduce(Settings.below, reversed(found), Settings())


def settings_for(path: Path) -> Settings:
    """The settings of a file, by its absolute path. It need not exist."""
    return find_settings(path.parent).for_file(path)


def layers_in(folder: Path, names: Container[str]) -> list[Layer]:
    """Those of this very folder, which holds these `names`."""
    return list(own_layers(folder, names))


@dataclass
class _Contents:
    """The names in a folder, which may be too many to list."""

    folder: Path

    def __contains__(self, name: object) -> bool:
        return os.access(f"{self.folder}{os.sep}{name}", os.F_OK)
