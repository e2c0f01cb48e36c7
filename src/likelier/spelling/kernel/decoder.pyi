from collections.abc import Mapping

from likelier.spelling.kernel.search import Search

SUGGESTIONS: int

class Decoder:
    def __init__(self, search: Search, arrays: Mapping[str, memoryview]) -> None: ...
    def decode(
        self, texts: tuple[str, ...], suggestions: int = ...
    ) -> list[tuple[int, int, int, list[tuple[str, float]], float]]: ...
