"""LanguageTool's HTTP API, version 2: https://languagetool.org/http-api/"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.metadata import version
from itertools import accumulate
from typing import NamedTuple

from likelier.checker.output import reports
from likelier.checker.typos import ARTICLE, DOUBLED, MISSPELLING, ORDINAL, UNKNOWN_WORD, Typo
from likelier.errors import LikelierError
from likelier.servers.web.calls import Json, Parameters, limited, parse_json
from likelier.servers.web.languages import NAMES
from likelier.servers.web.offsets import in_utf16
from likelier.servers.web.texts import Texts, typos_in

SOFTWARE = {
    "name": "Likelier",
    "version": version("likelier"),
    "buildDate": "",
    "apiVersion": 1,
    "premium": False,
    "status": "",
}
MARGIN, LONGEST_SENTENCE = 40, 400  # characters on each side of a match
# Clients offer to add a word if its rule's name holds SPELLER_RULE.
SPELLER = "LIKELIER_SPELLER_RULE"
RULE_IDS = {MISSPELLING: SPELLER, UNKNOWN_WORD: f"{SPELLER}_UNKNOWN"}
ISSUE_TYPES = {DOUBLED: "duplication", ARTICLE: "grammar", ORDINAL: "grammar"}
_SENTENCE_END = re.compile(r"[.!?](?=\s)|[。！？\n]")


class Piece(NamedTuple):
    """A stretch of what was sent, and what is checked in its place."""

    sent: str
    read: str
    is_markup: bool = False


class Annotated:
    """A text in pieces. Offsets count the markup too."""

    def __init__(self, pieces: list[Piece]) -> None:
        self.sent = limited("".join(piece.sent for piece in pieces))
        self.read = limited("".join(piece.read for piece in pieces))
        self._pieces = pieces
        self._sent_starts = [0, *accumulate(len(piece.sent) for piece in pieces)]
        self._read_starts = [0, *accumulate(len(piece.read) for piece in pieces)]

    def span(self, start: int, end: int) -> tuple[int, int] | None:
        """Where a span of the checked text was sent, unless it is all markup."""
        first, last = (bisect_right(self._read_starts, at) - 1 for at in (start, end - 1))
        opening, closing = self._pieces[first], self._pieces[last]
        if all(piece.is_markup for piece in self._pieces[first : last + 1]):
            return None
        before = 0 if opening.is_markup else start - self._read_starts[first]
        after = 0 if closing.is_markup else self._read_starts[last + 1] - end
        return self._sent_starts[first] + before, self._sent_starts[last + 1] - after


def languages(texts: Texts, sent: Parameters) -> list[Json]:
    return [
        {"name": NAMES.get(code, code), "code": code.partition("-")[0], "longCode": code}
        for code in texts.languages.codes()
    ]


def check(texts: Texts, sent: Parameters) -> Json:
    text = Annotated(list(_pieces(sent)))
    code, model = texts.languages.choose(asked := sent.text("language"))
    for variant in _listed(sent, "preferredVariants") if asked == "auto" else ():
        if variant.partition("-")[0] == code and len(texts.languages.own) == 1:
            with suppress(LikelierError):
                code, model = texts.languages.choose(variant)
    pipeline = texts.pipeline(model)
    if sent.text("level", "") == "picky":
        pipeline = pipeline.changed(strict=True)
    # The browser add-on asks twice, once for the rules that span paragraphs. There are none.
    typos = [] if sent.text("mode", "") == "textLevelOnly" else typos_in(text.read, pipeline)
    is_enabled, units = _rule_filter(sent), in_utf16(text.sent)
    matches = (_match(typo, text, units) for typo in typos)
    language = {"name": NAMES.get(code, code), "code": code}
    return {
        "software": SOFTWARE,
        "warnings": {"incompleteResults": False},
        "language": language | {"detectedLanguage": language},
        "matches": [match for match in matches if match and is_enabled(match["rule"])],
    }


def _pieces(sent: Parameters) -> Iterator[Piece]:
    if ("text" in sent.given) == ("data" in sent.given):
        raise LikelierError("Set one of the parameters text and data.")
    if "data" in sent.given:
        data = sent.given["data"]
        data = data if isinstance(data, dict) else parse_json(str(data), "The parameter data")
    else:
        data = {"text": sent.given["text"]}
    match data:
        case {"text": _} if "annotation" not in data:
            annotation = [data]
        case {"annotation": list(annotation)} if "text" not in data:
            pass
        case _:
            raise LikelierError("The parameter data needs one of text and a list, annotation.")
    for item in annotation:
        match item:
            case {"text": str(text)} if "markup" not in item:
                yield Piece(text, text)
            case {"markup": str(markup)} if "text" not in item:
                yield Piece(markup, str(item.get("interpretAs") or ""), is_markup=True)
            case _:
                raise LikelierError("Each piece of a text needs one string: text or markup.")


def _listed(sent: Parameters, name: str) -> list[str]:
    return sent.text(name, "").replace(",", " ").split()


def _rule_filter(sent: Parameters) -> Callable[[Json], bool]:
    enabled = {*_listed(sent, "enabledRules"), *_listed(sent, "enabledCategories")}
    disabled = {*_listed(sent, "disabledRules"), *_listed(sent, "disabledCategories")}
    only = sent.given.get("enabledOnly") in (True, "true", "yes")
    if only and not enabled:
        raise LikelierError("enabledOnly needs enabledRules or enabledCategories.")

    def is_enabled(rule: Json) -> bool:
        names = {rule["id"], rule["category"]["id"]}
        return rule["id"] in enabled or not (names & disabled or (only and not names & enabled))

    return is_enabled


def _match(typo: Typo, text: Annotated, units: Callable[[int], int]) -> Json | None:
    if not (span := text.span(typo.start, typo.end)):
        return None
    (start, end), offers = span, reports.choices(typo, len(typo.suggestions))
    left, length = max(start - MARGIN, 0), units(end) - units(start)
    is_whole = text.sent[start:end] == typo.word  # or else a replacement would delete markup
    description, issue = reports.RULES[typo.rule], ISSUE_TYPES.get(typo.rule, "misspelling")
    meant = f" Did you mean “{offers[0]}”?" if offers and offers[0] else ""
    return {
        "message": description + meant,
        "shortMessage": typo.rule.replace("-", " ").capitalize(),
        "offset": units(start),
        "length": length,
        "replacements": [{"value": word} for word in offers if is_whole],
        "context": {
            "text": text.sent[left : end + MARGIN].replace("\n", " "),
            "offset": units(start) - units(left),
            "length": length,
        },
        "sentence": _sentence(text.read, typo),
        "type": {"typeName": "UnknownWord" if typo.rule in RULE_IDS else "Other"},
        "rule": {
            "id": RULE_IDS.get(typo.rule, f"LIKELIER_{typo.rule.upper().replace('-', '_')}"),
            "description": description,
            "issueType": issue,
            "category": {"id": "TYPOS", "name": "Possible Typo"}
            if issue == "misspelling"
            else {"id": "GRAMMAR", "name": "Grammar"},
        },
        "ignoreForIncompleteSentence": False,
        "contextForSureMatch": 0,
    }


def _sentence(text: str, typo: Typo) -> str:
    first, last = max(typo.start - LONGEST_SENTENCE, 0), typo.end + LONGEST_SENTENCE
    start = max(
        (end.end() for end in _SENTENCE_END.finditer(text, first, typo.start)), default=first
    )
    after = _SENTENCE_END.search(text, typo.end, last)
    return text[start : after.end() if after else last].strip()
