"""How often a project uses some words: in sentences, in names in its code, and in links."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

ENOUGH = 50  # uses or names of one word, past which more change nothing
LONGEST_TOKEN = 200  # a longer one is data

_PART = re.compile(r"[A-Z]?[^\W\d_A-Z]+(?:['’][a-z]+)?|[A-Z]+(?![a-z])")
_IN_SENTENCE = re.compile(r"""[\[("'“‘*_#/]*[^\W\d_][^\W\d_A-Z]*(?:['’/-][^\W\d_]+)*[^\w(=`]*_*""")
# Markup and string syntax that would make a word of a sentence look like code.
_SEAM = re.compile(r"</?[a-z]\w*>|(?<=[\"'])>|\\[nt]|[(=][a-z]?(?=[\"'])|—|\](?=\()")


class Usage:
    """Counts for some words, all in lower case."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = set(words)
        self._written: Counter[str] = Counter()
        self._contexts: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        self._names: defaultdict[str, set[str]] = defaultdict(set)
        self._found: dict[str, tuple[str, ...]] = {}

    def read(self, text: str) -> None:
        """Take one more file into account."""
        tokens = ["", *_SEAM.sub(" ", text).split(), ""]
        held = {token: words for token in set(tokens) if (words := self._words_in(token))}
        if not held:
            return
        in_sentences = {}
        for token, words in held.items():
            if "://" in token or "#" in token[1:]:
                continue
            if not _IN_SENTENCE.fullmatch(token):
                for word in words:
                    self._names[word] |= {n for n in re.findall(r"\w+", token) if word in n.lower()}
                continue
            in_sentences[token] = words
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
            for word in in_sentences.get(token, ()):
                self._written[word] += 1
                if len(self._contexts[word]) < ENOUGH:
                    self._contexts[word].add((_letters(before), _letters(after)))

    def counts(self, word: str) -> tuple[float, int]:
        """The uses of `word` in sentences, and the number of different names that hold it.

        A sentence that is pasted many times counts for little more than one.
        """
        different = len(self._contexts.get(word, ()))
        copies = math.log2(self._written[word] / different) if different else 0
        return different + min(copies, 2), min(len(self._names.get(word, ())), ENOUGH)

    def _words_in(self, token: str) -> tuple[str, ...]:
        if token not in self._found:
            parts = _PART.findall(token) if len(token) <= LONGEST_TOKEN else ()
            self._found[token] = tuple(self._words.intersection(map(str.lower, parts)))
        return self._found[token]


def _letters(token: str) -> str:
    return "".join(filter(str.isalpha, token[:LONGEST_TOKEN].lower()))
