"""Messages for what Polars and fastexcel raise."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from polars.exceptions import PanicException, PolarsError

from likelier.errors import LikelierError


@contextmanager
def reading(name: str, form: str, *errors: type[Exception]) -> Iterator[None]:
    """Report a file that cannot be read as `form`."""
    faults: tuple[Any, ...] = (PolarsError, PanicException, OSError, *errors)
    try:
        yield
    except faults as error:
        cause = str(error).partition("\n")[0]
        raise LikelierError(f"{name} cannot be read as {form}: {cause}") from error
