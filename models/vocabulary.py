"""Decides which English strings are words, and how common each is.

SCOWL says what a dictionary holds, but lacks names and new words. wordfreq has those, but also
every common typo. Where they disagree, a string is a word if it is far commoner than the slips
that would produce it.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import reduce
from math import log

import sources
from terms import Term

from likelier.spelling.kernel.lexicon import LONGEST_WORD
from likelier.spelling.language import ENGLISH
from likelier.spelling.lattice import Trait
from likelier.spelling.model.weights import ENGLISH_WEIGHTS
from likelier.spelling.training.arrays import Pair
from likelier.spelling.training.assembly import Errors, Vocabulary, assemble
from likelier.spelling.training.context.ngrams import BITS, LAST_WORD, NgramModel
from likelier.spelling.training.read.counting import Counts
from likelier.spelling.training.typos import likeliest_slips

DESK_LEVEL, LARGE_LEVEL = 50, 70  # SCOWL's levels: a desk dictionary, and a large one
DIALECTS = ("american", "british", "canadian", "australian", "variant_1", "variant_2")
ERROR_RATE = 0.003  # of words in wordfreq's sources; "teh" and "becuase" give about this
COMMON = 2e-7  # a word that SCOWL lacks must be this frequent to be suggested
MARGIN = 300  # and this many times as frequent as its slips
UNSEEN = 4e-9  # the frequency of a listed word that wordfreq lacks, whose rarest is 1e-8
TECHNICAL_SHARE = 0.03  # of all text
JARGON = 2e-6  # the frequency given to a name that is on every page of a manual
VARIANT = 0.04  # of a word's uses; the commonest misspellings have about 0.03
NO_APOSTROPHE = 0.03  # how often wordfreq's sources drop one, as "dont" and "didnt" show
NOVEL_SHARE = 0.01
# The share of a word's uses with a capital, by the forms that SCOWL lists.
ONLY_LOWER, BOTH_CASES, ONLY_CAPITAL, UNLISTED = 0.0, 0.25, 1.0, 0.6
MOSTLY_CAPITAL = 0.99
# What makes the two dialects' spellings of a word the same.
NEUTRAL = {
    "ou": "o", "z": "s", "re(?=d?s?$|'s$|[bfp])": "er", "ring$": "ering", "ered$": "erd",
    r"(.)\1": r"\1", "[ao]e": "e", "ogu?e?": "og", "nc": "ns", "ey": "ay", "sc": "sk",
    "ium": "um", "e(?=ab|ing|ment)": "",
}  # fmt: skip
SOME_USES = 0.1  # the share of its uses that makes a word a name, or a term
# Added to frequencies, so that a text's informality is told by its small words, not its subject.
SMALL_WORD, MOST_INFORMALITY = 1e-4, 2.0
NO_SPACE = 0.02  # of a phrase's uses; a real compound has more
FUNCTION_WORD = 2.3e-3  # a phrase that opens with a rarer word may be a compound: "timelike"
# Frequencies. A rarer string may be two words by chance, and a short one must be far commoner.
LEAST_HABIT, HABIT, SHORTEST_PHRASE = 2e-8, 1e-6, 6


def choose_vocabulary(
    errors: Errors,
    pairs: Sequence[Pair],
    manuals: list[Counts],
    terms: Mapping[str, Term],
    speech: NgramModel,
) -> tuple[Vocabulary, dict[str, list[str]]]:
    """The words, and the misspellings that are listed for them."""
    lower, capital, levels = _scowl_levels()
    shares = _frequencies(manuals)
    listed = {word for word, level in levels.items() if level <= LARGE_LEVEL}
    contractions = sorted(word for word in listed if "'" in word and levels[word] <= DESK_LEVEL)
    without_apostrophe = {
        w.replace("'", ""): w for w in contractions if not _is_possessive(w, shares)
    }
    for word in without_apostrophe.keys() & listed & shares.keys():  # "cant" is mostly "can't"
        slips = NO_APOSTROPHE * shares.get(without_apostrophe[word], 0)
        shares[word] = max(shares[word] - slips, shares[word] / 30)

    typos = {typed for typed, _ in pairs if levels.get(typed, 99) > DESK_LEVEL}
    typos |= {
        w for w in without_apostrophe if w not in listed or levels[w] > DESK_LEVEL < lower.get(w, 0)
    }
    typos |= {word[:-2] for word in contractions if word.endswith("n't")} - listed  # "doesn"
    regularised = list(_regularised(shares))
    # A dictionary has "payed" for a sense that nobody means.
    typos |= {typed for typed, _ in {*regularised} & {*sources.typo_pairs("dictionary_rare.txt")}}
    foreign = sources.foreign_frequencies()
    # A careless list of terms has "upto", which is far too common to be one.
    spared = {w for w, t in terms.items() if t.curated or t.sources > 1 or shares.get(w, 0) < HABIT}
    habits = _run_together(shares, speech, {*levels, *foreign, *typos, *spared, *sources.jargon()})
    for typed, meant in _moved_apostrophes(shares.keys() - listed, without_apostrophe):
        habits[typed] = meant
        # wordfreq splits "y'all", so only its misspelling shows how common it is.
        shares[meant] = max(shares.get(meant, 0), shares[typed])
    typos |= habits.keys()
    seen = {word: share for word, share in shares.items() if word not in typos}
    known = _known(errors, seen, {word: levels[word] for word in listed - typos})
    attested = {
        word: share
        for word, share in _attested(seen, levels, foreign, terms).items()
        if word not in known and word not in typos
    }

    # A large dictionary's variant that is in wide use is left alone, though some lists frown on it.
    tolerated = {
        a for a, b in pairs if a in listed and shares.get(a, 0) > VARIANT * shares.get(b, 1)
    }
    tolerated &= typos - without_apostrophe.keys()
    attested |= {word: shares[word] for word in tolerated}
    typos -= tolerated

    meanings: defaultdict[str, list[str]] = defaultdict(list)
    for typed, meant in dict.fromkeys(
        [*pairs, *without_apostrophe.items(), *regularised, *habits.items()]
    ):
        # A listed word that was merely too rare to be known keeps its chance of being meant.
        if typed not in known and (typed in typos or typed not in listed):
            meanings[typed].append(meant)
    capitals = {w: _capital_share(lower.get(w, 99), capital.get(w, 99)) for w in shares | levels}
    capitals |= {
        w: min(t.capital, MOSTLY_CAPITAL)
        for w, t in terms.items()
        if levels.get(w, 99) > LARGE_LEVEL
    }
    # Only a word that is always written with one capital can be given it: not "NASA" or "iPod".
    titled = {
        entry.lower()
        for entry, level, _ in sources.scowl()
        if entry == entry.capitalize() and level <= DESK_LEVEL
    }
    capitals |= {
        w: MOSTLY_CAPITAL for w in capitals if capitals[w] == ONLY_CAPITAL and w not in titled
    }
    variants = {entry.lower() for entry, _, kind in sources.scowl() if kind.startswith(DIALECTS)}
    variants |= {typed for typed, _ in sources.typo_pairs("dictionary_informal.txt")}  # "thru"
    twins = [pair for pair in _dialect_pairs(shares) if all(word in known for word in pair)]
    vocabulary = Vocabulary(
        known,
        attested,
        capitals,
        NOVEL_SHARE,
        foreign,
        variants,
        synonyms=sources.synonyms(),
        traits=_traits(terms, levels, twins),
        twins={**{b: a for a, b in twins}, **dict(twins)},
        informality=_informality(manuals),
        language=ENGLISH,
        weights=ENGLISH_WEIGHTS,
    )
    return vocabulary, dict(meanings)


def _known(errors: Errors, seen: dict[str, float], levels: dict[str, int]) -> dict[str, float]:
    """The words of a desk dictionary, and the others that slips do not explain."""
    # Any word can take 's, so only the possessives that people write are worth suggesting.
    listed = {w for w in levels if not w.endswith("'s") or seen.get(w, 0) > COMMON / 4}
    known = {word: seen.get(word, UNSEEN) for word in listed if levels[word] <= DESK_LEVEL}
    doubtful = sorted((listed | {word for word in seen if seen[word] >= COMMON}) - known.keys())
    draft = assemble(Vocabulary(known, {}, {}, NOVEL_SHARE), errors)
    for word, (_, share) in zip(doubtful, likeliest_slips(draft, doubtful), strict=True):
        if seen.get(word, UNSEEN) > ERROR_RATE * share * (1 if word in listed else MARGIN):
            known[word] = seen.get(word, UNSEEN)
    jargon = [word for line in sources.own_list("jargon.txt") for word in line]
    return known | {word: max(seen.get(word, 0), COMMON) for word in jargon}


def _attested(
    seen: dict[str, float],
    levels: dict[str, int],
    foreign: dict[str, float],
    terms: Mapping[str, Term],
) -> dict[str, float]:
    """Every string that some source has."""
    rare = {word for word, level in levels.items() if level <= 80 and not word.endswith("'s")}
    shares = dict.fromkeys(foreign, UNSEEN / 100) | dict.fromkeys([*rare, *terms], UNSEEN) | seen
    for word, share in sources.jargon().items():
        shares[word] = shares.get(word, 0) + JARGON * share
    return shares


def _traits(
    terms: Mapping[str, Term], levels: Mapping[str, int], twins: list[Pair]
) -> dict[str, int]:
    """Each word's dialect, and whether it is a term or a name."""
    traits = {}
    for word, term in terms.items():
        # A large dictionary has many words that nobody uses, and that typos spell by chance.
        is_term = term.capital < 1 - SOME_USES and term.sources > (word in levels)
        traits[word] = Trait.TERM * is_term | Trait.NAME * (term.capital > SOME_USES)
    for american, british in twins:
        traits[american] = traits.get(american, 0) | Trait.AMERICAN
        traits[british] = traits.get(british, 0) | Trait.BRITISH
    return traits


