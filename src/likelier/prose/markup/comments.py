"""The prose of comments and docstrings, which borrow from reStructuredText, Markdown and HTML."""

import re
from functools import lru_cache

from likelier.prose.kernel.characters import Prefiltered
from likelier.prose.kernel.lines import by_paragraph, unplain_rows
from likelier.prose.markup.codelike import KEYWORDS, SIGNS, is_code, start_of_pragma
from likelier.prose.markup.rest import EXPLICIT, FIELD, MARKUP, MARKUP_SIGNS, RestReader
from likelier.prose.masks import (
    FENCE,
    LINK_TARGET,
    OBJECT,
    Prose,
    blank,
    merge_objects,
    opaque,
    unwrap,
)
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
# On a line with none of these, `_code` has nothing to find.
_has_sign = Prefiltered("", *dict.fromkeys((*SIGNS, *":@\\<", " -"))).may_match
SHORT = 2000  # comments up to this length, such as a licence, often recur


def read_comment(text: str) -> Prose:
    """The mask of a comment or docstring whose markers are already blank."""
    return _remembered(text) if len(text) < SHORT else _read(text)


def _read(text: str) -> Prose:
    """Most lines are plain text, and no rule is tried on those."""
    if rows := unplain_rows(text, _has_sign, KEYWORDS):
        return _CommentReader(text).read(rows)
    return Prose(by_paragraph(text, _CommentReader.inline))


_remembered = lru_cache(4096)(_read)


class _CommentReader(RestReader):
    @staticmethod
    def inline(paragraph: str) -> str:
        mask = unwrap(paragraph)
        mask = _OPAQUE.sub(opaque, re.sub(LINK_TARGET, blank, mask) if "](" in mask else mask)
        if "<" in mask or "&" in mask:
            from likelier.prose.markup.html import without_tags

            mask = without_tags(mask)
        return merge_objects(mask)

    def _enter_item(self, row: int, length: int) -> None:
        if _BLOCK.match(self.source[row], length):
            super()._enter_item(row, length)

    def _is_adornment(self, row: int) -> bool:
        """Three backticks or tildes open a fence, unless they underline a title as short."""
        marks = self.source[row].strip()
        title = self.source[row - 1].strip() if row else ""
        fence = len(marks) == 3 and FENCE.match(marks) and not 0 < len(title) <= 3
        return not fence and super()._is_adornment(row)

    def _code(self, row: int) -> int | None:
        """The end of the code that starts here. In a sentence, blank any name or pragma."""
        line = self.source[row]
        marked = ":" in line or "@" in line or "\\" in line  # as most of the patterns need
        if (marked or "<" in line) and _VERBATIM.match(line):
            ends = (r for r in range(row, len(self.lines)) if self._ends_verbatim(row, r))
            return max(next(ends, len(self.lines)), row + 1)
        if marked and _EXAMPLE.match(line):
            return self._end_of_indented(row)
        indent = self.indents[row] or 0
        if indent >= 4 and row > 1 and self.indents[row - 1] is None and self._is_set_off(row):
            return self._end_of_indented(row, indent - 1)
        below = self.indents[row + 1] if row + 1 < len(self.lines) else None
        if (below or 0) > indent and _NAMES_ALONE.match(line):
            return row + 1
        if (pragma := start_of_pragma(line)) is not None:
            line = self.lines[row] = line[:pragma].ljust(len(line))
        naming = _NAMING.match(line) if marked or " -" in line else None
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

    def _is_set_off(self, row: int) -> bool:
        """Markdown, Go and most people set code off by an indent, after a blank line."""
        if (depth := self.indents[row - 2]) is None or (self.indents[row] or 0) < depth + 4:
            return False
        above = self.source[row - 2]
        if _SECTION.match(above) or EXPLICIT.match(above) or FIELD.match(above):
            return False
        return not re.match(r"\s*+(?:[-*+]|\d+[.)]) ", self.source[row])
