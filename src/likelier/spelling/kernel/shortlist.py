"""Keeps the best few candidates, and the cost that a new one has to beat."""

import cython
from cython.cimports.likelier.spelling.kernel.shortlist import Candidate, Shortlist


def offer(found: cython.pointer[Shortlist], candidate: Candidate) -> cython.void:
    """Insert in order of cost. A tie goes to the word as typed, and then to the commoner word."""
    if not candidate.cost <= found.limit:
        return
    at: cython.int
    for at in range(found.count):
        if found.best[at].word == candidate.word and found.best[at].second == candidate.second:
            return
    at = found.count
    while at and (
        candidate.cost < found.best[at - 1].cost
        or (candidate.cost == found.best[at - 1].cost and candidate.word < found.best[at - 1].word)
    ):
        if at < found.room:
            found.best[at] = found.best[at - 1]
        at -= 1
    if at < found.room:
        found.best[at] = candidate
        found.count = min(found.count + 1, found.room)
    found.limit = min(found.limit, found.best[0].cost + found.beam)
    if found.count == found.room:
        found.limit = min(found.limit, found.best[found.count - 1].cost)
    while found.count > 1 and found.best[found.count - 1].cost > found.limit:
        found.count -= 1
