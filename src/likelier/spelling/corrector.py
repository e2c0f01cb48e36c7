"""The public face of a spelling model."""

import os
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial, reduce
from itertools import chain
from typing import TYPE_CHECKING, Any, Self, overload
from unicodedata import normalize

from likelier.errors import LikelierError
from likelier.io.files import StrPath
from likelier.io.model_names import ModelName, resolve_models
from likelier.prose import spans, streams
from likelier.runtime.cluster import is_dask_collection
from likelier.runtime.partitions import Partitioned, map_collection
from likelier.spelling.batches import (
    LONGEST_IN_BATCH,
    as_list,
    decode_distinct,
    in_blocks,
    map_strings,
    masked_batches,
    ordered_map,
    split_mask,
)
from likelier.spelling.decision import BEST_GUESS, CONFIDENCE, checked_confidence, decide
from likelier.spelling.engines import MAX_SUGGESTIONS, Engine, decode_pieces, joined
from likelier.spelling.engines.ngram import NgramEngine
from likelier.spelling.evidence import Evidence, count_uses
from likelier.spelling.explanation import Explanation, explanations
from likelier.spelling.language import CHINESE, Language, parts
from likelier.spelling.lattice import Census, Lattice, Place
from likelier.spelling.model import Model
from likelier.spelling.registry import by_language, open_model
from likelier.spelling.rescoring.rescorer import Rescorer
from likelier.spelling.rescoring.usage import Usage
from likelier.spelling.results import Finding, Hypothesis, Suggestion, corrected
from likelier.spelling.vocabulary import Vocabulary

if TYPE_CHECKING:
    from likelier.spelling.engines.multilingual.engine import MultilingualEngine

CHANNELS = ("learned", "nearest", "flat")


