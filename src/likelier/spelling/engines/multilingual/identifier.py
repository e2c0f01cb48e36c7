"""Says which language a passage is in, by naive Bayes over its words. It opens no model.

models/commonest.py writes the table: each language's letters, commonest words and endings. A
score is a log probability, less that of the same words in a language that lists none of them.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from math import log
from pathlib import Path
from typing import NamedTuple

from likelier.prose.masks import HAN
from likelier.spelling.language import CHINESE

TABLE = Path(__file__).with_name("commonest.tsv")
WORDS, ENDINGS, ENDING = 1500, 150, 3  # in the table, for each language; an ending's letters
RARER = 10  # an unlisted word is this many times rarer than the last that is listed
STRANGE_LETTER = 5.0  # nats against a language that cannot spell a word
# Log prior odds of a language: that was asked for, of a passage's document, and of its line.
ASKED_FOR, OF_DOCUMENT, OF_LINE = 6.0, 4.0, 3.0
AMONG_HAN = 10.0  # the score of Chinese where it occurs: a word or two in it are terms
DECLARED = 60  # characters of text, which a document's own word for its language counts as
UNSURE = 6.0  # nats; a language that is less far behind is still in question
SAMPLE = 2**13  # characters, from all over a document, that show its language
SAMPLED_PARTS, CACHED_WORDS = 8, 2**16

HAN_CHARACTER = re.compile(f"[{HAN}]")
WORD = re.compile(rf"[^\W\d_{HAN}]+")
_LINE = re.compile(r"\S[^\r\n]*")
_SENTENCE_END = re.compile(r"(?<=\w\w)[.!?:;][)\"”»’]*\s+|[。！？|]\s*|\s[/–—]\s")


class Profile(NamedTuple):
    """How a language looks. Its words and their endings are given commonest first."""

    letters: str
    words: Sequence[str]
    endings: Sequence[str] = ()


class Passage(NamedTuple):
    """A span in one language. Where that is unsure, `rivals` has the others that were asked for."""

    start: int
    end: int
    language: str
    rivals: tuple[str, ...] = ()


@cache
def profiles() -> dict[str, Profile]:
    lines = TABLE.read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {code: Profile(abc, words.split(), ends.split()) for code, abc, words, ends in rows}


class Identifier:
    """Knows the table's languages and some `more`. A tie goes to the first that was `asked` for."""

    def __init__(self, asked: Sequence[str], more: Mapping[str, Profile]) -> None:
        known = {**profiles(), CHINESE.code: Profile("", ()), **more}
        self.asked, self.codes = asked, list(dict.fromkeys([*asked, *known]))
        self._prior = [ASKED_FOR * (code in asked) for code in self.codes]
        self._chinese = [AMONG_HAN * (code == CHINESE.code) for code in self.codes]
        # By Zipf's law. An ending says less than a word, since so many are by chance.
        of_word = [log(RARER * WORDS / rank) for rank in range(1, WORDS + 1)]
        of_ending = [log(4 * ENDINGS / rank) / 2 for rank in range(1, ENDINGS + 1)]
        self._tables = [
            (
                frozenset(letters),
                dict(zip(words, of_word, strict=False)),
                dict(zip(endings, of_ending, strict=False)),
            )
            for letters, words, endings in map(known.__getitem__, self.codes)
        ]
        self._of_word = lru_cache(CACHED_WORDS)(self._word_scores)

    def language_of(self, text: str, declared: str = "") -> str:
        """The language of most of a document, or "" if nothing shows it."""
        if len(text) > SAMPLE:
            starts = range(0, len(text), len(text) // SAMPLED_PARTS)
            text = "\n".join(text[at : at + SAMPLE // SAMPLED_PARTS] for at in starts)
        lengths = Counter({declared: DECLARED * bool(declared)})
        for passage in self.passages(text, declared):
            words = "".join(text[passage.start : passage.end].split())
            lengths[passage.language] += len(words.encode()) * (not passage.rivals)
        return max(lengths, key=lengths.__getitem__)

    def passages(self, text: str, expected: str = "") -> Iterator[Passage]:
        """Each line, or its sentences where they differ, in a document of the language expected."""
        odds = OF_DOCUMENT + ASKED_FOR * (expected not in self.asked)
        prior = self._favouring(self._prior, expected, odds)
        for line in _LINE.finditer(text):
            ends = [end.end() for end in _SENTENCE_END.finditer(text, *line.span())]
            bounds = zip([line.start(), *ends], [*ends, line.end()], strict=True)
            rows = {span: row for span in bounds if (row := self._scores(text[slice(*span)]))}
            if not rows:
                continue
            whole = self._passage(line.span(), _total([prior, *rows.values()]))
            within = self._favouring(prior, whole.language, OF_LINE)
            parts = [self._passage(s, _total([within, r])) for s, r in rows.items() if ends]
            yield from parts if any(p.language != whole.language for p in parts) else [whole]

    def can_spell(self, language: str, word: str) -> bool:
        if language == CHINESE.code:
            return bool(HAN_CHARACTER.search(word))
        return not self._tables[self.codes.index(language)][0].isdisjoint(word.lower())

    def _passage(self, span: tuple[int, int], scores: list[float]) -> Passage:
        best = max(scores)
        language = self.codes[scores.index(best)]
        near = (c for c, score in zip(self.asked, scores, strict=False) if best - score < UNSURE)
        return Passage(*span, language, tuple(code for code in near if code != language))

    def _favouring(self, scores: list[float], language: str, odds: float) -> list[float]:
        return [s + odds * (code == language) for s, code in zip(scores, self.codes, strict=True)]

    def _scores(self, text: str) -> list[float]:
        rows = [*map(self._of_word, WORD.findall(text))]
        if not text.isascii() and HAN_CHARACTER.search(text):
            # Its letters count against no language, where terms in any are usual.
            return _total([self._chinese, *([max(score, 0) for score in row] for row in rows)])
        return _total(rows)

    def _word_scores(self, typed: str) -> list[float]:
        word = typed.casefold()
        ending = word[-ENDING:] if len(word) > ENDING else ""
        # Names, acronyms and lone letters occur in any language.
        weight = 1 if len(word) > 1 and typed[1:].islower() else 0.3
        return [
            weight * (words.get(word) or endings.get(ending, 0))
            if letters.issuperset(word)
            else -weight * STRANGE_LETTER
            for letters, words, endings in self._tables
        ]


def _total(rows: Iterable[list[float]]) -> list[float]:
    return list(map(sum, zip(*rows, strict=True)))
