"""Measures the models from Hunspell dictionaries, and prints the tables of docs/languages.md.

Usage: python benchmarks/languages.py DATA [costs] [accuracy] [spaces] [peers] [others]

DATA is a folder as language_sets.py describes.

Needs the `languages` and `bench` extras, and Debian's hunspell with the seven dictionaries.
"""

import os
import random
import subprocess
import sys
import tempfile
from math import exp
from pathlib import Path

import peers
from language_sets import (
    autocorrections,
    clean_sentences,
    is_fitted,
    misspaced,
    planted,
    translated_sentences,
    typo_sets,
)
from measures import Pairs, fixed_and_broken, top
from processes import cost_of
from spaces import KINDS, by_line, changed, f1, mended
from spelling import table, whole_process

from likelier import Corrector
from likelier.io.model_names import ModelName
from likelier.spelling.engines.hunspell.installed import choose, dictionaries

SAMPLE = 100  # typos of each set; pyspellchecker takes seconds over a long word
SYMSPELL_WORDS = 100_000
OTHERS = "nl-NL", "pl-PL", "tr-TR"
TYPOS = {
    **{"en": "mesage", "de": "Arbiet", "es": "trabjo", "fr": "travial"},
    **{"ru": "рабта", "nl": "werkne", "pl": "pracca", "tr": "çalşma"},
}


def first_tries(corrector: Corrector, pairs: Pairs) -> str:
    fold = corrector._model.language.folded
    answers = corrector.correct_many([typed for typed, _ in pairs])
    hits = sum(fold(got) == fold(meant) for got, (_, meant) in zip(answers, pairs, strict=True))
    return f"{100 * hits / len(pairs):.1f}"


def fixed(corrector: Corrector, lines: Pairs) -> str:
    """Case does not count, as it does not for a word alone."""
    outputs = [text.lower() for text in corrector.fix_many([typed for typed, _ in lines])]
    return f"{fixed_and_broken([(a.lower(), b.lower()) for a, b in lines], outputs)[0]:.1f}"


def figures(corrector: Corrector, pairs: Pairs, clean: list[str]) -> list[str]:
    accepts = corrector._model.dictionary.accepts
    lines = [(text, text) for text in clean]
    return [
        first_tries(corrector, pairs),
        fixed(corrector, list(planted(pairs, clean, accepts))),
        fixed(corrector, list(planted(pairs, clean))),
        f"{fixed_and_broken(lines, corrector.fix_many(clean))[1]:.3f}",
    ]


def report_accuracy(data: Path) -> None:
    rows = []
    for name, pairs in typo_sets(data).items():
        language = name.partition("-")[0]
        corrector, clean = Corrector.load(language), clean_sentences(data, language)
        held = first_tries(corrector, [pair for pair in pairs if not is_fitted(pair[1])])
        first, *rest = figures(corrector, pairs, clean)
        rows.append([name, f"{len(pairs):,}", first, held, *rest])
    table(["Set", "Typos", "Top-1", "Held-out half", "Fixed", "Mid-sentence", "Changed"], rows)


def report_spaces(data: Path) -> None:
    rows = []
    for language in dict.fromkeys(name.partition("-")[0] for name in typo_sets(data)):
        corrector = Corrector.load(language)
        clean = [line for line in clean_sentences(data, language) if not is_fitted(line)]
        clean = [line for line in clean if corrector.fix(line) == line]
        for mend in corrector.fix, corrector.segment:
            cells = [mended(mend, misspaced(clean, kind)) for kind in KINDS]
            rows.append([f"{language} `{mend.__name__}`", *cells, "", ""])
        solid = [(line.replace(" ", ""), line) for line in clean]
        spoiled = changed(clean, by_line(mend, clean)) / len(" ".join(clean).split())
        score = f1(solid, by_line(mend, [typed for typed, _ in solid]))
        rows[-1][-2:] = f"{score:.1f}", f"{100 * spoiled:.3f}"
    table(["", *map(str.title, KINDS), "No spaces, F1", "Changed"], rows)


