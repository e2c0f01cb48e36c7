cdef enum:
    AS_TYPED = -2  # the candidate that changes nothing

# Personal words are numbered after the model's own.
cdef struct Candidate:
    int word
    int second  # of two words that were run together; otherwise 0
    double channel  # -log P(typed | meant)
    double cost  # that, with the prior

# The best candidates so far, in order. One is wanted only if it costs at most `limit`.
cdef struct Shortlist:
    Candidate* best
    int count, room
    double limit, beam

cdef void offer(Shortlist* found, Candidate candidate) noexcept nogil
