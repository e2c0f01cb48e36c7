"""Rebuilds the bundled English model from its sources. Run it with `make model`."""

import argparse
import lzma
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import sources
from phonetics import learn_sounds
from terms import terms
from vocabulary import apostrophe_slips, choose_vocabulary

from likelier.io import storage
from likelier.spelling.language import ENGLISH
from likelier.spelling.model import KIND, Model
from likelier.spelling.training.assembly import Errors, assemble
from likelier.spelling.training.channel.edits import edit_rates
from likelier.spelling.training.channel.letters import choose_letters
from likelier.spelling.training.context import ngrams
from likelier.spelling.training.context.ngrams import BITS, BOUNDARY, LAST_WORD, NgramModel
from likelier.spelling.training.read.counting import Counts, count_texts

# Each source's weight in the language model.
SPEECH, WEB, GLOSSES, MANUALS = 0.6, 0.25, 0.05, 0.1


def build(held_out: set[str]) -> Model:
    """The model, learned without the typo pairs of the `held_out` misspellings."""
    listed = [(typed, meant) for typed, meant in sources.typo_pairs() if typed not in held_out]
    pairs = [pair for pair in listed if sources.WORD.fullmatch(pair[1])]
    spoken = sources.pronunciations()
    every_letter = dict.fromkeys(
        [*sources.foreign_frequencies(), *map(_lower, sources.scowl())], 0.0
    )
    letters = choose_letters(every_letter | sources.frequencies())
    errors = Errors(
        letters, edit_rates(letters, pairs), learn_sounds(letters, spoken, pairs), spoken
    )
    manuals = [_counted(sources.manual(package)) for package in sources.MANUALS]
    speech = sources.speech()
    vocabulary, meanings = choose_vocabulary(errors, listed, manuals, terms(), speech)
    # In speech transcripts "cant" is mostly "can't". The web list has no apostrophes at all.
    clipped = apostrophe_slips(vocabulary.known)
    mostly_typos = {word for word, share in clipped.items() if share > 0.5}
    context = ngrams.mix(
        [BOUNDARY, *vocabulary.known],
        [
            (SPEECH, ngrams.without(speech, mostly_typos)),
            (
                WEB,
                ngrams.without(
                    sources.web(), {word for word, share in clipped.items() if share > 0.02}
                ),
            ),
            (GLOSSES, _smoothed(_counted(sources.glosses()))),
            (MANUALS, _smoothed(Counts.merged(manuals))),
        ],
    )
    errors = replace(errors, listed=meanings, mix_ups=sources.mix_ups())
    return assemble(vocabulary, errors, without_splits(context))


def without_splits(model: NgramModel) -> NgramModel:
    """The model less the pairs that are a compound with a stray space, such as "in stead"."""
    words, keys = np.array(model.words, object), model.bigrams.keys
    firsts, seconds, compounds = words[keys >> BITS], words[keys & LAST_WORD], {*ENGLISH.compounds}
    is_split = [bool(a and b) and a + b in compounds for a, b in zip(firsts, seconds, strict=True)]
    return model._replace(bigrams=model.bigrams.where(~np.array(is_split)))


def _lower(entry: tuple[str, int, str]) -> str:
    return entry[0].lower()


def _counted(paragraphs: Iterable[str]) -> Counts:
    return count_texts([paragraph] for paragraph in paragraphs)


def _smoothed(counts: Counts) -> NgramModel:
    return ngrams.from_counts(counts.words, counts.unigrams, counts.bigrams, counts.trigrams)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="compressed if its name ends in .xz")
    parser.add_argument(
        "--hold-out",
        type=Path,
        nargs="*",
        default=[],
        metavar="TSV",
        help="files whose first column holds misspellings to learn nothing from",
    )
    options = parser.parse_args()
    lines = [line for path in options.hold_out for line in path.read_text("utf-8").splitlines()]
    model = build({line.partition("\t")[0] for line in lines})
    data = storage.dumps(KIND, model.settings, model.arrays)
    if options.output.suffix == ".xz":
        # Most arrays have four-byte entries.
        filters = [{"id": lzma.FILTER_LZMA2, "preset": 9, "lc": 2, "lp": 2, "pb": 2}]
        data = lzma.compress(data, filters=filters)
    options.output.write_bytes(data)
    print(f"{options.output}: {model.lexicon.known - 1:,} known words, {len(data):,} bytes")


if __name__ == "__main__":
    main()
