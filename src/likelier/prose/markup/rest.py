"""The prose of reStructuredText.

Docutils keeps no columns and rejects Sphinx's directives, so this reads line by line.
"""

import re
from itertools import takewhile
from unicodedata import combining, east_asian_width

import cython
from cython.cimports.likelier.prose.kernel.characters import Char, Index, Prefiltered, merge_objects
from cython.cimports.likelier.prose.kernel.lines import BLANK, by_paragraph, gap, indent_of

from likelier.prose.markup.front_matter import with_front_matter
from likelier.prose.masks import (
    CODE_SPAN,
    FENCE,
    PROMPT,
    TEMPLATE,
    Guard,
    Prose,
    cut,
    heading,
    line_starts,
    opaque,
    unwrap,
)
from likelier.runtime.regex import lazy_regex

# The body of any other directive is taken for code, unless it opens with a sentence.
ADMONITIONS = (
    "admonition|attention|caution|danger|error|hint|important|note|rubric|seealso|sidebar|tip"
    "|todo|topic|warning|deprecated|version(?:added|changed|removed)"
)
CONTAINERS = (
    r"(?:\w+:)?(?:auto)?(?:attribute|class|data|decorator|exception|function|method|module|type)"
    "|card|compound|confval|container|describe|dropdown|envvar|epigraph|figure|glossary|grid.*"
    "|highlights|list-table|only|option|pull-quote|tab|tab-item|tab-set|table|tabs"
)

EXPLICIT = lazy_regex(r"\s*+(?:\.\.(?: |$)|__ )")
_PROSE_DIRECTIVE = lazy_regex(
    rf"\s*+\.\. (?:(?:{ADMONITIONS}) ?::|\[\S+\]|(?:{CONTAINERS}|image)::.*)"
)
_OTHER_DIRECTIVE = lazy_regex(
    r"\s*+\.\. (?![\w:.-]{0,80}?(?:code|literal|highlight|math|raw|test|python|plot|console|prompt"
    r"|output|graph|uml|mermaid|csv|include|exec|program|session|shell|meta))[\w:.-]{1,80}?::.*"
)
_SENTENCE = lazy_regex(r"[A-Z][a-z]*+(?:,? (?:[A-Za-z'’-]++|[:`*]\S++)){3}[^={}|]*[.!?:]")
FIELD = lazy_regex(r"\s*+:(\w[\w-]*+)[^:`]*+:(?=\s|$)")
_PROSE_FIELD = lazy_regex(
    r"param(eter)?|arg(ument)?|key(word)?|[ic]?var|(return|raise|yield)s?|alt"
)
# Any block may start after the marker of a list's item.
_ITEM = lazy_regex(r"\s*+(?:(?:[-*+•]|\(?(?:\d{1,9}|[#a-zA-Z]|[ivxIVX]{1,6})[.)]) ++)++(?=\S)")
_ADORNMENT = lazy_regex(r"\s*+([^\w\s])\1++\s*+$")
_TABLE_BORDER = lazy_regex(r"\s*+(?:\+[-=+]+\+|=++(?: ++=++)++)\s*+$")

MARKUP = (
    rf"(?::[\w:.+-]{{1,40}}:)?{CODE_SPAN}(?:__?|:[\w:-]{{1,40}}:)?|{TEMPLATE}"
    r"|\|\w[^|\n]{0,80}(?<! )\|_{0,2}|\[[\w#*.-]{1,40}\]_|(?<![\w.-])[\w.-]{1,80}_\b"
    r"|\\[ \n](?<=\S\\\s)(?=[\w*`])"  # an escaped space is no space
)
MARKUP_SIGNS = *"`{|[_\\", "<%"  # every match has one of these before any space
_MARKUP = Prefiltered(MARKUP, *MARKUP_SIGNS)
# A link whose text has several words. With one underscore, that text is also its name.
_LINK_REST = (
    r"(?P<text>[^\s`<][^`<]{0,200}?\s[^`<]{2,200})(?P<target>(?<=\s)<[^`<>]{1,500}>`(?:__?)?)"
)
_LINK = rf"(?P<opener>(?::(?:ref|doc|download|term|pep|rfc):)?`){_LINK_REST}"
_CODE_IN_CELL = lazy_regex(r"::(?!\S)|>>> ")
HEAD_LINES = 30  # of a directive, which hold its options and its first paragraph
_CELL_BORDER = lazy_regex(r"\|| {2,}")


