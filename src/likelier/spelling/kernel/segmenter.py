"""The likeliest spaces of a line, by a beam search over its words and its state of damage.

The prior is the model's: trigrams for the words that it knows, letters for the rest, and a table
for the gaps beside punctuation. The likelihood is that of the typed spaces, at the rates of a
hidden state. A state lasts, so a fault makes another nearby more credible, and clean words less.
"""

import cython
from cython.cimports.cpython.unicode import PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from cython.cimports.libc.math import exp, log, log1p
from cython.cimports.libc.stdint import uint32_t
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.likelier.spelling.kernel.affixes import Affixes
from cython.cimports.likelier.spelling.kernel.common import (
    APOSTROPHE,
    ASCII,
    BLANK,
    BOUNDARY,
    CAPITAL,
    DOT,
    EXCLAMATION,
    HYPHEN,
    IMPOSSIBLE,
    LOWER,
    MAX_LENGTH,
    MIXED,
    NOVEL,
    OPENING,
    TENTHS,
    UNKNOWN,
    UPPER,
    Text,
    character,
    prefetch,
    text_of,
)
from cython.cimports.likelier.spelling.kernel.gaps import (
    BIG,
    DIGIT,
    HASH,
    Cell,
    Stretch,
    is_edge,
    is_letter,
    read_stretch,
)
from cython.cimports.likelier.spelling.kernel.lexicon import digest
from cython.cimports.likelier.spelling.kernel.ngrams import History
from cython.cimports.likelier.spelling.kernel.prefixes import Prefixes
from cython.cimports.likelier.spelling.kernel.pricing import Pricing
from cython.cimports.likelier.spelling.kernel.search import Search
from cython.cimports.likelier.spelling.kernel.segmenter import (
    CLEAN,
    KEPT,
    PATHS,
    SOLID,
    STATES,
    VERBATIM,
    Departure,
    Path,
    Trellis,
)

LOOKAHEAD = cython.declare(cython.int, 96)  # last cells of a stretch, which the next reads again
BEAM = cython.declare(cython.double, 14)  # behind the best path to the same gap
RIVAL_BEAM = cython.declare(cython.double, 6)  # behind the best in the same state
OVERTAKEN = cython.declare(cython.double, 3)  # behind a path in the same state that is further on
LONGEST_GUESS = cython.declare(cython.int, 24)  # letters in a word whose spaces are wrong
LONGEST_TAG = cython.declare(cython.int, 7)  # letters; a longer unknown hashtag is mostly words
MEMORY = cython.declare(cython.double, 20000)  # cells over which the past fades by a factor of e
REPEATED = cython.declare(cython.double, -5)  # the log lift of "I I", which only speech is full of
CARRIED = cython.declare(cython.int, -2)  # a token that the language model does not see


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def offer(kept: cython.pointer[Path], path: Path) -> cython.void:
    """Keep the two best paths of one state that end in different words."""
    if path.cost < kept[0].cost:
        if path.history.word != kept[0].history.word:
            kept[1] = kept[0]
        kept[0] = path
    elif path.cost < kept[1].cost and path.history.word != kept[0].history.word:
        kept[1] = path


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def case_of(
    stretch: cython.pointer[cython.const[Stretch]],
    i: cython.int,
    length: cython.int,
    capitals: cython.int,
) -> cython.int:
    if not stretch.cased:
        return OPENING  # case says nothing
    if capitals == 0:
        return LOWER
    if capitals == 1 and stretch.cells[i].kind == BIG:
        return OPENING if stretch.cells[i].opening else CAPITAL
    return UPPER if capitals == length else MIXED


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def may_part(cell: cython.pointer[cython.const[Cell]]) -> cython.bint:
    """Whether a word may end before a cell."""
    return cell.spaced or not cell.fixed or not is_letter(cell.kind)


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def write(
    trellis: cython.pointer[cython.const[Trellis]],
    settled: cython.int,
    text: cython.pointer[cython.const[Text]],
    at: cython.Py_ssize_t,
    out: cython.pointer[cython.pointer[uint32_t]],
) -> cython.Py_ssize_t:
    """Copy the text up to the settled cell with its new spaces, and give the place reached."""
    i: cython.int
    for i in range(settled + 1):
        cell: Cell = trellis.stretch.cells[i]
        while at < min(cell.at + (trellis.stretch.whole and i == settled), text.length):
            out[0][0] = character(text, at)
            out[0], at = out[0] + 1, at + 1
        if trellis.spaces[i] != cell.spaced and not cell.fixed:
            out[0][0] = BLANK
            out[0] += 1 if trellis.spaces[i] else -1
    return at


