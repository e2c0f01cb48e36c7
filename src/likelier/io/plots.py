"""Figures drawn without a display, and saved all or nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from likelier.errors import LikelierError
from likelier.io.files import StrPath, replacing
from likelier.runtime.extras import needing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = ("png", "svg", "pdf", "jpg", "jpeg", "webp")


def plot_format(path: StrPath) -> str:
    """The image format that `path` asks for.

    Call it before long work, to learn early of a wrong suffix or that Matplotlib is missing.
    """
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        suffixes = ", ".join(f".{name}" for name in FORMATS)
        raise LikelierError(f"Cannot tell the image format of {path}. End it in one of {suffixes}.")
    with needing("plot", "Drawing a plot"):
        import matplotlib  # noqa: F401
    return suffix


@contextmanager
def drawing(path: StrPath, size: tuple[float, float] = (8, 5)) -> Iterator["Figure"]:
    """A figure of `size` inches, saved to `path` if the block ends without an error.

    All text is plain, so that a label such as "$5 to $10" shows as written. The tick labels of a
    log scale are mathtext by default: give such an axis a formatter.
    """
    image_format = plot_format(path)
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    plain = rc_context(
        {"text.parse_math": False, "text.usetex": False, "axes.formatter.use_mathtext": False}
    )
    with plain:
        # Unlike pyplot, a bare Figure needs no display and leaves the caller's backend alone.
        figure = Figure(figsize=size, dpi=150, layout="constrained")
        yield figure
        with replacing(path) as file:
            figure.savefig(file, format=image_format)
