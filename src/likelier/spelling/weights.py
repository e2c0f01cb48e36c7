"""The scalar weights that join the corrector's parts. Costs are in nats: -log of a probability.

benchmarks/tune.py fits them, and docs/benchmarks.md says on what.
"""

WEIGHTS: dict[str, float] = {
    # The prior.
    "prior": 0.85,  # power on P(word): rare words are misspelled more often than common ones
    "context": 0.95,  # power on P(word | the two before) / P(word)
    "unigram": 0.01,  # share of the probability that ignores context
    "classes": 1.025,  # power on the lift between two words' classes
    "lowered_name": 1.75,  # a name typed without its capital
    "stray_capital": 3.0,  # a capital on a common word in mid-sentence
    # The channel, given that the word is misspelled.
    "edit_scale": 0.825,  # cost by letters = edit_base + edit_scale × the table's cost
    "edit_base": -0.4,
    "sound_scale": 0.725,  # and likewise by sounds
    "sound_base": -1.2,
    "blend": 0.6,  # how far a cheaper cost by sounds pulls down the cost by letters
    "further_edit": 0.6,  # added for a second edit, and again for a third
    "length": 0.6,  # power on 1 / length: a short word has fewer ways to go wrong
    "floor_one": 1.0,  # the least that one edit costs
    "floor_two": 4.0,
    "floor_far": 6.0,  # three edits
    "floor_step": 2.4,  # each further one
    "floor_distant": 2.0,  # added when even the consonants differ
    "floor_letter": 1.2,  # and for each typed letter that the word does not have
    "joined": 5.0,  # a missing space
    "coinage": 3.0,  # and more, by how rare the commoner of the two words is
    "listed": 0.45,  # power on the likelihood of a typo that the training pairs list for this word
    "temperature": 1.2,  # divides every cost behind a suggestion's probability
    "mistaken": 3.0,  # a known word, asked about on its own, being a typo
    # A word that the model does not know.
    "listed_doubt": 3.0,  # when it is a listed typo
    "letter_cap": 4.25,  # the most that one letter costs: jargon obeys no spelling rules
    "name_scale": 0.8,  # power on the probability of its letters, with a capital
    "letter_scale": 0.75,  # and in lower case
    "novel": 3.2,  # in lower case
    "novel_opening": 1.0,  # with a capital that opens a sentence
    "novel_name": -3.2,  # with a capital elsewhere
    "novel_upper": -3.0,  # in capitals
    "formed": 2.75,  # made of a known stem and an affix
    "stem": 0.45,  # power on that stem's probability
    "attested": 0.7,  # seen in training, but too rarely to be known
    "alone": 5.0,  # asked about on its own, which suggests that it is wrong
    "alone_name": 2.0,  # likewise, with a capital
    "tolerance": 1.0,  # the channel's cost, for each letter and three more, that a typo may have
    "intolerance": 2.0,  # how much each nat beyond that favours the word as typed
    # Running text.
    "threshold": 0.5,  # the probability of being wrong at which a word is reported
    "typo": 3.3,  # a word being misspelled at all
    "far_fetched": 0.375,  # and more, in proportion to the channel's cost
    "renamed": 4.5,  # and more, if one name would become another
    "brevity": 0.8,  # and more, for each letter under five
    "reach": 4.0,  # how far behind the word as typed a reading may start
    "beam": 7.0,  # and how far behind the best reading
    # A known word typed for a rival.
    "real_apostrophe": 4.7,  # that has an apostrophe
    "real_mix_up": 4.45,  # that writers are known to confuse with it
    "real_homophone": 6.95,  # that sounds the same
    "real_slip": 3.25,  # by a slip, which costs this + real_scale × the channel's cost
    "real_scale": 1.613,
    "least_homophone": 7.5,  # the least that a rival starts behind the word
    "least_mix_up": 4.4,
    "least_slip": 5.0,
    "real_reach": 3.0,  # how far behind a rival may be before the last word of context is read
    "good_fit": 1000.0,  # a known word whose lifts multiply to more than this is not challenged
    "best_fit": 14.0,  # the most that context is expected to give a rival
    # Other languages.
    "foreign_start": 5.0,  # a line being in another language
    "foreign_switch": 7.0,  # the language changing between two words
    "foreign_novel": 2.5,  # the evidence for it in an unknown word
    "foreign_slip": 0.3,  # power on the probability that such a word is no typo
    "foreign_rare": 14.0,  # the cost, in other languages, of a word on none of their lists
    "foreign_most": 5.0,  # the most evidence that one word gives either way
}

# A model trained from scratch lacks far more words than the bundled one, and knows no jargon.
# These were fitted on German, Russian and English corpora of 100 to 16,000 paragraphs.
FROM_SCRATCH = WEIGHTS | {
    "letter_cap": 12.0,
    "letter_scale": 0.85,
    "name_scale": 0.9,
    "novel": 0.0,
    "novel_opening": -1.0,
    "novel_name": -2.0,
    "formed": 2.5,
    "attested": 0.0,
    "renamed": 0.5,
    "brevity": 0.0,
    "real_slip": 7.0,
}
