"""The readings of a string that a dictionary refuses, and the features by which each is scored.

They come from the model's words, from the dictionary's rewrites, and from the strings that it
accepts after one edit, or with one part corrected. A score is a sum of weights times features,
which fitting/languages.py fits.
"""

from collections.abc import Container, Iterable, Iterator
from itertools import groupby
from math import inf
from typing import NamedTuple

from likelier.spelling.dictionary import Dictionary
from likelier.spelling.engines.hunspell.formation import Formation
from likelier.spelling.kernel.nearby import Nearby
from likelier.spelling.kernel.search import Search
from likelier.spelling.language import unmarked
from likelier.spelling.lattice import Trait
from likelier.spelling.model import PERSONAL_PRIOR, Model
from likelier.spelling.model.weights import MeantWeights, SlipWeights, TypedWeights

MOST_WORDS, BEAM = 16, 9.0  # of the model's words: how many, and how many nats behind the best
STRINGS, MARGIN = 24, 4.0  # likewise, of the strings that the dictionary is asked about
UNLISTED = 19.0  # the prior cost of a word that no list has: 1 in 200 million
COMMONER = 2.0  # nats
REWRITE = 3.0  # the cost of a rewrite, or of a missing space or apostrophe
SMALL_WORD = 6.5  # a prior cost; only a word this common loses a space beside it
NO_PARTS_COST = 20.0  # the cost of forming a word from parts, when it has none
NO_STEM_COST, MOST_LEAD = 22.0, 10.0  # likewise from an English stem; the nats that that may gain
SHORT, PART = 6, 4  # letters: of a short word, and the least of a part of a compound
LONG = 12  # letters; past these, a string's length says no more against it
PART_CORRECTIONS = 6  # strings with one part corrected
MAX_LETTER_COST = 5.0  # a cost for each letter; past it, nothing is left of the word
SHORTEST_PROFANITY = 5  # letters; a shorter one starts and ends innocent words


class Proposal(NamedTuple):
    """A word in lower case. Its features have the shape of the weights that they are scored by."""

    word: str
    traits: int
    capitals: float  # the share of its uses that have one
    meant: MeantWeights
    slip: SlipWeights


def is_stripped(typed: str, own: TypedWeights, proposal: Proposal) -> bool:
    """Whether a string is a commoner word without its accents or its apostrophe."""
    is_commoner = UNLISTED + proposal.meant.frequency > own.frequency
    return is_commoner and unmarked(proposal.word).replace("'", "") == typed


