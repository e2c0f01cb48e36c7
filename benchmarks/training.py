"""Measures `likelier train`: its accuracy on real text, and its time and memory on large text.

Usage: python benchmarks/training.py [accuracy] [scale] [--megabytes 10 100]

The text comes from Debian packages, which are unpacked under build/ and not installed.

For accuracy, each planted typo is one random edit that makes a non-word, and `fix` has its default
confidence. A typo whose word the corpus lacks counts as missed. The texts have typos of their own,
which count against the words kept and broken. Most typos that are learned are of words that the
corpus has seldom or never, or look like short words.

For scale, German words are drawn independently, with new compounds and typos, so nearly every
trigram is new. The peer counts single words with `collections.Counter`.
"""

import argparse
import html
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from processes import cost_of

from likelier import Corrector

DOWNLOADS = Path(__file__).resolve().parent.parent / "build" / "sources"
WORD = re.compile(r"(?<![^\s(\"„«])[^\W\d_]{2,}(?=[.,;:!?)\"“»]*(?:\s|$))")
CORPUS_ERRORS, TEST_ERRORS = 0.003, 0.05  # the share of words that get a typo
PEER = """
import re, sys
from collections import Counter
counts = Counter()
for line in open(sys.argv[1], encoding="utf-8"):
    counts.update(re.findall(r"\\w+", line.lower()))
"""


def debian(package: str) -> Path:
    folder = DOWNLOADS / package
    if not (folder / "usr").exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "-qq", "download", package], cwd=folder, check=True)
        subprocess.run(["dpkg-deb", "-x", next(folder.glob("*.deb")), folder], check=True)
    return folder / "usr/share"


def fortunes(language: str) -> list[str]:
    """Each distinct saying on one line, without the line that names its author."""
    sayings = []
    for path in sorted((debian(f"fortunes-{language}") / "games/fortunes" / language).iterdir()):
        if path.is_file() and not path.is_symlink() and path.suffix != ".dat":
            sayings += re.sub(r"(?m)^\s*--.*", "", path.read_text("utf-8")).split("\n%\n")
    return list(dict.fromkeys(" ".join(saying.split()) for saying in sayings))


def handbook(locale: str = "en-US") -> list[str]:
    """The paragraphs of The Debian Administrator's Handbook, without their code."""
    paragraphs = []
    for path in sorted(debian("debian-handbook").glob(f"doc/*/html/{locale}/*.html")):
        paragraphs += re.findall(r'(?s)<div class="para">(.*?)</div>', path.read_text("utf-8"))
    plain = (re.sub(r"(?s)<code.*?</code>|<[^>]*>", "", paragraph) for paragraph in paragraphs)
    return list(dict.fromkeys(" ".join(html.unescape(text).split()) for text in plain))


class Typist:
    """Makes one edit at random, of Damerau's four kinds. It knows nothing of the channel."""

    def __init__(self, texts: list[str]) -> None:
        found = [word.lower() for text in texts for word in WORD.findall(text)]
        self.words = set(found)
        self.letters = [letter for letter, _ in Counter("".join(found)).most_common(26)]
        self.random = random.Random(1)
        self.made: set[str] = set()

    def misspell(self, word: str) -> str:
        """A typo that is no word of the texts, if the first try gives one. A capital stays."""
        at, letter = self.random.randrange(1, len(word)), self.random.choice(self.letters)
        head, tail = word[:at], word[at:]
        edits = [tail[1:], letter + tail, letter + tail[1:], tail[1:2] + tail[0] + tail[2:]]
        typo = head + self.random.choice(edits)
        if typo.lower() in self.words or len(word) < 3 or word.isupper():
            return word
        self.made.add(typo.lower())
        return typo

    def retype(self, text: str, rate: float) -> str:
        return WORD.sub(
            lambda m: self.misspell(m[0]) if self.random.random() < rate else m[0], text
        )


def fixed_and_broken(corrector: Corrector, clean: list[str], typed: list[str]) -> str:
    """Of typos, those put right. Of the words of the clean text, those changed."""
    wrong = fixed = 0
    for meant, text in zip(clean, typed, strict=True):
        changes = {f.start: f.correction for f in corrector.check(text)}
        for right, word in zip(WORD.findall(meant), WORD.finditer(text), strict=True):
            wrong += right != word[0]
            fixed += right != word[0] and changes.get(word.start()) == right
    broken = sum(bool(f.correction) for text in clean for f in corrector.check(text))
    return f"{fixed / wrong:.1%} | {broken / sum(len(WORD.findall(text)) for text in clean):.2%}"


