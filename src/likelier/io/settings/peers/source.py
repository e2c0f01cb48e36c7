"""A file of another checker's settings, as it is being read."""

import os
import time
from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from likelier.errors import LikelierError
from likelier.io.decoding import read_text
from likelier.io.patterns import Patterns
from likelier.io.projects import confined
from likelier.io.regexes import BadPattern, Matcher
from likelier.io.settings.layers import Layer, is_safe_to_write
from likelier.io.settings.peers.dialects import without_braces

LARGEST_SETTINGS, LARGEST_LIST = 2**21, 2**24  # bytes
# Braces, YAML's aliases and imports can make a short file stand for a very long one.
SECONDS, MOST_GLOBS = 10, 20_000


class Source:
    """What one checker's settings in `folder` come to. They are not ours, so no fault is fatal."""

    def __init__(self, tool: str, folder: Path) -> None:
        self.tool, self.folder = tool, folder
        self.layers: list[Layer] = []
        self.faults: list[str] = []
        self.files: list[Path] = []  # each that was looked for
        self._globs, self._began = 0, time.thread_time()

    def add(
        self, file: Path, paths: Patterns | None = None, is_list: bool = False, **values: Any
    ) -> None:
        """A layer with these fields of `Settings`, less the patterns that cannot be used."""
        for name in [name for name in values if name.endswith("_patterns")]:
            values[name] = [pattern for pattern in values[name] if self._is_usable(file, pattern)]
        if pairs := values.get("corrections"):  # what is not safe to write is only reported
            values["corrections"] = {k: v * is_safe_to_write(v) for k, v in pairs.items() if k}
        if "ignored_words" in values:
            values["ignored_words"] = [word.replace("’", "'") for word in values["ignored_words"]]
        self.layers.append(Layer(file, values, paths, self.tool, is_list))

    def fault(self, file: Path, cause: object) -> None:
        if isinstance(cause, OSError):
            cause = f"{cause.filename}: {cause.strerror}."
        self.faults.append(f"Passed over some settings of {self.tool} in {file}: {cause}")

    def parsed(self, file: Path, parse: Callable[[Path, bytes], Any], sign: bytes = b"") -> Any:
        """The tables in a file, or None. Without the `sign`, it is none of our business."""
        try:
            data = self._read(file, LARGEST_SETTINGS)
            return parse(file, data) if sign in data else None
        except (OSError, ValueError, LikelierError) as error:
            self.fault(file, error)
            return None

    def lines(self, file: Path, named_in: Path) -> list[str]:
        """Those of a list that the settings name."""
        try:
            return self.strings(
                "".join(read_text([self._read(file, LARGEST_LIST)], file)).splitlines()
            )
        except (OSError, ValueError, LikelierError) as error:
            self.fault(named_in, error)
            return []

    def strings(self, value: object) -> list[str]:
        """Those of a list, or a lone one."""
        return [item for item in self._listed(value) if isinstance(item, str)]

    def tables(self, value: object) -> list[dict[str, Any]]:
        return [item for item in self._listed(value) if isinstance(item, dict)]

    def unbraced(self, globs: Iterable[str]) -> list[str]:
        """Globs in the syntax of .gitignore, which has no braces."""
        lines = list(islice(chain.from_iterable(map(without_braces, globs)), MOST_GLOBS + 1))
        self._globs += len(lines)
        if self._globs > MOST_GLOBS:
            raise LikelierError(f"they have more than {MOST_GLOBS:,} globs.")
        return lines

    def _listed(self, value: object) -> list[object]:
        self._watch_time()
        return value if isinstance(value, list) else [value]

    def _watch_time(self) -> None:
        if time.thread_time() > self._began + SECONDS:
            raise LikelierError("they take too long to read.")

    def _read(self, file: Path, limit: int) -> bytes:
        self._watch_time()
        self.files.append(file)
        if confined(file, self.folder).stat().st_size > limit:
            raise LikelierError(f"{file} has more than {limit >> 20} MB.")
        return file.read_bytes()

    def _is_usable(self, file: Path, pattern: str) -> bool:
        self._watch_time()
        try:
            Matcher(0, file).validate(pattern)
        except BadPattern as error:
            self.fault(file, f"{error}.")
            return False
        return True


def beside(file: Path, name: str) -> Path:
    """A path that a file names."""
    return Path(os.path.normpath(file.parent / name))


def table_at(value: object, *keys: str) -> dict[str, Any]:
    """A nested table, or an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


# Pygments knows most of typos' types and of the editors' languages by the same name.
_OTHER_TYPES = {
    "c": "*.[chH]",
    "config": "*.cfg *.config *.ini",
    "cpp": "*.[ChH] *.inl",
    "javascriptreact": "*.jsx",
    "js": "*.jsx *.vue",
    "jupyter": "*.ipynb",
    "md": "*.mdx",
    "plaintext": "*.txt",
    "readme": "README* *README",
    "shellscript": "*.sh *.bash *.zsh",
    "tex": "*.bib *.cls *.sty",
    "ts": "*.tsx *.[cm]ts",
    "typescriptreact": "*.tsx",
}


@cache
def globs_of_type(name: str) -> list[str]:
    """The names of the files in a language."""
    from pygments.lexers import get_all_lexers

    lexers = (globs for _, aliases, globs, _ in get_all_lexers(plugins=False) if name in aliases)
    return [f"*.{name}", *_OTHER_TYPES.get(name, "").split(), *next(lexers, ())]
