"""The prose of reStructuredText, and of comments and docstrings, which borrow its markup.

Docutils keeps no columns and rejects Sphinx's directives, so this reads line by line.
"""

import re
from collections.abc import Iterator

from likelier.prose.codelike import PRAGMA, is_code
from likelier.prose.html import without_tags
from likelier.prose.markdown import LINK_TARGET
from likelier.prose.masks import (
    CODE_SPAN,
    FENCE,
    OBJECT,
    PROMPT,
    TEMPLATE,
    Guard,
    Prose,
    blank,
    cut,
    gap,
    heading,
    line_starts,
    opaque,
    settle,
    unwrap,
)

# The body of any other directive is taken for code.
ADMONITIONS = (
    "admonition|attention|caution|danger|error|hint|important|note|rubric|seealso|sidebar|tip"
    "|todo|topic|warning|deprecated|version(?:added|changed|removed)"
)
CONTAINERS = (
    r"(?:\w+:)?(?:auto)?(?:attribute|class|data|decorator|exception|function|method|module|type)"
    "|card|compound|confval|container|describe|dropdown|envvar|epigraph|figure|glossary|grid.*"
    "|highlights|list-table|only|option|pull-quote|tab|tab-item|tab-set|table|tabs"
)

_EXPLICIT = re.compile(r"\s*(?:\.\.(?: |$)|__ )")
_PROSE_DIRECTIVE = re.compile(rf"\s*\.\. (?:(?:{ADMONITIONS}) ?::|\[\S+\]|(?:{CONTAINERS})::.*)")
_FIELD = re.compile(r"\s*:(\w[\w-]*)[^:`]*:(?=\s|$)")
_PROSE_FIELD = re.compile(r"param(eter)?|arg(ument)?|key(word)?|[ic]?var|(return|raise|yield)s?")
_ADORNMENT = re.compile(r"\s*([^\w\s])\1+\s*$")
_TABLE_BORDER = re.compile(r"\s*(?:\+[-=+]+\+|=+(?: +=+)+)\s*$")

# What comments add: Google, NumPy, Javadoc, JSDoc, Doxygen and Go conventions.
_SECTION = re.compile(r"\s*(?:[A-Z][a-z]+ ?){1,2}:\s*$")
_EXAMPLE = re.compile(r"\s*(?:Examples?|Usage|Synopsis):\s*$", re.I)
_VERBATIM = re.compile(r"\s*(?:[@\\](?:code|verbatim|example)\b|<pre\b|<code>\s*$|Output:\s*$)")
_VERBATIM_END = re.compile(r"\s*[@\\]\w|.*</(?:pre|code)>")
_NAMING = re.compile(
    r"\s*(?:[@\\](?:t?param|arg|prop|property|throws|exception|see|typedef|type|name|var|template)"
    r"\b(?:\[[\w, ]+\])? *(?:\{.*?\} *)?(?:\S+ +(?=\$))?\S*|[@\\]\w+(?: +\{.*?\})?"
    r"|(?:[-*] )?\*{0,2}[a-z_][\w.]*(?:, *\*{0,2}\w+)*(?: : .*| ?\(.*?\):|:| --?)(?=\s|$))"
)
_NAMES_ALONE = re.compile(r"\s*\*{0,2}[a-z_][\w.]*(?:, *\*{0,2}\w+)*\s*$")

_MARKUP = (
    rf"(?::[\w:.+-]{{1,40}}:)?{CODE_SPAN}(?:__?|:[\w:-]{{1,40}}:)?|{TEMPLATE}"
    r"|\|\w[^|\n]{0,80}(?<! )\|_{0,2}|\[[\w#*.-]{1,40}\]_|(?<![\w.-])[\w.-]{1,80}_\b"
)
_OPAQUE = re.compile(_MARKUP)
_OPAQUE_IN_SOURCE = re.compile(
    rf"\{{@[^{{}}]{{1,500}}\}}|<c>.{{1,200}}?</c>|<[\w-]{{1,40}}>(?![^<]{{0,500}}</)|{_MARKUP}"
    r"|\\\w+|%\(?\w+|\$\w+"  # escapes and placeholders
    r"""|(?<!\w)(?:"[^"\s]{1,80}"|'[^'\s]{1,80}'|\[[\w./ -]{1,40}\](?!\())(?!\w)"""  # values
    r"|\b[\w.]{1,80}+(?:\((?!s\))[^()\n]{0,200}\)|\[[^\[\]\n]{0,200}\]|\(|=\S*)"  # calls, keywords
    r"|(?<![\w*])\*{1,2}\w+\b(?![^*\n]{0,80}\*)"  # *args
)
_LINK_TARGET = re.compile(LINK_TARGET)
_CELL_BORDER = re.compile(r"\|| {2,}")


def read_rest(text: str) -> Prose:
    """The mask of a reStructuredText document."""
    return _Reader(text, in_source=False).read()


def read_comment(text: str) -> Prose:
    """The mask of a comment or docstring whose markers are already blank."""
    return _Reader(text, in_source=True).read()


