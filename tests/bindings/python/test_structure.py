"""The modules form layers, and the parameters are listed in the library alone."""

import ast
import graphlib
import pickle
import pydoc
import re
from pathlib import Path

import dpend
import pytest
from dpend import System, ensemble
from support import same_bits

PACKAGE = Path(dpend.__file__).parent
SOURCES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): path.read_text()
    for path in PACKAGE.rglob("*.py")
}


def imports_of(module, source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.level:
            names = [node.module] if node.module else [alias.name for alias in node.names]
            yield from (".".join([*module.split(".")[: -node.level], name]) for name in names)


def test_no_modules_import_each_other():
    graph = {name: set(imports_of(name, source)) for name, source in SOURCES.items()}
    assert "_settings" in graph["_system"]
    graphlib.TopologicalSorter(graph).prepare()


def test_no_module_lists_the_parameters():
    assert not re.search(r"\b(wind_angle|charge1|friction2|pivot_ay)\b", "".join(SOURCES.values()))


def test_a_row_of_the_table():
    gravity = dpend.PARAMETERS[8]
    assert (gravity.name, gravity.initial, gravity.unit) == ("gravity", 9.80665, "m/s^2")
    assert "m/s^2. Default 9.80665." in pydoc.render_doc(System)


@pytest.mark.parametrize("row", dpend.PARAMETERS, ids=lambda row: row.name)
def test_each_row_reaches_everything(row):
    assert getattr(System(), row.name) == System().parameters[row.name] == row.initial
    assert row.help[1:] in getattr(System, row.name).__doc__
    assert row.name in dpend.Settings.__annotations__
    value = -9.0 if row.initial < -1e300 else 9.0 if row.initial > 1e300 else 0.125
    system, edited = System(**{row.name: value}), System()
    setattr(edited, row.name, value)
    for twin in edited, eval(repr(system), vars(dpend)), pickle.loads(pickle.dumps(system)):
        assert twin.parameters == system.parameters and getattr(twin, row.name) == value
    base = System(cart_mass=1) if row.name == "cart_mass" else System()
    assert same_bits(ensemble.advance(base, 1, vary={row.name: [value]}), system.sample([1]))
