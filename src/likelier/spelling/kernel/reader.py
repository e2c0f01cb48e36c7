"""Turns a line into the tokens that the decoder sees, and says which of them it may change."""

import cython
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.libc.string import memcpy
from cython.cimports.likelier.spelling.kernel.affixes import Affixes
from cython.cimports.likelier.spelling.kernel.common import (
    BLANK,
    BOUNDARY,
    CAPITAL,
    HYPHEN,
    LISTED,
    LOWER,
    MAX_LENGTH,
    MIXED,
    NOVEL,
    OPENING,
    SEEN,
    SLASH,
    UNKNOWN,
    UPPER,
    Letters,
    Py_UNICODE_ISALPHA,
    Symbol,
    Text,
    character,
    is_apostrophe,
)
from cython.cimports.likelier.spelling.kernel.lexicon import Typed
from cython.cimports.likelier.spelling.kernel.paths import WINDOW, Token
from cython.cimports.likelier.spelling.kernel.reader import MAX_TITLES
from cython.cimports.likelier.spelling.kernel.search import Search
from cython.cimports.likelier.spelling.kernel.shortlist import AS_TYPED, Candidate
from cython.cimports.likelier.spelling.kernel.symbols import Line, Symbols, begin, finish
from cython.cimports.likelier.spelling.kernel.tokens import (
    LEAD,
    LINE,
    OPAQUE,
    PAUSE,
    STOP,
    WORD,
    Kind,
    Scanner,
    advance,
)

# Fewer words in capitals are acronyms; this many known ones, and no others, are a raised voice.
SHOUT = cython.declare(cython.int, 2)
# Beside a hyphen or a slash, a part this short is a particle, and a known word has no context.
PARTICLE = cython.declare(cython.int, 4)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def clear(token: cython.pointer[Token], word: cython.int) -> cython.void:
    token.word, token.entry, token.open, token.count = word, UNKNOWN, False, 1
    token.opaque, token.bound, token.at, token.contest = False, 0, 0, 0
    token.quoted = token.asked = token.challenged = False
    token.typed.length, token.typed.case, token.typed.foreign = 0, LOWER, False
    token.readings[0] = Candidate(AS_TYPED, 0, 0, 0)
    token.posteriors[0] = 1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_hyphen(c: uint32_t) -> cython.bint:
    """Plain, true, non-breaking or soft, or the sign that scanners put for one."""
    return c in (HYPHEN, 0x2010, 0x2011, 0xAD, 0xAC)


