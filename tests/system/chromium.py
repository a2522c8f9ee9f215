"""A headless Chromium that reaches no network."""

import os
import shutil
from typing import Any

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
