"""Naive Bayes over tables and text: tables -> events -> counts -> scores."""

from likelier.classify.estimator import NaiveBayes
from likelier.classify.model.unseen import UnseenValueWarning
from likelier.classify.report.explanation import Evidence, Explanation

__all__ = ["Evidence", "Explanation", "NaiveBayes", "UnseenValueWarning"]
