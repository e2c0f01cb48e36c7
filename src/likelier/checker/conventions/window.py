"""What lies around a stretch of a stream, for the patterns and directives that span lines."""

from collections import deque
from collections.abc import Callable, Iterator

REACH = 2**16  # characters that are seen on each side, at least


class Window:
    """It moves along a normalised text, in flat memory."""

    def __init__(self) -> None:
        self._lasting = self._before = self._ahead = ""

    def reading(self, chunks: Iterator[str], paused: Callable[[], bool]) -> Iterator[str]:
        """The same chunks, each held until the next REACH have come, or the source has `paused`."""
        held, size = deque[str](), 0
        for chunk in chunks:
            held.append(chunk)
            self._ahead, size, is_paused = self._ahead + chunk, size + len(chunk), paused()
            while held and (is_paused or size - len(held[0]) >= REACH):
                size -= len(held[0])
                yield held.popleft()
        yield from held

    def advance(self, length: int) -> tuple[str, str]:
        """The texts before and after the next stretch, which has this length."""
        if len(self._before) > 2 * REACH:
            from likelier.checker.conventions.directives import directives_in

            cut = self._before.rfind("\n", 0, -REACH) + 1 or len(self._before) - REACH
            lasting = directives_in(self._lasting + self._before[:cut]).lasting
            self._lasting = "".join(f"{line}\n" for line in dict.fromkeys(lasting))[-REACH:]
            self._before = self._before[cut:]
        before, self._before = self._lasting + self._before, self._before + self._ahead[:length]
        self._ahead = self._ahead[length:]
        return before, self._ahead
