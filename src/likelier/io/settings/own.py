"""The settings of likelier.toml, or of [tool.likelier] in pyproject.toml.

A project may be a stranger's, so every path that it supplies is `confined` to it.
"""

import re
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

from likelier.errors import LikelierError, UnknownSetting
from likelier.io.model_names import joined, resolve_models
from likelier.io.patterns import Patterns
from likelier.io.projects import OWN_FILE, confined
from likelier.io.regexes import BadPattern, Matcher
from likelier.io.settings.layers import Layer, is_safe_to_write
from likelier.io.settings.syntax import parse_toml, read_settings

STRINGS = ("model", "channel", "neural-model", "since", "stdin-filename")
SWITCHES = ("neural", "identifiers", "strict", "inherit", "other-checkers")
NUMBERS = {"confidence": (0.5, 1)}
LISTS = ("words", "word-files", "exclude", "ignore-patterns")
KEYS = (*STRINGS, *SWITCHES, *NUMBERS, *LISTS, "columns", "corrections", "overrides")
NOT_BY_PATH = ("inherit", "overrides", "stdin-filename")


def own_layers(folder: Path, files: Container[str]) -> Iterator[Layer]:
    """Those of this very folder, which holds these `files`."""
    if not (found := _table_in(folder, files)):
        return
    file, where, table = found
    values = _values(_validated(table, where), folder)
    values["folder"] = folder
    overrides = list[Layer]()
    for number, override in enumerate(table.get("overrides", ()), 1):
        here = f"Override {number} of {where}"
        if not _is_strings(globs := override.get("paths")) or not globs:
            raise LikelierError(f'{here} needs paths, like paths = ["docs/de/", "*.tex"].')
        if key := next(filter(override.__contains__, NOT_BY_PATH), None):
            raise LikelierError(f"{here}: {key} cannot be set for some paths.")
        rest = {key: value for key, value in override.items() if key != "paths"}
        own, paths = _values(_validated(rest, here), folder), Patterns.of(folder, globs)
        # A walk needs to know what is excluded before it comes to a file.
        within = (patterns._replace(within=paths) for patterns in own.pop("exclude", ()))
        values["exclude"] = (*values.get("exclude", ()), *within)
        overrides.append(Layer(file, own, paths))
    yield Layer(file, values)
    yield from overrides


def _values(table: dict[str, Any], folder: Path) -> dict[str, Any]:
    """A valid table as fields of `Settings`."""

    def inside(key: str, path: Path) -> Path:
        return confined(path, folder, f"The setting {key} in {folder}: ")

    def converted(key: str, value: Any) -> Any:
        match key:
            case "model":
                given = [value] if isinstance(value, str) else value
                models = [model for each in given for model in resolve_models(each, folder)]
                return joined(m if isinstance(m, str) else inside(key, m) for m in models)
            case "neural-model" if value and (folder / value).is_dir():
                inside(key, folder / value / "config.json")  # before a walk of, say, /
                for file in (folder / value).rglob("*"):
                    if file.is_symlink() or not file.is_dir():
                        inside(key, file)
                return str(folder / value)
            case "neural-model" if value and not re.fullmatch(r"\w[\w.-]*(?:/\w[\w.-]*)?", value):
                raise LikelierError(f"The setting {key} in {folder}: {value} is not a folder.")
            case "stdin-filename":
                return inside(key, folder / value) if value else None
            case "word-files":
                return [inside(key, folder / name) for name in value]
            case "exclude":
                return [Patterns.of(folder, value)] if value else []
            case "ignore-patterns":
                return _patterns(value, f"the setting {key} in {folder}")
            case "columns":
                return [(Patterns.of(folder, [glob]), tuple(value[glob])) for glob in value]
        return value

    implied: dict[str, Any] = {"neural": True} if table.get("neural-model") else {}
    # Users of typos accept a word by correcting it to itself.
    if same := [key for key, value in table.get("corrections", {}).items() if key == value]:
        implied["ignored_words"] = same
    return implied | {
        key.replace("-", "_"): converted(key, value)
        for key, value in table.items()
        if key != "overrides"
    }


def _patterns(given: list[str], where: str) -> list[str]:
    matcher, patterns = Matcher(0, where), [f"(?m){pattern}" for pattern in given]
    try:
        for pattern in patterns:
            matcher.validate(pattern)
    except BadPattern as error:
        raise LikelierError(f"In {where}, {error}.".replace("(?m)", "", 1)) from None
    return patterns


def _table_in(folder: Path, files: Container[str]) -> tuple[Path, str, Any] | None:
    """The file, its name in messages, and its keys."""
    if OWN_FILE in files and (path := folder / OWN_FILE).is_file():
        table = parse_toml(path, read_settings(path))
        tools = table.get("tool")
        moved = len(table) == 1 and isinstance(tools, dict) and list(tools) == ["likelier"]
        return path, str(path), table["tool"]["likelier"] if moved else table
    if "pyproject.toml" not in files or not (path := folder / "pyproject.toml").is_file():
        return None
    # A broken file that says nothing about Likelier is none of our business.
    if b"likelier" not in (data := read_settings(path)):
        return None
    tools = parse_toml(path, data).get("tool")
    if not isinstance(tools, dict) or "likelier" not in tools:
        return None
    return path, f"[tool.likelier] in {path}", tools["likelier"]


def _validated(table: object, where: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise LikelierError(f"{where} must be a table.")
    for key, value in table.items():
        if key == "model" and not isinstance(value, str):
            if not (value and _is_strings(value)):
                raise LikelierError(f'{where}: {key} must be a string, or like ["de", "en"].')
        elif key in STRINGS:
            if not isinstance(value, str):
                raise LikelierError(f"{where}: {key} must be a string.")
        elif key in SWITCHES:
            if not isinstance(value, bool):
                raise LikelierError(f"{where}: {key} must be true or false.")
        elif key in NUMBERS:
            least, most = NUMBERS[key]
            if type(value) not in (int, float) or not least <= value <= most:
                raise LikelierError(f"{where}: {key} must be a number from {least} to {most}.")
        elif key in LISTS:
            if not _is_strings(value):
                raise LikelierError(f'{where}: {key} must be a list of strings, like ["a", "b"].')
        elif key == "columns":
            if not isinstance(value, dict) or not all(map(_is_strings, value.values())):
                raise LikelierError(f'{where}: {key} must be like {{ "*.csv" = ["review"] }}.')
        elif key == "corrections":
            _validate_corrections(value, where)
        elif key == "overrides":
            if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
                raise LikelierError(f"{where}: write each override under [[overrides]].")
            continue
        else:
            raise UnknownSetting(where, key, KEYS)
        if any("\0" in text for text in _strings(value)):
            raise LikelierError(f"{where}: {key} must not hold a NUL character.")
    return table


def _validate_corrections(table: object, where: str) -> None:
    if not isinstance(table, dict):
        raise LikelierError(f'{where}: corrections must be like {{ "web site" = "website" }}.')
    for key, value in table.items():
        if not isinstance(value, str):  # node.js = "Node.js" makes a table
            raise LikelierError(
                f"{where}: the correction of {key!r} must be a string. Quote a key that has a dot."
            )
        if not key.strip():
            raise LikelierError(f"{where}: a correction has an empty key.")
        if not is_safe_to_write(value):
            raise LikelierError(
                f"{where}: the correction of {key!r} must be a short phrase with no markup."
            )


def _strings(value: object) -> list[str]:
    """Those of a valid setting."""
    if isinstance(value, dict):
        return [text for key, names in value.items() for text in (key, *_strings(names))]
    return value if isinstance(value, list) else [str(value)]


def _is_strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
