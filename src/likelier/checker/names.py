"""The words that a project uses as names. In prose, such a word may be meant just as it is."""

import os
import re
from collections import Counter
from collections.abc import Callable, Collection
from functools import cache, cached_property, partial
from pathlib import Path

from likelier.checker.document import Document

COMMON = 30  # uses in a project's sentences, from which on a name is also an ordinary word

# Each starts with literal characters, which `re` finds quickly.
_DEFINITIONS = (
    r"def (\w++)\(",
    r"class (\w++)(?:[(:<]| [{<]| extends)",
    r"func(?:tion)? (?:\([^()\n]{1,80}\) )?(\w++)\(",
    r"fn (\w++)[(<]",
)
_TERM = r"term[:}]`([^`]{1,200})`"  # a reference to a glossary, in Sphinx or MyST


class ProjectNames:
    """Those of some texts. They are not looked for until a word is about to be corrected."""

    def __init__(
        self, texts: Collection[str], find: Callable[[str], set[str]] | None = None
    ) -> None:
        self._texts, self._find = texts, find or defined_names
        self._stems, self._is_common = cache(_stems), cache(partial(_is_common, texts))

    @cached_property
    def _defining(self) -> Counter[str]:
        return Counter(name for text in self._texts for name in self._find(text))

    def has(self, word: str, document: Document) -> bool:
        """Whether it is a term, another file defines it, or a file in its folder is called so."""
        defining, path = self._defining[word], document.path
        is_defined = defining > 1 or (defining and word not in _definitions(document.text))
        is_file = word != path.stem and word in self._stems(path.parent)
        return bool(is_defined or is_file) and not self._is_common(word)


def defined_names(text: str) -> set[str]:
    """The functions and classes that a file defines, and the glossary's terms that it cites."""
    terms = re.findall(r"\w+", " ".join(re.findall(_TERM, text)))
    return {*terms, *_definitions(text)}


def _definitions(text: str) -> set[str]:
    return {name for pattern in _DEFINITIONS for name in re.findall(pattern, text)}


def _is_common(texts: Collection[str], word: str) -> bool:
    return sum(text.count(f" {word} ") for text in texts) >= COMMON


def _stems(folder: Path) -> set[str]:
    try:
        return {name.partition(".")[0] for name in os.listdir(folder)}  # noqa: PTH208
    except OSError:  # an editor's file need not be saved yet
        return set()
