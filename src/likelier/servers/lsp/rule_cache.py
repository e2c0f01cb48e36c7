"""Carries the findings in names and of grammar over an edit. They take a whole text to find."""

from bisect import bisect_left

from likelier.checker.rules import RuleFinding
from likelier.checker.typos import ARTICLE, DOUBLED, IDENTIFIER, ORDINAL, moved

RULES = ARTICLE, DOUBLED, ORDINAL, IDENTIFIER


class RuleCache:
    """Those of the last version of a text. `is_exact` says that none was carried over."""

    def __init__(self) -> None:
        self.keep("", [], is_exact=True)

    def keep(self, text: str, found: list[RuleFinding], *, is_exact: bool) -> None:
        self.text, self.is_exact = text, is_exact
        self._found = [pair for pair in found if pair[0] in RULES]

    def edited(self, text: str) -> tuple[int, int]:
        """The span of a new version outside which it is as the last one was, in whole lines."""
        old, most = self.text, min(len(self.text), len(text))
        # Comparing blocks is several times as quick as `shared_start` on so long a text.
        head = bisect_left(range(most), True, key=lambda n: not text.startswith(old[: n + 1]))
        tail = bisect_left(range(most - head), True, key=lambda n: not text.endswith(old[~n:]))
        end = text.find("\n", len(text) - tail)
        return text.rfind("\n", 0, head) + 1, len(text) if end < 0 else end

    def outside(self, text: str, start: int, end: int) -> list[RuleFinding]:
        """The findings on either side of that span, where the new version has them."""
        by = len(text) - len(self.text)
        before = [(rule, found) for rule, found in self._found if found.end < start]
        return before + [(rule, moved(f, by)) for rule, f in self._found if f.start + by > end]
