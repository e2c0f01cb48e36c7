"""The scalars that join a model's parts, in groups. Costs are in nats: -log of a probability.

weights.txt has their values. A saved model stores its own. A group that weighs features also
serves as the type of those features.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from likelier.spelling.model.weight_files import CURRENT, read_sets

LARGEST = 1000  # nats: exp(-LARGEST) is 0, so nothing larger can mean more
SMALLEST_DIVISOR = 0.01
DIVISORS = ("prior", "sound_scale", "blend", "temperature")
KERNEL_GROUPS = 7


class PriorWeights(NamedTuple):
    """P(word), and what context adds."""

    prior: float  # power on P(word): rare words are misspelled more often than common ones
    context: float  # power on P(word | the two before) / P(word)
    unigram: float  # share of the probability that ignores context
    lowered_name: float  # cost of a name typed without its capital
    stray_capital: float  # cost of a capital on a common word in mid-sentence


class ChannelWeights(NamedTuple):
    """P(typed | word), given that the word is misspelled."""

    edit_scale: float  # power on the likelihood by letters
    edit_base: float  # cost added to that by letters
    sound_scale: float  # power on the likelihood by sounds
    sound_base: float  # cost added to that by sounds
    blend: float  # how far a cheaper cost by sounds pulls down the cost by letters
    further_edit: float  # cost of a second edit, and again of a third
    length: float  # power on 1 / length: a short word has fewer ways to go wrong
    floor_one: float  # the least that one edit costs
    floor_two: float  # the least that two edits cost
    floor_far: float  # the least that three edits cost
    floor_step: float  # the least that each edit past the third adds
    floor_distant: float  # the least that differing consonants add
    floor_letter: float  # the least that a typed letter adds if the word lacks it
    joined: float  # cost of a missing space
    misplaced: float  # cost of a stray space, or of one that is a letter off
    split: float  # how much less one costs in a word that the language lists as a compound
    coinage: float  # power on the rarity of the commoner of two joined words
    listed: float  # power on the likelihood of a typo that the training pairs list


class NoveltyWeights(NamedTuple):
    """P(a word that the model does not know)."""

    listed_doubt: float  # cost of its being a listed typo
    letter_cap: float  # the most that one letter costs: jargon obeys no spelling rules
    name_scale: float  # power on the probability of a capitalised word's letters
    letter_scale: float  # power on the probability of a lower-case word's letters
    novel: float  # cost of a new word in lower case
    novel_opening: float  # cost of a new word whose capital opens a sentence
    novel_name: float  # cost of a new word with a capital in mid-sentence
    novel_upper: float  # cost of a new word in capitals
    formed: float  # cost of making a word from a known stem and an affix
    stem: float  # power on a stem's probability
    attested: float  # cost of a word that training saw, but too rarely to know it


class LoneWeights(NamedTuple):
    """A word that is asked about on its own, which suggests that it is wrong."""

    alone: float  # cost of an unknown lower-case word being right
    alone_name: float  # cost of an unknown capitalised word being right
    mistaken: float  # cost of a known word being a typo
    tolerance: float  # what a typo's slips may cost, for each letter and three more
    intolerance: float  # how much each nat past the tolerance favours the word as typed
    guess: float  # what each edit past the second saves, if the word is a speller's guess
    guess_rarity: float  # how much of that a word loses, for the cost of its prior
    wild: float  # cost of a word too far off to be found, for each letter and three more
    temperature: float  # divides every cost behind a suggestion's probability


class TextWeights(NamedTuple):
    """An unknown word in running text being a typo."""

    threshold: float  # the probability of being wrong at which a word enters the lattice
    typo: float  # cost of a word being misspelled at all
    far_fetched: float  # power on the likelihood of the likeliest slip
    renamed: float  # cost of one name becoming another
    brevity: float  # cost of each letter under five
    reach: float  # how far behind the word as typed a reading may start
    beam: float  # how far behind the best reading another may start


class RivalWeights(NamedTuple):
    """A known word in running text being typed for a rival."""

    real_apostrophe: float  # cost of a rival that has an apostrophe
    real_mix_up: float  # cost of a rival that writers are known to confuse with it
    real_homophone: float  # cost of a rival that sounds the same
    real_slip: float  # cost of a rival that is a slip away, before the slip's own
    real_scale: float  # power on the likelihood of a slip between known words
    least_homophone: float  # the least that a homophone starts behind the word
    least_mix_up: float  # the least that a known mix-up starts behind the word
    least_slip: float  # the least that a slip starts behind the word
    real_reach: float  # how far behind a rival may be before the last word of context
    good_fit: float  # a word whose lifts multiply to more than this is not challenged
    best_fit: float  # the most that context is expected to give a rival


class NetworkWeights(NamedTuple):
    """When the context network is asked about a known word. It replaces the trigrams' rivals."""

    enabled: float  # 1 or 0
    good_fit: float  # a word whose trigram lifts multiply to more than this is not screened
    screen: float  # the log odds of a rival, by the screen, above which the network is asked
    screen_fit: float  # power on the trigram lifts, against those odds
    screen_noise: float  # how much lower the odds may be in a line that has an obvious typo
    reach: float  # how far behind the word a rival may be
    beam: float  # how far behind the best rival another may be


