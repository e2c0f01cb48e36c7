"""Learns the channel by sounds: how people spell what they hear.

A word is a row of units. A unit is a phone with the letters that rightly spell it, such as F as
"ph". Someone who half knows the word spells each unit rightly, or as typo pairs show, or in any way
that the language spells that phone.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log
from typing import Any

import numpy as np
from alignment import (
    NEVER,
    align,
    batches,
    costs_of,
    count_alignments,
)

from likelier.spelling.training.arrays import Floats, Pair, byte_costs, normalised
from likelier.spelling.training.channel.letters import Letters
from likelier.spelling.training.channel.sounds import LONGEST_GRAPHEME, Sounds

# ARPAbet's consonants, grouped as spellers confuse them. The rest count as vowels, which is 1.
CONSONANTS = (
    "P",
    "B",
    "T",
    "D",
    "K",
    "G JH",
    "F V",
    "TH DH",
    "S Z SH ZH CH",
    "M",
    "N NG",
    "L",
    "R ER",
)
VOWEL = 1
ROUNDS = 4  # of hard EM; the alignments then hardly change
COMMON = 12  # uses that earn a grapheme or a unit its own row
PAIR_WEIGHT = 100.0  # the pairs that weigh as much as the guess for a unit
# Shares of a unit's spellings: by its own phone, by a like phone, by nothing, and by any letter.
BY_PHONE, BY_LIKE_PHONE, UNSPELLED, ANY_LETTER = 0.35, 0.01, 0.003, 0.002
STRAY, REPEATED, STRAY_VOWEL = 0.0015, 0.02, 0.01  # a letter that spells no sound

Unit = tuple[str, str]  # a phone and its grapheme; "?" stands for any rare one


def learn_sounds(
    letters: Letters, pronunciations: Mapping[str, Sequence[str]], pairs: Sequence[Pair]
) -> Sounds:
    """Learn from words' ARPAbet phones, with stress marks, and from typo pairs."""
    aligned = _align_dictionary(pronunciations)
    uses = Counter(unit for units in aligned.values() for unit in units)
    units = sorted({unit if uses[unit] >= COMMON else (unit[0], "?") for unit in uses})
    number = {unit: i for i, unit in enumerate(units)}
    spoken = {
        word: [number.get(unit, number.get((unit[0], "?"), 0)) for unit in row]
        for word, row in aligned.items()
    }
    # The kernel finds graphemes a letter at a time, so their beginnings need numbers too.
    wholes = {grapheme for _, grapheme in units} - {"?"} | set(letters.letters[: letters.native])
    graphemes = sorted({whole[:end] for whole in wholes for end in range(len(whole) + 1)})
    total = uses.total()
    readings = {
        unit[1]: (log(total / uses[unit]), number[unit])
        for unit in sorted(units, key=uses.__getitem__)
        if uses[unit]
    }
    sounds = Sounds({}, spoken, readings)
    sounds.arrays.update(
        emissions=byte_costs(_emissions(units, graphemes, uses, sounds, pairs)),
        unit_sounds=np.array([_group(phone) for phone, _ in units], np.uint8),
        letter_sounds=_letter_sounds(letters, aligned),
        extensions=_extensions(letters, graphemes),
        strays=byte_costs(_strays(letters)),
    )
    return sounds


def _phone(symbol: str) -> str:
    """An unstressed vowel is spelled far more freely than a stressed one; degrees do not matter."""
    return symbol.replace("2", "1")


def _group(phone: str) -> int:
    name = phone.rstrip("01")
    return next((i for i, group in enumerate(CONSONANTS, 2) if name in group.split()), VOWEL)


