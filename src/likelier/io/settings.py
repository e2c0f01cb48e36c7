"""The `[tool.likelier]` table of pyproject.toml, and lists of personal words."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from likelier.errors import LikelierError
from likelier.io.decoding import BOM, UTF_8, detect_codec, read_text
from likelier.io.files import replacing

STRINGS = ("model", "channel")
NUMBERS = {"confidence": (0.5, 1)}
LISTS = ("words", "word-files", "exclude")
WORD_FILE = ".likelier-words.txt"  # read wherever it lies, with no setting


@dataclass(frozen=True)
class Settings:
    """What one pyproject.toml asks for. Its paths start from `folder`, where it lies."""

    folder: Path | None = None
    model: str = "en"
    channel: str = "learned"
    confidence: float | None = None
    words: tuple[str, ...] = ()
    word_files: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()

    def word_files_for(self, folder: Path) -> tuple[Path, ...]:
        """Those of the settings, and then each WORD_FILE in or above the absolute `folder`."""
        found = filter(Path.is_file, (place / WORD_FILE for place in _upward(folder)))
        return (*self.word_files, *found)


def find_settings(folder: Path) -> Settings:
    """The nearest settings in or above the absolute path `folder`."""
    return next(filter(None, map(settings_in, _upward(folder))), Settings())


def _upward(folder: Path) -> Iterator[Path]:
    """A folder and those above it, within its repository."""
    for place in (folder, *folder.parents):
        yield place
        if (place / ".git").exists():
            return


def settings_in(folder: Path) -> Settings | None:
    """The settings in this very folder, if it has any."""
    path = folder / "pyproject.toml"
    # A broken file that says nothing about Likelier is none of our business.
    if not path.is_file() or b"likelier" not in (data := path.read_bytes()):
        return None
    import tomllib

    try:
        tools = tomllib.loads(data.decode("utf-8-sig")).get("tool")
    except ValueError as error:
        raise LikelierError(f"{path} is not valid TOML: {error}") from error
    if not isinstance(tools, dict) or "likelier" not in tools:
        return None
    table = tools["likelier"]
    _validate(table, f"[tool.likelier] in {path}")
    model = table.get("model", Settings.model)
    return Settings(
        folder=folder,
        model=model if model == Settings.model else str(folder / model),
        channel=table.get("channel", Settings.channel),
        confidence=table.get("confidence"),
        words=tuple(table.get("words", ())),
        word_files=tuple(folder / name for name in table.get("word-files", ())),
        exclude=tuple(table.get("exclude", ())),
    )


def _validate(table: object, where: str) -> None:
    if not isinstance(table, dict):
        raise LikelierError(f"{where} must be a table.")
    for key, value in table.items():
        if key in STRINGS:
            if not isinstance(value, str):
                raise LikelierError(f"{where}: {key} must be a string.")
        elif key in NUMBERS:
            least, most = NUMBERS[key]
            if type(value) not in (int, float) or not least <= value <= most:
                raise LikelierError(f"{where}: {key} must be a number from {least} to {most}.")
        elif key in LISTS:
            if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
                raise LikelierError(f'{where}: {key} must be a list of strings, like ["a", "b"].')
        else:
            known = ", ".join([*STRINGS, *NUMBERS, *LISTS])
            raise LikelierError(f"{where} has no setting {key!r}. The settings are {known}.")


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