class ForeignWeights(NamedTuple):
    """A stretch of text being in another language."""

    foreign_start: float  # cost of a line starting in another language
    foreign_switch: float  # cost of the language changing between two words
    foreign_novel: float  # the evidence for another language in an unknown word
    foreign_slip: float  # power on the probability that an unknown word is no typo
    foreign_rare: float  # cost, in other languages, of a word on none of their lists
    foreign_most: float  # the most evidence that one word gives either way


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

    typed_prior: float  # further power on its prior
    typed_context: float  # further power on its context
    letters: float  # power on its length
    unseen: float  # if no source has it
    term: float  # if it is a term
    spoken_term: float  # for the text's informality, if it is a term
    length: float  # power on the number of words in its passage
    listed_short: float  # on a correction, for each letter under six of a listed typo
    bound: float  # if it touches a hyphen or a slash
    echo: float  # if it comes again nearby
    sentences: float  # power on the number of sentences that have it
    names: float  # power on the number of names in code that hold it
    listed_uses: float  # power on both of those numbers instead, for a listed typo
    context: float  # further power on a correction's context
    cache: float  # power on how much commoner a correction is in the document
    spoken_slip: float  # further power on a correction's likelihood, for the informality
    far: float  # if a correction is more than one slip away
    first_letter: float  # if a correction changes the first letter
    last_letter: float  # if a correction changes the last letter
    typed_network: float  # power on its lift by the network
    network: float  # power on a correction's lift by the network
    quoted: float  # if it is in quotation marks
    forms: float  # power on the document's uses of it with another ending
    alone: float  # for how little is known of its document, from 0 to 1
    inflected: float  # if it is a known word or a term with a regular ending
    other_stem: float  # then, if a correction changes more than that ending
    long_slip: float  # further power on a correction's likelihood, for the log length
    shorter: float  # if a correction has fewer letters, and the typo is not listed
    opening: float  # if it opens a sentence or a line
    before_code: float  # if code or a symbol comes next


