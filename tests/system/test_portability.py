"""Builds on the oldest GLib, and as a conda package. These need micromamba, and download from conda-forge."""

import shutil

import pytest
from support import OPCOV, SOURCE, run

pytestmark = pytest.mark.long


def conda_environment(folder, *packages):
    run(folder, "micromamba", "create", "-y", "-p", folder / "env", "-c", "conda-forge", *packages)
    return folder / "env"


def test_clang_and_glib_2_72(tmp_path):
    libraries = conda_environment(tmp_path, "glib=2.72", "yaml") / "lib"
    run(SOURCE, "scripts/build", tmp_path / "build", "-Dtests=false", "-Doptimization=1",
        CC="clang", PKG_CONFIG_PATH=str(libraries / "pkgconfig"), LDFLAGS=f"-Wl,-rpath,{libraries}")
    program = tmp_path / "build/opcov"
    assert str(libraries / "libglib-2.0.so") in run(tmp_path, "ldd", program).stdout
    run(SOURCE, "pytest-3", "-q", "-n", "auto", "-m", "not slow and not long", "tests/system", OPCOV=str(program))


def test_the_conda_recipe_builds_and_passes_its_own_tests(tmp_path):
    run(SOURCE, "micromamba", "run", "-p", conda_environment(tmp_path, "rattler-build", "patchelf"),
        "rattler-build", "build", "-r", "packaging/conda", "-c", "conda-forge", "--output-dir", tmp_path / "out")
    [package] = (tmp_path / "out").glob("*/opcov-*.conda")
    version = run(SOURCE, OPCOV, "--version").stdout.split()[1]
    assert package.name.startswith(f"opcov-{version}-")
    shutil.rmtree(tmp_path)  # gigabytes of compilers
