"""The parts of a model, from a Hunspell dictionary and the frequencies that wordfreq has."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from heapq import nlargest
from itertools import chain, islice
from random import Random

from likelier.errors import LikelierError
from likelier.runtime.progress import Advance
from likelier.spelling.dictionary import Dictionary, Files, Hunspell
from likelier.spelling.kernel.lexicon import LONGEST_WORD
from likelier.spelling.language import Language, unmarked
from likelier.spelling.lattice import Trait
from likelier.spelling.model import Model
from likelier.spelling.model.weights import FROM_DICTIONARY
from likelier.spelling.training.assembly import Errors, Vocabulary, assemble
from likelier.spelling.training.channel.edits import guessed_rates
from likelier.spelling.training.hunspell import channel, frequencies, orthography
from likelier.spelling.training.hunspell.rules import Rules

# Hunspell takes some 10 µs for a plain word, and up to a hundred times that to accept a compound.
# These bound the time of a build. A word that is left out is still accepted, and found by one edit.
MOST_CHECKED, COMPOUNDS_CHECKED = 250_000, 40_000
PREFIX = 4  # letters, which the forms of a stem nearly always share with it
MOST_FORMS = 40  # of one stem
TRAINING_WORDS = 40_000  # the commonest words, whose typos train the channel
NOVEL_SHARE = 0.03
UNLISTED = 1e-8  # the share of a word that no list has, which is about the least that one shows
# A word that the list lacks is rarer than its rarest, and rarer again for each letter past a few.
RARER, PER_LETTER, SHORT = 0.3, 1.4, 3
RAREST_WITHOUT_LIST = 1e-3  # stands for the rarest share where there is no list
CAPITAL_SHARE, EITHER_CASE = 0.04, 0.6  # of a word in lower case, and if a stem has the capital too
NOUNS = 0.15  # a language with this share of capitals gives them to more than names
INTERNATIONAL = 0.1  # a name is at least this common in another language, for its share here
# A word without its accent is a slip, though it is a form of another stem, if the word is this many
# times as common as that stem, and as the string itself.
OVER_STEM, OVER_BARE = 500, 5
STEPS = 10  # of progress; a step is some seconds


def learn(files: Files, name: str, code: str, advance: Advance) -> tuple[Vocabulary, Errors]:
    """The parts of a model for the dictionary that messages call `name`, in the language `code`."""
    rules, hunspell = Rules(files, name), Hunspell(files)
    if not any(hunspell.accepts(stem) for stem, _ in rules.stems):
        raise LikelierError(
            f"Hunspell finds no words in {name}. Its first line must be their number, and its "
            "encoding the one that SET names in the .aff file."
        )
    code = code or re.split("[-_]", rules.value("LANG"))[0]
    listed = frequencies.matching_list(code, hunspell.accepts)
    own = orthography.own_letters(rules)
    language = orthography.profile(rules, code or listed, own)
    spelled = re.escape("".join(sorted({*own, *language.borrowed})))
    is_spelled = re.compile(rf"(?!')[{spelled}']{{1,{LONGEST_WORD}}}(?<!')").fullmatch
    strings = {w: f for w, f in (frequencies.commonest(listed) if listed else ()) if is_spelled(w)}
    advance(1)

    sorter = WordSorter(rules, hunspell, language, own)
    for rank, (string, share) in enumerate(islice(strings.items(), MOST_CHECKED)):
        sorter.sort(string, share, thorough=rank < COMPOUNDS_CHECKED)
        advance(5 / MOST_CHECKED)
    sorter.rejected |= islice(strings.items(), MOST_CHECKED, None)
    forms = ((form, share) for form, share in _forms(rules, language, strings) if is_spelled(form))
    for form, share in islice(forms, max(MOST_CHECKED - len(strings), 0)):
        sorter.learn(form, share)
        advance(5 / MOST_CHECKED)
    if not (known := sorter.known):
        raise LikelierError(f"{name} has no words that are made of letters.")

    bare = sorted({*_without_accents(known, hunspell)}) if listed else []
    sorter.rejected |= {word: known.pop(word) for word in bare}

    foreign = frequencies.foreign_frequencies(listed, is_spelled)
    if not listed:  # a guessed share must not make a small word look foreign
        foreign = {word: min(share, known.get(word, 1)) for word, share in foreign.items()}
    advance(1)
    common = {word: known[word] for word in nlargest(TRAINING_WORDS, known, key=known.__getitem__)}
    letters = orthography.alphabet(
        common | dict(islice(sorter.rejected.items(), TRAINING_WORDS)), own, language
    )
    hints = channel.initial_hints(rules, language, letters, common)
    language = language._replace(vowels=tuple(hints.vowels))
    errors = Errors(
        letters, guessed_rates(letters, hints), channel.consonant_tables(letters, hints)
    )
    draft = Vocabulary(common, {}, {}, NOVEL_SHARE, language=language, weights=FROM_DICTIONARY)
    typos = {w: f for w, f in sorter.rejected.items() if foreign.get(w, 0) < INTERNATIONAL * f}
    if typos:
        model = assemble(draft, errors)
        rates = channel.observed_rates(model, letters, errors.edits, typos, sorter.accepts)
        errors = replace(errors, edits=rates)
    advance(1)
    vocabulary = replace(
        draft,
        known=known,
        attested=dict.fromkeys(foreign, UNLISTED / 10) | sorter.rejected,
        capitals=sorter.capitals,
        foreign=foreign,
        traits=dict.fromkeys(_names(known, sorter.capitals, foreign), Trait.NAME)
        | dict.fromkeys(bare, Trait.LISTED),
        dictionary=files.packed(),
    )
    return vocabulary, errors


def capitals_in(model: Model, dictionary: Dictionary, words: Iterable[str]) -> dict[str, float]:
    """Those of the words that only a model's dictionary has, each with its share of capitals."""
    shares = {}
    for word in words:
        if not 0 <= model.lexicon.number(word) < model.lexicon.known:
            if dictionary.accepts(word):
                shares[word] = CAPITAL_SHARE
            elif dictionary.accepts(model.language.capitalised(word)):
                shares[word] = 1
    return shares


