"""The stated limits. docs/classifier.md lists them."""

from likelier.errors import LikelierError

LIMITS = {
    "classes": 10_000,
    "categories": 1_000_000,  # in one column
    "distinct words": 20_000_000,  # in one column
    "bytes": 2_000_000_000,  # in a model
}


def check_limit(unit: str, amount: int, holder: str, remedy: str = "") -> None:
    """Refuse an `amount` of `unit` that is past its limit."""
    if amount > LIMITS[unit]:
        raise LikelierError(
            f"{holder} has more than {LIMITS[unit]:,} {unit}, which is the limit. {remedy}".strip()
        )
