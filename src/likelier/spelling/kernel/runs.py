"""Finds runs of words: sentences in code, and pairs that may hold a doubled word or an article."""

import cython
from cython.cimports.libc.stdint import uint8_t, uint32_t
from cython.cimports.libc.stdlib import calloc, free
from cython.cimports.likelier.spelling.kernel.common import (
    ASCII,
    FILLER,
    Py_UNICODE_ISALPHA,
    Spans,
    Text,
    add_span,
    character,
    is_apostrophe,
    past_blanks,
    text_of,
)

# The plain words that make a sentence. Keywords make runs too, so with no mark it takes more.
IN_STRING = cython.declare(cython.int, 3)
AFTER_MARK = cython.declare(cython.int, 4)
UNMARKED = cython.declare(cython.int, 6)

LEADS = cython.declare(uint8_t[128])  # the characters after which a sentence may start
for code in range(128):
    LEADS[code] = chr(code) in "\"'`#/*:-;%=>\n"


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def peek(text: cython.pointer[Text], at: cython.Py_ssize_t) -> cython.Py_UCS4:
    return character(text, at)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_letter(c: uint32_t) -> cython.bint:
    return 97 <= c | 32 <= 122 if c < ASCII else Py_UNICODE_ISALPHA(c)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def is_sentence(
    text: cython.pointer[Text],
    mask: cython.pointer[Text],
    at: cython.Py_ssize_t,
    end: cython.Py_ssize_t,
    fewest: cython.int,
) -> cython.bint:
    """Whether a span has so many plain words, twice as many as other chunks, and no prose."""
    words: cython.Py_ssize_t = 0
    others: cython.Py_ssize_t = 0
    while at < end:
        start: cython.Py_ssize_t = at
        at += peek(text, at) == "("
        first: cython.Py_ssize_t = at
        if at < end and is_letter(peek(text, at)):
            if peek(mask, at) == peek(text, at):
                return False
            at += 1
            while at < end and is_letter(peek(text, at)) and not "A" <= peek(text, at) <= "Z":
                at += 1 + (peek(text, at + 1) in "'’-" and is_letter(peek(text, at + 2)))
        plain: cython.bint = at > first
        while at < end and peek(text, at) in ".,:;!?)":
            at += 1
        plain &= at >= end or peek(text, at) == " "
        while at < end and peek(text, at) != " ":
            at += 1
        words += plain
        others += not plain and (at > start or peek(text, at + 1) == " ")
        at += 1
    return words >= fewest and words >= 2 * others


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def opens_string(text: cython.pointer[Text], at: cython.Py_ssize_t) -> cython.bint:
    """An apostrophe opens none, unless the letter before it is a prefix, as in f'...'."""
    c: cython.Py_UCS4 = peek(text, at)
    if c != "'" or not is_letter(peek(text, at - 1)):
        return c in "\"'`"
    return peek(text, at - 1) in "bfru" and not is_letter(peek(text, at - 2))


def sentences(texts: list, masks: list) -> list:
    """For each text, the spans that read as sentences, and that its mask leaves out.

    One is a string or a line of it, or starts a line, or follows a mark such as a comment's.
    """
    held: tuple = (*texts, *masks)
    count: cython.Py_ssize_t = min(len(texts), len(masks))
    views = cython.cast(cython.pointer[Text], calloc(len(held) + 1, cython.sizeof(Text)))
    found = cython.cast(cython.pointer[Spans], calloc(count + 1, cython.sizeof(Spans)))
    fits: cython.bint = views != cython.NULL and found != cython.NULL
    first_mask: cython.Py_ssize_t = len(texts)
    i: cython.Py_ssize_t
    try:
        for i in range(len(held) if fits else 0):
            views[i] = text_of(held[i])
        with cython.nogil:
            for i in range(count):
                fits = fits and find_sentences(views[i], views[first_mask + i], found + i)
        if not fits:
            raise MemoryError
        return [as_list(found[i]) for i in range(count)]
    finally:
        for i in range(count if found else 0):
            free(found[i].each)
        free(found)
        free(views)


