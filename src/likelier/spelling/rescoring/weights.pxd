# The flat forms of the groups in likelier.spelling.model.weights, which says what each one means.

cdef struct RateWeights:
    double base, typo_rate, novelty_rate, informality, rarity, fluency, codes

cdef struct PhraseWeights:
    double typed_rarer, typed_commoner, typed_triple, rarer, commoner, triple

cdef struct DialectWeights:
    double odds, words, deviations

cdef struct UnknownWeights:
    double typed_prior, typed_context, letters, unseen, term, spoken_term, length, listed_short
    double bound, echo, sentences, names, listed_uses, context, cache, spoken_slip, far
    double first_letter, last_letter, typed_network, network, quoted, forms, alone, inflected
    double other_stem, long_slip, shorter, opening, before_code

cdef struct KnownWeights:
    double typed_context, name, prior, cache, mix_up, mix_up_context, likelihood, context, content
    double apostrophe, spoken_apostrophe, typed_prior, typed_trigrams, trigrams, contest, quoted
    double length, homophone, number, tense, derivation, saturation, unexpected, dropped
    double first_letter, letters, pair, rare, uncased, trimmed, truncated, spoken_truncated
