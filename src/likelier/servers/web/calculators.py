"""The numbers behind the page's two calculators."""

from likelier.probability import birthday
from likelier.probability.bayes import diagnose
from likelier.servers.web.calls import Json, Parameters

MOST_DAYS, MOST_TRIALS, LARGEST_GROUP = 100_000, 2000, 2000
POINTS, SIMULATED_POINTS = 80, 12
NEARLY_CERTAIN = 0.999  # where the curve ends


def bayes(sent: Parameters) -> Json:
    """The table of Bayes' rule after one result of a test."""
    rates = (sent.number(name, 0, 1) for name in ("prevalence", "sensitivity", "specificity"))
    found = diagnose(*rates, positive=sent.text("result", "positive") != "negative")
    return {
        name: {column: float(value) for column, value in row._asdict().items()}
        for name, row in found.rows.items()
    }


def birthdays(sent: Parameters) -> Json:
    """The chance that two of n share a day, the whole curve, and simulations along it."""
    n, days = sent.whole("n", 1, LARGEST_GROUP), sent.whole("days", 1, MOST_DAYS, 365)
    trials, seed = sent.whole("trials", 1, MOST_TRIALS, 500), sent.whole("seed", 0, 2**32, 0)
    last = max(birthday.group_size(NEARLY_CERTAIN, days), n)

    def sizes(count: int) -> list[int]:
        return sorted({max(last * i // count, 1) for i in range(count + 1)})

    def simulated(size: int) -> Json:
        run = birthday.simulate(size, days, trials=trials, seed=seed + size)
        return {"n": size} | run._asdict()

    return {
        "curve": [(size, birthday.probability(size, days)) for size in sizes(POINTS)],
        "points": [simulated(size) for size in sizes(SIMULATED_POINTS)[1:]],
        "group": simulated(n),
    }
