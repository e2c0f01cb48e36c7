"""A spelling model's settings and arrays, checked before the kernel reads them."""

from array import array
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Self
from weakref import WeakValueDictionary

from likelier.errors import ModelError
from likelier.io import storage
from likelier.io.files import StrPath
from likelier.spelling.dictionary import ARRAYS, Dictionary
from likelier.spelling.kernel.channel import Channel
from likelier.spelling.kernel.finder import Finder
from likelier.spelling.kernel.index import Index, Keys, file_words
from likelier.spelling.kernel.lexicon import LONGEST_WORD, Alphabet, Lexicon, spell_out
from likelier.spelling.kernel.network import Network
from likelier.spelling.kernel.ngrams import CLASSES, Ngrams
from likelier.spelling.kernel.novelty import Novelty
from likelier.spelling.kernel.search import Search
from likelier.spelling.language import COMMONEST, ENGLISH, Language, capitals_of, taboo
from likelier.spelling.model.weight_files import FROZEN, overlaid, read_sets
from likelier.spelling.model.weights import ENGLISH_WEIGHTS, Weights

KIND = "spelling"
BUNDLED = Path(__file__).parent.with_name("en.likelier")
NETWORK = BUNDLED.with_name("context.likelier")
MAX_KNOWN = 2**21 - 1  # three words' numbers fit in 64 bits
MAX_WORDS = 2**24 - 1  # a word's number shares 32 bits with a byte
MAX_LETTERS = 2**16 - 2
MAX_CLASSES = 40  # the table of edits grows with the fourth power
PERSONAL_PRIOR = 11.0  # about as common as "umbrella": someone took the trouble to list it


class Model:
    """The tables of one language. docs/model-format.md describes each array."""

    # A model that can be had again pickles as the way to get it: a function and its arguments.
    origin: tuple[Any, ...] | None = None
    rescorer: Any = None  # which the first corrector to judge by it makes

    def __init__(
        self, settings: Mapping[str, Any], arrays: Mapping[str, Any], name: str = "The model"
    ) -> None:
        self.settings = dict(settings)
        self.arrays = _views(arrays)
        try:
            self.language = Language.from_json(settings["language"])
            self.weights = Weights.from_json(settings["weights"])
            fault = _fault(self.settings, self.arrays)
        except (KeyError, TypeError, ValueError, ZeroDivisionError) as error:
            fault = f"a part is missing or of the wrong type ({error})"
        if fault:
            raise ModelError(f"{name} is damaged: {fault}. Copy or train it again.")
        classes = settings["classes"]
        self.words: frozenset[str] = frozenset(settings["words"])
        self.alphabet = Alphabet(settings["letters"], settings["native"], classes, self.language)
        self.lexicon = Lexicon(self.alphabet, self.arrays, settings["known"])
        self.keys = Keys(self.arrays["letter_sounds"], classes)
        self.channel = Channel(self.arrays, classes)
        self.dictionary = Dictionary(self.arrays) if ARRAYS[0] in self.arrays else None
        self._searches: dict[str, Search] = {}

    @classmethod
    def load(cls, path: StrPath) -> Self:
        return cls(*_migrated(storage.load(path, KIND)), name=str(path))

    @classmethod
    def mapped(cls, path: Path) -> Self:
        """A model that nobody writes to, which is read only as far as it is used."""
        return cls(*_migrated(storage.mapped(path, KIND)), name=str(path))

    def save(self, path: StrPath, words: Iterable[str] = ()) -> None:
        """Write the model, with these personal words besides its own."""
        settings = self.settings | {"words": sorted(self.words.union(words))}
        storage.save(path, KIND, settings, self.arrays)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.origin or (_from_bytes, (storage.dumps(KIND, self.settings, self.arrays),))

    def search(
        self, rule: str, words: Collection[str] = (), weights: Weights | None = None
    ) -> Search:
        """A search over the model's words and some personal ones, given in lower case."""
        if words or weights:
            return self._new_search(rule, words, weights or self.weights)
        if rule not in self._searches:
            self._searches[rule] = self._new_search(rule, (), self.weights)
        return self._searches[rule]

    def _new_search(self, rule: str, words: Iterable[str], weights: Weights) -> Search:
        scalars = weights.flat()
        finder = Finder(
            Index(self.lexicon, self.arrays),
            self._personal_index(words),
            self.keys,
            self.channel,
            Ngrams(self.lexicon, self.arrays, scalars),
            Novelty(self.lexicon, self.arrays, self.settings["novel_share"], scalars),
            rule,
            self.dictionary is not None,
        )
        return Search(finder, self.taboo())

    def taboo(self) -> list[str]:
        """The words that are never suggested."""
        commonest = [self.lexicon.text(i) for i in range(min(COMMONEST, self.lexicon.known))]
        return [*taboo(commonest, self.language.code), *self.language.withheld]

    def _personal_index(self, words: Iterable[str]) -> Index:
        # A word with a letter outside the alphabet is never changed, and cannot be suggested.
        letters = set(self.alphabet.letters)
        spelled = ["", *sorted(w for w in words if len(w) <= LONGEST_WORD and set(w) <= letters)]
        arrays = spell_out(self.alphabet, spelled) | {
            "priors": array("f", [PERSONAL_PRIOR]) * len(spelled),
            "capitals": array("B", [128]) * len(spelled),
            "traits": array("B", [0]) * len(spelled),
            "informality": array("b", [0]) * len(spelled),
            "unit_starts": array("I", [0]) * (len(spelled) + 1),
            "units": array("H"),
        }
        lexicon = Lexicon(self.alphabet, _views(arrays), len(spelled))
        return Index(lexicon, _views(file_words(lexicon, self.keys, self.arrays["unit_sounds"])))


