"""Prose that a file of data holds beside its comments, as in DocBook or OpenAPI."""

from collections.abc import Iterable, Sequence
from functools import partial

from likelier.prose.masks import Change, Guard, Prose, Veto, gap
from likelier.prose.source.languages import lexer_named
from likelier.prose.source.reader import read_source


def with_comments(text: str, language: str, parts: Iterable[tuple[int, Prose]]) -> Prose:
    """One mask from parts at rising offsets, and from the comments that lie between them."""
    lexer = lexer_named(language)
    assert lexer
    comments, on_comments = read_source(text, lexer)
    on_names = [guard for guard in on_comments if guard.only is not None]
    guards = [
        guard._replace(veto=guard.veto and partial(_in_comments, guard.veto, comments, guard.start))
        for guard in on_comments
        if guard.only is None
    ]
    pieces, done = list[str](), 0
    for start, part in [*parts, (len(text), Prose(""))]:
        if (between := comments[done:start]).strip():
            is_last = start == len(text)
            pieces.append("\n" + between[1:] if is_last else f"\n{between[1:-1]}\n")
            guards += (Guard(done, start, *guard[2:]) for guard in on_names)
        else:
            pieces.append(gap(start - done))
        pieces.append(part.mask)
        guards += (guard.moved(start) for guard in part.guards)
        done = start + len(part.mask)
    return Prose("".join(pieces), tuple(guards))


def _in_comments(veto: Veto, mask: str, start: int, changes: Sequence[Change]) -> Iterable[Change]:
    own = [change for change in changes if mask[start + change.start : start + change.end].strip()]
    return veto(own) if own else ()
