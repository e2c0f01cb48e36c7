"""`check --unused-words`: the accepted words that no file has any more."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from likelier.checker.document import Document
from likelier.checker.files.triage import open_file
from likelier.checker.pipeline import Review
from likelier.checker.typos import UNUSED_WORD, Typo
from likelier.checker.workspace import Workspace
from likelier.errors import LikelierError
from likelier.io.projects import project_top
from likelier.io.settings import WORD_FILE, Settings, find_settings, read_words
from likelier.io.walk import Entry, absolute, find_files
from likelier.prose.masks import erase

BLOCK = 2**22  # characters that are split into words at once
LARGEST = 2**26  # bytes that are read of a file

_RUN = r"[^\W_]+"
_PART = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+"  # of a name in camel case
_PHRASE = r"\b\w++(?: \w++)+"


class _Lists:
    """The accepted words of some settings, by the real path of the file that holds them."""

    def __init__(self, given: Iterable[Path]) -> None:
        self.words = defaultdict[Path, set[str]](set)
        self.bare = set[Path]()  # the files that are no more than lists
        self.folders = set[Path]()  # in which they hold
        self._add_files(given)

    def add(self, settings: Settings, folder: Path) -> None:
        layers = [layer for layer in settings.layers if settings.other_checkers or not layer.tool]
        files = settings.word_files_for(folder)
        self.folders.update(file.parent for file in files)
        self._add_files(files)
        for layer in filter(lambda layer: layer.values, layers):
            values, file = layer.values, layer.file.resolve()
            self.words[file].update(values.get("words", ()), values.get("ignored_words", ()))
            self._add_files(values.get("word_files", ()))  # also those of overrides
            self.bare.update([file] * layer.is_list)
            self.folders.add(layer.file.parent)

    def _add_files(self, files: Iterable[Path]) -> None:
        for file in {file.resolve() for file in files} - self.bare:
            self.bare.add(file)
            self.words[file].update(read_words(file))


def unused_words(
    workspace: Workspace, paths: Sequence[Path], on_error: Callable[[Exception], None]
) -> list[Review]:
    """A review of each list that holds for `paths` and has such words.

    A list may serve more than those paths, so all of its project is searched.
    """
    lists, seen = _Lists(workspace.words), set[object]()
    named = [
        (folder, find_settings(folder)) for folder in map(absolute, filter(Path.is_dir, paths))
    ]
    found = ((e.absolute.parent, e.settings) for e in find_files(paths, on_error, catalogues=True))
    for folder, settings in chain(named, found):
        if (key := (settings, (folder / WORD_FILE).exists() and folder)) not in seen:
            seen.add(key)
            workspace.note_other_checkers(settings)
            lists.add(settings, folder)
    roots = {project_top(folder) or folder for folder in lists.folders} | {*map(absolute, paths)}
    unseen = {run for words in lists.words.values() for word in words for run in _runs(word)}
    for entry in find_files(sorted(roots), on_error, catalogues=True):
        if not unseen:
            break
        unseen -= _words_in("/".join(entry.absolute.parts[len(entry.start.parts) :]))
        try:
            if entry.absolute not in lists.bare:
                unseen -= _used(_text_of(entry), lists.words.get(entry.absolute, ()))
        except (OSError, LikelierError) as error:
            on_error(error)
    unused = (
        (file, [word for word in words if not unseen.isdisjoint(_runs(word))])
        for file, words in sorted(lists.words.items())
    )
    return [_review(file, words) for file, words in unused if words]


def _text_of(entry: Entry) -> str:
    """Also of a file that `check` skips. One that looks binary may be a word processor's."""
    document = Document.read(entry.path, size=LARGEST) or open_file(entry, None, data=False)[0]
    return document.text if document else ""


def _runs(word: str) -> list[str]:
    return re.findall(_RUN, word.lower())


def _used(text: str, listed: Iterable[str]) -> set[str]:
    """The words of a file. It uses one that it lists only in a phrase outside its comments."""
    if not (own := {run for word in listed for run in _runs(word)}):
        return _words_in(text)
    phrases = "\n".join(re.findall(_PHRASE, re.sub(r"(?:#|//).*", "", text)))
    return _words_in(text) - own | _words_in(phrases)


def _words_in(text: str) -> set[str]:
    """In lower case, with the parts of names."""
    tokens = {token for lines in _blocks(text) for token in set(lines.split())}
    runs = "\n".join(set(re.findall(_RUN, "\n".join(tokens))))
    return {*runs.lower().split(), *"\n".join(re.findall(_PART, runs)).lower().split()}


def _blocks(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + BLOCK) + 1 or len(text)
        yield text[start:end]
        start = end


def _review(file: Path, words: list[str]) -> Review:
    """Each word at its first place in the file."""
    here = Path.cwd().resolve()
    path = file.relative_to(here) if file.is_relative_to(here) else file
    if not (document := Document.read(path)):
        return Review(path)
    text, typos = document.normalised, []
    lowered = re.sub(r"(?m)^[ \t]*(?:#|//).*", erase, text.lower().replace("’", "'"))
    for word in words:
        found = re.search(rf"{re.escape(word.lower())}(?<!\w.{{{len(word)}}})(?!\w)", lowered)
        start = found.start() if found else 0
        shown = text[start : start + len(word)] if found else word
        line, column = text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)
        typos.append(
            Typo(start, start + len(word), line, column, shown, [], 1, None, None, UNUSED_WORD)
        )
    return Review(path, Document(path, text, document.codec), sorted(typos))