@cache
def bundled() -> Model:
    """The English model, mapped once in a process. Its weights are those of weights.txt."""
    settings, arrays, _ = storage.mapped(BUNDLED, KIND)
    model = Model(settings | {"weights": ENGLISH_WEIGHTS.as_json()}, arrays, str(BUNDLED))
    model.origin = bundled, ()
    return model


@cache
def network() -> Network:
    """The context network of English, mapped once in a process."""
    settings, arrays, _ = storage.mapped(NETWORK, "network")
    return Network(settings, arrays)


_unpickled: WeakValueDictionary[bytes, Model] = WeakValueDictionary()


def _from_bytes(data: bytes) -> Model:
    """A worker gets a corrector for each table, and they share one copy of their model."""
    from hashlib import sha256

    if (model := _unpickled.get(digest := sha256(data).digest())) is None:
        model = _unpickled[digest] = Model(*_migrated(storage.loads(data, KIND)))
    return model


def _migrated(stored: storage.Stored) -> tuple[dict[str, Any], dict[str, memoryview]]:
    """The settings and arrays of any format, as the newest has them."""
    settings, arrays, version = stored
    weight_set = "dictionary" if ARRAYS[0] in arrays else "english"
    if version == 1:
        # It was read by English's rules. Only the bundled model and its heirs had sounds.
        language = ENGLISH
        if not arrays.get("unit_sounds"):
            dotted = capitals_of(str(settings.get("letters")))[:1]  # its I was stored as i
            language = ENGLISH._replace(code="", capitals=dotted)
            weight_set = "scratch"
        settings |= {"language": language._asdict(), "weights": {}}
        # It knew of no terms, dialects or styles.
        size, known = (len(arrays.get(name, b"")) for name in ("priors", "outlines"))
        blanks = {"traits": ("B", size), "informality": ("b", known), "twins": ("I", known)}
        arrays |= {name: memoryview(array(code, [0]) * n) for name, (code, n) in blanks.items()}
    with suppress(AttributeError, KeyError, TypeError):  # Model reports such damage
        settings["weights"] = overlaid(read_sets(FROZEN)[weight_set], settings["weights"])
    return settings, arrays


def _views(arrays: Mapping[str, Any]) -> dict[str, memoryview]:
    views = {key: memoryview(values) for key, values in arrays.items()}
    # On Windows, NumPy calls its uint32 an unsigned long.
    longs = (key for key, view in views.items() if (view.format, view.itemsize) == ("L", 4))
    return views | {key: views[key].cast("B").cast("I") for key in longs}


def _fault(settings: dict[str, Any], arrays: dict[str, memoryview]) -> str | None:
    """What would let the kernel read out of bounds, if anything."""
    k, known, letters = settings["classes"], settings["known"], settings["letters"]
    size, units, pairs = (len(arrays[key]) for key in ("priors", "unit_sounds", "bigrams"))
    if not (
        type(k) is type(known) is type(settings["native"]) is int
        and isinstance(letters, str)
        and "\0" not in letters
        and 0 <= settings["native"] <= len(letters) <= MAX_LETTERS
        and all(type(word) is str and word for word in settings["words"])
        and 2 <= k <= MAX_CLASSES
        and 1 <= known <= min(size, MAX_KNOWN)
        and size <= MAX_WORDS
        and 0 < settings["novel_share"] <= 1
    ):
        return "its settings are out of range"
    graphemes = max(len(arrays["extensions"]) // k, 1)
    sounded = units > 0
    shapes: dict[str, tuple[str, int | None]] = {
        "letters": ("H", None),
        "letter_starts": ("I", size + 1),
        "slots": ("I", 2 * size),
        "priors": ("f", size),
        "capitals": ("B", size),
        "traits": ("B", size),
        "informality": ("b", known),
        "twins": ("I", known),
        "heads": ("B", size),
        "tails": ("B", size),
        "foreign": ("B", size),
        "quadgrams": ("B", k**4),
        "edits": ("B", k**3 * (2 * k + 2)),
        "units": ("H", None),
        "unit_starts": ("I", known + 1),
        "unit_sounds": ("B", units),
        "letter_sounds": ("B", sounded * k * k),
        "strays": ("B", sounded * k * k),
        "extensions": ("H", sounded * graphemes * k),
        "emissions": ("B", units * graphemes),
        "bucket_starts": ("I", max(len(arrays["bucket_starts"]), 2)),
        "entries": ("I", None),
        "outlines": ("I", known),
        "best_priors": ("f", LONGEST_WORD + 1),
        "bigram_starts": ("I", known + 1),
        "bigrams": ("I", pairs),
        "word_backoffs": ("B", known),
        "bigram_backoffs": ("B", pairs),
        "trigram_starts": ("I", pairs + 1),
        "trigrams": ("I", None),
        "leading_classes": ("B", known),
        "following_classes": ("B", known),
        "class_lifts": ("B", CLASSES**2),
        "rival_starts": ("I", size + 1),
        "rivals": ("I", None),
    }
    if arrays.keys() & ARRAYS:
        shapes |= dict.fromkeys(ARRAYS, ("B", None))
    for key, (code, length) in shapes.items():
        view = arrays[key]
        if view.format != code or view.ndim != 1 or length not in (None, len(view)):
            return f"its array {key!r} has the wrong type or length"
    return None
