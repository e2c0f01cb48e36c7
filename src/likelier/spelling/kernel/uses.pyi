LONGEST_TOKEN: int

class UseCounter:
    times: dict[str, int]
    tokens: int
    def __init__(self, wanted: set[str], strange: set[str], every: bool = False) -> None: ...
    def count(self, string: str, settled: set[str]) -> list[tuple[str, list[str], str, str]]: ...
