"""A headless Chromium that reaches no network, and what any page must meet in it."""

import os
import shutil
from contextlib import contextmanager
from typing import Any, Iterator

from selenium import webdriver
from selenium.webdriver.chrome.service import Service


def open_chromium() -> Any:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    disabled = ["gpu", "quic", "background-networking", "component-update", "sync"]
    flags = ["headless", "no-first-run", "window-size=1400,900", "host-resolver-rules=MAP * ~NOTFOUND"]
    for flag in flags + [f"disable-{name}" for name in disabled]:
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(service=Service(shutil.which("chromedriver") or "chromedriver"), options=options)


@contextmanager
def emulate(browser: Any, width: int, scheme: str) -> Iterator[None]:
    size = {"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
    try:
        yield
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": []})


def is_in_view(browser: Any, selector: str) -> bool:
    """Whether the element's middle is on the screen, with nothing over it."""
    return bool(browser.execute_script("""
        const node = document.querySelector(arguments[0]), box = node.getBoundingClientRect();
        return node.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));""", selector))


CONTRASTS = """
const parts = (colour) => colour.match(/[\\d.]+/g).map(Number);
const linear = (part) => (part <= 10.31 ? part / 3294.6 : ((part / 255 + 0.055) / 1.055) ** 2.4);
const luminance = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
const hasText = (node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim());
return [...document.body.querySelectorAll("*")].filter((node) => node.offsetHeight && hasText(node)).map((node) => {
  let behind = node, opacity = getComputedStyle(node).opacity;
  while (parts(getComputedStyle(behind).backgroundColor)[3] === 0) behind = behind.parentNode;
  const back = parts(getComputedStyle(behind).backgroundColor);
  const ink = parts(getComputedStyle(node).color).map((part, i) => part * opacity + back[i] * (1 - opacity));
  const ratio = luminance(ink) / luminance(back);
  return [Math.max(ratio, 1 / ratio), node.outerHTML.slice(0, 80)];
});"""


def assert_readable(browser: Any) -> None:
    """WCAG AA's contrast for all text that is shown, and no scrolling sideways of the page as a whole."""
    worst, text = min(browser.execute_script(CONTRASTS))
    assert worst >= 4.5, text
    assert browser.execute_script("const page = document.documentElement; return page.scrollWidth <= page.clientWidth")
