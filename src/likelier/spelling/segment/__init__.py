"""Adds missing spaces and removes stray ones: the segmenter's weights, and a text's way to it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from math import log, log1p
from typing import NamedTuple

from likelier.prose import streams
from likelier.spelling.kernel.search import Search
from likelier.spelling.kernel.segmenter import Segmenter, Trail
from likelier.spelling.segment.typography import SUFFIXES, gap_odds, kept_whole, kinds_of


class Costs(NamedTuple):
    """The prior of a token, in nats."""

    prior: float = 0.85  # power on P(word)
    context: float = 0.8  # power on its lift after the two words before
    seen: float = 2.0  # a word that the model has seen and does not know
    fragment: float = 2.25  # such a word, or a new one as typed, if it is short
    letter: float = 0.5  # a lone letter that is no common word; two cost half
    cut_letter: float = 4.0  # the same, if the spaces round it were not typed
    whole: float = -1.0  # a longer word, not of the commonest, that was typed whole
    personal: float = 11.0  # the whole cost of a personal word
    clitic: float = 2.0  # an ending that any word can take
    suffix: float = 2.0  # an ending of a number
    contraction: float = 3.0  # a known word that lacks its apostrophe
    apostrophe: float = 4.0  # one that belongs to no known word

    lowered: float = 4.0  # a name without its capital
    stray_capital: float = 2.25  # a capital on a common word in mid-sentence
    acronym: float = 0.75  # a name in capitals
    shouted: float = 5.0  # a common word in capitals
    mixed: float = 3.0  # a capital inside a word

    novel: float = 3.75  # a new word in lower case
    novel_letters: float = 0.9  # power on the probability of its letters
    name: float = -2.0  # a new word with a capital
    name_letters: float = 0.75  # power on the probability of its letters
    upper: float = 1.0  # a new word in capitals
    upper_letter: float = 2.8  # each of its letters
    long_letter: float = 0.5  # each letter of a new word beyond the sixth
    joined: float = 1.5  # each space that making a new word removes
    tagged: float = 1.5  # each letter beyond the seventh, of a word in a hashtag that is not known

    typed: float = -2.0  # a new word that was typed whole, on top of the corrector's cost
    listed: float = -2.5  # its being a listed typo
    compound: float = 6.0  # its being two words, on top of their costs
    camel: float = 10.75  # its having a capital inside, in the place of the corrector's cost
    camel_letter: float = 1.25  # each letter of such a word

    verbatim: float = 4.0  # a run of letters in code or in another language
    verbatim_letter: float = 2.7  # each of its letters
    verbatim_mark: float = 1.0  # each mark there
    random_letter: float = 3.6  # each letter instead, in a line with no space: one of 36

    usual_share: float = 0.1  # of characters that are in any one state of damage
    usual_cells: float = 20.0  # the weight of that, as a number of such characters


class State(NamedTuple):
    """A kind of damage. Changing state costs one's `leaving` and the other's `entering`."""

    lost: float  # the share of spaces that are missing
    stray: float  # the share of other gaps that have one
    opening: float  # the cost of a line starting in it
    entering: float
    leaving: float  # for a damaged state


COSTS = Costs()
# What a dictionary accepts is held whole, so any other unknown word is the more doubtful.
WITH_DICTIONARY = COSTS._replace(typed=3.0, seen=4.0, compound=9.0)
UNDAMAGED = 1e-6
# The kernel counts on there being seven, and on the first and the last two.
STATES = {
    "clean": State(UNDAMAGED, UNDAMAGED / 10, 0, 3.75, 5),
    "lossy": State(0.04, 1e-4, 4, 5, 2),
    "cracked": State(0.004, 0.01, 1.25, 2, 2),
    "jumbled": State(0.3, 0.08, 5, 3.5, 2),
    "shattered": State(0.01, 0.4, 5, 2, 2),
    "solid": State(0.99, 1e-5, 4, 4, 2),
    "verbatim": State(UNDAMAGED, UNDAMAGED / 10, 2, 3, 3),
}


def segmenter(
    search: Search,
    language: str,
    costs: Costs | None = None,
    states: Mapping[str, State] = STATES,
    is_word: Callable[[str], bool] | None = None,
) -> Callable[[Iterable[str]], Iterator[str]]:
    """`Corrector.segment_stream` for a search's model and personal words.

    What a dictionary says `is_word` is never split.
    """
    costs = costs or (WITH_DICTIONARY if is_word else COSTS)
    damage = [_damage(state, states.values()) for state in states.values()]
    gaps, suffixes = gap_odds(language), SUFFIXES.get(language, ())
    return partial(_segmented, Segmenter(search, costs._asdict(), damage, gaps, suffixes), is_word)


def _damage(state: State, states: Iterable[State]) -> dict[str, float | list[float]]:
    return {
        "lost": -log(state.lost),
        "kept": -log1p(-state.lost),
        "stray": -log(state.stray),
        "tight": -log1p(-state.stray),
        "opening": state.opening,
        "changes": [
            0 if new is state else new.entering + state.leaving * (new.lost > UNDAMAGED)
            for new in states
        ],
    }


def _segmented(
    segmenter: Segmenter, is_word: Callable[[str], bool] | None, chunks: Iterable[str]
) -> Iterator[str]:
    trail, text, kinds = Trail(), "", ""
    for piece, mask in streams.pieces(chunks, sever=False):
        more = kinds_of(piece, mask)
        text, kinds = text + piece, kinds + (kept_whole(more, piece, is_word) if is_word else more)
        mended, done = segmenter.segment(text, kinds, trail, False)
        text, kinds = text[done:], kinds[done:]
        yield mended
    yield segmenter.segment(text, kinds, trail, True)[0]
