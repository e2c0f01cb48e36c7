"""Asks the network how well spans of Chinese fit their sentence, as typed and as corrected."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from likelier.spelling.engines.neural.characters import characters
from likelier.spelling.engines.neural.rows import Question, blank, slots
from likelier.spelling.engines.neural.slips import Slip

if TYPE_CHECKING:
    from likelier.spelling.engines.neural.network import Network

REACH = 6  # tokens that the network sees on each side
APART = 2  # characters between spans that are masked in one pass
WORST_FIT = -14.0  # a log probability; a name's characters get no more than this either

Group = list[Slip]  # of one span, with corrections of one length


class Fits(NamedTuple):
    """Mean log probabilities of masked characters. Each kind of slip has its own pair."""

    character: float = 0
    typed_character: float = 0
    homophone: float = 0
    typed_homophone: float = 0
    resized: float = 0  # where a character is doubled or missing
    typed_resized: float = 0


def fits_of(network: "Network", lines: Sequence[tuple[str, list[Group]]]) -> dict[Slip, Fits]:
    """Those of each slip in the groups of some lines."""
    passes = [asked for text, groups in lines if groups for asked in _passes(network, text, groups)]
    answers = network.read([question for _, questions in passes for question in questions], REACH)
    rows = ([max(fit, WORST_FIT) for fit in row] for row in chain(*answers))
    found: dict[Slip, Fits] = {}
    for group in chain(*(groups for groups, _ in passes)):
        size = group[0].end - group[0].start
        if _is_resized(group):
            typed = fmean(chain(*islice(rows, 2)))
            found |= {slip: Fits(resized=next(rows)[0], typed_resized=typed) for slip in group}
        else:
            typed, *fits = map(fmean, zip(*islice(rows, size), strict=True))
            for slip, fit in zip(group, fits, strict=True):
                found[slip] = Fits(0, 0, fit, typed) if size > 1 else Fits(fit, typed)
    return found


def _is_resized(group: Group) -> bool:
    return len(group[0].meant) != group[0].end - group[0].start


def _passes(
    network: "Network", text: str, groups: list[Group]
) -> Iterator[tuple[list[Group], list[Question]]]:
    # The network takes a line's last character for its full stop, unless it has one.
    text += "。" * (text.rstrip()[-1:] in characters())
    passes: list[list[Group]] = []
    for group in sorted(groups, key=lambda group: group[0].start):
        if _is_resized(group):
            yield [group], _resized(network, text, group)
        elif free := next((p for p in passes if group[0].start - p[-1][0].end >= APART), None):
            free.append(group)
        else:
            passes.append([group])
    spans = [(at, at + 1, c) for at, c in enumerate(text) if passes and c in characters()]
    found = slots(network.spell, text, spans)
    positions = {span[0]: slot.start for span, slot in zip(spans, found, strict=True)}
    for masked in passes:
        row, wanted = list(found[0].row), []
        for group in masked:
            start, end = group[0].start, group[0].end
            columns = zip(text[start:end], *(slip.meant for slip in group), strict=True)
            for at, column in enumerate(columns, start):
                row[positions[at]] = network.mask
                wanted.append((positions[at], [network.spell(c)[0] for c in column]))
        yield masked, [Question(tuple(row), wanted)]


def _resized(network: "Network", text: str, group: Group) -> list[Question]:
    """For the two characters at the slip as typed, and for that which is kept or written."""
    start, end, meant = group[0].start, group[0].end, group[0].meant
    same = (n for n in range(len(meant)) if text[start:end][n : n + 1] != meant[n])
    at = start + next(same, 0)
    first = min(max(at - 1, start), end - 2)  # at the edge of a word, the two are those inside it
    spots = [(text, first), (text, first + 1)]
    spots += [(text[:start] + slip.meant + text[end:], at) for slip in group]
    return [blank(network, line, spot, spot + 1, line[spot], REACH) for line, spot in spots]
