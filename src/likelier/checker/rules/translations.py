"""Which messages of a program's translations are in a model's language."""

import re
from functools import lru_cache
from pathlib import Path

from likelier.prose.masks import gap
from likelier.runtime.regex import lazy_regex

_LOCALE_FOLDER = lazy_regex(r"_?(?:locales?|i18n|l10n|langs?|languages|translations?|po|nls)", re.I)
_LOCALE = lazy_regex(r"(?:.*[._-])??([a-z]{2})(?:[-_][A-Z][A-Za-z]{1,3})?")
_LOCALE_FILE = lazy_regex(
    r"(?:(?:^|/)|[._](?=[\w-]+\.(?:properties|arb|resx|xlf)$))([a-z]{2})(?:[-_][A-Z][A-Za-z]{1,3})?"
    r"\.(?:json|ya?ml|properties|arb|resx|xlf|ftl|lproj/.*)$|/values-([a-z]{2})\b"
)
_PO_MESSAGE = r'\n[ \t]*+(?:KEYWORD)(?:\[\d+\])?[ \t]*+(".*"(?:[ \t]*+\n[ \t]*+".*")*+)'


def catalogue_messages(text: str, language: str) -> str:
    """A gettext file, blank but for its messages in these languages. Its sources are English."""
    declared = re.search(r'^"Language: *([a-z]+)', text, re.M)
    wanted = {"msgid", "msgid_plural"} if "en" in language.split(",") else set()
    if declared and declared[1] in language.split(","):
        wanted.add("msgstr")
    pattern = _PO_MESSAGE.replace("KEYWORD", "|".join(sorted(wanted)) or "(?!)")
    pieces, done = list[str](), 1
    for message in re.finditer(pattern, f"\n{text}"):  # `re` finds a line feed far quicker than ^
        pieces += gap(message.start(1) - done), message[1]
        done = message.end()
    return "".join([*pieces, gap(len(text) + 1 - done)])


@lru_cache(2**12)
def is_other_locale(path: Path, language: str) -> bool:
    """Whether a path such as locales/fr/app.json names another language."""
    if found := _LOCALE_FILE.search(path.as_posix()):
        return {*language.split(",")}.isdisjoint(found.groups())
    parts = [*path.parts[:-1], path.stem]
    for at, part in enumerate(parts):
        if _LOCALE_FOLDER.fullmatch(part):
            codes = {found[1] for later in parts[at + 1 :] if (found := _LOCALE.fullmatch(later))}
            if codes and codes.isdisjoint(language.split(",")):
                return True
    return False
