#!/usr/bin/python3
"""Makes docs/report.png again, from examples/ci. Needs a build."""

import shutil
import tempfile
from pathlib import Path

from chromium import open_chromium
from support import SOURCE, opcov

with tempfile.TemporaryDirectory() as scratch, open_chromium() as browser:
    page = Path(scratch, "report.html")
    project = shutil.copytree(SOURCE / "examples/ci", Path(scratch, "toy-runtime"))
    opcov(project, "scan", "-o", str(page))
    size = {"width": 1340, "height": 700, "deviceScaleFactor": 1.25, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    browser.execute_cdp_cmd("Emulation.setScrollbarsHidden", {"hidden": True})
    browser.get(f"{page.as_uri()}#op=conv2d&backend=npu")
    browser.save_screenshot(str(SOURCE / "docs/report.png"))
