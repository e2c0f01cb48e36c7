from likelier.spelling.kernel.search import Search

class Trail: ...

class Segmenter:
    def __init__(
        self,
        search: Search,
        costs: dict[str, float],
        damage: list[dict[str, float | list[float]]],
        gaps: dict[tuple[str, str], float],
        suffixes: tuple[str, ...],
    ) -> None: ...
    def segment(self, text: str, kinds: str, trail: Trail, final: bool) -> tuple[str, int]: ...