def _dialect_pairs(shares: Mapping[str, float]) -> list[Pair]:
    """The American and the British spelling of each word that the two write differently."""
    lists: defaultdict[str, set[str]] = defaultdict(set)
    for entry, level, kind in sources.scowl():
        if level <= LARGE_LEVEL and kind.endswith("-words"):
            lists[kind.removesuffix("-words")].add(entry)

    def by_stem(own: str, other: str) -> dict[str, str]:
        words = sorted(
            lists[own] - lists[other] - lists["english"], key=lambda w: (shares.get(w, 0), w)
        )
        return {
            reduce(lambda text, rule: re.sub(*rule, text), NEUTRAL.items(), word): word
            for word in words
        }

    american, british = by_stem("american", "british"), by_stem("british", "american")
    # "Center" has a twin, but "metre" has none, since Britons write "meter" too.
    return [(word, british[stem]) for stem, word in american.items() if stem in british]


def _informality(manuals: list[Counts]) -> dict[str, float]:
    """Each word's log odds of being from everyday text and not from a manual."""
    counts, everyday = Counts.merged(manuals), sources.frequencies()
    formal = dict(zip(counts.words, counts.unigrams / counts.unigrams[1:].sum(), strict=True))
    odds = {
        w: (share + SMALL_WORD) / (formal.get(w, 0) + SMALL_WORD) for w, share in everyday.items()
    }
    return {w: max(-MOST_INFORMALITY, min(log(x), MOST_INFORMALITY)) for w, x in odds.items()}


