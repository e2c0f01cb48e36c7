"""Caches findings by part of a text.

Any edit moves the evidence a little, so exact findings need every place to be judged again. While
someone types, and that would be slow, the parts that are as they were keep their findings.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from likelier.checker.typos import moved
from likelier.spelling import Finding
from likelier.spelling.evidence import Evidence
from likelier.spelling.lattice import Census, Place

QUICK = 0.005  # seconds of the processor's time, which nobody notices


@dataclass(eq=False)
class Part:
    """The lattice of a part of a text, and the last judgement of it."""

    places: list[Place]
    census: Census
    findings: list[Finding] | None = None
    generation: int = 0  # of the evidence that it was judged by
    seconds: float = 0


class FindingCache:
    """`is_exact` says whether the last findings all came from the evidence as it is."""

    def __init__(self) -> None:
        self.is_exact = True
        self._evidence, self._generation = Evidence(), 0

    def findings(
        self,
        judge: Callable[[list[Place], Evidence], list[Finding]],
        parts: Sequence[tuple[int, Part]],
        census: Census,
        count_uses: Callable[[Iterable[Place]], Evidence],
        hurried: Callable[[], bool],
    ) -> list[Finding]:
        """The findings of some parts, each given with its start. `hurried` is polled."""
        doubtful = [part for _, part in parts if part.places]
        is_slow = sum(part.seconds for part in doubtful) > QUICK
        due = [p for p in doubtful if p.findings is None] if is_slow and hurried() else doubtful
        evidence = count_uses(place for part in due for place in part.places)
        evidence = evidence._replace(census=census)
        if evidence != self._evidence:
            self._evidence, self._generation = evidence, self._generation + 1
        for part in due:
            is_stale = part.generation != self._generation
            if part.findings is None or (is_stale and not (is_slow and hurried())):
                began = time.thread_time()
                part.findings = judge(copied(part.places), evidence)
                part.generation, part.seconds = self._generation, time.thread_time() - began
        self.is_exact = all(part.generation == self._generation for part in doubtful)
        return [moved(found, start) for start, part in parts for found in part.findings or ()]


def total(counts: Iterable[Census]) -> Census:
    return Census._make(map(sum, zip(Census(), *counts, strict=True)))


def copied(places: Iterable[Place], by: int = 0) -> list[Place]:
    """Copies that are so many characters further on. Judging changes a place."""
    copies = list(map(Place.copy, places))
    for place in copies:
        place.start, place.end = place.start + by, place.end + by
    return copies
