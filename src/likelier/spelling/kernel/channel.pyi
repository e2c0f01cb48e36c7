from collections.abc import Mapping

from likelier.spelling.kernel.lexicon import Lexicon

class Channel:
    def __init__(self, arrays: Mapping[str, memoryview], classes: int) -> None: ...
    def costs(self, typed: str, lexicon: Lexicon, word: int) -> tuple[int, int]: ...
