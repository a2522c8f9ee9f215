"""Each format, read back by a parser that we did not write."""

import csv
import io
import json
import os
import pty
import re
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from support import (
    BACKENDS,
    ODD_BACKEND,
    ODD_FILE,
    OPCOV,
    OPS,
    assert_refused,
    backend_source,
    commit,
    opcov,
    run,
    scan,
    write,
)

FORMATS = ["text", "markdown", "json", "csv", "html", "sarif", "junit", "github", "gitlab", "badge"]


def report(folder: Path, name: str, *arguments: str) -> str:
    return opcov(folder, "scan", "--format", name, *arguments).stdout


class Rendered(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.tags: set[str] = set()
        self.links: set[str] = set()
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.add(tag)
        self.links |= {unquote(value or "") for name, value in attrs if name == "href"}

    def handle_data(self, data: str) -> None:
        self.text += data


def test_markdown_keeps_text_as_text(odd_project: Path) -> None:
    for view in ["full", "matrix", "dtypes"]:
        (odd_project / "report.md").write_text(report(odd_project, "markdown", "--view", view), encoding="utf-8")
        page = Rendered(run(odd_project, "cmark-gfm", "--unsafe", "-e", "table", "report.md").stdout)
        assert page.tags <= set("h2 h3 p a code strong ul li table thead tbody tr th td".split())
        assert ODD_BACKEND in page.text
        assert view == "dtypes" or f"{ODD_FILE}#L3" in page.links


def test_csv_has_a_record_for_each_cell_and_no_formula(odd_project: Path) -> None:
    records = list(csv.DictReader(io.StringIO(report(odd_project, "csv"))))
    cells = {(record["op"], record["backend"]): record for record in records}
    assert len(records) == len(cells) == 2 * len(OPS)
    added = cells["add", "'" + ODD_BACKEND]
    assert (added["status"], added["file"], added["line"], added["test_line"]) == ("supported", ODD_FILE, "3", "1")
    assert cells["log", "cpu"]["findings"] == "untested"
    assert not [field for record in records for field in record.values() if field.startswith(tuple("=+-@"))]


def test_junit_counts_its_cases(odd_project: Path) -> None:
    suites = {suite.get("name"): suite for suite in ElementTree.fromstring(report(odd_project, "junit"))}
    assert set(suites) == {"cpu", ODD_BACKEND, "findings"}
    for suite in suites.values():
        assert (suite.get("tests"), suite.get("failures")) == (str(len(suite)), str(len(suite.findall("*/failure"))))
    assert [case.get("name") for case in suites[ODD_BACKEND] if len(case)] == ["sinh"]
    assert suites[ODD_BACKEND][0].get("file") == ODD_FILE


def test_github_annotations_are_one_line_each(odd_project: Path) -> None:
    command = re.compile(r"::(?:notice|warning) file=([^,:]+),line=\d+,title=([^,:]+)::(.+)")
    lines = [command.fullmatch(line) for line in report(odd_project, "github").splitlines()]
    remarks = {unquote(found[2]): unquote(found[3]) for found in lines if found}
    assert all(lines) and any(title.startswith("untested: log") for title in remarks)
    assert remarks[f"op-missing: sinh in {ODD_BACKEND}"].startswith(
        f"sinh is missing from {ODD_BACKEND}; it works in cpu"
    )


def test_sarif_and_gitlab_name_paths_from_the_repository_root(project: Path) -> None:
    commit(project.parent)
    [sarif] = json.loads(scan(project, "--format", "sarif").stdout)["runs"]
    issues = json.loads(scan(project.parent, "project", "--format", "gitlab").stdout)
    assert [result["ruleId"] for result in sarif["results"]] == [issue["check_name"] for issue in issues]
    assert {issue["check_name"] for issue in issues} == {"untested", "op-missing"}
    for result, issue in zip(sarif["results"], issues):
        [location] = result["locations"]
        assert location["physicalLocation"]["artifactLocation"]["uri"] == issue["location"]["path"]
        assert (project.parent / issue["location"]["path"]).is_file() and issue["location"]["lines"]["begin"] > 0
        assert result["partialFingerprints"] == {"opcovIdentity/v1": issue["fingerprint"]}
        assert sarif["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]


def test_fingerprints_survive_moved_code(project: Path) -> None:
    def fingerprints() -> list[str]:
        return [issue["fingerprint"] for issue in json.loads(scan(project, "--format", "gitlab").stdout)]

    before = fingerprints()
    write(project / "cpu/ops.c", "\n\n" + backend_source(reversed(OPS)))
    assert fingerprints() == before and len(set(before)) == len(before)


def test_badge_shows_the_chosen_backend(odd_project: Path) -> None:
    cases: list[tuple[list[str], str]] = [
        ([], "op coverage: 95.8%"),
        (["--only-backend", ODD_BACKEND], f"{ODD_BACKEND} ops: 91.7%"),
    ]
    for arguments, title in cases:
        assert ElementTree.fromstring(report(odd_project, "badge", *arguments)).findtext("{*}title") == title


def test_one_run_writes_every_format_alike_in_any_locale(odd_project: Path, tmp_path: Path) -> None:
    (odd_project / os.fsdecode(b"cpu/latin\xe9.c")).write_bytes(
        backend_source(OPS).encode().replace(b";\n", b"; // \xe9\n")
    )
    done = opcov(odd_project, "scan", *[f"--format={name}={tmp_path / name}" for name in FORMATS], LC_ALL="C")
    assert done.stdout == ""
    for name in FORMATS:
        alone = opcov(odd_project, "scan", "--format", name, LC_ALL="C.UTF-8", LC_NUMERIC="de_DE.UTF-8").stdout
        assert (tmp_path / name).read_text(encoding="utf-8") == alone
        assert str(tmp_path) not in alone


def test_a_file_name_implies_its_format(project: Path) -> None:
    scan(project, "-o", "a.JSON", "-o", "b.html")
    scan(project, "--format", "csv", "-o", "c.json")
    starts = [(project / name).read_text(encoding="utf-8")[:3] for name in ["a.JSON", "b.html", "c.json"]]
    assert starts == ["{\n ", "<!D", "op,"]


def test_bad_choices_are_refused_before_anything_is_written(project: Path) -> None:
    for arguments, cause in [
        (["--format", "jsno"], 'did you mean "json"'),
        (["--format", "csv=./out.txt"], "would both go to out.txt"),
        (["-o", "opcov.json"], "opcov.json is where the configuration goes"),
        (["--view", "dtype"], 'did you mean "dtypes"'),
        (["--only-backend", "gpu"], 'unknown backend "gpu" (one of cpu, npu)'),
        (["--status", "broken"], 'unknown status "broken"'),
        (["--class", "pooling"], 'unknown class "pooling"'),
        (["--fail-under", "most"], "needs a percentage"),
        (["--baseline", "absent.json"], "absent.json: No such file"),
        (["--check"], "--check needs --update"),
    ]:
        assert_refused(scan(project, "-o", "out.txt", *arguments, status=2), cause)
        assert not (project / "out.txt").exists()


def test_colour_is_for_a_terminal_that_wants_it(project: Path) -> None:
    def on_terminal(no_colour: str) -> bytes:
        ours, theirs = pty.openpty()
        environment = os.environ | {"TERM": "xterm", "NO_COLOR": no_colour}
        subprocess.run(
            [OPCOV, "scan", *BACKENDS, "--view", "matrix"], cwd=project, env=environment, stdout=theirs, check=True
        )
        shown = os.read(ours, 1 << 16)
        os.close(ours)
        os.close(theirs)
        return shown

    assert b"\033[" in on_terminal("")
    assert b"\033" not in on_terminal("1") and "\033" not in scan(project).stdout


def test_explain_quotes_the_source_and_helps_with_a_gap(project: Path) -> None:
    text = opcov(project, "explain", "SINH", *BACKENDS).stdout
    assert "sinh in cpu: supported" in text and "cpu/ops.c:14" in text and "case OP_SINH: launch_sinh(node);" in text
    assert "sinh in npu: missing" in text and "can be built from: exp" in text and "test_sinh" in text
    assert_refused(opcov(project, "explain", "sigmod", *BACKENDS, status=2), 'did you mean "sigmoid"')
    assert_refused(opcov(project, "explain", status=2), "name an op")
