"""Builds the context network from pinned packages and a pinned model's word vectors.

    python models/network/build.py OUTPUT [--start NETWORK] [--hold-out PATH...]

It needs Debian 12's apt-get, micromamba and a C++ compiler, downloads 5 GB, and trains for an hour
on one core, or on a GPU if there is one. Lines that overlap the held-out files or folders are left
out. With a network to start from, training goes on from that one's weights.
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
import everyday
import rivals
import train
from embeddings import pretrained
from pack import pack, symbol_arrays, unpack
from vocabulary import ROWS, Vocabulary

from likelier.io import storage
from likelier.spelling.kernel.symbols import Symbols

EVERYDAY_TIMES = 2  # such text is scarce


def count_words(texts: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(" ".join(set(text.split("\n"))).split())
    words: Counter[str] = Counter()
    for token, times in counts.items():
        words[token.lower().strip('.,;:!?()"')] += times
    return words


def held_out_texts(paths: Iterable[Path]) -> Iterator[tuple[str, float]]:
    """Each file as one line, with JSON's line breaks and the marks of comments as spaces."""
    for path in paths:
        for file in filter(Path.is_file, [path, *path.rglob("*")]):
            text = file.read_text("utf-8", "replace").replace("\\n", " ")
            yield " ".join(word for word in text.split() if word.strip("#*/!")), 0


def learn(
    parts: Sequence[tuple[np.ndarray, int]],
    vocabulary: Vocabulary,
    plan: train.Plan,
    output: Path,
    start: Path | None,
) -> None:
    """Train on some encoded texts, each counted some whole times, and write the network."""
    spellings = vocabulary.spellings[:ROWS]
    is_word = np.array([word[-1:].isalpha() for word in spellings])
    is_word[[train.PROPER_NAME, train.RARE]] = True
    items, examples = corpus.join(parts, is_word)
    columns = items[:, 1].astype(np.int16), *items[:, 2:].T.astype(np.uint8, "C"), examples
    draws = train.rival_draws(vocabulary.rival_starts, vocabulary.rivals, ROWS)
    vectors = pretrained(spellings, train.VECTOR)
    text = train.Corpus(*columns)
    network = train.Network(plan, train.priors_of(text, ROWS), vocabulary.classes, vectors)
    if start:
        unpack(*storage.load(start, "network")[:2], network, spellings)
    train.train(network, text, draws, plan)
    counts = np.bincount(items[examples, 0], minlength=len(vocabulary.spellings))
    storage.save(output, "network", *pack(network, vocabulary, counts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--start", type=Path)
    parser.add_argument("--hold-out", type=Path, nargs="*", default=[])
    options = parser.parse_args()
    technical = [text for _, text in debian.texts(debian.pinned())]
    vocabulary = rivals.choose(count_words(technical))
    symbols = Symbols(symbol_arrays(vocabulary), ROWS)
    held_out = corpus.encode(symbols, held_out_texts(options.hold_out))
    kinds = ((text.split("\n\n") for text in technical), 1), (everyday.texts(), EVERYDAY_TIMES)
    parts = [
        (corpus.distinct(corpus.encode(symbols, corpus.rated(texts)), held_out), times)
        for texts, times in kinds
    ]
    learn(parts, vocabulary, train.Plan(), options.output, options.start)


if __name__ == "__main__":
    main()
