"""The builds whose bits are compared, and how to run a program on each."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from project import LIBRARY_ONLY, ROOT, STRICT_C, run

HERE = Path(__file__).resolve().parent
HASHES = HERE / "hashes.txt"
(Path.home() / ".cache").mkdir(exist_ok=True)
WINE_ENV = {
    # A prefix holds a link to /, which tools that walk the checkout would follow.
    "WINEPREFIX": str(Path.home() / ".cache" / "dpend-wine"),
    "WINEDEBUG": "-all",
    # Otherwise Wine offers to download Mono and Gecko, and makes desktop menus.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
}


@dataclass(frozen=True)
class Platform:
    compiler: tuple[str, ...]
    kernels: tuple[str, ...] = ("scalar", "sse2")
    """Instruction sets that must be seen to run. Others run if the CPU has them."""
    meson: tuple[str, ...] = ()
    drop_in: tuple[str, ...] | None = None
    """If given, the library is dpend.c with these flags alone, and Meson plays no part."""
    runner: tuple[str, ...] = ()
    link: tuple[str, ...] = ()
    slow: bool = False
    """It runs the brief fingerprint."""


def cross(name: str) -> tuple[str, ...]:
    return (f"--cross-file={HERE / 'cross' / name}.ini",)


GCC, CLANG = ("gcc",), ("clang",)
AARCH64, WASM = ("aarch64-linux-gnu-gcc",), ("clang", "--target=wasm32-wasi")
CLANG_AARCH64 = (*CLANG, "--target=aarch64-linux-gnu")
CLANG_MINGW = (*CLANG, "--target=x86_64-w64-mingw32")
# A recent Clang that brings the headers and libraries of other systems. `run` installs it.
ZIG = (str(ROOT / ".cache" / "zig-0.17.0" / "bin" / "python-zig"), "cc", "-g0")
QEMU_AARCH64 = ("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu")
NODE = ("node", "--no-warnings", "--experimental-wasi-unstable-preview1", str(HERE / "wasi.mjs"))
# The default is 64 KiB, and nothing guards its end.
WASM_STACK = ("-Wl,-z,stack-size=262144",)
# It compiles in a third of the time, for builds that add only a system or a second compiler.
NO_INLINE = "-fno-inline"
NATIVE = ("-O3", "-march=native")
# A disassembler would read the tables as instructions.
NO_DATA_IN_CODE = "-fno-jump-tables"
# Clang does not find libgcc in the folder where Debian's MinGW keeps it.
MINGW_LIBGCC = tuple(
    f"-L{path}" for path in Path("/usr/lib/gcc/x86_64-w64-mingw32").glob("*-win32")
)

PLATFORMS = {
    "gcc": Platform(GCC),
    "gcc-debug": Platform(GCC, meson=("-Dbuildtype=debug",), slow=True),
    "clang": Platform(CLANG),
    "clang-debug": Platform(CLANG, meson=("-Dbuildtype=debug",), slow=True),
    "aarch64": Platform(
        AARCH64, ("scalar", "neon"), cross("aarch64"), runner=QEMU_AARCH64, slow=True
    ),
    "aarch64-clang": Platform(
        CLANG_AARCH64,
        ("scalar", "neon"),
        drop_in=("-O2", NO_INLINE),
        runner=QEMU_AARCH64,
        slow=True,
    ),
    "i686": Platform(
        ("i686-linux-gnu-gcc", "-msse2", "-mfpmath=sse"),
        meson=(*cross("i686"), f"-Dc_args={NO_INLINE}"),
        link=("-static",),
    ),
    "windows-dll": Platform(("x86_64-w64-mingw32-gcc",), meson=cross("mingw"), runner=("wine",)),
    "windows-dll-clang": Platform(
        CLANG_MINGW,
        meson=(
            *cross("mingw-clang"),
            f"-Dc_args={NO_DATA_IN_CODE} {NO_INLINE}",
            f"-Dc_link_args={' '.join(MINGW_LIBGCC)}",
        ),
        runner=("wine",),
        link=("-fuse-ld=lld", *MINGW_LIBGCC),
    ),
    "wasm": Platform(WASM, ("scalar",), drop_in=("-O2", NO_INLINE), runner=NODE, link=WASM_STACK),
    # Emscripten defines __SSE2__ under -msse2.
    "wasm-simd": Platform(
        WASM,
        ("scalar", "wasm"),
        drop_in=("-O2", "-msimd128", "-D__SSE2__"),
        runner=NODE,
        link=WASM_STACK,
    ),
    "drop-in-gcc-native": Platform(GCC, drop_in=NATIVE),
    "drop-in-clang-native": Platform(CLANG, drop_in=NATIVE),
}

# These are compiled, linked and disassembled, but cannot run here.
FOREIGN = {
    "macos": Platform(
        (*ZIG, "-target", "aarch64-macos"), drop_in=("-O2", NO_DATA_IN_CODE, NO_INLINE)
    ),
}


def write_drop_in(folder: Path) -> Path:
    run(sys.executable, ROOT / "lib" / "amalgamate.py", folder)
    return folder / "dpend.c"


@dataclass
class Build:
    """The library and the fingerprint program for one platform, made on first use."""

    platform: Platform
    folder: Path

    @cached_property
    def code(self) -> Path:
        """The object file or archive that holds the library's machine code."""
        compiler, flags = self.platform.compiler, self.platform.drop_in
        if flags is not None:
            code = self.folder / "dpend.o"
            warnings = ("-Wall", "-Wextra", "-Werror")
            run(*compiler, *flags, *warnings, "-c", write_drop_in(self.folder), "-o", code)
            return code
        # A cross build gets no more options than a user would give.
        is_cross = any(option.startswith("--cross-file") for option in self.platform.meson)
        options = ("-Dwerror=true", *self.platform.meson, *(() if is_cross else LIBRARY_ONLY))
        run(
            "meson",
            "setup",
            *options,
            self.folder,
            ROOT,
            env={"CC": "cc" if is_cross else compiler[0]},
        )
        run("meson", "compile", "-C", self.folder, "dpend:shared_library", "dpend:static_library")
        return self.folder / "lib" / "libdpend.a"

    @cached_property
    def program(self) -> Path:
        # Windows looks for the DLL beside the program.
        program = self.code.with_name("fingerprint.exe")
        library = next(program.parent.glob("*.dll"), self.code)
        flags: tuple[str, ...] = (*STRICT_C, "-O1", "-ffp-contract=off", f"-I{ROOT / 'include'}")
        flags += (str(HERE / "fingerprint.c"), str(library), "-lm", *self.platform.link)
        run(*self.platform.compiler, *flags, "-o", program)
        return program

    def run(self, *arguments: str, stdin: str = "") -> str:
        return run(*self.platform.runner, self.program, *arguments, stdin=stdin, env=WINE_ENV)

    @cached_property
    def fingerprint(self) -> str:
        return self.run("brief") if self.platform.slow else self.run()

    @cached_property
    def snapshots(self) -> str:
        return self.run("save")


def hashes(fingerprint: str) -> list[str]:
    """Its lines, without instruction sets. Sets that agree then make one line."""
    pairs = (line.split() for line in fingerprint.splitlines())
    return sorted({f"{name.partition('@')[0]} {value}" for name, value in pairs})


def instruction_sets(fingerprint: str) -> set[str]:
    return {line.split()[0].partition("@")[2] for line in fingerprint.splitlines()} - {""}
