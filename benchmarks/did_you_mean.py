"""Print the figures of docs/did-you-mean.md: `did_you_mean` beside `difflib.get_close_matches`.

Needs git, codespell and the test extra. The costs were tuned on other vocabularies, with another
seed and with the other half of codespell's list.

The rules for separators and for one-letter queries came from errors on these vocabularies, with
other seeds.

Each vocabulary has 300 seeded cases of each kind, where it has that many. Only the first kind comes
from people's typing.

- Real misspelling: one word of a name is replaced by a misspelling from codespell's dictionary.
- Random edits: a letter is dropped, added, replaced or swapped, uniformly. Two edits go only into
  names of six characters or more.
- Prefix: three or more characters that begin one name only.
- Case or separators: upper case, camel case, or - and _ exchanged.
- Unrelated words share no whole word with any name. Any answer to one counts as false.
"""

import difflib
import random
import re
import string
import subprocess
import sys
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from importlib.resources import files

from likelier import did_you_mean

CASES = 300  # of each kind, for each vocabulary
Matcher = Callable[[str, list[str]], list[str]]
MATCHERS: dict[str, Matcher] = {
    "Likelier": lambda word, names: did_you_mean(word, names, n=3),
    "difflib": difflib.get_close_matches,
    "difflib, cutoff 0.8": lambda word, names: difflib.get_close_matches(word, names, cutoff=0.8),
}


def vocabularies() -> dict[str, list[str]]:
    import polars
    from sklearn import datasets

    def output(*command: str) -> str:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    tables = (datasets.load_breast_cancer(), datasets.load_wine())
    flags = re.findall(r"(?<!\S)--[a-z][a-z-]*[a-z]", output(sys.executable, "-m", "pytest", "-h"))
    return {
        "git commands": output("git", "--list-cmds=main").split(),
        "pytest flags": sorted(set(flags)),
        "column names": [name.replace(" ", "_") for t in tables for name in t.feature_names],
        "Polars methods": [name for name in dir(polars.DataFrame) if not name.startswith("_")],
    }


def misspellings(half: int) -> dict[str, list[str]]:
    """Half of codespell's list of real misspellings, by intended word."""
    found = defaultdict(list)
    text = (files("codespell_lib") / "data/dictionary.txt").read_text(encoding="utf-8")
    for typo, word in re.findall(r"^([a-z]+)->([a-z]+)$", text, re.MULTILINE):
        if zlib.crc32(typo.encode()) % 2 == half:
            found[word].append(typo)
    return found


def edit(name: str, rng: random.Random) -> str:
    """Drop, add, replace or swap at a random place, with any letter: no keyboard is assumed."""
    i = rng.randrange(len(name) - len(name.lstrip("-")), len(name))
    head, tail, letter = name[:i], name[i:], rng.choice(string.ascii_lowercase)
    swapped = tail[1:2] + tail[0] + tail[2:]
    return head + rng.choice([tail[1:], letter + tail, letter + tail[1:], swapped])


def prefix(name: str, names: list[str], rng: random.Random) -> str:
    """Three letters or more that begin this name and no other, if there are any."""
    cuts = [name[:end] for end in range(len(name)) if len(name[:end].strip("-")) >= 3]
    return rng.choice([c for c in cuts if sum(n.startswith(c) for n in names) == 1] or [name])


def restyle(name: str, rng: random.Random) -> str:
    camel = re.sub(r"(?<=\w)[-_](\w)", lambda match: match[1].upper(), name)
    return rng.choice([name.upper(), camel, name.translate(str.maketrans("-_", "_-"))])


def cases(
    names: list[str], others: list[str], typos: dict[str, list[str]], rng: random.Random
) -> Iterator[tuple[str, str, str | None]]:
    """The kind of case, what was typed, and what was meant, if anything."""

    def misspell(name: str) -> str:
        words = [word for word in re.findall("[a-z]+", name) if word in typos] or [""]
        word = rng.choice(words)
        return name.replace(word, rng.choice(typos[word]), 1) if word else name

    makers: dict[str, Callable[[str], str]] = {
        "Real misspelling": misspell,
        "One random edit": lambda name: edit(name, rng),
        "Two random edits": lambda name: edit(edit(name, rng), rng) if len(name) > 5 else name,
        "Prefix": lambda name: prefix(name, names, rng),
        "Case or separators": lambda name: restyle(name, rng),
    }
    for kind, make in makers.items():
        made = ((make(name), name) for name in rng.choices(names, k=20 * CASES))
        for typed, name in [case for case in made if case[0] not in names][:CASES]:
            yield kind, typed, name

    # An unrelated word has no whole word in common with any name.
    used = set(re.findall("[a-z]+", " ".join(names)))
    dashes = "--" if names[0].startswith("--") else ""
    for kind, pool in (("English word", sorted(typos)), ("Name from another list", others)):
        unrelated = [word for word in pool if used.isdisjoint(re.findall("[a-z]+", word))]
        for word in rng.sample(unrelated, min(CASES, len(unrelated))):
            yield kind, dashes + word.lstrip("-"), None


def report(lists: dict[str, list[str]], typos: dict[str, list[str]], seed: int) -> None:
    right: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    false: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    seconds = dict.fromkeys(MATCHERS, 0.0)
    kinds: set[str] = set()
    rng = random.Random(seed)
    for title, names in lists.items():
        others = sorted({name for key in lists if key != title for name in lists[key]})
        for kind, typed, meant in cases(names, others, typos, rng):
            kinds.add(kind)
            for matcher, match in MATCHERS.items():
                start = time.process_time()
                found = match(typed, names)
                seconds[matcher] += time.process_time() - start
                for row in (kind, f"{title} ({len(names)})", "All"):
                    if meant:
                        right[row][matcher].append(found[:1] == [meant])
                    else:
                        false[row][matcher].append(bool(found))

    for heading, table in (("First answer is right", right), ("False suggestion", false)):
        print(
            f"| {heading} | Cases | {' | '.join(MATCHERS)} |\n|---|{'--:|' * (len(MATCHERS) + 1)}"
        )
        for row in sorted(table, key=lambda row: (row == "All", row not in kinds)):
            shares = " | ".join(f"{sum(hits) / len(hits):.1%}" for hits in table[row].values())
            print(f"| {row} | {len(table[row]['difflib']):,} | {shares} |")
        print()
    print(f"CPU time: {seconds['Likelier'] / seconds['difflib']:.2f} times difflib's.")


if __name__ == "__main__":
    report(vocabularies(), misspellings(half=1), seed=1)
