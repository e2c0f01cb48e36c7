"""The optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from likelier.errors import LikelierError


@contextmanager
def needing(extra: str, job: str) -> Iterator[None]:
    """Turn a failed import in the block into one line that says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise LikelierError(
            f"{job} needs the {extra} extra. In Likelier's folder, run: pip install '.[{extra}]'"
        ) from error
