"""Installs opcov in each way that the docs offer, and uses it with the checkout gone."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from support import BACKENDS, OPCOV, OPS, SOURCE, backend_source, commit, git, run, write, write_project

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not (SOURCE / ".git").exists(), reason="`meson dist` needs a git checkout"),
]


def clone_work_tree(scratch: Path) -> Path:
    """A clone of the files as they are now, committed or not."""
    for name in git(SOURCE, "ls-files", "--cached", "--others", "--exclude-standard", "-z").split("\0"):
        if (SOURCE / name).is_file():
            (scratch / "origin" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(SOURCE / name, scratch / "origin" / name)
    commit(scratch / "origin")
    git(scratch, "clone", "-q", (scratch / "origin").as_uri(), "clone")
    return scratch / "clone"


@pytest.fixture(scope="module")
def installed(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Holds prefix/, from the build under test, and opcov.deb, from a clone's tarball."""
    scratch, result = tmp_path_factory.mktemp("sources"), tmp_path_factory.mktemp("installed")
    run(Path(OPCOV).parent, "meson", "install", "--no-rebuild", "--destdir", scratch / "root")
    [program] = (scratch / "root").rglob("bin/opcov")
    shutil.move(program.parents[1], result / "prefix")
    clone = clone_work_tree(scratch)
    run(clone, "scripts/setup")
    run(clone, "meson", "setup", "build", "-Dtests=false")
    run(clone, "meson", "dist", "-C", "build", "--no-tests", "--formats", "gztar")
    [tarball] = clone.glob("build/meson-dist/*.tar.gz")
    run(scratch, "tar", "xf", tarball)
    for tool in ["npm", "node"]:
        write(scratch / "bin" / tool, "#!/bin/sh\nexit 1\n")
        (scratch / "bin" / tool).chmod(0o755)
    unpacked = scratch / tarball.name.removesuffix(".tar.gz")
    # The other builds use gcc. What is tested here does not need an optimised program.
    path = f"{scratch}/bin:{os.environ['PATH']}"
    package = run(unpacked, "scripts/build-deb", scratch, "-Doptimization=0", PATH=path, CC="clang").stdout.strip()
    shutil.move(package, result / "opcov.deb")
    run(result, "dpkg-deb", "--extract", "opcov.deb", "deb")
    shutil.rmtree(scratch)
    return result


@pytest.mark.parametrize("prefix", ["prefix", "deb/usr"])
def test_it_scans_scaffolds_and_checks(installed: Path, prefix: str, tmp_path: Path) -> None:
    program = installed / prefix / "bin/opcov"
    run(write_project(tmp_path), program, "scan", *BACKENDS, "-o", "report.json", "-o", "report.html")
    run(tmp_path, program, "scaffold", "--from", "report.json", "--out", "kernels")
    checked = json.loads(run(tmp_path, program, "check", "kernels", "--format", "json").stdout)
    assert {kernel["op"]: kernel["status"] for kernel in checked["kernels"]} == {"neg": "pass", "sinh": "pass"}
    assert re.search(r"tree-sitter \d+\.\d+", run(tmp_path, program, "--version").stdout)


@pytest.mark.parametrize("prefix", ["prefix", "deb/usr"])
def test_it_finds_libclang(installed: Path, prefix: str, tmp_path: Path) -> None:
    source = re.sub(r".*OP_SINH.*\n", r"#if FAST\n\g<0>#endif\n", backend_source(OPS))
    write(write_project(tmp_path) / "npu/ops.c", "#include <stddef.h>\n" + source)
    cases: list[tuple[list[str], str]] = [([], "partial"), (["-DFAST"], "supported"), (["-DFAST=0"], "missing")]
    for flags, status in cases:
        done = run(tmp_path, installed / prefix / "bin/opcov", "scan", *BACKENDS, *flags, "--format=csv", "--strict")
        assert f"sinh,unary,npu,{status}," in done.stdout


def test_the_package_names_what_it_needs(installed: Path) -> None:
    needs = run(installed, "dpkg-deb", "--field", "opcov.deb", "Depends", "Recommends").stdout
    [llvm] = re.findall(r"libclang-(\d+)", run(installed, "deb/usr/bin/opcov", "--version").stdout)
    assert {"libglib2.0-0", "libcjson1", "git", "qemu-user", f"libclang1-{llvm}"} <= set(re.split(r"[\s,]+", needs))
    run(installed, "apt-get", "install", "--simulate", "./opcov.deb")
    for path in ["man/man1/opcov.1.gz", "zsh/vendor-completions/_opcov", "doc/opcov/docs/ci.md", "doc/opcov/copyright"]:
        assert (installed / "deb/usr/share" / path).is_file()
    run(installed / "deb/usr/share/doc/opcov/examples/ci", installed / "deb/usr/bin/opcov", "scan")


def test_the_manual_page(installed: Path) -> None:
    page = installed / "prefix/share/man/man1/opcov.1"
    text = re.sub(".\b", "", run(installed, "mandoc", "-W", "warning", "-T", "ascii", page).stdout)
    assert "opcov scaffold [OPTION...]" in text and "--fail-under [NAME=]PERCENT" in text


BASH = """source share/bash-completion/completions/opcov
read -ra COMP_WORDS <<<"$1"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _opcov; echo "${COMPREPLY[@]}" """
FISH = "source share/fish/vendor_completions.d/opcov.fish; complete -C $argv[1]"
# Completion runs only in a line editor, so this types into one and has it print the line that results.
ZSH = r"""zmodload zsh/zpty; zpty shell zsh -fi
zpty -w shell 'fpath=($PWD/share/zsh/site-functions $fpath); autoload compinit; compinit -uD'
zpty -w shell 'opcov() { print "<$@"">"; exit }'
zpty -w shell "$1"$'\t'; zpty -r shell result '*<[a-z]*>*'; print -r -- ${${result##*<}%%>*}"""


@pytest.mark.parametrize(
    "shell",
    [["bash", "-c", BASH, "bash"], ["fish", "-Nc", FISH], ["zsh", "-fc", ZSH, "zsh"]],
    ids=["bash", "fish", "zsh"],
)
def test_completions(installed: Path, shell: list[str]) -> None:
    for typed, word in [
        ("expl", "explain"),
        ("scan --base", "--baseline"),
        ("scan --format sar", "sarif"),
        ("scan --view dt", "dtypes"),
        ("explain quick_g", "quick_gelu"),
    ]:
        offered = run(installed / "prefix", "timeout", "60", *shell, f"opcov {typed}", HOME=str(installed)).stdout
        assert word in re.split(r"[\s=]+", offered)