class KnownWeights(NamedTuple):
    """Rescoring a known word. Each adds to a log score, so 0 leaves the decoder's own."""

    typed_context: float  # further power on its context
    name: float  # for the share of its uses that have a capital
    prior: float  # further power on a rival's prior
    cache: float  # power on how much commoner any reading is in the document
    mix_up: float  # if a rival is a known mix-up
    mix_up_context: float  # further power on a known mix-up's context
    likelihood: float  # further power on any other rival's likelihood
    context: float  # further power on any other rival's context
    content: float  # if a rival is neither a known mix-up nor a small word
    apostrophe: float  # if a rival only adds an apostrophe
    spoken_apostrophe: float  # then, for the text's informality
    typed_prior: float  # further power on its prior
    typed_trigrams: float  # power on its lift by the trigrams, where the network gave its context
    trigrams: float  # the same for a rival
    contest: float  # power on the odds that a neighbour is wrong instead
    quoted: float  # if it is in quotation marks
    length: float  # power on the number of words in its passage
    homophone: float  # if a rival is an error of this kind
    number: float  # likewise
    tense: float  # likewise
    derivation: float  # likewise
    saturation: float  # for each nat of a rival's lead past the knee
    unexpected: float  # for each nat of the network's surprise at a rival past the knee
    dropped: float  # if a rival is the longer
    first_letter: float  # if a rival has another
    letters: float  # on a rival, power on the length of the word as typed
    pair: float  # on the offsets of pairs.tsv; 1 or 0
    rare: float  # for each nat by which it is rarer than a rare word
    uncased: float  # further power on each context, in a line with no capital
    trimmed: float  # if a rival other than an ending is the shorter, and ends a clause
    truncated: float  # if a rival only adds letters at the end
    spoken_truncated: float  # then, for the text's informality


class PhraseWeights(NamedTuple):
    """Powers on how often a document has a reading with the words beside it."""

    typed_rarer: float  # the word as typed, with whichever neighbour it has less often
    typed_commoner: float  # with the other
    typed_triple: float  # with both
    rarer: float  # the same three for a correction
    commoner: float
    triple: float


class DialectWeights(NamedTuple):
    """Odd spellings in quoted speech being meant."""

    odds: float  # for each that is meant, against one slip; 0 spares none
    words: float  # outside quotation marks, that are taken to hold one more slip
    deviations: float  # standard ones, by which slips may exceed their expected number


class TypedWeights(NamedTuple):
    """The log prior of a string that a dictionary refuses, if it is meant as it stands."""

    base: float
    letters: float  # for the cost of its letters
    length: float  # for each letter
    short: float  # for each letter under six
    seen: float  # if the frequency list has it
    frequency: float  # power on its frequency there
    foreign: float  # if another language's list has it
    foreign_frequency: float  # power on its frequency there
    formed: float  # power on the probability of forming it from known parts
    compound: float  # if it is two known words of five letters or more
    prefixed: float  # if it is a short known word and a long one
    opening: float  # if it has a capital that opens a sentence
    capital: float  # if it has a capital in mid-sentence
    beside_name: float  # if a word next to it has a capital too
    name_letters: float  # further, for the cost of its letters, if it has a capital
    name_length: float  # further, for each letter, if it has a capital
    name_foreign: float  # further, if it has a capital and another language's list has it
    english: float  # if it is a word, a term or a name of English
    english_frequency: float  # power on its frequency there
    borrowed: float  # power on the probability of forming it from such a stem
    borrowed_lead: float  # for how much likelier that is than its letters are
    personal_stem: float  # if it is a personal word with an affix, or in a compound
    enclitic: float  # if it is a word with enclitic pronouns, and the accent that they give it


class MeantWeights(NamedTuple):
    """The log prior of a word that a dictionary accepts."""

    frequency: float  # power on its frequency
    refused: float  # if the dictionary lacks it, but the frequency list has it
    unlisted: float  # if no list has it
    oddness: float  # then, for what its letters cost beyond those of the typo
    formed: float  # and a power on the probability of forming it from known parts
    lowered: float  # if it needs a capital that the typo lacks
    raised: float  # if the typo has a capital in mid-sentence that it does not need
    renamed: float  # if it is a name, and the typo has a capital
    english: float  # if it is commoner in English, and so one term among many like it


