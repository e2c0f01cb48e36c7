"""Caches masks, lattices and the findings of `strict` by paragraph."""

from collections.abc import Iterable
from itertools import accumulate, pairwise

from likelier.checker.rules import RuleFinding
from likelier.checker.rules.strict import LOOKS_BACK, RULES, strict_findings
from likelier.checker.typos import moved
from likelier.prose import ProseReader
from likelier.prose.masks import Prose
from likelier.prose.parts import LINE_END, PARAGRAPH_END, Memo, Splitter
from likelier.servers.lsp.finding_cache import Part, copied, total
from likelier.spelling import Corrector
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

    def strict_findings(self, corrector: Corrector) -> list[RuleFinding]:
        """What `strict_findings` gives, with some twice."""
        mask, found = self._mask, list[RuleFinding]()
        for start, end in pairwise(self._ends):
            stop = mask.find("\n", end + 1) + 1 or len(mask)  # a pair may end on the next line
            text = self._text[max(start - LOOKS_BACK, 0) : stop]
            part = self._memo(_strict, mask[start:stop], text, corrector)
            found += ((rule, moved(finding, start)) for rule, finding in part)
        return sorted(found, key=lambda pair: RULES.index(pair[0]))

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


def _strict(mask: str, text: str, corrector: Corrector) -> list[RuleFinding]:
    """The `text` starts before the mask, and ends with it."""
    lead = len(text) - len(mask)
    found = strict_findings(corrector, text, " " * lead + mask)
    return [(rule, moved(finding, -lead)) for rule, finding in found]