def report_others(_: Path) -> None:
    rows = []
    for locale in OTHERS:
        corrector = Corrector.load(locale)
        pairs = [(a, b) for a, b in autocorrections(locale) if a not in corrector]
        sample = _sample(pairs)
        theirs = _top(sample, _hunspell(locale))
        ours = figures(corrector, pairs, translated_sentences(locale))
        rows.append(
            [locale, str(len(pairs)), *ours, f"{first_tries(corrector, sample)} / {theirs}"]
        )
    table(["", "Typos", "Top-1", "Fixed", "Mid-sentence", "Changed", "Beside Hunspell"], rows)


def report_peers(data: Path) -> None:
    from symspellpy import SymSpell

    rows, rankers = [], {}
    for name, pairs in typo_sets(data).items():
        language, sample = name.partition("-")[0], _sample(pairs)
        corrector = Corrector.load(language)
        if language not in rankers:
            symspell, model = SymSpell(), corrector._model
            for i in range(1, min(model.lexicon.known, SYMSPELL_WORDS)):
                count = round(1e10 * exp(-model.arrays["priors"][i]))
                symspell.create_dictionary_entry(model.lexicon.text(i), count)
            rankers = {language: peers.symspell_ranker(symspell, "TOP")}
        lowered = [(typed.lower(), meant) for typed, meant in sample]
        theirs = (
            _top(sample, _hunspell(language)),
            _top(lowered, rankers[language]),
            _top(lowered, peers.pyspellchecker_ranker(language)),
        )
        rows.append([name, first_tries(corrector, sample), *theirs])
    table(["Set", "Likelier", "Hunspell", "symspellpy", "pyspellchecker"], rows)


def report_costs(_: Path) -> None:
    """First of all, since a child's peak memory starts from that of its parent."""
    program, rows, starts = Path(sys.executable).with_name("likelier"), [], {}
    usual = os.environ.get("XDG_CACHE_HOME", "")
    for language, typo in TYPOS.items():
        with tempfile.TemporaryDirectory() as cache:
            os.environ["XDG_CACHE_HOME"] = cache
            command = program, "suggest", typo, "--model", language
            build = cost_of(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            size = sum(path.stat().st_size for path in Path(cache).rglob("*.likelier")) / 1e6
            starts[language] = whole_process(*command)[0]
        cells = f"{build.cpu_seconds:.0f}", f"{build.megabytes:.0f}", f"{size:.0f}"
        rows.append([language, *cells, f"{starts[language] / starts['en']:.1f}×"])
    os.environ["XDG_CACHE_HOME"] = usual
    table(["", "Build, CPU s", "Peak MB", "Model MB", "Later start, to English's"], rows[1:])


def _sample(pairs: Pairs) -> Pairs:
    held = [pair for pair in pairs if not is_fitted(pair[1])]
    pool = held if len(held) >= SAMPLE else pairs
    return random.Random(1).sample(pool, min(len(pool), SAMPLE))


def _hunspell(name: str) -> peers.Ranker:
    path = choose(ModelName(name), dictionaries())
    return peers.ispell_ranker("hunspell", "-a", "-i", "utf-8", "-d", str(path.with_suffix("")))


def _top(pairs: Pairs, rank: peers.Ranker) -> str:
    lowered = [(typed, meant.lower()) for typed, meant in pairs]
    return f"{top(1, lowered, rank([typed for typed, _ in pairs])):.1f}"


PARTS = {
    "costs": report_costs,
    "accuracy": report_accuracy,
    "spaces": report_spaces,
    "peers": report_peers,
    "others": report_others,
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not PARTS.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    for part in PARTS:
        if part in (sys.argv[2:] or PARTS):
            PARTS[part](Path(sys.argv[1]))
