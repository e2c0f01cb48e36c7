"""Builds a model from a corpus, lists, an ARPA file and a base model, or from any of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any

import numpy as np

from likelier.errors import LikelierError, ModelError
from likelier.io.files import StrPath
from likelier.io.model_names import model_name
from likelier.runtime.progress import Advance, progress
from likelier.spelling.dictionary import Files
from likelier.spelling.model import Model
from likelier.spelling.training import sources
from likelier.spelling.training.arrays import Floats, Pair
from likelier.spelling.training.assembly import Errors, Vocabulary, assemble
from likelier.spelling.training.channel.edits import edit_rates
from likelier.spelling.training.channel.letters import Letters, choose_letters
from likelier.spelling.training.context import ngrams
from likelier.spelling.training.context.ngrams import BOUNDARY
from likelier.spelling.training.disassembly import Parts, disassemble
from likelier.spelling.training.hunspell import recipe
from likelier.spelling.training.inputs import arpa_files, frequency_lists, typo_pairs
from likelier.spelling.training.morphology.inflections import predict_forms, yo_variants
from likelier.spelling.training.read.corpus import count_corpus
from likelier.spelling.training.read.counting import Counts, check_size, lower_i
from likelier.spelling.training.sources import Source
from likelier.spelling.training.typos import word_posteriors

KNOWN, ATTESTED = 0.5, 0.001  # the least P(word) for a string to be known, and to be remembered
LONE_USE_CAP = 0.25  # on P(word), for a string that is seen once and that the dictionary refuses
LEAST_NOVEL, MOST_NOVEL = 0.001, 0.5
RAREST = 1e-15  # a share; the kernel takes far rarer words for listed typos
CAPITAL_SHARE, CAPITAL_USES = 0.25, 1.0  # the beta prior on a word's share of capitals
WORDS_WITH_RIVALS = 10_000  # the commonest; only these may be corrected to another known word
STEPS = 4


def train(
    texts: Any,
    pairs: Any,
    frequencies: Any,
    arpa: Any,
    hunspell: StrPath | None,
    base: Model | None,
    show: bool,
) -> Model:
    """The model behind `Corrector.train`, which describes the arguments."""
    if hunspell is not None and base:
        raise LikelierError("A model starts from a base or from a Hunspell dictionary, not both.")
    # The other inputs come first, so that a fault in one is found before the long count.
    listed = typo_pairs(pairs)
    given = [*frequency_lists(frequencies), *arpa_files(arpa, show)]
    if hunspell is not None:
        path = Path(hunspell)
        name = model_name(path.stem)
        files = Files.read(path).tidied()
        base = from_dictionary(files, str(path), name.language if name else "", show)
    counts = count_corpus(texts, show)
    if len(counts.words) == 1 and not given and not (base and listed):
        if base and hunspell is not None:
            return base
        raise LikelierError(
            "There are no words to learn from. Give some text, a frequency list or an ARPA file."
        )
    with progress("Building the model", STEPS, show=show) as advance:
        if not (base and base.dictionary):
            return build(counts, listed, given, _parts(base) if base else None, advance)
        counts = counts.respelled([base.language.elided(word)[1] for word in counts.words])
        capitals = recipe.capitals_in(base, base.dictionary, counts.words)
        return build(counts, listed, given, _parts(base), advance, capitals)


def from_dictionary(files: Files, name: str, code: str, show: bool) -> Model:
    """The model of a Hunspell dictionary, which messages call `name`, in the language `code`."""
    with progress(f"Building the model for {name}", recipe.STEPS, show=show) as advance:
        return assemble(*recipe.learn(files, name, code, advance))


def build(
    counts: Counts,
    pairs: Sequence[Pair],
    given: Sequence[Source],
    base: Parts | None,
    advance: Advance = lambda _: None,
    accepted: Mapping[str, float] | None = None,
) -> Model:
    """A model. The words of the `given` sources and the base are trusted; a corpus's are judged.

    If the base has a dictionary, `accepted` has its words in the corpus, with their capitals.
    """
    old = base.vocabulary if base else Vocabulary({}, {}, {}, 1)
    given = [*given, *([Source(base.context, inf, old.novel_share)] if base else [])]
    trusted = {word for source in given for word in source.model.words} | {BOUNDARY}
    trusted |= {*(accepted or ())}
    new = np.array([word not in trusted for word in counts.words], float)

    def with_corpus(kept: Floats) -> list[Source]:
        return [*given, sources.from_corpus(counts, kept, new)] if len(new) > 1 else [*given]

    raw = _shares(with_corpus(np.ones(len(new))))
    check_size(len(raw))
    errors = _errors(raw, pairs, base)
    capitals = {**dict.fromkeys(raw, CAPITAL_SHARE), **old.capitals, **(accepted or {})}
    capitals |= _capitals(counts, capitals)
    advance(1)
    posteriors = word_posteriors(counts, trusted, Vocabulary(raw, {}, capitals, 1), errors)
    if accepted is not None:  # one use does not outweigh a dictionary
        posteriors = np.where(
            (new > 0) & (counts.unigrams < 2), np.minimum(posteriors, LONE_USE_CAP), posteriors
        )
    advance(1)

    mixed = with_corpus(posteriors)
    shares = _shares(mixed)
    doubted = {w: p for w, p in zip(counts.words, posteriors.tolist(), strict=True) if p < KNOWN}
    known = {word: share for word, share in shares.items() if word not in doubted}
    attested = dict(old.attested) if base else predict_forms(known)
    for word, posterior in doubted.items():
        if posterior >= ATTESTED:
            attested[word] = max(attested.get(word, 0), shares[word])
    yo_pairs = list(yo_variants(known)) if "ё" in errors.letters.letters else []
    attested |= {other: known[word] for word, other in yo_pairs}
    # Too little is known of a rare word's contexts to say that a neighbour was meant.
    rare = sorted(known, key=known.__getitem__, reverse=True)[
        0 if old.dictionary else WORDS_WITH_RIVALS :
    ]
    novel = np.average([s.novel_share for s in mixed], weights=[s.weight for s in mixed])
    vocabulary = replace(
        old,
        known=known,
        attested=attested,
        capitals=capitals,
        variants={*rare, *(word for pair in yo_pairs if pair[1] in known for word in pair)},
        novel_share=float(np.clip(novel, LEAST_NOVEL, MOST_NOVEL)),
    )
    listed = {word: meant for word, meant in errors.listed.items() if word not in known}
    context = ngrams.mix([BOUNDARY, *known], [(s.weight, s.model) for s in mixed])
    advance(1)
    has_context = len(context.bigrams.keys) > 0
    return assemble(vocabulary, replace(errors, listed=listed), context if has_context else None)


def _shares(mixed: Sequence[Source]) -> dict[str, float]:
    """Each word's probability in the mixture."""
    total = sum(source.weight for source in mixed)
    shares: dict[str, float] = {}
    for source in mixed:
        column = source.model.unigrams * source.weight / total
        for word, share in zip(source.model.words, column.tolist(), strict=True):
            shares[word] = max(shares.get(word, 0) + share, RAREST)
    del shares[BOUNDARY]
    return shares


