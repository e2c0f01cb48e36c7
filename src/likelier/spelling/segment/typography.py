"""Where writers put spaces, as far as that does not depend on the words.

Each character has a kind, written as one character. The prior of a gap is by the kinds beside it.
"""

import re
from collections.abc import Callable, Iterator
from unicodedata import category

from likelier.prose.masks import OBJECT, opaque
from likelier.spelling.dictionary import INNER_MARKS, LONGEST_WORD, Dictionary
from likelier.spelling.language import Language
from likelier.spelling.results import Edit, apply_edits

FROZEN = "*"  # the gaps beside it stay as typed
CLINGING = "^"  # part of the word before it, as an accent is
_KINDS = {
    "\n": "\n\r\v\f\x85\u2028\u2029",
    " ": " ",
    "(": "([¿¡",
    ")": ")]",
    '"': '"',
    "<": "“„",
    ">": "”",
    "{": "«",
    "}": "»",
    "'": "'’",
    ",": ",",
    ":": ":;",
    ".": ".",
    "!": "!?",
    "-": "-‐/",
    "~": "–",
    "$": "$£",
    "%": "%²³",
    "&": "&=×|",
    CLINGING: INNER_MARKS,
}
_KIND_OF = {mark: kind for kind, marks in _KINDS.items() for mark in marks}
# By Unicode's category. An undecodable byte is most often an accented letter.
_CATEGORIES = {"Lu": "A", "Lt": "A", "Ll": "a", "Lo": "a", "Lm": "a", "Cs": "a", "Nd": "0"}
_CATEGORIES |= {"Mn": CLINGING, "Mc": CLINGING, "Me": CLINGING, "Cf": CLINGING, "Zs": "\t"}

# The log odds of a space between a row's kind and a column's. At a dot the gap stays as typed.
_TABLE = """
    a   A   0   (   )   <   >   '   ,   :   .   !   -   ~   $   %   &
a   9   9   4   5  -5   4  -4  -2  -8  -5  -8  -4  -4   1   3   .   2
A   1  -2  -1   2  -5   3  -4  -2  -8  -5  -8  -4  -4   1   2   .   1
0   3   2   .   3  -5   3  -3  -2  -5  -4  -5  -3  -2  -2   2  -2   2
(  -5  -5  -5   .   .  -3   .  -3   .   .   .   .   .   .  -3   .   .
)   4   4   3   2  -3   2  -2   .  -5  -3  -5  -3  -1   1   2   .   2
<  -3  -3  -3  -2   .   .   .  -2   .   .  -1   .   .   .  -2   .   .
>   3   3   3   3  -3   1   .   .  -3  -3  -3  -3   .   1   2   .   2
'   1  -1   .   2  -3   .  -2   .  -3  -3  -3  -3   .   .   .   .   .
,   8   8   4   3   .   2  -1   1   .   .   .   .   .   .   3   .   2
:   5   5   3   2   .   3   .   2   .   .   .   .   .   .   3   .   .
.   1   5   2   2  -4   2  -3  -1  -4  -3  -2  -2  -1   1   2   .   2
!   1   3   2   2  -3   2  -3  -1  -2  -2  -2  -2   .   .   .   .   .
-  -9  -3  -2   .   .   .   .   .   .   .   .   .   .   .   .   .   .
~   1   1  -2   .   .   1   .   .   .   .   .   .   .   .   .   .   .
$   .   .  -3   .   .   .   .   .   .   .   .   .   .   .   .   .   .
%   3   3   .   3  -3   .   .   .  -3   .  -3   .   .   .   .   .   .
&   2   1   2   1   .   .   .   .   .   .   .   .   .   .   .   .   .
"""
# What is written against a number, by language.
SUFFIXES = {"en": ("st", "nd", "rd", "th", "s")}
# These open a quotation with «. Others close one with it, or have no such mark.
GUILLEMETS = ("ca", "el", "es", "fr", "it", "pt", "ru", "uk")
ELIDING = ("fr", "it", "ca")  # in these an apostrophe ties one word to the next

