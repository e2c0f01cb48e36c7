"""Word's documents: WordprocessingML, in ECMA-376, part 1, section 17."""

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

NAMESPACES = (
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://purl.oclc.org/ooxml/wordprocessingml/main",
)
STORIES = "footnotes", "endnotes", "header", "footer", "comments"  # the parts beside the body
PLACES = {"hdr": "header", "ftr": "footer", "txbxContent": "text box"} | {
    kind: kind for kind in ("footnote", "endnote", "comment")
}
_STAND_INS = {
    "tab": TAB,
    "ptab": TAB,
    "br": BREAK,
    "cr": BREAK,
    "noBreakHyphen": Run("-"),
} | dict.fromkeys(("sym", "object", ":symEx", ":inline"), THING)
# The text of such a content control comes from elsewhere, or may not be typed over.
_CONTROLS = {"dataBinding", ":dataBinding", "showingPlcHdr", "dropDownList", "comboBox", "date"}
_CONTROLS |= {"citation", "bibliography"}
_FLAGS = {"noProof": "unproofed", "vanish": "hidden"}
_OFF = ("0", "false", "off")
_DESCRIPTION = re.compile(rb"""(?:[^"']++|"[^"]*+"|'[^']*+')*?(?<=\sdescr=)("[^"]*+"|'[^']*+')""")
_PREFIX = re.compile(rb"<((?:[^\s:>]++:)?)")


def extract(source: IO[bytes]) -> Extract:
    """The text of a document as it would be with its tracked changes accepted."""
    with reading(NOUN):
        return extracted(_read(unpacked(source)))


def edit(source: IO[bytes], changes: Sequence[Change], track: bool) -> bytes:
    """The document after changes to its extracted text."""
    with reading(NOUN):
        package = unpacked(source)
        _require_unprotected(package, track)
        xml = b"".join(map(package.read, _stories(package)))
        taken = set(map(int, re.findall(rb""":id=["'](\d{1,10})""", xml)))
        ids = (number for number in count(1) if number not in taken)
        return rewritten(
            package, _read, changes, _retyped, partial(_tracked, ids) if track else None
        )


def _stories(package: Package) -> list[str]:
    if not (main := package.main_part()):
        raise LikelierError("The document cannot be read: it is a zip file, but not Word's.")
    others = (part for kind in STORIES for part in package.related(main, kind))
    return [main, *filter(package.__contains__, dict.fromkeys(others))]


def _read(package: Package) -> list[Paragraph]:
    parts, styles = _stories(package), Styles()
    for part in filter(package.__contains__, package.related(parts[0], "styles")):
        _read_styles(package.read(part), styles)
    scanners = (_Story(part, package.read(part), styles) for part in parts)
    return in_order(paragraph for scanner in scanners for paragraph in scanner.scan())


def _read_styles(xml: bytes, styles: Styles) -> None:
    root = xml_parts.tree(xml)
    for element in root.iterfind("docDefaults/rPrDefault/rPr/*"):
        styles.defaults |= _properties(element.tag, element.attrib)
    normal = ""
    for style in root.iterfind("style"):
        values = {element.tag: element.get("val", "") for element in style}
        key = style.get("styleId", "")
        own = styles.define(key, values.get("name", key), values.get("basedOn", ""))
        for element in style.iterfind("rPr/*"):
            own |= _properties(element.tag, element.attrib)
        if style.get("type") == "paragraph" and style.get("default", "0") not in _OFF:
            normal = key
    styles.define("", "", normal)  # for a paragraph that names no style


def _properties(tag: str, attributes: Attributes) -> Properties:
    value = attributes.get("val")
    if tag in _FLAGS:
        return {_FLAGS[tag]: "" if value in _OFF else tag}
    if tag == "rFonts" and (font := attributes.get("asciiTheme") or attributes.get("ascii")):
        return {"font": font}
    if tag == "vertAlign" and value:
        return {"position": value.removesuffix("script")}
    return {"language": value} if tag == "lang" and value else {}


