"""Unifying a column's values, with the spelling model's word of which names are real."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from math import inf
from numbers import Real
from typing import TYPE_CHECKING, Any

from likelier.errors import LikelierError
from likelier.spelling import Corrector
from likelier.spelling.batches import as_list, is_text
from likelier.spelling.decision import checked_confidence
from likelier.spelling.lattice import Trait

if TYPE_CHECKING:  # it imports NumPy, which the command line's help must not wait for
    from likelier.choices.unify import Merge
    from likelier.choices.unify.evidence import Word

CONFIDENCE = 0.9
LISTED_COST = 45.0  # a model gives a listed typo a higher one
_NUMBERS: Any = int, Real  # an int is far quicker to test for
NAMED = 128  # of 255 uses with a capital


def unify(
    values: Iterable[Any] | Mapping[str, float],
    *,
    choices: Iterable[str] | None = None,
    confidence: float = CONFIDENCE,
    corrector: Corrector | None = None,
) -> dict[str, str]:
    """Map each slip among a column's values, or a mapping of their counts, to the value meant.

    Case, spacing, punctuation and accents are slips too. Values that differ in a number are never
    merged, nor are names that the `corrector` knows. `choices` are the right values, if known.

    >>> unify({"Chicago": 500, "Chicgao": 2, "chicago ": 9, "Australia": 900, "Austria": 1})
    {'chicago ': 'Chicago', 'Chicgao': 'Chicago'}
    """
    checked_confidence(confidence)
    right = (
        ()
        if choices is None
        else _counts(list(choices) if isinstance(choices, Mapping) else choices)
    )
    found = proposals(_counts(values), right, corrector)
    return {slip: merge.value for slip, merge in found.items() if merge.probability >= confidence}


def proposals(
    counts: Mapping[str, float], choices: Iterable[str], corrector: Corrector | None
) -> dict[str, "Merge"]:
    """The likely merges: those into the commonest value first, and then the commonest slip."""
    from likelier.choices.unify import merges

    lexicon = partial(describe, corrector or Corrector.load())
    found = merges(counts, set(choices), lexicon)

    def order(slip: str) -> tuple[object, ...]:
        value = found[slip].value
        return -counts.get(value, 0), value, -counts[slip], slip

    return {slip: found[slip] for slip in sorted(found, key=order)}


def describe(corrector: Corrector, word: str) -> "Word":
    """What a corrector knows of a word in lower case."""
    from likelier.choices.unify.evidence import COMMON, RAREST, Word

    model, is_known = corrector._model, word in corrector
    number = model.lexicon.number(word) if model else -1
    if is_known and not (model and 0 <= number < model.lexicon.known):
        return Word(0, True, True, True)  # the user's own word, or a dictionary's
    if not model or number < 0:
        return Word()
    cost, traits, capitals = (model.arrays[key][number] for key in ("priors", "traits", "capitals"))
    is_typo = bool(traits & Trait.LISTED) or cost > LISTED_COST
    is_attested = bool(traits & (Trait.NAME | Trait.TERM)) and not is_typo
    is_known = is_known or (is_attested and cost < COMMON)
    return Word(min(cost, RAREST), is_known, is_attested, capitals >= NAMED, is_typo)


def _counts(values: Any) -> dict[str, float]:
    """How often each string comes. Missing values do not count."""
    # pandas' `value_counts` gives a series of integers.
    has_counts = hasattr(values, "items") and (
        not hasattr(values, "iloc") or getattr(values.dtypes, "kind", "") == "i"
    )
    counts = values if has_counts else Counter(as_list(values))
    found: dict[str, float] = {}
    for index, (value, count) in enumerate(counts.items()):
        if type(value) is not str and not is_text(value, index):
            continue
        if not (isinstance(count, _NUMBERS) and 0 <= count < inf):
            raise LikelierError(f"The count of {value!r} must be 0 or more, not {count!r}.")
        if count:
            found[str.__str__(value)] = count
    # Shares or weights are scaled so that the rarest value comes once.
    least = min([1, *found.values()])
    return found if least == 1 else {value: count / least for value, count in found.items()}
