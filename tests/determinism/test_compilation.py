"""No build fuses operations, and a build that would change the bits is refused."""

import re

import pytest
from platforms import AARCH64, FOREIGN, GCC, NO_INLINE, PLATFORMS, write_drop_in
from project import ROOT, CommandError, run

X86_FUSED = r"vfn?m(?:add|sub)\w*"
ARM_FUSED = r"fn?m(?:add|sub)|fn?ml[as]\w*|fcmla"
# Not fadds, which is how GCC converts a uint64_t to a double, exactly.
X87_ARITHMETIC = r"fadd[lp]?|f(?:subr?|mul|divr?|sqrt)[lsp]?"


def instructions(code, pattern):
    # Apple's CPUs have these instructions too, and its syntax puts a suffix on the mnemonic.
    features = "--mattr=+sha3,+v8.5a,+dotprod,+fullfp16"
    listing = run("llvm-objdump", "--disassemble", "--no-show-raw-insn", features, code)
    assert "<unknown>" not in listing
    return set(re.findall(rf"^ *\w+:\s+({pattern})[\s.]", listing, re.MULTILINE))


def fused(code):
    return instructions(code, f"{X86_FUSED}|{ARM_FUSED}")


@pytest.fixture(scope="module")
def drop_in(tmp_path_factory):
    return write_drop_in(tmp_path_factory.mktemp("drop-in"))


@pytest.mark.parametrize("name", [name for name in PLATFORMS if not name.startswith("wasm")])
def test_no_fused_instructions(builds, name):
    assert fused(builds[name].code) == set()


@pytest.mark.parametrize("name", ["gcc", "clang", "drop-in-gcc-native", "drop-in-clang-native"])
def test_the_avx512_kernel_is_among_the_code_checked(builds, name):
    assert re.search(r"vmulpd\s.*%zmm", run("llvm-objdump", "--disassemble", builds[name].code))


@pytest.mark.parametrize("name", FOREIGN)
def test_macos_links_and_fuses_nothing(builds, name):
    assert "Format: Mach-O" in run("llvm-readobj", "--file-headers", builds[name].program)
    assert fused(builds[name].code) == set()


def test_drop_in_fuses_nothing_on_aarch64(drop_in, tmp_path):
    run(*AARCH64, "-O2", NO_INLINE, "-c", drop_in, "-o", tmp_path / "dpend.o")
    assert fused(tmp_path / "dpend.o") == set()


@pytest.mark.parametrize("compiler", [(*GCC, "-mfma"), AARCH64], ids=["x86", "aarch64"])
def test_the_search_finds_fused_instructions(tmp_path, compiler):
    source = "double f(double a, double b, double c) { return a * b + c; }"
    run(*compiler, "-O2", "-xc", "-c", "-", "-o", tmp_path / "fused.o", stdin=source)
    assert fused(tmp_path / "fused.o")


def test_i686_does_no_x87_arithmetic(builds):
    assert instructions(builds["i686"].code, X87_ARITHMETIC) == set()
    assert instructions(builds["i686"].code, "mulsd")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("gcc -ffast-math", "fast-math"),
        ("gcc -Ofast", "fast-math"),
        ("gcc -funsafe-math-optimizations", "fast-math"),
        ("gcc -freciprocal-math", "fast-math"),
        ("gcc -ffinite-math-only", "fast-math"),
        ("clang -ffast-math", "fast-math"),
        ("clang -Ofast", "fast-math"),
        ("clang -ffinite-math-only", "fast-math"),
        ("clang -ffast-math -fno-finite-math-only", "fast-math"),
        ("clang -funsafe-math-optimizations", "fast-math"),
        ("clang -freciprocal-math", "fast-math"),
        ("clang -fno-signed-zeros", "fast-math"),
        ("gcc -mfpmath=387", "x87"),
        ("gcc -mfpmath=both", "x87"),
        ("i686-linux-gnu-gcc", "x87"),
        ("i686-linux-gnu-gcc -msse2", "x87"),
        ("clang --target=i686-linux-gnu -mno-sse2", "x87"),
    ],
)
def test_inexact_arithmetic_is_refused(drop_in, command, cause):
    options = ("-fsyntax-only", "-Wfatal-errors", f"-I{ROOT / 'include'}", f"-I{ROOT / 'lib'}")
    for source in (ROOT / "lib" / "math" / "elementary.c", drop_in):
        with pytest.raises(CommandError, match=f"dpend cannot be compiled with {cause}"):
            run(*command.split(), *options, source)
