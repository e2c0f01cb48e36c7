"""The settings of codespell, typos and cspell, as layers under a project's own."""

from collections.abc import Container
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from likelier.errors import LikelierError
from likelier.io.files import version
from likelier.io.settings.layers import Layer

# The names by which a folder may have a checker's settings. A file that it shares with other tools
# must also hold some bytes. Its reader is imported only then.
_ENDINGS = "json", "jsonc", "yaml", "yml", "mjs", "cjs", "js", "toml", "mts", "ts", "cts"
SIGNS: dict[str, dict[str, bytes]] = {
    "codespell": {".codespellrc": b"", "setup.cfg": b"[codespell]", "pyproject.toml": b"codespell"},
    "typos": {f"{mark}typos.toml": b"" for mark in ("", "_", ".")}
    | {"Cargo.toml": b"typos", "pyproject.toml": b"typos"},
    "cspell": {f"{dot}cspell.config.{end}": b"" for dot in ("", ".") for end in _ENDINGS}
    | {f"{dot}cspell.{end}": b"" for dot in ("", ".") for end in _ENDINGS[:4]}
    | {"cSpell.json": b"", ".cSpell.json": b"", "package.json": b'"cspell"'}
    | {".vscode": b"spell", ".config": b"spell"},
}
SAMPLE = 2**21  # bytes

# An editor asks at every key, so layers are kept until one of the files behind them changes.
_kept: dict[tuple[str, Path], tuple[list[str], list[Path], object, list[Layer]]] = {}


def peer_layers(folder: Path, names: Container[str]) -> list[Layer]:
    """Those of this very folder, which holds these `names`."""
    layers = []
    for tool, signs in SIGNS.items():
        if found := [name for name in signs if name in names and _has(folder / name, signs[name])]:
            layers += _read(tool, folder, names, found)
    return layers


def _has(path: Path, sign: bytes) -> bool:
    with suppress(OSError):
        if path.is_dir():
            return any(sign and sign.decode() in file.name.lower() for file in path.iterdir())
        if not sign or not path.is_file():
            return not sign
        with path.open("rb") as file:
            return sign in file.read(SAMPLE)
    return False


def _read(tool: str, folder: Path, names: Container[str], found: list[str]) -> list[Layer]:
    from likelier.io.settings.peers.source import Source

    if (kept := _kept.get((tool, folder))) and (found, _versions(kept[1])) == (kept[0], kept[2]):
        return kept[3]
    source = Source(tool, folder)
    try:
        import_module(f"{__name__}.{tool}").read(source, names)
    except (OSError, ValueError, LikelierError, RecursionError) as error:
        source.fault(folder, error)
    if source.faults:
        source.layers.append(Layer(folder, {}, tool=tool, faults=tuple(source.faults)))
    files = [*source.files, *(folder / name for name in found)]
    _kept[tool, folder] = found, files, _versions(files), source.layers
    return source.layers


def _versions(files: list[Path]) -> list[object]:
    def of(file: Path) -> object:
        with suppress(OSError, ValueError):
            return version(file)
        return None

    return [of(file) for file in files]
