"""Recognises text that a project holds but must not edit. Any byte of it may matter."""

import re
from collections.abc import Sequence
from functools import lru_cache

from likelier.io.decoding import BOM
from likelier.io.walk import Entry
from likelier.prose import ProseReader
from likelier.runtime.regex import lazy_regex

TEST_DATA, LICENCE = "test data file", "licence"
WORD_LIST, PEOPLE = "list of words", "list of people"

# Folders. Below one of docs or of a product's code, "tests" and "snapshots" are only topics.
_DOCS = lazy_regex(r"(?i)docs?|documentation|guides?|manual|content|wiki|website|book|main")
_TESTS = lazy_regex(
    r"(?i)_*(?:[\w.-]+[-_.]|unit)?tests?_*|test[-_]?suites?|t|e2e|cypress|snapshots"
)
_TESTS_OR_PROSE = lazy_regex(r"(?i)specs?|testing")  # specifications, and guides to testing
_ALWAYS_DATA = lazy_regex(
    r"(?i)_*tests?[-_.]?(?:data|files?|fixtures?|resources|inputs?|assets|corpus|vectors)_*"
    r"|__(?:\w*fixtures|\w*snapshots)__"
)
_FIXTURES = lazy_regex(r"(?i)(?:.*[-_.])?(?:fixtures?|goldens?|cassettes)|golden[-_]\w+")
_DATA_IN_TESTS = lazy_regex(
    r"(?i)(?:.*[-_.])?(?:data|files|resources|assets|samples?|inputs?|outputs?|expected|snapshots?"
    r"|snaps|baselines?|corpus|corpora|cases)"
)
_LICENCES = lazy_regex(r"(?i)(?:.*[-_.])?licen[cs]es?")

# Files.
_TEST_CODE = lazy_regex(r"^(?:test|conftest\.)|[-_.](?:test|spec)s?\.|(?:Tests?|Spec)\.")
_ABOUT_TESTS = lazy_regex(
    r"(?i:readme|contributing|testing|how[-_]?to|todo|changelog).*|(?i:.*[-_]tests)\.(?:md|rst)"
)
_EXPECTED_OUTPUT = lazy_regex(
    r"(?i).+\.(?:golden|expected|approved|verified|snapshot|fixture)\.\w+"
)
_LICENCE_NAME = lazy_regex(
    r"(?:.*[-_.])?(?:(?:UN)?LICEN[CS]ES?|COPYING\d?|COPYRIGHTS?|NOTICES?|PATENTS)(?:[-_.].*)?"
    r"|(?i:licen[cs]e\..*|.*[-_.]licen[cs]es?(?:\.txt)?|copyright|third.?party.?notices?\..*)"
)
_LICENCE_TEXT = lazy_regex(
    r"^\W*(?:GNU [A-Z ]+ LICENSE$|Apache License$|Mozilla Public License,? [Vv]ersion [\d.]+$"
    r"|Permission is hereby granted, free|Redistribution and use in source and binary)",
    re.M,
)
_PEOPLE = lazy_regex(  # in lower case, most of these name prose
    r"(?:(?i:maintainers|authors|contributors|committers|humans)|CREDITS|THANKS|OWNERS|REVIEWERS"
    r"|BACKERS|SPONSORS|TRANSLATORS|ACKNOWLEDGE?MENTS|EMERITUS)(?:\..*)?"
)
_ADDRESS = lazy_regex(r"(?<![\w.])@[\w-]|\w@\w")
_WORD_LIST_NAME = lazy_regex(r"(?i)word|dict|spell|vocab|typo|lexicon|allow|accept|ignore|terms")

OPENING = 400  # characters in which a licence shows what it is
SAMPLE, FEWEST_LINES = 4000, 5  # characters and lines that show a list
LIST_SHARE = 0.8  # of the lines of a list are its items


def not_ours(entry: Entry, reader: ProseReader, text: str) -> str | None:
    """What a file that was found is, if that is a reason to leave it. Its start is enough."""
    folders, name = _folders(entry), entry.path.name
    is_code = reader.kind == "source"
    if data := _data_folder(folders):
        is_test = is_code and (_TEST_CODE.search(name) or "@pytest." in text)
        if not is_test or _ALWAYS_DATA.fullmatch(data):
            return TEST_DATA
    if _EXPECTED_OUTPUT.fullmatch(name) and not (is_code and ".fixture." in name):
        return TEST_DATA
    if entry.settings.lists and entry.absolute in entry.settings.lists:
        return WORD_LIST
    if "LICENSES" in folders:  # as the REUSE specification spells it
        return LICENCE
    if is_code:
        return None
    if any(map(_TESTS.fullmatch, _outside_docs(folders))) and not _ABOUT_TESTS.fullmatch(name):
        return TEST_DATA
    if _LICENCE_NAME.fullmatch(name) or any(map(_LICENCES.fullmatch, _outside_docs(folders))):
        return LICENCE
    if _PEOPLE.fullmatch(name) and (name[:2].isupper() or not any(map(_DOCS.fullmatch, folders))):
        return PEOPLE
    return _by_content(name, text, is_plain=reader.kind != "markup")


def _folders(entry: Entry) -> tuple[str, ...]:
    """The names of those that hold a file in its project. Data that the user names is wanted."""
    below = entry.absolute.parts[len(entry.start.parts) : -1]
    if entry.top:
        above = entry.start.parts[len(entry.top.parts) :]
    else:  # a folder that is called "test" may as well be a first try of the program
        above = (entry.start.name,) if below else ()
    is_wanted = _data_folder(above) or any(map(_LICENCES.fullmatch, above))
    return below if is_wanted else above + below


def _outside_docs(folders: Sequence[str]) -> Sequence[str]:
    return next((folders[:at] for at, name in enumerate(folders) if _DOCS.fullmatch(name)), folders)


@lru_cache(256)
def _data_folder(folders: tuple[str, ...]) -> str | None:
    """The name of a folder of test data, if there is one among them."""
    if certain := next(filter(_ALWAYS_DATA.fullmatch, folders), None):
        return certain
    in_tests = False
    for name in folders:
        if _FIXTURES.fullmatch(name) or (in_tests and _DATA_IN_TESTS.fullmatch(name)):
            return name
        if not in_tests and _DOCS.fullmatch(name):
            break
        in_tests = in_tests or bool(_TESTS.fullmatch(name) or _TESTS_OR_PROSE.fullmatch(name))
    return None


def _by_content(name: str, text: str, *, is_plain: bool) -> str | None:
    lines = [line.strip() for line in text[:SAMPLE].removeprefix(BOM).splitlines()]
    if is_plain and _LICENCE_TEXT.search("\n".join(lines)[:OPENING]):
        return LICENCE
    items = [line for line in lines if line and not line.startswith("#")]
    enough = LIST_SHARE * max(len(items), FEWEST_LINES)
    if "@" in text and sum(bool(_ADDRESS.search(item)) for item in items) >= enough:
        is_short = sum(len(item.split()) <= 6 for item in items) >= enough  # unlike a changelog
        return PEOPLE if is_short else None
    if not is_plain or not items:
        return None
    if _WORD_LIST_NAME.search(name):  # a count or a correction may follow each word
        is_list = sum(len(item.split()) <= 3 for item in items) >= LIST_SHARE * len(items)
    else:  # Chinese has no spaces in whole sentences
        is_list = sum(len(item.split()) == 1 and item.isascii() for item in items) >= enough
    return WORD_LIST if is_list else None
