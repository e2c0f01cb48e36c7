"""What a text is spared: by patterns, by other checkers' words, and by their directives."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from likelier.checker.conventions.directives import Directives, directives_in
from likelier.io.regexes import BadPattern, Matcher
from likelier.io.settings import Settings
from likelier.prose.masks import line_starts
from likelier.spelling import Finding

LONGEST_NAME = 100  # characters on each side of a word


class Exemptions:
    """Those of a normalised text, which may be a stretch of a stream with more `around` it."""

    def __init__(
        self, settings: Settings, path: Path, text: str, around: tuple[str, str] = ("", "")
    ) -> None:
        self._settings, self._path = settings, path
        self._offset, self._text = len(around[0]), text.join(around)
        self._lines_searched = set[int]()
        self._matched: dict[tuple[tuple[str, ...], str], bool] = {}

    def spares(self, finding: Finding) -> bool:
        """Whether anything spares a finding of the model's."""
        return self._is_accepted(finding) or self.covers(finding)

    def covers(self, finding: Finding) -> bool:
        """Whether a pattern or a directive spares it. These overrule corrections too."""
        start, end = finding.start + self._offset, finding.end + self._offset
        directives, covered = self._directives, self._covered
        if self._settings.line_patterns or self._settings.ignored_lines:
            self._search_line(*self._line(start))
        if covered.find(1, start, end) >= 0:
            return True
        if not (directives.words or directives.words_by_line):
            return False
        forms = {form.lower() for form in self._forms(finding)}
        on_line = directives.words_by_line.get(self._line(start)[0], ())
        return not (forms.isdisjoint(directives.words) and forms.isdisjoint(on_line))

    def _is_accepted(self, finding: Finding) -> bool:
        settings, words = self._settings, self._settings.ignored_words
        if words and any(form in words or form.lower() in words for form in self._forms(finding)):
            return True
        if settings.corrections and self._is_own_key(finding.word.lower()):
            return True
        return self._any_matches(settings.word_patterns, finding.word) or (
            bool(settings.name_patterns)
            and self._any_matches(settings.name_patterns, self._widened(finding, r"\w*"))
        )

    def _is_own_key(self, word: str) -> bool:
        """A file that lists corrections has to spell out what is wrong."""
        return any(word in key.lower() for key in self._own_keys)

    @cached_property
    def _own_keys(self) -> list[str]:
        path = self._path.resolve()
        own = (layer for layer in self._settings.layers if layer.file == path)
        return ["\n".join(layer.values.get("corrections", ())) for layer in own]

    def _any_matches(self, patterns: tuple[str, ...], word: str) -> bool:
        if (key := (patterns, word)) not in self._matched:
            self._matched[key] = any(next(self._matcher.spans(p, word), None) for p in patterns)
        return self._matched[key]

    def _forms(self, finding: Finding) -> Iterator[str]:
        """The ways in which a list may hold it: as a word, or by the name that it is part of."""
        wider = (self._widened(finding, run) for run in (r"\w*", r"[\w'’-]*"))
        for form in (finding.word, *finding.word.split(), *wider):
            yield (form := form.replace("’", "'").strip("'-"))
            yield form.removesuffix("'s")

    def _widened(self, finding: Finding, run: str) -> str:
        start, end = finding.start + self._offset, finding.end + self._offset
        before = re.findall(f"^{run}", self._text[max(start - LONGEST_NAME, 0) : start][::-1])
        after = re.findall(f"^{run}", self._text[end : end + LONGEST_NAME])
        return f"{before[0][::-1]}{finding.word}{after[0]}"

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(len(self._text), self._path)

    @cached_property
    def _directives(self) -> Directives:
        return directives_in(self._text) if self._settings.other_checkers else Directives()

    @cached_property
    def _covered(self) -> bytearray:
        """For each character, whether it is spared."""
        covered, patterns = bytearray(len(self._text)), [*self._settings.ignore_patterns]
        for pattern in sorted(self._directives.patterns):
            with suppress(BadPattern):  # cspell passes over one too
                self._matcher.validate(pattern)
                patterns.append(pattern)
        _cover(covered, set(self._directives.spans))
        for pattern in patterns:
            _cover(covered, self._matcher.spans(pattern, self._text))
        return covered

    def _search_line(self, start: int, end: int) -> None:
        if start in self._lines_searched:
            return
        self._lines_searched.add(start)
        line = self._text[start:end].rstrip()
        if line in self._settings.ignored_lines:
            _cover(self._covered, [(start, end)])
        for pattern in self._settings.line_patterns:
            spans = self._matcher.spans(pattern, line)
            _cover(self._covered, ((start + first, start + last) for first, last in spans))

    def _line(self, at: int) -> tuple[int, int]:
        number = bisect_right(self._line_starts, at)
        return self._line_starts[number - 1], self._line_starts[number] - 1

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self._text)


def _cover(covered: bytearray, spans: Iterable[tuple[int, int]]) -> None:
    for start, end in spans:
        covered[start:end] = b"\1" * (end - start)
