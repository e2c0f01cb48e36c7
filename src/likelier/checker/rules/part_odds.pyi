from typing import NamedTuple

from likelier.spelling.kernel.name_parts import PartIndex

SHORTEST: int

class Slip(NamedTuple):
    word: str
    odds: float
    features: tuple[float, ...]

def slips_of(index: PartIndex, parts: list[str], hopeless: float) -> dict[str, list[Slip]]: ...