def read_rest(text: str):
    """The mask of a reStructuredText document."""
    return with_front_matter(text, _read_body)


def _read_body(body: str):
    return RestReader(body).read(None, _inline)


def _inline(paragraph: str) -> str:
    markup: Prefiltered = _MARKUP
    return merge_objects(markup.sub(_without_markup, unwrap(paragraph)))


class RestReader:
    """Blanks `lines` in place. Each rule takes a line's number and gives the next one to read."""

    def __init__(self, text: str) -> None:
        self.text, self.source, self.guards = text, text.split("\n"), []
        self.lines, self.count = list(self.source), len(self.source)
        self.indents = [indent_of(line, 0, len(line)) for line in self.source]

    def read(self, rows: list | None, mask_of):
        """With `rows`, the other lines are known to be plain text. `mask_of` takes a paragraph."""
        done: Index = 0
        row: Index
        for row in range(self.count) if rows is None else rows:
            if row >= done and self.indent(row) != BLANK:
                done = self.block(row)
        if ">`_" in self.text:
            # Only those that have a target are tried, since the pattern is slow to fail.
            for link in re.finditer(f"`(?=[^`<]*+<){_LINK_REST}", self.text):
                if link[0].endswith("`_"):
                    self.guards.append(heading(*link.span("text")))
        return Prose(by_paragraph("\n".join(self.lines), mask_of), tuple(self.guards))

    def line(self, row: Index) -> str:
        """A line of the source. Outside the text it is empty."""
        return self.source[row] if 0 <= row < self.count else ""

    def indent(self, row: Index) -> Index:
        return self.indents[row] if 0 <= row < self.count else BLANK

    def start(self, row: Index) -> Index:
        self.starts = self.starts or line_starts(self.text)
        return self.starts[row]

    def block(self, row: Index) -> Index:
        """A pattern is tried only on a line that starts as it must, so few are ever compiled."""
        line = self.line(row)
        if may_be_item(line) and (item := _ITEM.match(line)):
            self.enter_item(row, item.end())
            line = self.line(row)
        mark: Char = first_mark(line)
        if mark in "+=" and _TABLE_BORDER.match(line):
            return self.table(row)
        if is_doubled(line, mark) and _ADORNMENT.match(line) and self.is_adornment(row):
            return self.adornment(row)
        if mark in "`~" and (fence := FENCE.match(line)):
            end: Index = row + 1
            while end < self.count - 1 and not self.line(end).lstrip().startswith(fence[1]):
                end += 1
            return self.erase(row, min(end + 1, self.count))
        if mark in ">$I" and PROMPT.match(line):
            return self.erase(row, self.end_of_paragraph(row))
        if mark in "._" and EXPLICIT.match(line):
            directive = _PROSE_DIRECTIVE.match(line) or self.holding_prose(row)
            if not directive or EXPLICIT.match(line, directive.end()):
                return self.erase(row, self.end_of_indented(row, self.indent(row)))
            self.erase_start(row, directive.end())
            line = line[directive.end() :]
            self.indents[row] += len(".. ")
        elif mark == ":" and (field := FIELD.match(line)):
            if EXPLICIT.match(line, field.end()) or _TABLE_BORDER.match(line, field.end()):
                return self.erase(row, self.end_of_indented(row, self.indent(row)))
            if not _PROSE_FIELD.fullmatch(field[1]):
                return self.erase(row, self.end_of_literal(row) if _opens(line) else row + 1)
            self.erase_start(row, field.end())
        elif end := self.code(row):
            return self.erase(row, end)
        return self.erase(row + 1, self.end_of_literal(row)) if _opens(line) else row + 1

    def holding_prose(self, row: Index):
        """The unknown directive on this line, if its body opens with a sentence."""
        if not (directive := _OTHER_DIRECTIVE.match(self.line(row))):
            return None
        head: list = [line.lstrip() for line in self.source[row + 1 : row + HEAD_LINES]]
        first: Index = 0
        while first < len(head) and head[first][:1] in ":":
            first += 1
        is_body = 0 < first < len(head) and not head[first - 1]
        if not (is_body and self.indent(row + 1 + first) > self.indent(row)):
            return None
        opening = " ".join(takewhile(bool, head[first:])).rstrip()
        return directive if _SENTENCE.fullmatch(opening) else None

    def code(self, row: Index) -> Index:
        """The end of any code that starts here with no markup to announce it, or 0."""
        return 0

    def enter_item(self, row: Index, length: Index):
        line, below = self.line(row), self.line(row + 1)
        title = not below[:1].isspace() and _ADORNMENT.match(below)  # such as "1. Introduction"
        if not title:
            self.source[row] = " " * length + line[length:]
            self.indents[row] = len(line[:length].expandtabs())

    def is_adornment(self, row: Index) -> cython.bint:
        """Alone, `..` starts a comment and `::` a literal block."""
        return self.line(row).strip() not in ("..", "::")

    def adornment(self, row: Index) -> Index:
        if self.indent(row - 1) != BLANK:
            start, end = self.start(row - 1), self.start(row)
            room = len(self.line(row).rstrip()) - _width(self.line(row - 1).rstrip())
            if room >= 0:
                reason = "the heading would outgrow its underline"
                self.guards.append(Guard(start, end, reason, range(start - end, room + 1)))
            self.guards.append(heading(start, end))
        return self.erase(row, row + 1)

    def table(self, row: Index) -> Index:
        end: Index = self.end_of_paragraph(row)
        if first_mark(self.line(row)) == "=":
            # Blank lines may part the rows of a simple table. A border and a blank line end it.
            while end < self.count and not _TABLE_BORDER.match(self.line(end - 1)):
                end = self.end_of_paragraph(end)
        lines: list = self.source[row:end]
        if any(map(_CODE_IN_CELL.search, lines)):
            return self.erase(row, end)
        self.lines[row:end] = [_CELL_BORDER.sub(cut, line) for line in lines]
        reason = "the table's columns would no longer line up"
        self.guards.append(Guard(self.start(row), self.start(end) - 1, reason, range(1)))
        return end

    def end_of_literal(self, row: Index) -> Index:
        end: Index = self.end_of_indented(row, self.indent(row))
        # A literal block need not be indented if its lines start with punctuation.
        quoted = re.match(r"[ \t]*+\n\s*+[^\w\s]", "\n".join(self.source[row + 1 : row + 3]))
        return self.end_of_paragraph(row + 2) if quoted and end == row + 1 else end

    def end_of_paragraph(self, row: Index) -> Index:
        row += 1
        while self.indent(row) != BLANK:
            row += 1
        return min(row, self.count)

    def end_of_indented(self, row: Index, depth: Index) -> Index:
        """The end of the lines after `row` that lie deeper than `depth`."""
        end: Index = row + 1
        for row in range(end, self.count):
            if self.indent(row) > depth:
                end = row + 1
            elif self.indent(row) != BLANK:
                break
        return end

    def erase(self, row: Index, end: Index) -> Index:
        for row in range(row, end):  # noqa: B020
            self.lines[row] = " " * len(self.line(row))
        return end

    def erase_start(self, row: Index, length: Index):
        self.lines[row] = gap(length) + self.line(row)[length:]


