"""The archive of `meson dist` builds, passes its tests and installs, and users can link to that."""

import shutil
import tarfile
from pathlib import Path

import pytest
from project import LIBRARY_ONLY, ROOT, STRICT_C, CommandError, run

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def release(repository, tmp_path_factory):
    """The unpacked archive, built by Clang with warnings as errors."""
    folder = tmp_path_factory.mktemp("release")
    run("meson", "setup", *LIBRARY_ONLY, folder / "dist", repository)
    run("meson", "dist", "-C", folder / "dist", "--no-tests")
    (archive,) = (folder / "dist" / "meson-dist").glob("dpend-1.*.tar.xz")
    with tarfile.open(archive) as members:
        (top,) = {name.split("/")[0] for name in members.getnames()}
    run("tar", "xf", archive, cwd=folder)

    options = ("-Dwerror=true", "-Dtests=enabled", f"--prefix={folder / 'prefix'}", "--libdir=lib")
    run("meson", "setup", *options, folder / "build", folder / top, env={"CC": "clang"})
    run("ninja", "-C", folder / "build")
    return folder


@pytest.fixture(scope="module")
def prefix(release):
    run("meson", "install", "-C", release / "build")
    return release / "prefix"


def pkg_config(prefix, *options):
    env = {"PKG_CONFIG_PATH": prefix / "lib" / "pkgconfig"}
    return run("pkg-config", "--cflags", "--libs", *options, "dpend", env=env).split()


def installed_version(prefix):
    return run("pkg-config", "--modversion", prefix / "lib" / "pkgconfig" / "dpend.pc").strip()


def needs_shared_library(program):
    return "[libdpend.so.1]" in run("readelf", "--dynamic", program)


def test_archive_passes_its_tests(release):
    run("meson", "test", "-C", release / "build", "--no-suite=slow", "--timeout-multiplier=10")


def test_installed_files(prefix):
    installed = {str(path.relative_to(prefix)) for path in prefix.rglob("*") if path.is_file()}
    headers = {f"include/dpend/{path.name}" for path in (ROOT / "include" / "dpend").iterdir()}
    real_library = f"lib/{(prefix / 'lib' / 'libdpend.so').resolve().name}"
    assert {name for name in installed if not name.startswith("bin/dp-")} == {
        *headers,
        *(real_library, "lib/libdpend.so.1", "lib/libdpend.so", "lib/libdpend.a"),
        "lib/pkgconfig/dpend.pc",
        *("lib/cmake/dpend/dpendConfig.cmake", "lib/cmake/dpend/dpendConfigVersion.cmake"),
    }


def test_pkg_config_shared(prefix, tmp_path, prints_theta1):
    run("cc", *STRICT_C, HERE / "main.c", *pkg_config(prefix), cwd=tmp_path)
    assert needs_shared_library(tmp_path / "a.out")
    prints_theta1(tmp_path / "a.out", env={"LD_LIBRARY_PATH": prefix / "lib"})


def test_pkg_config_static(prefix, tmp_path, prints_theta1):
    run("cc", "-static", HERE / "main.c", *pkg_config(prefix, "--static"), cwd=tmp_path)
    assert not needs_shared_library(tmp_path / "a.out")
    prints_theta1(tmp_path / "a.out")


@pytest.mark.parametrize("compiler", ["g++ -std=c++11", "clang++ -std=c++20"])
def test_cxx(prefix, tmp_path, prints_theta1, compiler):
    warnings = ("-Wall", "-Wextra", "-Wpedantic", "-Wold-style-cast", "-Werror")
    run(*compiler.split(), *warnings, HERE / "main.cpp", *pkg_config(prefix), cwd=tmp_path)
    prints_theta1(tmp_path / "a.out", env={"LD_LIBRARY_PATH": prefix / "lib"})


@pytest.mark.parametrize("language", ["-xc -std=c99", "-xc++ -std=c++11"])
def test_each_header_stands_alone(prefix, language):
    headers = sorted((prefix / "include" / "dpend").iterdir())
    run("gcc", *language.split(), "-Wall", "-Wpedantic", "-Werror", "-fsyntax-only", *headers)


def configure_cmake(prefix, folder, version):
    options = (f"-DCMAKE_PREFIX_PATH={prefix}", f"-DWANTED_VERSION={version}")
    run("cmake", "-GNinja", "-S", HERE / "cmake", "-B", folder, *options)


def test_cmake_with_a_moved_installation(prefix, tmp_path, prints_theta1):
    moved = shutil.copytree(prefix, tmp_path / "moved here", symlinks=True)
    build = tmp_path / "build"
    configure_cmake(moved, build, "1.0")
    assert str(prefix) not in (build / "build.ninja").read_text()
    run("cmake", "--build", build)
    for name in ("with-dpend", "with-shared", "with-static", "from-cxx"):
        assert needs_shared_library(build / name) == (name != "with-static")
        prints_theta1(build / name)
    assert (build / "soname.txt").read_text() == "libdpend.so.1"


@pytest.mark.parametrize("versions", ["1.0...<2", "0.9...3", "1.0...{installed}"])
def test_cmake_accepts_a_range_that_holds_the_version(prefix, tmp_path, versions):
    configure_cmake(prefix, tmp_path, versions.format(installed=installed_version(prefix)))


@pytest.mark.parametrize("version", ["0.9", "1.99", "2", "1.99...2", "1.0...<{installed}"])
def test_cmake_refuses_a_version_that_it_cannot_serve(prefix, tmp_path, version):
    with pytest.raises(CommandError, match=r"compatible\s+with\s+requested\s+version"):
        configure_cmake(prefix, tmp_path, version.format(installed=installed_version(prefix)))


def test_meson_finds_the_installation(prefix, tmp_path, prints_theta1):
    source = shutil.copytree(HERE / "meson", tmp_path / "source")
    shutil.copy(HERE / "main.c", source)
    run("meson", "setup", f"--pkg-config-path={prefix / 'lib' / 'pkgconfig'}", "build", cwd=source)
    run("ninja", "-C", source / "build")
    prints_theta1(source / "build" / "consumer")
