"""The prior for a language with spaces: how well each reading of a word fits its sentence.

Masking one word takes a pass of the network, so most words never get one. A single pass with
nothing masked screens them all, since the network's guess at a wrong word leans to the right one.
"""

from array import array
from collections import defaultdict
from collections.abc import Sequence, Set
from functools import lru_cache
from itertools import chain
from math import exp, log, log1p
from operator import mul
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from likelier.spelling.engines.neural.lines import Decode
from likelier.spelling.engines.neural.rows import Question, Slot, Tokens, slots
from likelier.spelling.language import folded
from likelier.spelling.lattice import Decoded, Place, Reading, Trait
from likelier.spelling.model import Model
from likelier.spelling.model.weights import NeuralScreenWeights, NeuralWeights, Weights
from likelier.spelling.rescoring.forms import mark_apostrophes

if TYPE_CHECKING:
    from likelier.spelling.engines.neural.network import Network


REACH = 12  # tokens that the network sees on each side of a masked word
SCREEN = -4.0  # log odds; one right word in a hundred has a rival above it
DOUBT, BEAM = -4.0, 5.0  # how far an unknown word's reading may be behind it, and behind the best
OBVIOUS, CLEAR = 4.0, 3.0  # a correction so far ahead of an unknown word, and of the rest, stands
WORST_FIT = -25.0  # past it, a rarer spelling says nothing more about the sentence
LOST, SURE = -10.0, -5.0  # a best fit, between which the network comes to be trusted
MIX_UPS = Path(__file__).with_name("mix_ups.tsv")
MIX_UP = 10  # as likelier.spelling.training.context.rivals marks one


class _Query(NamedTuple):
    """A place, as the network is asked about it."""

    place: Place
    slot: Slot
    spellings: list[Tokens]  # of each reading
    logits: list[float]  # of each reading's first token with nothing masked, less the typed word's


@lru_cache(4)
def widened(model: Model) -> Model:
    """The model under which the decoder gives every word all its readings."""
    weights, number = model.weights, model.lexicon.number
    weights = weights._replace(
        text=weights.text._replace(threshold=0, reach=10, beam=10),
        rivals=weights.rivals._replace(good_fit=1e30, best_fit=100, real_reach=100),
        network=weights.network._replace(good_fit=1e30, screen=-100, reach=12, beam=8),
    )
    starts, rivals = model.arrays["rival_starts"], array("I", model.arrays["rivals"].tobytes())
    rows = (line.split("\t") for line in MIX_UPS.read_text("utf-8").splitlines())
    for typed, meant in (map(number, pair) for code, *pair in rows if code == model.language.code):
        if min(typed, meant) > 0 and starts[typed] < starts[typed + 1] <= len(rivals):
            rivals[starts[typed + 1] - 1] = meant << 8 | MIX_UP  # replaces its weakest rival
    wide = Model(model.settings, model.arrays | {"rivals": rivals})
    wide.weights = weights
    return wide


class WordPrior:
    """Rescores the lattice of a `widened` model.

    The network has no say on personal `words`, which it does not know, on a `refused` dialect,
    or on the space between two words.
    """

    def __init__(
        self, decode: Decode, network: "Network", words: Set[str], refused: int, weights: Weights
    ) -> None:
        self._weights = weights
        self._decode, self._network, self._words, self._refused = decode, network, words, refused

    def __call__(self, lines: tuple[str, ...]) -> Decoded:
        found, census = self._decode(lines)
        queries = self._screened([(lines[number], places) for number, places in found.items()])
        for query, fits in zip(queries, self._fits(queries), strict=True):
            _rescore(query, fits, self._weights)
        return {n: [p for p in places if p.readings[1:]] for n, places in found.items()}, census

    def _screened(self, lines: list[tuple[str, list[Place]]]) -> list[_Query]:
        """The places that are worth a pass. Each place loses the readings that are not."""
        spell, questions, queries = self._network.spell, [], []
        for line, places in lines:
            line_slots = slots(spell, line, [(p.start, p.end, _context_word(p)) for p in places])
            wanted = []
            for place, slot in zip(places, line_slots, strict=True):
                personal = any(
                    folded(reading.word) in self._words for reading in place.readings[1:]
                )
                known = place.readings[0].traits & Trait.KNOWN
                if (
                    place.readings[0].traits & self._refused
                    or place.is_pair
                    or (personal and not known)
                ):
                    continue
                spellings = [spell(slot.space + reading.word) for reading in place.readings]
                queries.append(_Query(place, slot, spellings, []))
                wanted.append((slot.start, [tokens[0] for tokens in spellings]))
            questions.append(Question(line_slots[0].row, wanted))
        answers = chain(*self._network.read(questions, REACH, normalised=False))
        for query, logits in zip(queries, answers, strict=True):
            query.logits[:] = (logit - logits[0] for logit in logits)
            kept = [0, *_plausible(query, self._weights.neural_screen)]
            columns: list[list[Any]] = [query.place.readings, query.spellings, query.logits]
            for column in columns:
                column[:] = [column[number] for number in kept]
        return [query for query in queries if _is_undecided(query.place)]

    def _fits(self, queries: Sequence[_Query]) -> list[list[float]]:
        """log P(each reading | its sentence): that of its first token, and of the rest given it."""
        questions, owners = [], []
        for number, query in enumerate(queries):
            before, after = query.slot.around(REACH)
            # Readings with as many tokens, and as much of them shown, share a pass.
            passes: defaultdict[Tokens, list[tuple[int, int]]] = defaultdict(list)
            for reading, tokens in enumerate(query.spellings):
                masked = (self._network.mask,) * len(tokens)
                for at in range(len(tokens)):
                    passes[tokens[:1] + masked[1:] if at else masked].append((reading, at))
            for middle, asked in passes.items():
                wanted: defaultdict[int, list[int]] = defaultdict(list)
                for reading, at in asked:
                    wanted[len(before) + at].append(query.spellings[reading][at])
                questions.append(Question(before + middle + after, sorted(wanted.items())))
                owners.append((number, sorted(asked, key=lambda pair: pair[1])))
        fits = [[0.0] * len(query.spellings) for query in queries]
        for (number, asked), answer in zip(owners, self._network.ask(questions), strict=True):
            for (reading, _), fit in zip(asked, chain(*answer), strict=True):
                fits[number][reading] += fit
        return fits