@cython.cfunc
def as_list(spans: Spans) -> list:
    return [(spans.each[i].start, spans.each[i].end) for i in range(spans.count)]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def find_sentences(whole: Text, masked: Text, found: cython.pointer[Spans]) -> cython.bint:
    """False if memory ran out."""
    view, prose = cython.address(whole), cython.address(masked)
    fits: cython.bint = True
    at: cython.Py_ssize_t = 0
    tried: cython.Py_ssize_t = 0  # outside strings, no sentence starts before this
    fewest: cython.int = UNMARKED  # for one that starts here, or 0 if none can
    end: cython.Py_ssize_t
    code: uint32_t
    while at < whole.length:
        while not fewest and ((code := character(view, at)) >= ASCII or not LEADS[code]):
            at += 1
        c: cython.Py_UCS4 = peek(view, at)
        if c == " " or c == "\t":
            at += 1
            continue
        if opens_string(view, at) and peek(prose, at) != c:
            at = end = at + 1
            while True:
                last: cython.Py_UCS4 = peek(view, end)
                if last in (c, "\n") or (last == "\\" and peek(view, end + 1) in "nrt\n"):
                    while at < end and peek(view, at) == " ":
                        at += 1
                    if is_sentence(view, prose, at, end, AFTER_MARK if c == "`" else IN_STRING):
                        fits &= add_span(found, at, end)
                    if last != "\\" or peek(view, end + 1) == "\n":
                        break
                    at = end + 2
                end += 1 + (last == "\\")
            at, fewest = end + (last != "\n"), 0
            continue
        if fewest and at >= tried and is_letter(c) and peek(prose, at) != c:
            end = at
            while peek(view, end) not in "\n\t\\<|" and not (
                peek(view, end) in "\"'" and peek(view, end - 1) in "(=[{"
            ):
                end += 1
            tried = end
            fewest = min(fewest, AFTER_MARK) if "A" <= c <= "Z" else fewest
            if peek(view, end - 1) not in ";{(=[" and is_sentence(view, prose, at, end, fewest):
                fits &= add_span(found, at, end)
                at = end
                continue
        marks: cython.bint = c in "#/*:-;%=" and peek(view, at + 1) == " "
        if marks and c in "#/":
            tried = 0 if tried - at < 200 else tried  # a comment may follow code
        fewest = UNMARKED if c == "\n" or (marks and c == "=") else AFTER_MARK * (marks or c == ">")
        at += 1
    return fits


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def are_alike(
    text: cython.pointer[Text],
    first: cython.Py_ssize_t,
    second: cython.Py_ssize_t,
    length: cython.Py_ssize_t,
) -> cython.bint:
    i: cython.Py_ssize_t
    for i in range(length):
        if character(text, first + i) | 32 != character(text, second + i) | 32:
            return False
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def surely_suits(text: cython.pointer[Text], at: cython.Py_ssize_t, an: cython.bint) -> cython.bint:
    """Whether the article before a word is right by its first letters, as most are."""
    c: cython.Py_UCS4 = peek(text, at)
    if an:
        return c in "aeiAEIO" or (c == "o" and peek(text, at + 1) != "n")
    return c in "bcdgjkpqtvwyzBCDGJKPQTVWYZ" or (c in "flmnrs" and peek(text, at + 1) in "aeiou")


def small_slips(mask: str) -> list:
    """Each "doubled" word, doubtful "article" and "ordinal", with the ends of two spans.

    Those are a word and the next, or a number and its ending. Only blank space lies between them.
    """
    whole: Text = text_of(mask)
    text = cython.address(whole)
    found = []
    at: cython.Py_ssize_t = 0
    last: cython.Py_ssize_t = 0  # the start and the end of the word before, if it stood alone
    last_end: cython.Py_ssize_t = 0
    while at < whole.length:
        c: cython.Py_UCS4 = peek(text, at)
        start: cython.Py_ssize_t = at
        at += 1
        if c == " " or c == "\n" or c == "\t":
            if peek(text, at) == " ":
                at = past_blanks(text, at)
            continue
        if not (is_letter(c) or "0" <= c <= "9" or c == FILLER):
            last_end = last
            continue
        while (
            is_letter(c := peek(text, at))
            or "0" <= c <= "9"
            or (is_apostrophe(c) and is_letter(peek(text, at + 1)))
        ):
            at += 1
        length: cython.Py_ssize_t = last_end - last
        as_long: cython.bint = length == at - start and is_letter(peek(text, start))
        if as_long and are_alike(text, last, start, length):
            found.append(("doubled", last, last_end, start, at))
            length = 0
        if 0 < length <= 2 and peek(text, last) in "aA":
            an: cython.bint = length == 2
            if (not an or peek(text, last + 1) == "n") and not surely_suits(text, start, an):
                found.append(("article", last, last_end, start, at))
        alone: cython.bint = peek(text, start - 1) in ' \t\n("“'
        numbered: cython.bint = alone and at - start > 2 and "0" <= peek(text, at - 3) <= "9"
        if numbered and peek(text, at - 1) in "tdh" and peek(text, at - 2) in "snrt":
            found.append(("ordinal", start, at - 2, at - 2, at))
        last, last_end = start, at if alone else start
    return found