class _Story(Scanner):
    namespaces = NAMESPACES
    _fields = 0  # that have begun and not ended
    _run_start: int | None = None  # of a run whose content has not yet begun
    _text_start = 0
    _copies: Sequence[Paragraph] = ()  # of the last fallback
    _drop_cap: Paragraph | None = None  # a first letter, which stands in a paragraph of its own

    def element(self, tag: str, attributes: Attributes) -> None:
        parent = self.path[-2]
        if parent == "rPr":
            if self.path[-3] == "r":
                self._format(tag, attributes)
            return
        if parent == "r" and tag != "rPr" and self._run_start is not None:
            self.enter(1, markup=((self._run_start, self.at),))
            self._run_start = None
        if tag == "r":
            self._run_start = self.at
        elif tag == "t":
            self._text_start = self.at
        elif parent == "pPr":
            self._format_paragraph(tag, attributes)
        elif tag == "p":
            paragraph, self._drop_cap = self._drop_cap or self.new_paragraph(BODY), None
            self.enter(paragraph=paragraph, properties=self.styles.defaults | self.styles[""])
        elif tag in _STAND_INS:
            self.add(_STAND_INS[tag])
        elif tag != "rPr":
            self._structure(tag, parent, local(attributes))

    def text(self, text: str, span: tuple[int, int]) -> None:
        if self.path[-1] == "t" and self.path[-2] == "r":
            self.add_text(text, (self._text_start, span[1]), self._fields > 0, "")

    def _format(self, tag: str, attributes: Attributes) -> None:
        if tag == "rPrChange":
            self.enter(2, obstacle=TRACKED)
            self.skip()
        elif tag in ("rStyle", "rFonts", "lang", "vertAlign", "noProof", "vanish"):
            attributes = local(attributes)
            is_named = tag == "rStyle" and attributes.get("val")
            own = self.styles[attributes["val"]] if is_named else _properties(tag, attributes)
            if not own.items() <= self.scope.properties.items():
                self.enter(2, properties=self.scope.properties | own)

    def _format_paragraph(self, tag: str, attributes: Attributes) -> None:
        if tag == "pStyle":
            style = self.styles[local(attributes).get("val", "")]
            self.enter(2, properties=self.styles.defaults | style)
        elif tag == "framePr" and local(attributes).get("dropCap", "none") != "none":
            self._drop_cap = self.scope.paragraph
        self.skip()

    def _structure(self, tag: str, parent: str, attributes: Attributes) -> None:
        if not parent and tag not in ("document", "hdr", "ftr", *STORIES):
            raise LikelierError("The document cannot be read: it is not one of Word's.")
        if tag in ("del", "moveFrom", ":oMath", "rt"):
            if tag != "rt":  # which is a reading aid above its word
                self.add(THING if tag == ":oMath" else DELETION)
            self.skip()
        elif tag in ("ins", "moveTo"):
            self.enter(obstacle=TRACKED)
        elif tag == "fldChar":
            step = {"begin": 1, "end": -1}.get(attributes.get("fldCharType", ""), 0)
            self._fields = max(self._fields + step, 0)
        elif tag == "fldSimple":
            self.enter(generated=True)
        elif parent == "sdtPr":
            if tag in _CONTROLS or (tag == "lock" and "ontentLocked" in attributes.get("val", "")):
                self.enter(2, generated=True)
            self.skip()
        elif tag in PLACES:
            if attributes.get("type", "normal") != "normal":  # the rule above the notes
                self.skip()
            self.enter(place=(PLACES[tag], self.at))
        elif tag in (":docPr", ":cNvPr") and attributes.get("descr"):
            self._add_description(attributes["descr"], may_repeat=tag == ":cNvPr")
        elif tag == ":AlternateContent":
            self.enter(on_close=partial(self._pair_copies, len(self.paragraphs)))
        elif tag == ":Fallback":
            self.enter(paragraph=None, on_close=partial(self._set_aside, len(self.paragraphs)))

    def _add_description(self, text: str, may_repeat: bool) -> None:
        """A picture may repeat the alternative text of its frame."""
        if found := _DESCRIPTION.match(xml_parts.tag_at(self.xml, self.at)):
            span = self.at + found.start(1) + 1, self.at + found.end(1) - 1
            _, language, _ = self.look(self.styles.defaults | self.styles[""])
            new = Paragraph(self.part, ("image", self.at), [Run(text, "", language, span=span)])
            is_copy = may_repeat and self.paragraphs and self.paragraphs[-1].text == new.text
            (self.paragraphs[-1].copies if is_copy else self.paragraphs).append(new)

    def _set_aside(self, first: int) -> None:
        self._copies, self.paragraphs[first:] = self.paragraphs[first:], []

    def _pair_copies(self, first: int) -> None:
        """A text box is stored twice. It is read once, and changed in both."""
        copies = defaultdict[str, list[Paragraph]](list)
        for copy in reversed(self._copies):
            copies[copy.text].append(copy)
        for paragraph in self.paragraphs[first:]:
            if same := copies.get(paragraph.text):
                paragraph.copies += [same[-1], *same.pop().copies]
        self._copies = ()


