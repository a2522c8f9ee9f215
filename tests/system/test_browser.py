"""The HTML report, in Chromium."""

import json
import re
from pathlib import Path
from typing import Any

import pytest
from chromium import assert_readable, emulate, is_in_view
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait
from support import ODD_BACKEND, OPS, backend_source, opcov, scan, write

pytestmark = pytest.mark.slow
Browser = Any


def show(browser: Browser, folder: Path, view: str = "") -> None:
    browser.get("about:blank")
    browser.get((folder / "report.html").as_uri() + view)
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


def find(browser: Browser, selector: str) -> Any:
    return browser.find_element("css selector", selector)


def shown(browser: Browser, selector: str) -> list[str]:
    script = "return [...document.querySelectorAll(arguments[0])].filter(n => n.offsetHeight).map(n => n.textContent)"
    return list(browser.execute_script(script, selector))


def shown_ops(browser: Browser) -> list[str]:
    return [title.lower() for title in shown(browser, "tbody:not(#unsure) th")]


def press(browser: Browser, *keys: str) -> str:
    """Returns the title of the evidence."""
    webdriver.ActionChains(browser).send_keys(*keys).perform()
    return str(find(browser, "#evidence h2").text).lower()


def typed(op: str, *dtypes: str) -> str:
    cases = "".join(f"case TYPE_{dtype}: {op}_{dtype.lower()}(node); break; " for dtype in dtypes)
    return f"switch (node->type) {{ {cases}default: abort(); }}"


@pytest.fixture
def page(project: Path) -> Path:
    bodies = {"tanh": typed("tanh", "F16", "F32"), "exp": typed("exp", "F16", "BF16"), "log": typed("log", "F32")}
    write(project / "npu/ops.c", backend_source(OPS[:-2], bodies))
    scan(project, "-o", "report.html")
    return project


@pytest.mark.parametrize("filters, ops", [
    ({}, sorted(OPS)),
    ({"status": "gap"}, ["neg", "sinh"]),
    ({"class": "binary"}, ["add", "div", "mul", "sub"]),
    ({"has": "f16"}, ["exp", "tanh"]),
    ({"has": "f16", "lacks": "bf16"}, ["tanh"]),
    ({"lacks": "f16"}, ["log"]),
])
def test_filters(browser: Browser, page: Path, filters: dict[str, str], ops: list[str]) -> None:
    show(browser, page)
    for name, value in filters.items():
        Select(find(browser, f"[name={name}]")).select_by_value(value)
    assert shown_ops(browser) == ops and find(browser, "output").text.startswith(f"{len(ops)} of {len(OPS)} ops")


def test_unknown_dtypes_are_counted_and_shown_apart(browser: Browser, page: Path) -> None:
    show(browser, page, "#show=npu&has=f16&lacks=bf16")
    assert shown(browser, "#unsure [scope=row]") == ["ADD", "DIV", "MUL", "RELU", "SIGMOID", "SQRT", "SUB"]
    assert find(browser, "output").text == "1 of 12 ops; dtypes are not known in 7 cells, so 7 more may match"


@pytest.mark.parametrize("text, ops", [
    ("S_I", ["sigmoid", "sin", "sinh", "asin"]),
    ("sin", ["sin", "sinh", "asin"]),
    ("logistic", ["sigmoid"]),
    ("launch_mul", ["mul"]),
    ("launch_sq", ["sqrt"]),
])
def test_search_ranks_its_matches(browser: Browser, project: Path, text: str, ops: list[str]) -> None:
    write(project / "cpu/ops.c", backend_source([*OPS, "asin", "sin"]))
    scan(project, "-o", "report.html")
    show(browser, project)
    find(browser, "[name=search]").send_keys(text)
    assert shown_ops(browser)[:len(ops)] == ops and "add" not in shown_ops(browser)


def test_comparing_backends_hides_the_others(browser: Browser, project: Path) -> None:
    scan(project, "--backend=dsp=cpu", "-o", "report.html")
    show(browser, project)
    for selector in ["[value=dsp]", "[value=npu]", "[name=differ]"]:
        find(browser, selector).click()
    assert sorted(shown(browser, "thead th")[1:-2]) == ["dsp", "npu"] and shown_ops(browser) == ["neg", "sinh"]
    assert len(shown(browser, "tbody td:not(.aside)")) == 4


def test_the_address_holds_the_view_and_back_undoes_a_step(browser: Browser, page: Path) -> None:
    def view() -> tuple[list[str], list[str], str]:
        return shown(browser, "thead th"), shown_ops(browser), press(browser)

    show(browser, page)
    views = [view()]
    for act in [
        lambda: find(browser, "[name=search]").send_keys("sin"),
        lambda: find(browser, "td.missing").click(),
        lambda: find(browser, "[value=npu]").click(),
        lambda: find(browser, "form button").click(),
    ]:
        act()
        views.append(view())
        assert views[-1] != views[-2]
    for earlier in views[-2:1:-1]:
        browser.back()
        WebDriverWait(browser, 20).until(lambda _: view() == earlier)
    find(browser, "header a").click()
    address = browser.current_url
    for earlier in views[1::-1]:
        browser.back()
        WebDriverWait(browser, 20).until(lambda _: view() == earlier)
    show(browser, page, address[address.index("#"):])
    assert view() == views[2]


