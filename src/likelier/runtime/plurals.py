"""Nouns in messages."""


def one(noun: str) -> str:
    """A noun with its article, as in "a table" and "an ignored file"."""
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def counted(number: int, noun: str) -> str:
    """A number with its noun, as in "1 file", "2 classes" and "3 files of text"."""
    noun, of, rest = noun.partition(" of " if " of " in noun else " with")
    return (
        f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}{of}{rest}"
    )
