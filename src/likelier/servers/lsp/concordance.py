"""An incremental index of how some texts use every word."""

from collections import Counter
from collections.abc import Iterable, Mapping

from likelier.prose.parts import LINE_END, PARAGRAPH_END, Splitter
from likelier.spelling.evidence import Evidence, Use, in_question
from likelier.spelling.kernel.uses import ENOUGH, UseCounter, count_words
from likelier.spelling.lattice import Place

ENDS = 2  # tokens that a counter adds for the start and the end of a text
MOST_PHRASES = 5000  # that are kept up to date, besides those last asked for

Contexts = tuple[set[int], set[int]]  # the hashes of a word's sentences, and of its names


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
        self._phrases: dict[str, int] = {}

    def update(self, texts: Mapping[str, str]) -> None:
        """Hold these texts, by their names, and no others."""
        removed, added = (UseCounter(phrases=self._phrases) for _ in range(2))
        for name in self._texts.keys() | texts.keys():
            if (text := texts.get(name)) != self._texts.get(name):
                splitter = self._splitters.setdefault(name, Splitter(PARAGRAPH_END, LINE_END))
                change = Counter(splitter.parts)
                change.subtract(splitter(text or ""))
                for part in (+change).elements():
                    self._count(part, -1)
                    removed.count([part])
                for part in (-change).elements():
                    self._count(part, 1)
                    added.count([part])
                if text is None:
                    del self._splitters[name]
        self._texts = dict(texts)
        for sign, counter in (-1, removed), (1, added):
            for phrase, times in counter.phrases().items():
                self._phrases[phrase] += sign * times

    def evidence(self, places: Iterable[Place]) -> Evidence:
        """How the texts use the readings of some places."""
        wanted, unknown, phrases = in_question(places)
        uses = {word: Use(times) for word in wanted if (times := self._times.get(word))}
        for word in unknown.intersection(uses):
            if word not in self._unknown_uses:
                self._unknown_uses[word] = self._use(word)
            uses[word] = self._unknown_uses[word]
        tokens = self._tokens + ENDS * len(self._texts)
        self._follow(set(phrases))
        counts = {phrase: times for phrase, times in self._phrases.items() if times}
        return Evidence(tokens=tokens, uses=dict.fromkeys(wanted, Use()) | uses, phrases=counts)

    def _follow(self, phrases: set[str]) -> None:
        """Keep counts of these phrases. A new one is sought where its rarest word is."""
        new = phrases - self._phrases.keys()
        rarest = set()
        for phrase in new:
            _, words = count_words(phrase)
            rarest.add(min(words, key=lambda word: self._times.get(word, 0), default=""))
        parts: Counter[str] = Counter()
        for word in rarest:
            parts |= Counter(self._parts_with.get(word, ()))
        counter = UseCounter(phrases=new)
        counter.count(parts.elements())
        kept = self._phrases if len(self._phrases) < MOST_PHRASES else phrases
        self._phrases = {p: self._phrases.get(p, 0) for p in (*kept, *new)} | counter.phrases()

    def _count(self, part: str, sign: int) -> None:
        tokens, words = count_words(part)
        self._tokens += sign * tokens
        self._contexts.pop(part, None)
        for word, times in words.items():
            self._times[word] = self._times.get(word, 0) + sign * times
            self._unknown_uses.pop(word, None)
            if sign > 0:
                self._parts_with.setdefault(word, []).insert(0, part)
            elif self._times[word]:
                self._parts_with[word].remove(part)
            else:
                del self._times[word], self._parts_with[word]

    def _use(self, word: str) -> Use:
        neighbours, names = set[int](), set[int]()
        for part in self._parts_with[word]:
            known = self._contexts.setdefault(part, {})
            if word not in known:
                (counter := UseCounter([word], [word])).count([part])
                known[word] = counter.contexts()
            neighbours |= known[word][0]
            names |= known[word][1]
        return Use(self._times[word], min(len(neighbours), ENOUGH), min(len(names), ENOUGH))
