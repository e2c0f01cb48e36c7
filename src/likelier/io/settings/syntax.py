"""From the bytes of a file of settings to its tables. The file may be a stranger's."""

import re
from pathlib import Path
from typing import Any

from likelier.errors import LikelierError
from likelier.io.projects import confined

DEEPEST_KEY = 100  # tomllib takes time and memory quadratic in the parts of a dotted key
_DEEP_KEY = (
    rb"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){%d}""" % DEEPEST_KEY
)


def read_settings(path: Path) -> bytes:
    """A regular file, or a link that stays in its project."""
    return (confined(path, path.parent) if path.is_symlink() else path).read_bytes()


def parse_toml(path: Path, data: bytes) -> dict[str, Any]:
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