def apostrophe_slips(known: Mapping[str, float]) -> dict[str, float]:
    """The words that are also another less its apostrophe, by the share of their uses that are."""
    slips = {
        word.replace("'", ""): NO_APOSTROPHE * share for word, share in known.items() if "'" in word
    }
    return {word: slips[word] / (slips[word] + known[word]) for word in slips.keys() & known.keys()}


def _regularised(shares: dict[str, float]) -> Iterator[Pair]:
    """What learners write for the irregular forms of common words: "teached", "lifes"."""
    for form, base, part in sources.irregular_forms():
        if shares.get(base, 0) > 20 * COMMON and not form.endswith("ing"):
            past = part == "verb" and not form.endswith("s")
            yield (base.removesuffix("e") + "ed" if past else base + "s"), form


def _run_together(
    shares: Mapping[str, float], speech: NgramModel, words: Set[str]
) -> dict[str, str]:
    """The strings that a common phrase explains, such as "ofcourse", each with its phrase."""
    keys, masses = speech.bigrams
    firsts, seconds = keys >> BITS, keys & LAST_WORD
    found = {}
    for a, b, share in zip(firsts, seconds, speech.unigrams[firsts] * masses, strict=True):
        first, second = speech.words[a], speech.words[b]
        if shares.get(word := first + second, 1) < NO_SPACE * share and word.isalpha():
            # "Iwatch" and "myname" are names, and "havin" has lost a letter and not a space.
            is_other = first in ("i", "my") or word in words or word + "g" in words
            is_long = len(word) >= SHORTEST_PHRASE and len(second) > 1
            is_chance = shares[word] < (LEAST_HABIT if is_long else HABIT)
            if not (is_other or is_chance) and shares.get(first, 0) > FUNCTION_WORD:
                found[word] = f"{first} {second}"
    return found


