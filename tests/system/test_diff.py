"""`opcov diff` on reports, folders and git revisions."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
import yaml
from support import (
    BACKENDS,
    OPCOV,
    OPS,
    SOURCE,
    assert_refused,
    backend_source,
    commit,
    git,
    opcov,
    run,
    scan,
    source_of_tests,
    write,
    write_project,
)

GAIN = ["npu gained neg (was missing, is supported) at npu/ops.c:13"]


@pytest.fixture
def history(project: Path) -> Path:
    """The last commit gives npu neg."""
    commit(project)
    write(project / "npu/ops.c", backend_source(OPS[:-1]))
    commit(project)
    return project


@pytest.fixture
def temporary(tmp_path: Path) -> Path:
    (tmp_path / "tmp").mkdir()
    return tmp_path / "tmp"


def changes(folder: Path, *operands: str, **environment: str) -> list[str]:
    done = opcov(folder, "diff", *operands, *BACKENDS, "--format", "json", status=0, **environment)
    return [change["message"] for change in json.loads(done.stdout)["changes"]]


def every_file(folder: Path) -> dict[Path, int]:
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


def test_revisions_are_read_without_touching_the_work_tree(history: Path, temporary: Path) -> None:
    write(history / "cpu/ops.c", backend_source(OPS[1:]))
    before = every_file(history)
    assert changes(history, "HEAD~1", "main", TMPDIR=str(temporary)) == GAIN
    assert every_file(history) == before and not every_file(temporary)


def test_reports_folders_and_revisions_mix(history: Path, tmp_path: Path) -> None:
    write_project(tmp_path / "old")
    scan(tmp_path / "old", "-o", "../old.json")
    scan(history, "-o", "../new.json")
    for old in ["../old.json", "../old", "HEAD~1"]:
        for new in ["../new.json", ".", "HEAD"]:
            assert changes(history, old, new) == GAIN
    assert opcov(tmp_path, "diff", "new.json", "new.json").stdout == "No changes.\n"


def test_a_folder_inside_the_repository_and_files_that_git_ignores(project: Path) -> None:
    commit(project.parent)
    write(project / "npu/ops.c", backend_source(OPS[:-1]))
    write(project / ".gitignore", "*.c\n")
    write(project / ".gitattributes", "*.c export-ignore\n")
    commit(project.parent)
    assert changes(project, "HEAD~1", "HEAD") == changes(project.parent, "HEAD~1", "HEAD", "project") == GAIN


def test_a_revision_from_before_the_configuration_borrows_it(history: Path) -> None:
    write(history / "opcov.json", json.dumps({"backends": {"chip": "npu"}, "tests": "tests"}))
    assert "chip gained neg" in opcov(history, "diff", "HEAD~1", "HEAD").stdout


@pytest.mark.parametrize(
    "flags", [{"compile_commands": "build/compile_commands.json"}, {"includes": ["include", "build"]}]
)
def test_a_revision_has_its_own_headers_and_the_work_trees_build(project: Path, flags: dict[str, object]) -> None:
    guarded = backend_source(OPS[:-1]).replace("    case OP_NEG", "#if NEW && BUILT\n    case OP_NEG")
    write(project / "npu/ops.c", "#include <new.h>\n#include <built.h>\n" + guarded.replace("    }", "#endif\n    }"))
    write(project / "build/built.h", "#define BUILT 1\n")
    entry = {"directory": str(project / "build"), "file": "../npu/ops.c", "command": "cc -I../include -I. -c ops.c"}
    write(project / "build/compile_commands.json", json.dumps([entry]))
    write(project / ".gitignore", "build\n")
    write(project / "opcov.json", json.dumps(flags))
    for value in [0, 1]:
        write(project / "include/new.h", f"#define NEW {value}\n")
        commit(project)
    assert changes(project, "HEAD", ".") == []
    [change] = changes(project.parent, "HEAD~1", "HEAD", "project")
    assert change.startswith("npu gained neg (was missing, is supported)")


def test_a_regression_fails_only_when_asked(history: Path) -> None:
    text = opcov(history, "diff", "HEAD", "HEAD~1", *BACKENDS, "--format", "markdown").stdout
    assert text.startswith("## Op coverage regressions (1)\n\n- npu lost neg")
    opcov(history, "diff", "HEAD", "HEAD~1", *BACKENDS, "--fail-on-regression", status=1)
    opcov(history, "diff", "HEAD~1", "HEAD", *BACKENDS, "--fail-on-regression")


def test_bad_operands_are_refused(history: Path, temporary: Path) -> None:
    for operands, cause in [
        (["HEAD"], "name two"),
        (["HEAD~9", "HEAD"], '"HEAD~9" is not a report, a folder or a git revision: git knows none'),
        (["old.json", "HEAD"], "old.json: No such file"),
        (["cpu/ops.c", "HEAD"], "cpu/ops.c:"),
        (["--", "--output=x", "HEAD"], "is not a report"),
        (["HEAD~1", "HEAD", "--backend", "gpu=absent"], "HEAD~1: "),
    ]:
        assert_refused(opcov(history, "diff", *operands, status=2, TMPDIR=str(temporary)), cause)
        assert not every_file(temporary)


def tripwire(tmp_path: Path) -> str:
    """A command that leaves tmp_path/ran behind."""
    write(tmp_path / "tripwire", f"#!/bin/sh\ntouch '{tmp_path}/ran'\nexit 1\n")
    (tmp_path / "tripwire").chmod(0o755)
    return str(tmp_path / "tripwire")


def test_nothing_that_the_repository_names_is_run(history: Path, tmp_path: Path) -> None:
    write(history / ".git/info/attributes", "* filter=x diff=x\n")
    for key in [
        "core.fsmonitor",
        "core.pager",
        "filter.x.smudge",
        "filter.x.clean",
        "diff.x.textconv",
        "diff.external",
    ]:
        git(history, "config", key, tripwire(tmp_path))
    for hook in ["post-checkout", "post-index-change", "reference-transaction"]:
        shutil.copy(tripwire(tmp_path), history / ".git/hooks" / hook)
    assert changes(history, "HEAD~1", "HEAD") == changes(history, "HEAD~1", ".") == GAIN
    opcov(history, "explain", "neg", *BACKENDS)
    assert not (tmp_path / "ran").exists()
    git(history, "status")
    assert (tmp_path / "ran").exists()


def test_a_partial_clone_fetches_nothing(history: Path, tmp_path: Path) -> None:
    blob = git(history, "rev-parse", "HEAD~1:npu/ops.c")
    (history / ".git/objects" / blob[:2] / blob[2:]).unlink()
    git(history, "config", "remote.origin.url", str(tmp_path))
    git(history, "config", "remote.origin.promisor", "true")
    git(history, "config", "remote.origin.uploadpack", tripwire(tmp_path))
    assert_refused(opcov(history, "diff", "HEAD~1", "HEAD", *BACKENDS, status=2), "partial clone")
    assert not (tmp_path / "ran").exists()


def test_no_name_in_a_tree_leads_out_of_the_copy(history: Path, tmp_path: Path, temporary: Path) -> None:
    def store(*command: str, text: str) -> str:
        return subprocess.check_output(["git", *command], cwd=history, input=text, text=True).strip()

    link = store("hash-object", "-w", "--stdin", text=str(tmp_path))
    inner = store("mktree", text=f"100644 blob {link}\tescaped\n")
    climbing = inner
    for _ in range(3):
        climbing = store("mktree", text=f"040000 tree {climbing}\t..\n")
    sound = git(history, "ls-tree", "HEAD") + "\n"
    dots = store("mktree", text=f"{sound}040000 tree {climbing}\t..\n")
    twice = store("mktree", text=f"{sound}120000 blob {link}\tout\n040000 tree {inner}\tout\n")
    assert changes(history, "HEAD", dots, TMPDIR=str(temporary)) == []
    opcov(history, "diff", "HEAD", twice, *BACKENDS, status=2, TMPDIR=str(temporary))
    assert not list(tmp_path.rglob("escaped"))


def test_a_changed_submodule_is_owned_up_to(history: Path) -> None:
    git(history, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},npu/vendor")
    done = opcov(history, "diff", "HEAD", git(history, "write-tree"), *BACKENDS)
    assert "the submodule npu/vendor may differ" in done.stderr


def gate(folder: Path, *arguments: str, status: int = 0) -> subprocess.CompletedProcess[str]:
    return opcov(folder, "diff", *arguments, "--fail-on-regression", status=status)


@pytest.mark.parametrize("naming", ["found", "flags", "configuration"])
def test_commits_that_add_and_remove_backends(tmp_path: Path, naming: str) -> None:
    write(tmp_path / "backends/npu/README", "Soon.\n")
    commit(tmp_path)
    for backend in ["cpu", "npu"]:
        write(tmp_path / "backends" / backend / "ops.c", backend_source(OPS))
        write(tmp_path / "tests/test_ops.py", source_of_tests(OPS))
        commit(tmp_path)
    paths = {"cpu": "backends/cpu", "npu": "backends/npu"}
    flags = ["--tests=tests", *(f"--backend={name}={path}" for name, path in paths.items())] * (naming == "flags")
    if naming == "configuration":
        write(tmp_path / "opcov.json", json.dumps({"backends": paths, "tests": "tests"}))
    assert "npu gained add" in gate(tmp_path, "HEAD~2", "HEAD", *flags).stdout
    assert "npu gained add" in gate(tmp_path, "HEAD~1", ".", *flags).stdout
    assert "cpu lost add" in gate(tmp_path, "HEAD", "HEAD~2", *flags, status=1).stdout
    assert "npu lost add" in gate(tmp_path, "HEAD", "HEAD~1", *flags, status=1).stdout
    gate(tmp_path, "HEAD~2", "HEAD~2", *flags, status=2)


@pytest.fixture
def with_submodule(history: Path, tmp_path: Path) -> Path:
    """dsp is a submodule, which the last commit moves to one that lacks add."""
    write(tmp_path / "dsp/ops.c", backend_source(OPS))
    commit(tmp_path / "dsp")
    git(history, "-c", "protocol.file.allow=always", "submodule", "add", "../dsp", "dsp")
    write(history / "opcov.json", json.dumps({"backends": {"cpu": "cpu", "dsp": "dsp"}}))
    commit(history)
    write(history / "dsp/ops.c", backend_source(OPS[1:]))
    git(history / "dsp", "commit", "-qam", "A loss")
    commit(history)
    return history


def test_a_submodule_is_read_at_its_recorded_commit(with_submodule: Path) -> None:
    assert "dsp lost add" in gate(with_submodule, "HEAD~1", "HEAD", status=1).stdout
    assert gate(with_submodule, "HEAD", ".").stdout == "No changes.\n"
    git(with_submodule, "rm", "-q", "dsp")
    write(with_submodule / "opcov.json", json.dumps({"backends": {"cpu": "cpu"}}))
    assert "dsp lost sub" in gate(with_submodule, "HEAD", ".", status=1).stdout


def test_a_submodule_that_the_clone_lacks(with_submodule: Path, tmp_path: Path) -> None:
    git(tmp_path, "clone", "-q", str(with_submodule), "clone")
    commit(tmp_path / "clone")
    for new in ["HEAD", "."]:
        assert "dsp is in the submodule dsp" in gate(tmp_path / "clone", "HEAD~1", new).stderr
    assert_refused(gate(tmp_path / "clone", "HEAD~2", "HEAD", status=2), "lacks its commit of the submodule dsp")


def test_a_partial_clone_may_lack_what_no_scan_reads(project: Path, tmp_path: Path) -> None:
    for text in ["old", "new"]:
        write(project / "docs/picture.png", text)
        commit(project)
    git(project, "config", "uploadpack.allowFilter", "true")
    run(tmp_path, "git", "clone", "-q", "--filter=blob:none", project.as_uri(), "clone", GIT_NO_LAZY_FETCH="0")
    assert "?" in git(tmp_path / "clone", "rev-list", "--objects", "--missing=print", "HEAD~1")
    assert gate(tmp_path / "clone", "HEAD~1", "HEAD", *BACKENDS).stdout == "No changes.\n"


def test_a_repository_that_git_refuses_is_not_scanned(history: Path) -> None:
    for command in [["scan"], ["diff", "HEAD", "."]]:
        done = opcov(history, *command, status=2, GIT_TEST_ASSUME_DIFFERENT_OWNER="1", GIT_CONFIG_NOSYSTEM="1",
                     GIT_CONFIG_GLOBAL=os.devnull)
        assert_refused(done, f"--add safe.directory '{history}'")


def test_a_nested_worktree_is_no_part_of_the_project(history: Path) -> None:
    git(history, "worktree", "add", "-q", "npu/feature")
    write(history / "npu/ops.c", backend_source(OPS[1:]))
    assert "npu lost add" in gate(history, "HEAD", ".", *BACKENDS, status=1).stdout
    named = opcov(history, "scan", "--backend=npu=npu/feature", "--format=csv").stdout
    assert "add,binary,npu,supported" in named


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_folder_and_no_child(
    history: Path, tmp_path: Path, temporary: Path, ending: int
) -> None:
    write(
        tmp_path / "bin/git",
        f"""#!/bin/sh
