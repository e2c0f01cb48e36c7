"""A term that recurs in a project is evidence that it is a word, and not a typo.

People also repeat their misspellings, so the evidence is bounded: it clears a doubtful word,
but not one that the corrector is sure about.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

# Likelihood ratios, P(seen | a term) / P(seen | a typo), chosen on the trees of
# benchmarks/false_alarms.py.
PER_CONTEXT = 4.0  # each further context in which the word is written
PER_NAME = 30.0  # each different piece of code that holds it
BOUND = 3000.0
ENOUGH = 50  # contexts or names to remember for one word

_PART = re.compile(r"[^\W\d_A-Z]+(?:['’][a-z]+)?|[A-Z][^\W\d_A-Z]+(?:['’][a-z]+)?|[A-Z]+(?![a-z])")
_IN_SENTENCE = re.compile(r"""[\[("'“‘*_#/]*[^\W\d_][^\W\d_A-Z]*(?:['’/-][^\W\d_]+)*[^\w(=`]*_*""")
_TAG = re.compile(r"</?[a-z]\w*>|(?<=[\"'])>|\\[nt]|(?<=\w)[(=][a-z]?(?=[\"'])|—|(?<=\])(?=\()")
_LINK = re.compile(r"[\w(\"'/]#([\w%-]+)|\]: +#([\w%-]+)|`([^`<>\n]{1,200})[`>]`?_|\b([^\W_]+)_\b")
LONGEST_TOKEN = 200  # a longer one is data


class Usage:
    """How a project uses some words, all in lower case."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = set(words)
        self._contexts: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        self._names: defaultdict[str, set[str]] = defaultdict(set)
        self.linked: set[str] = set()  # those that a link to a heading spells out

    def count(self, text: str) -> None:
        """Take one more file into account."""
        tokens = ["", *_TAG.sub(" ", text).split(), ""]
        written: dict[str, set[str]] = {}
        for token in Counter(tokens):
            if len(token) > LONGEST_TOKEN:
                continue
            words = self._words.intersection(map(str.lower, _PART.findall(token)))
            if not words or "://" in token or "#" in token[1:]:
                continue
            if _IN_SENTENCE.fullmatch(token):
                written[token] = words
            else:
                for word in words:
                    self._remember_name(word, token)
        if not written:
            return self._find_links(text)
        # A line that is pasted many times is one use of its words.
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
            for word in written.get(token, ()):
                if len(self._contexts[word]) < ENOUGH:
                    self._contexts[word].add((_plain(before), _plain(after)))
        return self._find_links(text)

    def _remember_name(self, word: str, token: str) -> None:
        names = (name for name in re.findall(r"\w+", token) if word in name.lower())
        self._names[word].update(names)

    def _find_links(self, text: str) -> None:
        for groups in _LINK.findall(text):
            self.linked.update(
                self._words.intersection(re.split(r"[\W_]", "".join(groups).lower()))
            )

    def likelihood_ratio(self, word: str) -> float:
        """How much likelier the project's use of `word` is if it is a term than if it is a typo."""
        contexts = self._contexts.get(word, set())
        # A context is new only if the words on both sides are.
        uses = min(len({before for before, _ in contexts}), len({after for _, after in contexts}))
        names = min(len(self._names.get(word, ())), ENOUGH)
        return min(PER_CONTEXT ** max(uses - 1, 0) * PER_NAME**names, BOUND)


def _plain(token: str) -> str:
    return "".join(filter(str.isalpha, token[:LONGEST_TOKEN].lower()))
