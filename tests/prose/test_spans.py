import random

from likelier.prose import spans


def test_the_quick_search_for_a_span_finds_what_the_rules_would():
    chance = random.Random(0)
    pieces = [*"-`<>({}%\"'~$=])a \n\t", "```", "~~~", ">>> ", "$ a", "\r\n", " " * 39, "<pre>"]
    for _ in range(20_000):
        text = "".join(chance.choices(pieces, k=chance.randrange(12)))
        at = chance.randrange(3)
        quick, plain = spans._next_span(text, at), spans._SPAN.search(text, at)
        assert (quick and quick.span()) == (plain and plain.span()), (text, at)