class Proposer:
    """Everything here is in lower case."""

    def __init__(
        self, model: Model, dictionary: Dictionary, search: Search, personal: frozenset[str]
    ) -> None:
        self.nearby, self.dictionary = Nearby(search, UNLISTED), dictionary
        self.language, self.known, self.personal = model.language, model.lexicon.known, personal
        self.priors, self.capitals = model.arrays["priors"], model.arrays["capitals"]
        self.traits, self.foreign = model.arrays["traits"], model.arrays["foreign"]
        self.formation = Formation(model, personal, dictionary.accepts)
        self.vowels = dict.fromkeys(map(ord, self.language.vowels))
        self.taboo = frozenset(model.taboo())
        self.profanities = tuple(
            w for w in self.taboo.difference(self.language.withheld) if len(w) >= SHORTEST_PROFANITY
        )
        self.rewrites = [rule.partition("/")[::2] for rule in self.language.rewrites]

    def proposals(self, typed: str) -> list[Proposal]:
        """The words that a string may be a typo for, taboo ones included."""
        strings = [*dict.fromkeys(self._rewritten(typed))]
        rewritten = dict(zip(strings, self.nearby.slips(typed, strings), strict=True))
        # The channel knows each rewrite that is a single edit, so the search has allowed for it.
        far = [string for string, (edits, _) in rewritten.items() if edits > 1]
        near = self.nearby.words(typed, MOST_WORDS, BEAM, inf)
        for start in far:
            near += [start, *self.nearby.words(start, 2, BEAM, inf)]
        found = self._with_features(typed, rewritten, far, [*near, *self._splits(typed)])
        # An elision that lost its apostrophe is no stray letter: "larbre" is never "arbre".
        halves = {p.word.partition("'")[2] for p in found if p.word.replace("'", "") == typed}
        found = [proposal for proposal in found if proposal.word not in halves]
        # Hunspell is slow, so it is asked only about strings that could rival the best so far.
        best = min((p.slip.letters - p.meant.frequency for p in found), default=inf)
        strings = self.nearby.strings(typed, STRINGS, best + MARGIN)
        if best > UNLISTED:
            strings += self._with_part_corrected(typed, best + MARGIN - UNLISTED)
        done = {proposal.word for proposal in found}
        return found + self._with_features(
            typed, rewritten, far, (s for s in strings if s not in done)
        )

    def as_typed(self, typed: str) -> TypedWeights:
        """The features of a string that is meant as it stands, less those of its case."""
        entry, letters, formed = self.nearby.looks(typed)
        here = max(UNLISTED - self.priors[entry], 0) if entry >= 0 else 0
        foreign = max(UNLISTED - self.foreign[entry] / 10, 0) if entry >= 0 else 0
        cuts = [cut for cut in range(2, len(typed) - 1) if self._knows(typed[:cut], typed[cut:])]
        english, (borrowed, is_personal) = (
            self.formation.english(typed),
            self.formation.borrowed(typed),
        )
        return TypedWeights(
            base=1,
            letters=letters * min(LONG / len(typed), 1),
            length=min(len(typed), LONG),
            short=max(SHORT - len(typed), 0),
            seen=here > 0,
            frequency=here,
            foreign=foreign > 0,
            foreign_frequency=foreign,
            formed=NO_PARTS_COST - min(formed, NO_PARTS_COST),
            compound=any(min(cut, len(typed) - cut) > PART for cut in cuts),
            prefixed=any(1 < cut <= PART < len(typed) - cut - 1 for cut in cuts),
            opening=0,
            capital=0,
            beside_name=0,
            name_letters=0,
            name_length=0,
            name_foreign=0,
            english=english < inf,
            english_frequency=max(UNLISTED - english, 0),
            borrowed=max(NO_STEM_COST - borrowed, 0),
            borrowed_lead=min(max(letters - borrowed, 0), MOST_LEAD),
            personal_stem=is_personal,
            enclitic=any(host != unmarked(host) for host in self.formation.hosts(typed)),
        )

    def lacks_accent(self, word: str) -> bool:
        """Whether the model lists an accepted word as a far commoner one without its accent."""
        entry = self.nearby.looks(self.language.folded(word))[0]
        return entry >= self.known and bool(self.traits[entry] & Trait.LISTED)

    def is_taboo(self, proposal: Proposal) -> bool:
        """Whether a word must not be written. No list holds every profane compound."""
        word = proposal.word.rpartition("'")[2]
        if not self.taboo.isdisjoint([proposal.word, *word.split()]):
            return True
        listed = proposal.traits & Trait.KNOWN or word in self.personal
        return not listed and (word.startswith(self.profanities) or word.endswith(self.profanities))

    def _knows(self, *words: str) -> bool:
        return all(0 < self.nearby.looks(word)[0] < self.known for word in words)

    def _prior(self, word: str, unlisted: float) -> float:
        entry = self.nearby.looks(word)[0]
        return self.priors[entry] if entry > 0 else unlisted

    def _rewritten(self, typed: str) -> Iterator[str]:
        anchored = f"^{typed}$"
        for wrong, right in self.rewrites:
            at = anchored.find(wrong)
            while at >= 0:
                yield (anchored[:at] + right + anchored[at + len(wrong) :]).strip("^$ ")
                at = anchored.find(wrong, at + 1)

    def _splits(self, typed: str) -> Iterator[str]:
        """With an apostrophe after an elision, or a space beside a small word."""
        for elision in self.language.elisions:
            if typed.startswith(elision[:-1]) and len(typed) >= len(elision):
                yield elision + typed[len(elision) - 1 :]
        for cut in range(1, len(typed) - 1):
            head, tail = typed[:cut], typed[cut:]
            has_small = min(self._prior(head, inf), self._prior(tail, inf)) < SMALL_WORD
            is_elision = f"{head}'" in self.language.elisions and cut < 3
            if has_small and not is_elision and self._knows(head, tail):
                yield f"{head} {tail}"

    def _with_part_corrected(self, typed: str, limit: float) -> list[str]:
        """With one part corrected, where the other is a word or an ending as it stands."""
        strings = []
        for cut in range(PART, len(typed) - 1):
            head, tail = typed[:cut], typed[cut:]
            first, second = (self.nearby.looks(part)[0] for part in (head, tail))
            if second > 0 and not 0 < first < self.known:
                strings += [word + tail for word in self.nearby.words(head, 2, MARGIN, inf)]
            if first > 0 and len(tail) >= PART and not 0 < second < self.known:
                strings += [head + word for word in self.nearby.words(tail, 2, MARGIN, inf)]
        costs = (cost for _, cost in self.nearby.slips(typed, strings))
        ranked = sorted({*zip(costs, strings, strict=True)})
        return [string for cost, string in ranked[:PART_CORRECTIONS] if cost < limit]

    def _consonants(self, word: str) -> list[str]:
        return [letter for letter, _ in groupby(word.translate(self.vowels))]

    def _with_features(
        self, typed: str, rewritten: Container[str], far: list[str], strings: Iterable[str]
    ) -> list[Proposal]:
        """Those of the strings that are words. A slip may come on top of a `far` rewrite."""
        others = [string for string in dict.fromkeys(strings) if string != typed]
        slips = self.nearby.slips(typed, others)
        for start in far:
            for i, (edits, cost) in enumerate(self.nearby.slips(start, others)):
                if cost + REWRITE < slips[i][1]:
                    slips[i] = edits + 1, cost + REWRITE
        entry, own_letters, _ = self.nearby.looks(typed)
        own_prior = min(self.priors[entry], UNLISTED) if entry >= 0 else UNLISTED
        found, bare, has_enclitic = [], unmarked(typed), any(self.formation.hosts(typed))
        consonants, marked = self._consonants(bare), [c for c in typed if c not in bare]
        for word, (edits, cost) in zip(others, slips, strict=True):
            if not (described := self._word(word, own_letters, own_prior)):
                continue
            plain = unmarked(word)
            is_split = word.replace(" ", "").replace("'", "") == typed
            slip = SlipWeights(
                letters=REWRITE if is_split else cost,
                second=edits > 1,
                marks=plain == bare,
                same_letters=set(word) == set(typed),
                anagram=sorted(word) == sorted(typed),
                strange=len(set(bare) - set(plain)),
                consonants=self._consonants(plain) == consonants,
                first=plain[:1] != bare[:1],
                last=plain[-1:] != bare[-1:],
                shorter=len(word) < len(typed),
                space=" " in word,
                density=min(cost / len(word), MAX_LETTER_COST),
                rewrite=word in rewritten,
                unmarking=sum(c not in word for c in marked),
                inflection=(plain != bare) * self.formation.inflection(typed, word),
                enclitic=has_enclitic and plain != bare,
                bare=plain == typed,
            )
            found.append(Proposal(word, *described, slip))
        return found

    def _word(
        self, word: str, own_letters: float, own_prior: float
    ) -> tuple[int, float, MeantWeights] | None:
        """The traits, capitals and features of a string, if it is a word or a phrase."""
        entry, letters, formed = self.nearby.looks(word)
        traits, capitals, refused = 0, 0.0, False
        prior = min(self.priors[entry], UNLISTED) if entry >= 0 else UNLISTED
        if 0 < entry < self.known:
            traits = self.traits[entry] | Trait.KNOWN | Trait.SEEN
            capitals, prior = self.capitals[entry] / 255, self.priors[entry]
        elif word in self.personal:
            capitals, prior = 0.5, PERSONAL_PRIOR
        elif " " in word:
            parts = [found for part in word.split() if (found := self._word(part, own_letters, 0))]
            if len(parts) <= word.count(" ") or any(part[1] == 1 for part in parts[1:]):
                return None
            capitals, prior = parts[0][1], -sum(part[2].frequency for part in parts)
        elif not self.dictionary.accepts(word):
            capitals = self.dictionary.accepts(self.language.capitalised(word))
            # A dictionary lacks words that people write, far more often than they write the typo.
            if (refused := not capitals) and prior > own_prior - COMMONER:
                return None
        elif (head := word[: word.find("'") + 1]) in self.language.elisions:
            parted = self._prior(head[:-1], SMALL_WORD) + self._prior(word[len(head) :], UNLISTED)
            prior = min(parted, prior)
        unlisted = prior == UNLISTED
        meant = MeantWeights(
            frequency=-prior,
            refused=refused,
            unlisted=unlisted,
            oddness=unlisted * (letters - own_letters),
            formed=unlisted * (NO_PARTS_COST - min(formed, NO_PARTS_COST)),
            lowered=0,
            raised=0,
            renamed=0,
            english=self.formation.english(word) < prior,
        )
        return traits, capitals, meant
