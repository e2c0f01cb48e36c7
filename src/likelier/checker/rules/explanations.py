"""The findings of the grammar rules, explained as a lattice's are."""

from collections.abc import Iterator
from math import exp

from likelier.checker.rules.grammar import STAKES, doubts, grammar_findings
from likelier.checker.rules.weights import AN, DOUBLE, ENDING
from likelier.checker.typos import ARTICLE, DOUBLED, ORDINAL
from likelier.spelling.decision import costs
from likelier.spelling.explanation import Explanation, Factors

BIASES = {DOUBLED: DOUBLE.bias, ARTICLE: AN.bias, ORDINAL: ENDING.bias}


def grammar_explanations(text: str, mask: str, confidence: float) -> Iterator[Explanation]:
    """A rule's log odds are a bias, which is the prior, plus the features of the context."""
    odds = {(doubt.rule, doubt.start): doubt.odds for doubt in doubts(text, mask)}
    for rule, finding in grammar_findings(text, mask, confidence):
        bias = BIASES[rule]
        prior = 1 / (1 + exp(-bias))
        for meant, wrong in finding.suggestions:
            readings = [
                Factors(meant, prior, 1, exp(odds[rule, finding.start] - bias), 1, wrong),
                Factors(finding.word, 1 - prior, 1, 1, 1, 1 - wrong),
            ]
            cost, loss = costs(1 - wrong, wrong, STAKES, confidence)
            yield Explanation(*finding, readings, cost, wrong, loss)
