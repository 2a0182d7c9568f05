import pytest

from tests.optimise.graphs import Sketch


@pytest.fixture
def b():
    return Sketch()
