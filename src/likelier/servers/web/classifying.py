"""The calls that classify a text or a row, with the evidence for its class."""

import warnings
from threading import Lock

from likelier.classify import NaiveBayes
from likelier.errors import LikelierError
from likelier.servers.web.calls import Json, Parameters, limited
from likelier.servers.web.offsets import in_utf16

TELLING_WORDS, MOST_CATEGORIES = 8, 200  # that the page is sent


class Classifying:
    """Answers from one model."""

    def __init__(self, model: NaiveBayes) -> None:
        self.model, self._trained, self._lock = model, model._trained(), Lock()
        self._columns = {column.name: column for column in self._trained.settings.used}

    def describe(self, sent: Parameters) -> Json:
        """What the page needs for its form, and each class's most telling words."""
        columns = []
        for name, column in self._columns.items():
            values = []
            if column.kind == "categorical" and column.factors:
                tally = self._trained.counts.tallies[column.factors[0].key(name)]
                values = [] if tally.words is None else tally.words.head(MOST_CATEGORIES).to_list()
            columns.append({"name": name, "kind": column.group or column.kind, "values": values})
        telling = self.model.telling_words(TELLING_WORDS)
        return {
            "columns": columns,
            "telling": [
                {"class": label, "words": [word._asdict() for word in words]}
                for label, words in telling.items()
            ],
        }

    def classify(self, sent: Parameters) -> Json:
        row = self._row(sent)
        # The filter of warnings is the whole process's.
        with self._lock, warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            (why,) = self.model.explain([row])
        units = {name: in_utf16(cell or "") for name, cell in row.items()}
        ranked = sorted(why.probabilities.items(), key=lambda item: -item[1])
        return {
            "prediction": why.prediction,
            "rival": why.rival,
            "probabilities": [{"class": label, "probability": share} for label, share in ranked],
            "prior": why.prior,
            "evidence": [item._asdict() for item in why.evidence],
            "spans": [
                span._replace(
                    start=units[span.column](span.start), end=units[span.column](span.end)
                )._asdict()
                for span in why.spans
            ],
            "warnings": [
                str(each.message) for each in caught if issubclass(each.category, UserWarning)
            ],
        }

    def _row(self, sent: Parameters) -> dict[str, str | None]:
        """The cells that were sent. The others are missing."""
        texts = [name for name, column in self._columns.items() if column.group == "text"]
        row = sent.given.get("row")
        if row is None and len(texts) == 1:
            row = {texts[0]: sent.text("text")}
        known = self._trained.settings.by_name
        if not isinstance(row, dict) or not row.keys() <= known.keys():
            raise LikelierError(
                f"The parameter row must map these to cells: {', '.join(self._columns)}."
            )
        if any(isinstance(cell, list | dict) for cell in row.values()):
            raise LikelierError("Each cell must be a text, a number or null.")
        return {name: None if row.get(name) is None else limited(str(row[name])) for name in known}
