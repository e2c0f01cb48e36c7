"""The `[tool.likelier]` table of pyproject.toml, and lists of personal words."""

from dataclasses import dataclass
from pathlib import Path

from likelier.errors import LikelierError
from likelier.io.decoding import read_text

STRINGS = ("model", "channel")
LISTS = ("words", "word-files", "exclude")


@dataclass(frozen=True)
class Settings:
    """What one pyproject.toml asks for. Its paths start from `folder`, where it lies."""

    folder: Path | None = None
    model: str = "en"
    channel: str = "learned"
    words: tuple[str, ...] = ()
    word_files: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()


def find_settings(folder: Path) -> Settings:
    """The nearest settings in or above the absolute path `folder`, within its repository."""
    for place in (folder, *folder.parents):
        if settings := settings_in(place):
            return settings
        if (place / ".git").exists():
            break
    return Settings()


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
        elif key in LISTS:
            if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
                raise LikelierError(f'{where}: {key} must be a list of strings, like ["a", "b"].')
        else:
            known = ", ".join(STRINGS + LISTS)
            raise LikelierError(f"{where} has no setting {key!r}. The settings are {known}.")


def read_words(path: Path) -> list[str]:
    """The words of a personal list. Spaces, commas or lines part them, and # starts a comment."""
    lines = "".join(read_text([path.read_bytes()], path)).splitlines()
    return [word for line in lines for word in line.partition("#")[0].replace(",", " ").split()]
