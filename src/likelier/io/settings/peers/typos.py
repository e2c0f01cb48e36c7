"""typos' settings, as docs/reference.md in its repository describes them."""

from collections.abc import Container
from pathlib import Path
from typing import Any

from likelier.io.patterns import Patterns
from likelier.io.settings.peers.dialects import from_rust
from likelier.io.settings.peers.source import Source, globs_of_type, table_at
from likelier.io.settings.syntax import parse_toml

# The first that a folder has counts. Each file has the keys under which its settings may lie.
PLACES: dict[str, list[tuple[str, ...]]] = {
    "typos.toml": [()],
    "_typos.toml": [()],
    ".typos.toml": [()],
    "Cargo.toml": [("workspace", "metadata", "typos"), ("package", "metadata", "typos")],
    "pyproject.toml": [("tool", "typos")],
}


def read(source: Source, names: Container[str]) -> None:
    for name in filter(names.__contains__, PLACES):
        file, places = source.folder / name, PLACES[name]
        tables = source.parsed(file, parse_toml, b"typos" if places[0] else b"")
        if table := next(filter(None, (table_at(tables, *keys) for keys in places)), None):
            _add_all(source, file, table, ".ignore" in names)
        if table or not places[0]:
            return


def _add_all(source: Source, file: Path, table: dict[str, Any], has_ignore_file: bool) -> None:
    def globs(value: object) -> list[str]:
        return source.unbraced(source.strings(value))

    default, files = table_at(table, "default"), table_at(table, "files")
    excluded = ["*", "!*/"] if default.get("check-file") is False else []
    _add(source, file, default, None)
    for name in table_at(table, "type"):
        own = table_at(table, "type", name)
        of_type = [*globs_of_type(name), *globs(own.get("extend-glob"))]
        _add(source, file, own, Patterns.of(source.folder, of_type))
        if own.get("check-file") is False:
            excluded += of_type
        elif own.get("check-file") and default.get("check-file") is False:
            excluded += (f"!{glob}" for glob in of_type)
    if has_ignore_file and files.get("ignore-dot", files.get("ignore-files", True)):
        excluded += source.lines(source.folder / ".ignore", file)
    if excluded := excluded + globs(files.get("extend-exclude")):
        source.add(file, exclude=[Patterns.of(source.folder, excluded)])


def _add(source: Source, file: Path, table: dict[str, Any], paths: Patterns | None) -> None:
    def patterns(key: str) -> list[str]:
        return [from_rust(pattern) for pattern in source.strings(table.get(key))]

    # A word matches in any case, and an identifier only as it is. One that maps to itself is right.
    words, names = table_at(table, "extend-words"), table_at(table, "extend-identifiers")
    pairs = [(k.lower(), k == v, v) for k, v in words.items()]
    pairs += [(k, k == v, v) for k, v in names.items()]
    accepted = dict.fromkeys(key for key, is_right, _ in pairs if is_right)
    switch = table.get("check-filename")
    source.add(
        file,
        paths,
        ignored_words=accepted,
        corrections={k: v for k, _, v in pairs if k not in accepted and isinstance(v, str)},
        ignore_patterns=patterns("extend-ignore-re"),
        word_patterns=patterns("extend-ignore-words-re"),
        name_patterns=patterns("extend-ignore-identifiers-re"),
        **({"file_names": switch} if isinstance(switch, bool) else {}),
    )
