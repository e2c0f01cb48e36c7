from likelier.spelling.kernel.lexicon cimport Typed
from likelier.spelling.kernel.ngrams cimport History, Ngrams
from likelier.spelling.kernel.shortlist cimport Candidate
from likelier.spelling.kernel.symbols cimport Item

cdef enum:
    ROOM = 8  # readings of one token
    WINDOW = 128  # tokens decoded together

cdef struct Token:
    Py_ssize_t start, end
    Typed typed  # of length 0 unless the token is a word
    int entry  # its number in the lexicon, if any
    int word  # what the language model sees
    bint open  # may be changed
    bint opaque  # a number, a path or a name in code
    int bound  # the hyphen or slash that ties it to the word before, or 0
    History history  # the tokens before it, as typed
    double lift  # as typed, after that history
    double fit  # its lift times the next token's
    double foreign  # the odds that it is in another language
    bint quoted  # in someone's speech
    int at  # its index in the network's line, or 0
    Item item  # what stands there, as typed
    bint asked  # the network has given its readings their `lifts`
    bint challenged  # it has also chosen them, so they have `errors` and `ngram_lifts`
    double contest  # the odds of neighbours that may be wrong instead, against its own
    int count  # of readings. The first is the token as typed
    Candidate readings[ROOM]
    double posteriors[ROOM]
    float lifts[ROOM]
    float ngram_lifts[ROOM]
    unsigned char errors[ROOM]

# What the forward pass leaves at a token, for each reading of it and of the token before.
cdef struct Step:
    double forward[ROOM][ROOM]
    History histories[ROOM][ROOM]
    float factors[ROOM * ROOM * ROOM]

ctypedef double Backward[2][ROOM][ROOM]  # likewise for the backward pass, at two tokens in turn

cdef void marginalise(Ngrams ngrams, double context, Token* tokens, int count, Step* steps) noexcept nogil
