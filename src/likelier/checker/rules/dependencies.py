"""Names that a file takes from a dependency. Their spelling is not the project's to mend."""

import re
from collections.abc import Collection
from functools import cached_property

REACH = 200  # characters of a name and of what qualifies it

# Statements that import by an absolute name. `re` finds a line feed far quicker than ^.
_IMPORT = (
    r"\n[ \t>]*+(?:from [\w][\w.]*+ import (?:\([^()]{0,2000}\)|.*)"  # Python
    r"""|import [^;'"]{0,1000}?\bfrom ['"][\w@].*"""  # JavaScript
    r"""|(?:const|let|var) [^;'"=]{0,1000}= require\(['"][\w@].*"""
    r"""|import \([^()]{0,5000}\)|import (?!\{)(?!.* from ['"]).*"""  # Go, Java and many more
    r"|(?:pub )?use (?!crate|super|self)[\w:\\]++(?:\{[^;]{0,2000})?"  # Rust, Perl and PHP
    r"|using [\w.]++;|# *+include *+<.*)"
)
_DEFINER = (
    r"(?:\b(?:def|class|fn|func|function|struct|enum|trait|interface|type|module|mod|package|const"
    r"|let|var|static|define|as) (?:\([^()\n]*\) )?|^(?=\w+ *[=:]))"
)


class Dependencies:
    """Those of one text, in a project that has these `texts`. They are looked for when needed."""

    def __init__(self, text: str, texts: Collection[str]) -> None:
        self._text, self._texts, self._is_own = text, texts, dict[tuple[str, str], bool]()

    @cached_property
    def _imported(self) -> set[str]:
        return set(re.findall(r"\w+", " ".join(re.findall(_IMPORT, "\n" + self._text))))

    def gave(self, start: int, end: int, meant: str) -> bool:
        """Whether the name around a span is imported, or is a member of something that is.

        It is the project's own if that defines it, or also has it spelled as `meant`.
        """
        before, after = self._text[max(start - REACH, 0) : start], self._text[end : end + REACH]
        qualified = re.split(r"[^\w.:]|(?<!:):(?!:)", before[::-1], maxsplit=1)[0][::-1]
        *owners, head = re.split(r"\.|::", qualified)
        tail = re.split(r"\W", after, maxsplit=1)[0]
        name = head + self._text[start:end] + tail
        if self._imported.isdisjoint([name, *owners[:1]]):
            return False
        if (key := (name, mended := head + meant + tail)) not in self._is_own:
            self._is_own[key] = _follows(self._texts, _DEFINER, name) or _follows(
                self._texts, r"[\w:]\.|import |::", mended
            )
        return not self._is_own[key]


def _follows(texts: Collection[str], lead: str, name: str) -> bool:
    """Whether any text has a name after a pattern. The name is far quicker to search for."""
    alone, led = re.compile(rf"{name}\b"), re.compile(rf"(?:{lead}){name}\b", re.M)
    uses = (use for text in texts if name in text for use in alone.finditer(text))
    return any(led.search(u.string, max(u.start() - REACH, 0), u.end() + REACH) for u in uses)