def first_mark(line: str) -> Char:
    """The first character that is no space, if there is one."""
    c: Char = " "
    for c in line:
        if c != " " and not c.isspace():
            break
    return c


@cython.cfunc
def may_be_item(line: str) -> cython.bint:
    """Whether its first chunk ends as the marker of an item does."""
    last: Char = " "
    c: Char
    for c in line:
        if c == " " and not last.isspace():
            return last in "-*+•.)"
        last = c
    return False


@cython.cfunc
def is_doubled(line: str, mark: Char) -> cython.bint:
    return not mark.isalnum() and line.count(mark) > 1


def _without_markup(markup) -> str:
    """Only the text of a link is left."""
    link = ">`" in markup[0] and re.fullmatch(_LINK, markup[0])
    if link and (link["opener"] != "`" or markup[0].endswith("_")):
        return " " * len(link["opener"]) + link["text"] + " " * len(link["target"])
    return opaque(markup)


@cython.cfunc
def _opens(line: str) -> cython.bint:
    """Whether a literal block may follow."""
    return ":" in line and line.rstrip().endswith("::")


@cython.cfunc
def _width(title: str) -> Index:
    """In columns, as Docutils counts them."""
    if title.isascii():
        return len(title.expandtabs())
    return sum([1 + (east_asian_width(c) in "WF") - bool(combining(c)) for c in title.expandtabs()])
