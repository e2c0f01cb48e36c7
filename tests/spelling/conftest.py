import pytest

from likelier import Corrector


@pytest.fixture(scope="session")
def en():
    return Corrector.load("en")
