"""Each guard fails on a deliberate break, made in a copy of the project."""

import re
from sys import executable

import guards
import pytest
from project import CommandError, copy_project, run


class Copy:
    """A built copy of the project, whose edits can be undone."""

    def __init__(self, folder):
        self.source = copy_project(folder / "source")
        self.tree = guards.build_tree(self.source, folder / "build")
        self.originals = {}

    def edit(self, name, pattern, replacement):
        path = self.source / name
        text = path.read_text()
        self.originals.setdefault(path, text)
        edited, count = re.subn(pattern, replacement, text, count=1, flags=re.DOTALL)
        assert count == 1, f"{name} no longer holds {pattern}"
        path.write_text(edited)

    def undo(self):
        for path, text in self.originals.items():
            path.write_text(text)
        self.originals.clear()

    def failing_guards(self):
        run("ninja", "-C", self.tree.libraries.parent)
        return {name for name, guard in guards.GUARDS.items() if guard(self.tree)}

    def record(self):
        for name in ("lib/dpend.map", "tests/abi/baseline/manifest.txt"):
            self.originals.setdefault(self.source / name, (self.source / name).read_text())
        run(executable, "tests/abi/record.py", cwd=self.source, env={"PYTHONPATH": "tests/tools"})


@pytest.fixture(scope="module")
def built_copy(tmp_path_factory):
    return Copy(tmp_path_factory.mktemp("broken"))


@pytest.fixture
def copy(built_copy):
    yield built_copy
    built_copy.undo()


def test_a_function_dropped_from_the_version_script(copy):
    copy.edit("lib/dpend.map", r" +dp_get_time;\n", "")
    assert copy.failing_guards() == {"abidiff", "exports", "client"}


def test_swapped_fields(copy):
    swapped = r"double potential;\1double kinetic;"
    copy.edit("include/dpend/observables.h", r"double kinetic;(.*?)double potential;", swapped)
    assert copy.failing_guards() >= {"abidiff", "manifest"}
    with pytest.raises(CommandError, match=r"would break the ABI.*\n.*dp_energy, kinetic"):
        copy.record()


def test_a_changed_constant(copy):
    copy.edit("include/dpend/events.h", "DP_STOP = 1", "DP_STOP = 2")
    assert copy.failing_guards() == {"manifest", "client"}


def test_a_field_that_pads_a_struct(copy):
    copy.edit("include/dpend/interaction.h", r"\} dp_reactions;", r"int32_t flag;\n\g<0>")
    assert copy.failing_guards() >= {"abidiff", "manifest", "padding"}


def test_padding_on_32_bit_targets_alone(copy):
    struct = "typedef struct dp_new { void *user; double value; } dp_new;\n"
    copy.edit("include/dpend/snapshot.h", "DP_END_DECLS", struct + r"\g<0>")
    breaks = "".join(guards.padding_breaks(copy.tree))
    assert "armv7" in breaks
    assert not any(target in breaks for target in guards.TARGETS_64)


def test_the_inside_of_a_handle_is_free_to_change(copy):
    copy.edit("lib/system/system.h", r"(struct dp_system \{.*?\n)\};", r"\1double added[3];\n};")
    assert copy.failing_guards() == set()


def test_a_new_function_needs_only_to_be_recorded(copy):
    copy.edit("include/dpend/snapshot.h", "DP_END_DECLS", r"DP_API int32_t dp_new(void);\n\g<0>")
    definition = "#include <dpend/snapshot.h>\nint32_t dp_new(void) { return 1; }\n"
    copy.edit("lib/base/status.c", r"\Z", definition)
    assert copy.failing_guards() == {"exports"}

    with pytest.raises(CommandError, match="new minor version"):
        copy.record()
    copy.edit("include/dpend/base.h", r"DP_VERSION_MINOR = \d+", "DP_VERSION_MINOR = 99")
    copy.record()
    assert copy.failing_guards() == set()
    assert "dp_new@@DPEND_1.99" in run("nm", "--dynamic", copy.tree.library)