class SlipWeights(NamedTuple):
    """The log likelihood of a typo, given a word that a dictionary accepts."""

    letters: float  # for the cost of the edits
    second: float  # if there are two or more
    marks: float  # if the two differ only in accents
    same_letters: float  # if they differ only in the order and doubling of letters
    anagram: float  # if they differ only in the order
    strange: float  # for each letter of the typo that the word lacks
    consonants: float  # if they have the same consonants
    first: float  # if the first letter differs
    last: float  # if the last letter differs
    shorter: float  # if the word is the shorter
    space: float  # if it is two words
    density: float  # for the cost of the edits over the word's length
    rewrite: float  # if the dictionary's REP or MAP makes the word of the typo
    unmarking: float  # for each accented letter of the typo that the word lacks
    inflection: float  # for how usual both endings are, if the two differ only in those
    enclitic: float  # if the typo is a word with enclitic pronouns, and more than accents differ
    bare: float  # if the typo is the word without its accents


class SearchWeights(NamedTuple):
    """The log odds of a correction against the word as typed, in a search of a collection."""

    base: float
    prior: float  # of the correction, by the collection
    likelihood: float
    context: float
    size: float  # of the collection: the larger, the fewer new words are still to come
    typed_prior: float
    letters: float
    attested: float  # the word as typed is a term or a name somewhere
    far: float  # the correction is more than one slip away
    first_letter: float  # the correction has another
    ending: float  # one word is the start of the other


class CatalogueWeights(NamedTuple):
    """The log odds of a collection's word against a real word that it lacks, in a search of it."""

    base: float
    prior: float  # of the correction, by the collection
    likelihood: float
    context: float  # its lift in the lines that hold the search's rarest other word
    together: float  # some line holds both
    apart: float  # its other words that the collection has, but never with the correction
    alone: float  # the search has no other word
    strangers: float  # its other words that the collection lacks
    size: float
    typed_prior: float
    letters: float
    ending: float  # they differ in the last letter


class SegmenterWeights(NamedTuple):
    """The segmenter's prior of a token. Each is a cost unless it says otherwise."""

    prior: float  # power on P(word)
    context: float  # power on its lift after the two words before
    seen: float  # a word that the model has seen and does not know
    fragment: float  # such a word, or a new one as typed, if it is short
    letter: float  # a lone letter that is no common word; two cost half
    cut_letter: float  # the same, if the spaces round it were not typed
    whole: float  # a longer word, not of the commonest, that was typed whole
    personal: float  # the whole cost of a personal word
    clitic: float  # an ending that any word can take
    suffix: float  # an ending of a number
    contraction: float  # a known word that lacks its apostrophe
    apostrophe: float  # one that belongs to no known word

    lowered: float  # a name without its capital
    stray_capital: float  # a capital on a common word in mid-sentence
    acronym: float  # a name in capitals
    shouted: float  # a common word in capitals
    mixed: float  # a capital inside a word

    novel: float  # a new word in lower case
    novel_letters: float  # power on the probability of its letters
    name: float  # a new word with a capital
    name_letters: float  # power on the probability of its letters
    upper: float  # a new word in capitals
    upper_letter: float  # each of its letters
    long_letter: float  # each letter of a new word beyond the sixth
    joined: float  # each space that making a new word removes
    tagged: float  # each letter beyond the seventh, of a word in a hashtag that is not known

    typed: float  # a new word that was typed whole, on top of the corrector's cost
    listed: float  # a listed typo
    compound: float  # two words in one, on top of their costs
    camel: float  # its having a capital inside, instead of the corrector's cost
    camel_letter: float  # each letter of such a word

    verbatim: float  # a run of letters in code or in another language
    verbatim_letter: float  # each of its letters
    verbatim_mark: float  # each mark there
    random_letter: float  # each letter instead, in a line with no space: one of 36

    usual_share: float  # of characters that are in any one state of damage
    usual_cells: float  # the weight of that, as a number of such characters


class StateWeights(NamedTuple):
    """A kind of damage to spaces. A change costs one's `leaving` and the other's `entering`."""

    lost: float  # the share of spaces that are missing
    stray: float  # the share of other gaps that have one
    opening: float  # the cost of a line starting in it
    entering: float
    leaving: float  # for a damaged state


