"""Counts in messages."""


def counted(number: int, noun: str) -> str:
    """A number with its noun, as in "1 file" and "2 classes"."""
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"
