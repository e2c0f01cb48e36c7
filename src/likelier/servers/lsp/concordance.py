"""An incremental index of how some texts use every word."""

from collections import Counter
from collections.abc import Iterable, Mapping

from likelier.prose.parts import LINE_END, PARAGRAPH_END, Splitter
from likelier.spelling.evidence import ENOUGH, Evidence, Use, company, words_of
from likelier.spelling.kernel.uses import UseCounter
from likelier.spelling.lattice import Place

ENDS = 2  # tokens that a counter adds for the start and the end of a text

Contexts = tuple[set[tuple[str, str]], set[str]]  # a word's pairs of neighbours, and its names


class Concordance:
    """Gives the evidence that `count_uses` would, in time that depends on what changed."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        self._splitters: dict[str, Splitter] = {}
        self._tokens = 0
        self._times: dict[str, int] = {}
        self._parts_with: dict[str, list[str]] = {}  # each word, newest first
        self._contexts: dict[str, dict[str, Contexts]] = {}  # in each part, of the words asked for
        self._unknown_uses: dict[str, Use] = {}

    def update(self, texts: Mapping[str, str]) -> None:
        """Hold these texts, by their names, and no others."""
        for name in self._texts.keys() | texts.keys():
            if (text := texts.get(name)) != self._texts.get(name):
                splitter = self._splitters.setdefault(name, Splitter(PARAGRAPH_END, LINE_END))
                change = Counter(splitter.parts)
                change.subtract(splitter(text or ""))
                for part in (+change).elements():
                    self._count(part, -1)
                for part in (-change).elements():
                    self._count(part, 1)
                if text is None:
                    del self._splitters[name]
        self._texts = dict(texts)

    def evidence(self, places: Iterable[Place]) -> Evidence:
        """How the texts use the readings of some places."""
        wanted, unknown = words_of(places)
        uses = {word: Use(times) for word in wanted if (times := self._times.get(word))}
        for word in unknown.intersection(uses):
            if word not in self._unknown_uses:
                self._unknown_uses[word] = self._use(word)
            uses[word] = self._unknown_uses[word]
        tokens = self._tokens + ENDS * len(self._texts)
        return Evidence(tokens=tokens, uses=dict.fromkeys(wanted, Use()) | uses)

    def _count(self, part: str, sign: int) -> None:
        counter = UseCounter(set(), set(), every=True)
        counter.count(part, set())
        self._tokens += sign * (counter.tokens - ENDS)
        self._contexts.pop(part, None)
        for word, times in counter.times.items():
            self._times[word] = self._times.get(word, 0) + sign * times
            self._unknown_uses.pop(word, None)
            if sign > 0:
                self._parts_with.setdefault(word, []).insert(0, part)
            elif self._times[word]:
                self._parts_with[word].remove(part)
            else:
                del self._times[word], self._parts_with[word]

    def _use(self, word: str) -> Use:
        neighbours: set[tuple[str, str]] = set()
        names: set[str] = set()
        for part in self._parts_with[word]:
            known = self._contexts.setdefault(part, {})
            if word not in known:
                pairs, holding = company(UseCounter({word}, {word}), {word}, [part])
                known[word] = pairs.get(word, set()), holding.get(word, set())
            neighbours |= known[word][0]
            names |= known[word][1]
        return Use(self._times[word], min(len(neighbours), ENOUGH), min(len(names), ENOUGH))
