import pytest

from tests.support.sketches import Sketch


@pytest.fixture
def b():
    return Sketch()
