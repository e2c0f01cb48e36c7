"""One pass over an XML part, which gathers its paragraphs with the offsets of their text."""

import re
from collections.abc import Callable, Container, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from likelier.errors import LikelierError
from likelier.io import xml_parts
from likelier.prose.masks import OBJECT
from likelier.prose.office import MONOSPACED
from likelier.prose.office.paragraphs import Paragraph, Run

Attributes = dict[str, str]
# Of a style or a run: "language", "font", "position" (super or sub), and the flags "code",
# "hidden" and "unproofed", which are not empty if they are set.
Properties = dict[str, str]

_CODE_STYLE = re.compile(
    r"(?:(?<![a-zA-Z])c|C)ode(?![a-z]| of)|(?i:verbatim|listing|teletype|keyboard|console|terminal"
    r"|source ?text|macro ?text|user ?entry|html ?(?:preformatted|sample|typewriter|variable))"
)
DEEPEST = 1000
NO_LANGUAGE = "zxx"  # LibreOffice's way to turn proofing off


class Styles:
    """Named sets of properties, each of which may build on another."""

    def __init__(self) -> None:
        self.defaults: Properties = {}
        self._own: dict[str, tuple[str, Properties]] = {}
        self._whole: dict[str, Properties] = {}

    def define(self, key: str, name: str, parent: str) -> Properties:
        """Add a style, and give its properties, which the caller fills in."""
        properties = {"code": name} if _CODE_STYLE.search(name) and "aption" not in name else {}
        if name == "Preformatted Text":  # LibreOffice gives it to all of a text file
            properties["font"] = "monospace"
        self._own[key] = parent, properties
        self._whole.clear()
        return properties

    def __getitem__(self, key: str) -> Properties:
        if key not in self._whole:
            chain, above = dict[str, Properties](), key
            while above in self._own and above not in chain:
                chain[above], above = self._own[above][1], self._own[above][0]
            self._whole[key] = {k: v for own in reversed(chain.values()) for k, v in own.items()}
        return self._whole[key]


class Scope(NamedTuple):
    """What holds inside an element."""

    depth: int = 0
    place: tuple[str, int] | None = None  # None in the body
    paragraph: Paragraph | None = None
    properties: Properties = {}  # noqa: RUF012 (it is never changed)
    markup: tuple[tuple[int, int], ...] = ()
    generated: bool = False  # a program would write it again
    obstacle: str = ""
    on_close: Callable[[], None] | None = None


class Scanner:
    """A subclass gets each tag's local name, after a colon if it is in another namespace."""

    namespaces: Container[str]

    def __init__(self, part: str, xml: bytes, styles: Styles) -> None:
        self.part, self.xml, self.styles = part, xml, styles
        self.paragraphs: list[Paragraph] = []
        self.path = [""]  # the open tags
        self.scope, self._outer = Scope(), list[Scope]()
        self._skipped = 0  # the depth of an element whose content is passed over
        self._characters: list[str] = []
        self._start = 0  # of those
        self._name = cache(self._local_name)
        self._parser = xml_parts.parser(xml, namespaces=True)

    def scan(self) -> list[Paragraph]:
        parser = self._parser
        parser.buffer_text = False  # or the offset of text would be that of its end
        parser.StartElementHandler, parser.EndElementHandler = self._open, self._close
        parser.CharacterDataHandler = self._add_characters
        parser.Parse(self.xml, True)
        parser.StartElementHandler = parser.EndElementHandler = parser.CharacterDataHandler = None
        return self.paragraphs

    def element(self, tag: str, attributes: Attributes) -> None:
        """An element opens. `local` makes its attributes fit to look up."""
        raise NotImplementedError

    def text(self, text: str, span: tuple[int, int]) -> None:
        """The text between two tags."""
        raise NotImplementedError

    @property
    def at(self) -> int:
        """The offset of the present tag."""
        return self._parser.CurrentByteIndex

    def enter(self, up: int = 0, **changes: Any) -> None:
        """Change the scope until the present element closes, or one that is `up` levels above."""
        self._outer.append(self.scope)
        changes.setdefault("on_close", None)
        self.scope = self.scope._replace(depth=len(self.path) - up, **changes)

    def skip(self) -> None:
        """Pass over the content of the present element."""
        self._skipped = len(self.path)

    def new_paragraph(self, kind: str) -> Paragraph:
        """One that starts here. Unless it lies in a place, it is one of this kind."""
        self.paragraphs.append(Paragraph(self.part, self.scope.place or (kind, self.at)))
        return self.paragraphs[-1]

    def add(self, run: Run) -> None:
        if self.scope.paragraph:
            self.scope.paragraph.runs.append(run)

    def add_text(self, text: str, span: tuple[int, int], generated: bool, obstacle: str) -> None:
        """Add a run in the present format."""
        scope = self.scope
        filler, language, monospaced = self.look(scope.properties)
        filler = OBJECT if generated or scope.generated else filler
        self.add(
            Run(text, filler, language, monospaced, obstacle or scope.obstacle, span, scope.markup)
        )

    def look(self, properties: Properties) -> tuple[str, str, bool]:
        """The filler and language of a run with these properties, and whether it is monospaced."""
        return _look(tuple(properties.items()), self.styles.defaults.get("language", "en"))

    def _local_name(self, name: str) -> str:
        namespace, _, tag = name.rpartition(" ")
        return tag if namespace in self.namespaces else f":{tag}"

    def _open(self, name: str, attributes: Attributes) -> None:
        if self._characters:
            self._flush()
        self.path.append(tag := self._name(name))
        if len(self.path) > DEEPEST:
            raise LikelierError(f"The document's elements nest over {DEEPEST} deep.")
        if not self._skipped:
            self.element(tag, attributes)

    def _close(self, name: str) -> None:
        if self._characters:
            self._flush()
        depth = len(self.path)
        if self._skipped == depth:
            self._skipped = 0
        while self.scope.depth >= depth:
            if self.scope.on_close:
                self.scope.on_close()
            self.scope = self._outer.pop()
        self.path.pop()

    def _add_characters(self, text: str) -> None:
        if not self._skipped:
            if not self._characters:
                self._start = self._parser.CurrentByteIndex
            self._characters.append(text)

    def _flush(self) -> None:
        self.text("".join(self._characters), (self._start, self._parser.CurrentByteIndex))
        self._characters.clear()


def local(attributes: Mapping[str, str]) -> Attributes:
    """Attributes without their namespaces."""
    return {name.rpartition(" ")[2]: value for name, value in attributes.items()}


@lru_cache(2**12)
def _look(items: tuple[tuple[str, str], ...], default_language: str) -> tuple[str, str, bool]:
    properties = dict(items)
    language, default = (
        tag.partition("-")[0].lower() for tag in (properties.get("language", ""), default_language)
    )
    is_opaque = any(map(properties.get, ("code", "hidden", "unproofed")))
    is_opaque |= language == NO_LANGUAGE != default
    # A raised mark follows a whole word, while an index makes a symbol of what it follows.
    filler = {"super": " ", "sub": OBJECT}.get(properties.get("position", ""), OBJECT * is_opaque)
    # Templates say English, whatever is then written in them. Word's x-none says nothing.
    marked = "" if language == default == "en" or language in (NO_LANGUAGE, "x") else language
    return filler, marked, bool(MONOSPACED.search(properties.get("font", "")))
