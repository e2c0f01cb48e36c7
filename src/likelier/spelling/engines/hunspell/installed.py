"""Finds the machine's Hunspell dictionaries, and knows which package brings a missing one."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from likelier.io.model_names import ModelName, model_name

# As `hunspell -D` lists them. The ports to BSD and macOS have their own prefixes.
SYSTEM_FOLDERS = (
    *(f"{prefix}/share/hunspell" for prefix in ("/usr", "/usr/local", "/opt/homebrew")),
    "/usr/share/myspell",
    "/usr/share/myspell/dicts",
    "/Library/Spelling",
    *(f"~/.openoffice.org{version}/user/wordbook" for version in ("/3", "2", "2.0")),
    "~/Library/Spelling",
    *(
        f"{root}/openoffice.org{version}/share/dict/ooo"
        for version in ("/basis3.0", "2.4", "2.3", "2.2", "2.1", "2.0")
        for root in ("/opt", "/usr/lib")
    ),
)
# Debian 12's packages. Most are named after their language.
_HUNSPELL = """af an ar be bg bn bo br bs ca cs da de-AT de-CH de-DE dz el en-AU en-CA en-ZA es eu
fr gd gl gu gug he hi hr hu id is it kk kmr ko lo lt lv ml mn ne nl oc pl pt-BR pt-PT ro ru si sk sl
sr sv sw te th tr uk uz vi"""
_MYSPELL = "eo et fa fo ga gv hy sq tl"
_OTHERS = {"de": "de-de", "pt": "pt-pt", "nb": "no", "nn": "no"}
PACKAGES = {
    **{ModelName(name): f"hunspell-{name.lower()}" for name in _HUNSPELL.split()},
    **{ModelName(name): f"myspell-{name}" for name in _MYSPELL.split()},
    **{ModelName(name): f"hunspell-{ending}" for name, ending in _OTHERS.items()},
}


def find(name: ModelName) -> Path | None:
    """A name's dictionary. The working folder may be a stranger's, so it is the last resort."""
    return choose(name, dictionaries()) or choose(name, dictionaries(["."]))


def dictionaries(folders: Iterable[str] | None = None) -> dict[ModelName, Path]:
    """Each name's .dic file, from the first folder that has one: by default, of those installed."""
    if folders is None:
        folders = *os.environ.get("DICPATH", "").split(os.pathsep), *SYSTEM_FOLDERS
    found: dict[ModelName, Path] = {}
    for folder in _readable(folders):
        for path in sorted(folder.glob("*.dic")):
            name = model_name(path.stem)
            if name and path.is_file() and path.with_suffix(".aff").is_file():
                found.setdefault(name, path)
    return found


def choose(name: ModelName, found: dict[ModelName, Path]) -> Path | None:
    """The dictionary that serves a name. One region's never serves another region."""
    narrower = [other for other in found if f"{other}-".startswith(f"{name}-")]
    if not narrower:
        return found.get(ModelName(name.language))
    if name != name.language:
        return found[min(narrower, key=len)]
    # A language alone means its home region, in the first folder that has it.
    home = [other for other in narrower if other in (name, f"{name}-{name.upper()}")]
    if not home and len({found[other].resolve() for other in narrower}) > 1:
        home = [other for other in narrower if other == _likeliest_region(name)]
    return found[home[0] if home else min(narrower, key=len)]


def short_names(found: dict[ModelName, Path]) -> dict[ModelName, Path]:
    """One name for each distinct dictionary, since most regions are links to another's."""
    names: dict[Path, ModelName] = {}
    for name in sorted(found, key=lambda name: (found[name].is_symlink(), len(name))):
        names.setdefault(found[name].resolve(), name)
    return {name: found[name] for name in sorted(names.values())}


def package_of(name: ModelName) -> str | None:
    """The Debian package that has a name's dictionary."""
    return PACKAGES.get(name) or PACKAGES.get(ModelName(name.language))


def _readable(folders: Iterable[str]) -> Iterator[Path]:
    for folder in folders:
        path = os.path.expanduser(folder)  # noqa: PTH111 (Path's raises if there is no home)
        if os.access(path, os.R_OK | os.X_OK):
            yield Path(path)


def _likeliest_region(language: str) -> str:
    from likelier.runtime.extras import needing
    from likelier.spelling.dictionary import EXTRA

    with needing(EXTRA, "A model from a Hunspell dictionary"):
        from langcodes import Language
    return f"{language}-{Language.get(language).maximize().territory}"
