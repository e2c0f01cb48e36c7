"""Naive Bayes over tables and text: tables -> events -> counts -> scores."""

from likelier.classify.estimator import NaiveBayes
from likelier.classify.explanation import Evidence, Explanation
from likelier.classify.unseen import UnseenValueWarning

__all__ = ["Evidence", "Explanation", "NaiveBayes", "UnseenValueWarning"]
