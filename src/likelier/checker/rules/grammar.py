"""Slips in words that are spelled right: a doubled word, a or an, and an ending as in `21th`."""

import re
from collections.abc import Iterator
from math import exp, inf
from typing import NamedTuple

from likelier.checker.rules import english
from likelier.checker.rules.articles import articles_for
from likelier.checker.rules.weights import (
    AN,
    DOUBLE,
    ENDING,
    ArticleWeights,
    DoubledWeights,
    OrdinalWeights,
    weigh,
)
from likelier.checker.typos import ARTICLE, DOUBLED, ORDINAL
from likelier.prose.masks import OBJECT
from likelier.runtime.regex import lazy_regex
from likelier.spelling import Finding, Suggestion
from likelier.spelling.kernel.runs import small_slips

REACH = 80  # characters on each side of a pair that are looked at
RIVAL_SLIP = 3.0  # nats by which a slip for another word is the rarer
FOREIGN_SHARE = 0.3  # of unknown words around a pair, which show another language
SURE = 0.7  # the probability from which a slip is reported
STAKES = 2  # writing over right words costs this power of the usual cost, since none will notice

RIGHTLY_DOUBLED = {
    *("that", "had", "do", "her", "very", "so", "no", "bye", "ha", "blah", "etc", "long", "many"),
    *("really", "far", "much", "well", "now", "yes", "go", "you", "it", "there", "hip", "knock"),
}
PARTICLES = {"in", "on", "out", "up", "off", "for", "with", "to", "about", "by", "from"}
_PHRASAL = lazy_regex(
    r"(?:log|sign|plug|check|fill|pass|turn|switch|com|cam|go|went|left|put|bring|brought|tak|took"
    r"|buil[dt]|kick|opt|pull|ask|call|look|wait|account|deal|refer|point|rel[yi]|depend|work|hand)"
    r"(?:e|e?s|g?e?d|g?ing|t|en)?$"
)
# After these, "a" is a letter or a variable: a or b, if a is empty.
_NO_NOUN = lazy_regex(
    "an?|and|are|as|at|if|in|into|is|its?|of|on|or|else|equals|unless|until|also|after|under"
)
_FOR_DOUBLED = {
    **{"the": "than then that to", "is": "it if in", "it": "if is", "to": "do go too", "we": "if"},
    **{"in": "is it", "on": "one", "of": "or if", "or": "of", "are": "and", "be": "by", "a": "as"},
}
_FOR_AN = "and", "any"  # what "an" may be a slip for
# Markup between two words may part them, as it does the cells of a table. A wide gap aligns them.
_GAP = lazy_regex(r"  ?|[ \t]*+\n[ \t]*+(?:(?:#+|//[/!]?|--|;+|%+|>)[ \t]*+|\* ++)?")
_OPENER = lazy_regex(r"(?:[*_\[`+~]|:[\w:]++:|\{@\w+ |<\w++>)*+\Z")
_SAID = lazy_regex(r"([A-Za-z]+|[1-9]\d*+(?:,\d{3})*+)")
_SAID_IN_CODE = lazy_regex(
    r"(?:[`+*~]|:[\w:]++:|\{@\w+ |<\w++>|[A-Z]<)*+([A-Za-z]++)(?![\w.]*\.\w)"
)
# Letters that no word could be cut down to. LF and RST are also read as "line feed" and "reset".
_SPELLED_OUT = lazy_regex("[AEIOU]|HT[MT]|.{4}")
_TWICE = lazy_regex(r"\b(\w+) \1\b")
_WORD = lazy_regex(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
_FIRST_PART = lazy_regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class Doubt(NamedTuple):
    """A span of a text that may be wrong, with the log odds of that and their features."""

    rule: str
    start: int
    end: int
    meant: str
    odds: float
    features: tuple[float, ...]
    is_plain: bool = True  # what was meant is beyond doubt, if the span is wrong


class _Pair(NamedTuple):
    """Two spans of a text, and what its mask has on their line before and after them."""

    text: str
    mask: str
    start: int
    middle: int
    second: int
    end: int
    in_code: bool

    @property
    def before(self) -> str:
        return self.mask[max(self.start - REACH, 0) : self.start].rpartition("\n")[2]

    @property
    def after(self) -> str:
        return self.mask[self.end : self.end + REACH].partition("\n")[0]

    @property
    def previous(self) -> str:
        last = self.before.split()[-1:]
        return word if [word := _word_of(last)] == last else ""

    @property
    def is_joined(self) -> bool:
        return "\n" not in self.mask[self.middle : self.second]

    def strange_share(self) -> float:
        words = [word for word in _WORD.findall(f"{self.before} {self.after}") if word.islower()]
        return sum(not english.is_word(word) for word in words) / (len(words) + 1)


def grammar_findings(
    text: str, mask: str, confidence: float, *, in_code: bool = False
) -> Iterator[tuple[str, Finding]]:
    """Each rule with a finding of it, in order."""
    for rule, start, end, meant, odds, _, is_plain in doubts(text, mask, in_code=in_code):
        if (wrong := 1 / (1 + exp(-odds))) >= SURE:
            pays = wrong * (1 - confidence) ** STAKES > (1 - wrong) * confidence**STAKES
            written = meant if pays and is_plain and not in_code else None
            suggestions = [Suggestion(meant, wrong)] if meant else []
            yield rule, Finding(start, end, text[start:end], suggestions, wrong, written)


def doubts(text: str, mask: str, *, in_code: bool = False) -> Iterator[Doubt]:
    """All that the weights have to decide on."""
    for kind, start, middle, second, end in small_slips(mask):
        pair = _Pair(text, mask, start, middle, second, end, in_code)
        if (doubt := _RULES[kind](pair)) and pair.strange_share() < FOREIGN_SHARE:
            yield doubt


def _doubled(pair: _Pair) -> Doubt | None:
    text, _, start, middle, second, end, in_code = pair
    first, word, gap = text[start:middle], text[second:end], text[middle:second]
    before, after, previous = pair.before, pair.after, pair.previous
    is_word = word in ("a", "I") or (word.islower() and len(word) > 1 and english.is_word(word))
    if not (is_word and _GAP.fullmatch(gap.rstrip("*_["))):
        return None
    following = _word_of(after.split()[:1]) if after.startswith(" ") else ""
    if word in (previous, following) or not re.match(r"[.,;:!?)\"”]*+(?:\s|\Z)|-[a-z]", after):
        return None
    _, lift, onward = english.log_lifts(previous, word, following)
    features = DoubledWeights(
        bias=1,
        cost=english.cost(word) - 6,
        grammar=word in RIGHTLY_DOUBLED,
        particle=word in PARTICLES and bool(_PHRASAL.match(previous.lower())),
        before=_bounded(lift),
        after=_bounded(onward),
        opens=not _WORD.search(before),
        closes=not (after.startswith((" ", "-")) and after.strip()),
        capital=first != word,
        hyphen=after.startswith("-"),
        listing=bool(_TWICE.search(f"{before}\n{after}"))
        or (len(word) > 3 and word in before + after),
        wrapped="\n" in gap,
        unjoined=not pair.is_joined,
        strange=pair.strange_share(),
        code=in_code,
    )
    odds = weigh(DOUBLE, features)
    # One of the two may be a slip for another word, as in `larger the the limit`.
    rivals = [(a, b) for r in _FOR_DOUBLED.get(word, "").split() for a, b in ((r, word), (word, r))]
    kept = _cost(previous, word, following) + RIVAL_SLIP / 2
    is_plain = pair.is_joined and all(_cost(previous, *two, following) > kept for two in rivals)
    if gap.isspace() and "\n" not in gap:
        return Doubt(DOUBLED, start, end, first, odds, features, is_plain)
    # A finding stays on one line, so it takes in a neighbour that is to be kept.
    if gap[-1] not in "*_[" and following and text.startswith(f" {following}", end):
        stop = end + 1 + len(following)
        return Doubt(DOUBLED, second, stop, following, odds, features, is_plain)
    if previous and text.endswith(f"{previous} ", 0, start):
        back = start - 1 - len(previous)
        return Doubt(DOUBLED, back, middle, previous, odds, features, is_plain)
    return Doubt(DOUBLED, second, end, "", odds, features, is_plain=False)


def _article(pair: _Pair) -> Doubt | None:
    text, mask, start, middle, second, end, in_code = pair
    article, gap, is_code = text[start:middle], text[middle:second], mask[second] == OBJECT
    said = (_SAID_IN_CODE if is_code else _SAID).match(text, second)
    if not said or (not is_code and re.match(r"[^\W_]|[(/]|\.\w", mask[said.end() :][:2])):
        return None
    word = whole = said[1]
    if not (whole.islower() or whole[0].isdigit()) and (head := _FIRST_PART.match(whole)):
        word = head[0] if len(head[0]) > 2 else whole
    is_name = is_code or mask.startswith(("_", "-"), end)
    if article.lower() in articles_for(word) or (_NO_NOUN.fullmatch(whole.lower()) and not is_name):
        return None
    if not _GAP.fullmatch(_OPENER.sub("", gap, 1) if len(gap) < REACH else ""):
        return None
    meant, previous = article[0] + "n" * (len(article) == 1), pair.previous
    lifts = [english.log_lifts(previous, each, word) for each in ("a", "an")]
    features = ArticleWeights(
        bias=1,
        an=len(article) == 2,
        capital=article == "A" and bool(re.search(r"[^\s.!?:*(\"“-]\s*\Z", pair.before)),
        markup=is_code,
        letters=word.isupper() and len(word) > 1,
        initials=word.isupper() and len(word) > 1 and not _SPELLED_OUT.match(word),
        single=len(word) == 1 and word.isalpha(),
        number=word[0].isdigit(),
        unknown=word[1:].islower() and not english.is_word(word),
        before=_bounded(max(lift[1] for lift in lifts)),
        after=_bounded(max(english.log_lifts(each, word)[1] for each in ("a", "an", "the"))),
        wrapped=not pair.is_joined,
        strange=pair.strange_share(),
        code=in_code,
    )
    odds = weigh(AN, features)
    # Before a consonant, an "an" is wrong, but may have been another word.
    others = _FOR_AN if article == "an" and not is_code else ()
    rival = min(others, key=lambda other: _cost(previous, other, word), default="")
    lead = _cost(previous, meant, word) - _cost(previous, rival, word) if rival else -inf
    if lead > RIVAL_SLIP:
        return Doubt(ARTICLE, start, middle, rival, odds, features, is_plain=False)
    return Doubt(ARTICLE, start, middle, meant, odds, features, pair.is_joined and lead < 0)


def _ordinal(pair: _Pair) -> Doubt | None:
    number, ending = pair.text[pair.start : pair.middle], pair.text[pair.middle : pair.end]
    is_alone = re.match(r"[.,;:!?)\"”]*+(?:\s|\Z)|-[a-z]", pair.after)
    if not (is_alone and re.fullmatch(r"[1-9][0-9]{0,3}", number)):
        return None
    by_digit = {"1": "st", "2": "nd", "3": "rd"}.get(number[-1], "th")
    right = "th" if number[-2:-1] == "1" else by_digit
    if ending == right or ending not in ("st", "nd", "rd", "th"):
        return None
    # Britons weigh themselves in stone.
    is_weight = ending == "st" and pair.previous.lower() != "the"
    features = OrdinalWeights(bias=1, regular=ending in ("th", by_digit) and not is_weight)
    return Doubt(ORDINAL, pair.start, pair.end, number + right, weigh(ENDING, features), features)


def _word_of(chunks: list[str]) -> str:
    """The one chunk, if there is one and it is a word, without any mark that follows it."""
    found = chunks and _WORD.match(chunks[0])
    return found[0] if found else ""


def _cost(*words: str) -> float:
    """-log P(the other words | the first)."""
    return sum(map(english.cost, words[1:])) - sum(english.log_lifts(*words)[1:])


def _bounded(lift: float) -> float:
    return min(max(lift, -3), 3)


_RULES = {"doubled": _doubled, "article": _article, "ordinal": _ordinal}
