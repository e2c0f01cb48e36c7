"""`check --unused-words`: the accepted words that no file has any more."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from likelier.checker.document import Document
from likelier.checker.pipeline import Review
from likelier.checker.typos import UNUSED_WORD, Typo, normalised
from likelier.checker.workspace import Workspace
from likelier.io.projects import project_top
from likelier.io.settings import Settings, find_settings, read_words
from likelier.io.walk import absolute, find_files
from likelier.prose.masks import erase

BLOCK = 2**22  # characters that are split into words at once
LARGEST = 2**26  # bytes that are read of a file

_RUN = r"[^\W_]+"
_PART = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+"  # of a name in camel case
_PHRASE = r"\w+(?: \w+)+"


def unused_words(
    workspace: Workspace, paths: Sequence[Path], on_error: Callable[[Exception], None]
) -> list[Review]:
    """A review of each list that holds for `paths` and has such words.

    A list may serve more than those paths, so all of its project is searched.
    """
    entries = find_files(paths, on_error, catalogues=True)
    folders = {(entry.absolute.parent, id(entry.settings)): entry.settings for entry in entries}
    folders |= {(f, 0): find_settings(f) for f in map(absolute, filter(Path.is_dir, paths))}
    listed, lists = defaultdict[Path, set[str]](set), set[Path]()
    for (folder, _), settings in folders.items():
        lists.update(settings.word_files_for(folder))
    for settings in {id(settings): settings for settings in folders.values()}.values():
        workspace.note_other_checkers(settings)
        _add_listed(settings, listed, lists)
    roots = {
        project_top(file.parent) or _root_of(file, folders.values()) for file in {*listed, *lists}
    }
    lists = {file.resolve() for file in (*lists, *workspace.words)}
    listed = defaultdict(set, {file.resolve(): words for file, words in listed.items()})
    for file in lists - listed.keys():
        listed[file].update(read_words(file))
    wanted = {run for words in listed.values() for word in words for run in _runs(word)}
    for entry in find_files(sorted({*roots, *map(absolute, paths)}), on_error, catalogues=True):
        if wanted and entry.absolute not in lists:
            try:
                document = Document.read(entry.path, size=LARGEST)
            except OSError as error:
                on_error(error)
                continue
            wanted -= _words_in(document.text, entry.absolute in listed) if document else set()
            wanted -= _words_in("/".join(entry.absolute.parts[len(entry.start.parts) :]), False)
    unused = {
        f: [w for w in words if not wanted.isdisjoint(_runs(w))] for f, words in listed.items()
    }
    return [_review(file, words) for file, words in sorted(unused.items()) if words]


def _add_listed(settings: Settings, listed: dict[Path, set[str]], lists: set[Path]) -> None:
    for layer in settings.layers:
        if layer.values and (settings.other_checkers or not layer.tool):
            values = layer.values
            listed[layer.file].update(values.get("words", ()), values.get("ignored_words", ()))
            lists.update(values.get("word_files", ()), [layer.file] * layer.is_list)


def _root_of(file: Path, found: Iterable[Settings]) -> Path:
    """With no project, the highest folder of settings above a list."""
    folders = (layer.file.parent for settings in found for layer in settings.layers)
    return min(
        (f for f in folders if f in file.parents), key=lambda f: len(f.parts), default=file.parent
    )


def _runs(word: str) -> list[str]:
    return re.findall(_RUN, word.lower())


def _words_in(text: str, is_settings: bool) -> set[str]:
    """In lower case, with the parts of names. Settings use a word only in a phrase."""
    if is_settings:
        text = "\n".join(re.findall(_PHRASE, re.sub(r"(?:#|//).*", "", text)))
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
    text, typos = normalised(document), []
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