class _Reader:
    """Blanks `lines` in place. Each rule takes a line's number and gives the next one to read."""

    def __init__(self, text: str, *, in_source: bool) -> None:
        self.source = text.split("\n")
        self.lines = list(self.source)
        self.in_source = in_source
        self.guards: list[Guard] = []
        self.starts = line_starts(text)
        self.indents = [
            len(line[: -len(words)].expandtabs()) if (words := line.lstrip()) else None
            for line in self.source
        ]

    def read(self) -> Prose:
        row = 0
        while row < len(self.lines):
            row = row + 1 if self.indents[row] is None else self._block(row)
        paragraphs = re.split(r"(\n\s*\n)", "\n".join(self.lines))
        return Prose("".join(map(self._inline, paragraphs)), tuple(self.guards))

    def _inline(self, paragraph: str) -> str:
        if paragraph.isspace():
            return gap(len(paragraph))
        if not self.in_source:
            return settle(_OPAQUE.sub(opaque, unwrap(paragraph)))
        mask = _LINK_TARGET.sub(blank, unwrap(paragraph))
        return settle(without_tags(_OPAQUE_IN_SOURCE.sub(opaque, mask)))

    def _block(self, row: int) -> int:
        line = self.source[row]
        if _TABLE_BORDER.match(line):
            return self._table(row)
        if _ADORNMENT.match(line) and not self._opens_fence(row):
            return self._adornment(row)
        if fence := FENCE.match(line):
            closing = (r for r in self._after(row) if self.source[r].lstrip().startswith(fence[1]))
            return self._erase(row, next(closing, len(self.lines) - 1) + 1)
        if PROMPT.match(line):
            return self._erase(row, self._end_of_paragraph(row))
        if directive := _PROSE_DIRECTIVE.match(line):
            self._erase_start(row, directive.end())
            return row + 1
        if _EXPLICIT.match(line):
            return self._erase(row, self._end_of_indented(row))
        if field := _FIELD.match(line):
            if not _PROSE_FIELD.fullmatch(field[1]):
                return self._erase(row, row + 1)
            self._erase_start(row, field.end())
        elif self.in_source and (end := self._code_in_comment(row)):
            return self._erase(row, end)
        if line.rstrip().endswith("::"):
            return self._erase(row + 1, self._end_of_literal(row))
        return row + 1

    def _opens_fence(self, row: int) -> bool:
        """A row of backticks or tildes may also underline a title, or overline one."""
        marks = self.source[row].strip()
        if not FENCE.match(marks):
            return False
        title = self.source[row - 1].strip() if row else ""
        return self.in_source and len(marks) == 3 and not 0 < len(title) <= 3

    def _adornment(self, row: int) -> int:
        if row and self.indents[row - 1] is not None:
            start, end = self.starts[row - 1 : row + 1]
            room = len(self.source[row].rstrip()) - len(self.source[row - 1].rstrip())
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
        for r in range(row, end):
            self.lines[r] = _CELL_BORDER.sub(cut, self.source[r])
        reason = "the table's columns would no longer line up"
        self.guards.append(Guard(self.starts[row], self.starts[end] - 1, reason, range(1)))
        return end

    def _code_in_comment(self, row: int) -> int | None:
        """The end of the code that starts here. In a sentence, blank any name or pragma."""
        line = self.source[row]
        if _VERBATIM.match(line):
            ends = (r for r in range(row, len(self.lines)) if self._ends_verbatim(row, r))
            return max(next(ends, len(self.lines)), row + 1)
        if _EXAMPLE.match(line):
            return self._end_of_indented(row)
        if self._starts_indented_block(row):
            return self._end_of_indented(row, (self.indents[row] or 0) - 1)
        if _NAMES_ALONE.match(line) and self._end_of_indented(row, limit=1) > row + 1:
            return row + 1
        if pragma := PRAGMA.search(line):
            line = self.lines[row] = line[: pragma.start()].ljust(len(line))
        naming = _NAMING.match(line)
        if not (naming and self._in_list(row)) and is_code(line):
            opens = line.rstrip().endswith((":", "{", "(", "[", ",", "\\"))
            return self._end_of_indented(row) if opens else row + 1
        if naming:
            self.lines[row] = OBJECT.ljust(naming.end()) + line[naming.end() :]
        return None

    def _ends_verbatim(self, first: int, row: int) -> bool:
        end = _VERBATIM_END.match(self.source[row])
        return bool(end and (row > first or "</" in end[0]))

    def _in_list(self, row: int) -> bool:
        """Whether the line is a tag, or a term whose description may follow, indented."""
        return self.source[row].lstrip().startswith(("@", "\\")) or " : " in self.source[row]

    def _starts_indented_block(self, row: int) -> bool:
        """Markdown, Go and most people set code off with a blank line and an indent."""
        if row < 2 or self.indents[row - 1] is not None or self.indents[row - 2] is None:
            return False
        above = self.source[row - 2]
        if _SECTION.match(above) or _EXPLICIT.match(above) or _FIELD.match(above):
            return False
        if re.match(r"\s*(?:[-*+]|\d+[.)]) ", self.source[row]):
            return False
        return (self.indents[row] or 0) >= (self.indents[row - 2] or 0) + 4

    def _end_of_literal(self, row: int) -> int:
        end = self._end_of_indented(row)
        # A literal block need not be indented if its lines start with punctuation.
        quoted = re.match(r"\s*\n\s*[^\w\s]", "\n".join(self.source[row + 1 : row + 3]))
        return self._end_of_paragraph(row + 2) if quoted and end == row + 1 else end

    def _after(self, row: int) -> Iterator[int]:
        return iter(range(row + 1, len(self.lines)))

    def _end_of_paragraph(self, row: int) -> int:
        return next((r for r in self._after(row) if self.indents[r] is None), len(self.lines))

    def _end_of_indented(self, row: int, depth: int | None = None, limit: int | None = None) -> int:
        """The end of the lines after `row` that lie deeper than `depth`, by default its own."""
        if depth is None:
            depth = self.indents[row] or 0
        end = row + 1
        for r in range(row + 1, len(self.lines))[:limit]:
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
