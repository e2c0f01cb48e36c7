"""The pipe of International Ispell, as its manual describes `-a` and `-l`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from likelier.checker.document import Document
from likelier.checker.pipeline import Pipeline
from likelier.checker.typos import MISSPELLING, Typo
from likelier.checker.workspace import Workspace
from likelier.errors import LikelierError
from likelier.io.decoding import BOM, UTF_8
from likelier.io.files import STDIN
from likelier.io.settings import add_word, find_settings, read_words
from likelier.prose import PLAIN_TEXT, ProseReader, choose_reader
from likelier.prose.masks import Prose, blank
from likelier.spelling import Corrector

# Ispell's names for dictionaries. Any other name is a model's.
DICTIONARIES = {
    name: model
    for model, names in {
        "en": "english canadian",
        "en-US": "american en_US",
        "en-GB": "british en_GB",
        "cs": "czech",
        "da": "dansk danish",
        "de": "deutsch german ngerman",
        "de_CH": "swiss",
        "es": "castellano espanol spanish",
        "fr": "francais french",
        "it": "italiano italian",
        "nl": "nederlands dutch",
        "pl": "polish",
        "pt_BR": "brasileiro brazilian",
        "pt_PT": "portugues portuguese",
        "ru": "russian",
        "sv": "svenska swedish",
    }.items()
    for name in names.split()
}
CHARACTER_TYPES = {"latin1": "latin-1", "lat1": "latin-1", "utf8": "utf-8", "utf-8": "utf-8"}
FORMAT_FILES = {"tex": "a.tex", "html": "a.html", "sgml": "a.html"}
_FONT = re.compile(r"\\f(?:[BIRP1-4]|\(..)|\\s[-+]?\d")  # nroff's escapes, which touch words
_LETTER = r"[^\W\d_]|[\u0300-\u036f\ud800-\udfff]"  # with accents, and bytes that are not text


def model_for(dictionary: str | None) -> str | None:
    """The model for an argument of `-d`. None leaves it to the settings.

    >>> [model_for(name) for name in ("british", "/usr/lib/ispell/american.hash", "de_DE")]
    ['en-GB', 'en-US', 'de_DE']
    """
    if not dictionary or dictionary == "default":
        return None
    name = Path(dictionary).stem if dictionary.endswith(".hash") else dictionary
    return DICTIONARIES.get(re.sub(r"(?:[78]|-tex|-(?:insane|huge|large|small))$", "", name), name)


def reader_for(formatter: str) -> ProseReader:
    """The reader for a formatter that ispell names. Any other is plain text."""
    if formatter == "nroff":
        return ProseReader("text", _read_nroff)
    return choose_reader(FORMAT_FILES.get(formatter, "a.txt"), "", guess=False) or PLAIN_TEXT


def _read_nroff(text: str) -> Prose:
    return PLAIN_TEXT.parse(_FONT.sub(blank, text))


class Speller:
    """A session with one client. With no `personal` file, words are saved as `fix -i` does."""

    def __init__(
        self,
        workspace: Workspace,
        *,
        personal: Path | None = None,
        formatter: str = "plain",
        strict: bool | None = None,
        encoding: str = "utf-8",
        word_characters: str = "",
        always_right: int = 1,
        compounds: bool = False,
    ) -> None:
        self.workspace, self.personal, self.encoding = workspace, personal, encoding
        self.reader = reader_for(formatter)
        self.always_right, self.compounds = always_right, compounds
        # A client asks about one word at a time, so it could not make a correction of a phrase.
        self.settings = find_settings(Path.cwd())._replace(corrections=frozenset())
        self.strict = self.settings.strict if strict is None else strict
        self.terse = self.verbose = False
        letter = "|".join([_LETTER, *map(re.escape, word_characters)])
        self._word = re.compile(rf"(?:{letter})++(?:['’](?:{letter})++)*+")
        listed = read_words(personal) if personal and personal.exists() else []
        self._accepted = {word.partition("/")[0] for word in listed}  # less its affix flags
        self._unsaved: list[str] = []
        self._base = workspace.corrector()
        self._corrector: Corrector | None = None

    def answer(self, line: str) -> Iterator[str]:
        """The replies to a line without its end. A control line has none."""
        command, argument = line[:1], line[1:].strip()
        if command in ("*", "&", "@"):
            words = (argument.lower() if command == "&" else argument).split()[:1]
            self._accepted.update(words)
            self._unsaved += words if command != "@" else ()
            self._corrector = None
        elif command == "#":
            self._save()
        elif command in ("+", "-"):
            self.reader = reader_for(argument.lower() or "tex" if command == "+" else "nroff")
        elif command == "~":
            self.use_character_type(argument)
        elif command in ("!", "%", "`"):
            self.terse, self.verbose = command == "!", command == "`"
        else:
            yield from self._replies(line.removeprefix("^"), offset=int(command == "^"))
            yield ""

    def misspelled(self, document: Document) -> Iterator[str]:
        """The wrong words of a whole text, in order.

        A client marks the next use of each, so one is left out if a right use would come first.
        """
        done = 0
        for typo in self._typos(document):
            use = re.compile(rf"(?<!\w){re.escape(typo.word)}(?!\w)")
            is_known = typo.word in self.corrector()
            if not (
                self._is_compound(typo)
                or (is_known and use.search(document.text, done, typo.start))
            ):
                yield from (word for _, word in self._wrong_parts(typo))
                done = typo.end

    def use_character_type(self, name: str) -> None:
        """Of ispell's types of string characters, only those that name an encoding matter."""
        self.encoding = CHARACTER_TYPES.get(name.rpartition(".")[2].lower(), self.encoding)

    def refresh(self) -> None:
        """Take in any edits to the settings and lists of words."""
        with suppress(OSError, LikelierError):  # settings that are half written must not end it
            if (base := self.workspace.corrector()) is not self._base:
                self._base, self._corrector = base, None

    def corrector(self) -> Corrector:
        """That of the working folder, with this session's words."""
        if self._corrector is None:
            self._corrector = (
                self._base.with_words(self._accepted) if self._accepted else self._base
            )
        return self._corrector

    def _typos(self, document: Document) -> list[Typo]:
        pipeline = Pipeline(self.corrector(), strict=self.strict, settings=self.settings)
        typos = pipeline.typos_alone(document, self.reader)
        # Clients ask about words, and expect no word of the dictionary to be refused.
        wanted = (typo for typo in typos if self.strict or typo.rule == MISSPELLING)
        return [typo for typo in wanted if len(typo.word) > self.always_right]

    def _replies(self, text: str, offset: int) -> Iterator[str]:
        document = Document(STDIN, text, UTF_8)
        typos = self._typos(document)
        replies = [reply for typo in typos for reply in self._about(typo, offset)]
        if not self.terse:
            wrong = {
                at + n
                for typo in typos
                for at, word in self._wrong_parts(typo)
                for n in range(len(word))
            }
            mask = " " * text.startswith(BOM) + self.reader.parse(document.normalised).mask
            for word in self._word.finditer(mask):
                if wrong.isdisjoint(range(*word.span())):
                    replies.append((word.start(), self._right("*", word[0])))
        return (reply for _, reply in sorted(replies))

    def _about(self, typo: Typo, offset: int) -> Iterator[tuple[int, str]]:
        if self._is_compound(typo):
            if not self.terse:
                yield typo.start, self._right("-", typo.word)
            return
        meant = [word for word, _ in typo.suggestions if self._can_send(word)]
        for at, word in self._wrong_parts(typo):
            if meant and word == typo.word:
                yield at, f"& {word} {len(meant)} {at + offset}: {', '.join(meant)}"
            else:
                yield at, f"# {word} {at + offset}"

    def _wrong_parts(self, typo: Typo) -> list[tuple[int, str]]:
        """A reply cannot hold a space, so it names the unknown words of a span, or its first."""
        parts = [(typo.start + part.start(), part[0]) for part in re.finditer(r"\S+", typo.word)]
        return [
            part for part in parts if len(parts) > 1 and part[1] not in self.corrector()
        ] or parts[:1]

    def _is_compound(self, typo: Typo) -> bool:
        halves = typo.suggestions[0].word.split() if self.compounds and typo.suggestions else ()
        return len(halves) == 2 and "".join(halves) == typo.word and min(map(len, halves)) >= 3

    def _right(self, sign: str, word: str) -> str:
        return f"{sign} {word}" if self.verbose else sign

    def _can_send(self, word: str) -> bool:
        return word.encode(self.encoding, "ignore").decode(self.encoding) == word

    def _save(self) -> None:
        while self._unsaved:
            add_word(self.personal or self.workspace.word_file(STDIN), self._unsaved[0])
            del self._unsaved[0]
