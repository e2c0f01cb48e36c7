"""The prose of a Jupyter notebook: Markdown cells, and the comments of code cells.

The mask lies over the JSON itself, so a correction leaves every other byte as it was.
"""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import partial

from likelier.prose.markup.markdown import read_markdown
from likelier.prose.masks import (
    OBJECT,
    SEAM,
    Change,
    Guard,
    Lexer,
    Prose,
    Veto,
    assemble,
    erase,
    merge_objects,
    second_opinion,
)
from likelier.prose.safety.markup import unsafe_in_markup
from likelier.prose.source.languages import lexer_named
from likelier.prose.source.reader import Names, read_source

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"(\s*+:)?|[{}]')
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.S)
# What IPython runs itself. After most cell magics, the cell is in another language.
_MAGIC = re.compile(
    r"\A\s*+%%(?!time|capture|prun)[\s\S]*+|^[ \t]*+(?:[\w, ]++= *+)?[%!](?:.*\\\n)*+.*", re.M
)


def read_notebook(text: str) -> Prose:
    """The mask of a notebook. One that is not valid has no prose."""
    if (outline := outline_of(text)) is None:
        return assemble(len(text), ())
    kinds, lexer = outline[0], lexer_named(outline[1])
    parts, programs = [], []
    for number, strings in _sources(text).items():
        kind = kinds[number] if number < len(kinds) else None
        characters = [c for span in strings for c in _CHARACTER.finditer(text, *span)]
        source = "".join(c[0] if len(c[0]) == 1 else json.loads(f'"{c[0]}"') for c in characters)
        source = source.replace("\r\n", " \n").replace("\r", "\n")
        if source and kind == "markdown":
            parts.append(_encoded(_markdown(source), characters))
        elif source and kind == "code" and lexer:
            programs.append(_MAGIC.sub(erase, source))
            parts.append(_encoded(_comments(programs[-1], lexer), characters))
    mask, guards = assemble(len(text), parts)
    if lexer:  # a name in one cell is known in all
        program = "\n".join(programs)
        guards += (Names(program, lexer).guard(len(text)),)
    return Prose(mask, guards)


def outline_of(text: str) -> tuple[list[str], str] | None:
    """The types of a notebook's cells and its language, or None if it is not one of format 4."""
    try:
        notebook = json.loads(text)
        kinds = [cell["cell_type"] for cell in notebook["cells"]]
        metadata = notebook.get("metadata", {})
        language = metadata.get("language_info", {}).get("name")
        language = language or metadata.get("kernelspec", {}).get("language") or "python"
        return kinds, language.lower()
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None


def _markdown(cell: str) -> Prose:
    mask, guards = read_markdown(cell)
    opinion = second_opinion(len(cell), partial(unsafe_in_markup, "markdown", cell, mask))
    return Prose(mask, (*guards, opinion))


def _comments(program: str, lexer: Lexer) -> Prose:
    mask, guards = read_source(program, lexer)
    return Prose(mask, tuple(guard for guard in guards if guard.only is None))


def _sources(text: str) -> dict[int, list[tuple[int, int]]]:
    """For each cell's number, the insides of the strings that make up its source."""
    sources: dict[int, list[tuple[int, int]]] = {}
    keys: list[str] = []  # for each open object, the key whose value is being read
    cell = -1
    for token in _TOKEN.finditer(text):
        if token[0] == "{":
            cell += keys == ['"cells"']
            keys.append("")
        elif token[0] == "}":
            keys.pop()
        elif token[1]:
            keys[-1] = text[token.start() : token.start(1)]
        elif keys == ['"cells"', '"source"']:
            sources.setdefault(cell, []).append((token.start() + 1, token.end() - 1))
    return sources


def _encoded(prose: Prose, characters: list[re.Match[str]]) -> tuple[int, Prose]:
    """A cell's prose, moved to where its characters are spelled in the JSON."""
    first = characters[0].start()
    offsets = [*(c.start() - first for c in characters), characters[-1].end() - first]

    def pieces() -> Iterator[str]:
        done = first
        for kept, spelled in zip(prose.mask, characters, strict=True):
            if spelled.start() > done:
                yield SEAM * (spelled.start() - done)
            done, width = spelled.end(), len(spelled[0])
            in_word = width > 1 and (
                kept.isalnum() or kept in "'’/\\" or "\u0300" <= kept <= "\u036f"
            )
            yield OBJECT * width if in_word else kept.ljust(width)

    def moved(guard: Guard) -> Guard:
        start, end = (offsets[min(at, len(characters))] for at in guard[:2])
        veto = guard.veto and partial(_in_json, guard.veto, offsets)
        return guard._replace(start=start, end=end, veto=veto)

    return first, Prose(merge_objects("".join(pieces())), tuple(map(moved, prose.guards)))


def _in_json(veto: Veto, offsets: list[int], changes: Sequence[Change]) -> list[Change]:
    """The veto on a whole cell, for changes whose offsets are in its JSON."""
    in_cell = {c.moved(bisect_left(offsets, c.start) - c.start): c for c in changes}
    return [in_cell[change] for change in veto(list(in_cell))]
