"""The scalars that join a model's parts, in groups. Costs are in nats: -log of a probability.

Each model stores its own. The defaults are English's, which benchmarks/tune.py fits.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

LARGEST = 1000  # nats: exp(-LARGEST) is 0, so nothing larger can mean more
SMALLEST_DIVISOR = 0.01
DIVISORS = ("prior", "sound_scale", "blend", "temperature")


class PriorWeights(NamedTuple):
    """P(word), and what context adds."""

    prior: float = 0.85  # power on P(word): rare words are misspelled more often than common ones
    context: float = 0.95  # power on P(word | the two before) / P(word)
    unigram: float = 0.01  # share of the probability that ignores context
    classes: float = 1.025  # power on the lift between two words' classes
    lowered_name: float = 1.75  # cost of a name typed without its capital
    stray_capital: float = 3.0  # cost of a capital on a common word in mid-sentence


class ChannelWeights(NamedTuple):
    """P(typed | word), given that the word is misspelled."""

    edit_scale: float = 0.825  # power on the likelihood by letters
    edit_base: float = -0.4  # cost added to that by letters
    sound_scale: float = 0.725  # power on the likelihood by sounds
    sound_base: float = -1.2  # cost added to that by sounds
    blend: float = 0.6  # how far a cheaper cost by sounds pulls down the cost by letters
    further_edit: float = 0.6  # cost of a second edit, and again of a third
    length: float = 0.6  # power on 1 / length: a short word has fewer ways to go wrong
    floor_one: float = 1.0  # the least that one edit costs
    floor_two: float = 4.0  # the least that two edits cost
    floor_far: float = 6.0  # the least that three edits cost
    floor_step: float = 2.4  # the least that each edit past the third adds
    floor_distant: float = 2.0  # the least that differing consonants add
    floor_letter: float = 1.2  # the least that a typed letter adds if the word lacks it
    joined: float = 5.0  # cost of a missing space
    coinage: float = 3.0  # power on the rarity of the commoner of two joined words
    listed: float = 0.45  # power on the likelihood of a typo that the training pairs list


class NoveltyWeights(NamedTuple):
    """P(a word that the model does not know)."""

    listed_doubt: float = 3.0  # cost of its being a listed typo
    letter_cap: float = 4.25  # the most that one letter costs: jargon obeys no spelling rules
    name_scale: float = 0.8  # power on the probability of a capitalised word's letters
    letter_scale: float = 0.75  # power on the probability of a lower-case word's letters
    novel: float = 3.2  # cost of a new word in lower case
    novel_opening: float = 1.0  # cost of a new word whose capital opens a sentence
    novel_name: float = -3.2  # cost of a new word with a capital in mid-sentence
    novel_upper: float = -3.0  # cost of a new word in capitals
    formed: float = 2.75  # cost of making a word from a known stem and an affix
    stem: float = 0.45  # power on a stem's probability
    attested: float = 0.7  # cost of a word that training saw, but too rarely to know it


class LoneWeights(NamedTuple):
    """A word that is asked about on its own, which suggests that it is wrong."""

    alone: float = 5.0  # cost of an unknown lower-case word being right
    alone_name: float = 2.0  # cost of an unknown capitalised word being right
    mistaken: float = 3.0  # cost of a known word being a typo
    tolerance: float = 1.0  # what a typo's slips may cost, for each letter and three more
    intolerance: float = 2.0  # how much each nat past the tolerance favours the word as typed
    temperature: float = 1.2  # divides every cost behind a suggestion's probability


class TextWeights(NamedTuple):
    """An unknown word in running text being a typo."""

    threshold: float = 0.5  # the probability of being wrong at which a word enters the lattice
    typo: float = 3.3  # cost of a word being misspelled at all
    far_fetched: float = 0.375  # power on the likelihood of the likeliest slip
    renamed: float = 4.5  # cost of one name becoming another
    brevity: float = 0.8  # cost of each letter under five
    reach: float = 4.0  # how far behind the word as typed a reading may start
    beam: float = 7.0  # how far behind the best reading another may start


class RivalWeights(NamedTuple):
    """A known word in running text being typed for a rival."""

    real_apostrophe: float = 4.7  # cost of a rival that has an apostrophe
    real_mix_up: float = 4.45  # cost of a rival that writers are known to confuse with it
    real_homophone: float = 6.95  # cost of a rival that sounds the same
    real_slip: float = 3.25  # cost of a rival that is a slip away, before the slip's own
    real_scale: float = 1.613  # power on the likelihood of a slip between known words
    least_homophone: float = 7.5  # the least that a homophone starts behind the word
    least_mix_up: float = 4.4  # the least that a known mix-up starts behind the word
    least_slip: float = 5.0  # the least that a slip starts behind the word
    real_reach: float = 3.0  # how far behind a rival may be before the last word of context
    good_fit: float = 1000.0  # a word whose lifts multiply to more than this is not challenged
    best_fit: float = 14.0  # the most that context is expected to give a rival


class ForeignWeights(NamedTuple):
    """A stretch of text being in another language."""

    foreign_start: float = 5.0  # cost of a line starting in another language
    foreign_switch: float = 7.0  # cost of the language changing between two words
    foreign_novel: float = 2.5  # the evidence for another language in an unknown word
    foreign_slip: float = 0.3  # power on the probability that an unknown word is no typo
    foreign_rare: float = 14.0  # cost, in other languages, of a word on none of their lists
    foreign_most: float = 5.0  # the most evidence that one word gives either way


class Weights(NamedTuple):
    """All the groups. No two share a name, so `flat` and `changed` need only the weights' own."""

    prior: PriorWeights = PriorWeights()
    channel: ChannelWeights = ChannelWeights()
    novelty: NoveltyWeights = NoveltyWeights()
    lone: LoneWeights = LoneWeights()
    text: TextWeights = TextWeights()
    rivals: RivalWeights = RivalWeights()
    foreign: ForeignWeights = ForeignWeights()

    @classmethod
    def from_json(cls, groups: Mapping[str, Mapping[str, Any]]) -> Self:
        """The inverse of `as_json`. Raises KeyError, TypeError or ValueError for anything else."""
        weights = cls(*(type(kind)(**groups[name]) for name, kind in cls._field_defaults.items()))
        for name, value in weights.flat().items():
            if not (SMALLEST_DIVISOR if name in DIVISORS else -LARGEST) <= value <= LARGEST:
                raise ValueError(f"the weight {name!r} is out of range")
        return weights

    def as_json(self) -> dict[str, dict[str, float]]:
        return {name: group._asdict() for name, group in self._asdict().items()}

    def flat(self) -> dict[str, float]:
        return {name: value for group in self for name, value in group._asdict().items()}

    def changed(self, **changes: float) -> Self:
        values = self.flat()
        if unknown := changes.keys() - values.keys():
            raise KeyError(unknown.pop())
        values |= changes
        groups = self.as_json().items()
        return self.from_json(
            {key: {name: values[name] for name in group} for key, group in groups}
        )


# A model trained from scratch lacks far more words than the bundled one, and knows no jargon.
# These were fitted on German, Russian and English corpora of 100 to 16,000 paragraphs.
FROM_SCRATCH = Weights().changed(
    letter_cap=12.0,
    letter_scale=0.85,
    name_scale=0.9,
    novel=0.0,
    novel_opening=-1.0,
    novel_name=-2.0,
    formed=2.5,
    attested=0.0,
    renamed=0.5,
    brevity=0.0,
    real_slip=7.0,
)
