"""Times the neural correctors beside the same network with every word or character hidden in turn.

python benchmarks/neural.py DATA
"""

import argparse
import random
import re
import time
from collections.abc import Callable
from pathlib import Path

from measures import read_sets

from likelier import Corrector
from likelier.spelling.engines.neural import hub
from likelier.spelling.engines.neural.hub import CHINESE, ENGLISH
from likelier.spelling.engines.neural.rows import Question, slots

SAMPLE = 150  # sentences


def hide_each(name: str, unit: str, lines: list[str]) -> None:
    """One pass over its sentence for each, in full batches, with no candidates to look up."""
    network, questions = hub.network(name), []
    for line in lines:
        spans = [(*match.span(), match[0]) for match in re.finditer(unit, line)]
        for row, start, end, _ in slots(network.spell, line, spans):
            hidden = (*row[:start], network.mask, *row[end:])
            questions.append(Question(hidden, [(start, row[start:end] or [network.mask])]))
    network.ask(questions)


def rate(job: Callable[[list[str]], object], unit: str, lines: list[str]) -> float:
    start = time.process_time()
    job(lines)
    return sum(len(re.findall(unit, line)) for line in lines) / (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with sentences/ and chinese/")
    data = parser.parse_args().data
    sets = read_sets(data / "sentences") | read_sets(data / "chinese")
    english = Corrector.load().with_neural(), ENGLISH, r"[A-Za-z]+(?:'[a-z]+)?"
    chinese = Corrector.load("zh"), CHINESE, "[一-鿿]"
    print("| A CPU second | Likelier | Hiding each | Ratio |\n| --- | --: | --: | --: |")
    for title, (corrector, name, unit) in {
        "ewt": english,
        "jfleg": english,
        "law": chinese,
    }.items():
        lines = [typed for typed, _ in sets[title]]
        random.Random(0).shuffle(lines)
        corrector.fix_many(lines[-20:])  # loads the model and the tables
        ours = rate(corrector.fix_many, unit, lines[:SAMPLE])
        each = rate(lambda some: hide_each(name, unit, some), unit, lines[:SAMPLE])  # noqa: B023
        print(f"| {title} | {ours:.0f} | {each:.1f} | {ours / each:.1f}× |")


if __name__ == "__main__":
    main()
