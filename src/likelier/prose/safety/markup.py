"""What a reader took for the prose of a document, but may be a generator's code or data."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from likelier.prose.brackets import end_of_braces
from likelier.prose.markup.codelike import is_code
from likelier.prose.markup.rest import CONTAINERS
from likelier.prose.masks import OBJECT, Change
from likelier.prose.safety.regions import (
    Content,
    Region,
    content_named,
    is_in_sentence,
    line_around,
    matching,
    unsafe,
)

# Marks that come in pairs. Each has a `name`, and the second of a pair has an `end`.
_PAIRED = (
    r"<(?P<end>/)?(?P<name>[A-Za-z][\w:.-]*+)(?=[\s>])",
    r"\{(?:\{[<%]|%-?) *+(?P<end>/ *+|end_?)?(?P<name>[\w./-]++)",  # Hugo, Liquid and Jinja
    r"\\(?:begin|(?P<end>end))\{(?P<name>[\w*]++)\}",
    r"\\(?:start|(?P<end>stop))(?P<name>[a-z]++)",  # ConTeXt
    r"[@\\](?P<end>end)?(?P<name>[a-z]++)",  # Blade and Doxygen
)
_STANDARD_ELEMENT = re.compile(r"</(?:[a-z]++|[A-Z]++)\d?")  # the readers know these
_FENCE = r"(?m)^(?P<margin>[ \t>]*+)(?::{3,}+|/{3,}+)[ \t]*+(?P<name>\S*)"
_DIRECTIVE = (
    r"(?m)^(?P<margin>(?P<indent>[ \t]*+)(?:[-*+] ++)?)\.\. ++(?P<name>[\w:.-]{1,80}?) ?::"
    r"(?P<head>.*(?:\n(?P=indent)[ \t]++[^\s:].*)*+)"
    r"(?P<options>(?:\n(?P=indent)[ \t]++\S.*)*+)"
)
_ALT = re.compile(r":alt: \S++ .*")  # an image's alternative text, in several words
_MARKDOWN_SETTINGS = (
    r"\A(?:\w++: .*\n){2,}+"  # the metadata of Pelican and MultiMarkdown
    r"|(?<=\n)---\n(?:[\w-]++:.*\n(?:[ \t].*\n|- .*\n)*+){1,50}+---$"  # and of a slide
    r"|^[ \t]*+:[\w-]++: .*|^\*\[.{1,80}?\]:|^<<<.*"  # an option, an abbreviation, an import
    r"|\]\([^()\n]{1,500}+\)|^-+8<-+\n(?:.+\n){1,50}?-+8<-+$"  # names of files
)
_SHOWN_METADATA = r"^(?i:title|subtitle|description|summary): .*"
_TEMPLATES = r"(?<![\w@&])[@#]\w++ ?\(.*|<[#@][^<>]*+>|\[%.{0,500}?%\]|^[ \t]*+(?:%|[@#]\w).*"
_LATEX_CODE = (
    r"\\b([a-z]{0,6}+)\b[\s\S]{0,2000}?\\e\1\b"  # the usual names for ends of equations, as in \beq
    r"|\\(?:tikz|draw|path|node|fill)\b[^;]{0,2000}+;"
)
_ASCIIDOC_STYLE = r"(?m)^\[(?=.*\]$)(?:(?P<name>[a-zA-Z]\w*+)(?!=)|.*%linenums).*+(?:\n.++)*+"
# A span with a role in AsciiDoc or Pandoc, and the content of a call in Typst.
_ROLES = (
    r"\[\.(?P<name>[\w-]++)\]#++[^#]{1,500}+#",
    r"\[[^\[\]]{1,500}+\]\{\.(?P<name>[\w-]++)",
    r"#(?P<name>[\w.-]++)\[[^\[\]]{1,2000}+\]",
)
# Prose opens with a word, a quotation mark or a bracket, and not like this.
_SIGN_FIRST = re.compile(r"[%@$|\\~^=+/;]|#[+|]|[\w-]++::(?!\w)")
BRACES = r"\{[^{}]{1,2000}+\}"
# Indented words with nothing but commas between them, as in a list of options or of pages.
_BARE_NAMES = re.compile(r"(?:  |\t)\s*+(?:[-*] )?[a-z]\w*+(?:, *+\w++)*+,?\s*+")
_DEFINITION = r"\\(?:(?:re)?newcommand\*?\{?|def)\\([a-zA-Z]++)\}?\{\s*+"


def unsafe_in_markup(kind: str, text: str, mask: str, changes: Sequence[Change]) -> set[Change]:
    """The changes that may not be in the prose of a document. Its `kind` is its reader's name."""
    regions = [*blocks(text), *matching(BRACES, mask)]
    spans = (span for pattern in _ROLES for span in re.finditer(pattern, text))
    roles = (Region(*span.span(), content_named(span["name"])) for span in spans)
    regions += (region for region in roles if region.content is Content.CODE)
    if kind in ("html", "component"):
        regions += *matching(_TEMPLATES, text), *_razor_blocks(text)
    elif kind == "latex":
        regions += *matching(_LATEX_CODE, text), *_abbreviated_environments(text)
        regions += matching(r"\|[^|\n]{1,200}+\|", mask, Content.CODE)  # short verbatim text
    elif kind == "asciidoc":
        styled = re.finditer(_ASCIIDOC_STYLE, text)
        regions += (Region(*it.span(), content_named(it["name"] or "code")) for it in styled)
    elif kind in ("markdown", "mdx"):
        regions += matching(_MARKDOWN_SETTINGS, text)
        regions += matching(_SHOWN_METADATA, text, Content.PROSE)
    in_lines = (change for change in changes if _is_in_line_of_code(text, mask, change))
    return {*unsafe(changes, regions, mask), *in_lines}


