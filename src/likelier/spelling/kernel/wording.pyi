from collections.abc import Iterable

from likelier.spelling.kernel.places import Place

def wording(places: Iterable[Place]) -> tuple[set[str], set[str], list[str]]: ...
