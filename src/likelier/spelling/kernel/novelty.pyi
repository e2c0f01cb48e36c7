from collections.abc import Mapping

from likelier.spelling.kernel.lexicon import Lexicon

class Novelty:
    def __init__(
        self,
        lexicon: Lexicon,
        arrays: Mapping[str, memoryview],
        novel_share: float,
        weights: dict[str, float],
    ) -> None: ...
