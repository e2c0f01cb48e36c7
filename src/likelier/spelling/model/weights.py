"""The scalars that join a model's parts, in groups. Costs are in nats: -log of a probability.

Each model stores its own. The defaults are English's, which benchmarks/tune.py fits.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

LARGEST = 1000  # nats: exp(-LARGEST) is 0, so nothing larger can mean more
SMALLEST_DIVISOR = 0.01
DIVISORS = ("prior", "sound_scale", "blend", "temperature")
KERNEL_GROUPS = 7
DICTIONARY_GROUPS = ("typed", "meant", "slip")  # a model without a dictionary need not store these


class PriorWeights(NamedTuple):
    """P(word), and what context adds."""

    prior: float = 0.85  # power on P(word): rare words are misspelled more often than common ones
    context: float = 0.95  # power on P(word | the two before) / P(word)
    unigram: float = 0.01  # share of the probability that ignores context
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
    misplaced: float = 6.0  # cost of a stray space, or of one that is a letter off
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
    guess: float = 1.0  # what each edit past the second saves, if the word is a speller's guess
    guess_rarity: float = 0.2  # how much of that a word loses, for the cost of its prior
    wild: float = 1.8  # cost of a word too far off to be found, for each letter and three more
    temperature: float = 1.35  # divides every cost behind a suggestion's probability


class TextWeights(NamedTuple):
    """An unknown word in running text being a typo."""

    threshold: float = 0.02  # the probability of being wrong at which a word enters the lattice
    typo: float = 3.3  # cost of a word being misspelled at all
    far_fetched: float = 0.375  # power on the likelihood of the likeliest slip
    renamed: float = 6.0  # cost of one name becoming another
    brevity: float = 0.8  # cost of each letter under five
    reach: float = 6.0  # how far behind the word as typed a reading may start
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
    real_reach: float = 5.0  # how far behind a rival may be before the last word of context
    good_fit: float = 1000.0  # a word whose lifts multiply to more than this is not challenged
    best_fit: float = 11.0  # the most that context is expected to give a rival


class ForeignWeights(NamedTuple):
    """A stretch of text being in another language."""

    foreign_start: float = 5.0  # cost of a line starting in another language
    foreign_switch: float = 7.0  # cost of the language changing between two words
    foreign_novel: float = 2.5  # the evidence for another language in an unknown word
    foreign_slip: float = 0.3  # power on the probability that an unknown word is no typo
    foreign_rare: float = 14.0  # cost, in other languages, of a word on none of their lists
    foreign_most: float = 5.0  # the most evidence that one word gives either way


class RateWeights(NamedTuple):
    """The log odds of an error, by the style of the text. Each but the first scales a `Style`."""

    base: float
    typo_rate: float
    novelty_rate: float
    informality: float
    rarity: float
    fluency: float
    codes: float


class UnknownWeights(NamedTuple):
    """Rescoring an unknown word. Each adds to a log score, so 0 leaves the decoder's own."""

    typed_prior: float = -0.34  # further power on its prior
    typed_context: float = -0.58  # further power on its context
    letters: float = -3.08  # power on its length
    unseen: float = -1.21  # if no source has it
    term: float = 2.56  # if it is a term
    spoken_term: float = -1.32  # for the text's informality, if it is a term
    length: float = -0.48  # power on the number of words in its passage
    listed_short: float = -1.23  # on a correction, for each letter under six of a listed typo
    bound: float = 1.84  # if it touches a hyphen or a slash
    echo: float = 2.56  # if it comes again nearby
    sentences: float = 3.13  # power on the number of sentences that have it
    names: float = 1.73  # power on the number of names in code that hold it
    listed_uses: float = 0.29  # power on both of those numbers instead, for a listed typo
    context: float = -0.27  # further power on a correction's context
    cache: float = 0.82  # power on how much commoner a correction is in the document
    spoken_slip: float = -0.3  # further power on a correction's likelihood, for the informality
    far: float = -2.27  # if a correction is more than one slip away
    first_letter: float = -2.4  # if a correction changes the first letter
    last_letter: float = -0.82  # if a correction changes the last letter


class KnownWeights(NamedTuple):
    """Rescoring a known word. Each adds to a log score, so 0 leaves the decoder's own."""

    typed_context: float = -0.28  # further power on its context
    name: float = 2.55  # for the share of its uses that have a capital
    prior: float = -0.13  # further power on a rival's prior
    cache: float = 0.83  # power on how much commoner any reading is in the document
    mix_up: float = 1.34  # if a rival is a known mix-up
    mix_up_context: float = 0.05  # further power on a known mix-up's context
    likelihood: float = -0.44  # further power on any other rival's likelihood
    context: float = -0.27  # further power on any other rival's context
    content: float = -0.63  # if a rival is neither a known mix-up nor a small word
    apostrophe: float = 1.51  # if a rival only adds an apostrophe
    spoken_apostrophe: float = 1.52  # then, for the text's informality


class TypedWeights(NamedTuple):
    """The log prior of a string that a dictionary refuses, if it is meant as it stands."""

    base: float = -10.02
    letters: float = -0.24  # for the cost of its letters
    length: float = -0.07  # for each letter
    short: float = 0.39  # for each letter under six
    seen: float = 0.36  # if the frequency list has it
    frequency: float = 0.8  # power on its frequency there
    foreign: float = -1.04  # if another language's list has it
    foreign_frequency: float = -0.07  # power on its frequency there
    formed: float = 0.11  # power on the probability of forming it from known parts
    compound: float = 1.76  # if it is two known words of five letters or more
    prefixed: float = 0.81  # if it is a short known word and a long one
    opening: float = 0.08  # if it has a capital that opens a sentence
    capital: float = 0.84  # if it has a capital in mid-sentence
    beside_name: float = 0.76  # if a word next to it has a capital too
    name_letters: float = 0.12  # further, for the cost of its letters, if it has a capital
    name_length: float = -0.24  # further, for each letter, if it has a capital
    name_foreign: float = 1.54  # further, if it has a capital and another language's list has it


