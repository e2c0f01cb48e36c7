"""Naive Bayes over tables and text: tables -> events -> counts -> scores.

Terms that the modules share:

- A *view* is one way to extract features from a column: its value, whether it is present, or a
  text's words, word n-grams or character n-grams (*pieces*). An *event* is one feature of one row.
- A *tally* is the sparse table of a view's counts, by feature and class.
- A *factor* is one term of the score: a view's log likelihood, with its smoothing and weight. Its
  *evidence* is that log likelihood for some rows, and its *gain* the log loss that it saves.
- In the Bayesian network, a *family* is a column and its parents, a *link* is a factor that has
  parents, and *codes* are a column's values discretised to a few integers.
"""

from likelier.classify.estimator import NaiveBayes
from likelier.classify.model.unseen import UnseenValueWarning
from likelier.classify.report.explanation import Evidence, Explanation, Span

__all__ = ["Evidence", "Explanation", "NaiveBayes", "Span", "UnseenValueWarning"]
