"""Reads a language model in the ARPA format, up to its trigrams."""

import re
from array import array
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from likelier.errors import LikelierError
from likelier.runtime.progress import Advance
from likelier.spelling.training.context import ngrams
from likelier.spelling.training.context.ngrams import BITS, BOUNDARY, Level, NgramModel, pack_keys
from likelier.spelling.training.read.counting import GAP, as_word, check_size, lower_i
from likelier.spelling.training.read.files import bad_line, numbered_lines, read_chunks

ORDER = 3
MOST_NGRAMS = 100_000_000  # of the orders that are read
NEVER = -99.0  # the log probability that the format gives to what cannot happen
LARGEST_BACKOFF = 99.0
SENTENCE_MARKS = ("<s>", "</s>")
_SIZE = re.compile(r"ngram +(\d{1,3}) *= *(\d{1,18})")


def read_arpa(path: Path, advance: Advance = lambda _: None) -> NgramModel:
    """The model over its words in lower case. Punctuation, numbers and <unk> are left out."""
    tokens: dict[str, int] = {}
    (_, unigrams, word_backoffs), pairs, triples = _read_levels(path, tokens, advance)
    exact = ngrams.from_backoff(
        list(tokens), unigrams, word_backoffs, Level.of(*pairs[:2]),
        Level.of(pairs[0], pairs[2]), Level.of(*triples[:2]),
    )  # fmt: skip
    # A sentence starts as often as one ends, though the file gives a start no probability.
    weights = np.maximum(unigrams, 1e-30)
    if tokens.keys() >= set(SENTENCE_MARKS):
        weights[tokens["<s>"]] = 1e6 * weights[tokens["</s>"]]
    folded = [BOUNDARY if token in SENTENCE_MARKS else as_word(token) or None for token in tokens]
    small = lower_i(word for word in folded if word)
    folded = [word and word.replace("I", small) for word in folded]
    words = sorted({BOUNDARY, *(word for word in folded if word)})
    if len(words) == 1:
        raise LikelierError(f"{path} lists no words.")
    number = {word: i for i, word in enumerate(words)}
    numbers = np.array([GAP if word is None else number[word] for word in folded], np.int64)
    kept = numbers != GAP
    shares = np.bincount(numbers[kept], np.maximum(unigrams[kept], 1e-15), len(words))

    # "The" and "the" become one history, so what follows each is averaged by how likely it is.
    def averaged(level: Level, histories: Level, order: int) -> Level:
        joint = Level(level.keys, level.values * histories.at(level.keys >> BITS))
        keys, masses = joint.renumbered(numbers, order)
        totals = histories.renumbered(numbers, order - 1).at(keys >> BITS)
        return Level(keys, np.minimum(masses / np.maximum(totals, 1e-300), 1)).where(masses > 0)

    singles = Level(np.arange(len(tokens)), weights)
    doubles = Level.of(pairs[0], pairs[1] * weights[pairs[0] >> BITS])
    levels = averaged(exact.bigrams, singles, 2), averaged(exact.trigrams, doubles, 3)
    return NgramModel(words, shares / shares.sum(), *levels)


def _read_levels(
    path: Path, tokens: dict[str, int], advance: Advance
) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each order, the n-grams' keys, probabilities and backoff weights."""
    lines = numbered_lines(path, read_chunks(path, advance=advance))
    sizes, (number, line) = _read_header(path, lines)
    levels = []
    for order in range(1, ORDER + 1):
        words, logs = array("q"), array("d")
        if order in sizes:
            if line != f"\\{order}-grams:":
                raise bad_line(path, number, line, f"the heading of the {order}-grams")
            for number, line in lines:
                if line.startswith("\\"):
                    break
                # Only tabs and plain spaces part fields: a token may hold any other space.
                fields = [field for field in line.replace("\t", " ").split(" ") if field]
                try:
                    logs.extend(_logs(fields, order))
                    if order == 1:
                        tokens.setdefault(fields[1], len(tokens))
                    words.extend([tokens[token] for token in fields[1 : order + 1]])
                except ValueError:
                    expected = f"a log probability, {order} word(s) and perhaps a backoff"
                    raise bad_line(path, number, line, expected) from None
                except KeyError:
                    raise bad_line(path, number, line, "words that the 1-grams list") from None
                if len(logs) > 2 * sizes[order]:
                    break
            if len(logs) != 2 * sizes[order] or not line.startswith("\\"):
                raise LikelierError(
                    f"{path} is cut off or damaged: its header promises {sizes[order]:,} "
                    f"{order}-grams, and then a heading or \\end\\."
                )
        keys = pack_keys(*np.array(words, np.int64).reshape(-1, order).T)
        values = 10 ** np.array(logs).reshape(-1, 2)
        keys, firsts = np.unique(keys, return_index=True)  # of a repeated n-gram, the first counts
        levels.append((keys, values[firsts, 0], values[firsts, 1]))
    return levels


def _read_header(
    path: Path, lines: Iterator[tuple[int, str]]
) -> tuple[dict[int, int], tuple[int, str]]:
    """How many n-grams each order has, and the first line after the header."""
    if not any(line == "\\data\\" for _, line in lines):
        raise LikelierError(f"{path} is not an ARPA language model: it has no \\data\\ line.")
    sizes: dict[int, int] = {}
    for number, line in lines:
        if match := _SIZE.fullmatch(line.replace("\t", " ")):
            sizes[int(match[1])] = int(match[2])
            continue
        if 1 not in sizes:
            raise bad_line(path, number, line, "a size, such as 'ngram 1=5000'")
        check_size(sizes[1])
        if sum(sizes.get(order, 0) for order in range(1, ORDER + 1)) > MOST_NGRAMS:
            raise LikelierError(
                f"{path} has over {MOST_NGRAMS:,} n-grams of up to {ORDER} words, which is the "
                "limit. Prune it."
            )
        return sizes, (number, line)
    raise LikelierError(f"{path} is cut off: it ends in its header.")


def _logs(fields: list[str], order: int) -> tuple[float, float]:
    if not order < len(fields) <= order + 2:
        raise ValueError
    probability = float(fields[0])
    backoff = float(fields[-1]) if len(fields) == order + 2 else 0.0
    if not (probability <= 1e-3 and backoff <= LARGEST_BACKOFF):  # some tools round up past 0
        raise ValueError
    return max(probability, NEVER), max(backoff, NEVER)
