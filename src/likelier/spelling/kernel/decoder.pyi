from collections.abc import Mapping

from likelier.spelling.kernel.search import Search
from likelier.spelling.lattice import Census, Place

class Decoder:
    def __init__(
        self, search: Search, arrays: Mapping[str, memoryview], refused: int = ...
    ) -> None: ...
    def decode(self, texts: tuple[str, ...]) -> tuple[dict[int, list[Place]], Census]: ...