def _moved_apostrophes(strings: Set[str], contractions: Mapping[str, str]) -> Iterator[Pair]:
    """Such as "ya'll" and "does'nt". The contractions are keyed by their letters."""
    for typed in sorted(strings):
        meant = contractions.get(typed.replace("'", ""))
        if meant and typed.removesuffix("'s").count("'") == 1:
            yield typed, meant


def _scowl_levels() -> tuple[dict[str, int], dict[str, int], dict[str, int]]:
    """The commonest level of each word: in lower case, with a capital, and either way."""
    lower: dict[str, int] = {}
    capital: dict[str, int] = {}
    for entry, level, kind in sources.scowl():
        # These lists hold spellings that few would accept, and letters that spell typos by chance.
        if kind.startswith(("variant_3", "special")) or kind.endswith("abbreviations"):
            level = max(level, DESK_LEVEL + 10)
        table = lower if entry.islower() else capital
        plain = unicodedata.normalize("NFD", entry.lower()).encode("ascii", "ignore").decode()
        for word in {entry.lower(), plain if len(plain) == len(entry) else entry.lower()}:
            if len(word) <= LONGEST_WORD:
                table[word] = min(table.get(word, 99), level)
    either = {word: min(lower.get(word, 99), capital.get(word, 99)) for word in lower | capital}
    return lower, capital, either


def _capital_share(lower: int, capital: int) -> float:
    if min(lower, capital) > LARGE_LEVEL:
        return BOTH_CASES if lower <= 80 else UNLISTED
    if capital > LARGE_LEVEL:
        return ONLY_LOWER
    return ONLY_CAPITAL if lower > LARGE_LEVEL else BOTH_CASES if lower <= capital else UNLISTED


def _frequencies(manuals: list[Counts]) -> dict[str, float]:
    """wordfreq's frequencies, with a share for the words that several manuals use."""
    shares = sources.frequencies()
    uses: defaultdict[str, list[float]] = defaultdict(list)
    for counts in manuals:
        for word, count in zip(counts.words, counts.unigrams / counts.unigrams.sum(), strict=True):
            uses[word].append(count)
    for word, counts_ in uses.items():
        if len(counts_) > 1 and sources.WORD.fullmatch(word):
            shares[word] = shares.get(word, 0) + TECHNICAL_SHARE * sum(counts_) / len(manuals)
    return {word: share for word, share in shares.items() if len(word) <= LONGEST_WORD}


def _is_possessive(word: str, shares: dict[str, float]) -> bool:
    """Only the commonest words take 's for "is", as in "that's"."""
    return word.endswith("'s") and shares.get(word[:-2], 0) < 5e-4
