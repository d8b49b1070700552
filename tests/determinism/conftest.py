import pytest
from platforms import PLATFORMS, Build


@pytest.fixture(scope="session")
def builds(tmp_path_factory):
    return {name: Build(each, tmp_path_factory.mktemp(name)) for name, each in PLATFORMS.items()}
