"""A damaged spelling model gives an error or an answer, even when its checksum is right."""

from copy import deepcopy

import numpy as np
import pytest

from likelier import Corrector
from likelier.errors import ModelError
from likelier.io import storage
from likelier.spelling import CHANNELS
from likelier.spelling.model import KIND, Model

ODD_FLOATS = [np.nan, np.inf, -np.inf, 0, -1, 1e38, -1e38, 1e-45, 50, 800, -800]
ODD_SETTINGS = [None, True, -1, 0, 1, 2, 40, 2**31, 10**30, 0.5, 1e-320, float("nan"), float("inf")]
ODD_SETTINGS += ["", "a", "aaaa", "'", "ßİı’\ud800\U0010ffff", "\0", [], [""], ["a" * 99], [1], {}]
TEXT = "Teh cat's fone rang cuz I ate a peace of cake, und alot. Dr Paris dont know kubeclt do ors"


@pytest.fixture
def parts(tiny_path):
    """Fresh settings and arrays. Each array has its own memory, so a sanitizer guards its ends."""
    model = Model.load(tiny_path)
    settings, arrays = model.settings, model.arrays
    return lambda: (deepcopy(settings), {name: np.array(view) for name, view in arrays.items()})


def use(corrector, text):
    assert isinstance(corrector.fix(text), str)
    for typed in text, text.replace(" ", ""):
        assert corrector.segment(typed).replace(" ", "") == text.replace(" ", "")
    words = text.split()
    assert len(corrector.with_words(words[:2]).correct_many(words)) == len(words)
    for word in words:
        assert all(isinstance(reading, str) for reading, _ in corrector.suggest(word))


def damage(chance, values):
    """Change one value, some or all, and keep the array's type and length."""
    if values.dtype.kind == "f":
        odd = ODD_FLOATS
    else:
        top = np.iinfo(values.dtype).max
        odd = [0, 1, top, top // 2, top // 2 + 1, *(chance.randrange(top) for _ in range(3))]
        odd += [min(chance.randrange(50) << shift, top) for shift in (0, 0, 8, 8)]
    numbers = np.random.default_rng(chance.getrandbits(32))
    places = numbers.random(len(values)) < chance.choice([2 / len(values), 0.3, 1])
    choices = np.array(chance.sample(odd, chance.choice([1, 3, len(odd)])), values.dtype)
    values[places] = numbers.choice(choices, places.sum())


def test_wild_values(rounds, noise, parts):
    for chance in rounds(400):
        settings, arrays = parts()
        for name in chance.sample(sorted(arrays), chance.choice([1, 2, 5, len(arrays)])):
            damage(chance, arrays[name])
        use(Corrector(Model(settings, arrays), chance.choice(CHANNELS)), TEXT + noise(chance, 20))


def test_wrong_shapes_and_settings(rounds, parts):
    refused = []
    for chance in rounds(400):
        settings, arrays = parts()
        holders = [settings, settings, settings["language"], *settings["weights"].values()]
        for _ in range(chance.choice([1, 1, 2])):
            name, values = chance.choice(sorted(arrays.items()))
            match chance.randrange(6):
                case 0:
                    arrays[name] = values[: chance.choice([0, 1, len(values) // 2, -1])].copy()
                case 1:
                    arrays[name] = np.zeros(len(values), chance.choice("BHIifdQ"))
                case 2:
                    arrays[name] = np.resize(values, len(values) + chance.randrange(1, 20))
                case 3:
                    holder = chance.choice([settings, arrays])
                    del holder[chance.choice(sorted(holder))]
                case _:
                    holder = chance.choice(holders)
                    holder[chance.choice(sorted(holder))] = chance.choice(ODD_SETTINGS)
        try:
            Model(*storage.loads(storage.dumps(KIND, settings, arrays), KIND)[:2])
        except ModelError as error:
            refused.append(str(error))
        else:
            use(Corrector(Model(settings, arrays)), TEXT)
    assert refused and all("is damaged" in message for message in refused)


@pytest.mark.parametrize("channel", CHANNELS)
def test_a_model_of_no_words(parts, channel):
    settings, arrays = parts()
    lengths = dict.fromkeys(["letters", "units", "entries", "bigrams", "trigrams", "rivals"], 0)
    lengths |= {name: 2 for name in arrays if name.endswith("_starts")}
    lengths |= {"slots": 2, "trigram_starts": 1, "bigram_backoffs": 0}
    per_word = len(arrays["priors"]), settings["known"]
    for name, values in arrays.items():
        length = 1 if len(values) in per_word and name != "unit_sounds" else len(values)
        arrays[name] = np.zeros(lengths.get(name, length), values.dtype)
    settings |= {"known": 1, "letters": "", "native": 0, "words": []}
    corrector = Corrector(Model(settings, arrays), channel)
    use(corrector, TEXT)
    assert corrector.fix(TEXT) == TEXT


def test_a_rival_past_the_lexicon_reads_nothing_of_it(parts):
    settings, arrays = parts()
    size = len(arrays["priors"])
    arrays["rival_starts"][1:] = 1
    arrays["rivals"][0] = (size + 1) << 8  # the first personal word
    arrays["capitals"] = np.full(2 * size, 255, np.uint8)[:size]
    (place,) = Corrector(Model(settings, arrays)).lattice("the kubeclt").places
    assert (place.readings[1].word, place.readings[1].capitals) == ("kubectl", 0)


def test_changed_or_missing_bytes(rounds, tiny_path, tmp_path):
    whole, path = tiny_path.read_bytes(), tmp_path / "model"
    header = 8 + int.from_bytes(whole[:8], "little")
    for chance in rounds(300):
        data = bytearray(whole)
        at = chance.randrange(chance.choice([8, header, len(whole)]))
        data[at : at + chance.choice([1, 1, 8, len(whole)])] = chance.randbytes(chance.randrange(2))
        path.write_bytes(data)
        if data != whole:
            with pytest.raises(ModelError):
                Corrector.load(path)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # NumPy's, about the wild values
def test_a_damaged_base_is_refused_or_gives_a_sound_model(rounds, parts):
    refusals, adapted = set(), []
    for chance in rounds(20):
        settings, arrays = parts()
        for name in chance.sample(sorted(arrays), 2):
            damage(chance, arrays[name])
        try:
            adapted.append(
                Corrector.train(["the dog"] * 9, base=Corrector(Model(settings, arrays)))
            )
        except ModelError as error:
            refusals.add(str(error))
    assert refusals == {"The base model is damaged. Copy or train it again."} and adapted
    for corrector in adapted:
        assert "dog" in corrector and np.isfinite(corrector._model.arrays["priors"]).all()
        use(corrector, TEXT)