class Corrector:
    """Finds the word c that maximises P(c) × P(typed | c).

    A corrector never changes, so threads can share it.
    """

    def __init__(
        self,
        model: Model | None,
        channel: str = "learned",
        words: Iterable[str] = (),
        confidence: float | None = None,
        evidence: Evidence = Evidence(),  # noqa: B008
        refused: int = 0,
        network: str | None = None,
        several: Mapping[str, ModelName | Model] | None = None,
    ) -> None:
        """Use `load` or `train`. Chinese and `several` have no `model`. `network` is neural."""
        _check_channel(channel)
        self._model, self._channel = model, channel
        self._words = frozenset(words).union(model.words if model else ())
        default = CONFIDENCE if channel == "learned" else BEST_GUESS
        self._confidence = default if confidence is None else checked_confidence(confidence)
        self._evidence, self._refused, self._network = evidence, refused, network
        self._language = model.language if model else CHINESE
        self._several, self._router = several, None
        self._accepted = self._words.union(evidence.vocabulary.terms)
        if several:
            self._language, self._by_document = Language(",".join(several)), dict[str, Self]()
            self._router = _router(several, channel, self._accepted, network)
        self._engine = self._router or _engine(model, channel, self._accepted, refused, network)
        if model and evidence.vocabulary.postings and channel == "learned":
            from likelier.spelling.engines.catalogue import Catalogue

            self._engine = Catalogue(self._engine, model, evidence.vocabulary, self._words)

    def _arguments(self, **changes: Any) -> tuple[Any, ...]:
        """What `__init__` needs to make this corrector again, with some changes."""
        names = "model", "channel", "words", "confidence", "evidence", "refused", "network"
        return tuple(changes.get(name, getattr(self, f"_{name}")) for name in (*names, "several"))

    def _replace(self, **changes: Any) -> Self:
        return type(self)(*self._arguments(**changes))

    def _for_document(self, mask: str, declared: str = "") -> Self:
        """With several models, a corrector that expects the language of most of a document."""
        if not self._router:
            return self
        language = self._router.identifier.language_of(mask, declared)
        if language not in self._by_document:
            other, router = object.__new__(type(self)), self._router.expecting(language)
            vars(other).update(vars(self), _router=router, _engine=router)
            self._by_document[language] = other
        return self._by_document[language]

    def _only(self, language: str, mask: str) -> str:
        """What it would judge of a masked text by the model of one language, if it has that."""
        if self._router and language in (self._several or ()):
            return self._router.only(language, mask)
        return mask if language == self.language else ""

    def _tables(self) -> Model:
        if self._several:
            raise LikelierError(
                f"{self.language} is several models. To save, train or segment, name just one."
            )
        if self._model is None:
            raise LikelierError(
                "zh is a neural model alone: it cannot be saved, trained or segment."
            )
        return self._model

    def _without_network(self) -> Self:
        """For work that has no use for a neural prior, unless that is all there is."""
        return self._replace(network=None) if self._network and self._model else self

    @classmethod
    def load(
        cls, model: StrPath = "en", channel: str = "learned", confidence: float | None = None
    ) -> Self:
        """The bundled English model ("en"), a language such as "de", or a model saved at a path.

        A language's model is built from the machine's Hunspell dictionary when it is first used.
        "en-GB" and "en-US" also fix the other dialect's spellings in text, where "en" takes both.
        "zh" is Chinese, and needs the neural extra. "en,de" judges each passage by its language.
        `fix` writes a correction only at this `confidence` or more. 0.5 gives the best guess.

        >>> Corrector.load("en", channel="nearest").correct("lates")
        'later'
        """
        _check_channel(channel)
        if len(models := resolve_models(model)) > 1:
            return cls(None, channel, (), confidence, several=by_language(models))
        opened, refused = open_model(models[0] if "," in os.fspath(model) else model)
        return cls(opened, channel, (), confidence, refused=refused)

    @classmethod
    def train(
        cls,
        texts: Iterable[Any] = (),
        *,
        pairs: StrPath | Iterable[Any] | None = None,
        frequencies: StrPath | Iterable[Any] | None = None,
        arpa: StrPath | Iterable[StrPath] | None = None,
        hunspell: StrPath | None = None,
        base: "StrPath | Corrector | None" = None,
        channel: str = "learned",
        progress: bool = True,
        confidence: float | None = None,
    ) -> Self:
        """Learn a language from strings, `Path`s of files and folders, or a Dask bag or series.

        `pairs` teach the channel: (typo, word) pairs, a mapping, or files of them. `frequencies`
        map words to counts, or are SymSpell's or pyspellchecker's files. `arpa` names ARPA files.
        `hunspell` names a .dic file, whose words the model will accept on any machine.
        `base` is a model to adapt, such as "en". A long job shows `progress` on standard error.

        >>> Corrector.train(["the cat sat", "the hat"], channel="nearest").correct("tha")
        'the'
        """
        from likelier.spelling.training.trainer import train

        _check_channel(channel)
        checked_confidence(CONFIDENCE if confidence is None else confidence)
        if not (base is None or isinstance(base, Corrector)):
            base = cls.load(base)
        old = base._tables() if base else None
        model = train(texts, pairs, frequencies, arpa, hunspell, old, progress)
        return cls(model, channel, base._words if base else (), confidence)

    def save(self, path: StrPath) -> None:
        """Write the model and any personal words, all or nothing.

        >>> Corrector.load().with_words(["kubectl"]).save("mine.likelier")
        >>> "kubectl" in Corrector.load("mine.likelier")
        True
        """
        self._tables().save(path, self._words)

    def with_words(self, words: Iterable[str]) -> Self:
        """A new corrector that also accepts and suggests these words.

        >>> Corrector.load().with_words(["Zorblat"]).fix("Ask Zorblatt.")
        'Ask Zorblat.'
        """
        if isinstance(words, str):
            raise TypeError("Expected several words, not one. Put it in a list.")
        added = {self._language.folded(word.strip()) for word in words} - {""}
        if self._model or self._several:  # it checks words, so "scikit-learn" brings its parts
            added |= {part for word in added if not word.isalpha() for part in parts(word)}
        return self._replace(words=self._words | added)

    def with_neural(self, model: StrPath | None = None) -> Self:
        """A new corrector that reads text with a masked language model. It needs the neural extra.

        `model` is a folder, or a name on the Hugging Face hub, which is downloaded once.

        >>> Corrector.load().with_neural().fix("You could of had a peace of cake.")
        'You could have had a piece of cake.'
        """
        from likelier.spelling.engines.neural import hub

        default = hub.ENGLISH if self._model or self._several else self._network or hub.CHINESE
        return self._replace(network=hub.absolute_name(os.fspath(model or default)))

    def adapt(self, texts: Iterable[Any], *, searches: bool = True) -> Self:
        """A new corrector that also knows these texts' terms, dialect and rate of typos.

        With `searches`, their terms are suggested, and a short text with a word that they lack
        is corrected toward their words, as a search of them.

        >>> notes = ["Our colour is grey.", "My neighbour likes the harbour."]
        >>> Corrector.load().adapt(notes).fix("It is my favrite.")
        'It is my favourite.'
        >>> Corrector.load().adapt(["Spigen Case", "Spigen Charger"]).fix("spigne chrager")
        'spigen charger'
        """
        plain, evidence = self._without_network(), self._evidence
        vocabulary = evidence.vocabulary
        for masks in in_blocks(masked_batches(texts)):
            evidence = self._with_repeats(evidence, map("\n".join, masks))
            if not (self._model or self._several):
                continue  # Chinese infers no style, and has no searches
            decoded = list(ordered_map(plain._engine.decode, masks))
            places = [place for found, _ in decoded for row in found.values() for place in row]
            census = reduce(Census.plus, (census for _, census in decoded))
            evidence = evidence.plus(
                count_uses(places, map("\n".join, masks))._replace(census=census)
            )
            if searches:
                doubted = (finding.word for finding in self.judge(places, evidence))
                typos = (word for word in doubted if word not in self)
                vocabulary = vocabulary.plus(map("\n".join, masks), typos)

        def corrector_for(vocabulary: Vocabulary) -> Corrector:
            return plain._replace(evidence=evidence._replace(vocabulary=vocabulary))

        vocabulary = vocabulary.with_terms(corrector_for) if searches else Vocabulary()
        return self._replace(evidence=evidence._replace(vocabulary=vocabulary))

    def _with_repeats(self, evidence: Evidence, texts: Iterable[str]) -> Evidence:
        if CHINESE.code not in self.language.split(","):
            return evidence
        from likelier.spelling.engines.neural.repeats import count_repeats

        return evidence.plus(count_repeats(texts))

    def _adapt_and_check(
        self, texts: list[str], threads: int | None
    ) -> tuple[Self, Container[str], dict[str, list[Finding]]]:
        """`adapt` to a column. If decoding it once gives both, it also checks the texts.

        Returns the corrector, the texts that were checked, and the findings of those with any.
        """
        is_neural = self._network or not (self._model or self._several)
        if is_neural or max(map(len, texts), default=0) > streams.PIECE:
            return self.adapt(texts, searches=False), (), {}
        found, masks, census = decode_distinct(
            self._engine.decode, times := Counter(texts), threads
        )
        places = [place for row in found.values() for place in row]
        evidence = self._evidence.plus(count_uses(places, masks)._replace(census=census))
        adapted = self._replace(evidence=self._with_repeats(evidence, texts))
        judged = ((text, adapted.judge(row)) for text, row in found.items())
        return adapted, times, {text: findings for text, findings in judged if findings}

    @property
    def language(self) -> str:
        """The code of the model's language, or "" if training did not recognise it.

        Several models give their codes with commas between.

        >>> Corrector.load().language
        'en'
        """
        return self._language.code

    @property
    def confidence(self) -> float:
        """The least probability at which `fix` writes a correction.

        >>> Corrector.load().confidence
        0.8
        """
        return self._confidence

    def __contains__(self, word: object) -> bool:
        if not isinstance(word, str):
            return False
        personal = self._language.folded(word) in self._words
        return personal or self._engine.knows(normalize("NFC", _string(word)))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments(words=sorted(self._words))  # the same bytes each time

    def __repr__(self) -> str:
        size = f"{self._model.lexicon.known - 1:,} words" if self._model else "Chinese"
        size = self.language if self._several else size
        network = f", {self._network}" if self._network else ""
        return f"<Corrector: {size}, {len(self._words):,} personal, {self._channel}{network}>"

    def correct(self, word: str) -> str:
        """The likeliest reading of a word, without context. A known word stays.

        >>> Corrector.load().correct("speling")
        'spelling'
        """
        return self._engine.best((_string(word),))[0]

    @overload
    def correct_many(self, words: Partitioned, *, threads: int | None = None) -> Any: ...
    @overload
    def correct_many(self, words: Iterable[Any], *, threads: int | None = None) -> list[Any]: ...
    def correct_many(self, words: Any, *, threads: int | None = None) -> Any:
        """`correct` for each string, on all cores unless told. Missing values stay.

        A Dask series or bag gives a lazy one. Anything else gives a list.

        >>> Corrector.load().correct_many(["teh", None, "form"])
        ['the', None, 'form']
        """
        if is_dask_collection(words):
            return map_collection(Corrector.correct_many, self, words, threads)
        plain = self._without_network()
        return plain._map(plain._engine.best, words, threads, self.correct)

    def explain(self, word: str) -> list[Hypothesis]:
        """Bayes' rule for a word alone, likeliest reading first. The word itself may be one.

        What the posteriors leave of 1 is the chance that a word too far off to find was meant.

        >>> flat = Corrector.train(frequencies={"cat": 3, "hat": 1}, channel="flat")
        >>> a, b, *_ = flat.explain("xat")
        >>> a.word, round(a.posterior, 2), b.word, round(b.posterior, 2)  # 3 / 4 and 1 / 4
        ('cat', 0.75, 'hat', 0.25)
        """
        return self._engine.explain(_string(word))

    def suggest(self, word: str, n: int = 5) -> list[Suggestion]:
        """Up to `n` readings of a word with their posteriors. The first is what `correct` gives.

        >>> [word for word, probability in Corrector.load().suggest("lates", n=2)]
        ['latest', 'later']
        """
        if not 0 <= n <= MAX_SUGGESTIONS:
            raise LikelierError(f"n must be between 0 and {MAX_SUGGESTIONS}, not {n}.")
        rows = [row for i, row in enumerate(self.explain(word)) if row.known or i == 0]
        return [Suggestion(row.word, row.posterior) for row in rows[:n] if row.word]

    def lattice(self, text: str, *, masked: bool = False) -> Lattice:
        """The doubtful places of a text, before any rescoring.

        A text that a reader of `likelier.prose` has `masked` is not searched for code again.

        >>> (place,) = Corrector.load().lattice("A glass of watre.").places
        >>> [reading.word for reading in place.readings[:2]]
        ['watre', 'water']
        """
        text = _string(text)
        masks = split_mask(text) if masked else (mask for _, mask in streams.pieces([text]))
        with self._engine.progress([text]):
            return decode_pieces(self._engine, masks)

    def _lattices(self, masks: Sequence[str]) -> list[Lattice]:
        """The `lattice` of each masked text, by one call of the kernel where that can be."""
        if not isinstance(self._engine, NgramEngine) or sum(map(len, masks)) > LONGEST_IN_BATCH:
            return [self.lattice(mask, masked=True) if mask else joined(()) for mask in masks]
        pieces = [list(split_mask(mask)) for mask in masks]
        lattices = iter(self._engine.lattices(tuple(chain.from_iterable(pieces))))
        return [joined([(len(piece), next(lattices)) for piece in own]) for own in pieces]

    def judge(self, places: Iterable[Place], evidence: Evidence | None = None) -> list[Finding]:
        """Rescore places, which changes them, and decide on each.

        The `evidence` of their document replaces any that `adapt` gathered.

        >>> en = Corrector.load()
        >>> [finding.correction for finding in en.judge(en.lattice("A glass of watre.").places)]
        ['water']
        """
        findings, known = [], evidence or self._evidence
        model, refused = self._model, self._refused
        if self._router:  # it has set aside what is in other languages
            known = known._replace(census=known.census._replace(foreign=0))
        usage = Usage(known)
        for place in places:
            if self._router:
                model, refused, _ = self._router.member_at(place)
            if model and self._channel == "learned":
                if not _rescorer(model).rescore(place, usage, refused):
                    continue
            elif not model:
                from likelier.spelling.engines.neural.repeats import spare_repeats

                spare_repeats(place, known)
            if finding := decide(place, self._confidence):
                findings.append(finding)
        return findings

    def check(self, text: str) -> list[Finding]:
        """The words of a text that are more likely wrong than right, in order.

        >>> (finding,) = Corrector.load().check("A glass of watre.")
        >>> finding.start, finding.end, finding.correction
        (11, 16, 'water')
        """
        return self.judge(self.lattice(text).places)

    def explain_text(self, text: str) -> list[Explanation]:
        """What `check` finds, each with its readings and the costs that decided.

        >>> (found,) = Corrector.load().explain_text("She is taller then me.")
        >>> [reading.word for reading in found.readings[:2]], found.gain > found.loss
        (['than', 'then'], True)
        """
        places = self.lattice(text).places
        return explanations(self.judge(places), places, self.confidence)

    def check_many(self, texts: Iterable[Any], *, threads: int | None = None) -> list[Any]:
        """`check` for each string, on all cores unless told. Missing values stay.

        >>> [len(findings) for findings in Corrector.load().check_many(["Fine.", "Teh mesage."])]
        [0, 2]
        """
        return self._map(self._check_batch, texts, threads, self.check)

    def fix(self, text: str) -> str:
        """The text with the corrections that are sure, and nothing else changed.

        >>> Corrector.load().fix("Teh door,  adn `teh` key.")
        'The door,  and `teh` key.'
        """
        with self._engine.progress([text]):
            return "".join(self.fix_stream([_string(text)]))

    def fix_stream(self, chunks: Iterable[str]) -> Iterator[str]:
        """`fix` for a text that arrives in chunks, cut anywhere, in flat memory.

        >>> "".join(Corrector.load().fix_stream(["Open te", "h door."]))
        'Open the door.'
        """
        return map(self._fix_piece, streams.pieces(chunks))

    @overload
    def fix_many(self, texts: Partitioned, *, threads: int | None = None) -> Any: ...
    @overload
    def fix_many(self, texts: Iterable[Any], *, threads: int | None = None) -> list[Any]: ...
    def fix_many(self, texts: Any, *, threads: int | None = None) -> Any:
        """`fix` for each string, on all cores unless told. Missing values stay.

        A Dask series or bag gives a lazy one. Anything else gives a list.

        >>> Corrector.load().fix_many(["a peice of cake", None])
        ['a piece of cake', None]
        """
        if is_dask_collection(texts):
            return map_collection(Corrector.fix_many, self, texts, threads)

        def fix_long(text: str) -> str:
            workers = 1 if self._engine.is_parallel else threads
            return "".join(ordered_map(self._fix_piece, streams.pieces([text]), workers))

        return self._map(self._fix_batch, texts, threads, fix_long)

    def _map(
        self, batch: Callable[..., Any], texts: Any, threads: int | None, long: Callable[..., Any]
    ) -> list[Any]:
        if self._engine.is_parallel:
            threads = 1 if threads is None else min(threads, 1)
        with self._engine.progress(texts := as_list(texts)):
            return map_strings(batch, texts, threads, long)

    def segment(self, text: str) -> str:
        """The text with missing spaces added and stray ones removed, and nothing else changed.

        >>> Corrector.load().segment("whereismycard")
        'where is my card'
        """
        return "".join(self.segment_stream([_string(text)]))

    def segment_stream(self, chunks: Iterable[str]) -> Iterator[str]:
        """`segment` for a text that arrives in chunks, cut anywhere, in flat memory.

        >>> "".join(Corrector.load().segment_stream(["I wan tt", "o go hom e"]))
        'I want to go home'
        """
        return self._segmenter(chunks)

    @cached_property
    def _segmenter(self) -> Callable[[Iterable[str]], Iterator[str]]:
        from likelier.spelling.segment import segmenter
        from likelier.spelling.segment.typography import kept_whole

        model = self._tables()
        search = model.search(self._channel, self._accepted)
        dictionary, knows = model.dictionary, self._engine.knows
        hold = partial(kept_whole, dictionary, knows, model.language) if dictionary else None
        return segmenter(search, self.language, model.weights, hold)

    def _fix_piece(self, piece: tuple[str, str]) -> str:
        text, masked = piece
        return corrected(text, self.judge(self._engine.decode((masked,))[0].get(0, [])))

    def _fix_batch(self, texts: tuple[str, ...]) -> list[str]:
        fixed = list(texts)
        for i, findings in self._findings(texts).items():
            fixed[i] = corrected(texts[i], findings)
        return fixed

    def _check_batch(self, texts: tuple[str, ...]) -> list[list[Finding]]:
        findings = self._findings(texts)
        return [findings.get(i, []) for i in range(len(texts))]

    def _findings(self, texts: tuple[str, ...]) -> dict[int, list[Finding]]:
        if max(map(len, texts)) > streams.PIECE:
            return dict(enumerate(map(self.check, texts)))
        found, _ = self._engine.decode(spans.mask_each(texts))
        return {i: self.judge(places) for i, places in found.items()}


