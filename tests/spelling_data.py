"""Different sentences, each with a place for one term."""

USES = [
    "Ask the {} for it.",
    "Each {} has a name.",
    "Stop one {} before you start another.",
    "A {} that fails is replaced.",
    "We wrote our own {} last year.",
    "Nobody needs this {} any more.",
    "Does your {} keep a log?",
    "Every new {} gets a port.",
    "That {} was slow.",
    "Restart my {} at noon.",
]
