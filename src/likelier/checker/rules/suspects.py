"""Which parts of a project's names may be typos. Each is judged once, wherever it stands."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from likelier.checker.rules import english
from likelier.checker.rules.part_odds import SHORTEST, Slip, slips_of
from likelier.spelling.kernel.name_parts import PartIndex

FEW_PARTS = 20  # unknown ones, which any text may have
HOPELESS = -3.0  # log odds that no use makes up for
_NONE: list[Slip] = []


class Parts(NamedTuple):
    """The different parts of one text."""

    unknown: list[str]
    known: int

    @property
    def are_english(self) -> bool:
        """Data and other languages are not, and say nothing of how a project spells."""
        return len(self.unknown) <= self.known + FEW_PARTS


def parts_of(text: str) -> Parts:
    """Those of a text that no project counts, such as a file's name."""
    return Parts(*PartIndex(english.search()).add(text))


def has_unknown_parts(text: str) -> bool:
    """Whether any part of a text could be a typo, in some project."""
    return any(len(part) >= SHORTEST for part in parts_of(text).unknown)


class ProjectParts:
    """How some texts use each part. One thread at a time may use it."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self.index, self.texts = PartIndex(english.search()), dict[str, Parts]()
        self._slips: dict[str, list[Slip]] = {}
        self.update(texts)

    def update(self, texts: Iterable[str]) -> None:
        """Hold these texts, each once, and no others. Only those that changed are counted."""
        wanted = dict.fromkeys(texts)
        for text in [text for text in self.texts if text not in wanted]:
            self._remove(text)
        if new := [text for text in wanted if text not in self.texts]:
            self._add(new)

    @contextmanager
    def holding(self, text: str) -> Iterator[Parts]:
        """The parts of a text. One that is no evidence for other files counts for itself."""
        if text in self.texts:
            yield self.texts[text]
            return
        judged = self._slips
        self._add([text])
        try:
            yield self.texts[text]
        finally:
            self._remove(text)
            self._slips = judged

    def suspects(self, parts: Collection[str]) -> list[str]:
        """Those of some different unknown parts that have `slips`."""
        if new := [part for part in parts if part not in self._slips]:
            self._slips |= dict.fromkeys(new, _NONE) | slips_of(self.index, new, HOPELESS)
        return [part for part in parts if self._slips[part]]

    def suspects_in(self, parts: Parts) -> list[str]:
        """Those of one text."""
        return self.suspects(parts.unknown) if parts.are_english else []

    def may_have_typos(self, text: str) -> bool:
        """False for most of the texts that it holds."""
        return text not in self.texts or bool(self.suspects_in(self.texts[text]))

    def slips(self, part: str) -> list[Slip]:
        """What one of the `suspects` may stand for."""
        return self._slips[part]

    def _add(self, texts: list[str]) -> None:
        self.texts |= zip(texts, map(Parts._make, self.index.add_all(texts)), strict=True)
        self.index.add_all([text for text in texts if not self.texts[text].are_english], -1)
        self._slips = {}

    def _remove(self, text: str) -> None:
        if self.texts.pop(text).are_english:
            self.index.add(text, -1)
        self._slips = {}
