"""What a text's own words show, found again after an edit from the parts that changed."""

from collections.abc import Sequence
from dataclasses import fields
from itertools import pairwise
from operator import attrgetter

from likelier.checker.review import lattice_of
from likelier.checker.strict import LOOKS_BACK, RULES, strict_findings
from likelier.prose import spans
from likelier.prose.parts import LINE_END, PARAGRAPH_END, Memo, cuts, parts
from likelier.spelling import Corrector, Finding
from likelier.spelling.lattice import Census, Lattice, Place, Reading

# These copy five times as fast as `copy` does.
_PLACE, _READING = (attrgetter(*(f.name for f in fields(kind))) for kind in (Place, Reading))


class Rereading:
    """One version of a text and its mask, with the `memo` of the versions before.

    The mask is cut at the ends of its lines: between the text's paragraphs, unless one is long.
    """

    def __init__(self, corrector: Corrector, text: str, mask: str, memo: Memo) -> None:
        self.corrector, self.text, self.mask, self.memo = corrector, text, mask, memo
        self.ends = _line_ends(mask, cuts(text, PARAGRAPH_END, LINE_END))

    def lattice(self) -> Lattice:
        """What `lattice_of` gives. Its places are copies, since judging changes them."""
        return _joined(list(parts(self.ends, self._lattice)))

    def strict_findings(self) -> list[tuple[str, Finding]]:
        """What `strict_findings` gives, with some twice."""
        found = [
            (rule, _moved(finding, start))
            for start, findings in parts(self.ends, self._strict)
            for rule, finding in findings
        ]
        return sorted(found, key=lambda pair: RULES.index(pair[0]))

    def _lattice(self, start: int, end: int) -> Lattice | None:
        text, mask = self.text[start:end], self.mask[start:end]
        return self.memo(
            _by_paragraph, mask, text, end == len(self.mask), self.corrector, self.memo
        )

    def _strict(self, start: int, end: int) -> list[tuple[str, Finding]] | None:
        if end < len(self.mask) and self.memo(_runs_on, self.mask[start:end]):
            return None
        # A pair of words may end on the next line.
        stop = self.mask.find("\n", end + 1) + 1 or len(self.mask)
        text = self.text[max(start - LOOKS_BACK, 0) : stop]
        return self.memo(_strict, self.mask[start:stop], text, self.corrector)


def _line_ends(mask: str, offsets: Sequence[int]) -> list[int]:
    """The mask's two ends, and its last line end before each offset that breaks no word."""
    ends = (mask.rfind("\n", start, end) for start, end in pairwise([0, *offsets]))
    return [0, *(end for end in ends if end > 0 and mask[end - 1] != "-"), len(mask)]


def _runs_on(mask: str) -> bool:
    """Whether the corrector would take what follows for code."""
    return spans.mask(spans.inert(mask))[1] is not None


def _by_paragraph(
    mask: str, text: str, is_last: bool, corrector: Corrector, memo: Memo
) -> Lattice | None:
    """A slow corrector is given no more than the paragraph that changed."""
    if not is_last and _runs_on(mask):
        return None

    def paragraph(start: int, end: int) -> Lattice | None:
        return memo(_paragraph, mask[start:end], end == len(mask), corrector)

    ends = _line_ends(mask, [place.end() for place in PARAGRAPH_END.finditer(text)])
    return _joined(list(parts(ends, paragraph)))


def _paragraph(mask: str, is_last: bool, corrector: Corrector) -> Lattice | None:
    return None if not is_last and _runs_on(mask) else lattice_of(corrector, mask)


def _strict(mask: str, text: str, corrector: Corrector) -> list[tuple[str, Finding]]:
    lead = len(text) - len(mask)
    found = strict_findings(corrector, text, " " * lead + mask)
    return [(rule, _moved(finding, -lead)) for rule, finding in found]


def _moved(finding: Finding, by: int) -> Finding:
    return Finding(finding.start + by, finding.end + by, *finding[2:])


def _joined(lattices: Sequence[tuple[int, Lattice]]) -> Lattice:
    """One lattice from those of parts, with copies of their places."""
    places = []
    for start, lattice in lattices:
        for old in lattice.places:
            place = Place(*_PLACE(old))
            place.start, place.end = old.start + start, old.end + start
            place.readings = [Reading(*_READING(reading)) for reading in old.readings]
            places.append(place)
    counts = zip(Census(), *(lattice.census for _, lattice in lattices), strict=True)
    return Lattice(places, Census._make(map(sum, counts)))