def _capitals(counts: Counts, priors: Mapping[str, float]) -> dict[str, float]:
    prior = np.array([priors.get(word, 0) for word in counts.words])
    shares = (counts.capital + CAPITAL_USES * prior) / (
        counts.capital + counts.lower + CAPITAL_USES
    )
    return dict(zip(counts.words, shares.tolist(), strict=True))


def _errors(shares: Mapping[str, float], pairs: Sequence[Pair], base: Parts | None) -> Errors:
    small = lower_i(shares)
    lowered = ((typed.replace("I", small), meant.replace("I", small)) for typed, meant in pairs)
    pairs = [(typed, meant) for typed, meant in lowered if typed != meant]
    letters = choose_letters({**dict.fromkeys("".join(typed for typed, _ in pairs), 0), **shares})
    listed = {typed: list(meant) for typed, meant in (base.errors.listed if base else {}).items()}
    for typed, meant in pairs:
        if meant in shares and meant not in listed.setdefault(typed, []):
            listed[typed].append(meant)
    if not base:
        return Errors(letters, edit_rates(letters, pairs), listed=listed)
    letters = _extended(base.errors.letters, letters)
    edits = edit_rates(letters, pairs, base.errors.edits)
    return replace(base.errors, letters=letters, edits=edits, listed=listed)


def _extended(old: Letters, new: Letters) -> Letters:
    """A base's alphabet with more letters. Its tables still fit: the new ones share a column."""
    native = dict.fromkeys(old.letters[: old.native] + new.letters[: new.native])
    letters = "".join(native | dict.fromkeys(old.letters + new.letters))
    return Letters(letters, len(native), old.classes)


def _parts(base: Model) -> Parts:
    try:
        return disassemble(base)
    except (IndexError, ValueError) as error:
        raise ModelError("The base model is damaged. Copy or train it again.") from error
