"""The weights of the rules. Each group also serves as the type of the features that it weighs.

Their values are the set `rules` of weights.txt. No model stores them.
"""

from collections.abc import Iterable
from operator import mul
from typing import NamedTuple

from likelier.spelling.model.weights import SETS


class PartWeights(NamedTuple):
    """The log odds that an unknown part of a name is a typo, wherever it stands."""

    bias: float
    novelty: float  # its cost as a word that the model lacks
    letters: float  # the log of their number
    short: float  # for each letter under five
    listed: float  # as a misspelling
    listed_short: float  # then, for each letter under seven
    seen: float  # in any of the model's sources
    term: float  # of some field
    proper: float  # it is the name of a person, a place or a brand
    foreign: float  # it is not listed, and is a common word of another language
    times: float  # the log of its uses in the project
    files: float  # and of the files that have it
    joined: float  # if it has several uses, the share of them that are in longer names
    listed_uses: float  # both logs, if it is listed: people repeat a popular misspelling
    compound: float  # how common the rarer is, of two words that it may be made of
    derived: float  # it is a word or one of the project's parts, with an affix
    kin: float  # the log of the number of unknown parts one slip away: it is one of a family
    typo_rate: float  # the log of the share of the project's words that are listed typos


class SlipWeights(NamedTuple):
    """What each word that may have been meant adds to that."""

    channel: float  # the cost of the slip
    prior: float  # the cost of the word
    own: float  # only the project knows the word
    uses: float  # the log of its uses in the project
    own_uses: float  # the same, if only the project knows it
    missed: float  # the log of the project's size, if that lacks the word
    far: float  # more than one slip
    swap: float  # of two letters
    doubling: float  # a letter is doubled, or a double is single
    no_vowel: float  # one is dropped, as abbreviations do
    no_consonant: float
    extra: float  # a letter is added
    vowels: float  # one stands for another
    first: float  # the first letter differs
    last: float  # the last letter differs
    clipped: float  # the part is the word's start
    prefixed: float  # it is a letter and the word, as in xmalloc
    suffixed: float  # or the word and a letter, as in sqrtf
    inflected: float  # they differ by a final s, d or r
    listed_odd: float  # `far`, `first`, `last` and `clipped`, if the part is listed


class UseWeights(NamedTuple):
    """What one use of the part adds, for a word that may have been meant."""

    upper: float  # in capitals
    title: float  # alone, with a capital
    person: float  # and beside another such word, or it follows an @
    whole: float  # it is all of its name
    words: float  # the log of the number of whole words in its name
    scraps: float  # the same for its other parts
    digit: float  # touches it
    cut: float  # a bracket or a wildcard touches it, as in a pattern
    member: float  # its name follows a dot or an arrow, and may be defined elsewhere
    option: float  # its name follows a hyphen
    quoted: float  # alone
    spoken: float  # it stands between two words
    strange_line: float  # the share of unknown parts on its line
    strange_file: float  # and in its file
    test: float  # the file holds tests, which misspell on purpose
    mention: float  # its line has the word too
    nearby: float  # the word is in the lines around it
    paired: float  # the project has the word beside the same part
    context: float  # the word's log lift between its neighbours


class DoubledWeights(NamedTuple):
    """The log odds that a word is written twice by mistake."""

    bias: float
    cost: float  # of the word: small ones are doubled most
    grammar: float  # it is often right twice, as "that" and "long" are
    particle: float  # it may end a verb, and follows one, as in `log in in time`
    before: float  # its log lift after the word before
    after: float  # that of the word after it
    opens: float  # the two start a line, as a name and its description do
    closes: float  # no word follows them
    capital: float  # the first has one
    hyphen: float  # the second starts a compound
    listing: float  # another word near them is doubled or repeats them, as in a list
    wrapped: float  # a line end parts them
    unjoined: float  # and the first line is not one that was wrapped
    strange: float  # the share of unknown words around them
    code: float  # they stand in a string or an example


class ArticleWeights(NamedTuple):
    """The log odds that a or an is wrong, where the next word's sound wants the other."""

    bias: float
    an: float  # as typed, which is never a variable
    capital: float  # it is an A that opens no sentence
    markup: float  # the next word is code
    letters: float  # or is said letter by letter
    initials: float  # and is so short that it may be read as what it stands for
    single: float  # or is one letter
    number: float
    unknown: float
    before: float  # the log lift of an article after the word before
    after: float  # that of the next word after an article
    wrapped: float
    strange: float
    code: float


class OrdinalWeights(NamedTuple):
    """The log odds that a number's ending is wrong, where the number wants another."""

    bias: float
    regular: float  # it is th, or would suit the last digit. Others may be units, as in 10st


def weigh(weights: Iterable[float], features: Iterable[float]) -> float:
    return float(sum(map(mul, weights, features)))


PART = PartWeights(**SETS["rules"]["part"])
SLIP = SlipWeights(**SETS["rules"]["slip"])
USE = UseWeights(**SETS["rules"]["use"])
DOUBLE = DoubledWeights(**SETS["rules"]["doubled"])
AN = ArticleWeights(**SETS["rules"]["article"])
ENDING = OrdinalWeights(**SETS["rules"]["ordinal"])
