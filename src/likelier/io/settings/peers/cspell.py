"""cspell's settings, as the schema in @cspell/cspell-types describes them. None of them is run."""

import re
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

from likelier.io.patterns import Patterns
from likelier.io.settings.layers import upward
from likelier.io.settings.peers.dialects import from_javascript
from likelier.io.settings.peers.source import Source, beside, globs_of_type, table_at
from likelier.io.settings.syntax import (
    COMPUTED,
    parse_javascript,
    parse_json,
    parse_toml,
    parse_yaml,
)

_DATA = ["json", "jsonc", "yaml", "yml"]
_ANY = [*_DATA, "mjs", "cjs", "js", "toml", "mts", "ts", "cts"]
_JSON = ".cspell.json cspell.json .cSpell.json cSpell.json .cspell.jsonc cspell.jsonc".split()  # noqa: SIM905
_CONFIG = [f"{dot}cspell.config.{ending}" for dot in ("", ".") for ending in _ANY]
# In cspell's order. The first that a folder has counts.
PLACES = list(
    dict.fromkeys(
        [
            "package.json",
            *_JSON,
            *(f".vscode/{name}" for name in ("cspell.json", "cSpell.json", ".cspell.json")),
            *(f"{dot}cspell.config.{ending}" for dot in (".", "") for ending in _DATA),
            *_CONFIG,
            *(f"{dot}cspell.{ending}" for dot in (".", "") for ending in ("yaml", "yml")),
            *(f".config/{name}" for name in (*_JSON, *_CONFIG, "cspell.yaml", "cspell.yml")),
        ]
    )
)
_KEYS = (
    "words ignoreWords userWords flagWords ignorePaths ignoreRegExpList patterns dictionaries"  # noqa: SIM905
    " dictionaryDefinitions import overrides languageSettings".split()
)
_STOCK = "@cspell/"  # its dictionaries hold what the model knows
_ROOT = r"^\$\{(?:cwd|root|workspace(?:Root|Folder)(?::[^}]*)?)\}"
_BUILT_IN = {"cstylecomment": r"/\/\/.*|\/\*[^]*?\*\//g", "everything": "/[^]+/g"}
# cspell's other names for patterns. Most match what is never read: addresses, hashes and keys.
_NOT_PROSE = (
    "commithash commithashlink cstylehexvalue csshexvalue urls hexvalues hexdigits publickey"  # noqa: SIM905
    " rsacert sshrsa escapecharacters base64 base64singleline base64multiline email sha"
    " hashstrings unicoderef uuid href phpheredoc string".split()
)

Table = dict[str, Any]


def read(source: Source, names: Container[str]) -> None:
    present = {top for top in (".vscode", ".config") if top in names}
    for name in PLACES:
        top, _, rest = name.partition("/")
        if (top in present and (source.folder / name).is_file()) if rest else name in names:
            if tables := list(_with_imports(source, source.folder / name, set())):
                _Reader(source, tables).add_all()
            if tables or name != "package.json":
                return


def _with_imports(source: Source, file: Path, seen: set[Path]) -> Iterator[tuple[Path, Table]]:
    """A file's settings, after those that it imports."""
    if file in seen:
        return
    seen.add(file)
    if not (table := _parsed(source, file)):
        return
    if any(_is_computed(table.get(key)) for key in (*_KEYS, "...")):
        source.fault(file, "only running its JavaScript would give them.")
    for name in source.strings(table.get("import")):
        if not name.startswith(_STOCK):
            yield from _with_imports(source, _resolved(source, file, name), seen)
    yield file, table


def _parsed(source: Source, file: Path) -> Table:
    if file.name == "package.json":
        return table_at(source.parsed(file, parse_json, b'"cspell"'), "cspell")
    if file.suffix in (".yaml", ".yml", ".toml"):
        return table_at(source.parsed(file, parse_toml if file.suffix == ".toml" else parse_yaml))
    if file.suffix in (".json", ".jsonc"):
        return table_at(source.parsed(file, parse_json))
    objects = source.parsed(file, parse_javascript)
    own = (table for table in objects or () if any(key in table for key in _KEYS))
    return next(own, {} if objects is None else {"...": COMPUTED})


def _is_computed(value: object) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return value is COMPUTED or any(item is COMPUTED for item in items)


def _resolved(source: Source, file: Path, name: str) -> Path:
    """A path from the file, or else from the project or one of its packages."""
    if rooted := re.match(f"{_ROOT}/?", name):
        return beside(source.folder / file.name, name[rooted.end() :])
    packages = (folder / "node_modules" / name for folder in upward(source.folder))
    choices = [] if name.startswith(".") else [source.folder / name, *packages]
    found = next(filter(Path.exists, [beside(file, name), *choices]), beside(file, name))
    return found / "cspell-ext.json" if found.is_dir() else found


