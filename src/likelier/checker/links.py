"""The words that links to headings spell out. Fixing such a heading would break its links."""

import re
from collections.abc import Callable, Container, Iterable
from functools import cached_property
from urllib.parse import unquote

# Each starts with a literal character, which `re` finds quickly.
_LINKS = (
    r"""#(?<=[\w("'/<]#)([\w%'’.:+-]++)""",  # a fragment
    r"\]: +<?#([^\s>]++)",  # the same, in a definition
    r"#(?<=[\w(</]#)([^<>#\n]{1,200})>\)",  # or with spaces, in angle brackets
    r"\[\[([^\[\]]{1,200})\]",  # wikis and Org
    r"\[([^\[\]]{1,200})\]\[\]",  # Pandoc
    r"<<([^<>,]{1,200})[,>]",  # AsciiDoc
    r"xref:([^\[\n]{1,200})\[",
    r"L<([^<>]{1,200})>",  # POD
    r"`([^`<>]{1,200})[`>]`?_",  # reStructuredText
    r"<([^`<>]{1,200})_>`",
    r":ref:`([^`]{1,200})`",
)
_BARE_REFERENCE = r"_(?<=[^\W_]_)_?(?!\w)"  # the end of one, in reStructuredText
LONGEST_NAME = 80


class LinkedWords:
    """Those of some files. They are not looked for until a heading has a typo."""

    def __init__(self, texts: Iterable[str], find: Callable[[str], set[str]] | None = None) -> None:
        self._texts, self._find = texts, find or linked_words

    @cached_property
    def _all(self) -> set[str]:
        return {word for text in self._texts for word in self._find(text)}

    def __contains__(self, word: object) -> bool:
        return word in self._all


def linked_words(text: str) -> set[str]:
    """Those of one file, in the form that `slug` gives."""
    names = [name for pattern in _LINKS for name in re.findall(pattern, text)]
    for end in re.finditer(_BARE_REFERENCE, text):
        names.append(text[max(end.start() - LONGEST_NAME, 0) : end.start()].split()[-1])
    return set(re.split(r"[\W_]", slug(unquote(" ".join(names)))))


def is_linked(word: str, linked: Container[str]) -> bool:
    """Whether a link spells out a word. An anchor drops an apostrophe, or puts a hyphen for it."""
    return slug(word) in linked or all(part in linked for part in re.split("['’-]", word.lower()))


def slug(text: str) -> str:
    """In lower case, and without apostrophes."""
    return text.lower().replace("'", "").replace("’", "")
