"""`likelier birthday`: the risk of a collision, or the group or space for a given risk."""

import json
import math
import re
import warnings
from fractions import Fraction
from typing import Any

import click

from likelier.errors import LikelierError
from likelier.io.plots import plot_format
from likelier.probability import birthday
from likelier.probability.notation import WIDE, for_json, parse, percent, show, show_size, whole

YEAR = 31_557_600  # seconds in 365.25 days
SECONDS = {"year": YEAR, "day": 86_400, "hour": 3600, "minute": 60, "second": 1}
UNITS: dict[str, int | Fraction] = {
    **SECONDS,
    **{"y": YEAR, "yr": YEAR, "month": YEAR // 12, "week": 604_800, "d": 86_400, "h": 3600},
    **{"hr": 3600, "min": 60, "sec": 1, "s": 1, "ms": Fraction(1, 1000)},
}
MAX_ALPHABET = 1_000_000  # a larger number is more likely the digits 0123456789 typed out
TRIALS = 10_000


def _rate(text: str) -> Fraction:
    """Items a second, from 1000, 1000/s or 5e6/day."""
    match = re.fullmatch(r"(.*?)(?:/|\bper\b)\s*([a-z]+)", text.strip().lower())
    number, unit = match.groups() if match else (text, "s")
    seconds = UNITS.get(unit) or UNITS.get(unit.removesuffix("s"))
    if not seconds:
        raise LikelierError(f"{unit!r} is no unit of time. Use s, min, hour, day, week or year.")
    if (items := parse(number)) <= 0:
        raise LikelierError("The rate must be above 0.")
    return items / seconds


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            if error.option_name[1:].isdigit():
                raise click.UsageError("The group size cannot be negative.", ctx) from error
            raise


@click.command("birthday", cls=_Command, no_args_is_help=True)
@click.argument("n", type=parse, required=False)
@click.option("--probability", "--risk", "-p", "risk", type=parse, metavar="P", help="The risk.")
@click.option("--days", type=parse, metavar="D", help="The space is D values.  [default: 365]")
@click.option("--bits", type=parse, metavar="B", help="The space is 2^B values.")
@click.option("--alphabet", type=parse, metavar="A", help="The space is IDs of A symbols...")
@click.option("--length", type=parse, metavar="L", help="...and L places.")
@click.option("-k", "--k", type=int, default=2, metavar="K", help="A match is K items, not 2.")
@click.option("--rate", type=_rate, metavar="R/UNIT", help="Add a time, at 1000/s or 5e6/day.")
@click.option("--simulate", is_flag=True, help="Check the answer with random trials.")
@click.option("--trials", type=parse, metavar="T", help=f"Simulate T trials.  [default: {TRIALS}]")
@click.option("--seed", type=click.IntRange(0), metavar="S", help="Make the trials repeatable.")
@click.option(
    "--plot", metavar="FILE", type=click.Path(), help="Draw the curve to a .png, .svg or .pdf file."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(
    n: Fraction | None,
    risk: Fraction | None,
    k: int,
    rate: Fraction | None,
    simulate: bool,
    trials: Fraction | None,
    seed: int | None,
    plot: str | None,
    as_json: bool,
    **space: Fraction | None,
) -> None:
    """Find the risk that N items collide.

    With -p and no N, find the group that reaches that risk (50% by default). With both, find the
    smallest space that keeps to it. Numbers may be written 1e9, 2^64, 1% or 1/100.

    \b
    Examples:
      likelier birthday 23
      likelier birthday 1e9 --bits 122
      likelier birthday -p 1% --alphabet 62 --length 10 --rate 1000/s
      likelier birthday 1e9 -p 1e-9 --alphabet 62
    """
    if plot is not None:
        plot_format(plot)
    repeats = TRIALS if trials is None else whole(trials, "--trials", 1)

    if n is not None and risk is not None:
        report, lines = _find_space(n, risk, k, **space)
    else:
        report, lines = _find_group(n, risk, k, _days(**space))
    size, days = report["n"], report["days"]
    pairs = Fraction(size * (size - 1), 2 * days)
    report["expected_pairs"] = for_json(pairs)
    lines.append(f"Expected colliding pairs: {show(pairs)}")
    if rate is not None:
        report["seconds"] = for_json(size / rate)
        lines.append(f"Time to make that many: {_duration(size / rate)}")
    if simulate or (plot is None and (trials, seed) != (None, None)):
        with warnings.catch_warnings(action="ignore", category=birthday.ApproximationWarning):
            run = birthday.simulate(size, days, k, trials=repeats, seed=seed)
        report["simulation"] = run._asdict()
        del report["simulation"]["exact"]
        lines.append(
            f"Simulated: {show(run.estimate)}, 95% interval {show(run.low, 4)} to "
            f"{show(run.high, 4)} ({run.trials:,} trials, seed {run.seed})"
        )
    if not report["exact"]:
        lines.append("This is an approximation, right to six digits: counting would be slow.")
    if plot is not None:
        from likelier.probability import curve

        curve.plot(plot, size, days, k, repeats, seed)
    click.echo(json.dumps(report, indent=2) if as_json else "\n".join(lines))


def _days(
    days: Fraction | None, bits: Fraction | None, alphabet: Fraction | None, length: Fraction | None
) -> int:
    if (alphabet is None) != (length is None):
        raise click.UsageError("--alphabet and --length go together.")
    if sum(option is not None for option in (days, bits, alphabet)) > 1:
        raise click.UsageError(
            "Give the space one way: --days, --bits or --alphabet with --length."
        )
    if bits is not None:
        base, power = 2, whole(bits, "--bits", 0)
    elif alphabet is not None:
        base, power = _symbols(alphabet), whole(length, "--length", 1)
    else:
        return 365 if days is None else whole(days, "--days", 1)
    # Any larger power is refused as past the limit too, so it need not be computed.
    return int(base ** min(power, birthday.MAX_BITS + 1))


def _symbols(alphabet: Fraction) -> int:
    if alphabet > MAX_ALPHABET:
        raise LikelierError(f"--alphabet is the number of symbols, at most {MAX_ALPHABET:,}.")
    return whole(alphabet, "--alphabet, the number of symbols,", 2)


def _find_group(
    n: Fraction | None, risk: Fraction | None, k: int, days: int
) -> tuple[dict[str, Any], list[str]]:
    if n is not None:
        return _describe(whole(n, "The group size", 0), days, k, exact=True)
    risk = Fraction(1, 2) if risk is None else risk
    size, exact = birthday.solve_group_size(risk, days, k)
    report, lines = _describe(size, days, k, exact)
    heading = f"Smallest group for a risk of {_risk(risk)}: {_count(size, exact)}"
    return report | {"risk": for_json(risk)}, [heading, *lines]


def _find_space(
    n: Fraction, risk: Fraction, k: int, alphabet: Fraction | None, **fixed: Fraction | None
) -> tuple[dict[str, Any], list[str]]:
    if given := [name for name, value in fixed.items() if value is not None]:
        raise click.UsageError(
            f"N and -p together find the space. Drop one of them or --{given[0]}."
        )
    days, exact = birthday.solve_space_size(n, risk, k)
    report, lines = _describe(int(n), days, k, exact)
    report |= {"risk": for_json(risk), "bits": (days - 1).bit_length()}
    headings = [
        f"Smallest space for a risk of {_risk(risk)}: {_count(days, exact)}",
        f"Bits needed: {report['bits']}",
    ]
    if alphabet is not None:
        symbols = _symbols(alphabet)
        length = max(math.floor(math.log(days, symbols)) - 1, 1)
        while symbols**length < days:
            length += 1
        report |= {"alphabet": symbols, "length": length}
        headings.append(f"Length needed with {symbols:,} symbols: {length}")
    return report, headings + lines


def _describe(n: int, days: int, k: int, exact: bool) -> tuple[dict[str, Any], list[str]]:
    answer = birthday.solve_probability(n, days, k)
    p, exact = answer.probability, exact and answer.exact
    if p == 1 and n <= days * (k - 1):
        gloss = "all but certain"
    elif 0 < p < 0.001:
        gloss = f"1 in {show(WIDE.divide(1, p), 3)}"
    else:
        gloss = percent(p)
    value = for_json(p)
    digits = str(value).removesuffix(".0") if answer.exact else f"about {show(p, 6)}"
    line = (
        f"Probability that at least {k} of {show_size(n)} share one of {show_size(days)} values: "
        f"{digits} ({gloss})"
    )
    return {"n": n, "days": days, "k": k, "probability": value, "exact": exact}, [line]


def _risk(risk: Fraction) -> str:
    return show(risk) if 0 < risk < 0.0001 else f"{show(100 * risk, WIDE.prec)}%"


def _count(size: int, exact: bool) -> str:
    return f"{size:,}" if exact else f"about {show_size(size)}"


def _duration(seconds: Fraction) -> str:
    unit = next((name for name, span in SECONDS.items() if seconds >= span), "second")
    amount = show(seconds / SECONDS[unit], 3)
    return f"{amount} {unit}{'' if amount == '1' else 's'}"
