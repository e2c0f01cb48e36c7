"""Bayes' rule over named hypotheses: posterior = prior × likelihood / evidence."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cached_property
from numbers import Rational
from typing import Any, Generic, NamedTuple, TypeVar

from likelier.errors import LikelierError
from likelier.probability.notation import WIDE, Number, chance, exactly, ratio, show, widen

H = TypeVar("H", bound=Hashable)
# Fractions while every input is rational, and wide decimals from the first float on.
Weights = dict[H, Any]

SHORT_DENOMINATOR = 10**9  # a longer fraction says less to a reader than its decimal


class Row(NamedTuple):
    """One hypothesis's line of the table, in numbers that do not underflow."""

    prior: Fraction | Decimal
    likelihood: Fraction | Decimal
    joint: Fraction | Decimal
    posterior: Fraction | Decimal


class Posterior(Mapping[H, float | Fraction], Generic[H]):
    """The probability of each hypothesis after the observations. Printing it shows the table.

    Values are fractions if every input was a fraction or an integer, and floats otherwise.
    """

    def __init__(self, prior: Weights[H], likelihood: Weights[H]) -> None:
        # Normalising waits until a value is read: with long fractions it is the costly step.
        self._prior, self._likelihood = prior, likelihood
        self._weights = _product(prior, likelihood)

    def __getitem__(self, hypothesis: H) -> float | Fraction:
        return _plain(self.rows[hypothesis].posterior)

    def __iter__(self) -> Iterator[H]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)

    def __repr__(self) -> str:
        values = (
            f"{name!r}: {_readable(value) if isinstance(value, Fraction) else value}"
            for name, value in self.items()
        )
        return f"Posterior({{{', '.join(values)}}})"

    def __str__(self) -> str:
        from rich.cells import cell_len, set_cell_size

        lines = [["hypothesis", *Row._fields]]
        for name, row in self.rows.items():
            label = str(name) if str(name).isprintable() else repr(str(name))
            lines.append([label, *map(show, row[:-1]), _readable(row.posterior)])
        lines.append(["evidence", "", "", _readable(self.marginal), ""])
        widths = [max(map(cell_len, column)) + 2 for column in zip(*lines, strict=True)]
        return "\n".join("".join(map(set_cell_size, line, widths)).rstrip() for line in lines)

    @cached_property
    def rows(self) -> dict[H, Row]:
        """The prior, likelihood, joint and posterior probability of each hypothesis."""
        prior, likelihood, weights = _same_type(self._prior, self._likelihood, self._weights)
        with localcontext(WIDE):
            before, after = sum(prior.values()), sum(weights.values())
            return {
                h: Row(prior[h] / before, likelihood[h], weight / before, weight / after)
                for h, weight in weights.items()
            }

    @cached_property
    def marginal(self) -> Fraction | Decimal:
        """The evidence, as a number that does not underflow."""
        joints: list[Any] = [row.joint for row in self.rows.values()]
        with localcontext(WIDE):
            total: Fraction | Decimal = sum(joints[1:], joints[0])
        return total

    @property
    def evidence(self) -> float | Fraction:
        """The probability of the observations: the sum of prior × likelihood."""
        return _plain(self.marginal)

    @property
    def log_evidence(self) -> float:
        """The natural logarithm of the evidence, which a float holds however long the chain."""
        return float(WIDE.ln(widen(self.marginal)))

    def update(self, likelihood: Mapping[H, Number]) -> "Posterior[H]":
        """A new posterior, with this one as its prior.

        >>> coin = posterior({"fair": 1, "two heads": 1}, {"fair": Fraction(1, 2), "two heads": 1})
        >>> coin.update({"fair": Fraction(1, 2), "two heads": 1})["fair"]  # 1/4 against 1
        Fraction(1, 5)
        """
        return posterior(self, likelihood)


