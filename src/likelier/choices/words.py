"""The words of a name or a title, without case, accents or punctuation."""

import re
import string
import unicodedata
from functools import lru_cache

# Signs such as + and # stay, since C, C++ and C# are three things.
_SEPARATORS = bytes(range(33)) + b'-_./\\:,;!?"`|&()[]{}'
_PLAIN = bytes.maketrans(
    _SEPARATORS + string.ascii_uppercase.encode(),
    b" " * len(_SEPARATORS) + string.ascii_lowercase.encode(),
)
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_ACCENT = re.compile("[\u0300-\u036f]")


def words_of(name: str) -> list[str]:
    """Capitals part the words of an identifier, but not those of a title.

    >>> words_of("--dry-run"), words_of("DryRun"), words_of("Men's iPhone (Größe 2)")
    (['dry', 'run'], ['dry', 'run'], ['mens', 'iphone', 'grosse', '2'])
    """
    if not name.islower() and " " not in name.strip():
        name = _CAMEL_CASE.sub(" ", name)
    if not name.isascii():
        name = "".join(map(_fold, name))
    return name.replace(" & ", " and ").encode().translate(_PLAIN, b"'").decode().split()


@lru_cache(1 << 14)
def _fold(character: str) -> str:
    if character in "’\xad\u200c\u200d":
        return ""
    if not character.isascii() and (
        unicodedata.category(character)[0] in "PZC" or character in "™®©"
    ):
        return " "
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", character)).casefold()
    # Chinese and Japanese have no spaces, so each character counts as a word.
    return f" {plain} " if "\u3400" <= plain[:1] <= "\u9fff" else plain