class WordSorter:
    """Sorts strings in lower case into known words, with their capitals, and rejected ones."""

    def __init__(self, rules: Rules, hunspell: Hunspell, language: Language, own: set[str]) -> None:
        plain = rules.without_compounds()
        self.thorough, self.without_compounds = hunspell, Hunspell(plain) if plain else hunspell
        self.language = language
        self.capitalised = {stem for stem, _ in rules.stems if not stem.islower()}
        # Most strings start like no such stem, which spares Hunspell a second question.
        self.starts = {language.folded(stem)[:PREFIX] for stem in self.capitalised}
        self.folds = [(c.casefold(), c) for c in sorted(own) if c.casefold() != c]
        self.known: dict[str, float] = {}
        self.capitals: dict[str, float] = {}
        self.rejected: dict[str, float] = {}

    def accepts(self, word: str) -> bool:
        """Whether a string is a word with a capital or without."""
        return self.thorough.accepts(self.language.capitalised(word))

    def sort(self, string: str, share: float, *, thorough: bool) -> None:
        """Give the share of a case-folded string to the words that it stands for."""
        spellings = [string, *self._unfolded(string)] if self.folds else [string]
        words = [word for word in spellings if self.learn(word, share)]
        if not words and thorough and self.thorough is not self.without_compounds:
            words = [word for word in spellings if self.learn(word, share, self.thorough)]
        for word in words if len(words) > 1 else ():
            self.known[word] = share / len(words)
        if not words:
            self.rejected[string] = share

    def learn(self, word: str, share: float, hunspell: Hunspell | None = None) -> bool:
        """Add a string to the known words, if it is one."""
        accepts, capitalised = (
            (hunspell or self.without_compounds).accepts,
            self.language.capitalised(word),
        )
        starts = word[:PREFIX], word[: PREFIX - 1], word[: PREFIX - 2]
        if accepts(word):
            capitals = EITHER_CASE if capitalised in self.capitalised else CAPITAL_SHARE
        elif (hunspell or not self.starts.isdisjoint(starts)) and accepts(capitalised):
            capitals = 1
        else:
            return False
        self.known[word], self.capitals[word] = share, capitals
        return True

    def _unfolded(self, string: str) -> Iterator[str]:
        for plain, letter in self.folds:
            for match in re.finditer(f"(?={plain})", string) if plain in string else ():
                yield string[: match.start()] + letter + string[match.start() + len(plain) :]


def _forms(
    rules: Rules, language: Language, strings: Mapping[str, float]
) -> Iterator[tuple[str, float]]:
    """The words that the dictionary spells out and the list lacks, each with a guess at its share.

    Stems that the list has come first, with their forms. Then come the others, and their forms.
    """
    chance, seen = Random(0), set(strings)
    least = min(strings.values(), default=RAREST_WITHOUT_LIST)

    def share(word: str) -> float:
        return max(least * RARER * PER_LETTER ** -max(len(word) - SHORT, 0), UNLISTED / 10)

    def inflected(stems: Iterable[tuple[str, str]], most: int) -> Iterator[str]:
        for stem, flags in stems:
            taken = rules.suffixes(stem, flags)
            yield from (rule.on(stem) for rule in chance.sample(taken, min(len(taken), most)))

    stems = sorted(rules.stems, key=lambda row: (-strings.get(row[0].lower(), 0), len(row[0])))
    most = max(min(2 * MOST_CHECKED // len(stems), MOST_FORMS), 1)
    bare = (stem for stem, _ in stems)
    for written in chain(islice(bare, MOST_CHECKED // 2), inflected(stems, most), bare):
        if (word := language.folded(written)) not in seen:
            seen.add(word)
            yield word, share(word)


def _without_accents(known: Mapping[str, float], hunspell: Hunspell) -> Iterator[str]:
    """The words that are accepted only by chance: `musica` is a form of the rare `musicar`."""
    for word, share in known.items():
        if share > OVER_STEM * UNLISTED and share > OVER_BARE * known.get(
            bare := unmarked(word), 1
        ):
            # Hunspell names only one analysis, so a stem that nobody writes may hide a common one.
            stems = [known.get(stem.lower(), 1) for stem in hunspell.stems(bare)]
            if stems and share > OVER_STEM * max(stems):
                yield bare


def _names(
    known: Mapping[str, float], capitals: Mapping[str, float], foreign: Mapping[str, float]
) -> list[str]:
    """The words that always have a capital. If nouns do too, those that other languages share."""
    proper = [word for word, share in capitals.items() if share == 1]
    if sum(known[word] for word in proper) < NOUNS * sum(known.values()):
        return proper
    return [word for word in proper if foreign.get(word, 0) > INTERNATIONAL * known[word]]
