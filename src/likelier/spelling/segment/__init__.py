"""Adds missing spaces and removes stray ones, by feeding text to the kernel's segmenter."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from math import log, log1p

from likelier.prose import streams
from likelier.spelling.kernel.search import Search
from likelier.spelling.kernel.segmenter import Segmenter, Trail
from likelier.spelling.model.weights import StateWeights, Weights
from likelier.spelling.segment.typography import SUFFIXES, gap_odds, kinds_of

Hold = Callable[[str, str], str]  # from a text's kinds and the text, to kinds that keep words whole


def segmenter(
    search: Search, language: str, weights: Weights, hold: Hold | None = None
) -> Callable[[Iterable[str]], Iterator[str]]:
    """`Corrector.segment_stream` for a search's model and personal words.

    With a dictionary, `hold` is its `kept_whole`.
    """
    costs, states = weights.segmenter._asdict(), weights.states()
    damage = [_state_costs(state, states) for state in states]
    gaps, suffixes = gap_odds(language), SUFFIXES.get(language, ())
    return partial(_segmented, Segmenter(search, costs, damage, gaps, suffixes), hold)


def _state_costs(state: StateWeights, states: list[StateWeights]) -> dict[str, float | list[float]]:
    clean = states[0]
    return {
        "lost": -log(state.lost),
        "kept": -log1p(-state.lost),
        "stray": -log(state.stray),
        "tight": -log1p(-state.stray),
        "opening": state.opening,
        "changes": [
            0 if new is state else new.entering + state.leaving * (new.lost > clean.lost)
            for new in states
        ],
    }


def _segmented(segmenter: Segmenter, hold: Hold | None, chunks: Iterable[str]) -> Iterator[str]:
    trail, text, kinds = Trail(), "", ""
    for piece, mask in streams.pieces(chunks, sever=False):
        more = kinds_of(piece, mask)
        text, kinds = text + piece, kinds + (hold(more, piece) if hold else more)
        mended, done = segmenter.segment(text, kinds, trail, False)
        text, kinds = text[done:], kinds[done:]
        yield mended
    yield segmenter.segment(text, kinds, trail, True)[0]