class Trail:
    """What the text so far has shown. One text, on one thread, owns it."""


class Segmenter:
    def __init__(self, search: Search, costs: dict, damage: list, gaps: dict, suffixes: tuple):
        """`gaps` has the log odds of a space between two kinds. `suffixes` follow a number."""
        self.search, self.lexicon = search, search.lexicon
        self.ngrams, self.novelty = search.finder.ngrams, search.finder.novelty
        self.pricing, self.prefixes = Pricing(self.novelty, costs), Prefixes(self.lexicon)
        self.suffixes = Affixes(suffixes, self.lexicon.alphabet.letters)
        for state in range(STATES):
            self.damage[state] = damage[state]
        for (left, right), odds in gaps.items():
            self.gap_costs[ord(left) % ASCII][ord(right) % ASCII][0] = log1p(exp(odds))
            self.gap_costs[ord(left) % ASCII][ord(right) % ASCII][1] = log1p(exp(-odds))

    def change_state(self, trellis: cython.pointer[Trellis], i: cython.int) -> cython.void:
        """Let the best path of each state to gap i go on in the others."""
        paths = cython.address(trellis.paths[i][0])
        firsts = cython.declare(Path[STATES])
        old: cython.int
        new: cython.int
        for old in range(STATES):
            firsts[old] = paths[old * KEPT]
        for old in range(STATES):
            for new in range(STATES if firsts[old].cost < IMPOSSIBLE else 0):
                cost: cython.double = firsts[old].cost + self.damage[old].changes[new]
                cost -= trellis.credits[new]
                if new != old and cost < paths[new * KEPT].cost:
                    changed: Path = firsts[old]
                    changed.cost = cost
                    offer(paths + new * KEPT, changed)

    def depart(
        self, trellis: cython.pointer[Trellis], i: cython.int, attached: cython.bint
    ) -> cython.void:
        """List the paths that are worth taking over gap i. An `attached` token takes no space."""
        cell = trellis.stretch.cells + i
        paths = cython.address(trellis.paths[i][0])
        tight: cython.double = 0
        spaced: cython.double = 0
        if attached:
            spaced = IMPOSSIBLE
        elif i:
            left: cython.int = trellis.stretch.cells[i - 1].kind
            tight, spaced = self.gap_costs[left][cell.kind][0], self.gap_costs[left][cell.kind][1]
            tight = IMPOSSIBLE if is_letter(left) and is_letter(cell.kind) else tight
        # A gap of which the table says nothing stays as typed.
        fixed: cython.bint = cell.fixed or tight == spaced
        best: cython.double = IMPOSSIBLE
        slot: cython.int
        j: cython.int
        for slot in range(PATHS):
            best = min(best, paths[slot].cost)
        trellis.count = 0
        limit: cython.double = 0
        for slot in range(VERBATIM * KEPT if best < IMPOSSIBLE else 0):
            if slot % KEPT == 0:
                limit = min(best + BEAM, paths[slot].cost + RIVAL_BEAM)
                for j in range(i + 1, trellis.furthest + 1 if paths[slot].cost < limit else 0):
                    limit = min(limit, trellis.paths[j][slot].cost + OVERTAKEN)
            if not paths[slot].cost < limit:
                continue
            rates = self.damage + slot // KEPT
            without: cython.double = tight + (rates.stray if cell.spaced else rates.tight)
            within: cython.double = spaced + (rates.kept if cell.spaced else rates.lost)
            space: cython.bint = cell.spaced if fixed else within < without
            cost: cython.double = within if space else without
            if fixed and not attached:
                cost = rates.kept if cell.spaced and i else 0
            trellis.departures[trellis.count] = Departure(
                paths[slot].cost + cost, paths[slot].history, slot, space
            )
            trellis.count += 1

    def arrive(
        self,
        trellis: cython.pointer[Trellis],
        i: cython.int,
        j: cython.int,
        word: cython.int,
        cost: cython.double,
        strays: cython.int,
    ) -> cython.void:
        """Extend each departure by the token of cells i to j, which has `strays` spaces in it."""
        before: History = History(CARRIED, -1)
        after: History = before
        context: cython.double = 0
        d: cython.int
        for d in range(trellis.count):
            departure = trellis.departures + d
            rates = self.damage + departure.slot // KEPT
            kept = cython.address(trellis.paths[j][departure.slot // KEPT * KEPT])
            total: cython.double = departure.cost + cost
            total += strays * rates.stray + (j - i - 1 - strays) * rates.tight
            if word < 0 and total > min(kept[1].cost, kept[0].cost + RIVAL_BEAM) + 1:
                continue  # context gives an unknown word little
            if departure.history.word != before.word or departure.history.bigram != before.bigram:
                before = after = departure.history
                if word != CARRIED:
                    context = log(self.ngrams.lift(cython.address(after), word))
                if word > 0 and word == before.word:
                    context = REPEATED
            total -= self.pricing.costs.context * context
            offer(kept, Path(total, after, i, departure.slot, departure.spaced))
        trellis.furthest = max(trellis.furthest, j)

    def add_words(self, trellis: cython.pointer[Trellis], i: cython.int) -> cython.void:
        """Try each word that may start at cell i."""
        stretch = cython.address(trellis.stretch)
        letters = stretch.letters + i
        w = cython.address(self.pricing.costs)
        k: cython.int = self.novelty.classes
        row: cython.int = 0  # of the letter model, for the last three letters
        a: cython.int = 0
        b: cython.int = 0
        spelling: cython.int = 0
        capitals: cython.int = 0
        strays: cython.int = 0
        marks: cython.int = 0
        reach: cython.int = self.prefixes.reach(letters, min(stretch.count - i, LONGEST_GUESS))
        length: cython.int
        for length in range(3, reach + 1):  # shorter words stay in the processor's cache
            prefetch(self.lexicon.slots + self.lexicon.slot(digest(letters, length)))
        for length in range(1, LONGEST_GUESS + 1):
            cell = stretch.cells + (i + length - 1)
            stray: cython.bint = cell.spaced and length > 1
            if not (is_letter(cell.kind) or cell.kind == APOSTROPHE) or (stray and cell.fixed):
                break
            strays += stray
            capitals += cell.kind == BIG
            marks += cell.kind == APOSTROPHE
            c: cython.int = min(letters[length - 1], k - 1)
            spelling += self.novelty.quadgrams[row + c]
            row, a, b = ((a * k + b) * k + c) * k, b, c
            if cell.kind == APOSTROPHE or not may_part(cell + 1):
                continue
            case: cython.int = case_of(stretch, i, length - marks, capitals)
            word: cython.int = self.lexicon.find(letters, length) if length <= reach else UNKNOWN
            whole: cython.bint = not strays and is_edge(stretch, i) and is_edge(stretch, i + length)
            cost: cython.double = 0
            meant: cython.int = self.pricing.contraction(word, letters, length)
            if meant:
                word, cost = meant, w.contraction
            cost += self.pricing.entry_cost(word, length, case, whole)
            if not 0 < word < self.lexicon.known:
                ended: cython.double = spelling + self.novelty.quadgrams[row]
                guess = self.pricing.guess_cost(ended / TENTHS, length, case, stretch.cased)
                word, cost = NOVEL, min(cost, guess + w.joined * strays + w.apostrophe * marks)
                cost += w.tagged * max(length - LONGEST_TAG, 0) * stretch.tagged
            if self.search.is_personal(letters, length):
                cost = min(cost, w.personal)
            if cost < IMPOSSIBLE:
                self.arrive(trellis, i, i + length, word, cost, strays)

    def add_typed(self, trellis: cython.pointer[Trellis], i: cython.int) -> cython.void:
        """Try the word that was typed from cell i, if the line has spaces to show its ends."""
        stretch = cython.address(trellis.stretch)
        if not is_edge(stretch, i):
            return
        capitals: cython.int = 0
        marks: cython.int = 0
        j: cython.int
        for j in range(i + 1, min(stretch.count, i + MAX_LENGTH) + 1):
            last, cell = stretch.cells + (j - 1), stretch.cells + j
            capitals += last.kind == BIG
            marks += last.kind == APOSTROPHE
            if is_letter(last.kind) and (cell.spaced or not is_letter(cell.kind)):
                case: cython.int = case_of(stretch, i, j - i - marks, capitals)
                self.arrive(trellis, i, j, NOVEL, self.pricing.typed_cost(stretch, i, j, case), 0)
            if cell.spaced or not (is_letter(cell.kind) or (cell.kind == APOSTROPHE and not marks)):
                break

    def add_verbatim(self, trellis: cython.pointer[Trellis], i: cython.int) -> cython.void:
        """Try all up to the next typed space as something that is not the model's prose."""
        stretch = cython.address(trellis.stretch)
        j: cython.int = i + 1
        while j < stretch.count and not stretch.cells[j].spaced:
            j += 1
        slot: cython.int = VERBATIM * KEPT
        cost = trellis.paths[i][slot].cost + self.pricing.verbatim_cost(stretch, i, j)
        path: Path = Path(cost, History(UNKNOWN, -1), i, slot, stretch.cells[i].spaced)
        offer(cython.address(trellis.paths[j][slot]), path)

    def add_endings(
        self, trellis: cython.pointer[Trellis], i: cython.int, endings: Affixes, cost: cython.double
    ) -> cython.void:
        """Try the endings that cling to the token before cell i."""
        stretch = cython.address(trellis.stretch)
        e: cython.int
        for e in range(endings.count):
            j: cython.int = i + endings.lengths[e]
            if j > stretch.count or not endings.ends(e, stretch.letters + i, j - i):
                continue
            strays: cython.int = 0
            held: cython.bint = not may_part(stretch.cells + j)
            c: cython.int
            for c in range(i, j):
                strays += c > i and stretch.cells[c].spaced
                held |= stretch.cells[c].spaced and stretch.cells[c].fixed
            if not held:
                self.depart(trellis, i, True)
                self.arrive(trellis, i, j, UNKNOWN, cost, strays)

    def set_out(self, trellis: cython.pointer[Trellis], trail: Trail) -> cython.void:
        """Clear the trellis, and start a path in each state."""
        i: cython.int
        slot: cython.int
        for i in range(trellis.stretch.count + 1):
            for slot in range(PATHS):
                trellis.paths[i][slot] = Path(IMPOSSIBLE, History(CARRIED, -1), 0, 0, False)
        w = cython.address(self.pricing.costs)
        expected: cython.double = w.usual_cells
        state: cython.int
        for state in range(STATES):
            expected += w.usual_share * trail.cells[state]
        for state in range(STATES):
            # How much commoner a state is here than usual: the posterior mean, from a gamma prior.
            credit: cython.double = log((w.usual_cells + trail.cells[state]) / expected)
            trellis.credits[state] = 0 if state in (CLEAN, VERBATIM) else credit
            first = cython.address(trellis.paths[0][state * KEPT])
            first.cost, first.history = self.damage[state].opening, History(BOUNDARY, -1)
            if trail.midline:
                first.cost, first.history = self.damage[trail.state].changes[state], trail.history
            if not (trail.midline and state == trail.state):
                first.cost -= trellis.credits[state]
            # A hashtag has lost its spaces. Any other line without one has lost all or none.
            intact: cython.bint = state in (CLEAN, VERBATIM) and not trail.tagged
            if not (trellis.stretch.spaced or state == SOLID or intact):
                first.cost = IMPOSSIBLE
        trellis.furthest, trellis.stretch.tagged = 0, trail.tagged

    def search_stretch(self, trellis: cython.pointer[Trellis]) -> cython.void:
        cells = cython.address(trellis.stretch.cells[0])
        w = cython.address(self.pricing.costs)
        i: cython.int
        for i in range(trellis.stretch.count):
            kind: cython.int = cells[i].kind
            if i and cells[i].spaced:
                self.change_state(trellis, i)
            if cells[i].spaced or not i:
                self.add_verbatim(trellis, i)
            if i and kind == APOSTROPHE and is_letter(cells[i - 1].kind):
                self.add_endings(trellis, i, self.lexicon.alphabet.clitics, w.clitic)
            elif i and is_letter(kind) and cells[i - 1].kind == DIGIT:
                self.add_endings(trellis, i, self.suffixes, w.suffix)
            self.depart(trellis, i, False)
            if not trellis.count:
                continue
            if is_letter(kind):
                self.add_words(trellis, i)
                self.add_typed(trellis, i)
            else:
                word: cython.int = BOUNDARY if kind in (DOT, EXCLAMATION) else UNKNOWN
                word = CARRIED if kind == HYPHEN else word
                self.arrive(trellis, i, i + 1, word, w.apostrophe * (kind == APOSTROPHE), 0)

    def walk_back(self, trellis: cython.pointer[Trellis], trail: Trail) -> cython.int:
        """Set the best path's spaces, and give the cell up to which they are settled."""
        count: cython.int = trellis.stretch.count
        whole: cython.bint = trellis.stretch.whole
        i: cython.int
        for i in range(STATES):
            trail.cells[i] *= exp(-count / MEMORY)
        slot: cython.int = 0
        for i in range(PATHS):
            slot = i if trellis.paths[count][i].cost < trellis.paths[count][slot].cost else slot
        found: cython.bint = trellis.paths[count][slot].cost < IMPOSSIBLE
        for i in range(count + 1):
            trellis.spaces[i] = trellis.stretch.cells[i].spaced and not found
        settled: cython.int = count
        trail.state, trail.history = slot // KEPT, History(UNKNOWN, -1)
        i = count if found else 0
        while i:
            path = cython.address(trellis.paths[i][slot])
            if not whole and settled == count and count // 2 < i <= count - LOOKAHEAD:
                settled, trail.state, trail.history = i, slot // KEPT, path.history
            trail.cells[slot // KEPT] += 0 if trail.tagged else i - path.start
            i, slot = path.start, path.back
            trellis.spaces[i] = path.spaced
        trail.midline = not whole
        return settled

    def segment(self, text: str, kinds: str, trail: Trail, final: cython.bint) -> tuple:
        """The start of a text with its spaces mended, and how many characters of it that is.

        `kinds` has each character's kind. Unless the text is `final`, an open line is left.
        """
        if len(kinds) != len(text):
            raise ValueError("Each character needs a kind.")
        source: Text = text_of(text)
        view: Text = text_of(kinds)
        trellis = cython.cast(cython.pointer[Trellis], malloc(cython.sizeof(Trellis)))
        out = cython.cast(cython.pointer[uint32_t], malloc((2 * source.length + 1) * 4))
        done: cython.Py_ssize_t = 0
        end: cython.pointer[uint32_t] = out
        try:
            if not trellis or not out:
                raise MemoryError
            stretch = cython.address(trellis.stretch)
            with cython.nogil:
                while done < source.length:
                    read_stretch(
                        self.lexicon.alphabet,
                        cython.address(source),
                        cython.address(view),
                        done,
                        stretch,
                    )
                    if stretch.end == source.length and not final:
                        break
                    self.set_out(trellis, trail)
                    self.search_stretch(trellis)
                    settled: cython.int = self.walk_back(trellis, trail)
                    trail.tagged = character(cython.address(view), stretch.end) == HASH
                    done = write(
                        trellis, settled, cython.address(source), done, cython.address(end)
                    )
            return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, out, end - out), done
        finally:
            free(trellis)
            free(out)
