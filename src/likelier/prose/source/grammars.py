"""The comments, strings and JSX text of the languages that tree-sitter parses."""

from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from typing import Any

from likelier.prose.masks import Span, as_utf8

# Tree-sitter reads to the end of the file for each token that is never closed. It is handed the
# text in chunks, and told that the text has ended once it has had this many times its length.
CHUNK, REREADINGS = 256, 50
# A query takes quadratic time in the depth of a tree, and in the loose tokens of an error.
DEEPEST, WIDEST_ERROR = 500, 1000
# Once one of these is in an error, strings and code may have changed sides.
_QUOTES = {'"', "'", "`", "heredoc_start", "heredoc_beginning", "heredoc_end"}
_VERBATIM = {"code", "kbd", "pre", "samp", "script", "style", "var", "option", "Code", "CodeBlock"}


class Grammar:
    """A lexer from the wheel tree_sitter_PACKAGE, and a query whose captures are kinds of span."""

    def __init__(self, package: str, query: str, function: str = "language") -> None:
        self._package, self._source, self._function = package, query, function

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from tree_sitter import Language, Query

        grammar = getattr(import_module(f"tree_sitter_{self._package}"), self._function)()
        language = Language(grammar)
        return language, Query(language, self._source)

    def __call__(self, text: str) -> Iterator[Span]:
        from tree_sitter import QueryCursor

        language, query = self._loaded
        valid, offset = as_utf8(text)
        data = valid.encode()
        root, sure = _parse(language, data)
        cursor = QueryCursor(query)
        cursor.set_max_start_depth(DEEPEST)
        cursor.set_byte_range(0, sure)
        found: list[tuple[int, int, Any]] = []
        for kind, nodes in cursor.captures(root).items() if sure else ():
            if kind == "element":
                found += _jsx_texts(nodes, data)
            else:
                found += ((node.start_byte, node.end_byte, kind) for node in nodes)
        done = 0
        for start, end, kind in sorted(found):
            if start >= done and end <= sure:
                done = end
                yield Span(offset(start), offset(end), kind)
        if sure < len(data):
            yield Span(offset(max(done, sure)), len(text), "other")


def _parse(language: Any, data: bytes) -> tuple[Any, int]:
    """The tree, and the offset up to which its strings and comments can be trusted."""
    from tree_sitter import Parser

    budget = REREADINGS * (len(data) // CHUNK + 20)

    def read(at: int, _: object) -> bytes:
        nonlocal budget
        budget -= 1
        end = at + CHUNK
        while end < len(data) and data[end] & 0xC0 == 0x80:  # not in the middle of a character
            end += 1
        return data[at:end] if budget > 0 else b""

    root = Parser(language).parse(read).root_node
    sure = len(data) if budget > 0 else 0
    broken = [root] if root.has_error else []
    while broken:
        node = broken.pop()
        if node.is_error and node.child_count > WIDEST_ERROR:
            sure = min(sure, node.start_byte)
            continue
        for child in node.children:
            if child.type in _QUOTES and (node.is_error or child.is_missing):
                sure = min(sure, (node if child.is_missing else child).start_byte)
            elif child.has_error:
                broken.append(child)
    return root, sure


def _jsx_texts(elements: list[Any], data: bytes) -> Iterator[tuple[int, int, str]]:
    """The text of JSX elements, apart from those that show code."""
    hidden = 0
    for element in sorted(elements, key=lambda node: node.start_byte):
        name = element.child(0).child_by_field_name("name")
        if name and data[name.start_byte : name.end_byte].decode() in _VERBATIM:
            hidden = max(hidden, element.end_byte)
        if element.start_byte >= hidden and not element.has_error:
            texts = (child for child in element.children if child.type == "jsx_text")
            yield from ((node.start_byte, node.end_byte, "text") for node in texts)