def test_the_keyboard_reaches_every_cell(browser: Browser, project: Path) -> None:
    scan(project, "-o", "report.html")
    show(browser, project)
    assert press(browser, "/", Keys.TAB * 7, Keys.DOWN, Keys.RIGHT) == "div in npu supported"
    assert press(browser, Keys.PAGE_DOWN, Keys.HOME, Keys.LEFT) == "tanh in cpu supported"
    assert press(browser, "/", "si", Keys.ENTER, Keys.DOWN, Keys.END) == "sinh in npu missing"
    assert browser.switch_to.active_element.get_attribute("aria-selected") == "true"
    assert "cpu cpu/ops.c:14" in find(browser, "#evidence").text
    press(browser, Keys.ENTER)
    assert browser.switch_to.active_element.get_attribute("id") == "evidence"
    assert press(browser, Keys.ESCAPE, Keys.LEFT) == "sinh in cpu supported"


def test_a_finding_and_an_address_lead_to_their_cell(browser: Browser, project: Path) -> None:
    scan(project, "-o", "report.html")
    show(browser, project)
    [flagged] = browser.find_elements("css selector", "td.flagged")
    assert (flagged.text, flagged.find_element("xpath", "../th").text) == ("0", "LOG")
    find(browser, "[name=search]").send_keys("sinh")
    find(browser, "#findings a").click()
    WebDriverWait(browser, 60).until(lambda _: press(browser) == "log in cpu supported")
    assert shown_ops(browser) == sorted(OPS)
    browser.get("about:blank")
    browser.get((project / "report.html").as_uri() + "#op=sinh&backend=npu")
    assert press(browser) == "sinh in npu missing"


def test_a_finding_about_tests_leads_to_the_backend_that_has_the_op(browser: Browser, project: Path) -> None:
    write(project / "cpu/ops.c", backend_source(op for op in OPS if op != "log"))
    scan(project, "-o", "report.html")
    show(browser, project)
    find(browser, "#findings a").click()
    WebDriverWait(browser, 20).until(lambda _: press(browser) == "log in npu supported")


def test_a_kernel_that_was_not_read_is_marked_and_named(browser: Browser, project: Path) -> None:
    kernel = "void launch_{0}(struct node *n) {{ n->y[0] = {0}f(n->x[0]); }}\n"
    kernels = "".join(kernel.format(op) for op in OPS if op != "exp")
    write(project / "cpu/ops.c", kernels + backend_source(OPS))
    scan(project, "--only-backend=cpu", "-o", "report.html", "-o", "report.csv", "-o", "report.xml")
    show(browser, project, "#status=assumed")
    assert shown_ops(browser) == ["exp"] and shown(browser, "td.assumed") == ["yes*"]
    assert "not followed\nlaunch_exp" in find(browser, "#evidence").text
    for name in ["report.csv", "report.xml"]:
        assert re.findall(r"assumed: (\w+)", (project / name).read_text()) == ["launch_exp"]


def test_rows_lead_with_the_projects_spelling(browser: Browser, project: Path) -> None:
    write(project / "cpu/ops.c", backend_source([*OPS, "swish"]))
    scan(project, "-o", "report.html")
    show(browser, project, "#search=silu")
    assert shown(browser, "tbody th") == ["SWISH (silu)"]


def test_it_names_the_project_and_its_inferred_rules(browser: Browser, page: Path) -> None:
    show(browser, page)
    assert browser.title == find(browser, "h1").text == "Op coverage of project"
    assert "OP_{op}" in find(browser, "#rules").text and "npu/ops.c:" in find(browser, "#rules").text


def test_a_cell_shows_its_source_as_text_and_links_to_it(browser: Browser, odd_project: Path) -> None:
    opcov(odd_project, "scan", "--only-backend", ODD_BACKEND, "--link-base", "tree/main", "-o", "report.html")
    show(browser, odd_project)
    find(browser, "tbody td").click()
    assert find(browser, "#evidence h2").text == f"ADD in {ODD_BACKEND} supported"
    assert 'launch_add(node, "</script><b>{0}");' in find(browser, "#evidence pre").text
    link = find(browser, "#evidence a").get_dom_attribute("href")
    assert link.startswith("tree/main/odd/%3Da%7Cb") and link.endswith(".c#L3")
    assert browser.execute_script("return [document.scripts.length, document.images.length]") == [2, 0]


@pytest.mark.parametrize("width", [320, 1400])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_is_readable(browser: Browser, page: Path, width: int, scheme: str) -> None:
    with emulate(browser, width, scheme):
        show(browser, page, "#has=f16&op=tanh&backend=npu")
        assert len(set(shown(browser, "#legend b:not(.flagged, .assumed)"))) == 6
        assert_readable(browser)


def test_500_ops_by_12_backends(browser: Browser, tmp_path: Path) -> None:
    names = [op["name"] for op in json.loads(opcov(tmp_path, "ops", "--format", "json").stdout)["ops"]][:500]
    write(tmp_path / "required.txt", "\n".join(names))
    for index in range(12):
        write(tmp_path / f"b{index}/ops.c", backend_source(names[index::2]))
    opcov(
        tmp_path,
        "scan",
        *(f"--backend=b{index}=b{index}" for index in range(12)),
        "--ops",
        "required.txt",
        "-o",
        "report.html",
    )
    show(browser, tmp_path)
    assert len(shown_ops(browser)) == len(names)
    last = shown_ops(browser)[-1]
    for width in [375, 1400]:
        with emulate(browser, width, "light"):
            show(browser, tmp_path, f"#op={names[-30]}&backend=b10")
            assert press(browser, Keys.PAGE_DOWN * 4, Keys.END).startswith(last)
            assert is_in_view(browser, "#evidence h2") and is_in_view(browser, "[aria-selected]")