class MeantWeights(NamedTuple):
    """The log prior of a word that a dictionary accepts."""

    frequency: float = 0.72  # power on its frequency
    refused: float = -3.32  # if the dictionary lacks it, but the frequency list has it
    unlisted: float = -1.42  # if no list has it
    oddness: float = -0.23  # then, for what its letters cost beyond those of the typo
    formed: float = 0.16  # and a power on the probability of forming it from known parts
    lowered: float = -0.95  # if it needs a capital that the typo lacks
    raised: float = -0.92  # if the typo has a capital in mid-sentence that it does not need
    renamed: float = -0.68  # if it is a name, and the typo has a capital


class SlipWeights(NamedTuple):
    """The log likelihood of a typo, given a word that a dictionary accepts."""

    letters: float = -0.38  # for the cost of the edits
    second: float = -0.74  # if there are two or more
    marks: float = 0.46  # if the two differ only in accents
    same_letters: float = 0.47  # if they differ only in the order and doubling of letters
    anagram: float = 0.26  # if they differ only in the order
    strange: float = -0.7  # for each letter of the typo that the word lacks
    consonants: float = 0.57  # if they have the same consonants
    first: float = -1.29  # if the first letter differs
    last: float = -0.79  # if the last letter differs
    shorter: float = 0.3  # if the word is the shorter
    space: float = -0.32  # if it is two words
    density: float = -0.7  # for the cost of the edits over the word's length
    rewrite: float = 1.06  # if the dictionary's REP or MAP makes the word of the typo
    unmarking: float = -1.47  # for each accented letter of the typo that the word lacks


class Weights(NamedTuple):
    """All the groups. The kernel's come first, and no two of those share a name."""

    prior: PriorWeights = PriorWeights()
    channel: ChannelWeights = ChannelWeights()
    novelty: NoveltyWeights = NoveltyWeights()
    lone: LoneWeights = LoneWeights()
    text: TextWeights = TextWeights()
    rivals: RivalWeights = RivalWeights()
    foreign: ForeignWeights = ForeignWeights()
    unknown_rate: RateWeights = RateWeights(-0.72, 1.38, -0.5, 0, -0.71, 0.49, -0.47)
    unknown: UnknownWeights = UnknownWeights()
    known_rate: RateWeights = RateWeights(-1.62, 0.35, 0.38, 2.31, -1.54, 0.59, -1.35)
    known: KnownWeights = KnownWeights()
    typed: TypedWeights = TypedWeights()
    meant: MeantWeights = MeantWeights()
    slip: SlipWeights = SlipWeights()

    @classmethod
    def from_json(cls, groups: Mapping[str, Mapping[str, Any]]) -> Self:
        """The inverse of `as_json`. Raises KeyError, TypeError or ValueError for anything else."""
        groups = {**{name: {} for name in DICTIONARY_GROUPS}, **groups}
        weights = cls(*(type(kind)(**groups[name]) for name, kind in cls._field_defaults.items()))
        in_range = all(abs(value) <= LARGEST for group in weights for value in group)
        if not in_range or min(map(weights.flat().__getitem__, DIVISORS)) < SMALLEST_DIVISOR:
            raise ValueError("a weight is out of range")
        return weights

    def as_json(self) -> dict[str, dict[str, float]]:
        return {name: group._asdict() for name, group in self._asdict().items()}

    def flat(self) -> dict[str, float]:
        """The kernel's weights."""
        groups = list(self.as_json().values())[:KERNEL_GROUPS]
        return {name: value for group in groups for name, value in group.items()}

    def changed(self, **changes: float) -> Self:
        """With other values for some of the kernel's weights."""
        groups = self.as_json()
        for name, value in changes.items():
            next(group for group in groups.values() if name in group)[name] = value
        return self.from_json(groups)


def _zeros(group: type[Any]) -> list[float]:
    return [0.0] * len(group._fields)


# A model trained from scratch lacks far more words than the bundled one, and knows no jargon.
# These were fitted on German, Russian and English corpora of 100 to 16,000 paragraphs.
# Their rescoring trusts the decoder, and a word's recurrence.
FROM_SCRATCH = Weights(
    unknown_rate=RateWeights(*_zeros(RateWeights)),
    unknown=UnknownWeights(*_zeros(UnknownWeights))._replace(sentences=3.0, names=1.5),
    known_rate=RateWeights(*_zeros(RateWeights)),
    known=KnownWeights(*_zeros(KnownWeights)),
).changed(
    threshold=0.2,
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
    guess=0.0,
    wild=LARGEST,
    temperature=1.2,
)

# A model from a dictionary scores its own readings, so the kernel's weights only shortlist them,
# and every unknown word enters the lattice. What a document shows counts as it does in English.
FROM_DICTIONARY = FROM_SCRATCH._replace(
    unknown_rate=FROM_SCRATCH.unknown_rate._replace(typo_rate=1.0, novelty_rate=-0.5),
    unknown=FROM_SCRATCH.unknown._replace(bound=1.0, echo=2.5, cache=0.8),
).changed(
    threshold=0.0,
    temperature=1.0,
    prior=0.7,
    edit_scale=0.65,
    further_edit=0.3,
    floor_two=3.0,
    floor_far=4.5,
    floor_step=1.3,
    floor_distant=1.0,
    floor_letter=0.5,
    lowered_name=1.0,
    misplaced=1.0,  # the dictionary must refuse one of the two words as well
)
