"""Chooses the network's vocabulary, and for each known word the others that it may be typed for."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import permutations

import numpy as np
import sources
from vocabulary import ENTRIES, ROWS, Vocabulary

from likelier.spelling.engines.neural.words import MIX_UPS
from likelier.spelling.kernel.symbols import SPECIALS
from likelier.spelling.lattice import Error
from likelier.spelling.model import Model, bundled

ENDINGS = 300  # classes of rare words
MARKS = ".,;:!?()[]\"'-/*|&—–"
GAP = 1  # the entry of no word at all
MOST_RIVALS = 20
ABBREVIATION, EVERYDAY = 3, 2500  # a word of so few letters is a rival only if it has such a rank
NEAR = 7.5  # the dearest slip that counts, in nats
SMALL_WORDS = 120  # the commonest, between which any slip is tried
# Roughly -log P(typed | meant), which only decides what is looked at. A slip adds its own cost.
COSTS = {
    Error.SLIP: 5.0,
    Error.HOMOPHONE: 7.5,
    Error.MIX_UP: 5.5,
    Error.APOSTROPHE: 6.0,
    Error.NUMBER: 6.5,
    Error.TENSE: 7.5,
    Error.DERIVATION: 8.5,
    Error.EXTRA: 9.0,
}
AGREEING = "is are,was were,has have,do does,don't doesn't,this these,that those,other another"
STRAYS = "a an the of to in on at for with by as and or that it is are be do has have will this"
# What is added to a stem, less any last e or y.
DERIVING = "e y ly ily ely ally ion ation al er or ive ity ent ence ency ant ance ment able ful ic"


def choose(counts: Counter[str]) -> Vocabulary:
    """`counts` are of the lower-case words of technical text."""
    model = bundled()
    lexicon, priors = model.lexicon, model.arrays["priors"]
    usual = {lexicon.text(i): math.exp(-priors[i]) for i in range(1, lexicon.known)}
    total = counts.total()
    shares = {word: share + counts[word] / total for word, share in usual.items()}
    words = sorted(filter(str.isascii, shares), key=lambda word: (-shares[word], word))
    endings = _endings({word: shares[word] for word in words[2000:]})
    spellings = [*[""] * SPECIALS, *MARKS, *endings]
    meant = words[: ROWS - len(spellings)]
    short = {word for word in meant[EVERYDAY:] if len(word) <= ABBREVIATION}
    errors = find_errors(model, words, set(meant) - short - set(model.taboo()))
    spellings += [*meant, *filter(errors.get, words[len(meant) :])]
    del spellings[ENTRIES:]
    entry = {word: i for i, word in enumerate(spellings) if word} | {"": GAP}
    rows = []
    for typed in spellings:
        found = errors.get(typed, {})
        ranked = sorted(found, key=lambda w: (found[w][1] - math.log(shares.get(w, 1)), w))
        rows.append([entry[w] << 16 | found[w][0] << 8 | round(10 * found[w][1]) for w in ranked])
        del rows[-1][MOST_RIVALS:]
    classes = [
        next((entry[e] for e in _suffixes(word) if e in entry), SPECIALS - 1) for word in spellings
    ]
    return Vocabulary(
        spellings,
        np.array(classes, np.uint16),
        np.array([usual.get(word, 0) for word in spellings]),
        np.cumsum([0, *map(len, rows)], dtype=np.uint32),
        np.array([rival for row in rows for rival in row], np.uint32),
    )


def _suffixes(word: str) -> Iterator[str]:
    return (f"-{word[-n:]}" for n in range(min(4, len(word) - 2), 0, -1))


def _endings(shares: Mapping[str, float]) -> list[str]:
    weights: Counter[str] = Counter()
    for word, share in shares.items():
        weights.update(dict.fromkeys(_suffixes(word), share**0.5))
    return [ending for ending, _ in weights.most_common(ENDINGS)]


def find_errors(
    model: Model, words: list[str], meant: set[str]
) -> dict[str, dict[str, tuple[int, float]]]:
    """For each word as typed, the kind and cost of the error by what was meant."""
    errors: defaultdict[str, dict[str, tuple[int, float]]] = defaultdict(dict)
    known, synonyms, twins = set(words), sources.synonyms(), model.arrays["twins"]

    def add(typed: str, word: str, kind: int, extra: float = 0) -> None:
        if typed in known and word in meant and typed != word:
            is_variant = twins[model.lexicon.number(typed)] == model.lexicon.number(word)
            if not (is_variant or (kind <= Error.HOMOPHONE and (typed, word) in synonyms)):
                errors[typed][word] = kind, COSTS[kind] + extra

    search = model.search("learned", weights=model.weights.changed(mistaken=0, guess=0))
    small = set(words[:SMALL_WORDS])
    for rank, typed in enumerate(words[: 2 * ENTRIES]):
        room, beam = (400, 25) if rank < 2000 else (30, NEAR + 3)
        for word, cost, _ in search.candidates(typed, room, beam):
            if cost <= NEAR + 2 * (word in small and typed in small):
                add(typed, word, Error.SLIP, cost)
    alike = defaultdict(list)
    for word, phones in sources.pronunciations().items():
        alike[re.sub(r"\d", "", " ".join(phones))].append(word)
    for typed, word in (pair for group in alike.values() for pair in permutations(group, 2)):
        if errors[typed].get(word, (0, math.inf))[1] > COSTS[Error.HOMOPHONE]:
            add(typed, word, Error.HOMOPHONE)
    for typed, word, kind in _relatives(known):
        if kind != Error.DERIVATION or word not in errors[typed]:
            add(typed, word, kind)
    for word in filter(lambda word: "'" in word, words):
        add(word.replace("'", ""), word, Error.APOSTROPHE)
        add(word, word.replace("'", ""), Error.APOSTROPHE, 0.5)
    for typed, word in sources.typo_pairs("dictionary_rare.txt"):
        add(typed, word, Error.MIX_UP)
    for typed, rivals in sources.mix_ups().items():
        for word in rivals:
            add(typed, word, Error.MIX_UP)
    for code, typed, word in (line.split("\t") for line in MIX_UPS.read_text().splitlines()[1:]):
        if code == "en":
            add(typed, word, Error.MIX_UP)
    # Which article a word takes is a matter of its sound, and the checker has a rule for that.
    errors["a"].pop("an", None)
    errors["an"].pop("a", None)
    for typed in STRAYS.split():
        errors[typed][""] = Error.EXTRA, COSTS[Error.EXTRA]
    return errors


def _relatives(known: set[str]) -> Iterator[tuple[str, str, int]]:
    """Pairs of words with one stem. A later pair overrules an earlier one."""
    irregular = defaultdict(list)
    for form, base, part in sources.irregular_forms():
        irregular[base, part].append(form)
    stems = sorted(word for word in known if len(word) > 1 and word.isalpha())
    for word in filter(lambda word: len(word) > 3, stems):
        root = word[:-1] if word[-1] in "ey" else word
        for other in known.intersection(root + ending for ending in DERIVING.split()):
            yield from ((*pair, Error.DERIVATION) for pair in permutations((word, other)))
        for a, b in ("nt", "nce"), ("le", "ly"):
            if word.endswith(a):
                pairs = permutations((word, word[: -len(a)] + b))
                yield from ((*pair, Error.DERIVATION) for pair in pairs)
    for word in stems:
        consonant_y = re.search("[^aeiou]y$", word)
        root = word[:-1] + "i" if consonant_y else word
        sibilant = consonant_y or word.endswith(("s", "x", "z", "ch", "sh"))
        plurals = {root + "es" if sibilant else word + "s"} if len(word) > 2 else set()
        plurals |= set(irregular[word, "noun"])
        regular = {root.removesuffix("e") + "ed", word.removesuffix("e") + "ing", word + "ing"}
        is_verb = len(word) > 2 and (len(regular & known) > 1 or irregular[word, "verb"])
        if tenses := {*(regular if is_verb else ()), *irregular[word, "verb"]} & known:
            family = sorted({word, *tenses, *(plurals & known)})
            yield from ((*pair, Error.TENSE) for pair in permutations(family, 2))
        for plural in sorted(plurals):
            yield from ((*pair, Error.NUMBER) for pair in permutations((word, plural)))
    for words in AGREEING.split(","):
        yield from ((*pair, Error.NUMBER) for pair in permutations(words.split()))
