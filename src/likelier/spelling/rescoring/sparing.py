"""Hypotheses under which a word stays as typed, however wrong it looks."""

import re
from functools import cache
from math import exp, log1p, sqrt

from likelier.spelling.decision import BEST_GUESS
from likelier.spelling.evidence import Evidence
from likelier.spelling.language import Language
from likelier.spelling.lattice import Error, Place, Trait
from likelier.spelling.model.weights import DialectWeights, ForeignWeights
from likelier.spelling.rescoring.stakes import NEW_MEANING

MENTIONED = 1000.0  # the odds that a typo is quoted on purpose, where the text shows that it is
SURNAME = 1.0  # the odds that it is one, against all else
REFUSED_VARIANT = 3.0  # nats; writing the other dialect's ending takes no slip
RARE_FORM = 0.2  # the odds that it is meant: enough that it is reported, and not changed
VARIABLE = 3.0  # nats for a lone letter that names something, as in "the element s"
WHOLE_WORD = 4  # letters; a shorter known word may be part of another by chance
TINY = 1e-300
FOREIGN_WORDS = 20  # a document is taken to have this many more words in the model's language
QUOTES = "\"'“”‘’«»„"


def spare_other_languages(place: Place, evidence: Evidence, weights: ForeignWeights) -> None:
    """The word may be right in another language, the more so if much of its document is in one."""
    whole = evidence.census
    prior = whole.foreign / (whole.words - whole.foreign + FOREIGN_WORDS)
    odds = place.foreign * max(prior * exp(min(weights.foreign_start, 50)), 1)
    if odds > 1e-4:
        _spare(place, odds)


def spare_dialect(place: Place, evidence: Evidence, w: DialectWeights) -> None:
    """A typist slips as often outside quotation marks. What those hold beyond that is meant."""
    if not place.is_quoted:
        return
    whole = evidence.census
    outside = whole.suspects - whole.quoted_suspects + 1
    slips = whole.quoted * outside / (whole.words - whole.quoted + w.words)
    meant = whole.quoted_suspects - 1 - slips - w.deviations * sqrt(slips)
    if meant > 0:
        _spare(place, w.odds * meant / slips)


def spare_spaces(
    place: Place, evidence: Evidence, weights: ForeignWeights, language: Language
) -> None:
    """All the rescoring of two words whose space is in doubt. The fitted factors suit one word."""
    typed, meant = place.readings
    meant.stakes = NEW_MEANING
    short, long = sorted(map(len, typed.word.split()))
    if typed.traits & Trait.KNOWN and short == 1 and long >= WHOLE_WORD:
        typed.prior += VARIABLE
    spare_mentions(place, language)
    spare_other_languages(place, evidence, weights)


def spare_surnames(place: Place) -> None:
    """A known name that follows another capital is a person's, even if it is a popular typo."""
    typed = place.readings[0]
    if typed.traits & Trait.NAME and not typed.traits & Trait.KNOWN and typed.word.istitle():
        given, _, gap = place.before[-20:].rpartition(" ")
        if not gap and (word := given.rpartition(" ")[2]).isalpha() and word.istitle():
            _spare(place, SURNAME)


def spare_misplaced_spaces(place: Place) -> None:
    """If a space is what is wrong, any change to the letters makes it worse."""
    if place.respaced > 1e-4:
        _spare(place, place.respaced)


def weigh_variants(place: Place, language: Language, refused: int) -> None:
    """No list has every "tokenise" for each "tokenize" that it has. It is right unless refused."""
    typed, *others = place.readings
    if typed.traits & (Trait.KNOWN | Trait.LISTED):
        return
    stem, rest = typed.word[:WHOLE_WORD].lower(), typed.word[WHOLE_WORD:].lower()
    for british, _, american in (pair.partition("/") for pair in language.variants):
        for own, other, trait in (
            (british, american, Trait.BRITISH),
            (american, british, Trait.AMERICAN),
        ):
            if own in rest:
                twin = stem + rest.replace(own, other)
                for reading in (reading for reading in others if reading.word.lower() == twin):
                    if refused == trait:
                        reading.likelihood += REFUSED_VARIANT
                    elif place.posteriors()[0] <= BEST_GUESS:
                        _spare(place, MENTIONED)


def spare_forms(place: Place, is_rare: bool) -> None:
    """A verb may have two past forms, as in "spelt", and a rare form may just be unfamiliar."""
    typed = place.readings[0]
    forms = {reading.word for reading in place.readings if reading.error >= Error.NUMBER}
    stem = typed.word.removesuffix("t")
    if stem != typed.word and forms & {stem + "ed", stem + stem[-1:] + "ed"}:
        _spare(place, MENTIONED)
    elif forms and is_rare:
        _spare(place, RARE_FORM)


def spare_mentions(place: Place, language: Language) -> None:
    """A typo may be marked [sic], quoted alone, or set beside its correction."""
    before, after = place.before, place.after
    if before[-2:].rstrip() == "«" and after[:2].lstrip() == "»":  # French has spaces inside
        before, after = before.rstrip(), after.lstrip()
    quoted = before[-1:].strip(QUOTES) != before[-1:] and after[:1].strip(QUOTES) != after[:1]
    if (quoted and not after[1:2].isalpha()) or _is_mentioned(place, language):
        _spare(place, MENTIONED)


def _is_mentioned(place: Place, language: Language) -> bool:
    sic, forward, backward, announced = _patterns(language.connectives, language.mentions)
    if sic.match(place.after) or announced.match(place.before[::-1]):
        return True
    ahead, behind = forward.match(place.after), backward.match(place.before[::-1])
    partners = {ahead and ahead[1].lower(), behind and behind[1][::-1].lower()}
    return bool(ahead or behind) and any(r.word.lower() in partners for r in place.readings[1:])


@cache
def _patterns(connectives: tuple[str, ...], mentions: tuple[str, ...]) -> list[re.Pattern[str]]:
    """What comes before a word is matched backwards, so that no pattern has to search."""

    def either(phrases: tuple[str, ...], step: int = 1) -> str:
        return "|".join(re.escape(phrase[::step]) for phrase in phrases) or "(?!)"

    gap, word = rf"[\s{QUOTES},*_]", r"([^\W\d_]+(?:['’][^\W\d_]+)?)"
    arrows = "->", "-->", "=>", "==>", "→"
    patterns = (
        rf"{gap}*(?:[\w'’]++{gap}*+){{0,2}}[\[(][*_]?sic\b",
        rf"{gap}+(?:{either(connectives + arrows)}){gap}+{word}",
        rf"{gap}+(?:{either(connectives + arrows, -1)}){gap}+{word}",
        rf"\s*[:(]\s*(?:{either(mentions, -1)})\b",
    )
    return [re.compile(pattern, re.IGNORECASE) for pattern in patterns]


def _spare(place: Place, odds: float) -> None:
    """Add a hypothesis that has these odds against all the readings, and changes nothing."""
    place.readings[0].context += log1p(odds / max(place.posteriors()[0], TINY))
