"""The user's own replacements, phrases and capitals, found in prose."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from likelier.prose.masks import HAN, OBJECT
from likelier.spelling import Finding, Suggestion

FEW = 50  # so many keys are quicker to look for one by one than a text is to split

# Next to these, a word is part of another, or of a name, a path or an address.
_LETTER = rf"[^\W{HAN}]"
_BEFORE = rf"(?<!{_LETTER})(?<![{OBJECT}@#$%&/\\=+~.:<{{])(?<!(?<![^\W_])-)"
_AFTER = rf"(?!{_LETTER}|[{OBJECT}@/\\=(]|[.:]+\w|['’](?![sS]\b)\w)"
_RUN = re.compile("[a-z]+")


class Replacements:
    """A key in lower case matches any case, and a key with capitals only itself."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._meant = {_straight(key): value for key, value in pairs}
        self._by_run = defaultdict[str, list[str]](list)  # by their first ASCII letters
        for key in map(str.lower, self._meant):
            self._by_run[run[0] if (run := _RUN.search(key)) else ""].append(key)

    def findings(self, text: str, mask: str) -> Iterator[Finding]:
        """Those in a text's prose, in order. A phrase must stand in one piece on one line."""
        straight = _straight(mask)
        if not (keys := self._present(straight.lower())):
            return
        for match in _pattern(frozenset(keys)).finditer(straight):
            (start, end), typed = match.span(), mask[slice(*match.span())]
            meant = self._correction(match[0], mask[max(start - 8, 0) : start])
            if meant is None or meant == match[0] or not text.startswith(typed, start):
                continue
            # A compound may be a name, such as that of a package.
            in_compound = mask[start - 1 : start] == "-" or re.match(r"-\w", mask[end : end + 2])
            if meant.lower() == match[0].lower() and (in_compound or typed.isupper()):
                continue
            meant = meant.replace("'", "’") if "’" in typed else meant
            suggestions = [Suggestion(meant, 1.0)] if meant else []
            correction = None if in_compound else meant or None
            yield Finding(start, end, typed, suggestions, 1.0, correction)

    def _present(self, lowered: str) -> list[str]:
        is_few = len(self._by_run) <= FEW
        runs = self._by_run if is_few else self._by_run.keys() & {"", *_RUN.findall(lowered)}
        return [key for run in runs for key in self._by_run[run] if key in lowered]

    def _correction(self, typed: str, before: str) -> str | None:
        """Its value, in the case that the place needs."""
        if typed in self._meant:
            meant = self._meant[typed]
            opens = not typed.islower() and before.rstrip(" \"'“‘(")[-1:] in ".!?:\n"
            return _capitalised(meant) if opens and typed[0].isupper() and meant != typed else meant
        if (found := self._meant.get(typed.lower())) is None:
            return None
        if typed.isupper() and len(typed) > 1 and found.islower():
            return found.upper()
        return _capitalised(found) if typed[0].isupper() else found


replacements_of = lru_cache(maxsize=64)(Replacements)


@lru_cache(maxsize=256)
def _pattern(keys: frozenset[str]) -> re.Pattern[str]:
    either = "|".join(map(re.escape, sorted(keys, key=len, reverse=True)))
    # Chinese has no spaces, so a key in it may touch anything.
    before, after = f"(?:(?=[{HAN}])|{_BEFORE})", f"(?:(?<=[{HAN}])|{_AFTER})"
    first = re.escape("".join({key[0] for key in keys}))  # rules out most places at once
    return re.compile(f"(?=[{first}]){before}(?:{either}){after}", re.IGNORECASE)


def _straight(text: str) -> str:
    return text.replace("’", "'")


def _capitalised(text: str) -> str:
    """A word such as jQuery keeps its capitals."""
    return text[0].upper() + text[1:] if text.partition(" ")[0].islower() else text
