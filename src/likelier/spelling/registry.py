"""Opens a model by its name or path. A language's is built on first use, and kept in a cache.

A cached model is named after all that it was built from, and is never written again. So an updated
dictionary gets a new file, and a program that has mapped the old one runs on.
"""

import os
import sys
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from likelier.errors import LikelierError, ModelError
from likelier.io import storage
from likelier.io.files import StrPath, require_replaceable
from likelier.io.model_names import ModelName, resolve_model
from likelier.runtime.extras import needing
from likelier.spelling.dictionary import EXTRA, Files
from likelier.spelling.language import CHINESE
from likelier.spelling.lattice import Trait
from likelier.spelling.model import KIND, Model, bundled
from likelier.spelling.model.weights import FROM_DICTIONARY

# The names of the bundled model, and the dialect that each refuses.
BUNDLED = {"en": 0, "en-GB": Trait.AMERICAN, "en-US": Trait.BRITISH}
RECIPE = 3  # goes up whenever the same dictionary would give a better model
KEPT = 2  # models of one language; projects may have different dictionaries for it
VERIFIED = ".verified"  # the suffix of the record that a model's checksum was right
OPEN = 8  # models that a process keeps mapped


def open_model(model: StrPath) -> tuple[Model | None, int]:
    """A model, and the trait of the dialect that its name refuses. Chinese has no tables."""
    name = resolve_model(model)
    if isinstance(name, Path):
        return Model.load(model), 0
    if name == CHINESE.code:
        return None, 0
    if name in BUNDLED:
        return bundled(), BUNDLED[name]
    path = _dictionary_of(name, model)
    return _built(*_identity(path), Files.read(path)), 0


def by_language(models: Iterable[ModelName | Path]) -> dict[str, ModelName | Model]:
    """Several models. Only files are opened, but a wrong name fails at once."""
    found: dict[str, ModelName | Model] = {}
    for name in models:
        model = Model.load(name) if isinstance(name, Path) else name
        code = model.language.code or str(name) if isinstance(model, Model) else model.language
        if code in found:
            raise LikelierError(
                f"{name} is a second model for {code}, and no passage would show which to use. "
                "Give each its own paths with [[overrides]] in the settings."
            )
        if isinstance(model, ModelName) and model not in (*BUNDLED, CHINESE.code):
            _dictionary_of(model, model)
        found[code] = model
    return found


def _dictionary_of(name: ModelName, typed: StrPath) -> Path:
    from likelier.spelling.engines.hunspell.installed import find, package_of

    if path := find(name):
        return path
    if package := package_of(name):
        raise LikelierError(
            f"No Hunspell dictionary for {name} is installed. On Debian or Ubuntu, run: "
            f"apt install {package}. Or put its .dic and .aff files in a folder of DICPATH."
        )
    raise UnknownModel(
        f"There is no model file {os.fspath(typed)}, and no Hunspell dictionary of that name. "
        "`likelier languages` lists the languages, and DICPATH adds folders of dictionaries."
    )


class UnknownModel(LikelierError, FileNotFoundError):
    """A short name may have been meant for a language or for a file."""


def is_built(dictionary: Path) -> bool:
    """Whether the cache has the model of a dictionary as it is now."""
    return _cache_path(*_identity(dictionary), Files.read(dictionary)).is_file()


def _identity(dictionary: Path) -> tuple[str, str]:
    """A dictionary's language, and the name of its file. Regions are often links to one."""
    return dictionary.stem.replace("_", "-").partition("-")[0].lower(), dictionary.resolve().stem


def _cache_path(code: str, name: str, files: Files) -> Path:
    """Where the model of a dictionary is cached."""
    with needing(EXTRA, "A model from a Hunspell dictionary"):
        from platformdirs import user_cache_path
    recipe = repr((RECIPE, FROM_DICTIONARY, code, *map(len, files))).encode()
    stamp = "".join(f"{zlib.crc32(part):08x}" for part in (recipe, *files))
    chosen = os.environ.get("XDG_CACHE_HOME")  # platformdirs would ignore it on Windows
    cache = Path(chosen, "likelier") if chosen else user_cache_path("likelier", appauthor=False)
    return cache / name / f"{stamp}.likelier"


def _built(code: str, name: str, files: Files) -> Model:
    path = _cache_path(code, name, files)
    with suppress(OSError, ModelError):
        return _mapped(code, name, path)
    from filelock import FileLock, Timeout

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        require_replaceable(path)
        lock = FileLock(path.with_name("lock"))  # the system frees it if its holder is killed
        try:
            lock.acquire(timeout=1)
        except Timeout:
            print(f"Waiting for another process to build the model for {name}.", file=sys.stderr)
            lock.acquire()
        try:
            with suppress(FileNotFoundError, ModelError):
                return _mapped(code, name, path)
            _build(code, name, files, path)
            return _mapped(code, name, path)
        finally:
            lock.release()
    except OSError as error:
        raise LikelierError(
            f"Cannot keep the model for {name} in {path.parent}: {error.strerror}. Set "
            "XDG_CACHE_HOME to another folder, or make a model with `likelier train --hunspell`."
        ) from error


def _build(code: str, name: str, files: Files, path: Path) -> None:
    from likelier.spelling.training.trainer import from_dictionary

    from_dictionary(files, name, code, show=True).save(path)
    models = sorted(path.parent.glob("*.likelier"), key=lambda p: (p != path, -p.stat().st_mtime))
    for stale in (*models[KEPT:], *path.parent.glob(".likelier-*.tmp")):  # a killed build's draft
        with suppress(OSError):  # Windows keeps a file that is mapped
            stale.unlink()
            stale.with_suffix(VERIFIED).unlink()


def _verify(path: Path) -> None:
    """Check a model's checksum, unless the file is untouched since that was last done."""
    status, record = path.stat(), path.with_suffix(VERIFIED)
    state = repr((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)).encode()
    with suppress(OSError):
        if record.read_bytes() == state:
            return
    storage.load(path, KIND)
    with suppress(OSError):  # a cache that is read-only is checked at each start
        record.write_bytes(state)


@lru_cache(OPEN)
def _mapped(code: str, name: str, path: Path) -> Model:
    _verify(path)
    model = Model.mapped(path)
    if not model.dictionary:
        raise ModelError(f"{path} has lost its dictionary.")
    # It travels as its dictionary, from which another machine can build the same model.
    packed = {key: bytes(view) for key, view in model.dictionary.arrays.items()}
    model.origin = _rebuilt, (code, name, packed)
    return model


def _rebuilt(code: str, name: str, packed: dict[str, bytes]) -> Model:
    return _built(code, name, Files.unpacked(packed))
