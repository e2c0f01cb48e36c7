"""The compiled network must agree with the one that was trained."""

from pathlib import Path

import numpy as np
import pytest

from likelier.io import storage
from likelier.spelling.kernel.decoder import Decoder
from likelier.spelling.kernel.network import Network
from likelier.spelling.kernel.scorer import Scorer
from likelier.spelling.kernel.symbols import SPECIALS, Symbols
from likelier.spelling.lattice import Error
from likelier.spelling.model import NETWORK, bundled

WORDS = [*[""] * SPECIALS, ",", "-ing", "the", "cat", "sat", "on", "mat", "then", "than"]
LINE = "Yesterday the cat sat purring on the mat, then 3 of Tom's cats sat on the foo_bar"


@pytest.fixture
def recipe(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[3] / "models" / "network")


@pytest.fixture
def small(recipe):
    """A network with random weights, and its file's settings and arrays."""
    import pack
    import torch
    import train
    from vocabulary import Vocabulary

    size, typed, rival = len(WORDS), WORDS.index("then"), WORDS.index("than")
    classes, starts = np.full(size, train.RARE, np.uint16), np.arange(size + 1) > typed
    rivals = np.array([rival << 16 | Error.MIX_UP << 8 | 50], np.uint32)
    vocabulary = Vocabulary(WORDS, classes, np.zeros(size), starts.astype(np.uint32), rivals)
    torch.manual_seed(0)
    plan = train.Plan(width=32, hidden=16)
    start = 4 * torch.randn(size, train.VECTOR)
    trained = train.Network(plan, torch.full([size], -3.0), classes, start)
    torch.nn.init.normal_(trained.shapes, std=0.3)
    torch.nn.init.normal_(trained.lifts)
    settings, arrays, _ = storage.loads(
        storage.dumps("network", *pack.pack(trained, vocabulary, np.ones(size))), "network"
    )
    return trained, settings, arrays


def test_the_kernel_computes_what_training_does(small):
    import torch
    import train

    trained, settings, arrays = small
    size, typed, rival = len(WORDS), WORDS.index("then"), WORDS.index("than")
    weights = bundled().weights.network._replace(good_fit=1e30, screen=-1000, reach=1000)
    search = bundled().search("learned")
    scorer = Scorer(Network(settings, arrays), search, weights)
    places = Decoder(search, bundled().arrays, 0, scorer).decode((LINE,))[0][0]
    (readings,) = (place.readings for place in places if place.readings[0].word == "then")

    items = np.frombuffer(Symbols(arrays, size).encode(LINE), np.uint16).reshape(-1, 3)
    items = torch.tensor(np.pad(items, ((train.REACH, train.REACH), (0, 0))).tolist())
    at = items[:, 0].tolist().index(typed)
    window = torch.cat([items[at - train.REACH : at], items[at + 1 : at + 1 + train.REACH]])
    *state, shared = trained(window[None, :, 1], window[None, :, 2])[0]
    lifts = trained.vectors @ torch.stack(state) + trained.lifts + shared
    assert [reading.word for reading in readings] == ["then", "than"]
    assert [r.context for r in readings] == pytest.approx(lifts[[typed, rival]].tolist(), abs=0.1)
    assert abs(readings[0].context - readings[1].context) > 1


def test_training_can_go_on_from_a_file_with_its_words_in_another_order(small):
    import pack
    import torch
    import train

    trained, settings, arrays = small
    order = [*range(SPECIALS), *reversed(range(SPECIALS, len(WORDS)))]
    classes, start = np.full(len(WORDS), train.RARE), torch.zeros(len(WORDS), train.VECTOR)
    resumed = train.Network(train.Plan(width=32, hidden=16), trained.priors, classes, start)
    pack.unpack(settings, arrays, resumed, [WORDS[i] for i in order])
    rows, shapes = torch.randint(len(WORDS), (2, 5, 2 * train.REACH))
    states = resumed(torch.tensor(order)[rows], shapes)
    assert torch.allclose(states, trained(rows, shapes), atol=0.1) and states.std() > 0.3


def test_the_bundled_file_is_whole_and_small():
    assert storage.load(NETWORK, "network").arrays and NETWORK.stat().st_size < 10**7
