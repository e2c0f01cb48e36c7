"""The text of a PDF, through PDFium, with a line for each page. It is never changed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from ctypes import create_string_buffer
from functools import lru_cache, partial
from itertools import pairwise
from statistics import median
from typing import IO, Any

from likelier.errors import LikelierError
from likelier.prose.masks import OBJECT, Prose, merge_objects, opaque
from likelier.prose.office import MONOSPACED, TYPESCRIPT_SHARE, Extract, NoTextError
from likelier.runtime.extras import needing

with needing("pdf", "Reading a PDF"):
    import pypdfium2
    from pypdfium2 import raw

JOIN = "\x02"  # PDFium's mark for a hyphen at a line's end. It leaves out the break that follows
CODE = "\x01"  # stands for a character in a monospaced font
FULL_LINE = 0.7  # of a page's median line; headings and the ends of paragraphs are mostly shorter
_MATHEMATICAL = re.compile(r"(?i)math|symbol|cm(?:mi|sy|ex)|ms[ab]m|[tp]x(?:mi|sy)|mt(?:mi|sy)")
_UNMAPPED = re.compile(r"[\0\1\3-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\uf8ff\ufeff-\uffff]")
_MISSED_JOIN = re.compile(r"[-\u2010\xad](?<=[^\W\d_].) ?\r\n(?=[a-zß-ÿа-я])")
# Before a capital or a digit, the hyphen is part of the word, or what follows is a page's footer.
_NO_JOIN = re.compile(rf"{JOIN}(?:(?=\d)|(?<![A-Z].)(?=[A-Z]))")
_LINE_END = re.compile(r"\r++\n?")
_WORD = re.compile(rf"[^\s{JOIN}]+")
_FIRST_HALF = re.compile(rf"(?<![^\W\d_])[^\W\d_]++[-\u2010\xad](?= ?$|{JOIN})", re.M)
_SECOND_HALF = re.compile(r"\A((?:.*\n){0,3}?)([a-zß-ÿа-я]\S*)")  # it may follow a running head
_SPACED_OUT = re.compile(r"^(?=.*?(?: \w){4} ).+", re.M)  # as listings often are


def extract(source: IO[bytes]) -> Extract:
    """Words that are broken at the ends of lines are joined."""
    try:
        with closing(pypdfium2.PdfDocument(source)) as document:
            pages = [_read_page(document, index) for index in range(len(document))]
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise LikelierError("The PDF is encrypted. Save a copy without a password.") from error
        raise LikelierError("The PDF cannot be read: it is damaged, or is no PDF.") from error
    texts, masks = [text for text, _ in pages], [mask for _, mask in pages]
    text = "".join([page.replace("\n", " ") + "\n" for page in texts])
    if not any(map(str.isalpha, text)):
        raise NoTextError("The PDF has no text. If it is a scan, run it through OCR first.")
    if sum(mask.count(CODE) for mask in masks) > TYPESCRIPT_SHARE * len("".join(text.split())):
        masks = texts
    mask = "".join(map(_unwrapped, _without_fragments(masks)))
    mask = mask.replace(JOIN, "").replace(CODE, OBJECT)
    joins = [found.start() - before for before, found in enumerate(re.finditer(JOIN, text))]
    places = [f"page {index + 1}" for index in range(len(pages))]
    return Extract(text.replace(JOIN, ""), Prose(merge_objects(mask)), places, joins=joins)


def _read_page(document: Any, index: int) -> tuple[str, str]:
    """A page's text, and the same with its code and mathematics filled in."""
    with closing(document[index]) as page, closing(page.get_textpage()) as characters:
        text, length = characters.get_text_range().replace("\ufffe", JOIN), characters.count_chars()
        if len(text) != length:  # it has dropped some, so the fonts would be looked up askew
            codes = map(partial(raw.FPDFText_GetUnicode, characters.raw), range(length))
            text = "".join([chr(min(code, 0xFFFF)) for code in codes])
        text = _UNMAPPED.sub(OBJECT, text)
        text = _MISSED_JOIN.sub(lambda hyphen: JOIN * len(hyphen[0]), text)
        text = text.replace(" \r\n", "\r\r\n")
        name = create_string_buffer(128)

        def masked(word: re.Match[str]) -> str:
            name.value, middle = b"", (word.start() + word.end() - 1) // 2
            raw.FPDFText_GetFontInfo(characters.raw, middle, name, len(name), None)
            return _filler(name.value) * len(word[0]) or word[0]

        mask = _WORD.sub(masked, text)
    for join in reversed([*_NO_JOIN.finditer(text)]):
        text, mask = (f"{it[: join.start()]}-{JOIN}{it[join.end() :]}" for it in (text, mask))
    return _LINE_END.sub("\n", text), _LINE_END.sub("\n", mask)


def _without_fragments(pages: Sequence[str]) -> Iterator[str]:
    """The halves of a word that two pages share are not checked, and nor are loose letters."""
    broken = 0
    for page in pages:
        if broken:
            page = _SECOND_HALF.sub(lambda half: half[1] + OBJECT * len(half[2]), page)
        page, broken = _FIRST_HALF.subn(opaque, page)
        yield _SPACED_OUT.sub(lambda line: re.sub(f"[^{JOIN}]", " ", line[0]), page)


def _unwrapped(page: str) -> str:
    """A line runs on into the next, unless it is short and the next begins anew."""
    lines = page.split("\n")
    full = FULL_LINE * median(map(len, lines))
    ends = (
        " " if len(line) > full or below[:1].islower() else "\n" for line, below in pairwise(lines)
    )
    return "".join([line + next(ends, "\n") for line in lines])


@lru_cache(2**10)
def _filler(font: bytes) -> str:
    name = font.decode("latin-1").rpartition("+")[2]  # a subset has a random prefix
    return CODE if MONOSPACED.search(name) else OBJECT * bool(_MATHEMATICAL.search(name))
