from collections.abc import Mapping

from likelier.spelling.kernel.lexicon import Lexicon

CLASSES: int
GREATEST_LIFT: int

class Ngrams:
    def __init__(
        self, lexicon: Lexicon, arrays: Mapping[str, memoryview], weights: dict[str, float]
    ) -> None: ...
    def lifts(self, words: list[int]) -> list[float]: ...
