"""The prose of Markdown. pulldown-cmark parses it, and common extensions are then taken out."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import pyromark
from pyromark import Options

from likelier.prose.kernel.characters import Prefiltered
from likelier.prose.markup.front_matter import with_front_matter
from likelier.prose.markup.html import CODE, without_tags
from likelier.prose.masks import (
    CODE_SPAN,
    LINK_TARGET,
    OBJECT,
    PROMPT,
    SEAM,
    TEMPLATE,
    Guard,
    Prose,
    as_utf8,
    assemble,
    blank,
    gap,
    heading,
    masker,
    merge_objects,
    opaque,
    unwrap,
)
from likelier.runtime.regex import lazy_regex

# Its mathematics would swallow half of a code span, as in: $HOME or `cp "$FILE" here`.
OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
)
INLINE = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}
WRITTEN_OUT = {"Inline", "Reference"}  # in any other link, the text is also the label or address
ASIDES = "admonition|attention|caution|danger|details|error|hint|important|info|note|tip|warning"
DEEPEST = 3  # of MyST's admonitions, which are fenced, inside one another

# MkDocs indents an admonition's body by four spaces, just as an item of a list would be.
_ADMONITION = Prefiltered(
    r"^([ \t]*+)(?:!!!|\?\?\?|===)(?: |\+ )(?=[\w\"])", "!!!", "???", "=== ", "===+"
)
_QUOTE_MARKS = Prefiltered(r"^[ \t]*+>[ \t>]*+", ">")
_RAW_END = lazy_regex(r"</(?:script|style|pre|textarea)>|-->", re.I)
# Blocks that CommonMark takes for paragraphs. Those with a group run on to a closer.
_EXTENSION = Prefiltered(
    r"\$\$(?P<math>)|\\begin\{(?P<environment>[\w*]{1,40})\}"
    r"|\{%-? *(?P<liquid>highlight|raw|comment|codeblock)\b"
    r"|\{\{[<%] *(?P<hugo>highlight|code\w{0,9}|mermaid|math|katex|raw\w{0,9}|terminal)\b"
    r"|^[ \t]*+(?P<colons>:{3,}+) *+\{?(?:code(?!-group)|literal|math|mermaid|toctree|eval|raw|csv)"
    rf"|^[ \t]*+(?::{{3,}}+ *+\{{?(?:{ASIDES})\b\}}?\[?|(?:!!!|\?\?\?\+?)[^\"\n]*+\"?"
    r"|/{3,}+[^|\n]*+\|?|:::.*|--8<--.*)"
    r"|^(?:import .*['\"];?$|export (?:const|default|function) (?:[^`\n].*\n?)+|\([\w-]+\)=$)",
    *("$$", "\\begin", "{%", "{{", ":::", "!!!", "???", "///", "--8<", "import ", "export ", ")="),
)
_CLOSERS = {
    "colons": r"(?m)^[ \t]*+NAME[ \t]*+$",
    "math": r"\$\$",
    "environment": r"\\end\{NAME\}",
    "liquid": r"\{%-? *endNAME *-?%\}",
    "hugo": r"\{\{[<%] */ *NAME *[>%]\}\}",
}
_inline_extensions = masker(
    *"{[]$\\:<",
    seam=r"\{[:#.][^{}\n]{0,200}(?<!#)\}|\[\^[^\]\s]{1,80}\]:?"  # attributes, footnotes
    rf"|{LINK_TARGET}|\]\[[^\[\]]{{1,200}}\]",  # links that a template or another file completes
    opaque=rf"\{{[\w:-]{{1,40}}\}}{OBJECT}|{TEMPLATE}"
    r"|\$(?<!\\\$)(?:(?!\s)[^$\n]{1,500}(?<!\s)| (?=[^$\n]{0,200}[\\=^_+])[^$\n]{1,200} )\$(?!\d)"
    r"|\\\([^\n]{1,500}?\\\)|\\\[(?=[^\]]{0,500}[=^_+]|[^\]]{0,500}\\\w)[\s\S]{1,1000}?\\\]"
    r"|\[\[[^\]\n]{1,200}\]\]|\[[!@][^\]\n]{1,200}\]"  # wiki links, alerts and citations
    r"|:(?<!\w:)[a-z_]{2,40}:",  # emoji
)


def read_markdown(text: str) -> Prose:
    """The mask of a Markdown document."""
    return with_front_matter(text, read_blocks)


def read_blocks(text: str, depth: int = 0, missed: set[str] | None = None) -> Prose:
    """The mask of Markdown that has no front matter.

    The pattern of each closer that is looked for in vain is added to `missed`.
    """
    missed = set() if missed is None else missed
    painter = _Painter(text, depth, missed)
    mask = assemble(len(text), _outside_extensions(text, painter.paint(), missed)).mask
    return Prose(merge_objects(without_tags(_inline_extensions(mask))), tuple(painter.guards))


class _Painter:
    """Copies the text and the HTML that the parser finds into a mask, from left to right."""

    def __init__(self, text: str, depth: int, missed: set[str]) -> None:
        self.text, self.depth, self.missed = text, depth, missed
        self.joined = unwrap(_QUOTE_MARKS.sub(blank, text))
        self.pieces: list[str] = []
        self.guards: list[Guard] = []
        self.done = 0
        self.parted = True  # a block has begun or ended since the last piece
        self.last_closer = cache(lambda name: text.rfind(f"</{name}"))

    def paint(self) -> str:
        valid, offset = as_utf8(_ADMONITION.sub(_as_item, self.text))
        code = None  # the language of the code block that is open
        for event, span in pyromark.events_with_range(valid, options=OPTIONS):
            kind, detail = _split(event)
            start, end = offset(span["start"]), offset(span["end"])
            if start < self.done:
                self.parted |= kind == "End" and _split(detail)[0] not in INLINE
            elif kind == "Start":
                tag, detail = _split(detail)
                code = (_split(detail)[1] or "") if tag == "CodeBlock" else None
                self._start(tag, detail, start, end)
            elif kind == "End":
                self.parted |= _split(detail)[0] not in INLINE
            elif kind == "Text" and code is not None:
                self._raw_ends(start, end)
            else:
                self._leaf(kind, start, end)
            if kind == "End":
                code = None
        return "".join(self.pieces).ljust(len(self.text))

    def _start(self, tag: str, detail: Any, start: int, end: int) -> None:
        self.parted |= tag not in INLINE
        if tag == "Heading":
            self.guards.append(heading(start, end))
        elif tag in ("Link", "Image", "Strong"):
            is_name = end - start < 40 and self.text[start:end] in _special_names()
            if is_name if tag == "Strong" else detail["link_type"] not in WRITTEN_OUT:
                self._put(start, OBJECT * (end - start))
        elif tag in ("Paragraph", "BlockQuote") and PROMPT.match(self.text, start):
            self._put(start, gap(end - start))
        elif tag == "CodeBlock" and self.depth < DEEPEST:
            self._aside(_split(detail)[1] or "", start, end)

    def _aside(self, info: str, start: int, end: int) -> None:
        if re.match(rf"\{{(?:{ASIDES})\}}", info):
            head = re.compile(r".*(?:\n[ \t]*:[\w-]+:.*)*+").match(self.text, start, end)
            first = head.end() if head else end
            mask, guards = read_blocks(self.text[first:end].rstrip("`~\n"), self.depth + 1)
            self.guards += (guard.moved(first) for guard in guards)
            self._put(first, mask.ljust(end - first))
            if end == len(self.text):
                self.missed.add(r"[\s\S]")  # whatever followed might be inside it

    def _raw_ends(self, start: int, end: int) -> None:
        """After a blank line, the indented end of a script passes for a block of code."""
        for closer in _RAW_END.finditer(self.text, start, end):
            self._put(closer.start(), closer[0])

    def _leaf(self, kind: str, start: int, end: int) -> None:
        source = self.text[start:end]
        if kind == "Text":
            self._put(start, source.replace("<", OBJECT))
        elif kind == "SoftBreak":
            self._put(start, self.joined[start:end])
        elif kind == "Html":
            self._put(start, re.sub(CODE_SPAN, opaque, source).replace("\n", " "))
        elif kind == "InlineHtml":
            # A tag that is only spoken of, as in "add a <script> tag", must not hide the rest.
            name = re.split(r"[\s>]", source[1:], maxsplit=1)[0]
            spoken_of = name.lower() in CODE and self.last_closer(name) < start
            if spoken_of:
                self.missed.add(f"</{name}")
            self._put(start, OBJECT * len(source) if spoken_of else source.replace("\n", " "))
        elif kind == "Code":
            self._put(start, OBJECT * len(source))
        elif kind == "FootnoteReference":
            self._put(start, " " * len(source))
        else:
            self.parted = True

    def _put(self, start: int, piece: str) -> None:
        skipped = self.text[self.done : start]
        if self.parted:
            if not skipped and self.pieces and self.pieces[-1].endswith(" "):
                self.pieces[-1] = self.pieces[-1][:-1] + "\n"
            self.pieces.append(gap(len(skipped)))
        elif skipped:
            escape = "\\" * skipped.endswith("\\")
            filler = " " if skipped.isspace() else SEAM
            self.pieces.append(escape.rjust(len(skipped), filler))
        self.pieces.append(piece)
        self.done, self.parted = start + len(piece), False


def _as_item(marker: re.Match[str]) -> str:
    return f"{marker[1]}-   ".ljust(len(marker[0]), "x")


def _split(event: Any) -> tuple[str, Any]:
    """A variant of a Rust enum comes as its name, or as a dictionary from that to its fields."""
    return next(iter(event.items())) if isinstance(event, dict) else (event, None)


@cache
def _special_names() -> set[str]:
    """Names such as __init__, which people write without marking them as code."""
    others = (
        "aenter aexit aiter all anext asm attribute await declspec enter exit file future main"
        " missing mocks next path proto pycache slots tests version"
    )
    known = (name for thing in (type, int, dict, property, re) for name in dir(thing))
    return {*known, *(f"__{name}__" for name in others.split())}


def _outside_extensions(text: str, mask: str, unclosed: set[str]) -> Iterator[tuple[int, Prose]]:
    """The stretches of the mask that lie in no block of an extension."""
    done = at = 0
    while found := _EXTENSION.search(text, at):
        start, at = found.span()
        marked = mask[start:at].strip(f" \n{OBJECT}{SEAM}")
        if not marked:
            continue  # it is only quoted, in code
        if kind := found.lastgroup:
            closer = _CLOSERS[kind].replace("NAME", re.escape(found[kind]))
            end = None if closer in unclosed else re.compile(closer).search(text, at)
            if not end and kind != "environment":
                unclosed.add(closer)
                continue
            at = end.end() if end else len(text)
        yield done, Prose(mask[done:start])
        done = at
        if not kind and (line_end := text.find("\n", at)) >= 0:  # a title is its own sentence
            yield at, Prose(mask[at:line_end])
            done = at = line_end + 1
    yield done, Prose(mask[done:])
