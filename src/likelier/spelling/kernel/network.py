"""The context network: how well a word fits between the eight tokens on each side of it.

Two models share a vocabulary. The screen only adds up table rows, and is asked about every word
that has rivals. The network is a gated residual perceptron, and is asked where the screen leaves
doubt. Weights are bytes and sums are integers, so results do not depend on the processor.
models/network/train.py has the same arithmetic for training.
"""

import cython
from cython.cimports.libc.math import fabsf, sqrtf
from cython.cimports.libc.stdint import int8_t, int16_t
from cython.cimports.likelier.spelling.kernel.common import (
    IMPOSSIBLE,
    TENTHS,
    Bytes,
    Range,
    Vectorised,
    address,
    clamped,
    prefetch,
)
from cython.cimports.likelier.spelling.kernel.network import (
    LARGEST_INPUT,
    LARGEST_STATE,
    MOST_ROWS,
    SCREEN_REACH,
    SCREEN_VECTOR,
    STEPS,
    VECTOR,
    WIDEST,
    Guess,
    Layer,
    Vector,
)
from cython.cimports.likelier.spelling.kernel.symbols import RARE, REACH, Item, Symbols

# How much of a token's vector is read, by its distance from the word.
WIDTHS = cython.declare(cython.int[8], [128, 128, 64, 64, 32, 32, 32, 32])
LEAD_STEP = cython.declare(cython.float, 0.25)  # nats, in `screen_leads`


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def apply(
    layer: cython.pointer[cython.const[Layer]],
    inputs: cython.p_float,
    normalised: cython.bint,
    outputs: cython.p_float,
) -> Vectorised:
    """An affine map. If `normalised`, the inputs are first scaled to a root mean square of 1."""
    steps = cython.declare(int16_t[WIDEST])
    n: cython.Py_ssize_t = layer.inputs
    i: cython.Py_ssize_t
    j: cython.Py_ssize_t
    largest: cython.int = 1
    for i in range(n):
        largest = max(largest, cython.cast(cython.int, fabsf(inputs[i]) * 64) + 1)
    scale: cython.float = cython.cast(cython.float, LARGEST_INPUT * 64) / largest
    squares: cython.longlong = 1
    for i in range(n):
        steps[i] = cython.cast(cython.int, inputs[i] * scale)
        squares += cython.cast(cython.int, steps[i]) * steps[i]
    scale = 1 / (sqrtf(cython.cast(cython.float, squares) / n) if normalised else scale)
    for j in range(0, layer.outputs, 4):  # which share each load of the inputs
        row = layer.weights + j * n
        a: cython.int = 0
        b: cython.int = 0
        c: cython.int = 0
        d: cython.int = 0
        for i in range(n):
            a += steps[i] * cython.cast(int16_t, row[i])
            b += steps[i] * cython.cast(int16_t, row[n + i])
            c += steps[i] * cython.cast(int16_t, row[2 * n + i])
            d += steps[i] * cython.cast(int16_t, row[3 * n + i])
        outputs[j], outputs[j + 1], outputs[j + 2], outputs[j + 3] = a, b, c, d
    for j in range(layer.outputs):
        outputs[j] = outputs[j] * scale * layer.scales[j] + layer.biases[j]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def embed(
    word: Vector,
    scale: cython.float,
    shape: Vector,
    shape_scale: cython.float,
    n: cython.Py_ssize_t,
    sums: cython.p_float,
) -> Vectorised:
    i: cython.Py_ssize_t
    for i in range(n):
        sums[i] = word[i] * scale + shape[i] * shape_scale


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def gate(values: cython.p_float, n: cython.Py_ssize_t) -> Vectorised:
    """The first n values, where positive, times the next n."""
    i: cython.Py_ssize_t
    for i in range(n):
        values[i] = max(values[i], 0) * values[n + i]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def screen_state(
    rows: cython.pointer[Vector], scale: cython.float, state: cython.pointer[int16_t]
) -> Vectorised:
    """Add up the neighbours' rows. A third of the sum passes, and a third gates the rest."""
    sums = cython.declare(int16_t[96])
    a, b, c, d, e, f = rows[0], rows[1], rows[2], rows[3], rows[4], rows[5]
    i: cython.Py_ssize_t
    for i in range(3 * SCREEN_VECTOR):
        sums[i] = a[i] + b[i] + c[i] + d[i] + e[i] + f[i]
    for i in range(SCREEN_VECTOR):
        gated: cython.int = max(sums[SCREEN_VECTOR + i], 0) * sums[2 * SCREEN_VECTOR + i]
        unit: cython.float = (sums[i] + gated * scale) * scale * STEPS
        state[i] = max(-LARGEST_STATE, min(cython.cast(cython.int, unit), LARGEST_STATE))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def dot_products(
    state: cython.pointer[cython.const[int16_t]],
    rows: cython.pointer[Vector],
    count: cython.int,
    sums: cython.p_int,
) -> Vectorised:
    """Of a screen's width."""
    i: cython.Py_ssize_t
    j: cython.Py_ssize_t
    for j in range(count):
        row = rows[j]
        total: cython.int = 0
        for i in range(SCREEN_VECTOR):
            total += state[i] * cython.cast(int16_t, row[i])
        sums[j] = total


