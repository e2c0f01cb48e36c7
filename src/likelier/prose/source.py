"""The prose of source code: its comments and docstrings."""

import io
import re
import tokenize
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from likelier.prose.masks import Guard, Prose, assemble, blank, line_starts
from likelier.prose.rest import read_comment

_MARKER = re.compile(
    r"^[ \t]*(?:#+[:!'|=]?|//[/!]?<?|/\*+!?|\*+(?=\s|$)|<!--|<#|\{-|\(\*+|--\[\[|--+|;+|%+|!+"
    r"|'(?= )|\"(?= )|(?i:rem)\b)|(?:\*/|-->|-\}|\*\)|#>)[ \t]*$",
    re.M,
)
_DOCSTRING = re.compile(r"""[rRuU]?("{3}|'{3}|"|')""")
_BETWEEN_LINES = re.compile(r"\n?[ \t]*")
_ELIXIR_DOC = re.compile(r'^ *@(?:module|type)?doc +(?:~[sS])?("""\n.*?""")', re.S | re.M)
_JULIA_DOC = re.compile(r'(?:\A|(?<=\n\n))("""\n.*?^""")', re.S | re.M)
# Pygments takes these docstrings for ordinary strings.
DOCSTRINGS = {"Elixir": _ELIXIR_DOC, "Julia": _JULIA_DOC}


class Span(NamedTuple):
    """A comment, or a docstring with its quotation marks."""

    start: int
    end: int
    docstring: bool = False


def read_python(text: str) -> Prose:
    """Pygments takes any triple-quoted argument for a docstring, so Python reads its own code."""
    return _read(text, _python_spans(text))


def read_source(text: str, lexer: Any) -> Prose:
    """The mask of a file in the language of a Pygments lexer."""
    spans = list(_lexed_spans(text, lexer))
    if pattern := DOCSTRINGS.get(lexer.name):
        spans += (Span(*match.span(1), docstring=True) for match in pattern.finditer(text))
    return _read(text, sorted(spans))


def _python_spans(text: str) -> Iterator[Span]:
    starts = line_starts(text)
    statement: list[tokenize.TokenInfo] = []
    spans = []

    def span(token: tokenize.TokenInfo) -> Span:
        start = starts[token.start[0] - 1] + token.start[1]
        return Span(start, start + len(token.string), token.type == tokenize.STRING)

    # Past a syntax error nobody knows what is a string, so the rest is left alone.
    with suppress(tokenize.TokenError, SyntaxError, UnicodeError):
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if token.type == tokenize.COMMENT:
                spans.append(span(token))
            elif token.type == tokenize.ERRORTOKEN and token.string[-1:] in ("'", '"'):
                break
            elif token.type == tokenize.NEWLINE:
                if _is_docstring(statement):
                    spans.append(span(statement[-1]))
                statement = []
            elif token.type not in (tokenize.NL, tokenize.INDENT, tokenize.DEDENT):
                statement.append(token)
    return iter(sorted(spans))


def _is_docstring(statement: list[tokenize.TokenInfo]) -> bool:
    if not statement or not _DOCSTRING.match(statement[-1].string):
        return False
    one_liner = statement[0].string in ("def", "class") and statement[-2].string == ":"
    return len(statement) == 1 or one_liner


def _lexed_spans(text: str, lexer: Any) -> Iterator[Span]:
    from pygments.lexers.c_cpp import CFamilyLexer
    from pygments.token import Comment, String

    kinds = {Comment.Single, Comment.Multiline, Comment.Special, Comment.Singleline, String.Doc}
    if not isinstance(lexer, CFamilyLexer):  # there, a plain Comment is code under `#if 0`
        kinds.add(Comment)
    start = end = done = 0
    # Lexers that nest others report wrong offsets, so the lengths are added up instead.
    for _, kind, value in lexer.get_tokens_unprocessed(text + "\n"):
        if not text.startswith(value.rstrip("\n"), done):
            break
        if kind in kinds:
            if done > end:
                yield from _comment(text, start, end)
                start = done
            end = min(done + len(value), len(text))
        done += len(value)
    yield from _comment(text, start, end)


def _comment(text: str, start: int, end: int) -> Iterator[Span]:
    # In the middle of a word, as in a URL or in ${#list}, a lexer's comment may be a mistake.
    inside_word = start and text[start : start + 1] in "#;" and not text[start - 1].isspace()
    if end > start and not inside_word and not text.startswith(('"""', "'''"), start):
        yield Span(start, end - (text[end - 1] == "\n"))


def _read(text: str, spans: Iterable[Span]) -> Prose:
    return assemble(len(text), (_part(text, span) for span in _blocks(text, spans)))


def _blocks(text: str, spans: Iterable[Span]) -> Iterator[Span]:
    """Comments on lines that follow one another are one block."""
    block = None
    for span in spans:
        if span.start == 0 and text.startswith("#!"):
            span = Span(min(len(text.partition("\n")[0]), span.end), span.end)
        if block and span.start < block.end:
            continue
        comments = block and not block.docstring and not span.docstring
        if block and comments and _BETWEEN_LINES.fullmatch(text, block.end, span.start):
            block = Span(block.start, span.end)
            continue
        if block:
            yield block
        block = span
    if block:
        yield block


def _part(text: str, span: Span) -> tuple[int, Prose]:
    body = text[span.start : span.end]
    guards = []
    # The first line gets its indent back, so that those below can be compared with it.
    before = text[max(span.start - 200, 0) : span.start].rpartition("\n")[2]
    indent = re.sub(r"[^\t]", " ", before)
    if quotes := span.docstring and _DOCSTRING.match(body):
        body = body[quotes.end() : -len(quotes[1])]
        start = span.start + quotes.end()
        if quotes[1] == "'":
            guards.append(Guard(0, len(body), "an apostrophe would end the string", banned="'"))
    else:
        body, start = _MARKER.sub(_blank_marker, body), span.start
    prose = read_comment(indent + body)
    shift = len(indent)
    guards += (g._replace(start=max(g.start - shift, 0), end=g.end - shift) for g in prose.guards)
    return start, Prose(prose.mask[shift:], tuple(guards))


def _blank_marker(match: re.Match[str]) -> str:
    return re.sub(r"\S", blank, match[0])
