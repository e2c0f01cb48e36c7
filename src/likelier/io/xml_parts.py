"""Reading the XML of an office document, and editing its text with every other byte kept.

A library would write it back with other prefixes, and drop what it does not know.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from xml.etree.ElementTree import Element, fromstring
from xml.parsers import expat

from likelier.errors import LikelierError

Splice = tuple[int, int, bytes]  # a span, and what replaces it
_TAG = re.compile(rb"""<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>""")
_SPACE = re.compile(rb"""\s+xml:space\s*=\s*["']\w*["']""")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_IN_ATTRIBUTES = str.maketrans({'"': "&quot;", "'": "&apos;", "\n": "&#10;", "\t": "&#9;"})


def parser(xml: bytes, *, namespaces: bool = False) -> expat.XMLParserType:
    """A parser for `xml`, whose `CurrentByteIndex` gives the offsets of tags.

    With `namespaces`, a name comes after its namespace and a space, and not after its prefix.
    """
    _require_plain(xml)
    made = expat.ParserCreate("utf-8", " " if namespaces else None)
    made.buffer_text = True
    return made


def tree(xml: bytes) -> Element:
    """A part that is only read. Its tags and attributes lose their namespaces."""
    _require_plain(xml)
    root = fromstring(xml)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
    return root


def tag_at(xml: bytes, start: int) -> bytes:
    """The whole tag that starts at an offset."""
    match = _TAG.match(xml, start)
    assert match, "the offsets come from the parser"
    return match[0]


def element_end(xml: bytes, start: int, close: int) -> int:
    """The offset after an element, given where the parser opened and closed it."""
    opening = tag_at(xml, start)
    return start + len(opening) if opening.endswith(b"/>") else close + len(tag_at(xml, close))


def text_splice(xml: bytes, start: int, close: int, text: str) -> Splice:
    """The edit that gives an element new text. Office drops outer spaces unless told not to."""
    opening = tag_at(xml, start)
    if text != text.strip():
        opening = _SPACE.sub(b"", opening)[:-1] + b' xml:space="preserve">'
    return start, close, opening + text.translate(_ENTITIES).encode()


def escaped(text: str) -> bytes:
    """Text as it may stand in an element or in an attribute's value."""
    return text.translate(_ENTITIES).translate(_IN_ATTRIBUTES).encode()


def spliced(xml: bytes, splices: Iterable[Splice], start: int = 0, end: int | None = None) -> bytes:
    """Some or all of `xml`, after edits that do not overlap."""
    pieces: list[bytes] = []
    for first, last, new in sorted(splices):
        pieces += xml[start:first], new
        start = last
    return b"".join([*pieces, xml[start:end]])


def split_like(runs: Sequence[str], new: str) -> list[str]:
    """`new` in as many runs as the old text had. Each character keeps its run, and so its style."""
    if len(runs) == 1:
        return [new]
    texts = [""] * len(runs)
    for run, piece in _aligned(runs, new):
        texts[run] += piece
    return texts


def _aligned(runs: Sequence[str], new: str) -> Iterator[tuple[int, str]]:
    """Each piece of `new` with the index of its run. Words are compared first, which is quick."""
    owners = [index for index, run in enumerate(runs) for _ in run]
    before, after = (re.findall(r"\w+\W*|\W+", text) for text in ("".join(runs), new))
    at = 0
    for _, i, j, k, m in SequenceMatcher(None, before, after).get_opcodes():
        was, now = "".join(before[i:j]), "".join(after[k:m])
        if was == now:
            yield from zip(owners[at : at + len(was)], now, strict=True)
        else:
            for kind, a, b, c, d in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
                if kind == "equal":
                    yield from zip(owners[at + a : at + b], now[c:d], strict=True)
                else:
                    yield owners[min(at + max(a - (a == b), 0), len(owners) - 1)], now[c:d]
        at += len(was)


def _require_plain(xml: bytes) -> None:
    """Edits are in UTF-8, and a DOCTYPE could define entities that expand without bound."""
    if b"\0" in xml[:4] or b"<!DOCTYPE" in xml:
        raise LikelierError("Its XML is in UTF-16 or has a DOCTYPE. Save it again.")