class Network:
    def __init__(self, settings: dict, arrays: dict) -> None:
        """Only the bundled file is ever read, so the shapes of its arrays are trusted."""
        self.arrays, self.symbols = dict(arrays), Symbols(arrays, len(arrays["lifts"]))
        self.spellings = str(arrays["spellings"], "utf-8")
        self.screen_rows, self.depth = settings["screen_rows"], len(settings["layers"])
        self.screen_scale, self.screen_vector_scale = settings["screen_scales"]
        weights = cython.cast(cython.pointer[int8_t], address(arrays["weights"]))
        scales = cython.cast(cython.p_float, address(arrays["scales"]))
        biases = cython.cast(cython.p_float, address(arrays["biases"]))
        inputs: cython.int
        outputs: cython.int
        for i, (inputs, outputs) in enumerate(settings["layers"]):
            self.layers[i] = Layer(weights, scales, biases, inputs, outputs)
            weights, scales, biases = weights + inputs * outputs, scales + outputs, biases + outputs
        self.vectors = cython.cast(cython.pointer[int8_t], address(arrays["vectors"]))
        self.vector_scales = cython.cast(cython.p_float, address(arrays["vector_scales"]))
        self.lifts = cython.cast(cython.p_float, address(arrays["lifts"]))
        self.screen_inputs = cython.cast(cython.pointer[int8_t], address(arrays["screen_inputs"]))
        self.screen_vectors = cython.cast(cython.pointer[int8_t], address(arrays["screen_vectors"]))
        self.screen_leads = cython.cast(cython.pointer[int8_t], address(arrays["screen_leads"]))
        self.priors = cython.cast(Bytes, address(arrays["priors"]))
        self.spelling_starts = cython.cast(cython.p_uint, address(arrays["spelling_starts"]))
        self.rival_starts = cython.cast(cython.p_uint, address(arrays["rival_starts"]))
        self.rivals = cython.cast(cython.p_uint, address(arrays["rivals"]))
        self.rival_count = len(arrays["rivals"])

    def row_of(self, entry: cython.int, rows: cython.int) -> cython.int:
        """An entry's row in a table that has so many."""
        if entry < rows:
            return entry
        row: cython.int = self.symbols.classes[min(entry, self.symbols.size - 1)]
        return row if row < rows else RARE

    def rivals_of(self, entry: cython.int) -> Range:
        return clamped(self.rival_starts, entry, self.rival_count)

    def prior_cost(self, entry: cython.int) -> cython.double:
        return self.priors[entry] / cython.cast(cython.double, TENTHS)

    def screen_input(self, item: cython.pointer[cython.const[Item]], j: cython.int) -> Vector:
        """The screen's row for the j-th neighbour of an item, from the left."""
        row: cython.int = item[j - SCREEN_REACH + (j >= SCREEN_REACH)].row
        row = self.row_of(row, self.screen_rows) * 2 * SCREEN_REACH + j
        return self.screen_inputs + row * 3 * SCREEN_VECTOR

    def anticipate(self, item: cython.pointer[cython.const[Item]]) -> cython.void:
        """Ask for the memory that `screen` reads."""
        rivals: Range = self.rivals_of(item.entry)
        j: cython.int
        for j in range(2 * SCREEN_REACH):
            prefetch(self.screen_input(item, j))
            prefetch(self.screen_input(item, j) + (3 * SCREEN_VECTOR - 1))
        prefetch(self.screen_leads + rivals.start)
        at: cython.uint
        for at in range(rivals.start, rivals.end):
            prefetch(self.screen_vectors + (self.rivals[at] >> 16) * SCREEN_VECTOR)

    def screen(self, item: cython.pointer[cython.const[Item]]) -> cython.double:
        """Roughly, the log odds that the likeliest rival of an item in a line was meant."""
        rivals: Range = self.rivals_of(item.entry)
        if rivals.start == rivals.end:
            return -IMPOSSIBLE
        rows = cython.declare(Vector[MOST_ROWS])
        sums = cython.declare(cython.int[MOST_ROWS])
        state = cython.declare(int16_t[SCREEN_VECTOR])
        j: cython.int
        for j in range(2 * SCREEN_REACH):
            rows[j] = self.screen_input(item, j)
        screen_state(rows, self.screen_scale, state)
        count: cython.int = min(rivals.end - rivals.start, MOST_ROWS - 1)
        for j in range(count):
            rows[j] = self.screen_vectors + (self.rivals[rivals.start + j] >> 16) * SCREEN_VECTOR
        row: cython.int = self.row_of(item.entry, self.symbols.rows)
        rows[count] = self.screen_vectors + row * SCREEN_VECTOR
        dot_products(state, rows, count + 1, sums)
        scale: cython.float = self.screen_vector_scale / STEPS
        best: cython.float = -IMPOSSIBLE
        for j in range(count):
            best = max(best, sums[j] * scale + self.screen_leads[rivals.start + j] * LEAD_STEP)
        return best - sums[count] * scale

    def guess(
        self,
        before: cython.pointer[cython.const[Item]],
        after: cython.pointer[cython.const[Item]],
        guess: cython.pointer[Guess],
    ) -> cython.void:
        """Read a line's items up to `before`, and from `after` on."""
        wide = cython.declare(cython.float[WIDEST])
        state = cython.declare(cython.float[WIDEST])
        size: cython.int = 0
        i: cython.int
        j: cython.int
        for j in range(-REACH, REACH):
            item = after + j if j >= 0 else before + (j + 1)
            shape: cython.int = self.symbols.rows + item.shape
            own, shaped = self.vectors + item.row * VECTOR, self.vectors + shape * VECTOR
            scale, shape_scale = self.vector_scales[item.row], self.vector_scales[shape]
            width: cython.int = WIDTHS[j if j >= 0 else -1 - j]
            embed(own, scale, shaped, shape_scale, width, wide + size)
            size += width
        apply(self.layers, wide, False, state)
        for j in range(1, self.depth - 1, 2):
            apply(self.layers + j, state, True, wide)
            gate(wide, self.layers[j + 1].inputs)
            apply(self.layers + (j + 1), wide, False, wide)
            for i in range(self.layers[0].outputs):
                state[i] += wide[i]
        apply(self.layers + (self.depth - 1), state, True, wide)
        for i in range(VECTOR):
            step: cython.int = cython.cast(cython.int, wide[i] * STEPS)
            guess.vector[i] = max(-LARGEST_STATE, min(step, LARGEST_STATE))
        guess.shared = wide[VECTOR]

    def lift(self, guess: cython.pointer[cython.const[Guess]], row: cython.int) -> cython.double:
        """log P(row | context) / P(row)."""
        vector: Vector = self.vectors + row * VECTOR
        total: cython.int = 0
        i: cython.Py_ssize_t
        for i in range(VECTOR):
            total += guess.vector[i] * cython.cast(int16_t, vector[i])
        return total * self.vector_scales[row] / STEPS + self.lifts[row] + guess.shared