class _Reader:
    """The tables of a file and its imports share their dictionaries and named patterns."""

    def __init__(self, source: Source, tables: list[tuple[Path, Table]]) -> None:
        self.source = source
        self.sections = [
            (file, *each) for file, table in tables for each in self._split(file, table)
        ]
        self.dictionaries, self.patterns = dict[str, tuple[Path, Table]](), dict[str, object]()
        self.patterns |= _BUILT_IN | {name: [] for name in _NOT_PROSE}
        for file, table, _ in self.sections:
            for each in source.tables(table.get("dictionaryDefinitions")):
                self.dictionaries |= dict.fromkeys(source.strings(each.get("name")), (file, each))
            for each in source.tables(table.get("patterns")):
                for name in source.strings(each.get("name")):
                    self.patterns[name.lower()] = each.get("pattern")

    def add_all(self) -> None:
        source = self.source
        enabled = [source.strings(table.get("dictionaries")) for _, table, _ in self.sections]
        everywhere = (
            names for names, each in zip(enabled, self.sections, strict=True) if not each[2]
        )
        off = {name[1:] for names in everywhere for name in names if name.startswith("!")}
        for (file, table, paths), names in zip(self.sections, enabled, strict=True):
            patterns = list(self._patterns(table.get("ignoreRegExpList"), set()))
            source.add(file, paths, ignore_patterns=patterns, **self._words(table))
            if globs := self._globs(file, table, table.get("ignorePaths")):
                source.add(file, exclude=[globs._replace(within=paths)])
            if paths and table.get("enabled") in (False, "false"):
                source.add(file, exclude=[paths])
            for name in names:
                if name in self.dictionaries and name not in off:
                    self._add_dictionary(*self.dictionaries[name], paths)

    def _split(self, file: Path, table: Table) -> Iterator[tuple[Table, Patterns | None]]:
        """A file's sections, each with the paths that it is for, unless it is for all."""
        source = self.source
        yield table, None
        for section in source.tables(table.get("languageSettings")):
            languages = re.findall(r"[^\s,]+", ",".join(source.strings(section.get("languageId"))))
            named = [name for name in languages if name[0] != "!"]
            is_for_all = not named or "*" in named
            globs = (glob for name in named for glob in globs_of_type(name))
            yield section, None if is_for_all else Patterns.of(source.folder, globs)
        for section in source.tables(table.get("overrides")):
            if paths := self._globs(file, table, section.get("filename")):
                yield section, paths

    def _globs(self, file: Path, table: Table, value: object) -> Patterns | None:
        source = self.source
        root = file.parent.parent if file.parent.name in (".vscode", ".config") else file.parent
        for name in source.strings(table.get("globRoot")):
            root = source.folder if re.match(_ROOT, name) else beside(root / file.name, name)
        globs = source.strings(value)
        globs += (
            glob for each in source.tables(value) for glob in source.strings(each.get("glob"))
        )
        anchored = (re.sub(r"^(!?)\./", r"\1/", re.sub(_ROOT, "", glob)) for glob in globs)
        lines = source.unbraced(anchored)
        return Patterns.of(root, lines) if lines else None

    def _patterns(self, value: object, seen: set[str]) -> Iterator[str]:
        for name in self.source.strings(value):
            if name.lower() not in self.patterns or name.lower() in seen:
                yield from [from_javascript(name)] * bool(name.strip())
            else:
                seen.add(name.lower())
                yield from self._patterns(self.patterns[name.lower()], seen)

    def _add_dictionary(self, file: Path, table: Table, paths: Patterns | None) -> None:
        source = self.source
        source.add(file, paths, **self._words(table))
        for name in source.strings(table.get("path")):
            if re.search(r"\.(?:b?trie|gz)$", name):
                source.fault(file, f"{name} is not a plain list of words.")
            elif not name.startswith(_STOCK):
                listed = _resolved(source, file, name)
                lines = [line.partition("#")[0] for line in source.lines(listed, file)]
                key = "flagWords" if table.get("kind") == "flag-words" else "words"
                source.add(listed, paths, is_list=True, **self._words({key: lines}))

    def _words(self, table: Table) -> Table:
        """A word that is forbidden may have a suggestion, after a colon or an arrow."""
        strings = self.source.strings
        entries = [
            e.strip() for k in ("words", "ignoreWords", "userWords") for e in strings(table.get(k))
        ]
        forbidden = strings(table.get("flagWords")) + [e[1:] for e in entries if e[:1] == "!"]
        words = (e.lower() for e in entries if e[:1] != "!" and "->" not in e)
        ignored = {word.lower() for word in strings(table.get("ignoreWords"))}
        pairs = (entry.replace("->", ":").partition(":") for entry in forbidden if entry[:1] != "!")
        return {
            "ignored_words": [part.strip("*+~") for word in words for part in word.split()],
            "corrections": {
                key.strip(): "" if "," in meant else meant.strip()
                for key, _, meant in pairs
                if key.lower() not in ignored
            },
        }
