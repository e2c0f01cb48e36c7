"""The prose of DocBook and of DITA. Each has hundreds of elements, and most of them name things,
so only those that are known to hold sentences are read.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from likelier.prose.markup.html import MARKUP, without_tags
from likelier.prose.masks import OBJECT, SEAM, Guard, Prose, gap, merge_objects
from likelier.prose.source.embedded import with_comments

_BLOCKS = """
    abstract alt bridgehead caption entry footnote glossdef para refpurpose remark simpara subtitle
    td textobject th title titleabbrev
    chdesc choice cmd consequence context dd desc draft-comment example fn howtoavoid info li
    linktext lq navtitle note p pd postreq prereq propdesc result searchtitle section sectiondiv
    shortdesc sli stentry stepresult stepsection tutorialinfo typeofhazard
"""
BLOCKS = frozenset(_BLOCKS.split())
INLINE = {"b", "emphasis", "i", "link", "olink", "ph", "phrase", "q", "quote", "u", "ulink", "xref"}
# Nothing in these is read: not even a title, which is another's.
UNREAD = {"biblioentry", "bibliomixed", "foreign", "legalnotice", "svg", "svg-container"}
UNSEEN = {"anchor", "indexterm"}  # they take no place in their sentence

_VERBATIM = re.compile(
    r"""translate\s*=\s*["']no|\b(?:outputclass|role|remap)\s*=\s*["'][^"']*?"""
    r"(?:code|literal|mono|verbatim|\btt\b)"
)
_LANGUAGE = re.compile(r"""[\s:]lang\s*=\s*["']([a-zA-Z]{2,3})\b""")


class _Element(NamedTuple):
    name: str
    filler: str  # for its text, unless that is prose
    is_unread: bool = False
    language: str = ""


def read_docbook(text: str) -> Prose:
    """The mask of a document, with its comments."""
    pieces, guards, comments = list[str](), list[Guard](), list[tuple[int, int]]()
    path, done, main_language = [_Element("", " ")], 0, ""
    for tag in MARKUP.finditer(text):
        outer, (start, end) = path[-1], tag.span()
        pieces.append(outer.filler * (start - done) or text[done:start].replace("\n", " "))
        if not outer.filler and outer.language and not outer.language == main_language == "en":
            guards.append(Guard(done, start, "", language=outer.language))
        done, element = end, outer
        if not tag["name"]:
            comments += [tag.span()] * tag[0].startswith("<!--")
            pieces.append((outer.filler or (OBJECT if tag[0][2] == "[" else SEAM)) * len(tag[0]))
            continue
        if not tag["closing"]:
            element = _opened(tag["name"], tag["attributes"], outer)
            main_language = main_language if len(path) > 1 else element.language or "en"
            if tag[0].endswith("/>"):  # a reference stands for a title
                element = element._replace(filler=element.filler or OBJECT)
            else:
                path.append(element)
        elif tag["name"] == outer.name:
            path.pop()
        is_block = element.name in BLOCKS
        pieces.append(gap(end - start) if is_block else (element.filler or SEAM) * (end - start))
    mask = merge_objects(without_tags("".join(pieces).replace("<", OBJECT))).ljust(len(text))
    prose = with_comments(text, "xml", _outside(mask, comments)) if comments else Prose(mask)
    return Prose(prose.mask, (*prose.guards, *guards))


def _opened(name: str, attributes: str, outer: _Element) -> _Element:
    declared = _LANGUAGE.search(attributes)
    is_unread = outer.is_unread or name in UNREAD or bool(_VERBATIM.search(attributes))
    if not is_unread and (name in BLOCKS or name in INLINE):
        filler = "" if name in BLOCKS else outer.filler
    else:
        filler = " " if name in UNSEEN else outer.filler or OBJECT
    return _Element(name, filler, is_unread, declared[1].lower() if declared else outer.language)


def _outside(mask: str, spans: list[tuple[int, int]]) -> Iterator[tuple[int, Prose]]:
    done = 0
    for start, end in [*spans, (len(mask), 0)]:
        yield done, Prose(mask[done:start])
        done = end