def blocks(text: str) -> Iterator[Region]:
    """Elements, shortcodes, environments, fences and directives, in whatever format they stand."""
    for pattern in _PAIRED:
        opened = defaultdict[str, list[int]](list)
        for mark in re.finditer(pattern, text):
            name = mark["name"]
            if not mark["end"]:
                opened[name].append(mark.start())
            elif opened[name]:
                standard = _STANDARD_ELEMENT.fullmatch(mark[0])
                content = Content.PROSE if standard else content_named(name)
                yield Region(opened[name].pop(), mark.start(), content)
    yield from _fences(text) if ":::" in text or "///" in text else ()
    yield from _directives(text) if ".. " in text else ()


def is_among_names(text: str, change: Change) -> bool:
    """Whether its line is indented, and only a name or a list of them."""
    return bool(_BARE_NAMES.fullmatch("".join(line_around(text, change))))


def _fences(text: str) -> Iterator[Region]:
    opened: list[re.Match[str]] = []
    for fence in re.finditer(_FENCE, text):
        if fence["name"]:
            opened.append(fence)
        elif opened:
            opener = opened.pop()
            yield Region(opener.start(), fence.start(), content_named(opener["name"]))
    for opener in opened:  # mkdocstrings has no closer, and indents its options
        yield Region(opener.start(), _end_of_indented(opener), Content.UNKNOWN)


def _directives(text: str) -> Iterator[Region]:
    for directive in re.finditer(_DIRECTIVE, text):
        name = directive["name"]
        content = content_named(name)
        if name != "glossary" and re.fullmatch(CONTAINERS, name):
            content = Content.PROSE
            yield Region(*directive.span("head"), Content.UNKNOWN)  # signatures
        yield Region(*directive.span("options"), Content.UNKNOWN)
        if alt := _ALT.search(text, *directive.span("options")):
            yield Region(*alt.span(), Content.PROSE)
        yield Region(directive.start(), _end_of_indented(directive), content)


def _end_of_indented(opener: re.Match[str]) -> int:
    """The end of an opener's line, and of those below it that are indented further."""
    deeper = rf".*(?:\n(?:[ \t]*+\n)*+[ \t]{{{len(opener['margin']) + 1}}}.*)*+"
    lines = re.compile(deeper).match(opener.string, opener.start())
    return lines.end() if lines else opener.end()


def _razor_blocks(text: str) -> Iterator[Region]:
    opener, end = re.compile(r"@(?:code|functions)?\s*+\{"), 0
    while found := opener.search(text, end):
        end = end_of_braces(text, found.end() - 1)
        yield Region(found.start(), end, Content.UNKNOWN)


def _abbreviated_environments(text: str) -> Iterator[Region]:
    """Authors define commands that open and close one."""
    openers = re.findall(_DEFINITION + r"\\(?:begin\b|\[)", text)
    closers = re.findall(_DEFINITION + r"\\(?:end\b|\])", text)
    if openers and closers:
        first, last = (rf"\\(?:{'|'.join(names)})\b(?![{{}}])" for names in (openers, closers))
        yield from matching(rf"{first}[\s\S]{{0,2000}}?{last}", text)


def _is_in_line_of_code(text: str, mask: str, change: Change) -> bool:
    """The mask joins wrapped lines and parts cells, so the line is what it shares with the text."""
    (before, after), (head, tail) = line_around(text, change), line_around(mask, change)
    line = head[max(len(head) - len(before), 0) :] + tail[: len(after)]
    is_alone = line.strip() == (head + tail).strip()
    words = " ".join(re.sub(f"{OBJECT}+", "it", line).split())
    if _SIGN_FIRST.match(words) and not is_in_sentence(mask, change):
        return True
    return is_code(words) or (is_alone and is_among_names(text, change))
