"""The prose of reStructuredText.

Docutils keeps no columns and rejects Sphinx's directives, so this reads line by line.
"""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile
from unicodedata import combining, east_asian_width

from likelier.prose.kernel.characters import Prefiltered
from likelier.prose.kernel.lines import by_paragraph, indents
from likelier.prose.markup.front_matter import with_front_matter
from likelier.prose.masks import (
    CODE_SPAN,
    FENCE,
    PROMPT,
    TEMPLATE,
    Guard,
    Prose,
    cut,
    gap,
    heading,
    line_starts,
    merge_objects,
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
_WORD_FIRST = lazy_regex(r"\s*+[A-Za-z]++(?![.)]| \[)")  # such a line opens no block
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


def read_rest(text: str) -> Prose:
    """The mask of a reStructuredText document."""
    return with_front_matter(text, lambda body: RestReader(body).read())


class RestReader:
    """Blanks `lines` in place. Each rule takes a line's number and gives the next one to read."""

    def __init__(self, text: str) -> None:
        self.source = text.split("\n")
        self.lines = list(self.source)
        self.guards: list[Guard] = []
        self.text = text
        self.indents = indents(self.source)

    @cached_property
    def starts(self) -> list[int]:
        return line_starts(self.text)

    def read(self, rows: Iterable[int] | None = None) -> Prose:
        """With `rows`, the other lines are known to be plain text."""
        done = 0
        for row in range(len(self.lines)) if rows is None else rows:
            if row >= done and self.indents[row] is not None:
                done = self._block(row)
        if ">`_" in self.text:
            # Only those that have a target are tried, since the pattern is slow to fail.
            links = re.finditer(f"`(?=[^`<]*+<){_LINK_REST}", self.text)
            self.guards += (heading(*it.span("text")) for it in links if it[0].endswith("`_"))
        return Prose(by_paragraph("\n".join(self.lines), self.inline), tuple(self.guards))

    @staticmethod
    def inline(paragraph: str) -> str:
        return merge_objects(_MARKUP.sub(_without_markup, unwrap(paragraph)))

    def _block(self, row: int) -> int:
        if _WORD_FIRST.match(self.source[row]):
            return self._text(row, self._code(row))
        if item := _ITEM.match(self.source[row]):
            self._enter_item(row, item.end())
        line = self.source[row]
        if _TABLE_BORDER.match(line):
            return self._table(row)
        if _ADORNMENT.match(line) and self._is_adornment(row):
            return self._adornment(row)
        if fence := FENCE.match(line):
            closing = (r for r in self._after(row) if self.source[r].lstrip().startswith(fence[1]))
            return self._erase(row, next(closing, len(self.lines) - 1) + 1)
        if PROMPT.match(line):
            return self._erase(row, self._end_of_paragraph(row))
        if directive := _PROSE_DIRECTIVE.match(line) or self._holding_prose(row):
            self._erase_start(row, directive.end())
            if EXPLICIT.match(line, directive.end()):
                return self._erase(row, self._end_of_indented(row))
            line = line[directive.end() :]
            self.indents[row] = (self.indents[row] or 0) + len(".. ")
        elif EXPLICIT.match(line):
            return self._erase(row, self._end_of_indented(row))
        elif field := FIELD.match(line):
            if EXPLICIT.match(line, field.end()) or _TABLE_BORDER.match(line, field.end()):
                return self._erase(row, self._end_of_indented(row))
            if not _PROSE_FIELD.fullmatch(field[1]):
                return self._erase(row, self._end_of_literal(row) if _opens(line) else row + 1)
            self._erase_start(row, field.end())
        else:
            return self._text(row, self._code(row))
        return self._text(row) if _opens(line) else row + 1

    def _holding_prose(self, row: int) -> re.Match[str] | None:
        """The unknown directive on this line, if its body opens with a sentence."""
        if not (directive := _OTHER_DIRECTIVE.match(self.source[row])):
            return None
        head = [line.lstrip() for line in self.source[row + 1 : row + HEAD_LINES]]
        first = next((at for at, line in enumerate(head) if line[:1] not in ":"), 0)
        depth = self.indents[row + 1 + first] if head else None
        is_body = first and not head[first - 1] and (depth or 0) > (self.indents[row] or 0)
        opening = " ".join(takewhile(bool, head[first:])).rstrip()
        return directive if is_body and _SENTENCE.fullmatch(opening) else None

    def _text(self, row: int, end_of_code: int | None = None) -> int:
        if end_of_code:
            return self._erase(row, end_of_code)
        if "::" in self.source[row] and _opens(self.source[row]):
            return self._erase(row + 1, self._end_of_literal(row))
        return row + 1

    def _code(self, row: int) -> int | None:
        """The end of any code that starts here with no markup to announce it."""
        return None

    def _enter_item(self, row: int, length: int) -> None:
        line = self.source[row]
        below = self.source[row + 1] if row + 1 < len(self.source) else ""
        title = _ADORNMENT.match(below) and not below[0].isspace()  # such as "1. Introduction"
        if not title:
            self.source[row] = " " * length + line[length:]
            self.indents[row] = len(line[:length].expandtabs())

    def _is_adornment(self, row: int) -> bool:
        """Alone, `..` starts a comment and `::` a literal block."""
        return self.source[row].strip() not in ("..", "::")

    def _adornment(self, row: int) -> int:
        if row and self.indents[row - 1] is not None:
            start, end = self.starts[row - 1 : row + 1]
            room = len(self.source[row].rstrip()) - _width(self.source[row - 1].rstrip())
            if room >= 0:
                reason = "the heading would outgrow its underline"
                self.guards.append(Guard(start, end, reason, range(start - end, room + 1)))
            self.guards.append(heading(start, end))
        return self._erase(row, row + 1)

    def _table(self, row: int) -> int:
        end = self._end_of_paragraph(row)
        if self.source[row].lstrip().startswith("="):
            # Blank lines may part the rows of a simple table. A border and a blank line end it.
            while end < len(self.lines) and not _TABLE_BORDER.match(self.source[end - 1]):
                end = self._end_of_paragraph(end)
        if any(_CODE_IN_CELL.search(line) for line in self.source[row:end]):
            return self._erase(row, end)
        for r in range(row, end):
            self.lines[r] = _CELL_BORDER.sub(cut, self.source[r])
        reason = "the table's columns would no longer line up"
        self.guards.append(Guard(self.starts[row], self.starts[end] - 1, reason, range(1)))
        return end

    def _end_of_literal(self, row: int) -> int:
        end = self._end_of_indented(row)
        # A literal block need not be indented if its lines start with punctuation.
        quoted = re.match(r"[ \t]*+\n\s*+[^\w\s]", "\n".join(self.source[row + 1 : row + 3]))
        return self._end_of_paragraph(row + 2) if quoted and end == row + 1 else end

    def _after(self, row: int) -> range:
        return range(row + 1, len(self.lines))

    def _end_of_paragraph(self, row: int) -> int:
        return next((r for r in self._after(row) if self.indents[r] is None), len(self.lines))

    def _end_of_indented(self, row: int, depth: int | None = None) -> int:
        """The end of the lines after `row` that lie deeper than `depth`, by default its own."""
        if depth is None:
            depth = self.indents[row] or 0
        end = row + 1
        for r in self._after(row):
            if (indent := self.indents[r]) is not None:
                if indent <= depth:
                    break
                end = r + 1
        return end

    def _erase(self, row: int, end: int) -> int:
        for r in range(row, end):
            self.lines[r] = " " * len(self.source[r])
        return end

    def _erase_start(self, row: int, length: int) -> None:
        self.lines[row] = gap(length) + self.source[row][length:]


def _without_markup(markup: re.Match[str]) -> str:
    """Only the text of a link is left."""
    link = ">`" in markup[0] and re.fullmatch(_LINK, markup[0])
    if link and (link["opener"] != "`" or markup[0].endswith("_")):
        return " " * len(link["opener"]) + link["text"] + " " * len(link["target"])
    return opaque(markup)


def _opens(line: str) -> bool:
    """Whether a literal block may follow."""
    return line.rstrip().endswith("::")


def _width(title: str) -> int:
    """In columns, as Docutils counts them."""
    if title.isascii():
        return len(title.expandtabs())
    return sum(1 + (east_asian_width(c) in "WF") - bool(combining(c)) for c in title.expandtabs())
