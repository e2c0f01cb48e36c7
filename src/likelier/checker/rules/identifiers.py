"""What `check --identifiers` adds: sure typos in strings, names and data.

Code is full of abbreviations that are one slip from a word, so only a word that the model lists as
a misspelling is suspected. The corrector then judges it among the words around it.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from likelier.checker.typos import moved
from likelier.prose.masks import Span
from likelier.spelling import Corrector, Finding, Suggestion
from likelier.spelling.lattice import Trait

SURE = 0.9  # the probability that the word is wrong
SHORTEST_PART, SHORTEST_WORD = 6, 3  # shorter ones are abbreviations, in a name and in a sentence
NEIGHBOURS = 60  # characters of context on each side
LONGEST_TOKEN = 100  # a longer one is data
KNOWN_SHARE, ENOUGH_WORDS = 0.7, 4  # text with fewer known words is in another language
FOREIGN_SHARE = 0.2  # of the words in a file's strings, past which it is a translation
SAMPLE = 2**16  # characters of its strings that show it

_PART = re.compile(r"[A-Z]?[^\W\d_A-Z]++(?:['’][a-z]++)?|[A-Z]+(?![^\W\d_A-Z])")
_ESCAPE = re.compile(r"\\(?:x\w\w|u\w{4}|.)|%[-+#\d.]*+l*[a-zA-Z]|&\w{1,10};")
# Addresses, hashes, patterns and encoded bytes.
_DATA = re.compile(r"://|www\.|\w@\w|\d[A-Za-z]+\d+[A-Za-z]+\d|\w\[\w+\]\w|[\ud800-\udfff\ufffd]")


def code_findings(
    corrector: Corrector, text: str, spans: Iterable[Span], *, bilingual: bool = False
) -> list[Finding]:
    """The sure typos in these spans of a text, in order. None has a correction.

    A text in another language has none, unless it is `bilingual`, as a catalogue is.
    """
    strings, in_strings, in_names = [], list[Finding](), list[Finding]()
    for start, end, kind in spans:
        if kind == "name":
            in_names += (moved(found, start) for found in _in_name(corrector, text[start:end]))
        else:
            strings.append(_ESCAPE.sub(lambda match: " " * len(match[0]), text[start:end]))
            in_strings += (moved(found, start) for found in _in_string(corrector, strings[-1]))
    lines = text[:SAMPLE].split("\n") if (in_names or in_strings) and not bilingual else []
    if lines and _is_foreign(corrector, lines):
        return []
    if in_strings and _is_foreign(corrector, strings):
        return in_names
    return sorted(in_names + in_strings, key=lambda finding: finding.start)


def _is_foreign(corrector: Corrector, strings: list[str]) -> bool:
    """Many misspellings of English are right in French or Spanish."""
    sentences = "\n".join(string for string in strings if string.count(" ") >= ENOUGH_WORDS)
    census = corrector.lattice(sentences[:SAMPLE]).census
    return census.foreign > FOREIGN_SHARE * census.words


@lru_cache(2**16)
def _in_name(corrector: Corrector, name: str) -> list[Finding]:
    return _in_string(corrector, name)


def _in_string(corrector: Corrector, body: str) -> list[Finding]:
    if not any(_is_listed(corrector, part.lower()) for part in _PART.findall(body)):
        return []
    found = []
    for token in re.finditer(r"[^\s,;]+", body):
        if len(token[0]) <= LONGEST_TOKEN and not _DATA.search(token[0]):
            for part in _PART.finditer(body, *token.span()):
                if _is_listed(corrector, part[0].lower()):
                    is_word = token[0].strip("\"'`().:!?") == part[0]
                    found += _judged(corrector, body, part, is_word=is_word)
    return found


@lru_cache(2**16)
def _is_listed(corrector: Corrector, word: str) -> bool:
    if not SHORTEST_WORD <= len(word) <= LONGEST_TOKEN or word in corrector:
        return False
    return any(place.readings[0].traits & Trait.LISTED for place in corrector.lattice(word).places)


def _judged(
    corrector: Corrector, body: str, part: re.Match[str], *, is_word: bool
) -> list[Finding]:
    typed, (start, end) = part[0], part.span()
    before = _PART.findall(body[max(start - NEIGHBOURS, 0) : start].rpartition("\n")[2])
    after = _PART.findall(body[end : end + NEIGHBOURS].partition("\n")[0])
    others = [word for word in before + after if len(word) > 1]
    known = sum(word in corrector or _is_listed(corrector, word.lower()) for word in others)
    in_sentence = is_word and known >= 2 and not typed.isupper()
    if (len(typed) < SHORTEST_PART and not in_sentence) or (
        len(others) >= ENOUGH_WORDS and known < KNOWN_SHARE * len(others)
    ):
        return []
    if (
        len(typed) == SHORTEST_PART
        and is_word
        and others
        and not any(map(str.islower, [typed, *others]))
    ):
        return []  # among capitals, a short word is the name of a firm or a person
    # A capital in a sentence may make a person's name. In a name in code, it only parts words.
    case = str if is_word and not typed.isupper() else str.lower
    head = "".join(f"{case(word)} " for word in before)
    phrase = head + " ".join(map(case, [typed, *after]))
    places = [place for place in corrector.lattice(phrase).places if place.start == len(head)]
    return [
        Finding(start, end, typed, _cased(typed, found.suggestions), found.probability, None)
        for found in corrector.judge(places)
        if found.probability >= SURE
        and found.end - found.start == len(typed)
        and (in_sentence or _is_a_slip(corrector, typed, found.suggestions[0].word.lower()))
    ]


def _is_a_slip(corrector: Corrector, typed: str, meant: str) -> bool:
    """Names drop apostrophes, cut words short, add a letter and join words, all on purpose."""
    shortest_head = 2 if typed.isupper() else 4  # constants abbreviate, as in O_WRONLY
    typed = typed.lower()
    affixed = typed[1:] == meant or (typed[:-1] == meant and typed[-1] not in (meant[-1], "e"))
    joined = any(
        (at == 2 or (at > 3 and typed[:at] in corrector))
        and typed[at:] in corrector
        and not (meant.startswith(typed[:at]) and at > 3)
        and not meant.endswith(typed[at:])
        for at in range(shortest_head, len(typed) - 3)
    )
    return meant.isalpha() and not (meant.startswith(typed) or affixed or joined)


def _cased(typed: str, suggestions: list[Suggestion]) -> list[Suggestion]:
    case = str.upper if typed.isupper() else str.capitalize if typed.istitle() else str
    return [Suggestion(case(word), probability) for word, probability in suggestions]
