"""Writes the list of slurs and obscenities that no model suggests. Run it with no arguments."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

import sources
import wordfreq

OUTPUT = Path(__file__).resolve().parent.parent / "src/likelier/spelling/taboo.txt"
HEADER = """\
# Slurs and obscenities, which are never suggested. Written by models/taboo.py; NOTICE has credits.
# Tab-separated: a language, its eight commonest words, and its taboo words.
"""
# Those of naughty-words that have spaces between words, and that wordfreq has in the same script.
LANGUAGES = "en ar cs da de es fa fi fil fr hu it ko nl no pl pt ru sv tr"
CUSS = {"en": "index", "es": "es", "fr": "fr", "it": "it", "pt": "pt"}
SURE = 2  # cuss's rating of a word that is unlikely in clean text
LISTED = 70  # SCOWL's level of a large dictionary: no model of ours suggests a rarer word


def listed(language: str) -> Iterator[str]:
    """The entries of the public lists."""
    yield from json.loads((sources.npm("naughty-words") / f"{language}.json").read_text("utf-8"))
    if language in CUSS:
        ratings = (sources.npm("cuss") / f"{CUSS[language]}.js").read_text("utf-8")
        yield from re.findall(rf"^  '?([^':]+)'?: {SURE}", ratings, re.MULTILINE)
    if language == "en":
        yield from sources.never_suggested()


def inflections(word: str, endings: Collection[str]) -> set[str]:
    changes = (ending.rpartition(">") for ending in endings)
    return {word.removesuffix(old) + new for old, _, new in changes if word.endswith(old)}


def taboo_words(language: str, shares: dict[str, float], rules: dict[str, set[str]]) -> set[str]:
    """The taboo ones among the words that have `shares`."""
    allowed = rules["allow"] | {word + "s" for word in rules["allow"]}
    entries = {entry.lower() for entry in listed(language)} | rules["add"]
    # wordfreq folds case, so its words have no ß.
    bases = {word for word in entries - allowed if word.casefold() in shares}
    # A form that is commoner than its base belongs to some other word, as "spices" does.
    forms = {
        form
        for word in bases
        for form in inflections(word, rules["endings"]) & shares.keys()
        if shares[form] <= shares[word.casefold()]
    }
    built = set(filter(re.compile("|".join(sorted(rules["stems"]))).search, shares))
    words = {w for w in (bases | forms | built) - allowed if w.replace("'", "").isalpha()}
    words = {word for word in words if word.removesuffix("'s") not in allowed}
    words |= {word.replace("scheiss", "scheiß") for word in words}
    if language == "en":
        core = sources.never_suggested()
        words |= {word + "'s" for word in words} & shares.keys()
        words |= {word + ending for word in core for ending in ("", "s", "'s")}
    return words


def main() -> None:
    rules: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for language, kind, *entries in sources.own_list("taboo-rules.txt"):
        rules[language][kind].update(entries)
    lines = []
    for language in LANGUAGES.split():
        code = "nb" if language == "no" else language
        shares = wordfreq.get_frequency_dict(code)
        if language == "en":
            shares = {e.lower(): 0.0 for e, level, _ in sources.scowl() if level <= LISTED} | shares
        rules[language]["stems"] |= rules["all"]["stems"]
        words = sorted(taboo_words(language, shares, rules[language]))
        lines.append(f"{language}\t{' '.join(wordfreq.top_n_list(code, 8))}\t{' '.join(words)}\n")
    OUTPUT.write_text(HEADER + "".join(lines), "utf-8")


if __name__ == "__main__":
    main()
