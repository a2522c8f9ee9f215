"""The HTML report, in Chromium."""

import json
from pathlib import Path
from typing import Any, Iterator

import pytest
from chromium import open_chromium
from selenium import webdriver
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait
from support import ODD_BACKEND, OPS, backend_source, opcov, scan, write

pytestmark = pytest.mark.slow
Browser = Any


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with open_chromium() as driver:
        yield driver


def show(browser: Browser, folder: Path) -> None:
    browser.get((folder / "report.html").as_uri())
    assert browser.get_log("browser") == []
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


def find(browser: Browser, selector: str) -> Any:
    return browser.find_element("css selector", selector)


def shown_ops(browser: Browser) -> list[str]:
    return list(
        browser.execute_script(
            "return [...document.querySelectorAll('tbody th')].filter(op => op.offsetHeight).map(op => op.textContent)"
        )
    )


def press(browser: Browser, *keys: str) -> str:
    """Returns the title of the evidence."""
    webdriver.ActionChains(browser).send_keys(*keys).perform()
    return str(find(browser, "#evidence h2").text)


def test_search_and_filters(browser: Browser, project: Path) -> None:
    cases = "case TYPE_F16: half_tanh(node); break; case TYPE_F32: float_tanh(node); break;"
    typed = f"switch (node->type) {{ {cases} default: abort(); }}"
    write(project / "npu/ops.c", backend_source(OPS[:-2], {"tanh": typed}))
    scan(project, "-o", "report.html")
    cases_of_filters: list[tuple[dict[str, str], list[str]]] = [
        ({}, sorted(OPS)),
        ({"status": "gap"}, ["neg", "sinh"]),
        ({"status": "missing", "backend": "cpu"}, []),
        ({"class": "binary"}, ["add", "div", "mul", "sub"]),
        ({"dtype": "f16"}, ["tanh"]),
    ]
    for filters, ops in cases_of_filters:
        show(browser, project)
        for name, value in filters.items():
            Select(find(browser, f"[name={name}]")).select_by_value(value)
        assert shown_ops(browser) == ops and find(browser, "output").text == f"{len(ops)} of {len(OPS)} ops"
    show(browser, project)
    find(browser, "[name=search]").send_keys("S_I")
    assert shown_ops(browser) == ["sigmoid", "sinh"]


def test_the_keyboard_reaches_every_cell(browser: Browser, project: Path) -> None:
    scan(project, "-o", "report.html")
    show(browser, project)
    assert press(browser, "/", Keys.TAB * 5, Keys.DOWN, Keys.RIGHT) == "div in npu supported"
    assert press(browser, Keys.PAGE_DOWN, Keys.HOME, Keys.LEFT) == "tanh in cpu supported"
    assert press(browser, "/", "si", Keys.ENTER, Keys.DOWN, Keys.END) == "sinh in npu missing"
    assert browser.switch_to.active_element.get_attribute("aria-selected") == "true"
    assert "cpu cpu/ops.c:14" in find(browser, "#evidence").text


def test_a_finding_and_an_address_lead_to_their_cell(browser: Browser, project: Path) -> None:
    scan(project, "-o", "report.html")
    show(browser, project)
    [flagged] = browser.find_elements("css selector", "td.flagged")
    assert (flagged.text, flagged.find_element("xpath", "../th").text) == ("0", "log")
    find(browser, "[name=search]").send_keys("sinh")
    find(browser, "#findings a").click()
    WebDriverWait(browser, 60).until(lambda _: press(browser) == "log in cpu supported")
    assert shown_ops(browser) == sorted(OPS)
    browser.get("about:blank")
    browser.get((project / "report.html").as_uri() + "#op=sinh&backend=npu")
    assert press(browser) == "sinh in npu missing"


def test_a_cell_shows_its_source_as_text_and_links_to_it(browser: Browser, odd_project: Path) -> None:
    opcov(odd_project, "scan", "--only-backend", ODD_BACKEND, "--link-base", "tree/main", "-o", "report.html")
    show(browser, odd_project)
    find(browser, "tbody td").click()
    assert find(browser, "#evidence h2").text == f"add in {ODD_BACKEND} supported"
    assert 'launch_add(node, "</script><b>{0}");' in find(browser, "#evidence pre").text
    link = find(browser, "#evidence a").get_dom_attribute("href")
    assert link.startswith("tree/main/odd/%3Da%7Cb") and link.endswith(".c#L3")
    assert browser.execute_script("return [document.scripts.length, document.images.length]") == [2, 0]


def test_each_status_has_a_word_of_its_own_and_enough_contrast(browser: Browser, project: Path) -> None:
    def luminance(colour: str) -> float:
        parts = [int(part) / 255 for part in colour.strip("rgba()").split(",")[:3]]
        linear: list[float] = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    scan(project, "-o", "report.html")
    show(browser, project)
    marks = browser.find_elements("css selector", "#legend b:not(.flagged)")
    assert len({mark.text for mark in marks}) == 6
    for mark in marks:
        dark, light = sorted(luminance(mark.value_of_css_property(name)) for name in ["color", "background-color"])
        assert light / dark >= 4.5, mark.text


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
    assert shown_ops(browser) == names
    assert press(browser, "/", names[-1], Keys.ENTER, Keys.PAGE_DOWN, Keys.END).startswith(f"{names[-1]} in b")