def _rescorer(model: Model) -> Rescorer:
    if not model.rescorer:
        model.rescorer = Rescorer(model.weights, model.language)
    rescorer: Rescorer = model.rescorer
    return rescorer


def _engine(
    model: Model | None, channel: str, words: frozenset[str], refused: int, network: str | None
) -> Engine:
    """The engine for a model. Those that are slow to import are imported only when chosen."""
    if model and not network:
        ngrams = NgramEngine(model, channel, words, refused)
        if not model.dictionary:
            return ngrams
        from likelier.spelling.engines.hunspell.engine import HunspellEngine

        return HunspellEngine(ngrams, model.dictionary)
    if channel != "learned":
        raise LikelierError(f"A neural model needs the learned channel, not {channel!r}.")
    from likelier.spelling.engines.neural.engine import ChineseEngine, WordEngine
    from likelier.spelling.engines.neural.words import widened

    if not (model and network):
        return ChineseEngine(network, words)
    plain, wide = (_engine(m, channel, words, refused, None) for m in (model, widened(model)))
    return WordEngine(network, model, plain, wide, words, refused)


def _router(
    models: Mapping[str, ModelName | Model], channel: str, words: frozenset[str], name: str | None
) -> "MultilingualEngine":
    """A default network serves its own language, and any other serves the first of the models."""
    from likelier.spelling.engines.multilingual.engine import MultilingualEngine
    from likelier.spelling.engines.neural import hub

    served = {hub.ENGLISH: "en", hub.CHINESE: "zh"}.get(name or "", next(iter(models)))

    def engine_for(language: str, model: Model | None, refused: int) -> Engine:
        own = words.union(model.words if model else ())
        return _engine(model, channel, own, refused, name if language == served else None)

    return MultilingualEngine(models, open_model, engine_for)


def _check_channel(channel: str) -> None:
    if channel not in CHANNELS:
        raise LikelierError(f"Unknown channel {channel!r}. Choose from {', '.join(CHANNELS)}.")


def _string(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"Expected a string, not {type(text).__name__}.")
    return str.__str__(text)  # the kernel takes no subclass
