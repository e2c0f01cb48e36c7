"""The optional dependencies."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from likelier.errors import LikelierError


@contextmanager
def needing(extra: str, job: str) -> Iterator[None]:
    """Turn a failed import in the block into one line that says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise LikelierError(f"{job} needs the {extra} extra. {_remedy(extra)}") from error


def _remedy(extra: str) -> str:
    """A hook and the Action have an environment of their own, in which nobody runs pip."""
    if os.environ.get("PRE_COMMIT"):
        return f'Give the hook, in .pre-commit-config.yaml: additional_dependencies: [".[{extra}]"]'
    if os.environ.get("LIKELIER_ACTION"):
        return f"Give the Action the input: extras: {extra}"
    return f"In Likelier's folder, run: pip install '.[{extra}]'"
