"""Each scan case gives what it expects, and keeps giving it however its files are saved."""

import json
import random
import shutil

import pytest
from cases import CASES, digest, report_of
from support import SOURCE, opcov

each_case = pytest.mark.parametrize("case", CASES, ids=[case.name for case in CASES])


def sources_in(folder):
    return [path for path in sorted(folder.rglob("*")) if path.is_file() and path.name not in ("expected", "arguments")]


def copy_of(case, tmp_path, change=None):
    copy = shutil.copytree(case, tmp_path / "a, b [é]" / case.name)
    for path in sources_in(copy) if change else []:
        path.write_bytes(change(path, path.read_bytes()))
    return copy


@each_case
def test_gives_what_it_expects(case):
    assert list(digest(report_of(case))) == (case / "expected").read_text().splitlines()


def test_every_pack_has_a_case_that_picks_it():
    for pack in (SOURCE / "rules/packs").glob("*.json"):
        backends = report_of(SOURCE / f"tests/cases/pack-{pack.stem}")["backends"]
        assert all(backend["packs"] == [pack.stem] for backend in backends)


def comment_for(path, text):
    if path.suffix == ".json":
        return b""
    takes_hash = path.suffix in (".py", ".txt", ".manifest", ".cpu", ".yaml", ".yml")
    return b" # " + text if takes_hash else b" /* " + text + b" */"


def as_windows_saves_it(path, data):
    """A byte order mark, CRLF, no final newline, and a comment in GBK and Latin-1 on the last line."""
    comment = comment_for(path, "算子".encode("gbk") + "é".encode("latin-1"))
    return b"\xef\xbb\xbf" + data.rstrip(b"\n").replace(b"\n", b"\r\n") + comment


@each_case
def test_how_files_are_saved_changes_nothing(case, tmp_path):
    saved = report_of(copy_of(case, tmp_path, as_windows_saves_it), LC_ALL="tr_TR.UTF-8")
    assert list(digest(saved)) == list(digest(report_of(case)))


@each_case
def test_comments_blank_lines_and_tabs_change_no_cell(case, tmp_path):
    dice = random.Random(case.name)

    def litter(path, data):
        noise = [b"", b"  ", comment_for(path, b"case OP_SINH: REGISTER(Sinh) \" ' {")]
        lines = [b""]
        for line in data.replace(b"    ", b"\t").split(b"\n"):
            lines += [line] if lines[-1].endswith(b"\\") or b"*/" in line else [dice.choice(noise), line]
        return b"\n".join(lines)

    littered = report_of(copy_of(case, tmp_path, litter))
    assert list(digest(littered, with_places=False)) == list(digest(report_of(case), with_places=False))


@pytest.mark.parametrize("name", ["pack-hexagon", "pack-nnapi", "pack-onnx-tensorrt", "discover-classes"])
def test_the_order_of_files_changes_no_cell(name, tmp_path):
    case = SOURCE / "tests/cases" / name
    copy = copy_of(case, tmp_path)
    for rank, path in enumerate(reversed([path for path in sources_in(copy) if path.suffix == ".cpp"])):
        path.rename(path.with_name(f"{rank}-{path.name}"))
    assert list(digest(report_of(copy), with_places=False)) == list(digest(report_of(case), with_places=False))


@each_case
def test_threads_change_nothing_and_a_report_equals_itself(case, tmp_path):
    report = report_of(case, "-j1")
    assert report == report_of(case, "-j7")
    (tmp_path / "report.json").write_text(json.dumps(report))
    assert json.loads(opcov(tmp_path, "diff", "report.json", "report.json", "--format", "json").stdout)["changes"] == []


@each_case
def test_init_writes_what_repeats_the_scan(case, tmp_path):
    copy = copy_of(case, tmp_path)
    opcov(copy, "init", *(copy / "arguments").read_text().split())
    (copy / "arguments").unlink()
    repeated = report_of(copy)
    assert list(digest(repeated)) == list(digest(report_of(case))) and repeated["inferred"] == []


def test_a_callback_that_is_not_in_the_tree_is_assumed() -> None:
    cells = {op["name"]: op["backends"]["npu"] for op in report_of(SOURCE / "tests/cases/callbacks")["ops"]}
    assert (cells["softmax"]["basis"], cells["softmax"]["assumed"]) == ("assumed", ["SoftmaxEvalElsewhere"])
