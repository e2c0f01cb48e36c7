from collections.abc import Mapping

from likelier.spelling.census import Census
from likelier.spelling.kernel.places import Place
from likelier.spelling.kernel.scorer import Scorer
from likelier.spelling.kernel.search import Search

class Decoder:
    def __init__(
        self,
        search: Search,
        arrays: Mapping[str, memoryview],
        refused: int = ...,
        scorer: Scorer | None = ...,
    ) -> None: ...
    def decode(
        self, texts: tuple[str, ...], censuses: list[Census] | None = None
    ) -> tuple[dict[int, list[Place]], Census]: ...
