import guards
import pytest
from project import ROOT


@pytest.fixture(scope="session")
def tree(tmp_path_factory):
    return guards.build_tree(ROOT, tmp_path_factory.mktemp("abi"))