class Reader:
    def __init__(self, search: Search, symbols: Symbols | None) -> None:
        self.search, self.lexicon, self.symbols = search, search.lexicon, symbols
        language, letters = self.lexicon.alphabet.language, self.lexicon.alphabet.letters
        self.clipped_ends = Affixes(language.clipped_ends, letters)
        self.clipped_starts = Affixes(language.clipped_starts, letters)
        self.elisions = Affixes(language.elisions, letters)
        for title in language.titles[:MAX_TITLES]:
            if self.lexicon.number(title) != UNKNOWN:
                self.titles[self.title_count] = self.lexicon.number(title)
                self.title_count += 1

    def look_up(self, token: cython.pointer[Token]) -> cython.void:
        typed = cython.address(token.typed)
        token.word, token.entry = NOVEL, self.lexicon.find(typed.letters, typed.length)
        if not 0 <= token.entry < self.lexicon.known:
            stem: cython.int = self.lexicon.alphabet.stem_length(typed)
            if stem < typed.length and not self.search.lists(typed.letters, typed.length):
                token.end -= typed.length - stem
                typed.length, token.at = stem, 0
                token.entry = self.lexicon.find(typed.letters, stem)
                if self.search.lists(typed.letters, stem):
                    return
            elif typed.length > 4 and typed.letters[1] == self.lexicon.alphabet.apostrophe:
                return  # an elision or a prefix, as in "d'Arcy" and "u'text'"
        if 0 <= token.entry < self.lexicon.known:
            token.word = token.entry
        token.open = typed.length > 1 and not typed.foreign and typed.case != MIXED

    def look_up_all(
        self,
        text: cython.pointer[cython.const[Text]],
        tokens: cython.pointer[Token],
        first: cython.int,
        end: cython.int,
    ) -> cython.void:
        i: cython.int
        for i in range(first, end):
            token = tokens + i
            if token.typed.length:
                before: uint32_t = character(text, token.start - 1)
                after: uint32_t = character(text, token.end)
                self.look_up(token)
                token.bound = before if before in (HYPHEN, SLASH) else 0
                if token.bound or after in (HYPHEN, SLASH):
                    token.open &= token.word == NOVEL and token.typed.length > PARTICLE
                if token.open and self.is_half(text, token):
                    token.open = False

    def is_half(
        self, text: cython.pointer[cython.const[Text]], token: cython.pointer[cython.const[Token]]
    ) -> cython.bint:
        """Whether it is either half of a word that was hyphenated at the end of a line."""
        other = cython.declare(Typed)
        start: cython.Py_ssize_t = token.end + 1
        end: cython.Py_ssize_t = start
        if is_hyphen(character(text, token.end)):
            while character(text, start) == BLANK:
                start = end = start + 1
            while Py_UNICODE_ISALPHA(character(text, end)):
                end += 1
            found: cython.bint = self.lexicon.alphabet.read(text, start, end, cython.address(other))
            if found and self.are_halves(cython.address(token.typed), cython.address(other)):
                return True
        end = token.start - 1
        while character(text, end) == BLANK:
            end -= 1
        if not is_hyphen(character(text, end)):
            return False
        start = end
        while Py_UNICODE_ISALPHA(character(text, start - 1)):
            start -= 1
        found = self.lexicon.alphabet.read(text, start, end, cython.address(other))
        return found and self.are_halves(cython.address(other), cython.address(token.typed))

    def are_halves(
        self, left: cython.pointer[cython.const[Typed]], right: cython.pointer[cython.const[Typed]]
    ) -> cython.bint:
        """They join into a word, or else neither is a word or a listed misspelling of one."""
        length: cython.int = left.length + right.length
        if length > MAX_LENGTH:
            return False
        joined = cython.declare(Symbol[MAX_LENGTH])
        memcpy(joined, left.letters, left.length * cython.sizeof(Symbol))
        memcpy(joined + left.length, right.letters, right.length * cython.sizeof(Symbol))
        seen: cython.bint = self.traits(joined, length) & (SEEN | LISTED) == SEEN
        if seen or self.search.lists(joined, length):
            return True
        return right.case == LOWER and self.is_fragment(left) and self.is_fragment(right)

    def is_fragment(self, typed: cython.pointer[cython.const[Typed]]) -> cython.bint:
        listed: cython.bint = self.traits(typed.letters, typed.length) & LISTED
        return not listed and not self.search.lists(typed.letters, typed.length)

    def traits(self, letters: Letters, length: cython.int) -> cython.int:
        return self.lexicon.traits_of(self.lexicon.find(letters, length))

    def is_clipped(
        self, text: cython.pointer[cython.const[Text]], token: cython.pointer[cython.const[Token]]
    ) -> cython.bint:
        """Whether an apostrophe beside the word stands for letters, as in "goin'"."""
        letters, length = cython.address(token.typed.letters[0]), token.typed.length
        if is_apostrophe(character(text, token.start - 1)):
            return self.clipped_starts.opening(letters, length) > 0
        after: cython.bint = is_apostrophe(character(text, token.end))
        return after and self.clipped_ends.stem_length(letters, length) < length

    def drop_elision(
        self, text: cython.pointer[cython.const[Text]], token: cython.pointer[Token]
    ) -> cython.bint:
        """Start a token such as "l'arbre" after its apostrophe. Returns whether it was one."""
        typed = cython.address(token.typed)
        size: cython.int = self.elisions.opening(typed.letters, typed.length)
        if not 0 < size < token.end - token.start:
            return False
        token.start += size
        return self.lexicon.alphabet.read(text, token.start, token.end, typed)

    def is_title(self, token: cython.pointer[cython.const[Token]]) -> cython.bint:
        i: cython.int
        for i in range(self.title_count if token.typed.case != LOWER else 0):
            if token.entry == self.titles[i]:
                return True
        return False

    def judge_capitals(self, tokens: cython.pointer[Token], count: cython.int) -> cython.void:
        loud: cython.int = 0
        quiet: cython.int = 0
        i: cython.int
        for i in range(count):
            if tokens[i].typed.length > 1:
                loud += tokens[i].typed.case == UPPER and tokens[i].word != NOVEL
                quiet += tokens[i].typed.case != UPPER
        for i in range(count):
            token = tokens + i
            if token.typed.case == UPPER:
                token.open &= loud >= SHOUT and quiet == 0
            elif token.typed.case == OPENING and i + 1 < count and tokens[i + 1].typed.length > 1:
                # The first of several capitals in a row opens a name as well as a sentence.
                token.typed.case = CAPITAL if tokens[i + 1].typed.case == CAPITAL else OPENING
            if token.typed.case in (OPENING, CAPITAL) and i:
                dotted: cython.int = i > 1 and tokens[i - 1].word == BOUNDARY
                before = cython.address(tokens[i - 1 - dotted])
                initial: cython.bint = dotted and before.typed.length == 1
                if self.is_title(before) or (initial and before.typed.case != LOWER):
                    token.open = False

    def read(
        self,
        scanner: cython.pointer[Scanner],
        tokens: cython.pointer[Token],
        line: cython.pointer[Line],
    ) -> cython.int:
        """Read a line, or some sentences of a long one. Returns the number of tokens.

        If there is a network, `line` gets the same text as that reads it.
        """
        begin(line)
        clear(tokens, UNKNOWN)
        count: cython.int = 1
        done: cython.int = 1  # words are looked up late, once their memory has come
        opening: cython.bint = True
        while count < WINDOW:
            kind: Kind = advance(scanner)
            if kind >= LINE:
                break
            token, last = tokens + count, tokens + (count - 1)
            clear(token, BOUNDARY if kind == STOP else UNKNOWN)
            token.start, token.end = scanner.start, scanner.at
            token.opaque = kind == OPAQUE
            is_word: cython.bint = kind == WORD and self.lexicon.alphabet.read(
                scanner.text, token.start, token.end, cython.address(token.typed)
            )
            at: cython.int = 0 if self.symbols is None else self.symbols.add(line, scanner, kind)
            if is_word and self.is_clipped(scanner.text, token):
                clear(token, UNKNOWN)
            elif is_word:
                token.at, token.item = at, line.items[at]
                while token.typed.apostrophes and self.drop_elision(scanner.text, token):
                    opening = False
                if opening and token.typed.case == CAPITAL:
                    token.typed.case = OPENING
                    if count == 1:
                        last.word = BOUNDARY
                self.lexicon.anticipate(token.typed.letters, token.typed.length)
            # A run of punctuation is one token.
            if kind <= OPAQUE or last.typed.length or (kind == STOP and last.word != BOUNDARY):
                count += 1
            if kind == STOP and count > WINDOW // 2:
                self.look_up_all(scanner.text, tokens, done, count)
                done = count
                if not self.is_title(last):
                    break
            opening = kind >= LEAD or (opening and kind == PAUSE)
        self.look_up_all(scanner.text, tokens, done, count)
        self.judge_capitals(tokens, count)
        finish(line)
        return count
