import random

import pytest
from hypothesis import settings

from likelier import Corrector

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SENTENCES = [
    "Teh door was open, and their was alot of noise.",
    "A glass of watre, plese.",
    'She said "hello" to the resturant\'s owner.',
    "Run `git comit` before you recieve the café's bill.",
    "Nothing is wrong here.",
    "speling",
    "zorblatt",
    "",
]


@pytest.fixture(scope="session")
def en():
    return Corrector.load("en")


@pytest.fixture(scope="session")
def texts():
    """Enough rows for several batches, no two alike, so that any change of order shows."""
    chance = random.Random(1)
    return SENTENCES + [f"{chance.choice(SENTENCES)} {row}" for row in range(8000)]


@pytest.fixture
def custom(tmp_path):
    """A corrector whose file is gone. It turns "zorblatt" into "zorblat"."""
    path = tmp_path / "custom.likelier"
    Corrector.train(["the zorblat was open"] * 5, channel="nearest").save(path)
    corrector = Corrector.load(path, channel="nearest")
    path.unlink()
    return corrector
