"""The scalar weights that join the corrector's parts. Costs are in nats: -log of a probability.

benchmarks/tune.py fits them, and docs/benchmarks.md says on what.
"""

WEIGHTS: dict[str, float] = {
    # The prior.
    "prior": 0.85,  # power on P(word): rare words are misspelled more often than common ones
    "context": 0.8,  # power on P(word | the two before) / P(word)
    "unigram": 0.1,  # share of the probability that ignores context
    "lowered_name": 0.5,  # a name typed without its capital
    "stray_capital": 3.0,  # a capital on a common word in mid-sentence
    # The channel, given that the word is misspelled.
    "edit_scale": 0.85,  # cost by letters = edit_base + edit_scale × the table's cost
    "edit_base": -0.4,
    "sound_scale": 0.75,  # and likewise by sounds
    "sound_base": -0.6,
    "blend": 0.6,  # how far a cheaper cost by sounds pulls down the cost by letters
    "floor_one": 1.3,  # the least that one edit costs
    "floor_two": 5.1,
    "floor_far": 5.5,  # three edits
    "floor_step": 1.4,  # each further one
    "floor_distant": 0.5,  # added when even the consonants differ
    "joined": 6.0,  # a missing space
    # A word that the model does not know.
    "letter_scale": 0.8,  # power on the probability of its letters
    "novel": 0.0,  # in lower case
    "novel_opening": -1.0,  # with a capital that opens a sentence
    "novel_name": -4.0,  # with a capital elsewhere
    "novel_upper": -3.0,  # in capitals
    "formed": 2.0,  # made of a known stem and an affix
    "stem": 0.6,  # power on that stem's probability
    "attested": 2.0,  # seen in training, but too rarely to be known
    "alone": 6.0,  # asked about on its own, which suggests that it is wrong
    # Running text.
    "typo": 3.0,  # a word being misspelled at all
    "reach": 4.0,  # how far behind the word as typed a reading may start
    "beam": 7.0,  # and how far behind the best reading
    "real_word": 6.0,  # an error that makes another word = real_word + real_scale × its cost
    "real_scale": 1.0,
    "good_fit": 20.0,  # a known word whose lifts multiply to more than this is not challenged
    "best_fit": 10.0,  # the most that context is expected to give a rival
    "sloppiness": 3.0,  # how much each other error in a line raises the odds of one more
    "patience": 40.0,  # the tokens without an error that halve those odds
    # Other languages.
    "foreign_start": 5.0,  # a line being in another language
    "foreign_switch": 7.0,  # the language changing between two words
    "foreign_novel": 2.5,  # the evidence for it in an unknown word
    "foreign_slip": 0.3,  # power on the probability that such a word is no typo
    "foreign_rare": 14.0,  # the cost, in other languages, of a word on none of their lists
    "foreign_most": 5.0,  # the most evidence that one word gives either way
}