# A run of characters between spaces that is more than a word and a stop.
_RUN = re.compile(r"(?<!\S)(?![^\W\d_]++[.,;:!?]?(?!\S))\S++")
LONGEST_ADDRESS = 2000
_URL = re.compile(rf"""(?:https?://|www\.)[^\s)"<>]{{1,{LONGEST_ADDRESS}}}+""")
_ESCAPE = re.compile(r"\x1b\[[\d;]*+[A-Za-z]")  # as for a terminal's colours
_ADDRESS = re.compile(r"://|\w@[\w-]++\.\w|/[\w.-]++/[\w.-]++/|^\W?(?:[.~]*/|\w:\\|\\\\)\w")
LONGEST_CODE = 80  # characters; a longer run with a sign of code is a sentence without its spaces
_CODE = re.compile(
    r"""  _ | \\\w | \w=\S | :: | \w->\w | \$\{ | [a-z]/[\w.-]++/
        | ^\W?(?:\.(?![A-Z][a-z])|[@$%]|--?)[^\W\d]  # a suffix, a name, a variable or a flag
        | ^\W*+[a-z][\w.]*+[(\[]              # a call or an index
        | \w[(\[](?:[)\]'%*-]|[a-z][\],]|"[^"]*+"[,)]|[a-z]\w*+[(.\[][a-z(])
        | \w\w\.[a-z]\w{0,3}\b                # a file or a host
        | ^\W*+[a-z]\w*+(?:\.[a-z]\w*+)++\W*+$  # an attribute
        | ^\W*+[a-z]{1,7}+\d{1,3}+\W*+$  # a numbered name
        | ^[:;]-?[()]  # a smiley
        | \b0x[\da-fA-F] | \b(?=[a-f]*+\d++[a-f])[\da-f]{7,}+\b  # a hexadecimal number
    """,
    re.VERBOSE,
)
# These match kinds: a mark inside a number or between initials, a dash, a list's hyphen, and the
# first in "left- and right-hand".
_FIXED_MARKS = re.compile(
    r"[.:,-](?:(?<=0[.:]) ?(?=0)|(?<=0,)(?<!0000,)(?= ?0)(?! ?0000)|(?<=[aA]\.)(?= ?[aA]\.)"
    r"|(?<=-)-+|(?<![^\n\t ]-)(?<=-)(?= )|(?<=-)(?= a{1,4} ))"
)
_FREEZING = str.maketrans(".:,-", 4 * FROZEN)
_LOW_QUOTATION = re.compile(r"(„[^„“”\n]*+)“")
# A colour and a directive of C are none.
_HASHTAG = re.compile(r"#(?<![\w&/#]#)(?!(?:[\da-fA-F]{3,8}|ifn?def|endif|elif|undef)\b)")
_TAG = re.compile(r"[aA][aA0^]*+")
_WORD = re.compile(rf"(?<![aA^])[aA][aA^]{{0,{LONGEST_WORD}}}+(?![aA^])")
_ELIDED = re.compile(r"[^\W\d_]++['’][^\W\d_]++(?!['’·-])")
_EDGES = frozenset(".-'’\"")  # at the edge of a word, these are punctuation
_SUSPENDED = re.compile("- a")  # as in "Ein- sowie Ausgang"
_ANGLED = str.maketrans("<>", "{}")
_QUOTE = re.compile(r'["\n]')


class _Kinds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        mark = chr(code)
        kind = _KIND_OF.get(mark) or _CATEGORIES.get(category(mark), FROZEN)
        return self.setdefault(code, "\t" if mark == "\t" else kind)


_kinds = _Kinds()


def gap_odds(language: str) -> dict[tuple[str, str], float]:
    """The log odds of a space between two kinds, for the gaps that may change."""
    columns, *rows = map(str.split, _TABLE.strip().splitlines())
    table = {
        (left, right): float(odds)
        for left, *row in rows
        for right, odds in zip(columns, row, strict=True)
        if odds != "."
    }
    if language in GUILLEMETS:
        table |= {(a.translate(_ANGLED), b.translate(_ANGLED)): x for (a, b), x in table.items()}
    if language in ELIDING:
        table |= {("'", kind): table["-", "a"] for kind in "aA"}
    if language == "fr":  # it may have a space inside a quotation, and before a high mark
        table = {(a, b): odds for (a, b), odds in table.items() if a != "{" and b not in "}:!"}
    return table


