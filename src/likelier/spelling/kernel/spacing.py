"""The hypothesis that two words' letters are right, and the space between them is not.

The space is stray, as in "hom e", or a letter off, as in "wan tto". Correcting either word alone
would make things worse.
"""

import cython
from cython.cimports.libc.math import exp, log, log1p
from cython.cimports.libc.string import memcpy
from cython.cimports.likelier.spelling.kernel.common import (
    BLANK,
    HYPHEN,
    KNOWN,
    LOWER,
    MAX_LENGTH,
    NOVEL,
    SLASH,
    UNKNOWN,
    UPPER,
    Symbol,
    Text,
    character,
)
from cython.cimports.likelier.spelling.kernel.lexicon import Lexicon
from cython.cimports.likelier.spelling.kernel.ngrams import History
from cython.cimports.likelier.spelling.kernel.paths import Token
from cython.cimports.likelier.spelling.kernel.places import new_reading
from cython.cimports.likelier.spelling.kernel.search import Search
from cython.cimports.likelier.spelling.kernel.spacing import Respacing, Scores

ILL_FITTING = cython.declare(cython.double, 0.5)  # a lift; two known words with more are meant
FAMILIAR = cython.declare(cython.double, 10)  # the same for a word and a lone letter
RARE = cython.declare(cython.double, 10)  # a prior; a space between commoner words does not move
RARE_COMPOUND = cython.declare(cython.double, 13)  # a prior; "std lib" is as right as "stdlib"
LEAST_LIFT = cython.declare(cython.double, 0.05)  # a missing n-gram says only so much
AGREEMENT = cython.declare(cython.double, 0.999)
TINY = cython.declare(cython.double, 1e-300)
SURE = cython.declare(cython.double, 50)  # log odds


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def may_change(
    text: cython.pointer[cython.const[Text]], token: cython.pointer[cython.const[Token]]
) -> cython.bint:
    """A lone letter is never corrected, but may be a word's. The one in "y-axis" is not."""
    if token.typed.length != 1:
        return token.open
    return not token.bound and character(text, token.end) not in (HYPHEN, SLASH)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def fit(
    search: Search,
    tokens: cython.pointer[cython.const[Token]],
    i: cython.int,
    count: cython.int,
    first: cython.int,
    second: cython.int,
) -> cython.double:
    """The context of one word or two in the place of tokens i and i + 1."""
    history: History = tokens[i].history
    lifts: cython.double = max(
        search.finder.ngrams.lift(cython.address(history), first), LEAST_LIFT
    )
    if second != UNKNOWN:
        lifts *= max(search.finder.ngrams.lift(cython.address(history), second), LEAST_LIFT)
    j: cython.int
    for j in range(i + 2, min(i + 4, count)):
        lifts *= max(search.finder.ngrams.lift(cython.address(history), tokens[j].word), LEAST_LIFT)
    return search.weights.context * log(lifts)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def writable(search: Search, letters: cython.pointer[Symbol], length: cython.int) -> cython.int:
    """The word that some letters spell, if it is one to suggest, or else 0."""
    word: cython.int = search.lexicon.find(letters, length)
    return word if 0 < word < search.lexicon.known and not search.taboo[word] else 0


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def posterior_of(token: cython.pointer[cython.const[Token]], word: cython.int) -> cython.double:
    """The probability that a token's letters are wrong, and that this word was meant."""
    c: cython.int
    for c in range(1, token.count):
        if token.readings[c].word == word and not token.readings[c].second:
            return token.posteriors[c]
    return 0


