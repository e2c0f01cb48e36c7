"""The settings that hold for a file: those of its folder, and of the folders above it."""

import os
from collections.abc import Container
from pathlib import Path

from likelier.io.settings.layers import Layer, Settings, last_value, upward
from likelier.io.settings.own import own_layers
from likelier.io.settings.peers import peer_layers
from likelier.io.settings.words import WORD_FILE, add_word, read_words

__all__ = [
    "WORD_FILE",
    "Settings",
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
        found.append((above, own := list(own_layers(above, _Contents(above)))))
        if not last_value(own, "inherit", True):
            break
    settings = Settings()
    for above, own in reversed(found):
        settings = settings.below(_with_peers(settings, above, _Contents(above), own))
    return settings


def settings_for(path: Path) -> Settings:
    """The settings of a file, by its absolute path. It need not exist."""
    return find_settings(path.parent).for_file(path)


def layers_in(folder: Path, names: Container[str], above: Settings) -> list[Layer]:
    """Those of this very folder, which holds these `names`."""
    return _with_peers(above, folder, names, list(own_layers(folder, names)))


def _with_peers(
    above: Settings, folder: Path, names: Container[str], own: list[Layer]
) -> list[Layer]:
    """A folder's own layers come last, so they overrule those of other checkers."""
    default = above.other_checkers or not last_value(own, "inherit", True)
    is_wanted = last_value(own[:1], "other_checkers", default) or any(
        layer.values.get("other_checkers") for layer in (*above.layers, *own) if layer.paths
    )
    return peer_layers(folder, names) + own if is_wanted else own


class _Contents:
    """The names in a folder, which may be too many to list."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __contains__(self, name: object) -> bool:
        return os.access(f"{self.folder}{os.sep}{name}", os.F_OK)
