"""Caches masks, lattices and the findings of `strict` by paragraph."""

from collections.abc import Iterable
from itertools import accumulate, pairwise

from likelier.checker.rules.strict import unknown_words
from likelier.checker.typos import moved
from likelier.prose import ProseReader
from likelier.prose.masks import Prose
from likelier.prose.parts import LINE_END, PARAGRAPH_END, Memo, Splitter
from likelier.servers.lsp.finding_cache import Part, copied, total
from likelier.spelling import Corrector, Finding
from likelier.spelling.lattice import Lattice


class ParagraphCache:
    """Reads each version of a text, and remembers the work on its parts.

    The mask is cut at the ends of its lines: between the text's paragraphs, unless one is long.
    """

    def __init__(self) -> None:
        self._memo, self._splitter = Memo(), Splitter(PARAGRAPH_END, LINE_END)
        self._text = self._mask = ""
        self._ends = [0]
        self._readers: tuple[ProseReader, ProseReader] | None = None  # as chosen, and caching

    def read(self, text: str, reader: ProseReader) -> Prose:
        """Go on to a new version, and give its prose."""
        if not self._readers or self._readers[0] != reader:
            self._readers = reader, reader.remembering()
        prose = self._readers[1].read(text)
        self._memo.age()
        self._text, self._mask = text, prose.mask
        self._ends = _line_ends(prose.mask, accumulate(map(len, self._splitter(text))))
        return prose

    def parts(self, corrector: Corrector) -> list[tuple[int, Part]]:
        """The mask's lattice, in parts with their starts. A corrector reads line by line."""
        text, mask = self._text, self._mask
        return [
            (start, self._memo(self._decode_part, mask[start:end], text[start:end], corrector))
            for start, end in pairwise(self._ends)
        ]

    def unknown_words(self, corrector: Corrector) -> list[Finding]:
        """Those of the mask."""
        return [
            moved(finding, start)
            for start, end in pairwise(self._ends)
            for finding in self._memo(_unknown, self._mask[start:end], corrector)
        ]

    def _decode_part(self, mask: str, text: str, corrector: Corrector) -> Part:
        """A slow corrector is given no more than the paragraph that changed."""
        ends = _line_ends(mask, (match.end() for match in PARAGRAPH_END.finditer(text)))
        lattices = {
            start: self._memo(_decode, mask[start:end], corrector) for start, end in pairwise(ends)
        }
        places = [p for start, lattice in lattices.items() for p in copied(lattice.places, start)]
        return Part(places, total(lattice.census for lattice in lattices.values()))


def _line_ends(mask: str, offsets: Iterable[int]) -> list[int]:
    """The mask's two ends, and its last line end before each offset."""
    ends = (mask.rfind("\n", start, end) for start, end in pairwise([0, *offsets]))
    return [0, *(end for end in ends if end > 0), len(mask)]


def _decode(mask: str, corrector: Corrector) -> Lattice:
    return corrector.lattice(mask, masked=True)


def _unknown(mask: str, corrector: Corrector) -> list[Finding]:
    return list(unknown_words(corrector, mask))
