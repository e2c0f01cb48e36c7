"""LibreOffice's documents: OpenDocument Text, in OpenDocument 1.3, part 3."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from typing import IO

from likelier.errors import LikelierError
from likelier.io import xml_parts
from likelier.io.package import Package, reading
from likelier.io.xml_parts import Splice
from likelier.prose.masks import Change
from likelier.prose.office import Extract
from likelier.prose.office.paragraphs import (
    AUTHOR,
    BODY,
    BREAK,
    DELETION,
    NOUN,
    TAB,
    THING,
    TRACKED,
    Correction,
    Cut,
    Paragraph,
    Run,
    around,
    extracted,
    in_order,
    new_texts,
    rewritten,
    tags,
    timestamp,
    unpacked,
)
from likelier.prose.office.scanner import Attributes, Properties, Scanner, Styles, local

PARTS = "styles.xml", "content.xml"  # the first has the headers and footers, and the named styles
MANIFEST = "META-INF/manifest.xml"
_SHAPES = ":custom-shape", ":rect", ":ellipse", ":circle", ":line", ":path", ":caption"
_PLACES = (
    {"note": "footnote", ":annotation": "comment", ":text-box": "text box"}
    | {f":{kind}{side}": kind for kind in ("header", "footer") for side in ("", "-left", "-first")}
    | dict.fromkeys(_SHAPES, "shape")
)
_STAND_INS = {"s": Run(" "), "tab": TAB, "line-break": BREAK, "change": DELETION}
_HOLD_PROSE = {"a", "meta", "ruby", "ruby-base", ":content-control"}  # any other is a field
_SKIPPED = {"note-citation", "number", "ruby-text", ":object", "insertion", "format-change"}
# Each header, each footer and the body has its own list of tracked changes, near its start.
_HOST = re.compile(rb"<(?:office:text|style:(?:header|footer)(?:-left|-first)?)(?=[\s>])[^>]*+>")
_LIST = re.compile(
    rb"(?P<forms>\s*+<office:forms\b(?:[^>]*/>|.*?</office:forms>))?+"
    rb"(?:\s*+(?P<list><text:tracked-changes\b[^>]*?)(?P<empty>/)?>)?",
    re.S,
)
_REGION = (
    b'<text:changed-region xml:id="%(id)b" text:id="%(id)b"><text:%(kind)b><office:change-info'
    b' xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:creator>%(author)b</dc:creator>'
    b"<dc:date>%(date)b</dc:date></office:change-info>%(old)b</text:%(kind)b></text:changed-region>"
)


def extract(source: IO[bytes]) -> Extract:
    """The text of a document as it would be with its tracked changes accepted."""
    with reading(NOUN):
        return extracted(_read(unpacked(source)))


def edit(source: IO[bytes], changes: Sequence[Change], track: bool) -> bytes:
    """The document after changes to its extracted text."""
    with reading(NOUN):
        package = unpacked(source)
        xml = b"".join(package.read(part) for part in PARTS if part in package)
        taken = set(re.findall(rb"likelier\d+", xml))
        ids = (name for number in count(1) if (name := b"likelier%d" % number) not in taken)
        return rewritten(
            package, _read, changes, _retyped, partial(_tracked, ids) if track else None
        )


def _read(package: Package) -> list[Paragraph]:
    if MANIFEST in package and b":encryption-data" in package.read(MANIFEST):
        raise LikelierError("The document is encrypted. Save a copy without a password.")
    styles = Styles()
    parts = PARTS if PARTS[0] in package else PARTS[1:]
    scanners = (_Part(part, package.read(part), styles) for part in parts)
    return in_order(paragraph for scanner in scanners for paragraph in scanner.scan())


def _properties(attributes: Attributes) -> Properties:
    own = {}
    if font := attributes.get("font-name") or attributes.get("font-family"):
        own["font"] = font
    if language := attributes.get("language"):
        own["language"] = language
    if display := attributes.get("display"):
        own["hidden"] = display * (display == "none")
    if position := attributes.get("text-position"):  # a word or a percentage, and then a size
        is_low, is_level = position.startswith(("sub", "-")), position.startswith("0%")
        own["position"] = "" if is_level else "sub" if is_low else "super"
    return own


class _Part(Scanner):
    namespaces = ("urn:oasis:names:tc:opendocument:xmlns:text:1.0",)

    def __init__(self, part: str, xml: bytes, styles: Styles) -> None:
        super().__init__(part, xml, styles)
        self._style: Properties = {}  # the one that is being defined
        self._region = ""  # likewise
        self._deletions, self._open_changes = set[str](), set[str]()
        self._fields = 0  # Word's, which are marked only at their ends

    def element(self, tag: str, attributes: Attributes) -> None:
        scope, attributes = self.scope, local(attributes)
        name = attributes.get("style-name", "")
        if tag == "span":
            opening = self.at, self.at + len(xml_parts.tag_at(self.xml, self.at))
            properties = scope.properties | self.styles[f"text {name}"]
            self.enter(properties=properties, markup=(*scope.markup, opening))
        elif tag in ("p", "h"):
            properties = self.styles.defaults | self.styles[f"paragraph {name}"]
            self.enter(paragraph=self.new_paragraph(BODY), properties=properties, markup=())
        elif tag in _STAND_INS:
            self.add(_STAND_INS[tag])
        elif tag in _SKIPPED:
            self.skip()
        elif tag in (":style", ":default-style", ":text-properties"):
            self._define(tag, attributes)
        elif tag in ("changed-region", "deletion", "change-start", "change-end"):
            self._note_change(tag, attributes)
        else:
            self._structure(tag, attributes)

    def text(self, text: str, span: tuple[int, int]) -> None:
        if self._open_changes & self._deletions:
            self.add(DELETION)
        elif self.scope.paragraph:
            self.add_text(text, span, self._fields > 0, TRACKED * bool(self._open_changes))

    def _define(self, tag: str, attributes: Attributes) -> None:
        family, name = attributes.get("family"), attributes.get("name", "")
        if tag == ":style":
            parent = f"{family} {attributes.get('parent-style-name')}"
            self._style = self.styles.define(f"{family} {name}", name.replace("_20_", " "), parent)
        elif tag == ":default-style":
            self._style = self.styles.defaults if family == "paragraph" else {}
        elif self.path[-2] in (":style", ":default-style"):
            self._style |= _properties(attributes)

    def _note_change(self, tag: str, attributes: Attributes) -> None:
        if tag == "changed-region":
            self._region = attributes.get("id", "")
        elif tag == "deletion":
            self._deletions.add(self._region)
            self.skip()
        elif tag == "change-start":
            self._open_changes.add(attributes.get("change-id", ""))
        else:
            self._open_changes.discard(attributes.get("change-id", ""))

    def _structure(self, tag: str, attributes: Attributes) -> None:
        if self.path[-2] == ":body" and tag != ":text":
            raise LikelierError("The document cannot be read: it is not a text document.")
        if attributes.get("anchor-type") == "as-char":
            self.add(THING)
        if kind := _PLACES.get(tag):
            kind = "endnote" if attributes.get("note-class") == "endnote" else kind
            self.enter(place=(kind, self.at), paragraph=None)
        elif tag in (":title", ":desc"):
            self.paragraphs.append(Paragraph(self.part, ("image", self.at)))
            self.enter(paragraph=self.paragraphs[-1], properties=self.styles.defaults, markup=())
        elif tag in (":fieldmark-start", ":fieldmark-end"):
            self._fields = max(self._fields + (1 if tag.endswith("start") else -1), 0)
        elif attributes.get("protected") == "true":
            self.enter(obstacle="that part of the document is protected")
        elif tag == "index-body" or attributes.get("showing-place-holder") == "true":
            self.enter(generated=True)
        elif self.scope.paragraph and tag not in _HOLD_PROSE:
            self.enter(**{"paragraph": None} if tag[0] == ":" else {"generated": True})


def _retyped(xml: bytes, corrections: Sequence[Correction]) -> Iterator[Splice]:
    for run, new in new_texts(corrections):
        assert run.span
        yield *run.span, xml_parts.escaped(new)


def _tracked(
    ids: Iterator[bytes], xml: bytes, corrections: Sequence[Correction]
) -> Iterator[Splice]:
    """The old word moves to the list of changes, and marks in the text point there."""
    hosts = [host.end() for host in _HOST.finditer(xml)]
    regions, marks = defaultdict[int, list[bytes]](list), dict[Cut, bytes]()
    fields = {b"author": AUTHOR, b"date": timestamp()}
    for cuts in corrections:
        assert cuts[0].run.span
        host = max((at for at in hosts if at <= cuts[0].run.span[0]), default=0)
        marks |= {cut: xml_parts.escaped(cut.new) for cut in cuts}
        if any(cut.new for cut in cuts):
            name = next(ids)
            regions[host].append(
                _REGION % (fields | {b"id": name, b"kind": b"insertion", b"old": b""})
            )
            marks[cuts[0]] = b'<text:change-start text:change-id="%b"/>' % name + marks[cuts[0]]
            marks[cuts[-1]] += b'<text:change-end text:change-id="%b"/>' % name
        if any(cut.old for cut in cuts):
            name, old = next(ids), b"<text:p>%b</text:p>" % b"".join(_old(xml, c) for c in cuts)
            regions[host].append(
                _REGION % (fields | {b"id": name, b"kind": b"deletion", b"old": old})
            )
            marks[cuts[0]] = b'<text:change text:change-id="%b"/>' % name + marks[cuts[0]]
    for run, kept, between in around(marks):
        assert run.span
        pairs = zip(map(xml_parts.escaped, kept), [*between, b""], strict=True)
        yield *run.span, b"".join(text + mark for text, mark in pairs)
    for host, own in regions.items():
        yield _listed(xml, host, b"".join(own))


def _old(xml: bytes, cut: Cut) -> bytes:
    text = xml_parts.escaped(cut.old).replace(b" ", b"<text:s/>")  # or it might collapse
    return tags(xml, cut.run) + text + b"</text:span>" * len(cut.run.markup)


def _listed(xml: bytes, host: int, regions: bytes) -> Splice:
    """Add to the list of changes. A new list does not turn on the recording of further ones."""
    found = _LIST.match(xml, host)
    assert found, "every part of the pattern is optional"
    if found["list"] and not found["empty"]:
        return found.end(), found.end(), regions
    opening = found["list"] or b'<text:tracked-changes text:track-changes="false"'
    start = found.start("list") if found["list"] else found.end()
    return start, found.end(), b"%b>%b</text:tracked-changes>" % (opening, regions)