def _require_unprotected(package: Package, track: bool) -> None:
    for part in filter(package.__contains__, package.related(_stories(package)[0], "settings")):
        for rule in xml_parts.tree(package.read(part)).iterfind("documentProtection"):
            allowed = ("none", "trackedChanges") if track else ("none",)
            if rule.get("enforcement", "0") not in _OFF and rule.get("edit", "none") not in allowed:
                only_tracked = rule.get("edit") == "trackedChanges"
                remedy = "Add --track." if only_tracked else "Stop its protection in Word."
                raise LikelierError(f"The document is protected against editing. {remedy}")


def _retyped(xml: bytes, corrections: Sequence[Correction]) -> Iterator[Splice]:
    for run, new in new_texts(corrections):
        assert run.span
        if run.markup:
            yield xml_parts.text_splice(xml, *run.span, new)
        else:
            yield *run.span, xml_parts.escaped(new)


def _tracked(ids: Iterator[int], xml: bytes, corrections: Sequence[Correction]) -> Iterator[Splice]:
    """Each old word is deleted whole, and the new one follows it, in the formats that it had."""
    date = timestamp()

    def prefix(run: Run) -> bytes:
        return _PREFIX.findall(tags(xml, run))[0]  # type: ignore[no-any-return]

    def element(run: Run, tag: bytes, text: str) -> bytes:
        name = prefix(run) + tag
        return b'<%b xml:space="preserve">%b</%b>' % (name, xml_parts.escaped(text), name)

    def closer(run: Run) -> bytes:
        return b"</%br>" % prefix(run)

    def revision(kind: bytes, tag: bytes, texts: Sequence[tuple[Run, str]]) -> bytes:
        runs = [tags(xml, run) + element(run, tag, it) + closer(run) for run, it in texts if it]
        w = prefix(texts[0][0]) or b"w:"  # an attribute needs one
        namespace = b"" if prefix(texts[0][0]) else b' xmlns:w="%b"' % NAMESPACES[0].encode()
        head = b'<%b%b%b %bid="%d"' % (w, kind, namespace, w, next(ids))
        head += b' %bauthor="%b" %bdate="%b">' % (w, AUTHOR, w, date)
        return head + b"".join(runs) + b"</%b%b>" % (w, kind) if runs else b""

    marks: dict[Cut, bytes] = {}
    for cuts in corrections:
        marks |= {cut: revision(b"del", b"delText", [(cut.run, cut.old)]) for cut in cuts}
        marks[cuts[-1]] += revision(b"ins", b"t", [(cut.run, cut.new) for cut in cuts])
    for run, kept, between in around(marks):
        assert run.span
        (start, close), (run_start, content_start) = run.span, run.markup[0]
        end = xml_parts.element_end(xml, start, close)
        pieces = [element(run, b"t", text) if text else b"" for text in kept]
        new = b"".join(
            piece + closer(run) + mark + tags(xml, run)
            for piece, mark in zip(pieces, between, strict=False)
        )
        new += pieces[-1]
        # Take in the run's own tags where they touch, so that no empty run is left.
        if start == content_start:
            start, new = run_start, tags(xml, run) + new
        if xml.startswith(closer(run), end):
            end, new = end + len(closer(run)), new + closer(run)
        yield start, end, new.replace(tags(xml, run) + closer(run), b"")
