from collections.abc import Mapping
from typing import Any

from likelier.spelling.kernel.lexicon import Lexicon

class Keys:
    def __init__(self, letter_sounds: memoryview, classes: int) -> None: ...

class Index:
    def __init__(self, lexicon: Lexicon, arrays: Mapping[str, memoryview]) -> None: ...

def file_words(lexicon: Lexicon, keys: Keys, unit_sounds: memoryview) -> dict[str, Any]: ...
