"""The prose of comments and docstrings, which borrow from reStructuredText, Markdown and HTML."""

import re
from functools import cache, lru_cache

import cython
from cython.cimports.likelier.prose.kernel.characters import Char, Index, Prefiltered, merge_objects
from cython.cimports.likelier.prose.kernel.lines import BLANK, by_paragraph, unplain_rows
from cython.cimports.likelier.prose.markup.rest import RestReader, first_mark

from likelier.prose.markup.codelike import KEYWORDS, PRAGMA, SIGNS, is_code
from likelier.prose.markup.rest import EXPLICIT, FIELD, MARKUP, MARKUP_SIGNS
from likelier.prose.masks import FENCE, LINK_TARGET, OBJECT, Prose, blank, opaque, unwrap
from likelier.runtime.regex import lazy_regex

# Google, NumPy, Javadoc, JSDoc, Doxygen and Go conventions.
_SECTION = lazy_regex(r"\s*+(?:[A-Z][a-z]+ ?){1,2}:\s*$")
_EXAMPLE = lazy_regex(r"\s*+(?:Examples?|Usage|Synopsis):\s*$", re.I)
_VERBATIM = lazy_regex(r"\s*+(?:[@\\](?:code|verbatim|example)\b|<pre\b|<code>\s*$|Output:\s*$)")
_VERBATIM_END = lazy_regex(r"\s*+[@\\]\w|.*</(?:pre|code)>")
_NAMING = lazy_regex(
    r"\s*+(?:[@\\](?:t?param|arg|prop|property|throws|exception|see|typedef|type|name|var|template)"
    r"\b(?:\[[\w, ]+\])? *(?:\{.*?\} *)?(?:\S+ +(?=\$))?\S*|[@\\]\w+(?: +\{.*?\})?"
    r"|(?:[-*] )?\*{0,2}[a-z_][\w.]*(?:, *\*{0,2}\w+)*(?: : .*| ?\(.*?\):|:| --?)(?=\s|$))"
)
_NAMES_ALONE = lazy_regex(r"\s*+\*{0,2}[a-z_][\w.]*(?:, *\*{0,2}\w+)*\s*$")

_OPAQUE = Prefiltered(
    rf"\{{@[^{{}}]{{1,500}}\}}|<c>.{{1,200}}?</c>|<[\w-]{{1,40}}>(?![^<]{{0,500}}</)|{MARKUP}"
    r"|\\\w+|%\(?\w+|\$\w+"  # escapes and placeholders
    r"""|(?<!\w)(?:"[^"\s]{1,80}"|'[^'\s]{1,80}'|\[[\w./ -]{1,40}\](?!\())(?!\w)"""  # values
    r"|\b[\w.]{1,80}+(?:\((?!s\))[^()\n]{0,200}\)|\[[^\[\]\n]{0,200}\]|\(|=\S*)"  # calls, keywords
    r"|(?<![\w*])\*{1,2}\w+\b(?![^*\n]{0,80}\*)",  # *args
    *MARKUP_SIGNS,
    *"<%$\"'(=*",
)
_BLOCK = lazy_regex(r"\.\.(?: |$)|\+[-=]|=+ +=|```|~~~|>>> |::$")
_MARKS = ":=@\\"
# On a line with none of these, `code` has nothing to find. A mark stands for each sign that has it.
_SIGNS = Prefiltered("", *_MARKS, *[sign for sign in SIGNS if not set(sign) & set(_MARKS)])
SHORT = cython.declare(Index, 2000)  # comments up to this length, such as a licence, often recur

_new = tuple.__new__  # twice as quick as a named tuple's constructor


def read_comment(text: str, indent: Index = 0):
    """The mask of a comment or docstring whose markers are blank, without its first `indent`."""
    prose = _remembered(text) if len(text) < SHORT else _read(text)
    if not indent:
        return prose
    mask: str
    mask, guards = cython.cast(tuple, prose)
    if guards:
        moved = [g._replace(start=max(g.start - indent, 0), end=g.end - indent) for g in guards]
        guards = tuple(moved)
    return _new(Prose, (mask[indent:], guards))


def _read(text: str):
    """Most lines are plain text, and no rule is tried on those."""
    if rows := unplain_rows(text, _SIGNS, KEYWORDS):
        return CommentReader(text).read(rows, _inline)
    return _new(Prose, (by_paragraph(text, _inline), ()))


_remembered = lru_cache(4096)(_read)


def _inline(paragraph: str) -> str:
    mask: str = unwrap(paragraph)
    if "]" in mask and "](" in mask:
        mask = re.sub(LINK_TARGET, blank, mask)
    mask = cython.cast(Prefiltered, _OPAQUE).sub(opaque, mask)
    if "<" in mask or "&" in mask:
        mask = _without_tags()(mask)
    return merge_objects(mask)


@cache
def _without_tags():
    from likelier.prose.markup.html import without_tags

    return without_tags


class CommentReader(RestReader):
    def enter_item(self, row: Index, length: Index):
        if _BLOCK.match(self.line(row), length):
            RestReader.enter_item(self, row, length)

    def is_adornment(self, row: Index) -> cython.bint:
        """Three backticks or tildes open a fence, unless they underline a title as short."""
        marks, title = self.line(row).strip(), self.line(row - 1).strip()
        fence = len(marks) == 3 and FENCE.match(marks) and not 0 < len(title) <= 3
        return not fence and RestReader.is_adornment(self, row)

    def code(self, row: Index) -> Index:
        """In a sentence, this blanks any name or pragma."""
        line, indent = self.line(row), self.indent(row)
        mark: Char = first_mark(line)
        if mark in "@\\<O" and _VERBATIM.match(line):
            return self.end_of_verbatim(row)
        if ":" in line and _EXAMPLE.match(line):
            return self.end_of_indented(row, indent)
        if indent >= 4 and self.indent(row - 1) == BLANK and self.is_set_off(row):
            return self.end_of_indented(row, indent - 1)
        if self.indent(row + 1) > indent and _NAMES_ALONE.match(line):
            return row + 1
        is_tag: cython.bint = mark in "@\\"
        may_name: cython.bint = is_tag or ":" in line
        in_list: cython.bint = is_tag or (may_name and " : " in line)  # a description may follow
        if pragma := cython.cast(Prefiltered, PRAGMA).search(line):
            line = self.lines[row] = line[: pragma.start()].ljust(len(line))
        naming = _NAMING.match(line) if may_name or " -" in line else None
        if not (naming and in_list) and is_code(line):
            opens = line.rstrip().endswith((":", "{", "(", "[", ",", "\\"))
            return self.end_of_indented(row, indent) if opens else row + 1
        if naming:
            self.lines[row] = OBJECT.ljust(naming.end()) + line[naming.end() :]
        return 0

    def end_of_verbatim(self, first: Index) -> Index:
        row: Index
        for row in range(first, self.count):
            if (end := _VERBATIM_END.match(self.line(row))) and (row > first or "</" in end[0]):
                return max(row, first + 1)
        return self.count

    def is_set_off(self, row: Index) -> cython.bint:
        """Markdown, Go and most people set code off by an indent, after a blank line."""
        if not BLANK < self.indent(row - 2) <= self.indent(row) - 4:
            return False
        above = self.line(row - 2)
        if _SECTION.match(above) or EXPLICIT.match(above) or FIELD.match(above):
            return False
        return not re.match(r"\s*+(?:[-*+]|\d+[.)]) ", self.line(row))
