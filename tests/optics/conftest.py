import pytest

from photrig.optics.simulators import import_strawberryfields


@pytest.fixture(scope="session")
def sf():
    return import_strawberryfields()