class NeuralScreenWeights(NamedTuple):
    """The log odds of a known word's rival, before any word is masked."""

    bias: float
    prior: float  # from here to logit, less that of the word as typed
    likelihood: float
    context: float
    logit: float  # the logit of its first token, with nothing masked
    same_token: float  # if both start with one token, so that the logits cannot tell them apart
    several_tokens: float  # if the word as typed has more than one
    mix_up: float  # if writers are known to confuse the two


class NeuralWeights(NamedTuple):
    """What a masked language model adds to a correction's score.

    A negative weight on a score of the n-grams hands their say over to the network.
    """

    bias: float
    fit: float  # log P(its tokens | the sentence)
    typed_fit: float
    typed_tokens: float  # the number of tokens in the word as typed
    logit: float  # from here to context, less that of the word as typed
    prior: float
    likelihood: float
    context: float
    mix_up: float  # if writers are known to confuse the two
    apostrophe: float  # if it only adds one
    typos: float  # log(1 + the plain typos in its passage), which mislead the network


class Weights(NamedTuple):
    """All the groups. The kernel's come first, and no two of those share a name."""

    prior: PriorWeights
    channel: ChannelWeights
    novelty: NoveltyWeights
    lone: LoneWeights
    text: TextWeights
    rivals: RivalWeights
    foreign: ForeignWeights
    network: NetworkWeights
    unknown_rate: RateWeights
    unknown: UnknownWeights
    known_rate: RateWeights
    known: KnownWeights
    unknown_phrases: PhraseWeights
    known_phrases: PhraseWeights
    dialect: DialectWeights
    typed: TypedWeights
    meant: MeantWeights
    slip: SlipWeights
    search: SearchWeights
    catalogue: CatalogueWeights
    segmenter: SegmenterWeights
    clean_state: StateWeights
    lossy_state: StateWeights
    cracked_state: StateWeights
    jumbled_state: StateWeights
    shattered_state: StateWeights
    solid_state: StateWeights
    verbatim_state: StateWeights
    neural_screen: NeuralScreenWeights
    neural_known: NeuralWeights
    neural_unknown: NeuralWeights

    @classmethod
    def from_json(cls, groups: Mapping[str, Mapping[str, Any]]) -> Self:
        """The inverse of `as_json`. Raises KeyError, TypeError or ValueError for anything else."""
        weights = cls(*(group(**groups[name]) for name, group in cls.__annotations__.items()))
        shares = [share for state in weights.states() for share in (state.lost, state.stray)]
        if not (
            all(abs(value) <= LARGEST for group in weights for value in group)
            and min(map(weights.flat().__getitem__, DIVISORS)) >= SMALLEST_DIVISOR
            and all(0 < share < 1 for share in (*shares, weights.segmenter.usual_share))
            and weights.segmenter.usual_cells >= SMALLEST_DIVISOR
        ):
            raise ValueError("a weight is out of range")
        return weights

    def as_json(self) -> dict[str, dict[str, float]]:
        return {name: group._asdict() for name, group in self._asdict().items()}

    def flat(self) -> dict[str, float]:
        """The kernel's weights."""
        groups = self[:KERNEL_GROUPS]
        return {name: value for group in groups for name, value in group._asdict().items()}

    def states(self) -> list[StateWeights]:
        """The segmenter's. The kernel counts on seven, and on the first and the last two."""
        return [group for group in self if isinstance(group, StateWeights)]

    def changed(self, **changes: float) -> Self:
        """With other values for some of the kernel's weights."""
        groups = self.as_json()
        for name, value in changes.items():
            next(group for group in groups.values() if name in group)[name] = value
        return self.from_json(groups)


SETS = read_sets(CURRENT)
ENGLISH_WEIGHTS = Weights.from_json(SETS["english"])
FROM_SCRATCH = Weights.from_json(SETS["scratch"])
FROM_DICTIONARY = Weights.from_json(SETS["dictionary"])
