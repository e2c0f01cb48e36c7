from collections.abc import Callable, Iterable
from typing import Any, TypeVar

T = TypeVar("T")

def scanned(
    scanner: object,
    text: str,
    at: int,
    openers: str,
    search: Callable[[str, int], Any],
    rules: dict[str | None, Any],
    span_type: type[T],
) -> list[T]: ...
def bracket_balance(text: str, spans: list[Any], first: int, last: int) -> int: ...
def prose_blocks(
    text: str, spans: Iterable[tuple[int, int, str]]
) -> list[tuple[int, int, str]]: ...
def indented(text: str, start: int, end: int, bare: bool = False) -> str: ...
