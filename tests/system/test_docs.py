"""Runs every command that the docs show.

Each line of an `sh` block and each `$ ` line of a `console` block is run, in one shell for each page, in a
fresh folder that holds examples/ and docs/. A command that ends in `# exits N` must do so. The lines shown
under a command must appear in its output, in order; `...` stands for what is left out.
`<!-- not run: REASON -->` above a block exempts it.
"""

import os
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from support import OPCOV, SOURCE, opcov, run

pytestmark = pytest.mark.slow
PAGES = [*SOURCE.glob("README.md"), *sorted(SOURCE.glob("docs/*.md")), *sorted(SOURCE.glob("examples/**/*.md"))]
BLOCK = re.compile(r"(<!-- not run: .+ -->\s*)?^```(\w*)\n((?s:.*?))^```$", re.MULTILINE)


@dataclass
class Shown:
    command: str
    output: list[str] = field(default_factory=list)

    @property
    def status(self) -> int:
        found = re.search(r"# exits (\d)", self.command)
        return int(found[1]) if found else 0


def commands_of(page: str) -> list[Shown]:
    shown: list[Shown] = []
    for exempt, language, body in BLOCK.findall(page):
        assert language not in ["bash", "shell"], "name a block of commands sh or console, so that it is run"
        if exempt or language not in ["sh", "console"]:
            continue
        for line in filter(str.strip, body.replace("\\\n", " ").splitlines()):
            if language == "console" and not line.startswith("$ "):
                shown[-1].output.append(line)
            elif not line.startswith("#"):
                shown.append(Shown(line.removeprefix("$ ")))
    return shown


def assert_shows(shown: Shown, output: str) -> None:
    remaining = iter(output.splitlines())
    for line in shown.output:
        if line.strip() != "...":
            pattern = ".*".join(re.escape(part.strip()) for part in line.split("..."))
            assert any(
                re.fullmatch(pattern, got.strip()) for got in remaining
            ), f"{shown.command}\nno {line!r} in:\n{output}"


def run_page(page: str, scratch: Path) -> None:
    folder = scratch / "page"
    for name in ["examples", "docs"]:
        shutil.copytree(SOURCE / name, folder / name)
    (folder / "build").mkdir()
    (folder / "build/opcov").symlink_to(OPCOV)
    commands = commands_of(page)
    script = "".join(
        f"{{ {shown.command}\n}} >'{scratch}/{index}' 2>&1 </dev/null; echo $?\n"
        for index, shown in enumerate(commands)
    )
    author = {f"GIT_{who}_{what}": "test" for who in ["AUTHOR", "COMMITTER"] for what in ["NAME", "EMAIL"]}
    done = run(
        folder,
        "bash",
        "-o",
        "pipefail",
        "-c",
        script,
        status=0,
        PATH=f"{folder}/build:{os.environ['PATH']}",
        COLUMNS="100",
        **author,
    )
    for index, (shown, status) in enumerate(zip(commands, done.stdout.split(), strict=True)):
        output = (scratch / str(index)).read_text(encoding="utf-8")
        assert int(status) == shown.status, f"{shown.command}\n{output}"
        assert_shows(shown, output)


@pytest.mark.parametrize("page", PAGES, ids=[str(page.relative_to(SOURCE)) for page in PAGES])
def test_commands(page: Path, tmp_path: Path) -> None:
    run_page(page.read_text(encoding="utf-8"), tmp_path)


@pytest.mark.parametrize("block", ["$ opcov ops nonsense", "$ opcov ops relu # exits 1", "$ opcov ops relu\nsigmoid"])
def test_a_page_that_is_wrong_fails(block: str, tmp_path: Path) -> None:
    with pytest.raises(AssertionError):
        run_page(f"```console\n{block}\n```\n", tmp_path)


def test_links_lead_somewhere() -> None:
    for page in PAGES:
        prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
        for target in re.findall(r"\]\((?!\w+:)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_every_command_has_an_example_and_every_flag_is_documented() -> None:
    docs = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    for command in re.findall(r"^  (\w+)  ", opcov(SOURCE, "--help").stdout, re.MULTILINE):
        text = opcov(SOURCE, command, "--help").stdout
        assert text == opcov(SOURCE, "help", command).stdout
        assert f"Example:\n  opcov {command}" in text
        for flag in re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE):
            assert re.search(rf"{flag}(?![\w-])", docs), f"no page names {command}'s {flag}"