case "$*" in *cat-file*) echo $$ >'{tmp_path}/new'; mv '{tmp_path}/new' '{tmp_path}/pid'; exec sleep 60;; esac
exec '{shutil.which("git")}' "$@"
""",
    )
    (tmp_path / "bin/git").chmod(0o755)
    environment = os.environ | {"TMPDIR": str(temporary), "PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    with subprocess.Popen(
        [OPCOV, "diff", "HEAD~1", "HEAD", *BACKENDS],
        cwd=history,
        env=environment,
        preexec_fn=lambda: signal.signal(ending, signal.SIG_DFL),
    ) as process:
        while not (tmp_path / "pid").exists():
            assert process.poll() is None
            time.sleep(0.01)
        assert every_file(temporary)
        process.send_signal(ending)
    assert process.returncode == -ending and not every_file(temporary)
    assert not Path("/proc", (tmp_path / "pid").read_text().strip()).exists()


def test_the_example_hook_judges_what_is_staged(history: Path) -> None:
    write(history / "opcov.json", json.dumps({"backends": {"cpu": "cpu", "npu": "npu"}, "tests": "tests"}))
    hook, path = SOURCE / "examples/ci/pre-commit", f"{Path(OPCOV).parent}:{os.environ['PATH']}"
    write(history / "npu/ops.c", backend_source(OPS[1:]))
    run(history, hook, PATH=path)
    git(history, "add", "-A")
    assert "npu lost add" in run(history, hook, status=1, PATH=path).stdout


def test_the_example_jobs_pass_a_gain_and_fail_a_loss(history: Path, tmp_path: Path) -> None:
    write(history / "opcov.json", json.dumps({"backends": {"cpu": "cpu", "npu": "npu"}, "tests": "tests"}))
    github = yaml.safe_load((SOURCE / "examples/ci/github-workflow.yml").read_text())["jobs"]["opcov"]["steps"]
    gitlab = yaml.safe_load((SOURCE / "examples/ci/gitlab-ci.yml").read_text())["opcov"]["script"]
    scripts = ["".join(step["run"] for step in github if step.get("run", "").startswith("opcov")), "\n".join(gitlab)]
    for status in [0, 1]:
        for script in scripts:
            run(
                history,
                "bash",
                "-ec",
                script,
                status=status,
                PATH=f"{Path(OPCOV).parent}:{os.environ['PATH']}",
                GITHUB_SERVER_URL="https://forge.example",
                GITHUB_STEP_SUMMARY=str(tmp_path / "summary"),
                CI_MERGE_REQUEST_DIFF_BASE_SHA="HEAD~1",
            )
        assert "(https://forge.example/" in (tmp_path / "summary").read_text() or status == 1
        assert ["npu gained neg", "npu lost add"][status] in (tmp_path / "summary").read_text()
        write(history / "npu/ops.c", backend_source(OPS[1:]))
        commit(history)