def respace(
    search: Search,
    text: cython.pointer[cython.const[Text]],
    tokens: cython.pointer[cython.const[Token]],
    i: cython.int,
    count: cython.int,
    best: cython.pointer[Respacing],
) -> cython.bint:
    """Weigh the space after token i, and say if it is probably wrong. `best.odds` starts at 0."""
    left, right = tokens + i, tokens + (i + 1)
    known: cython.bint = left.word != NOVEL and right.word != NOVEL
    space: cython.int = left.typed.length
    length: cython.int = space + right.typed.length
    lone: cython.bint = right.typed.length == 1
    # Letters that are spelled out fit each other well, so "o f" and "th e" are always weighed.
    if known and right.lift > (FAMILIAR if lone else ILL_FITTING) and not (lone and space <= 2):
        return False
    if not (may_change(text, left) and may_change(text, right)):
        return False
    if right.start != left.end + 1 or character(text, left.end) != BLANK or length > MAX_LENGTH:
        return False
    if right.typed.case != LOWER and not left.typed.case == right.typed.case == UPPER:
        return False
    letters = cython.declare(Symbol[MAX_LENGTH])
    memcpy(letters, left.typed.letters, space * cython.sizeof(Symbol))
    memcpy(letters + space, right.typed.letters, (length - space) * cython.sizeof(Symbol))
    priors = search.lexicon.priors
    rarer: cython.bint = left.word != NOVEL and (
        right.word == NOVEL or priors[right.word] > priors[left.word]
    )
    stranger = right if rarer else left
    # A ligature is one character and several letters, so a space beside one stays or goes.
    moves: cython.bint = right.end - left.start == length + 1
    moves &= not known or priors[stranger.word] > RARE
    found: cython.bint = False
    agreeing: cython.double = 0
    shift: cython.int
    for shift in range(-moves, moves + 1):
        cut: cython.int = space + shift if shift else length
        if shift and not 0 < cut < length:
            continue
        first: cython.int = writable(search, letters, cut)
        second: cython.int = (
            writable(search, letters + cut, length - cut) if first and shift else UNKNOWN
        )
        if not first or not second:
            continue
        if known and not shift and min(space, length - space) > 2 and priors[first] > RARE_COMPOUND:
            continue
        meant: Scores = Scores(0, -search.weights.misplaced - search.weights.typo, 0)
        meant.prior = -search.own_cost(cython.address(left.typed), first)
        if shift:
            meant.prior -= search.own_cost(cython.address(right.typed), second)
        elif known and search.is_compound(first):
            meant.likelihood += search.weights.split
        meant.context = fit(search, tokens, i, count, first, second)
        if not found or meant.prior + meant.context > best.meant.prior + best.meant.context:
            found, best.shift, best.meant = True, shift, meant
            agreeing = posterior_of(left, first) * posterior_of(right, second)
    if (
        not found
        or search.is_personal(letters, space)
        or search.is_personal(letters + space, length - space)
    ):
        return False
    typed = cython.address(best.typed)
    typed.prior = -search.own_cost(cython.address(left.typed), left.entry)
    typed.prior -= search.own_cost(cython.address(right.typed), right.entry)
    typed.context = fit(search, tokens, i, count, left.word, right.word)
    # The space is also right if some letters are wrong.
    typed.likelihood = -log(max(left.posteriors[0] * right.posteriors[0], TINY))
    lead: cython.double = best.meant.prior + best.meant.likelihood + best.meant.context
    lead = max(min(lead - (typed.prior + typed.likelihood + typed.context), SURE), -SURE)
    # A slip in each word may have the same result, and then it counts for the other side.
    gain: cython.double = log1p(agreeing * exp(-lead)) - log1p(-min(agreeing, AGREEMENT))
    best.meant.likelihood += gain
    best.odds, best.end, best.stranger = exp(lead + gain), right.end, stranger.entry
    return best.odds > 1


def respacings(
    lexicon: Lexicon,
    pair: cython.pointer[cython.const[Respacing]],
    text: str,
    start: cython.Py_ssize_t,
    space: cython.Py_ssize_t,
) -> list:
    """The two readings of a pair: as typed, and with the same letters spaced anew."""
    word = text[start:space] + text[space + 1 : pair.end]
    if pair.shift:
        word = f"{word[: space - start + pair.shift]} {word[space - start + pair.shift :]}"
    typed, meant = pair.typed, pair.meant
    traits = lexicon.traits_of(pair.stranger)
    return [
        new_reading(text[start : pair.end], typed.prior, typed.likelihood, typed.context, traits),
        new_reading(word, meant.prior, meant.likelihood, meant.context, KNOWN),
    ]
