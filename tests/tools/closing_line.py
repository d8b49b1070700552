"""A pytest plugin that ends the output with the line that .ci/run adds up."""

from collections import Counter

import pytest
from count_cases import closing_line


def pytest_unconfigure(config: pytest.Config) -> None:
    stats = config.pluginmanager.getplugin("terminalreporter").stats
    cases = Counter({kind: len(reports) for kind, reports in stats.items()})
    cases["failed"] += cases["error"]
    print(closing_line(cases))
