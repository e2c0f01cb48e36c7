"""The settings of likelier.toml or pyproject.toml, and lists of personal words.

A project may be a stranger's, so every path that it supplies is `confined` to it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from likelier.errors import LikelierError
from likelier.io.decoding import BOM, UTF_8, detect_codec, read_text
from likelier.io.files import replacing
from likelier.io.model_names import resolve_model
from likelier.io.projects import OWN_FILE, confined

STRINGS = ("model", "channel", "neural-model", "since", "stdin-filename")
SWITCHES = ("neural", "identifiers", "strict")
NUMBERS = {"confidence": (0.5, 1)}
LISTS = ("words", "word-files", "exclude")
KEYS = (*STRINGS, *SWITCHES, *NUMBERS, *LISTS, "columns")
WORD_FILE = ".likelier-words.txt"  # read wherever it lies, with no setting
DEEPEST_KEY = 100  # tomllib takes time and memory quadratic in the parts of a dotted key
_DEEP_KEY = (
    rb"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){%d}""" % DEEPEST_KEY
)


class UnknownSetting(LikelierError):
    """Its arguments are the file and the key, so that a front end can guess what was meant."""

    def __str__(self) -> str:
        where, key = self.args
        return f"{where} has no setting {key!r}. The settings are {', '.join(KEYS)}."


@dataclass(frozen=True)
class Settings:
    """What one file of settings asks for. Its paths start from `folder`, where it lies."""

    folder: Path | None = None
    model: str = "en"
    channel: str = "learned"
    neural: bool = False
    neural_model: str | None = None
    confidence: float | None = None
    words: tuple[str, ...] = ()
    word_files: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()
    identifiers: bool = False
    strict: bool = False
    since: str | None = None
    stdin_filename: str | None = None
    columns: tuple[tuple[str, tuple[str, ...]], ...] = ()  # a pattern of tables, and their columns

    def word_files_for(self, folder: Path) -> tuple[Path, ...]:
        """Those of the settings, and then each WORD_FILE in or above the absolute `folder`."""
        found = filter(Path.is_file, (above / WORD_FILE for above in _upward(folder)))
        return (*self.word_files, *(confined(file, file.parent) for file in found))


def find_settings(folder: Path) -> Settings:
    """The nearest settings in or above the absolute path `folder`."""
    return next(filter(None, map(settings_in, _upward(folder))), Settings())


def _upward(folder: Path) -> Iterator[Path]:
    """A folder and those above it, within its repository."""
    for above in (folder, *folder.parents):
        yield above
        if (above / ".git").exists():
            return


def settings_in(folder: Path) -> Settings | None:
    """The settings in this very folder, if it has any."""
    if (table := _table_in(folder)) is None:
        return None

    def inside(key: str, path: Path) -> Path:
        return confined(path, folder, f"The setting {key} in {folder}: ")

    model = resolve_model(table.get("model", Settings.model), folder)
    network = table.get("neural-model")
    if network and (folder / network).is_dir():
        inside("neural-model", folder / network / "config.json")  # before a walk of, say, /
        for file in (folder / network).rglob("*"):
            if file.is_symlink() or not file.is_dir():
                inside("neural-model", file)
        network = str(folder / network)
    elif network and not re.fullmatch(r"\w[\w.-]*(?:/\w[\w.-]*)?", network):
        raise LikelierError(f"The setting neural-model in {folder}: {network} is not a folder.")
    if stdin_filename := table.get("stdin-filename"):
        inside("stdin-filename", folder / stdin_filename)
    return Settings(
        folder=folder,
        model=model if isinstance(model, str) else str(inside("model", model)),
        channel=table.get("channel", Settings.channel),
        neural=table.get("neural", bool(network)),
        neural_model=network,
        confidence=table.get("confidence"),
        words=tuple(table.get("words", ())),
        word_files=tuple(
            inside("word-files", folder / name) for name in table.get("word-files", ())
        ),
        exclude=tuple(table.get("exclude", ())),
        identifiers=table.get("identifiers", False),
        strict=table.get("strict", False),
        since=table.get("since"),
        stdin_filename=stdin_filename,
        columns=tuple((files, tuple(names)) for files, names in table.get("columns", {}).items()),
    )


def _table_in(folder: Path) -> dict[str, Any] | None:
    """The keys of likelier.toml, or else those of [tool.likelier] in pyproject.toml."""
    if (path := folder / OWN_FILE).is_file():
        table = _parsed(path, _read(path))
        tools = table.get("tool")
        moved = len(table) == 1 and isinstance(tools, dict) and list(tools) == ["likelier"]
        return _validated(table["tool"]["likelier"] if moved else table, str(path))
    path = folder / "pyproject.toml"
    # A broken file that says nothing about Likelier is none of our business.
    if not path.is_file() or b"likelier" not in (data := _read(path)):
        return None
    tools = _parsed(path, data).get("tool")
    if not isinstance(tools, dict) or "likelier" not in tools:
        return None
    return _validated(tools["likelier"], f"[tool.likelier] in {path}")


def _read(path: Path) -> bytes:
    return (confined(path, path.parent) if path.is_symlink() else path).read_bytes()


def _parsed(path: Path, data: bytes) -> dict[str, Any]:
    import tomllib

    too_deep = LikelierError(f"{path} is nested too deeply.")
    if data.count(b".") >= DEEPEST_KEY and re.search(_DEEP_KEY, data):
        raise too_deep
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise LikelierError(f"{path} is not valid TOML: {error}") from error


def _validated(table: object, where: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise LikelierError(f"{where} must be a table.")
    for key, value in table.items():
        if key in STRINGS:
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
        else:
            raise UnknownSetting(where, key)
        if any("\0" in text for text in _strings(value)):
            raise LikelierError(f"{where}: {key} must not hold a NUL character.")
    return table


def _strings(value: object) -> list[str]:
    """Those of a valid setting."""
    if isinstance(value, dict):
        return [text for key, names in value.items() for text in (key, *names)]
    return value if isinstance(value, list) else [str(value)]


def _is_strings(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def read_words(path: Path) -> list[str]:
    """The words of a personal list. Spaces, commas or lines part them, and # starts a comment."""
    lines = "".join(read_text([path.read_bytes()], path)).splitlines()
    return [word for line in lines for word in line.partition("#")[0].replace(",", " ").split()]


def add_word(path: Path, word: str) -> bool:
    """Add a line to a personal list, in its encoding and line ends, unless it has the word."""
    data = path.read_bytes() if path.exists() else b""
    if data and word in read_words(path):
        return False
    codec = detect_codec(data) or UTF_8
    if not codec.can_encode(word):
        raise LikelierError(f"Cannot add {word} to {path}: {codec.refusal}.")
    text = codec.decode(data).removeprefix(BOM)
    end = "\r\n" if "\r\n" in text else "\n"
    with replacing(path) as file:
        file.write(data + codec.encode((end if text[-1:].strip("\n") else "") + word + end))
    return True