def _align_dictionary(pronunciations: Mapping[str, Sequence[str]]) -> dict[str, list[Unit]]:
    words = list(pronunciations)
    phones = sorted({_phone(symbol) for row in pronunciations.values() for symbol in row})
    rows = [[phones.index(_phone(symbol)) for symbol in pronunciations[word]] for word in words]
    seen = Counter(
        word[i : i + size]
        for word in words
        for size in range(1, LONGEST_GRAPHEME + 1)
        for i in range(len(word) - size + 1)
    )
    graphemes = ["", *sorted(g for g, count in seen.items() if count >= COMMON or len(g) == 1)]
    column = {grapheme: i for i, grapheme in enumerate(graphemes)}
    # Words with a letter for each phone show which letters go with which phones.
    hints: Floats = np.zeros((len(phones), len(graphemes)))
    for word, row in zip(words, rows, strict=True):
        if len(word) == len(row):
            np.add.at(hints, (row, [column[letter] for letter in word]), 1)
    hints = normalised(hints)
    start = np.full(hints.shape, 1e-3)
    for grapheme, i in list(column.items())[1:]:
        parts = hints[:, [column[letter] for letter in grapheme]]
        start[:, i] = (parts[:, 0] + 0.3 * parts.max(axis=1) + 1e-4) * 0.03 ** (len(grapheme) - 1)
    groups, table = batches(rows, words, column), start
    for _ in range(ROUNDS):
        table = normalised(count_alignments(groups, table, NEVER, NEVER) + start)
    aligned = {}
    for batch in groups:
        spelled, totals = align(batch, costs_of(table))
        for at, columns, total in zip(batch.rows, spelled.tolist(), totals, strict=True):
            if total < NEVER:
                aligned[words[at]] = [
                    (phones[p], graphemes[g]) for p, g in zip(rows[at], columns, strict=True)
                ]
    return aligned


def _emissions(
    units: list[Unit],
    graphemes: list[str],
    uses: Counter[Unit],
    sounds: Sounds,
    pairs: Sequence[Pair],
) -> Floats:
    """P(grapheme typed | unit)."""
    column = {grapheme: i for i, grapheme in enumerate(graphemes)}
    right = np.zeros((len(units), len(graphemes)))
    for i, (_, grapheme) in enumerate(units):
        if grapheme in column:
            right[i, column[grapheme]] = 1
    phones = np.array([phone for phone, _ in units])
    groups = np.array([_group(phone) for phone in phones])
    counts = right * np.array([uses[unit] for unit in units])[:, None]
    by_phone = normalised((phones[:, None] == phones) @ counts)
    by_like_phone = normalised((groups[:, None] == groups) @ counts)
    free = BY_PHONE * by_phone + BY_LIKE_PHONE * by_like_phone
    free += ANY_LETTER * normalised(np.array([len(g) == 1 for g in graphemes], float))
    free[:, 0] += UNSPELLED
    guess = normalised(np.where(right.sum(axis=1, keepdims=True) > 0, right, by_phone) + free)
    pairs = [(typed, meant) for typed, meant in pairs if meant in sounds.spoken]
    heard = batches([sounds.spoken[meant] for _, meant in pairs], [t for t, _ in pairs], column)
    table = guess
    for _ in range(2):
        table = normalised(count_alignments(heard, table, -log(STRAY), 20) + PAIR_WEIGHT * guess)
    return normalised(table + free)


def _letter_sounds(letters: Letters, aligned: Mapping[str, list[Unit]]) -> Any:
    """The group of sounds that each letter most often starts, given the next letter."""
    k = letters.classes
    votes = np.zeros((k, k, len(CONSONANTS) + 2))
    for word, units in aligned.items():
        classes, at = [*letters.classify(word), 0], 0
        for phone, grapheme in units:
            for i in range(len(grapheme)):
                # "er" and "le" sound their consonant at its own letter.
                carrier = next((j for j, c in enumerate(grapheme) if c not in "aeiouy'"), 0)
                votes[classes[at], classes[at + 1], _group(phone) if i == carrier else 0] += 1
                at += 1
    alone = votes.sum(axis=1, keepdims=True)
    sounds = (votes + COMMON * normalised(alone)).argmax(axis=2)
    sounds[letters.classify("aeiouy")] = VOWEL
    return sounds.astype(np.uint8).ravel()


def _extensions(letters: Letters, graphemes: list[str]) -> Any:
    """The grapheme that each one becomes with one more letter, or 0."""
    table = np.zeros((len(graphemes), letters.classes), np.uint16)
    for i, grapheme in enumerate(graphemes):
        if grapheme:
            table[graphemes.index(grapheme[:-1]), letters.classify(grapheme)[-1]] = i
    return table.ravel()


def _strays(letters: Letters) -> Floats:
    """P(a letter that spells no sound | the letter before)."""
    strays = np.full((letters.classes, letters.classes), STRAY)
    strays[:, letters.classify("aeiou")] = STRAY_VOWEL
    np.fill_diagonal(strays, REPEATED)
    return strays
