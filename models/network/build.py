"""Builds the context network from pinned packages and a pinned model's word vectors.

    python models/network/build.py OUTPUT [--hold-out PATH...]

It needs Debian 12's apt-get and a C++ compiler, downloads 4 GB, and trains for an hour on one core,
or on a GPU if there is one. Lines that overlap the held-out files or folders are left out.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parent.parent))

import corpus
import debian
import rivals
import train
from embeddings import pretrained
from pack import pack, symbol_arrays
from vocabulary import ROWS, Vocabulary

from likelier.io import storage
from likelier.spelling.kernel.symbols import Symbols

GENERAL_TIMES = 3  # edited everyday text is scarce


def count_words(texts: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(text.split())
    words: Counter[str] = Counter()
    for token, times in counts.items():
        words[token.lower().strip('.,;:!?()"')] += times
    return words


def held_out_texts(paths: Iterable[Path]) -> Iterator[str]:
    """Each file as one line, with JSON's line breaks and the marks of comments as spaces."""
    for path in paths:
        for file in filter(Path.is_file, [path, *path.rglob("*")]):
            text = file.read_text("utf-8", "replace").replace("\\n", " ")
            yield " ".join(word for word in text.split() if word.strip("#*/!"))


def learn(
    parts: Sequence[tuple[np.ndarray, int]], vocabulary: Vocabulary, plan: train.Plan, output: Path
) -> None:
    """Train on some encoded texts, each counted some whole times, and write the network."""
    spellings = vocabulary.spellings[:ROWS]
    is_word = np.array([word[-1:].isalpha() for word in spellings])
    is_word[[train.PROPER_NAME, train.RARE]] = True
    items, examples = corpus.join(parts, is_word)
    columns = items[:, 1].astype(np.int16), items[:, 2].astype(np.uint8), examples
    draws = train.rival_draws(vocabulary.rival_starts, vocabulary.rivals, ROWS)
    start = pretrained(spellings, train.VECTOR)
    network = train.train(train.Corpus(*columns), vocabulary.classes, draws, start, plan)
    counts = np.bincount(items[examples, 0], minlength=len(vocabulary.spellings))
    storage.save(output, "network", *pack(network, vocabulary, counts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--hold-out", type=Path, nargs="*", default=[])
    options = parser.parse_args()
    technical = [text for _, text in debian.texts(debian.pinned())]
    vocabulary = rivals.choose(count_words(technical))
    symbols = Symbols(symbol_arrays(vocabulary), ROWS)
    held_out = corpus.encode(symbols, held_out_texts(options.hold_out))
    sources = (technical, 1), (corpus.general_texts(), GENERAL_TIMES)
    parts = [(corpus.distinct(corpus.encode(symbols, t), held_out), times) for t, times in sources]
    learn(parts, vocabulary, train.Plan(), options.output)


if __name__ == "__main__":
    main()
