"""Labels that are spelt differently and mean the same class."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from likelier.classify.columns.category_matching import TRUTHS, truths
from likelier.tables.read.batches import category

SHOWN = 10


def label_aliases(labels: Iterable[str], classes: Sequence[str] = ()) -> dict[str, str]:
    """The labels that, read as categories, are one of `classes` or an earlier label."""
    known = set(classes)
    if not (labels := [label for label in labels if label not in known]):
        return {}
    names = [*classes, *labels]
    yes_or_no = truths(names)
    keys = {
        # Two letters may be a code, in which case matters, but these are a word.
        name: TRUTHS[name.lower()] if yes_or_no or name.lower() == "no" else category(name)
        for name in names
    }
    first = {keys[name]: name for name in reversed(names)}
    return {label: first[keys[label]] for label in labels if first[keys[label]] != label}


def alias_lines(aliases: Mapping[str, str]) -> Iterator[str]:
    """A sentence that says how labels were read, if any were changed."""
    if aliases:
        pairs = [f"{label[:40]!r} as {name[:40]!r}" for label, name in sorted(aliases.items())]
        more = f", and {len(pairs) - SHOWN:,} more" * (len(pairs) > SHOWN)
        yield f"Read labels as categories are read: {', '.join(pairs[:SHOWN])}{more}."
