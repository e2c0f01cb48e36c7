"""The comments and strings of the many languages that only Pygments knows."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache, partial
from threading import Lock
from typing import Any

from likelier.prose.masks import Lexer, Span

# Some lexers take quadratic time on text that is broken, so reading stops at a run of blank space
# that nobody types. A text that takes fifty times the usual processor time is left whole:
# how far a lexer got would differ from run to run.
_VOID = r"\s(?<!\s\s)\s{1000}"
SECONDS, SECONDS_PER_CHARACTER = 1.0, 5e-5
_IN_USE = Lock()  # some lexers keep state, and threads share them


def pygments_for_file(name: str, sample: str) -> str | None:
    """The name of a file's language. Pygments' own search tries every pattern and plug-in."""
    plain, patterns = _index()
    languages: list[str] = [
        *plain.get(name, ()),
        *plain.get(f"*.{name.rpartition('.')[2]}", ()) * ("." in name),
    ]
    languages += (
        language for glob, piece, language in patterns if piece in name and fnmatchcase(name, glob)
    )
    if len(languages) < 2:
        return next(iter(languages), None)

    from pygments.lexers import find_lexer_class_by_name

    def rating(language: str) -> tuple[float, float, str]:
        lexer = find_lexer_class_by_name(language)
        return lexer.analyse_text(sample), lexer.priority, lexer.__name__

    return max(languages, key=rating)


def pygments_ending(language: str) -> str | None:
    """An ending of the files of a language, if it has one."""
    from pygments.lexers import get_all_lexers

    globs = (
        g for _, names, its, _ in get_all_lexers(plugins=False) if language in names for g in its
    )
    return next((glob[1:] for glob in globs if re.fullmatch(r"\*\.\w+", glob)), None)


@cache
def _index() -> tuple[dict[str, list[str]], list[tuple[str, str, str]]]:
    """The languages by plain glob. Any other has a literal piece, which spares compiling it."""
    from pygments.lexers import get_all_lexers

    plain, patterns = defaultdict(list), []
    for _, aliases, globs, _ in get_all_lexers(plugins=False):
        for glob in globs if aliases else ():
            if re.fullmatch(r"\*\.[^.*?\[]+|[^*?\[]+", glob):
                plain[glob].append(aliases[0])
            else:
                patterns.append((glob, max(re.split(r"[*?]|\[.*\]", glob), key=len), aliases[0]))
    return plain, patterns


@cache
def pygments_named(language: str) -> Lexer | None:
    """The lexer for a language's name, if Pygments has one."""
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    with suppress(ClassNotFound):
        return partial(_spans, get_lexer_by_name(language))
    return None


def pygments_spans(language: str, text: str, stop: int) -> Iterator[Span]:
    """The comments and strings as Pygments gives them, at least as far as `stop`."""
    from pygments.lexers import get_lexer_by_name

    return _merged(get_lexer_by_name(language), text, stop)


def _spans(lexer: Any, text: str) -> Iterator[Span]:
    for start, end, kind in _merged(lexer, text, len(text)):
        if kind == "comment":
            # In the middle of a word, as in a URL or in ${#list}, a comment may be a mistake.
            inside_word = start and text[start : start + 1] in "#;" and text[start - 1].strip()
            kind = "other" if inside_word or text.startswith(('"""', "'''"), start) else kind
        yield Span(start, end - (kind == "comment" and text[end - 1] == "\n"), kind)


def _merged(lexer: Any, text: str, stop: int) -> Iterator[Span]:
    void = re.search(_VOID, text)
    end = 0
    with _IN_USE:
        tokens = _tokens(lexer, text[: void and void.start()], stop)
    for kind, last in tokens:
        start, end = end, min(last, len(text))
        if kind and end > start:
            yield Span(start, end, kind)
    if end < len(text):
        yield Span(end, len(text), "other")


def _tokens(lexer: Any, text: str, stop: int) -> list[tuple[Any, int]]:
    """The kind of span that each run of tokens belongs to, if any, and the run's end."""
    # In the C family, a plain Comment is code under `#if 0`.
    is_c = "CFamilyLexer" in (parent.__name__ for parent in type(lexer).__mro__)
    deadline = time.thread_time() + SECONDS + SECONDS_PER_CHARACTER * len(text)
    tokens, done, last = list[tuple[Any, int]](), 0, None
    # Lexers that nest others report wrong offsets, so the lengths are added up instead.
    for count, (_, kind, value) in enumerate(lexer.get_tokens_unprocessed(text + "\n")):
        if count % 64 == 0 and time.thread_time() > deadline:
            return []
        if done > stop or not text.startswith(value.rstrip("\n"), done):
            break
        if (span := _kind_of(kind, is_c)) != last:
            tokens.append((last, done))
            last = span
        done += len(value)
    return [*tokens, (last, done)]


@cache
def _kind_of(token: Any, is_c: bool) -> str | None:
    from pygments.token import Comment, String

    comments = Comment.Single, Comment.Multiline, Comment.Special, Comment.Singleline, String.Doc
    if token in comments or (token is Comment and not is_c):
        return "comment"
    return "string" if token in String else None
