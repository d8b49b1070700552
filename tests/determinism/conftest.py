import pytest
from platforms import FOREIGN, PLATFORMS, Build


@pytest.fixture(scope="session")
def builds(tmp_path_factory):
    platforms = PLATFORMS | FOREIGN
    return {name: Build(each, tmp_path_factory.mktemp(name)) for name, each in platforms.items()}