def posterior(
    prior: Mapping[H, Number],
    likelihood: Mapping[H, Number] | Iterable[Mapping[H, Number]],
    *more: Mapping[H, Number],
) -> Posterior[H]:
    """Update `prior` on one observation, or on several that are independent given the hypothesis.

    The prior is scaled to sum to 1, so counts and odds will do. A likelihood gives the probability
    (or density) of one observation under each hypothesis.

    >>> posterior({"ill": 0.01, "well": 0.99}, {"ill": 0.9, "well": 0.1})["ill"]  # 9 / (9 + 99)
    0.08333333333333333
    """
    weights = prior._weights if isinstance(prior, Posterior) else _read(prior, "The prior")
    if not weights:
        raise LikelierError("The prior names no hypotheses.")
    if not any(weights.values()):
        raise LikelierError("Every prior is 0. At least one hypothesis must be possible.")
    several = isinstance(likelihood, Iterable) and not hasattr(likelihood, "keys")
    observations: list[Any] = [*likelihood, *more] if several else [likelihood, *more]
    possible = [h for h, weight in weights.items() if weight]
    combined: Weights[H] = dict.fromkeys(weights, Fraction(1))
    for number, observation in enumerate(observations, 1):
        which = f" of observation {number}" if len(observations) > 1 else ""
        factors = _read(observation, f"The likelihood{which}")
        _check_names(weights, factors, f"The likelihood{which}")
        possible = [h for h in possible if factors[h]]
        if not possible:
            raise LikelierError(
                f"The evidence is impossible: the likelihood{which} is 0 under every hypothesis "
                "that is still possible."
            )
        combined = _product(combined, factors)
    return Posterior(weights, combined)


def diagnose(
    prevalence: Number, sensitivity: Number, specificity: Number, *, positive: bool = True
) -> Posterior[str]:
    """The probabilities of "condition" and "no condition" after one result of a test.

    >>> round(diagnose(0.01, 0.9, 0.9)["condition"], 3)  # of 1,000 people, 9 / (9 + 99)
    0.083
    """
    ill = chance(prevalence, "The prevalence")
    hit = chance(sensitivity, "The sensitivity")
    false_alarm = 1 - chance(specificity, "The specificity")
    prior: Weights[str] = {"condition": ill, "no condition": 1 - ill}
    likelihood = {"condition": hit, "no condition": false_alarm}
    if not positive:
        likelihood = {name: 1 - rate for name, rate in likelihood.items()}
    if not all(isinstance(value, Rational) for value in (prevalence, sensitivity, specificity)):
        prior = {name: widen(value) for name, value in prior.items()}
    return posterior(prior, likelihood)


def _read(numbers: Mapping[H, Number], what: str) -> Weights[H]:
    if not hasattr(numbers, "keys"):
        raise LikelierError(f"{what} must map hypotheses to numbers, like {{'ill': 0.01}}.")
    weights: Weights[H] = {}
    for name, value in numbers.items():
        # As a fraction, a decimal such as 1e-1000000 would take a million digits.
        wide = isinstance(value, Decimal) and value.is_finite()
        weights[name] = value if wide else exactly(value, f"{what} for {name!r}")
        if weights[name] < 0:
            raise LikelierError(f"{what} for {name!r} is negative: {show(weights[name])}.")
    if all(isinstance(value, Rational) for _, value in numbers.items()):
        return weights
    return {name: widen(value) for name, value in weights.items()}


def _check_names(prior: Weights[H], likelihood: Weights[H], what: str) -> None:
    faults = []
    if missing := [repr(name) for name in prior if name not in likelihood]:
        faults.append(f"lacks {', '.join(missing)}")
    if extra := [repr(name) for name in likelihood if name not in prior]:
        faults.append(f"names {', '.join(extra)}, which the prior does not")
    if faults:
        raise LikelierError(f"The hypotheses do not match. {what} {' and '.join(faults)}.")


def _same_type(*columns: Weights[H]) -> tuple[Weights[H], ...]:
    """The columns in one kind of number: decimals, unless all hold fractions."""
    if len({type(next(iter(column.values()))) for column in columns}) == 1:
        return columns
    return tuple({name: widen(value) for name, value in column.items()} for column in columns)


def _product(left: Weights[H], right: Weights[H]) -> Weights[H]:
    left, right = _same_type(left, right)
    with localcontext(WIDE):
        return {name: value * right[name] for name, value in left.items()}


def _plain(value: Fraction | Decimal) -> float | Fraction:
    return value if isinstance(value, Fraction) else float(value)


def _readable(value: Fraction | Decimal) -> str:
    if isinstance(value, Fraction) and 1 < value.denominator < SHORT_DENOMINATOR:
        return f"{show(value)} = {ratio(value)}"
    return show(value)
