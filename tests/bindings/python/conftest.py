import os

import pytest
from support import ROOT

os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture
def examples(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/python")
