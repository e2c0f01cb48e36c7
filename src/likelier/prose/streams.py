"""Cuts a stream of text into bounded pieces, where the meaning of its markup cannot change."""

from collections.abc import Iterable, Iterator

from likelier.prose.masks import OBJECT
from likelier.prose.spans import LOOKAHEAD, mask, switched
from likelier.runtime.regex import lazy_regex

PIECE = 1 << 16  # characters decoded together; only a longer line is ever cut
MARGIN = LOOKAHEAD + 8  # characters that a cut looks ahead: a span and its opener
BEHIND = 2  # and that a rule looks back
_RUN = lazy_regex(r"\A\S*")


def pieces(chunks: Iterable[str], sever: bool = True) -> Iterator[tuple[str, str]]:
    """A text in bounded pieces, each with its mask. Where the chunks were cut makes no difference.

    A line that fits in a piece is given as soon as it is complete. With `sever`, a run that a cut
    splits is masked.
    """
    severed = off = False
    for piece, masked, gapless in _cut_up(chunks):
        masked, off = switched(piece, masked, off)
        # Half a piece without a space is data, and the word that a cut split must not be fixed.
        if severed:
            masked = _RUN.sub(lambda run: OBJECT * len(run[0]), masked, count=1)
        if severed := gapless and sever:
            kept = len(masked) - len(_RUN.findall(masked[::-1])[0])
            masked = masked[:kept].ljust(len(masked), OBJECT)
        yield piece, masked


def _cut_up(chunks: Iterable[str]) -> Iterator[tuple[str, str, bool]]:
    """Each piece, its mask, and whether it had to end where there was no gap."""
    buffer, at, closer = "", 0, None
    for chunk in chunks:
        buffer += chunk
        while "\n" in chunk or len(buffer) - at >= PIECE + MARGIN:
            start = min(at, BEHIND)
            if end := buffer.rfind("\n", at, at + PIECE) + 1:
                text, length = buffer[at - start : end], end - at
            elif len(buffer) - at >= PIECE + MARGIN:
                text = buffer[at - start : at + PIECE + MARGIN]
                length = _last_gap(mask(text, closer, start, start + PIECE)[0])
            else:
                break
            masked, closer = mask(text, closer, start, start + (length or PIECE))
            yield buffer[at : at + len(masked)], masked, not length
            at += len(masked)
        if at > BEHIND:
            buffer, at = buffer[at - BEHIND :], BEHIND
    if at < len(buffer):
        yield buffer[at:], mask(buffer, closer, at)[0], False


def _last_gap(masked: str) -> int:
    """Where a long line's piece should end: between sentences, or else words, or else 0."""
    for gap in (". ", "\r", " ", "\t"):
        if (at := masked.rfind(gap, PIECE // 2, PIECE)) > 0:
            return at + len(gap)
    return 0