def accuracy_rows(name: str, texts: list[str], base: str | None = None) -> Iterator[str]:
    random.Random(1).shuffle(texts)
    held_out, corpus = texts[: len(texts) // 10], texts[len(texts) // 10 :]
    typist = Typist(texts)
    noisy = [typist.retype(text, CORPUS_ERRORS) for text in corpus]
    before = Corrector.load(base) if base else ()
    typos = [word for word in typist.made if word not in before]
    found = [word.lower() for text in noisy for word in WORD.findall(text)]
    words = [word for word in set(found) - typist.made if word not in before]
    typed = [typist.retype(text, TEST_ERRORS) for text in held_out]
    corrector = Corrector.train(noisy, base=base, progress=False)
    kept, learned = (sum(word in corrector for word in some) / len(some) for some in (words, typos))
    figures = fixed_and_broken(corrector, held_out, typed)
    yield f"| {name} | {len(found):,} | {kept:.1%} | {learned:.1%} | {figures} |"
    if isinstance(before, Corrector):
        yield f"| the same text, not adapted | | | | {fixed_and_broken(before, held_out, typed)} |"
    else:
        nearest = Corrector(corrector._model, "nearest")
        yield f"| the same model, `nearest` | | | | {fixed_and_broken(nearest, held_out, typed)} |"


def accuracy() -> Iterator[str]:
    yield "| Corpus | Words | Its words kept | Its typos learned | Typos fixed | Words broken |"
    yield "|---|--:|--:|--:|--:|--:|"
    yield from accuracy_rows("German", fortunes("de"))
    yield from accuracy_rows("Russian", fortunes("ru"))
    yield from accuracy_rows("Debian's handbook, `--base en`", handbook(), "en")


def write_corpus(path: Path, megabytes: int, line_end: str) -> None:
    """German words drawn independently, so nearly every triple is new: a hard case for memory.

    New compounds and typos keep the vocabulary growing, as it does in real text.
    """
    texts = fortunes("de")
    typist, draw = Typist(texts), np.random.default_rng(1)
    tokens = [word for text in texts for word in WORD.findall(text)]
    stems = sorted(word for word in typist.words if 4 <= len(word) <= 9)
    with path.open("wb") as file:
        while file.tell() < megabytes * 10**6:
            words = [tokens[i] for i in draw.integers(len(tokens), size=15_000)]
            for rank in draw.zipf(1.15, len(words) // 15).tolist():
                head, tail = stems[rank % len(stems)], stems[rank * 7919 % 10_007]
                words[draw.integers(len(words))] = head.capitalize() + tail
            for at in draw.integers(len(words), size=round(CORPUS_ERRORS * len(words))):
                words[at] = typist.misspell(words[at])
            lines = (" ".join(words[at : at + 15]) + "." for at in range(0, len(words), 15))
            file.write((line_end.join(lines) + line_end).encode())


def scale(sizes: list[int]) -> Iterator[str]:
    yield "| Text | Known words | Seconds | Times a bare word count | Peak MB | Model MB |"
    yield "|---|--:|--:|--:|--:|--:|"
    with tempfile.TemporaryDirectory() as folder:
        corpus, model = Path(folder, "corpus.txt"), Path(folder, "model")
        for shape, line_end in (("", "\n"), (", one line", " ")):
            for size in sizes:
                # A child starts with its parent's peak memory, so the parent stays small.
                with ProcessPoolExecutor(1) as pool:
                    pool.submit(write_corpus, corpus, size, line_end).result()
                peer = cost_of([sys.executable, "-c", PEER, str(corpus)]).seconds
                train = ["-m", "likelier", "train", "-q", str(corpus), "-o", str(model)]
                cost = cost_of([sys.executable, *train])
                seconds, peak = cost.seconds, cost.megabytes
                known = Corrector.load(model)._model.lexicon.known - 1
                yield (
                    f"| {size} MB{shape} | {known:,} | {seconds:.1f} | {seconds / peer:.1f} "
                    f"| {peak:,.0f} | {model.stat().st_size / 1e6:.0f} |"
                )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=["scale", "accuracy"])
    parser.add_argument("--megabytes", type=int, nargs="+", default=[10, 100])
    options = parser.parse_args()
    for name, rows in (("scale", scale(options.megabytes)), ("accuracy", accuracy())):
        if name in options.tables:
            for row in rows:
                print(row, flush=True)
            print()


if __name__ == "__main__":
    main()
