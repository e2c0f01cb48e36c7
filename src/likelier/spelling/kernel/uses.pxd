cdef enum:
    LONGEST_PHRASE = 5  # words
    MOST_CONTEXTS = 50  # sentences or names for one word, past which more change nothing
