"""Caches masks, lattices and the findings of `strict` by paragraph."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import TypeVar

from likelier.checker.pipeline import lattice_of
from likelier.checker.rules.strict import LOOKS_BACK, RULES, strict_findings
from likelier.checker.typos import moved
from likelier.prose import ProseReader, spans
from likelier.prose.masks import Prose
from likelier.prose.parts import LINE_END, PARAGRAPH_END, Memo, Splitter, runs
from likelier.servers.lsp.finding_cache import Part, copied, total
from likelier.spelling import Corrector, Finding
from likelier.spelling.lattice import Lattice

T = TypeVar("T")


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
        """What `lattice_of` gives, in parts with their starts. A corrector reads line by line."""

        def work(start: int, end: int) -> Part | None:
            text, mask = self._text[start:end], self._mask[start:end]
            return self._memo(self._by_paragraph, mask, text, end == len(self._mask), corrector)

        return list(_each(self._ends, work))

    def strict_findings(self, corrector: Corrector) -> list[tuple[str, Finding]]:
        """What `strict_findings` gives, with some twice."""
        mask = self._mask

        def work(start: int, end: int) -> list[tuple[str, Finding]] | None:
            stop = mask.find("\n", end + 1) + 1 or len(mask)  # a pair may end on the next line
            text = self._text[max(start - LOOKS_BACK, 0) : stop]
            own = None if end == len(mask) else end - start
            return self._memo(_strict, mask[start:stop], text, own, corrector)

        each = _each(self._ends, work)
        found = [(rule, moved(one, start)) for start, part in each for rule, one in part]
        return sorted(found, key=lambda pair: RULES.index(pair[0]))

    def _by_paragraph(
        self, mask: str, text: str, is_last: bool, corrector: Corrector
    ) -> Part | None:
        """A slow corrector is given no more than the paragraph that changed."""
        if not is_last and _leaves_block_open(mask):
            return None

        def work(start: int, end: int) -> Lattice | None:
            return self._memo(_paragraph, mask[start:end], end == len(mask), corrector)

        ends = _line_ends(mask, (match.end() for match in PARAGRAPH_END.finditer(text)))
        lattices = list(_each(ends, work))
        places = [place for start, (some, _) in lattices for place in copied(some, start)]
        return Part(places, total(lattice.census for _, lattice in lattices))


def _each(ends: Sequence[int], work: Callable[[int, int], T | None]) -> Iterator[tuple[int, T]]:
    """`runs` over the spans between some offsets, with the start of each."""

    def spanning(first: int, last: int) -> tuple[int, T] | None:
        result = work(ends[first], ends[last])
        return None if result is None else (ends[first], result)

    return runs(len(ends) - 1, spanning)


def _line_ends(mask: str, offsets: Iterable[int]) -> list[int]:
    """The mask's two ends, and its last line end before each offset that breaks no word."""
    ends = (mask.rfind("\n", start, end) for start, end in pairwise([0, *offsets]))
    return [0, *(end for end in ends if end > 0 and mask[end - 1] != "-"), len(mask)]


def _leaves_block_open(mask: str) -> bool:
    """Whether the corrector would take what follows for code."""
    return spans.mask(spans.inert(mask))[1] is not None


def _paragraph(mask: str, is_last: bool, corrector: Corrector) -> Lattice | None:
    return None if not is_last and _leaves_block_open(mask) else lattice_of(corrector, mask)


def _strict(
    mask: str, text: str, end: int | None, corrector: Corrector
) -> list[tuple[str, Finding]] | None:
    """The `text` starts before the mask, and both go on past the part's `end`, if it has one."""
    if end and _leaves_block_open(mask[:end]):
        return None
    lead = len(text) - len(mask)
    found = strict_findings(corrector, text, " " * lead + mask)
    return [(rule, moved(finding, -lead)) for rule, finding in found]
