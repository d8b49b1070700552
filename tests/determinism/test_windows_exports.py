"""With each Windows toolchain, the DLL exports the API, and the static library nothing."""

import re
from pathlib import Path

import pytest
from project import LIBRARY_ONLY, ROOT, run

# Microsoft's headers and libraries are not free to fetch. MinGW's headers stand in, and need
# __GNUC__, which clang-cl lacks. The C runtime is left unresolved.
ENVIRONMENT = {"INCLUDE": "/usr/x86_64-w64-mingw32/include"}
STAND_IN = """\
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#undef __GNUC__
"""
CLANG_CL = """\
[binaries]
c = '{compiler}'
c_ld = 'lld-link'
ar = 'llvm-lib'

[built-in options]
c_args = ['-Xclang', '-fgnuc-version=4.2.1', '-FI{stand_in}']
c_link_args = ['/nodefaultlib', '/noentry', '/force:unresolved']
c_winlibs = []

[host_machine]
system = 'windows'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'
"""


def check_exports(dll):
    exports = re.findall(r"Name: (\w+)", run("llvm-readobj", "--coff-exports", dll))
    assert set(exports) == set(re.findall(r"\bdp_\w+", (ROOT / "lib" / "dpend.map").read_text()))
    directives = run("llvm-readobj", "--coff-directives", dll.with_name("libdpend.a"))
    assert "export:" not in directives.lower()


@pytest.mark.parametrize("name", ["windows-dll", "windows-dll-clang"])
def test_mingw(builds, name):
    check_exports(builds[name].code.with_name("libdpend-1.dll"))


def test_clang_cl(tmp_path):
    compiler = Path(run("llvm-config", "--bindir").strip()) / "clang-cl"
    stand_in, cross_file = tmp_path / "stand_in.h", tmp_path / "clang-cl.ini"
    stand_in.write_text(STAND_IN)
    cross_file.write_text(CLANG_CL.format(compiler=compiler, stand_in=stand_in))
    options = (f"--cross-file={cross_file}", "-Dbuildtype=plain")
    run("meson", "setup", *LIBRARY_ONLY, *options, tmp_path / "build", ROOT, env=ENVIRONMENT)
    run("ninja", "-C", tmp_path / "build", env=ENVIRONMENT)
    check_exports(tmp_path / "build" / "lib" / "dpend-1.dll")
    assert (tmp_path / "build" / "lib" / "dpend.lib").is_file()
