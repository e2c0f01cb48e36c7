from array import array
from collections.abc import Mapping

from likelier.spelling.language import Language

LONGEST_WORD: int

class Alphabet:
    letters: str
    native: int
    classes: int
    def __init__(self, letters: str, native: int, classes: int, language: Language) -> None: ...

class Lexicon:
    alphabet: Alphabet
    size: int
    known: int
    def __init__(
        self, alphabet: Alphabet, arrays: Mapping[str, memoryview], known: int
    ) -> None: ...
    def text(self, word: int) -> str: ...
    def number(self, word: str) -> int: ...

def spell_out(alphabet: Alphabet, words: list[str]) -> dict[str, array[int]]: ...
