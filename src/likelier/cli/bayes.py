"""`likelier bayes`: Bayes' rule for named hypotheses, or for a test and a condition."""

import json
import re
from collections.abc import Iterator, Sequence
from decimal import localcontext
from fractions import Fraction
from typing import Any

import click

from likelier.errors import LikelierError
from likelier.probability import Posterior, diagnose, posterior
from likelier.probability.notation import WIDE, for_json, parse, percent, ratio, show, widen

MAX_TIMES = 100_000
EXACT_BITS = 100_000  # longer fractions are slow to reduce, so the answer is then in decimals


@click.command("bayes", no_args_is_help=True)
@click.option("--prior", "-p", multiple=True, metavar="NAME=P,...", help="Belief beforehand.")
@click.option(
    "--likelihood",
    "-l",
    multiple=True,
    metavar="NAME=P,...",
    help="P(observation | hypothesis). Repeat it to chain observations.",
)
@click.option("--prevalence", type=parse, metavar="P", help="The share with the condition.")
@click.option("--sensitivity", type=parse, metavar="P", help="P(positive | condition).")
@click.option("--specificity", type=parse, metavar="P", help="P(negative | no condition).")
@click.option("--negative", is_flag=True, help="The test's result was negative.")
@click.option(
    "--times",
    type=click.IntRange(1, MAX_TIMES),
    default=1,
    metavar="N",
    help="The same observations were made N times, independently.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(
    prior: tuple[str, ...],
    likelihood: tuple[str, ...],
    negative: bool,
    times: int,
    as_json: bool,
    **test: Fraction | None,
) -> None:
    """Apply Bayes' rule exactly.

    Numbers may be written 0.01, 1% or 1/100.

    \b
    Examples:
      likelier bayes --prevalence 1% --sensitivity 90% --specificity 90%
      likelier bayes --prior fair=1/2,bent=1/2 --likelihood fair=0.5,bent=0.9
    """
    rates = {name: rate for name, rate in test.items() if rate is not None}
    if (rates or negative) and (prior or likelihood):
        raise click.UsageError(
            "Give --prior and --likelihood, or --prevalence, --sensitivity and --specificity."
        )
    needed = (
        test if rates or negative else {"prior": prior or None, "likelihood": likelihood or None}
    )
    if missing := [f"--{name}" for name, value in needed.items() if value is None]:
        raise click.UsageError(f"Missing {' and '.join(missing)}.")

    if rates:
        rows = diagnose(**rates, positive=not negative).rows
        weights = {name: Fraction(row.prior) for name, row in rows.items()}
        observations = [{name: Fraction(row.likelihood) for name, row in rows.items()}]
    else:
        weights, observations = _prior(prior), _observations(likelihood)
    belief = _update(weights, observations, times)
    counts = _counts(**rates) if rates and times == 1 else None

    if as_json:
        click.echo(json.dumps(_report(belief, counts), indent=2))
        return
    click.echo(belief)
    if rates:
        result = "negative" if negative else "positive"
        results = f"a {result} result" if times == 1 else f"{times:,} {result} results"
        answer = percent(belief.rows["condition"].posterior)
        click.echo(f"\nAfter {results}, the probability of the condition is {answer}.")
        if counts:
            click.echo(_natural_frequencies(counts, result))


def _pairs(texts: Sequence[str], option: str) -> Iterator[tuple[str, Fraction]]:
    for text in texts:
        # A comma ends a pair only before the next name, so a number may be written 1,000.
        for pair in re.split(r"[,，、；](?=[^,，、；=]*=)", text.replace("＝", "=").strip(",， ")):
            name, _, number = pair.partition("=")
            if not name.strip() or not number.strip():
                raise LikelierError(f"{option} takes NAME=NUMBER, like ill=1%, not {pair!r}.")
            yield name.strip(), parse(number)


def _prior(texts: Sequence[str]) -> dict[str, Fraction]:
    prior: dict[str, Fraction] = {}
    for name, weight in _pairs(texts, "--prior"):
        if name in prior:
            raise LikelierError(f"--prior names {name!r} twice.")
        prior[name] = weight
    if min(prior.values()) >= 0 and (total := sum(prior.values(), Fraction())) not in (0, 1):
        click.echo(f"Note: the prior sums to {show(total)}, so it was scaled to 1.", err=True)
    return prior


def _observations(texts: Sequence[str]) -> list[dict[str, Fraction]]:
    """Naming a hypothesis again starts the next observation, however the options are split."""
    observations: list[dict[str, Fraction]] = [{}]
    for name, value in _pairs(texts, "--likelihood"):
        if name in observations[-1]:
            observations.append({})
        observations[-1][name] = value
    if any(value > 1 for seen in observations for value in seen.values()):
        click.echo("Note: a likelihood is above 1, so the evidence is no probability.", err=True)
    return observations


def _update(
    prior: dict[str, Fraction], observations: list[dict[str, Fraction]], times: int
) -> Posterior[str]:
    bits = sum(
        max(max(value.as_integer_ratio()).bit_length() for value in seen.values())
        for seen in observations
    )
    # A prior in decimals makes the whole calculation decimal.
    start = prior if bits * times <= EXACT_BITS else {h: widen(p) for h, p in prior.items()}
    once = posterior(start, observations).rows
    with localcontext(WIDE):
        return posterior(start, {name: row.likelihood**times for name, row in once.items()})


def _counts(prevalence: Fraction, sensitivity: Fraction, specificity: Fraction) -> dict[str, Any]:
    """Expected counts among 1,000 people, or more if it takes more to show one case."""
    population = 1000
    while 0 < population * prevalence < 1:
        population *= 10
    ill, well = population * prevalence, population * (1 - prevalence)
    return {
        "population": population,
        "true_positive": ill * sensitivity,
        "false_negative": ill * (1 - sensitivity),
        "false_positive": well * (1 - specificity),
        "true_negative": well * specificity,
    }


def _natural_frequencies(counts: dict[str, Any], result: str) -> str:
    ill = counts["true_positive"] + counts["false_negative"]
    hits, others = (
        (counts["true_positive"], counts["false_positive"])
        if result == "positive"
        else (counts["false_negative"], counts["true_negative"])
    )
    everyone = counts["population"]
    return (
        f"Out of {_people(everyone)} people, {_people(ill)} have the condition, "
        f"and {_people(hits)} of them test {result}.\n"
        f"Of the other {_people(everyone - ill)}, {_people(others)} also test {result}.\n"
        f"So {_people(hits)} of the {_people(hits + others)} who test {result} have the condition."
    )


def _people(count: Fraction) -> str:
    """An expected count: three digits, or all that stand before the point."""
    return show(count, max(3, widen(count).adjusted() + 1))


def _report(belief: Posterior[str], counts: dict[str, Any] | None) -> dict[str, Any]:
    def columns(convert: Any) -> dict[str, Any]:
        table = {
            column: {name: convert(getattr(row, column)) for name, row in belief.rows.items()}
            for column in ("prior", "likelihood", "joint", "posterior")
        }
        return {**table, "evidence": convert(belief.marginal)}

    report = columns(for_json) | {"log_evidence": belief.log_evidence}
    report["fractions"] = columns(ratio) if isinstance(belief.marginal, Fraction) else None
    if counts:
        report["counts"] = {name: for_json(count) for name, count in counts.items()}
    return report
