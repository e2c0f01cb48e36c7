"""What scikit-learn's tools ask of a classifier, without importing it until they do."""

import inspect
from copy import deepcopy
from typing import Any, Self

from likelier.errors import LikelierError


class SklearnMixin:
    """Parameters, tags and metadata routing."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments.

        >>> from likelier import NaiveBayes
        >>> NaiveBayes(alpha=0.5).get_params()["alpha"]
        0.5
        """
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        """Change the constructor's arguments, for the next `fit`.

        >>> from likelier import NaiveBayes
        >>> NaiveBayes().set_params(plain=True)
        NaiveBayes(plain=True)
        """
        if unknown := params.keys() - self.get_params():
            raise LikelierError(f"NaiveBayes has no parameter {min(unknown)!r}.")
        vars(self).update(params)
        return self

    def get_metadata_routing(self) -> Any:
        """Which arguments scikit-learn should pass on, when its metadata routing is enabled.

        >>> from likelier import NaiveBayes
        >>> NaiveBayes().get_metadata_routing().score.requests
        {'sample_weight': None}
        """
        from sklearn.utils.metadata_routing import MetadataRequest

        if hasattr(self, "_metadata_request"):  # the name that scikit-learn's `clone` copies
            return deepcopy(self._metadata_request)
        request = MetadataRequest(owner=type(self).__name__)
        for method in (request.fit, request.partial_fit, request.score):
            method.add_request(param="sample_weight", alias=None)
        request.partial_fit.add_request(param="classes", alias=True)
        return request

    def set_fit_request(self, *, sample_weight: bool | str | None) -> Self:
        """Say whether, or under what name, scikit-learn should pass weights to training.

        >>> from likelier import NaiveBayes
        >>> NaiveBayes().set_fit_request(sample_weight=True).get_metadata_routing().fit
        {'sample_weight': True}
        """
        return self._request(sample_weight, "fit", "partial_fit")

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """Say whether, or under what name, scikit-learn should pass weights to `score`.

        >>> from likelier import NaiveBayes
        >>> NaiveBayes().set_score_request(sample_weight=True).get_metadata_routing().score
        {'sample_weight': True}
        """
        return self._request(sample_weight, "score")

    def _request(self, alias: bool | str | None, *methods: str) -> Self:
        self._metadata_request: Any = self.get_metadata_routing()
        for method in methods:
            getattr(self._metadata_request, method).add_request(param="sample_weight", alias=alias)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        shown = [
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(defaults[name].default)
        ]
        return f"{type(self).__name__}({', '.join(shown)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(allow_nan=True, string=True),
        )