def _context_word(place: Place) -> str:
    """A typo would mislead the network about its neighbours."""
    typed = place.readings[0]
    return (typed if typed.traits & Trait.KNOWN else max(place.readings, key=Reading.score)).word


def _plausible(query: _Query, screen: NeuralScreenWeights) -> list[int]:
    """The numbers of the corrections that pass the screen."""
    typed, *others = query.place.readings
    if typed.traits & Trait.KNOWN:
        rows = (_screen_features(query, n) for n in range(1, len(others) + 1))
        return [n for n, row in enumerate(rows, 1) if sum(map(mul, screen, row)) > SCREEN]
    least = max(typed.score() + DOUBT, max(map(Reading.score, others)) - BEAM)
    return [n for n, reading in enumerate(others, 1) if reading.score() > least]


def _is_undecided(place: Place) -> bool:
    """Whether the network could change the outcome. Most typos need no pass."""
    typed, *others = place.readings
    if not others or typed.traits & Trait.KNOWN:
        return bool(others)
    best, *rest = sorted(map(Reading.score, others), reverse=True)
    return best - typed.score() <= OBVIOUS or any(best - score <= CLEAR for score in rest)


def _screen_features(query: _Query, number: int) -> NeuralScreenWeights:
    typed, rival = query.place.readings[0], query.place.readings[number]
    own, other = query.spellings[0], query.spellings[number]
    return NeuralScreenWeights(
        bias=1,
        prior=rival.prior - typed.prior,
        likelihood=rival.likelihood,
        context=rival.context - typed.context,
        logit=query.logits[number],
        same_token=own[0] == other[0],
        several_tokens=len(own) > 1,
        mix_up=bool(rival.traits & Trait.MIX_UP),
    )


def _rescore(query: _Query, fits: list[float], weights: Weights) -> None:
    typed, *others = query.place.readings
    group = weights.neural_known if typed.traits & Trait.KNOWN else weights.neural_unknown
    mark_apostrophes(query.place)
    for number, reading in enumerate(others, 1):
        reading.features = NeuralWeights(
            1,
            max(fits[number], WORST_FIT),
            max(fits[0], WORST_FIT),
            len(query.spellings[0]),
            query.logits[number],
            reading.prior - typed.prior,
            reading.likelihood - typed.likelihood,
            reading.context - typed.context,
            reading.traits & (Trait.MIX_UP | Trait.APOSTROPHE) == Trait.MIX_UP,
            bool(reading.traits & Trait.APOSTROPHE),
            log1p(query.place.passage.typos),
        )
        reading.neural = sum(map(mul, group, reading.features))
    if not typed.traits & Trait.KNOWN:
        _limit_network(others, max(fits[1:]))


def _limit_network(corrections: list[Reading], best_fit: float) -> None:
    """Let the network choose an unknown word's correction or spare it, but never accuse it.

    To the network a brand or a symbol is as strange as a typo. And if it expects none of the
    corrections, it does not follow the sentence, and its choice among them says little.
    """
    scores = [reading.score() for reading in corrections]
    plain = _log_sum([reading.score() - reading.neural for reading in corrections])
    trust = min(max((best_fit - LOST) / (SURE - LOST), 0), 1)
    for reading in corrections:
        reading.neural *= trust
    shift = min(_log_sum(scores), plain) - _log_sum([reading.score() for reading in corrections])
    for reading in corrections:
        reading.neural += shift


def _log_sum(scores: list[float]) -> float:
    best = max(scores)
    return best + log(sum(exp(score - best) for score in scores))