def kinds_of(text: str, mask: str) -> str:
    """The kind of each character. What the mask hides is frozen, as are addresses and code."""
    if mask != text:
        mask = "".join(a if a in (b, "\r") else OBJECT for a, b in zip(text, mask, strict=True))
    mask = _RUN.sub(_without_code, mask)
    mask = _LOW_QUOTATION.sub(r"\1”", mask)
    kinds = _FIXED_MARKS.sub(lambda marks: marks[0].translate(_FREEZING), mask.translate(_kinds))
    if '"' in kinds:
        kinds = apply_edits(kinds, _directed_quotes(kinds))
    return _with_hashtags(kinds, mask) if "#" in mask else kinds


def kept_whole(
    dictionary: Dictionary,
    is_word: Callable[[str], bool],
    language: Language,
    kinds: str,
    text: str,
) -> str:
    """The kinds, changed so that no space can enter a word.

    `is_word` judges a run of letters. The dictionary judges it with the marks attached to it.
    """
    held, done, refused = list(kinds), 0, set[str]()
    # Hunspell takes any two words with a stop or a hyphen between them for one.
    joiners = dictionary.marks - {".", "-"}
    for run in _WORD.finditer(kinds):
        start, end = run.span()
        if start < done:
            continue
        if is_held := is_word(word := text[start:end]):
            held[start + 1 : end] = CLINGING * (end - start - 1)
        if (beside := text[start - 1 : start] + text[end : end + 1]).isspace():
            continue
        # The segmenter knows elisions, which are too common to be closed to joins.
        if (
            (elided := _ELIDED.match(text, start))
            and language.elided(elided[0])[0]
            and is_word(elided[0])
        ):
            done = elided.end()
            held[end + 2 : done] = CLINGING * (done - end - 2)
            continue
        if _SUSPENDED.match(kinds, end) and dictionary.accepts(text[start : end + 1]):
            held[end] = FROZEN
        if joiners.isdisjoint(beside) and (is_held or "-" not in beside):
            continue
        before, after = text[max(start - LONGEST_WORD, 0) : start], text[end : end + LONGEST_WORD]
        for head, tail in reversed([*dictionary.extensions(before, after)]):
            whole = head + word + tail
            if head[:1] in _EDGES or tail[-1:] in _EDGES or whole in refused:
                continue
            if dictionary.accepts(whole):
                done = end + len(tail)
                held[start - len(head) : done] = FROZEN * len(whole)
                break
            refused.add(whole)  # each of its parts would ask again
    return "".join(held)


def _without_code(found: re.Match[str]) -> str:
    run = _URL.sub(opaque, _ESCAPE.sub(opaque, found[0]))
    if len(run) <= LONGEST_CODE and _CODE.search(run):
        return OBJECT * len(run)
    # Where an address ends is unknown, but it must not take a whole book with it.
    parts = (run[at : at + LONGEST_ADDRESS] for at in range(0, len(run), LONGEST_ADDRESS))
    return "".join(OBJECT * len(part) if _ADDRESS.search(part) else part for part in parts)


def _with_hashtags(kinds: str, mask: str) -> str:
    """A hashtag is a line of its own. The line's ends are its sign and the character after it."""
    marked = [*kinds, ""]
    for sign in _HASHTAG.finditer(mask):
        if tag := _TAG.match(kinds, sign.end()):
            marked[sign.start()], marked[tag.end()] = "#", "\n"
    return "".join(marked[:-1])


def _directed_quotes(kinds: str) -> Iterator[Edit]:
    """A straight quote opens or closes as its neighbours show, or else by turns."""
    opens = False
    for quote in _QUOTE.finditer(kinds):
        at = quote.start()
        leads, trails = kinds[at - 1 : at] in "\n\t (", kinds[at + 1 : at + 2] in "\n\t ),"
        opens = quote[0] == '"' and (leads if leads != trails else not opens)
        if quote[0] == '"':
            yield Edit(at, at + 1, "<" if opens else ">")
