"""A doubtful place in a text and its readings, with Bayes' rule over them."""

from operator import methodcaller

import cython
from cython.cimports.libc.math import INFINITY, exp, log1p
from cython.cimports.likelier.spelling.kernel.common import Tallies

from likelier.spelling.census import Census

NO_CENSUS = Census()


class Reading:
    """A word that may have been meant. The scores are logarithms, and add up to its weight."""

    def __init__(
        self,
        word,
        prior,
        likelihood,
        context,
        traits=0,
        capitals=0,
        twin="",
        stakes=1,
        document=0,
        other_context=0,
        error=0,
        neural=0,
        features=(),
    ) -> None:
        self.word, self.prior, self.likelihood, self.context = word, prior, likelihood, context
        self.traits, self.capitals, self.twin, self.stakes = traits, capitals, twin, stakes
        self.document, self.other_context, self.error = document, other_context, error
        self.neural, self.features = neural, features

    def __reduce__(self) -> tuple:
        return Reading, (
            *(self.word, self.prior, self.likelihood, self.context, self.traits, self.capitals),
            *(self.twin, self.stakes, self.document, self.other_context, self.error),
            *(self.neural, self.features),
        )

    def __eq__(self, other) -> bool:
        return type(other) is Reading and self.__reduce__() == other.__reduce__()

    def __repr__(self) -> str:
        return f"Reading{self.__reduce__()[1]}"

    def copy(self):
        new = new_reading(self.word, self.prior, self.likelihood, self.context, self.traits)
        new.capitals, new.twin, new.stakes = self.capitals, self.twin, self.stakes
        new.document, new.other_context, new.error = self.document, self.other_context, self.error
        new.neural, new.features = self.neural, self.features
        return new

    def score(self) -> float:
        return self.prior + self.likelihood + self.context + self.document + self.neural


def new_reading(
    word: str, prior: float, likelihood: float, context: float, traits: cython.int
) -> Reading:
    """As the constructor, with no Python numbers."""
    new: Reading = Reading.__new__(Reading)
    new.word, new.prior, new.likelihood, new.context = word, prior, likelihood, context
    new.traits, new.twin, new.stakes, new.features = traits, "", 1, ()
    return new


class Place:
    """A span of text that may be wrong. The first reading is the word as typed."""

    def __init__(
        self,
        start,
        end,
        readings,
        before="",
        after="",
        passage=NO_CENSUS,
        foreign=0,
        respaced=0,
        contest=0,
        is_quoted=False,
        is_final=False,
        language="",
    ) -> None:
        self.start, self.end, self.readings, self.seen = start, end, readings, as_tallies(passage)
        self.before, self.after, self.foreign, self.respaced = before, after, foreign, respaced
        self.contest, self.is_quoted, self.is_final = contest, is_quoted, is_final
        self.language = language

    def __reduce__(self) -> tuple:
        return Place, (
            *(self.start, self.end, self.readings, self.before, self.after, self.passage),
            *(self.foreign, self.respaced, self.contest, self.is_quoted, self.is_final),
            self.language,
        )

    def __eq__(self, other) -> bool:
        return type(other) is Place and self.__reduce__() == other.__reduce__()

    def __repr__(self) -> str:
        return f"Place{self.__reduce__()[1]}"

    def copy(self):
        """With readings of its own, since judging changes those."""
        new: Place = Place.__new__(Place)
        new.start, new.end, new.seen = self.start, self.end, self.seen
        new.before, new.after, new.foreign = self.before, self.after, self.foreign
        new.respaced, new.contest = self.respaced, self.contest
        new.is_quoted, new.is_final, new.language = self.is_quoted, self.is_final, self.language
        new.readings = [self.reading(i).copy() for i in range(len(self.readings))]
        return new

    @property
    def passage(self):
        return as_census(cython.address(self.seen))

    @passage.setter
    def passage(self, census) -> None:
        self.seen = as_tallies(census)

    @property
    def is_pair(self) -> bool:
        """Whether it is two words. The only other reading then has them spaced anew."""
        return " " in self.reading(0).word

    def reading(self, index: cython.Py_ssize_t) -> Reading:
        return self.readings[index]

    def merge(self):
        """Make one reading of the corrections that have come to be written alike."""
        merged: dict = {}
        reading: Reading
        for reading in sorted(self.readings[1:], key=methodcaller("score"), reverse=True):
            first: Reading = merged.setdefault(reading.word, reading)
            if first is not reading:
                first.prior += log1p(exp(reading.score() - first.score()))
        self.readings[1:] = merged.values()

    def total(self, best: cython.p_double) -> float:
        """The readings' weights, as a multiple of the greatest. Its score is left in `best`."""
        reading: Reading
        best[0], total = -INFINITY, 0.0
        for reading in self.readings:
            best[0] = max(best[0], reading.score())
        for reading in self.readings:
            total += exp(reading.score() - best[0])
        return total

    def posterior(self, index: cython.Py_ssize_t) -> float:
        best: float = 0
        total: float = self.total(cython.address(best))
        return exp(self.reading(index).score() - best) / total

    def posteriors(self) -> list:
        """Bayes' rule over the readings.

        >>> from math import log
        >>> typed, meant = Reading("teh", log(1e-6), 0, 0), Reading("the", log(0.03), log(1e-4), 0)
        >>> [round(share, 2) for share in Place(0, 3, [typed, meant]).posteriors()]
        [0.25, 0.75]
        """
        best: float = 0
        total: float = self.total(cython.address(best))
        return [exp(self.reading(i).score() - best) / total for i in range(len(self.readings))]


def as_census(seen: cython.pointer[cython.const[Tallies]]) -> object:
    values = cython.cast(cython.p_double, seen)
    size: cython.size_t = cython.sizeof(Tallies) // cython.sizeof(cython.double)
    return tuple.__new__(Census, [values[i] for i in range(size)])


def as_tallies(census) -> Tallies:
    seen = cython.declare(Tallies)
    i: cython.size_t
    for i in range(cython.sizeof(Tallies) // cython.sizeof(cython.double)):
        cython.cast(cython.p_double, cython.address(seen))[i] = census[i]
    return seen
