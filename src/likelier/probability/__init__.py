"""Exact calculators: Bayes' rule and the birthday problem."""

from likelier.probability import birthday
from likelier.probability.bayes import Posterior, diagnose, posterior

__all__ = ["Posterior", "birthday", "diagnose", "posterior"]
